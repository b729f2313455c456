//! Where `at` keeps what it remembers about a workspace: outside it, and private to the user.

use std::cmp::Reverse;
use std::fs::DirBuilder;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use etcetera::BaseStrategy;
use rustix::fs::OFlags;

use super::dir::Dir;
use super::environment::env_path;
use super::meta::Meta;
use super::real_path::{Links, real_path};
use crate::error::{About, Code, Result};
use crate::name::Name;

/// Names the workspace that a state folder belongs to.
const OWNER_FILE: &str = "workspace";

/// The way to one workspace's state. Nothing is opened or made until it is needed.
#[derive(Debug)]
pub struct State {
    root: PathBuf,
    /// The name of this workspace's folder in a base.
    key: String,
    /// The folders that may hold state, best first.
    bases: Vec<StateBase>,
    /// This workspace's folder in the first base that can be written.
    home: OnceLock<Area>,
}

/// A folder that holds the state of all of the user's workspaces.
#[derive(Debug)]
struct StateBase {
    path: PathBuf,
    /// Other users can write beside it, and could have made it first.
    in_shared_folder: bool,
}

/// One folder of the state, such as `journal` or `logs`.
#[derive(Debug)]
pub struct Area {
    pub dir: Dir,
    pub path: PathBuf,
}

impl Area {
    /// Keeps the newest files that together take at most `most_bytes`, and none older than `lifetime`.
    pub fn prune(&self, most_bytes: u64, lifetime: Duration) {
        let mut files = Vec::new();
        for (name, _) in self.dir.entries().unwrap_or_default() {
            if let Ok(meta) = self.dir.stat(&name) {
                files.push((meta, name));
            }
        }
        files.sort_by_key(|(meta, _)| Reverse(meta.mtime_ns));
        let mut total = 0;
        for (meta, name) in files {
            total += meta.size;
            if total > most_bytes || meta.is_older_than(lifetime) {
                // Another process may have got there first.
                let _ = self.dir.remove_file(name);
            }
        }
    }
}

/// A number for naming what is stored, which no other call will draw.
pub fn random_id() -> u64 {
    RandomState::new().hash_one(std::process::id())
}

impl State {
    /// The one area that the file tools may read.
    pub const LOGS: &str = "logs";

    pub(super) fn new(root: &Path) -> Self {
        let bases = match env_path("AT_STATE_DIR") {
            Some(named) => vec![StateBase::private(&named)],
            None => vec![StateBase::of_platform(), StateBase::temporary()],
        };
        let key = format!(
            "{:016x}",
            xxhash_rust::xxh3::xxh3_64(root.as_os_str().as_bytes())
        );
        Self {
            root: root.to_owned(),
            key,
            bases: bases.into_iter().flatten().collect(),
            home: OnceLock::new(),
        }
    }

    /// Opens an area, making it if need be.
    pub fn area(&self, name: &str) -> Result<Area> {
        let home = match self.home.get() {
            Some(home) => home,
            None => {
                let home = self.first_writable_home()?;
                self.home.get_or_init(|| home)
            }
        };
        let path = home.path.join(name);
        Ok(Area {
            dir: home.dir.private_dir(name).about(Name::of(&path))?,
            path,
        })
    }

    /// Opens an area only if an earlier call made it. Where none did, this is one failed call per base.
    pub fn existing_area(&self, name: &str) -> Option<Area> {
        let mut found = Vec::new();
        for base in &self.bases {
            let path = base.path.join(&self.key).join(name);
            if let Ok(dir) = Dir::open_ambient(&path)
                && base.check_owner().is_ok()
            {
                found.push(Area { dir, path });
            }
        }
        if found.len() > 1 {
            // A sandbox once forced the temp folder on us: read where this call would write.
            return self.area(name).ok();
        }
        found.pop()
    }

    /// Whether an area has this file. Where it has not, this is one failed call per base.
    pub fn has(&self, area: &str, file: &str) -> bool {
        self.bases.iter().any(|base| {
            base.path
                .join(&self.key)
                .join(area)
                .join(file)
                .symlink_metadata()
                .is_ok()
        })
    }

    fn first_writable_home(&self) -> Result<Area> {
        let mut failure = Code::Io.error("there is no folder for state");
        for base in &self.bases {
            match self
                .make_home(base)
                .about(format_args!("the state folder {}", Name::of(&base.path)))
            {
                Ok(home) => return Ok(home),
                Err(error) => failure = error,
            }
        }
        failure.code = Code::Io;
        Err(failure.hint("set AT_STATE_DIR to a folder that can be written"))
    }

    /// Opens this workspace's folder in `base`, making both if need be.
    fn make_home(&self, base: &StateBase) -> io::Result<Area> {
        DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(&base.path)?;
        base.check_owner()?;
        let dir = Dir::open_ambient(&base.path)?.private_dir(&self.key)?;
        // Only opening for writing reveals a sandbox: `access` does not consult it.
        let mut owner = dir.open_with(OWNER_FILE, OFlags::WRONLY | OFlags::CREATE, 0o600)?;
        if Meta::of(&owner)?.size == 0 {
            owner.write_all(self.root.as_os_str().as_bytes())?;
        }
        Ok(Area {
            dir,
            path: base.path.join(&self.key),
        })
    }

    /// Whether the real path `path` is part of any workspace's state.
    pub(super) fn holds(&self, path: &Path) -> bool {
        self.bases.iter().any(|base| {
            if self.root.starts_with(&base.path) {
                // The base was chosen to hold the workspace too, so only the folders we make are state.
                path.starts_with(base.path.join(&self.key))
            } else {
                path.starts_with(&base.path)
            }
        })
    }

    /// Whether no tool may see the real path `path`: all of the state is private but for the logs.
    pub(super) fn hides(&self, path: &Path) -> bool {
        self.holds(path) && self.logs_holding(path).is_none()
    }

    /// Whether this workspace's state is, or would be, at or below `folder`.
    pub(super) fn lies_below(&self, folder: &Path) -> bool {
        self.bases
            .iter()
            .any(|base| base.path.join(&self.key).starts_with(folder))
    }

    /// This workspace's log folder, if `path` is in it.
    pub(super) fn logs_holding(&self, path: &Path) -> Option<PathBuf> {
        self.bases
            .iter()
            .map(|base| base.path.join(&self.key).join(Self::LOGS))
            .find(|logs| path.starts_with(logs))
    }
}

impl StateBase {
    fn private(path: &Path) -> Option<Self> {
        Self::resolved(path, Links::Follow, false)
    }

    fn of_platform() -> Option<Self> {
        let folder = etcetera::choose_base_strategy().ok()?.state_dir()?;
        Self::private(&folder.join("at"))
    }

    /// For sandboxes that forbid writing in the home folder. Another user could have put a link at
    /// this name, so none is followed.
    fn temporary() -> Option<Self> {
        let name = format!("at-{}", rustix::process::geteuid().as_raw());
        Self::resolved(&std::env::temp_dir().join(name), Links::Keep, true)
    }

    fn resolved(path: &Path, links: Links, in_shared_folder: bool) -> Option<Self> {
        let absolute = std::path::absolute(path).ok()?;
        Some(Self {
            path: real_path(Path::new("/"), &absolute, links)?,
            in_shared_folder,
        })
    }

    /// Fails if another user could have made the base, or could read it.
    fn check_owner(&self) -> io::Result<()> {
        if self.in_shared_folder {
            let meta = self.path.symlink_metadata()?;
            if !meta.is_dir()
                || meta.uid() != rustix::process::geteuid().as_raw()
                || meta.mode() & 0o077 != 0
            {
                return Err(io::Error::other("it is not private to this user"));
            }
        }
        Ok(())
    }
}
