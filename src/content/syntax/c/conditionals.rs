//! Choosing among the branches of `#if`, so that what is left has balanced braces.

use std::ops::Range;

use super::tokens::Token;

/// Keeps all branches of an `#if` that holds whole declarations, and otherwise only the first.
#[derive(Default)]
pub struct Branches<'a> {
    /// The tokens that are kept, without directives.
    pub code: Vec<Token<'a>>,
    /// The conditional directives, and the branches that are dropped.
    pub hidden: Vec<Range<usize>>,
    open: Vec<OpenBranch>,
    brace_depth: isize,
}

/// How things stood when a branch began.
struct OpenBranch {
    start: usize,
    code_before: usize,
    hidden_before: usize,
    brace_depth: isize,
    state: BranchState,
}

/// Whether the parser gets to see a branch.
#[derive(Clone, Copy, PartialEq)]
enum BranchState {
    Kept,
    /// `#if 0`
    Disabled,
    /// An earlier branch stands in for this one.
    Replaced,
}

impl<'a> Branches<'a> {
    /// Takes the next token of the file.
    pub fn take(&mut self, token: Token<'a>) {
        let Some(directive) = token.text.strip_prefix('#').map(str::trim_start) else {
            self.brace_depth += isize::from(token.text == "{") - isize::from(token.text == "}");
            self.code.push(token);
            return;
        };
        let next_branch = if directive.split_whitespace().take(2).eq(["if", "0"]) {
            Some(BranchState::Disabled)
        } else if directive.starts_with("if") {
            Some(BranchState::Kept)
        } else if directive.starts_with("el") {
            self.close(token.start)
        } else if directive.starts_with("endif") {
            self.close(token.start);
            None
        } else {
            return;
        };
        self.hidden.push(token.start..token.end());
        if let Some(state) = next_branch {
            self.open.push(OpenBranch {
                start: token.end(),
                code_before: self.code.len(),
                hidden_before: self.hidden.len(),
                brace_depth: self.brace_depth,
                state,
            });
        }
    }

    /// Ends the innermost branch, and gives the state of one that would follow it.
    fn close(&mut self, end: usize) -> Option<BranchState> {
        let branch = self.open.pop()?;
        if branch.state != BranchState::Kept {
            self.code.truncate(branch.code_before);
            self.hidden.truncate(branch.hidden_before);
            self.hidden.push(branch.start..end);
            self.brace_depth = branch.brace_depth;
        }
        let last_token = self.code[branch.code_before..].last();
        let is_whole = self.brace_depth == branch.brace_depth
            && last_token.is_none_or(|last| matches!(last.text, ";" | "}"));
        if is_whole && branch.state != BranchState::Replaced {
            Some(BranchState::Kept)
        } else {
            Some(BranchState::Replaced)
        }
    }
}
