//! File names in the headers of diffs and above blocks.

use std::cmp::Ordering;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::{Action, Section};
use crate::workspace::{Place, Workspace, ambient};

impl Section {
    /// Whether it names a file, and that is not `file`.
    pub fn names_other_than(&self, file: Option<&Place>, workspace: &Workspace) -> bool {
        let found = |name: &Path| workspace.probe(name).map(|(place, _)| place);
        let is_name =
            |name: &&PathBuf| self.blocks.is_empty() || !is_prose(name) || found(name).is_some();
        let is_file = |name: &PathBuf| {
            file.is_some_and(|file| match found(name) {
                Some(place) => place.path() == file.path(),
                // The patch may have been made in another folder.
                None => file.path().ends_with(name),
            })
        };
        let mut names = self.names.iter().filter(is_name).peekable();
        names.peek().is_some() && !names.any(is_file)
    }
}

/// Whether the line above a block reads as words, such as `Then` or `Fix the typo.`
fn is_prose(line: &Path) -> bool {
    let line = line.as_os_str().as_bytes();
    let is_word = line.first().is_some_and(u8::is_ascii_uppercase)
        && line.iter().all(u8::is_ascii_alphabetic);
    is_word || line.contains(&b' ') || line.last().is_none_or(u8::is_ascii_punctuation)
}

pub fn path(name: &[u8]) -> PathBuf {
    OsStr::from_bytes(name).into()
}

/// Reads a name in git's C-style quotes, and gives what follows it.
fn quoted(text: &[u8]) -> Option<(Vec<u8>, &[u8])> {
    let mut rest = text.strip_prefix(b"\"")?;
    let mut name = Vec::new();
    loop {
        let (byte, after) = match rest {
            [b'"', after @ ..] => return Some((name, after)),
            [
                b'\\',
                a @ b'0'..=b'3',
                b @ b'0'..=b'7',
                c @ b'0'..=b'7',
                after @ ..,
            ] => ((a - b'0') << 6 | (b - b'0') << 3 | (c - b'0'), after),
            [b'\\', letter, after @ ..] => (
                b"abtnvfr"
                    .find_byte(*letter)
                    .map_or(*letter, |at| 7 + at as u8),
                after,
            ),
            [byte, after @ ..] => (*byte, after),
            [] => return None,
        };
        name.push(byte);
        rest = after;
    }
}

pub fn unquoted(name: &[u8]) -> Vec<u8> {
    quoted(name).map_or_else(|| name.to_vec(), |(name, _)| name)
}

/// What a `---` or `+++` line says.
pub struct Side {
    pub name: Vec<u8>,
    pub exists: bool,
}

impl Side {
    pub fn of(field: &[u8]) -> Self {
        let (name, stamp) = field.split_once_str("\t").unwrap_or((field, b""));
        // `diff -N` dates a missing file at the epoch, in local time.
        let epoch = stamp.starts_with(b"1970-01-01") || stamp.starts_with(b"1969-12-31");
        let missing =
            name.trim_ascii() == b"/dev/null" || epoch && stamp.contains_str(":00.000000000 ");
        Self {
            name: unquoted(name.trim_ascii()),
            exists: !missing,
        }
    }
}

/// Git names files from the top of the repository, unless it is told `--relative`; people name them from where
/// they are. Makes the names absolute if more speaks for the top.
pub fn start_at_repository(sections: &mut [Section], workspace: &Workspace) {
    let cwd = workspace.cwd();
    let is_git = || sections.iter().all(|section| section.git);
    let Some(top) = is_git()
        .then(|| ambient::repository_holding(cwd))
        .flatten()
        .filter(|top| *top != cwd)
    else {
        return;
    };
    let names = || {
        sections
            .iter()
            .filter_map(|section| Some((section, section.names.first()?)))
    };
    let found_from = |base: &Path| {
        let is_there = |(section, name): &(&Section, &PathBuf)| {
            // Of a new file, only the outermost folder tells where it belongs.
            let known = if section.action == Action::Add {
                name.parent().and_then(|folder| folder.iter().next())
            } else {
                Some(name.as_os_str())
            };
            known.is_some_and(|known| workspace.probe(base.join(known)).is_some())
        };
        names().filter(is_there).count()
    };
    let is_from_top = match found_from(top).cmp(&found_from(cwd)) {
        Ordering::Equal => names().all(|(_, name)| top.join(name).starts_with(cwd)),
        order => order.is_gt(),
    };
    for section in sections.iter_mut().filter(|_| is_from_top) {
        let made = match &mut section.action {
            Action::MoveTo(to) | Action::CopyTo(to) => Some(to),
            _ => None,
        };
        section
            .names
            .iter_mut()
            .chain(made)
            .for_each(|name| *name = top.join(&name));
    }
}

/// `name` without its first folder.
pub fn unprefixed(name: &[u8]) -> Option<&[u8]> {
    name.split_once_str("/").map(|(_, rest)| rest)
}

/// The file that `diff --git OLD NEW` names, if both sides name the same.
pub fn in_git_header(both: &[u8]) -> Option<Vec<u8>> {
    let same = |old: &[u8], new: &[u8]| match (unprefixed(old), unprefixed(new)) {
        _ if old == new => Some(old.to_vec()),
        (Some(old), Some(new)) if old == new => Some(old.to_vec()),
        _ => None,
    };
    match quoted(both) {
        Some((old, new)) => same(&old, &unquoted(new.trim_ascii())),
        None => both
            .find_iter(" ")
            .take(256)
            .find_map(|space| same(&both[..space], &both[space + 1..])),
    }
}
