//! One change at a time, across processes, with no lock file.
//!
//! Each root is locked exclusively and the folders above it shared, so a workspace and one nested in
//! it exclude each other while two side by side do not. All lock in path order, so none deadlocks.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rustix::fs::{FlockOperation, flock};
use rustix::io::Errno;

use crate::error::{Code, Result};
use crate::output::Name;
use crate::workspace::{Dir, Workspace};

const PATIENCE: Duration = Duration::from_secs(300);

/// Held until it is dropped.
#[derive(Debug)]
pub struct Lock(Vec<Dir>);

impl Lock {
    pub fn acquire(workspace: &Workspace, cancelled: &AtomicBool) -> Result<Self> {
        let mut folders = BTreeMap::new();
        for (path, dir) in workspace.roots().flat_map(|root| root.ancestors()) {
            folders.entry(path).or_insert(dir);
        }
        let deadline = Instant::now() + PATIENCE;
        for (path, dir) in &folders {
            let operation = match workspace.roots().any(|root| root.path() == *path) {
                true => FlockOperation::NonBlockingLockExclusive,
                false => FlockOperation::NonBlockingLockShared,
            };
            // A blocking call could not be given up. On a file system without locks, the check before
            // each rename still catches a rival.
            let mut pause = Duration::from_micros(200);
            while matches!(flock(dir, operation), Err(Errno::WOULDBLOCK | Errno::INTR)) {
                if Instant::now() > deadline || cancelled.load(Ordering::Relaxed) {
                    return Err(Code::Timeout
                        .error(format!("another program keeps {} locked", Name::of(path))));
                }
                std::thread::sleep(pause);
                pause = (pause * 2).min(Duration::from_millis(8));
            }
        }
        Ok(Self(folders.into_values().collect()))
    }
}

impl Drop for Lock {
    /// A child that another thread has just forked shares the handles, so closing them is not enough.
    fn drop(&mut self) {
        for dir in &self.0 {
            let _ = flock(dir, FlockOperation::Unlock);
        }
    }
}
