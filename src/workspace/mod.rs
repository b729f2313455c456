//! The only door to the file system: the roots, paths confined to them, the policy and the state.
//!
//! A path is first resolved, link by link, to a [`Place`]: a root and a real path below it. The
//! policy judges that real path. The place is then opened from the root's handle following no
//! link, so a link swapped in meanwhile makes the open fail instead of leading out.
#![allow(
    clippy::disallowed_methods,
    reason = "this module is what the rest must use instead"
)]

pub mod ambient;
pub mod ancestors;
mod denied;
mod dir;
mod meta;
mod place;
mod policy;
mod resolve;
mod secret;
mod state;
mod suggest;
mod terminal;
mod upward;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use dir::Dir;
pub use meta::{Kind, Meta};
pub use place::{Place, Root};
pub use policy::{Agent, Layer, Policy};
pub use resolve::Links;
pub use secret::{is_private_key, is_secret};
pub use state::{Area, State, random_id};
pub use terminal::open_terminal;

use crate::error::{About, Code, Result};
use crate::output::Name;
use crate::phrase;
use crate::phrase::arg;

/// The name of a workspace's own configuration file.
pub const CONFIG_NAME: &str = ".at.toml";

/// What the command line says about the workspace.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub workspace: Option<PathBuf>,
    pub allow: Vec<PathBuf>,
    pub cwd: Option<PathBuf>,
    pub read_only: bool,
    pub tools: Option<Vec<String>>,
    /// The names that a list of tools may hold.
    pub known_tools: Vec<&'static str>,
}

impl Options {
    fn check_tools(&self, names: &[String]) -> Result<(), String> {
        match names
            .iter()
            .find(|name| !self.known_tools.contains(&name.as_str()))
        {
            Some(unknown) => Err(format!(
                "there is no tool `{unknown}`, only {}",
                self.known_tools.join(", ")
            )),
            None => Ok(()),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Workspace {
    root: Arc<Root>,
    further_roots: Vec<Arc<Root>>,
    /// Where relative paths start: a real path inside a root.
    cwd: PathBuf,
    /// The process runs outside every root, so a relative path may not mean what the caller thinks.
    displaced: bool,
    policy: Arc<Policy>,
    state: Arc<State>,
}

impl Workspace {
    pub fn open(options: &Options) -> Result<Self> {
        let process_cwd = std::env::current_dir().about("the current directory");
        let root = match options
            .workspace
            .clone()
            .or_else(|| env_path("AGENT_WORKSPACE"))
        {
            Some(named) => named,
            None => discover(
                process_cwd.as_ref().map_err(Clone::clone)?,
                options.cwd.as_deref(),
            ),
        };
        let root = Root::open(&root)?;
        let policy = Policy::load(root.path(), options)?;
        let allowed = options.allow.iter().map(|path| Root::open(path));
        let origin = policy.user_file().map(Name::of).unwrap_or(Name(b""));
        let configured = policy.roots().map(|path| {
            Root::open(&path).map_err(|error| error.hint(format!("`roots` in {origin} names it")))
        });
        let further_roots = allowed.chain(configured).collect::<Result<_>>()?;
        let mut workspace = Self {
            further_roots,
            cwd: root.path().to_owned(),
            displaced: options.workspace.is_none(),
            state: Arc::new(State::new(root.path())),
            policy: Arc::new(policy),
            root,
        };
        if let Some(cwd) = process_cwd
            .as_ref()
            .ok()
            .filter(|cwd| workspace.root_of(cwd).is_some())
        {
            (workspace.cwd, workspace.displaced) = (cwd.clone(), false);
        }
        match (&options.cwd, process_cwd) {
            (Some(cwd), Ok(from)) if workspace.resolve(from.join(cwd)).is_ok() => {
                workspace.enter(&from.join(cwd))
            }
            (Some(cwd), _) => workspace.enter(cwd),
            (None, _) => Ok(workspace),
        }
    }

    /// This workspace with relative paths starting at `folder`.
    pub fn enter(&self, folder: &Path) -> Result<Self> {
        let (place, meta) = self.existing(folder)?;
        if meta.kind != Kind::Dir {
            return Err(Code::InvalidInput.error(format!("{place} is not a folder")));
        }
        Ok(Self {
            cwd: place.path().to_owned(),
            displaced: false,
            ..self.clone()
        })
    }

    /// The main root.
    pub fn root(&self) -> &Arc<Root> {
        &self.root
    }

    /// Whether the main root is `/`, the home folder or a folder above it.
    pub fn holds_home(&self) -> bool {
        let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
        home.unwrap_or_else(|| "/".into())
            .starts_with(self.root.path())
    }

    /// The main root, then the further ones.
    pub fn roots(&self) -> impl Iterator<Item = &Arc<Root>> {
        std::iter::once(&self.root).chain(&self.further_roots)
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

    /// Whether no tool may list, read or change the real path `path`.
    pub fn hides(&self, path: &Path, is_dir: bool) -> bool {
        self.state.hides(path)
            || self
                .roots()
                .any(|root| self.policy.denies(root.path(), path, is_dir))
    }

    /// False if nothing below `folder` is hidden, which spares a walk from asking about each entry.
    pub fn may_hide_below(&self, folder: &Path) -> bool {
        self.policy.has_deny_rules() || self.state.lies_below(folder)
    }

    /// The path from the current folder to the real path `path`, as the caller would type it.
    pub fn show(&self, path: &Path) -> PathBuf {
        let shared = self
            .cwd
            .components()
            .zip(path.components())
            .take_while(|(a, b)| a == b)
            .count();
        let up = self
            .cwd
            .components()
            .skip(shared)
            .map(|_| std::path::Component::ParentDir);
        let shown: PathBuf = up.chain(path.components().skip(shared)).collect();
        if shown.as_os_str().is_empty() {
            ".".into()
        } else {
            shown
        }
    }

    fn root_of(&self, path: &Path) -> Option<&Arc<Root>> {
        self.roots().find(|root| path.starts_with(root.path()))
    }

    /// Resolves a path that is about to be created, changed or removed.
    pub fn resolve_for_change(&self, path: impl AsRef<Path>, links: Links) -> Result<Place> {
        let path = path.as_ref();
        if self.displaced && path.is_relative() {
            let root = Name::of(self.root.path());
            return Err(Code::OutsideWorkspace
                .error(format!(
                    "{}: the current directory is outside the workspace {root}",
                    Name::of(path)
                ))
                .hint(phrase!["give an absolute path, or add ", arg("cwd", root)]));
        }
        let place = self.resolve_with(path, links)?;
        self.check_changeable(&place)?;
        // To the kernel, `typo/../build` is nothing, and a slip there must not remove `build`.
        let mut left = path
            .ancestors()
            .filter(|way| way.ends_with(".."))
            .filter_map(Path::parent);
        left.try_for_each(|folder| match self.resolve(folder) {
            Ok(folder) if folder.stat()?.is_none() => Err(self.not_found(&folder)),
            _ => Ok(()),
        })?;
        Ok(place)
    }

    /// Refuses what no tool may change: git's files, and our own configuration and state.
    pub fn check_changeable(&self, place: &Place) -> Result<()> {
        // Letter case is no protection on the file systems that ignore it.
        let named = |name: &str, part: &std::ffi::OsStr| part.eq_ignore_ascii_case(name);
        let reason = if place.path().iter().any(|part| named(".git", part)) {
            "belongs to git"
        } else if place.relative().iter().any(|part| named(CONFIG_NAME, part))
            || self.policy.is_in(place.path())
        {
            "is or holds the configuration of at"
        } else if self.state.holds(place.path()) || self.state.lies_below(place.path()) {
            "is or holds the state of at"
        } else {
            return Ok(());
        };
        Err(Code::Denied.error(format!("{place} {reason}, which no tool changes")))
    }
}

/// The nearest marked folder at or above `cwd`, or else at or above the folder that `--cwd` names.
fn discover(cwd: &Path, moved: Option<&Path>) -> PathBuf {
    let marked = |folder: &&Path| {
        [".git", CONFIG_NAME]
            .iter()
            .any(|name| folder.join(name).symlink_metadata().is_ok())
    };
    match (
        cwd.ancestors().find(marked),
        moved.and_then(|moved| moved.canonicalize().ok()),
    ) {
        (Some(root), _) => root.to_owned(),
        (None, Some(moved)) => match moved.ancestors().find(marked) {
            Some(root) => root.to_owned(),
            None if moved.starts_with(cwd) => cwd.to_owned(),
            None => moved,
        },
        (None, None) => cwd.to_owned(),
    }
}

/// A path from the environment; an empty variable counts as unset.
fn env_path(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable)
        .filter(|value| !value.is_empty())
        .map(PathBuf::from)
}

/// `~/notes` as a path in the home folder.
fn expand_home(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_owned(),
    }
}
