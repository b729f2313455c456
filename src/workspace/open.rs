//! Finding the roots, and the folder at which relative paths start.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::environment::env_path;
use super::layer::CONFIG_NAME;
use super::meta::Kind;
use super::options::WorkspaceOptions;
use super::place::Root;
use super::policy::Policy;
use super::roots::Workspace;
use super::state::State;
use crate::error::{About, Code, Result};
use crate::name::Name;

impl Workspace {
    /// Opens the roots and reads the configuration.
    pub fn open(options: &WorkspaceOptions) -> Result<Self> {
        let process_cwd = std::env::current_dir().about("the current directory");
        let named = options.workspace.clone();
        let named = named.or_else(|| env_path("AGENT_WORKSPACE"));
        let root = match &named {
            Some(named) => named.clone(),
            None => discover(&process_cwd.clone()?, options.cwd.as_deref()),
        };
        let root = Root::open(&root)?;
        let policy = Policy::load(root.path(), options)?;
        let mut workspace = Self {
            further_roots: open_further_roots(options, &policy)?,
            read_roots: open_read_roots(&policy),
            is_root_by_default: named.is_none() && !is_marked(root.path()),
            cwd: root.path().to_owned(),
            displaced: options.workspace.is_none(),
            state: Arc::new(State::new(root.path())),
            policy: Arc::new(policy),
            root,
        };
        if let Ok(cwd) = &process_cwd
            && workspace.root_of(cwd).is_some()
        {
            workspace.cwd.clone_from(cwd);
            workspace.displaced = false;
        }

        let Some(cwd) = &options.cwd else {
            return Ok(workspace);
        };
        // A relative `--cwd` starts where the process is, if that leads into a root.
        match process_cwd.map(|from| from.join(cwd)) {
            Ok(joined) if workspace.resolve(&joined).is_ok() => workspace.enter(&joined),
            _ => workspace.enter(cwd),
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
}

/// The roots of `--allow` and of the setting `roots`.
fn open_further_roots(options: &WorkspaceOptions, policy: &Policy) -> Result<Vec<Arc<Root>>> {
    let mut roots = Vec::new();
    for path in &options.allow {
        roots.push(Root::open(path)?);
    }
    for path in policy.roots() {
        let origin = Name::of(policy.user_file().unwrap_or(Path::new("")));
        let hint = format!("`roots` in {origin} names it");
        roots.push(Root::open(&path).map_err(|error| error.hint(hint))?);
    }
    Ok(roots)
}

/// These are often caches, which come and go, so one that is not there stops no call.
fn open_read_roots(policy: &Policy) -> Vec<Arc<Root>> {
    let paths = policy.read_roots();
    paths.filter_map(|path| Root::open(&path).ok()).collect()
}

/// The nearest marked folder at or above `cwd`, or else at or above the one that `--cwd` names.
fn discover(cwd: &Path, moved_to: Option<&Path>) -> PathBuf {
    if let Some(root) = marked_folder_holding(cwd) {
        return root.to_owned();
    }
    let Some(moved_to) = moved_to.and_then(|path| path.canonicalize().ok()) else {
        return cwd.to_owned();
    };
    match marked_folder_holding(&moved_to) {
        Some(root) => root.to_owned(),
        None if moved_to.starts_with(cwd) => cwd.to_owned(),
        None => moved_to,
    }
}

fn marked_folder_holding(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| is_marked(folder))
}

/// Whether `folder` is the top of a project.
fn is_marked(folder: &Path) -> bool {
    let has = |name: &str| folder.join(name).symlink_metadata().is_ok();
    has(".git") || has(CONFIG_NAME)
}
