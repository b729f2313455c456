//! Getting a commit's own files and folders to the disk, and no others.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::fd::AsFd;
use std::sync::Arc;

use rustix::io::Errno;

use super::fault;
use super::waiting::wait_for_all;
use crate::error::{About, Error, Result};
use crate::workspace::{Dir, Place};

/// Files and folders that are to be synced together.
///
/// They are opened again for that, since a change may have more files than a process may hold open.
#[derive(Default)]
pub struct SyncList {
    places: BTreeMap<OsString, Place>,
}

impl SyncList {
    pub fn add(&mut self, place: Place) {
        self.places.insert(place.path().into(), place);
    }

    /// Adds the folder that holds `place`.
    pub fn add_parent(&mut self, place: &Place) {
        if let Some(parent) = place.parent() {
            self.add(parent);
        }
    }

    /// Returns once all are on the disk.
    pub fn sync(self) -> Result<()> {
        let places: Vec<&Place> = self.places.values().collect();
        let mut roots: Vec<_> = places.iter().map(|place| place.root()).collect();
        roots.dedup_by_key(|root| Arc::as_ptr(root));
        wait_for_all(places, |place| {
            match place.root().dir().open_file_below(place.relative()) {
                Ok(file) => send_to_drive(&file).about(place),
                Err(error) if is_out_of_reach(&error) => Ok(()),
                Err(error) => Err(Error::io(place, error)),
            }
        })?;
        for root in roots {
            flush_drive(root.dir());
        }
        Ok(())
    }
}

/// Whether a later step has removed or replaced the entry, or its mode keeps even its owner out.
fn is_out_of_reach(error: &io::Error) -> bool {
    let is_link = error.raw_os_error() == Some(Errno::LOOP.raw_os_error());
    is_link
        || matches!(
            error.kind(),
            ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::PermissionDenied
        )
}

/// Syncs a file, and with it any folder that [`sync_folder`] was called for.
pub fn sync_file(file: &File) -> io::Result<()> {
    send_to_drive(file)?;
    flush_drive(file);
    Ok(())
}

/// Syncs the names in a folder. Follow it with [`sync_file`].
pub fn sync_folder(dir: &Dir) -> io::Result<()> {
    send_to_drive(dir)
}

/// `fsync` and not `fdatasync`, because a file's time is part of its identity.
fn send_to_drive(file: impl AsFd) -> io::Result<()> {
    fault::pause();
    match rustix::io::retry_on_intr(|| rustix::fs::fsync(&file)) {
        // Some network file systems cannot sync a folder.
        Ok(()) | Err(Errno::INVAL | Errno::NOTSUP | Errno::NOSYS) => {}
        Err(error) => return Err(error.into()),
    }
    fault::synced(file);
    Ok(())
}

/// On macOS `fsync` leaves the data in the drive's cache. One flush of that serves a whole batch.
#[cfg(target_vendor = "apple")]
fn flush_drive(file: impl AsFd) {
    // Not every file system has it, and then `fsync` is the best that can be had.
    let _ = rustix::fs::fcntl_fullfsync(file);
}

#[cfg(not(target_vendor = "apple"))]
fn flush_drive(_: impl AsFd) {}

/// Sets the disk to work on a new file without waiting for it, so that the sync finds it done.
/// Linux answers this advice by starting to write the dirty pages, which stay in the cache.
#[cfg(target_os = "linux")]
pub fn start_writing(file: &File) {
    let _ = rustix::fs::fadvise(file, 0, None, rustix::fs::Advice::DontNeed);
}

#[cfg(not(target_os = "linux"))]
pub fn start_writing(_: &File) {}
