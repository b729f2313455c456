//! Comments that stand in for text that the writer did not bother to repeat.
//!
//! Such a comment counts only if it is new, and lines of code are lost where it stands.

use std::collections::HashSet;

use bstr::ByteSlice;
use similar::DiffTag;

use crate::content::lines;

const LONGEST_LINE: usize = 160;
const MOST_WORDS: usize = 8;
/// A comparison may put the lost lines this far from the placeholder, since blank lines and
/// brackets match anywhere.
const REACH: usize = 3;
/// A vague placeholder counts where the text has become shorter by this many lines of code.
const MANY_LINES: usize = 8;

/// What a comment, or a remark in brackets, starts with.
const OPENERS: [&str; 11] = [
    "//", "#", "/*", "{/*", "{#", "<!--", "--", ";", "%", "(", "[",
];
const ELLIPSES: [&str; 2] = ["...", "…"];
const FILLERS: [&str; 8] = ["", "the", "keep", "all", "of", "as", "for", "your"];
/// Words for the part that is left out.
const REMAINDER: [&str; 4] = ["rest", "remaining", "remainder", "existing"];
/// Words for that part which ordinary comments start with too.
const OTHER_PART: [&str; 5] = ["previous", "other", "original", "everything", "more"];
/// Words for what the part consists of.
const MATTER: [&str; 13] = [
    "code",
    "file",
    "lines",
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

/// How plainly a comment says that something is left out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wording {
    /// In words: `# ... existing code ...`
    Plain,
    /// By an ellipsis alone, as examples do too: `// ...` or `# ... snip ...`
    Vague,
}

/// The index of a placeholder that `new` brings in, in the place of lines of `old`.
pub(super) fn find(old: &[u8], new: &[u8]) -> Option<usize> {
    let old_lines: Vec<&[u8]> = old.lines().map(<[u8]>::trim_ascii).collect();
    let new_lines: Vec<&[u8]> = new.lines().map(<[u8]>::trim_ascii).collect();
    let known: HashSet<_> = old_lines
        .iter()
        .filter(|line| is_placeholder(line))
        .collect();
    let new_wording = |index: usize| {
        let line = &new_lines[index];
        if known.contains(line) {
            return None;
        }
        wording(line)
    };
    let first = (0..new_lines.len()).find(|&index| new_wording(index).is_some())?;
    // Where half of the file is gone, it does not matter which lines.
    if new_lines.len() * 2 < old_lines.len() && new_wording(first) == Some(Wording::Plain) {
        return Some(first);
    }
    for op in lines::differences(&old_lines, &new_lines) {
        let (tag, removed, added) = op.as_tag_tuple();
        if tag == DiffTag::Equal {
            continue;
        }
        let removed = &old_lines[removed];
        // A comment that is reworded, among lines that change one for one, stands in for nothing.
        let is_reworded = |index: usize| {
            removed.len() == added.len()
                && added.contains(&index)
                && remark(removed[index - added.start]).is_some()
        };
        let lost = removed.iter().filter(|line| is_code(line)).count();
        for index in added.start.saturating_sub(REACH)..new_lines.len().min(added.end + REACH) {
            if is_reworded(index) {
                continue;
            }
            match new_wording(index) {
                Some(Wording::Plain) if lost > 0 => return Some(index),
                Some(Wording::Vague) if lost >= added.len() + MANY_LINES => return Some(index),
                _ => {}
            }
        }
    }
    None
}

/// Whether `line` reads like `// ... rest unchanged`.
pub(super) fn is_placeholder(line: &[u8]) -> bool {
    wording(line.trim_ascii()).is_some()
}

fn is_code(line: &[u8]) -> bool {
    !line.is_empty() && remark(line).is_none()
}

/// `None` if `line`, which is trimmed, is no placeholder.
fn wording(line: &[u8]) -> Option<Wording> {
    if line.len() > LONGEST_LINE {
        return None;
    }
    let text = remark(line)?;
    if text.contains(&b'=') {
        None
    } else if says_what_is_left_out(text) {
        Some(Wording::Plain)
    } else if opens_with_ellipsis(text) && ends_with_ellipsis(text) {
        Some(Wording::Vague)
    } else {
        None
    }
}

/// What a comment says. Words between two ellipses are one, whatever marks stand round them.
fn remark(line: &[u8]) -> Option<&[u8]> {
    if line.first()?.is_ascii_alphanumeric() {
        return None;
    }
    // Without the space it is a spread, as in `...rest`.
    if line.starts_with(b"... ") || line.starts_with_str("…") {
        return Some(line);
    }
    let Some(opener) = OPENERS.iter().find(|opener| line.starts_with_str(opener)) else {
        let text = line.trim_with(|c| " *'\"{}!-".contains(c));
        let is_enclosed = opens_with_ellipsis(text) && ends_with_ellipsis(text);
        if is_enclosed && text.contains(&b' ') {
            return Some(text);
        }
        return None;
    };
    let text = &line[opener.len()..];
    let is_spread =
        matches!(*opener, "(" | "[") && text.starts_with(b"...") && !text.starts_with(b"... ");
    if is_spread {
        return None;
    }
    Some(text.trim_with(|c| " \t/*#-(){}[]>".contains(c)))
}

/// Whether the words of a comment name a part of the file that is not written out.
fn says_what_is_left_out(text: &[u8]) -> bool {
    let is_number = |word: &[u8]| word.iter().all(u8::is_ascii_digit);
    let mut words = text
        .split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_')
        .filter(|word| !is_among(word, &FILLERS) && !is_number(word));
    let Some(first) = words.next() else {
        return false;
    };
    let names_remainder = is_among(first, &REMAINDER);
    let names_part = names_remainder || is_among(first, &OTHER_PART);
    let is_on_subject =
        names_part || is_among(first, &MATTER) || is_among(first, &["unchanged", "same"]);
    if !opens_with_ellipsis(text) && !is_on_subject {
        return false;
    }

    let words: Vec<&[u8]> = [first].into_iter().chain(words).collect();
    let last = words[words.len() - 1];
    let names_matter = words.len() <= 4 && (is_among(last, &MATTER) || is_among(last, &["here"]));
    if words.len() > MOST_WORDS {
        false
    } else if opens_with_ellipsis(text) {
        names_part || tells_fate(&words)
    } else if names_remainder {
        ends_with_ellipsis(text) || names_matter || tells_fate(&words)
    } else {
        let trails_off = names_part && names_matter && ends_with_ellipsis(text);
        trails_off || words.len() <= 5 && tells_fate(&words)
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

fn opens_with_ellipsis(text: &[u8]) -> bool {
    ELLIPSES.iter().any(|dots| text.starts_with_str(dots))
}

fn ends_with_ellipsis(text: &[u8]) -> bool {
    ELLIPSES.iter().any(|dots| text.ends_with_str(dots))
}

fn is_among(word: &[u8], known: &[&str]) -> bool {
    known
        .iter()
        .any(|known| word.eq_ignore_ascii_case(known.as_bytes()))
}
