//! The index's folder in the workspace's state.

use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::time::{Duration, SystemTime};

use memmap2::Mmap;
use rustix::fs::{AtFlags, FlockOperation, OFlags};

use super::catalog::Catalog;
use super::grams::Segment;
use super::wire;
use crate::error::Result;
use crate::name::Name;
use crate::workspace::{Area, Dir, Workspace};

const AREA: &str = "index";
const CATALOG: &str = "catalog";

/// An empty file, as old as a search's last try at an update.
const LAST_TRY: &str = "last-try";

/// Searches start no update sooner than this after the last.
const REST: Duration = Duration::from_secs(1);

/// Why there is no catalog to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoCatalog {
    Missing,
    /// Or written by an earlier release.
    Damaged,
    FromLaterRelease,
}

/// The files of one workspace's index.
#[derive(Debug)]
pub struct IndexStore(Area);

/// The right to change the index, until it is dropped.
pub struct IndexLock(#[expect(dead_code, reason = "held for its lock")] Dir);

impl IndexStore {
    /// `None` if no index was ever built.
    pub fn existing(workspace: &Workspace) -> Option<Self> {
        workspace.state().existing_area(AREA).map(Self)
    }

    pub fn create(workspace: &Workspace) -> Result<Self> {
        workspace.state().area(AREA).map(Self)
    }

    /// The names of the state folders beside this workspace's.
    pub(super) fn other_workspaces(&self) -> Vec<OsString> {
        let own = self.0.path.parent().and_then(|state| state.file_name());
        let states = self.dir().open_dir("../..").and_then(|base| base.entries());
        let names = states.unwrap_or_default().into_iter().map(|(name, _)| name);
        names.filter(|name| Some(name.as_os_str()) != own).collect()
    }

    /// The index in one of those folders, if this release can tell it for an index.
    pub(super) fn of_workspace(&self, state: &OsStr) -> Option<Self> {
        let base = self.dir().open_dir("../..").ok()?;
        let dir = base.open_dir(state).ok()?.open_dir(AREA).ok()?;
        let path = self.0.path.ancestors().nth(2)?.join(state).join(AREA);
        let entries = dir.entries().ok()?;
        let mut names = entries.iter().map(|(name, _)| name.to_string_lossy());
        if !names.any(|name| name.starts_with(Segment::PREFIX)) {
            return None;
        }
        Some(Self(Area { dir, path }))
    }

    pub(super) fn dir(&self) -> &Dir {
        &self.0.dir
    }

    /// The folder's path, for a message.
    pub fn name(&self) -> Name<'_> {
        Name::of(&self.0.path)
    }

    #[expect(unsafe_code)]
    pub fn catalog(&self) -> Result<Catalog<Mmap>, NoCatalog> {
        let Ok(file) = self.dir().open_file(CATALOG) else {
            return Err(NoCatalog::Missing);
        };
        // SAFETY: the file is private, and is only ever replaced whole, never written in place.
        let bytes = unsafe { Mmap::map(&file) }.map_err(|_| NoCatalog::Damaged)?;
        if wire::is_from_later_release(&bytes) {
            return Err(NoCatalog::FromLaterRelease);
        }
        Catalog::read(bytes).ok_or(NoCatalog::Damaged)
    }

    /// When the catalog was written.
    pub fn last_update(&self) -> io::Result<SystemTime> {
        Ok(self.dir().stat(CATALOG)?.modified())
    }

    /// When the catalog was read or written. File systems keep times of access only to a day or so.
    pub(super) fn last_use(&self) -> io::Result<SystemTime> {
        let catalog = rustix::fs::statat(self.dir(), CATALOG, AtFlags::SYMLINK_NOFOLLOW)?;
        let seconds = catalog.st_atime.max(catalog.st_mtime);
        Ok(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds.try_into().unwrap_or(0)))
    }

    /// The bytes that the whole index takes.
    pub fn size(&self) -> u64 {
        let entries = self.dir().entries().unwrap_or_default();
        let files = entries
            .iter()
            .filter_map(|(name, _)| self.dir().stat(name).ok());
        files.map(|meta| meta.size).sum()
    }

    /// Waits until no other process is changing the index.
    pub fn lock(&self) -> io::Result<IndexLock> {
        self.lock_with(FlockOperation::LockExclusive)
    }

    pub(super) fn try_lock(&self) -> io::Result<IndexLock> {
        self.lock_with(FlockOperation::NonBlockingLockExclusive)
    }

    /// The lock for a search's update, unless the index is busy, just updated, dropped or read-only.
    pub(super) fn try_lock_for_search(&self) -> Option<IndexLock> {
        let lock = self.try_lock().ok()?;
        self.dir().stat(CATALOG).ok()?;
        if let Ok(last_try) = self.dir().stat(LAST_TRY)
            && last_try.modified().elapsed().is_ok_and(|age| age < REST)
        {
            return None;
        }
        let touch = OFlags::WRONLY | OFlags::CREATE | OFlags::TRUNC;
        self.dir().open_with(LAST_TRY, touch, 0o600).ok()?;
        Some(lock)
    }

    fn lock_with(&self, operation: FlockOperation) -> io::Result<IndexLock> {
        let dir = self.dir().open_dir(".")?;
        dir.lock(operation)?;
        Ok(IndexLock(dir))
    }

    /// Replaces the catalog. Nothing is synced: what a power cut leaves fails its checksums.
    pub(super) fn publish(&self, _: &IndexLock, catalog: &[u8]) -> io::Result<()> {
        self.dir().replace_file(CATALOG, catalog, false)
    }

    /// Removes the segments that the catalog does not name, and what a killed update left.
    pub(super) fn sweep(&self, _: &IndexLock) -> io::Result<()> {
        let segments = match self.catalog() {
            Ok(catalog) => Segment::decode_list(catalog.attachment()),
            Err(_) => Vec::new(),
        };
        let needed: Vec<String> = segments.into_iter().map(Segment::file_name).collect();
        for (name, _) in self.dir().entries()? {
            let text = name.to_string_lossy().into_owned();
            let is_from_update = text.starts_with(Segment::PREFIX) || text.starts_with('.');
            if is_from_update && !needed.contains(&text) {
                self.dir().remove_file(name)?;
            }
        }
        Ok(())
    }

    /// Deletes the index.
    pub fn remove(&self, _: &IndexLock) -> io::Result<()> {
        for (name, _) in self.dir().entries()? {
            self.dir().remove_file(name)?;
        }
        let state = self.dir().open_dir("..");
        match state.and_then(|state| state.remove_dir(AREA)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            removed => removed,
        }
    }
}
