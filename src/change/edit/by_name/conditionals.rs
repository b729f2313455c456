//! The `#if` lines of C and its kin. A definition may hold only a part of a conditional.

use bstr::ByteSlice;

/// One line of a conditional.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Branch {
    If,
    Else,
    End,
}

impl Branch {
    fn of(line: &[u8]) -> Option<Self> {
        let directive = line
            .trim_ascii_start()
            .strip_prefix(b"#")?
            .trim_ascii_start();
        match directive.split(|byte| !byte.is_ascii_alphabetic()).next()? {
            b"if" | b"ifdef" | b"ifndef" => Some(Self::If),
            b"else" | b"elif" | b"elifdef" | b"elifndef" | b"elseif" => Some(Self::Else),
            b"endif" => Some(Self::End),
            _ => None,
        }
    }
}

/// Whether putting `new` in the place of `old` would leave a conditional of `file` incomplete.
pub(super) fn is_split(file: &[u8], old: &[u8], new: &[u8]) -> bool {
    // In a language without conditionals, `# if` starts a comment.
    let has_conditionals = || {
        file.lines()
            .any(|line| Branch::of(line) == Some(Branch::End))
    };
    unmatched(old) != unmatched(new) && has_conditionals()
}

/// The lines in `text` of the conditionals that do not both start and end there.
fn unmatched(text: &[u8]) -> Vec<Branch> {
    let mut open = Vec::new();
    for branch in text.lines().filter_map(Branch::of) {
        match (open.last(), branch) {
            (Some(Branch::If), Branch::Else) => {}
            (Some(Branch::If), Branch::End) => {
                open.pop();
            }
            _ => open.push(branch),
        }
    }
    open
}
