//! Whether a change broke a file's syntax.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::Path;

use serde::de::IgnoredAny;
use tree_sitter::{Node, Tree};

use super::c::Bodies;
use super::file_type::FileType;
use super::keys;
use super::parse::{MAX_SOURCE_BYTES, Program};
use crate::content::lines::count_newlines;

/// Parts of the paths of files whose programs read JSON with comments.
const COMMENTED_JSON: [&str; 7] = [
    ".jsonc",
    "tsconfig",
    "jsconfig",
    ".vscode",
    "devcontainer",
    ".eslintrc",
    ".babelrc",
];

/// What the check says of a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Files of this kind are not checked.
    NoGrammar,
    /// The file is too large, too deeply nested or too slow to parse.
    GaveUp,
    NoNewError,
    NewError {
        line: usize,
        /// The old text had no error at all.
        parsed_before: bool,
    },
}

/// The lines that one syntax error spans, from 1.
type ErrorLines = RangeInclusive<usize>;

/// How a file is checked.
#[derive(Clone, Copy)]
enum Checker {
    Code(FileType),
    Json,
    /// With comments and trailing commas.
    CommentedJson,
    Yaml,
    Toml,
}

/// Whether files like this one are checked. `start` need hold only the first line.
pub fn is_checked(path: &Path, start: &str) -> bool {
    Checker::of(path, start).is_some()
}

/// Looks for a syntax error that `new` has and `old` did not.
///
/// `old` is empty for a new file. A file that is fine now is parsed only once.
pub fn check(path: &Path, old: &str, new: &str) -> Verdict {
    let Some(mut checker) = Checker::of(path, new) else {
        return Verdict::NoGrammar;
    };
    let mut after = checker.errors(new);
    // JSON that had comments before is evidently allowed them.
    if matches!(checker, Checker::Json)
        && after.as_ref().is_some_and(|errors| !errors.is_empty())
        && !Checker::Json.passes(old)
        && Checker::CommentedJson.passes(old)
    {
        checker = Checker::CommentedJson;
        after = checker.errors(new);
    }
    let Some(after) = after else {
        return Verdict::GaveUp;
    };
    if after.is_empty() {
        return Verdict::NoNewError;
    }
    let Some(before) = checker.errors(old) else {
        return Verdict::GaveUp;
    };
    // Grammars stumble over macros and new syntax, so errors that were there before prove nothing.
    if after.len() <= before.len() {
        return Verdict::NoNewError;
    }
    Verdict::NewError {
        line: line_to_blame(old, &before, new, &after),
        parsed_before: before.is_empty(),
    }
}

/// The line of the first error `after` the change that does not start like one `before` it.
fn line_to_blame(old: &str, before: &[ErrorLines], new: &str, after: &[ErrorLines]) -> usize {
    let old_lines: Vec<_> = old.lines().collect();
    let new_lines: Vec<_> = new.lines().collect();
    let known: HashSet<_> = before
        .iter()
        .map(|error| old_lines.get(error.start() - 1))
        .collect();
    let is_new = |error: &&ErrorLines| !known.contains(&new_lines.get(error.start() - 1));
    let pairs = old_lines.iter().zip(&new_lines);
    let first_change = 1 + pairs.take_while(|(old, new)| old == new).count();
    let line = match after.iter().find(is_new).or(after.last()) {
        Some(error) if !error.contains(&first_change) => *error.start(),
        // A parser may give up on a long stretch; the change within it is the better lead.
        _ => first_change,
    };
    line.min(new_lines.len())
}

impl Checker {
    fn of(path: &Path, text: &str) -> Option<Self> {
        if path
            .extension()
            .is_some_and(|extension| extension == "ipynb")
        {
            return Some(Self::Json);
        }
        let name = path.to_string_lossy();
        match FileType::of(path, text)? {
            FileType::Markdown => None,
            FileType::Json if COMMENTED_JSON.iter().any(|part| name.contains(part)) => {
                Some(Self::CommentedJson)
            }
            FileType::Json => Some(Self::Json),
            FileType::Yaml => Some(Self::Yaml),
            FileType::Toml => Some(Self::Toml),
            code => Some(Self::Code(code)),
        }
    }

    fn passes(self, text: &str) -> bool {
        self.errors(text).is_some_and(|errors| errors.is_empty())
    }

    /// The errors in order; `None` if the parser gives up.
    fn errors(self, text: &str) -> Option<Vec<ErrorLines>> {
        match self {
            _ if text.trim().is_empty() => Some(Vec::new()),
            Self::Json => Some(json_errors(text)),
            Self::CommentedJson => Self::Json.errors(&keys::strict_json(text)),
            _ if text.len() > MAX_SOURCE_BYTES => None,
            Self::Toml => Some(toml_errors(text)),
            Self::Yaml => Some(tree_errors(&keys::yaml_tree(text)?, None)),
            Self::Code(file_type) => {
                let program = Program::parse(file_type, text, Bodies::Kept)?;
                Some(tree_errors(&program.tree, program.language.misplaced))
            }
        }
    }
}

fn json_errors(text: &str) -> Vec<ErrorLines> {
    let Err(error) = serde_json::from_str::<IgnoredAny>(text) else {
        return Vec::new();
    };
    let line = error.line().max(1);
    vec![line..=line]
}

fn toml_errors(text: &str) -> Vec<ErrorLines> {
    let Err(error) = text.parse::<toml::Table>() else {
        return Vec::new();
    };
    let offset = error.span().map_or(0, |span| span.start).min(text.len());
    let line = 1 + count_newlines(&text.as_bytes()[..offset]) as usize;
    vec![line..=line]
}

/// The innermost nodes that have errors, and those that `misplaced` finds.
fn tree_errors(
    tree: &Tree,
    misplaced: Option<for<'t> fn(Node<'t>) -> Option<Node<'t>>>,
) -> Vec<ErrorLines> {
    let lines = |node: Node| node.start_position().row + 1..=node.end_position().row + 1;
    let mut errors = Vec::new();
    let mut pending = vec![tree.root_node()];
    let mut cursor = tree.walk();
    while let Some(node) = pending.pop() {
        if node.has_error() && !node.children(&mut cursor).any(|child| child.has_error()) {
            errors.push(lines(node));
        } else if let Some(find) = misplaced {
            errors.extend(find(node).map(lines));
            pending.extend(node.children(&mut cursor));
        } else {
            pending.extend(node.children(&mut cursor).filter(Node::has_error));
        }
    }
    errors.sort_by_key(|error| *error.start());
    errors
}
