//! The workspace: its roots, and what may be seen and changed in them.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::layer::CONFIG_NAME;
use super::place::{Place, Root};
use super::policy::Policy;
use super::state::State;
use crate::error::{Code, Result};
use crate::name::Name;

/// The folders that a call may work in, and the rules that hold there.
#[derive(Clone, Debug)]
pub struct Workspace {
    pub(super) root: Arc<Root>,
    /// Nothing names or marks the main root: it is only the folder in which the call was made.
    pub(super) is_root_by_default: bool,
    pub(super) further_roots: Vec<Arc<Root>>,
    /// Further roots that no tool changes.
    pub(super) read_roots: Vec<Arc<Root>>,
    /// Where relative paths start: a real path inside a root.
    pub(super) cwd: PathBuf,
    /// The process runs outside every root, so a relative path may not mean what the caller thinks.
    pub(super) displaced: bool,
    pub(super) policy: Arc<Policy>,
    pub(super) state: Arc<State>,
}

impl Workspace {
    /// The main root.
    pub fn root(&self) -> &Arc<Root> {
        &self.root
    }

    /// The roots in which files may change: the main one, then the further ones.
    pub fn roots(&self) -> impl Iterator<Item = &Arc<Root>> {
        std::iter::once(&self.root).chain(&self.further_roots)
    }

    /// The roots that are only read.
    pub fn read_roots(&self) -> &[Arc<Root>] {
        &self.read_roots
    }

    /// The real path at which relative paths start.
    pub fn cwd(&self) -> &Path {
        &self.cwd
    }

    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    /// Whether the process runs outside every root, so that changes by relative path are refused.
    pub fn is_displaced(&self) -> bool {
        self.displaced
    }

    /// Whether the main root is `/`, the home folder or a folder above it.
    pub fn holds_home(&self) -> bool {
        let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
        let home = home.as_deref().unwrap_or(Path::new("/"));
        home.starts_with(self.root.path())
    }

    /// Whether no tool may list, read or change the real path `path`.
    pub fn hides(&self, path: &Path, is_dir: bool) -> bool {
        let denies = |root: &Arc<Root>| self.policy.denies(root.path(), path, is_dir);
        self.state.hides(path) || self.all_roots().any(denies)
    }

    /// False if nothing below `folder` is hidden, which spares a walk from asking about each entry.
    pub fn may_hide_below(&self, folder: &Path) -> bool {
        self.policy.has_deny_rules() || self.state.lies_below(folder)
    }

    /// The path from the current folder to the real path `path`, as the caller would type it.
    pub fn show(&self, path: &Path) -> PathBuf {
        let pairs = self.cwd.components().zip(path.components());
        let shared = pairs.take_while(|(a, b)| a == b).count();
        let way_up = self
            .cwd
            .components()
            .skip(shared)
            .map(|_| Component::ParentDir);
        let shown: PathBuf = way_up.chain(path.components().skip(shared)).collect();
        if shown.as_os_str().is_empty() {
            ".".into()
        } else {
            shown
        }
    }

    /// The place of a whole root.
    pub fn place_of(&self, root: &Arc<Root>) -> Place {
        Place::new(root.clone(), root.path().to_owned(), self.show(root.path()))
    }

    /// The place of a real path, if that is in a root. No link is followed, and no policy asked.
    pub fn place_at(&self, path: &Path) -> Option<Place> {
        if path.components().any(|part| part == Component::ParentDir) {
            return None;
        }
        let root = self.root_of(path)?;
        Some(Place::new(root.clone(), path.to_owned(), self.show(path)))
    }

    /// Refuses what no tool may change: git's files, our configuration and state, and `read_roots`.
    pub fn check_changeable(&self, place: &Place) -> Result<()> {
        // Letter case is no protection on the file systems that ignore it.
        let has_part = |path: &Path, name: &str| {
            path.iter()
                .any(|part: &OsStr| part.eq_ignore_ascii_case(name))
        };
        let path = place.path();
        let reason = if has_part(path, ".git") {
            "belongs to git".to_owned()
        } else if has_part(place.relative(), CONFIG_NAME) || self.policy.is_stored_at(path) {
            "is or holds the configuration of at".to_owned()
        } else if self.state.holds(path) || self.state.lies_below(path) {
            "is or holds the state of at".to_owned()
        } else if let Some(root) = self.read_root_over(path) {
            format!(
                "is in or holds {}, one of `read_roots`",
                Name::of(root.path())
            )
        } else {
            return Ok(());
        };
        Err(Code::Denied.error(format!("{place} {reason}, which no tool changes")))
    }

    /// The root through which the real path `path` is reached.
    pub(super) fn root_of(&self, path: &Path) -> Option<&Arc<Root>> {
        self.all_roots().find(|root| path.starts_with(root.path()))
    }

    fn all_roots(&self) -> impl Iterator<Item = &Arc<Root>> {
        self.roots().chain(&self.read_roots)
    }

    /// The root for reading that a change of `path` would touch. Where roots lie inside each other
    /// the innermost decides, so a project stays changeable below `read_roots = ["~/code"]`.
    fn read_root_over(&self, path: &Path) -> Option<&Arc<Root>> {
        self.read_roots.iter().find(|read_root| {
            let outer = read_root.path();
            outer.starts_with(path)
                || path.starts_with(outer) && !self.has_root_between(outer, path)
        })
    }

    /// Whether a root that somebody chose lies below `outer`, and holds `path`.
    fn has_root_between(&self, outer: &Path, path: &Path) -> bool {
        let mut chosen = self.roots().skip(usize::from(self.is_root_by_default));
        chosen.any(|root| {
            let inner = root.path();
            inner != outer && inner.starts_with(outer) && path.starts_with(inner)
        })
    }
}
