//! The git repositories that a walk passes through.

use std::collections::HashMap;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::tracked::Tracked;
use crate::workspace::Workspace;
use crate::workspace::git::{GitConfig, GitDirs};

/// Opens each repository once, however many starts of a walk lie in it.
pub struct Repositories<'a> {
    workspace: &'a Workspace,
    by_top: Mutex<HashMap<PathBuf, Arc<Repository>>>,
}

/// A work tree of git.
#[derive(Debug)]
pub struct Repository {
    top: PathBuf,
    dirs: GitDirs,
    pub config: GitConfig,
    /// The content of `info/exclude`.
    pub excludes: Option<Vec<u8>>,
    /// Read when it is first needed. `None` inside if git's index is damaged.
    tracked: OnceLock<Option<Tracked>>,
    /// Its state holds the cache of `tracked`.
    workspace: Workspace,
}

impl<'a> Repositories<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self {
            workspace,
            by_top: Mutex::default(),
        }
    }

    /// The repository whose work tree starts at the real path `top`.
    pub(super) fn at(&self, top: &Path) -> Arc<Repository> {
        let mut by_top = self.by_top.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = by_top.get(top) {
            return known.clone();
        }
        let dirs = GitDirs::of(top);
        let repository = Arc::new(Repository {
            top: top.to_owned(),
            config: GitConfig::load(top, Some(&dirs)),
            excludes: dirs.excludes(),
            dirs,
            tracked: OnceLock::new(),
            workspace: self.workspace.clone(),
        });
        by_top.insert(top.to_owned(), repository.clone());
        repository
    }
}

impl Repository {
    /// Whether git tracks the entry `name` of the real folder `folder`, or anything inside it.
    /// `None` if git's index cannot be read.
    pub fn tracks(&self, folder: &Path, name: &[u8]) -> Option<bool> {
        let Ok(below) = folder.strip_prefix(&self.top) else {
            return Some(false);
        };
        let path = match below.as_os_str().as_bytes() {
            b"" => name.to_owned(),
            below => [below, b"/", name].concat(),
        };
        Some(self.tracked()?.holds(&path))
    }

    /// Changes with the set of tracked paths.
    pub fn fingerprint(&self) -> u64 {
        self.tracked().map_or(0, Tracked::fingerprint)
    }

    fn tracked(&self) -> Option<&Tracked> {
        let load = || Tracked::load(&self.top, &self.dirs, &self.config, self.workspace.state());
        self.tracked.get_or_init(|| load().ok()).as_ref()
    }
}
