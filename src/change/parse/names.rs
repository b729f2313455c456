//! File names as diffs write them: quoted, and behind prefixes.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use bstr::ByteSlice;

pub(super) fn path(name: &[u8]) -> PathBuf {
    OsStr::from_bytes(name).into()
}

/// The name on a `---` or `+++` line, and the time or revision after it.
pub(super) fn split_off_time(field: &[u8]) -> (&[u8], &[u8]) {
    if let Some(both) = field.split_once_str("\t") {
        return both;
    }
    // Copied from a terminal, the tab has become spaces.
    let words: Vec<&[u8]> = field.rsplitn_str(4, " ").collect();
    if let [[b'+' | b'-', zone @ ..], time, date, name] = words[..]
        && has_digits_like(date, "0000-00-00")
        && has_digits_like(time, "00:00:00")
        && has_digits_like(zone, "0000")
    {
        return (name, &field[name.len() + 1..]);
    }
    (field, b"")
}

/// Whether `text` starts like `pattern`, in which a `0` stands for any digit.
fn has_digits_like(text: &[u8], pattern: &str) -> bool {
    let fits =
        |(&byte, wanted): (&u8, u8)| byte == wanted || wanted == b'0' && byte.is_ascii_digit();
    text.len() >= pattern.len() && text.iter().zip(pattern.bytes()).all(fits)
}

/// `name` without git's C-style quotes, if it has them.
pub(super) fn unquoted(name: &[u8]) -> Vec<u8> {
    match read_quoted(name) {
        Some((name, _)) => name,
        None => name.to_vec(),
    }
}

/// Reads a name in quotes, and gives what follows it too.
fn read_quoted(text: &[u8]) -> Option<(Vec<u8>, &[u8])> {
    let mut rest = text.strip_prefix(b"\"")?;
    let mut name = Vec::new();
    loop {
        let (byte, after) = match rest {
            [] => return None,
            [b'"', after @ ..] => return Some((name, after)),
            [b'\\', escape @ ..] => read_escape(escape)?,
            [byte, after @ ..] => (*byte, after),
        };
        name.push(byte);
        rest = after;
    }
}

/// Reads what follows a backslash: three octal digits, or one character.
fn read_escape(text: &[u8]) -> Option<(u8, &[u8])> {
    if let Some((digits, after)) = text.split_at_checked(3)
        && let Ok(byte) = u8::from_str_radix(&digits.to_str_lossy(), 8)
    {
        return Some((byte, after));
    }
    let (&letter, after) = text.split_first()?;
    let byte = match letter {
        b'a' => 0x07,
        b'b' => 0x08,
        b't' => b'\t',
        b'n' => b'\n',
        b'v' => 0x0b,
        b'f' => 0x0c,
        b'r' => b'\r',
        other => other,
    };
    Some((byte, after))
}

/// `name` without its first `parts` folders, if it has that many. Slashes in a row count as one.
pub(super) fn without_folders(mut name: &[u8], parts: usize) -> Option<&[u8]> {
    for _ in 0..parts {
        let (_, rest) = name.split_once_str("/")?;
        name = rest.trim_start_with(|c| c == '/');
    }
    Some(name)
}

/// The name that `old` and `new` have in common below their first folders.
pub(super) fn shared_name<'a>(old: &'a [u8], new: &[u8]) -> Option<&'a [u8]> {
    let rest = without_folders(old, 1)?;
    if without_folders(new, 1) != Some(rest) {
        return None;
    }
    Some(rest)
}

/// The names of the two sides without `a/` and `b/`, if each side that has a name has its prefix.
pub(super) fn without_prefixes<'a>(
    old: Option<&'a [u8]>,
    new: Option<&'a [u8]>,
) -> (Option<&'a [u8]>, Option<&'a [u8]>) {
    let bare_old = old.and_then(|name| name.strip_prefix(b"a/"));
    let bare_new = new.and_then(|name| name.strip_prefix(b"b/"));
    if bare_old.is_some() == old.is_some() && bare_new.is_some() == new.is_some() {
        (bare_old, bare_new)
    } else {
        (old, new)
    }
}

/// The two names after `diff --git`, if they are one file's.
///
/// Names with spaces are not quoted, so only their being alike tells where the first one ends.
pub(super) fn split_git_line(both: &[u8]) -> Option<(Vec<u8>, Vec<u8>)> {
    const MOST_SPACES: usize = 256;
    let is_one_file = |old: &[u8], new: &[u8]| old == new || shared_name(old, new).is_some();
    if let Some((old, rest)) = read_quoted(both) {
        let new = unquoted(rest.trim_ascii());
        if !is_one_file(&old, &new) {
            return None;
        }
        return Some((old, new));
    }
    for space in both.find_iter(" ").take(MOST_SPACES) {
        let (old, new) = (&both[..space], &both[space + 1..]);
        if is_one_file(old, new) {
            return Some((old.to_vec(), new.to_vec()));
        }
    }
    None
}
