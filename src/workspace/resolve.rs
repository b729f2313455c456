//! From a path as the caller wrote it to a [`Place`].

use std::ffi::{OsStr, OsString};
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::{Kind, Meta, Place, Root, Workspace, expand_home};
use crate::error::{Code, Error, Result};
use crate::output::Name;

/// The kernel's own limit on links in one path.
const MOST_LINKS: usize = 40;

/// What to do when a path's last part is a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Links {
    /// The path means the link's target.
    Follow,
    /// The path means the link itself.
    Keep,
}

impl Workspace {
    /// Resolves a path that need not exist, following every link.
    pub fn resolve(&self, path: impl AsRef<Path>) -> Result<Place> {
        self.resolve_with(path.as_ref(), Links::Follow)
    }

    /// Resolves a path that must exist. A missing one gets suggestions.
    pub fn existing(&self, path: impl AsRef<Path>) -> Result<(Place, Meta)> {
        self.existing_with(path.as_ref(), Links::Follow)
    }

    pub fn existing_with(&self, path: &Path, links: Links) -> Result<(Place, Meta)> {
        let place = self.resolve_with(path, links)?;
        match place.stat()? {
            Some(meta) => Ok((place, meta)),
            None => Err(self.not_found(&place)),
        }
    }

    pub fn resolve_with(&self, given: &Path, links: Links) -> Result<Place> {
        let name = Name::of(given);
        if name.0.is_empty() || name.0.contains(&0) {
            return Err(Code::InvalidInput.error(format!("'{name}' is not a path")));
        }
        // JSON callers have no shell to expand `~` for them.
        let means_home = given.starts_with("~") && self.cwd.join("~").symlink_metadata().is_err();
        let start = if means_home {
            expand_home(given)
        } else {
            given.to_owned()
        };
        let Some(real) = real_path(&self.cwd, &start, links) else {
            return Err(Code::Io.error(format!(
                "{name}: too many levels of symbolic links; they form a loop"
            )));
        };
        if let Some(logs) = self.state.logs_holding(&real) {
            return Ok(Place::new(Root::open(&logs)?, real.clone(), real));
        }
        let root = self.root_of(&real).ok_or_else(|| self.outside(given))?;

        if (self.policy.has_deny_rules() || self.state.holds(&real))
            && (self.hides(&real, real.is_dir())
                || self.hides_by_link(&self.cwd.join(&start), real.is_dir()))
        {
            let reason = if self.state.holds(&real) {
                "private state of at"
            } else {
                "denied by the configuration"
            };
            return Err(Code::Denied.error(format!("{name} is {reason}")));
        }
        // A path through a link is shown as the caller wrote it, if that is a plain way down.
        let goes_down = start
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        let shown = if goes_down {
            self.show(&self.cwd.join(&start))
        } else {
            self.show(&real)
        };
        Ok(Place::new(root.clone(), real, shown))
    }

    /// A rule is about a name, and so holds for a link of that name and for what lies behind it.
    fn hides_by_link(&self, path: &Path, is_dir: bool) -> bool {
        path.ancestors().filter(|way| way.is_symlink()).any(|way| {
            let named = real_path(&self.cwd, way, Links::Keep).zip(path.strip_prefix(way).ok());
            named.is_some_and(|(link, rest)| self.hides(&link.join(rest), is_dir))
        })
    }

    /// The place of a whole root.
    pub fn place_of(&self, root: &std::sync::Arc<Root>) -> Place {
        Place::new(root.clone(), root.path().to_owned(), self.show(root.path()))
    }

    /// What `path` leads to, if that exists and may be read.
    pub fn probe(&self, path: impl AsRef<Path>) -> Option<(Place, Meta)> {
        let place = self.resolve(path).ok()?;
        let meta = place.stat().ok()??;
        Some((place, meta))
    }

    /// Whether `path` leads to an entry of this kind.
    pub fn leads_to(&self, path: impl AsRef<Path>, kind: Kind) -> bool {
        self.probe(path).is_some_and(|(_, meta)| meta.kind == kind)
    }

    fn outside(&self, given: &Path) -> Error {
        let (name, root) = (Name::of(given), Name::of(self.root.path()));
        Code::OutsideWorkspace
            .error(format!("{name} leads outside the workspace {root}"))
            .hint("a further root is opened by starting at with --allow DIR")
    }
}

/// `path` as an absolute path without links, from the real folder `base`; `None` for a loop.
/// Parts that do not exist are kept as they are.
pub(super) fn real_path(base: &Path, path: &Path, links: Links) -> Option<PathBuf> {
    let backwards = |path: &Path| {
        path.components()
            .rev()
            .map(|part| part.as_os_str().to_owned())
            .collect::<Vec<_>>()
    };
    let (mut real, mut parts, mut followed) = (base.to_owned(), backwards(path), 0);
    while let Some(part) = parts.pop() {
        let follows = links == Links::Follow || !parts.is_empty();
        match part.as_bytes() {
            b"." => {}
            b".." => drop(real.pop()),
            b"/" => real = "/".into(),
            _ => match real.join(&part).read_link() {
                Ok(target) if follows => {
                    followed += 1;
                    if followed > MOST_LINKS {
                        return None;
                    }
                    parts.extend(backwards(&target));
                }
                Err(error) if error.kind() == ErrorKind::NotFound => {
                    match printed_as(&real, &part)
                        .or_else(|| follows.then(|| accented_as(&real, &part))?)
                    {
                        Some(name) => parts.push(name),
                        None => real.push(part),
                    }
                }
                _ => real.push(part),
            },
        }
    }
    Some(real)
}

/// The one entry of `folder` whose name cannot be printed as it is, and is printed as `printed`.
fn printed_as(folder: &Path, printed: &OsStr) -> Option<OsString> {
    let printed = printed
        .to_str()
        .filter(|printed| printed.contains(['\\', char::REPLACEMENT_CHARACTER]))?;
    only_entry(folder, |name| {
        name != printed
            && (name.to_string_lossy() == printed || Name::of(name).to_string() == printed)
    })
}

/// The one entry of `folder` that is `typed` but for how its accents are stored, as after a copy from macOS.
fn accented_as(folder: &Path, typed: &OsStr) -> Option<OsString> {
    let typed = typed.to_str().filter(|typed| !typed.is_ascii())?;
    only_entry(folder, |name| {
        name != typed && name.to_str().is_some_and(|name| name.nfc().eq(typed.nfc()))
    })
}

fn only_entry(folder: &Path, fits: impl Fn(&OsStr) -> bool) -> Option<OsString> {
    let mut names = folder
        .read_dir()
        .ok()?
        .flatten()
        .map(|entry| entry.file_name())
        .filter(|name| fits(name));
    names.next().filter(|_| names.next().is_none())
}
