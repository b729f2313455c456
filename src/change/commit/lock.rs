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
use crate::name::Name;
use crate::workspace::{Dir, Workspace};

/// How long a call waits for its turn.
const PATIENCE: Duration = Duration::from_secs(300);
const FIRST_PAUSE: Duration = Duration::from_micros(200);
const LONGEST_PAUSE: Duration = Duration::from_millis(8);

/// The right to change the workspace. It is held until it is dropped.
#[derive(Debug)]
pub struct WorkspaceLock {
    folders: Vec<Dir>,
}

impl WorkspaceLock {
    pub fn acquire(workspace: &Workspace, cancelled: &AtomicBool) -> Result<Self> {
        let mut folders = BTreeMap::new();
        for (path, dir) in workspace.roots().flat_map(|root| root.ancestors()) {
            folders.entry(path).or_insert(dir);
        }
        let deadline = Instant::now() + PATIENCE;
        for (path, dir) in &folders {
            let operation = if workspace.roots().any(|root| root.path() == *path) {
                FlockOperation::NonBlockingLockExclusive
            } else {
                FlockOperation::NonBlockingLockShared
            };
            // This polls because a blocking call could not be given up. Any other error means a file
            // system without locks, where the check before each rename still catches a rival.
            let mut pause = FIRST_PAUSE;
            while matches!(flock(dir, operation), Err(Errno::WOULDBLOCK | Errno::INTR)) {
                if Instant::now() > deadline || cancelled.load(Ordering::Relaxed) {
                    let message = format!("another program keeps {} locked", Name::of(path));
                    return Err(Code::Timeout.error(message));
                }
                std::thread::sleep(pause);
                pause = (pause * 2).min(LONGEST_PAUSE);
            }
        }
        let folders = folders.into_values().collect();
        Ok(Self { folders })
    }
}

impl Drop for WorkspaceLock {
    /// A child that another thread has just forked shares the handles, so closing them is not enough.
    fn drop(&mut self) {
        for dir in &self.folders {
            let _ = flock(dir, FlockOperation::Unlock);
        }
    }
}
