//! Comments that stand in for text that the writer did not bother to repeat.

use std::collections::HashSet;

use bstr::ByteSlice;
use similar::DiffTag;

use crate::change::text::lines;

const LONGEST_LINE: usize = 160;
const MOST_WORDS: usize = 8;
/// A comparison may put the lost lines this far from the placeholder, since blank lines and
/// brackets match anywhere.
const REACH: usize = 3;

/// What a comment, or a remark in brackets, starts with.
const OPENERS: [&str; 11] = [
    "//", "#", "/*", "{/*", "{#", "<!--", "--", ";", "%", "(", "[",
];
const ELLIPSES: [&str; 2] = ["...", "…"];
const FILLERS: [&str; 8] = ["", "the", "keep", "all", "of", "as", "for", "your"];
/// Words for the part that is left out.
const REMAINDER: [&str; 4] = ["rest", "remaining", "remainder", "existing"];
/// Words for that part which ordinary comments start with too.
const OTHER_PART: [&str; 4] = ["previous", "other", "original", "everything"];
/// Words for what the part consists of.
const MATTER: [&str; 12] = [
    "code",
    "file",
    "method",
    "methods",
    "function",
    "functions",
    "implementation",
    "content",
    "class",
    "imports",
    "tests",
    "logic",
];
/// Words for what becomes of it.
const FATE: [&str; 5] = ["unchanged", "omitted", "unmodified", "untouched", "brevity"];
const STAYS: [&str; 4] = ["remain", "remains", "stay", "stays"];

/// The index of a placeholder that `new` brings in, in the place of lines of `old`.
pub(super) fn find(old: &[u8], new: &[u8]) -> Option<usize> {
    let old_lines: Vec<&[u8]> = old.lines().map(<[u8]>::trim_ascii).collect();
    let new_lines: Vec<&[u8]> = new.lines().map(<[u8]>::trim_ascii).collect();
    let known: HashSet<_> = old_lines
        .iter()
        .filter(|line| is_placeholder(line))
        .collect();
    let is_new_placeholder = |line: &&[u8]| is_placeholder(line) && !known.contains(line);
    let first = new_lines.iter().position(is_new_placeholder)?;
    if new_lines.len() * 2 < old_lines.len() {
        return Some(first);
    }
    for op in lines::differences(&old_lines, &new_lines) {
        let (tag, removed, added) = op.as_tag_tuple();
        let is_code = |line: &&[u8]| !line.is_empty() && comment_text(line).is_none();
        if tag == DiffTag::Equal || !old_lines[removed].iter().any(is_code) {
            continue;
        }
        let mut nearby = added.start.saturating_sub(REACH)..new_lines.len().min(added.end + REACH);
        if let Some(index) = nearby.find(|&index| is_new_placeholder(&new_lines[index])) {
            return Some(index);
        }
    }
    None
}

/// What a comment says. A line that starts with an ellipsis and a space counts as one.
fn comment_text(line: &[u8]) -> Option<&[u8]> {
    if line.first()?.is_ascii_alphanumeric() {
        return None;
    }
    // Without the space it is a spread, as in `...rest`.
    if line.starts_with(b"... ") || line.starts_with_str("…") {
        return Some(line);
    }
    let opener = OPENERS.iter().find(|opener| line.starts_with_str(opener))?;
    let text = &line[opener.len()..];
    let is_spread =
        matches!(*opener, "(" | "[") && text.starts_with(b"...") && !text.starts_with(b"... ");
    if is_spread {
        return None;
    }
    Some(text.trim_with(|c| " \t/*#-(){}[]>".contains(c)))
}

/// Whether `line` reads like `// ... rest unchanged`.
pub(super) fn is_placeholder(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    let Some(text) = comment_text(line) else {
        return false;
    };
    if line.len() > LONGEST_LINE || line.contains(&b'=') {
        return false;
    }
    let mut words = text
        .split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_')
        .filter(|word| !is_among(word, &FILLERS));
    let Some(first) = words.next() else {
        return false;
    };
    let opens_with_ellipsis = ELLIPSES.iter().any(|dots| text.starts_with_str(dots));
    let ends_with_ellipsis = ELLIPSES.iter().any(|dots| text.ends_with_str(dots));
    let names_remainder = is_among(first, &REMAINDER);
    let names_part = names_remainder || is_among(first, &OTHER_PART);
    let is_on_subject =
        names_part || is_among(first, &MATTER) || is_among(first, &["unchanged", "same"]);
    if !opens_with_ellipsis && !is_on_subject {
        return false;
    }

    let words: Vec<&[u8]> = [first].into_iter().chain(words).collect();
    let last = words[words.len() - 1];
    if words.len() > MOST_WORDS {
        false
    } else if opens_with_ellipsis {
        names_part || tells_fate(&words)
    } else if names_remainder {
        let names_matter = is_among(last, &MATTER) || is_among(last, &["here"]);
        ends_with_ellipsis || names_matter && words.len() <= 4 || tells_fate(&words)
    } else {
        words.len() <= 5 && tells_fate(&words)
    }
}

/// Whether the words say that something stays as it is, or is left out.
fn tells_fate(words: &[&[u8]]) -> bool {
    match words {
        [.., last] if is_among(last, &FATE) => true,
        [fate, matter] if is_among(fate, &FATE) => is_among(matter, &MATTER),
        [.., stays, same] if is_among(same, &["same"]) => is_among(stays, &STAYS),
        [.., same, before] if is_among(before, &["before"]) => {
            is_among(same, &["same"]) || is_among(same, &STAYS)
        }
        _ => false,
    }
}

fn is_among(word: &[u8], known: &[&str]) -> bool {
    known
        .iter()
        .any(|known| word.eq_ignore_ascii_case(known.as_bytes()))
}
