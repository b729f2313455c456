//! The text of a glob: checking it, escaping it, and taking it apart.

use crate::error::{Code, Result};

/// The most globs that the braces of one may stand for.
const MOST_ALTERNATIVES: usize = 4096;

/// The matcher recurses at each star, and gives up at a depth of 64.
const MOST_STARS: usize = 60;

/// Whether `text` has a character that may stand for others.
pub fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?', '[', '{'])
}

/// The glob that matches exactly `text`.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if "*?[]{}\\".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// Splits a glob after the leading folders that it names outright: `a/b/*.c` into `a/b/` and `*.c`.
pub fn split_literal_folders(glob: &str) -> (&str, &str) {
    let literal_end = glob.find(['*', '?', '[', '{', '\\']).unwrap_or(glob.len());
    let folders_end = glob[..literal_end].rfind('/').map_or(0, |slash| slash + 1);
    glob.split_at(folders_end)
}

/// Splits at each comma that is not escaped, in a class or in braces.
pub fn split_at_commas(text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut depth = 0_usize;
    for (position, byte) in unquoted_bytes(text) {
        match byte {
            b'{' => depth += 1,
            b'}' => depth = depth.saturating_sub(1),
            b',' if depth == 0 => {
                parts.push(&text[start..position]);
                start = position + 1;
            }
            _ => {}
        }
    }
    parts.push(&text[start..]);
    parts
}

/// Refuses a glob that the matcher would silently match with nothing.
pub(super) fn check(glob: &str) -> Result<()> {
    let unquoted = unquoted_bytes(glob);
    let count = |wanted: u8| unquoted.iter().filter(|(_, byte)| *byte == wanted).count();
    let problem = if count(b'[') > 0 {
        "unclosed character class; missing ']'".to_owned()
    } else if count(b'\\') > 0 {
        "dangling '\\'".to_owned()
    } else if count(b'*') > MOST_STARS {
        format!("more than {MOST_STARS} stars")
    } else {
        return Ok(());
    };
    Err(Code::InvalidPattern.error(format!("error parsing glob '{glob}': {problem}")))
}

/// The globs that braces stand for: `a/c` and `b/c` for `{a,b}/c`.
pub(super) fn expand_braces(glob: &str) -> Result<Vec<String>> {
    let mut pending = vec![glob.to_owned()];
    let mut expanded = Vec::new();
    while let Some(text) = pending.pop() {
        let Some((open, close)) = first_braces(&text)? else {
            expanded.push(text);
            continue;
        };
        for choice in split_at_commas(&text[open + 1..close]).into_iter().rev() {
            pending.push([&text[..open], choice, &text[close + 1..]].concat());
        }
        if pending.len() + expanded.len() > MOST_ALTERNATIVES {
            return Err(Code::InvalidPattern.error(format!(
                "the braces make more than {MOST_ALTERNATIVES} patterns"
            )));
        }
    }
    Ok(expanded)
}

/// The positions of the first `{` and of the `}` that closes it.
fn first_braces(glob: &str) -> Result<Option<(usize, usize)>> {
    let mut open = Vec::new();
    for (position, byte) in unquoted_bytes(glob) {
        if byte == b'{' {
            open.push(position);
        } else if byte == b'}'
            && let Some(start) = open.pop()
            && open.is_empty()
        {
            return Ok(Some((start, position)));
        }
    }
    if open.is_empty() {
        return Ok(None);
    }
    Err(Code::InvalidPattern.error(format!(
        "error parsing glob '{glob}': unclosed alternatives; missing '}}'"
    )))
}

/// The bytes outside escapes and classes, with their positions. A `[` or `\` among them is unfinished.
fn unquoted_bytes(glob: &str) -> Vec<(usize, u8)> {
    let bytes = glob.as_bytes();
    let mut unquoted = Vec::new();
    let mut position = 0;
    while let Some(&byte) = bytes.get(position) {
        if byte == b'\\' && position + 1 < bytes.len() {
            position += 2;
        } else if let Some(length) = class_length(&bytes[position..]) {
            position += length;
        } else {
            unquoted.push((position, byte));
            position += 1;
        }
    }
    unquoted
}

/// The length of the class, such as `[!a-c]`, with which `glob` starts.
fn class_length(glob: &[u8]) -> Option<usize> {
    let first_member = match glob {
        [b'[', b'!' | b'^', ..] => 2,
        [b'[', ..] => 1,
        _ => return None,
    };
    let mut position = first_member;
    loop {
        position += match glob.get(position..)? {
            [] => return None,
            [b']', ..] if position > first_member => return Some(position + 1),
            [b'\\', ..] => 2,
            // A named class, such as `[:digit:]`.
            [b'[', b':', rest @ ..] => match rest.iter().position(|&byte| byte == b']') {
                Some(end) if rest[..end].ends_with(b":") => end + 3,
                _ => 1,
            },
            _ => 1,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn braces_nest_and_spare_classes_and_escapes() {
        assert_eq!(
            expand_braces(r"{a,b{1,},[,}]}\{x").unwrap(),
            [r"a\{x", r"b1\{x", r"b\{x", r"[,}]\{x"]
        );
    }

    #[test]
    fn unfinished_globs_are_refused() {
        for glob in ["[", "a[]", "[[:digit:]", r"a\"] {
            assert!(check(glob).is_err(), "{glob}");
        }
        for glob in ["[]]", "[[:digit:]]", r"\[", r"a\\", "[[]"] {
            assert!(check(glob).is_ok(), "{glob}");
        }
    }
}
