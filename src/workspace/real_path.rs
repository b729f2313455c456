//! Following the links in a path, as the kernel would, to a path that need not exist.

use std::ffi::{OsStr, OsString};
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::name::Name;

/// The kernel's own limit on links in one path.
pub(super) const MOST_LINKS: usize = 40;

/// What to do when a path's last part is a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Links {
    /// The path means the link's target.
    Follow,
    /// The path means the link itself.
    Keep,
}

/// `path` as an absolute path without links, from the real folder `base`; `None` for a loop.
///
/// Parts that do not exist are kept as they are.
pub(super) fn real_path(base: &Path, path: &Path, links: Links) -> Option<PathBuf> {
    let mut real = base.to_owned();
    let mut pending = last_first(path);
    let mut followed = 0;
    while let Some(part) = pending.pop() {
        match part.as_bytes() {
            b"." => continue,
            b".." => {
                real.pop();
                continue;
            }
            b"/" => {
                real = "/".into();
                continue;
            }
            _ => {}
        }
        let follows = links == Links::Follow || !pending.is_empty();
        match real.join(&part).read_link() {
            Ok(target) if follows => {
                followed += 1;
                if followed > MOST_LINKS {
                    return None;
                }
                pending.extend(last_first(&target));
            }
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let mut stored_name = printed_as(&real, &part);
                // A last part that is kept may be the new spelling that `mv` is to give a file.
                if stored_name.is_none() && follows {
                    stored_name = accented_as(&real, &part);
                }
                match stored_name {
                    Some(name) => pending.push(name),
                    None => real.push(part),
                }
            }
            _ => real.push(part),
        }
    }
    Some(real)
}

/// The parts of `path` as a stack, from which the first is popped first.
fn last_first(path: &Path) -> Vec<OsString> {
    let parts = path.components().rev();
    parts.map(|part| part.as_os_str().to_owned()).collect()
}

/// The one entry of `folder` whose name cannot be printed as it is, and is printed as `printed`.
fn printed_as(folder: &Path, printed: &OsStr) -> Option<OsString> {
    let printed = printed.to_str()?;
    if !printed.contains(['\\', char::REPLACEMENT_CHARACTER]) {
        return None;
    }
    only_entry(folder, |name| {
        let is_printed_so =
            name.to_string_lossy() == printed || Name::of(name).to_string() == printed;
        name != printed && is_printed_so
    })
}

/// The one entry of `folder` that is `typed` but for how its accents are stored, as after a copy
/// from macOS.
fn accented_as(folder: &Path, typed: &OsStr) -> Option<OsString> {
    let typed = typed.to_str()?;
    if typed.is_ascii() {
        return None;
    }
    only_entry(folder, |name| {
        name != typed && name.to_str().is_some_and(|name| name.nfc().eq(typed.nfc()))
    })
}

fn only_entry(folder: &Path, fits: impl Fn(&OsStr) -> bool) -> Option<OsString> {
    let entries = folder.read_dir().ok()?.flatten();
    let mut names = entries
        .map(|entry| entry.file_name())
        .filter(|name| fits(name));
    let only = names.next()?;
    if names.next().is_some() {
        return None;
    }
    Some(only)
}
