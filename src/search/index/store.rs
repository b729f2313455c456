//! The index's folder in the workspace's state.

use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::time::{Duration, SystemTime};

use memmap2::Mmap;
use rustix::fs::{AtFlags, FlockOperation, OFlags};

use super::catalog::Catalog;
use super::segment::Segment;
use super::wire;
use crate::error::Result;
use crate::output::Name;
use crate::workspace::{Area, Dir, Meta, Workspace};

const AREA: &str = "index";
const CATALOG: &str = "catalog";
/// An empty file, as old as the last try at an update.
const LAST_TRY: &str = "last-try";

/// Searches start no update sooner than this after the last.
const REST: Duration = Duration::from_secs(1);

/// Why there is no catalog to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unusable {
    Missing,
    /// Or written by an earlier release.
    Damaged,
    FromLaterRelease,
}

#[derive(Debug)]
pub struct Store(Area);

/// The right to change the index, until it is dropped.
pub struct Turn(#[expect(dead_code, reason = "held for its lock")] Dir);

impl Store {
    pub fn existing(workspace: &Workspace) -> Option<Self> {
        workspace.state().existing_area(AREA).map(Self)
    }

    pub fn create(workspace: &Workspace) -> Result<Self> {
        workspace.state().area(AREA).map(Self)
    }

    /// The names of the state folders beside this workspace's.
    pub(super) fn other_workspaces(&self) -> Vec<OsString> {
        let own = self.0.path.parent().and_then(|state| state.file_name());
        let entries = self
            .dir()
            .open_dir("../..")
            .and_then(|base| base.entries())
            .unwrap_or_default();
        entries
            .into_iter()
            .map(|(name, _)| name)
            .filter(|name| Some(&**name) != own)
            .collect()
    }

    /// The index in one of those folders, if it is one that this release can tell for an index.
    pub(super) fn of_workspace(&self, name: &OsStr) -> Option<Self> {
        let dir = self
            .dir()
            .open_dir("../..")
            .and_then(|base| base.open_dir(name)?.open_dir(AREA))
            .ok()?;
        let path = self.0.path.ancestors().nth(2)?.join(name).join(AREA);
        let is_ours = dir
            .entries()
            .ok()?
            .iter()
            .any(|(name, _)| name.to_string_lossy().starts_with(Segment::PREFIX));
        is_ours.then_some(Self(Area { dir, path }))
    }

    /// To within the day or so that file systems allow themselves for times of access.
    pub(super) fn last_use(&self) -> io::Result<SystemTime> {
        let catalog = rustix::fs::statat(self.dir(), CATALOG, AtFlags::SYMLINK_NOFOLLOW)?;
        Ok(SystemTime::UNIX_EPOCH
            + Duration::from_secs(
                catalog
                    .st_atime
                    .max(catalog.st_mtime)
                    .try_into()
                    .unwrap_or(0),
            ))
    }

    pub fn dir(&self) -> &Dir {
        &self.0.dir
    }

    pub fn name(&self) -> Name<'_> {
        Name::of(&self.0.path)
    }

    #[expect(unsafe_code)]
    pub fn catalog(&self) -> Result<Catalog<Mmap>, Unusable> {
        let file = self
            .dir()
            .open_file(CATALOG)
            .map_err(|_| Unusable::Missing)?;
        // SAFETY: the file is private, and is only ever replaced whole, never written in place.
        let bytes = unsafe { Mmap::map(&file) }.map_err(|_| Unusable::Damaged)?;
        if wire::is_from_later_release(&bytes) {
            return Err(Unusable::FromLaterRelease);
        }
        Catalog::read(bytes).ok_or(Unusable::Damaged)
    }

    /// When the catalog was written, and the bytes that the whole index takes.
    pub fn age_and_size(&self) -> io::Result<(SystemTime, u64)> {
        let sizes = self
            .dir()
            .entries()?
            .into_iter()
            .filter_map(|(name, _)| Some(self.dir().stat(name).ok()?.size));
        Ok((self.dir().stat(CATALOG)?.modified(), sizes.sum()))
    }

    pub fn wait_for_turn(&self) -> io::Result<Turn> {
        self.turn(FlockOperation::LockExclusive)
    }

    pub(super) fn free_turn(&self) -> io::Result<Turn> {
        self.turn(FlockOperation::NonBlockingLockExclusive)
    }

    /// A turn for a search, unless the index is busy, just updated, dropped, or cannot be written.
    pub fn spare_turn(&self) -> Option<Turn> {
        let turn = self.free_turn().ok()?;
        self.dir().stat(CATALOG).ok()?;
        let is_recent = |meta: Meta| meta.modified().elapsed().is_ok_and(|age| age < REST);
        if self.dir().stat(LAST_TRY).is_ok_and(is_recent) {
            return None;
        }
        self.dir()
            .open_with(
                LAST_TRY,
                OFlags::WRONLY | OFlags::CREATE | OFlags::TRUNC,
                0o600,
            )
            .ok()
            .map(|_| turn)
    }

    fn turn(&self, operation: FlockOperation) -> io::Result<Turn> {
        let dir = self.dir().open_dir(".")?;
        dir.lock(operation).map(|()| Turn(dir))
    }

    /// Nothing is synced: what a power cut leaves fails its checksums.
    pub fn publish(&self, _: &Turn, catalog: &[u8]) -> io::Result<()> {
        self.dir().replace_file(CATALOG, catalog, false)
    }

    /// Removes the segments that the catalog does not name, and what a killed update left.
    pub fn sweep(&self, _: &Turn) -> io::Result<()> {
        let segments = self
            .catalog()
            .map(|catalog| catalog.segments)
            .unwrap_or_default();
        let needed: Vec<_> = segments.into_iter().map(Segment::file_name).collect();
        let is_part = |name: &str| name.starts_with(Segment::PREFIX) || name.starts_with('.');
        self.remove_files(|name| is_part(name) && !needed.iter().any(|needed| needed == name))
    }

    pub fn remove(&self, _: &Turn) -> io::Result<()> {
        self.remove_files(|_| true)?;
        match self
            .dir()
            .open_dir("..")
            .and_then(|state| state.remove_dir(AREA))
        {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            removed => removed,
        }
    }

    fn remove_files(&self, chosen: impl Fn(&str) -> bool) -> io::Result<()> {
        let mut names = self
            .dir()
            .entries()?
            .into_iter()
            .filter(|(name, _)| chosen(&name.to_string_lossy()));
        names.try_for_each(|(name, _)| self.dir().remove_file(name))
    }
}
