//! What is left in a text from the way that it came: a reply's markers and numbers, or JSON's escapes.

use std::collections::{HashMap, HashSet};

use bstr::ByteSlice;

use crate::content::lines;

/// Whether `line` is, or ends in, one of the marks with which `at` shows a gap.
pub(super) fn is_cut_marker(line: &[u8]) -> bool {
    /// The notice of a cut names one of these ways to go on, or says this.
    const IN_NOTICES: [&str; 6] = [
        "--no-limit",
        "no_limit=true",
        " --offset ",
        " offset=",
        " left out]",
        "[cut to fit",
    ];
    let line = line.trim_ascii();
    if let Some(before) = line.strip_suffix(b" chars]") {
        let before_count = before.trim_end_with(|c| c.is_ascii_digit());
        return before_count.len() < before.len() && before_count.ends_with_str("…[+");
    }
    // A synopsis such as `[--no-limit]`, or a list of strings, is no notice.
    line.starts_with(b"[")
        && line.ends_with(b"]")
        && !line[1..].contains(&b'[')
        && !matches!(line[1], b'-' | b'"' | b'\'')
        && IN_NOTICES.iter().any(|words| line.contains_str(words))
}

/// The index of the first cut marker in `new` that `old` does not have.
pub(super) fn find_cut_marker(old: &[u8], new: &[u8]) -> Option<usize> {
    let known: HashSet<&[u8]> = old.lines().filter(|line| is_cut_marker(line)).collect();
    new.lines()
        .position(|line| is_cut_marker(line) && !known.contains(line))
}

/// The number and the text of a line as `at read` or `cat -n` prints it.
fn split_number(line: &[u8]) -> Option<(usize, &[u8])> {
    let line = &line[line.iter().position(|&byte| byte != b' ')?..];
    let length = line.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let text = line[length..].strip_prefix(b"\t")?;
    Some((line[..length].to_str().ok()?.parse().ok()?, text))
}

pub(super) fn is_numbered(line: &[u8]) -> bool {
    split_number(line).is_some()
}

/// The index of the first line of `new` that is a line of `old` with a number in front.
///
/// A table may have numbers in its first column, so the number must be that line's own, or count
/// on from the line above.
pub(super) fn find_line_number(old: &[u8], new: &[u8]) -> Option<usize> {
    let old_lines: Vec<&[u8]> = old.lines().collect();
    let known: HashSet<&[u8]> = old_lines.iter().copied().collect();
    let mut number_above = None;
    for (index, line) in new.lines().enumerate() {
        let Some((number, text)) = split_number(line) else {
            number_above = None;
            continue;
        };
        let is_old_line =
            !text.trim_ascii().is_empty() && known.contains(text) && !known.contains(line);
        let is_own_number = old_lines.get(number.wrapping_sub(1)) == Some(&text);
        if is_old_line && (is_own_number || number_above == Some(number.wrapping_sub(1))) {
            return Some(index);
        }
        number_above = Some(number);
    }
    None
}

pub(super) fn has_escaped_newline(line: &[u8]) -> bool {
    line.contains(&b'\\') && line.contains_str(r"\n")
}

/// The index of a line of `new` that, unescaped, holds two lines of `old` which `new` has lost.
pub(super) fn find_escaped_lines(old: &[u8], new: &[u8]) -> Option<usize> {
    let (head, tail) = lines::shared_ends(old, new);
    let removed = &old[head..old.len() - tail];
    let added = &new[head..new.len() - tail];
    if !has_escaped_newline(added) {
        return None;
    }
    let mut lost: HashMap<&[u8], isize> = HashMap::new();
    for (text, step) in [(removed, 1), (added, -1)] {
        for line in text.lines() {
            *lost.entry(line.trim_ascii()).or_default() += step;
        }
    }
    let is_lost = |line: &[u8]| {
        let line = line.trim_ascii();
        !line.is_empty() && lost.get(line).is_some_and(|&count| count > 0)
    };
    let is_one_line = new.lines().nth(1).is_none();
    for (index, line) in added.lines().enumerate() {
        if !has_escaped_newline(line) {
            continue;
        }
        let unescaped = line
            .replace(r"\r\n", "\n")
            .replace(r"\n", "\n")
            .replace(r"\t", "\t")
            .replace(r#"\""#, "\"");
        // Among real lines, a new string with `\n` in it may well replace one that spans lines.
        let first = unescaped.lines().next().unwrap_or_default();
        let is_new_string = !is_one_line && !is_lost(first) && leaves_quote_open(first);
        if !is_new_string && unescaped.lines().filter(|line| is_lost(line)).count() >= 2 {
            return Some(lines::count(&new[..head]) + index);
        }
    }
    None
}

fn leaves_quote_open(line: &[u8]) -> bool {
    let is_open = |quote: &u8| line.iter().filter(|&byte| byte == quote).count() % 2 == 1;
    b"\"'`".iter().any(is_open)
}
