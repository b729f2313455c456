//! From a path as the caller wrote it to a [`Place`].

use std::path::{Component, Path};

use super::environment::expand_home;
use super::meta::{Kind, Meta};
use super::place::{Place, Root};
use super::real_path::{Links, real_path};
use super::roots::Workspace;
use crate::error::{Code, Error, Result};
use crate::name::Name;
use crate::phrase;
use crate::phrase::arg;

impl Workspace {
    /// Resolves a path that need not exist, following every link.
    pub fn resolve(&self, path: impl AsRef<Path>) -> Result<Place> {
        self.resolve_with(path.as_ref(), Links::Follow)
    }

    /// Resolves a path that must exist. A missing one gets suggestions.
    pub fn existing(&self, path: impl AsRef<Path>) -> Result<(Place, Meta)> {
        self.existing_with(path.as_ref(), Links::Follow)
    }

    /// Like [`existing`](Self::existing), with a choice about a link at the path's end.
    pub fn existing_with(&self, path: &Path, links: Links) -> Result<(Place, Meta)> {
        let place = self.resolve_with(path, links)?;
        match place.stat()? {
            Some(meta) => Ok((place, meta)),
            None => Err(self.not_found(&place)),
        }
    }

    /// Like [`resolve`](Self::resolve), with a choice about a link at the path's end.
    pub fn resolve_with(&self, given: &Path, links: Links) -> Result<Place> {
        let name = Name::of(given);
        if name.0.is_empty() || name.0.contains(&0) {
            return Err(Code::InvalidInput.error(format!("'{name}' is not a path")));
        }
        // JSON callers have no shell to expand `~` for them.
        let means_home = given.starts_with("~") && self.cwd.join("~").symlink_metadata().is_err();
        let path = if means_home {
            expand_home(given)
        } else {
            given.to_owned()
        };
        let Some(real) = real_path(&self.cwd, &path, links) else {
            return Err(Code::Io.error(format!(
                "{name}: too many levels of symbolic links; they form a loop"
            )));
        };
        if let Some(logs) = self.state.logs_holding(&real) {
            return Ok(Place::new(Root::open(&logs)?, real.clone(), real));
        }
        let Some(root) = self.root_of(&real) else {
            return Err(self.outside(given));
        };
        let as_written = self.cwd.join(&path);
        if let Some(reason) = self.reason_to_hide(&as_written, &real) {
            return Err(Code::Denied.error(format!("{name} is {reason}")));
        }
        // A path through a link is shown as the caller wrote it, if that is a plain way down.
        let goes_down = path
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        let shown = self.show(if goes_down { &as_written } else { &real });
        Ok(Place::new(root.clone(), real, shown))
    }

    /// Resolves a path that is about to be created, changed or removed.
    pub fn resolve_for_change(&self, path: impl AsRef<Path>, links: Links) -> Result<Place> {
        let path = path.as_ref();
        if self.displaced && path.is_relative() {
            let name = Name::of(path);
            let root = Name::of(self.root.path());
            return Err(Code::OutsideWorkspace
                .error(format!(
                    "{name}: the current directory is outside the workspace {root}"
                ))
                .hint(phrase!["give an absolute path, or add ", arg("cwd", root)]));
        }
        let place = self.resolve_with(path, links)?;
        self.check_changeable(&place)?;
        // To the kernel, `typo/../build` is nothing, and a slip there must not remove `build`.
        for way in path.ancestors().filter(|way| way.ends_with("..")) {
            if let Some(left) = way.parent()
                && let Ok(folder) = self.resolve(left)
                && folder.stat()?.is_none()
            {
                return Err(self.not_found(&folder));
            }
        }
        Ok(place)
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

    /// Why no tool may have the path that is `as_written` and leads to `real`, if none may.
    fn reason_to_hide(&self, as_written: &Path, real: &Path) -> Option<&'static str> {
        let is_state = self.state.holds(real);
        if !is_state && !self.policy.has_deny_rules() {
            return None;
        }
        let is_dir = real.is_dir();
        if !self.hides(real, is_dir) && !self.hides_by_link(as_written, is_dir) {
            None
        } else if is_state {
            Some("private state of at")
        } else {
            Some("denied by the configuration")
        }
    }

    /// A rule is about a name, and so holds for a link of that name and for what lies behind it.
    fn hides_by_link(&self, path: &Path, is_dir: bool) -> bool {
        for way in path.ancestors().filter(|way| way.is_symlink()) {
            if let Some(link) = real_path(&self.cwd, way, Links::Keep)
                && let Ok(rest) = path.strip_prefix(way)
                && self.hides(&link.join(rest), is_dir)
            {
                return true;
            }
        }
        false
    }

    fn outside(&self, given: &Path) -> Error {
        let name = Name::of(given);
        let root = Name::of(self.root.path());
        Code::OutsideWorkspace
            .error(format!("{name} leads outside the workspace {root}"))
            .hint("a further root is opened by starting at with --allow DIR, or for reading by `read_roots` in the user's configuration")
    }
}
