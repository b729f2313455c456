//! Waiting for the disk on behalf of many files at once.
//!
//! A disk answers sixteen requests in about the time of one, but the calls that make them block.
//! So a long list of such calls is shared among threads, which have all ended before the commit goes on.

use std::fs::File;
use std::sync::{Mutex, PoisonError};
use std::thread;

use rustix::process::{Resource, getrlimit};

use crate::error::Result;
use crate::workspace::Place;

/// How many calls wait at once. A shorter list is not worth a thread.
const MOST_AT_ONCE: usize = 16;
const MOST_HELD_OPEN: u64 = 256;

/// Calls `wait` on every item, in no order.
pub fn wait_for_all<T: Send>(items: Vec<T>, wait: impl Fn(T) -> Result<()> + Sync) -> Result<()> {
    let thread_count = if items.len() < MOST_AT_ONCE {
        1
    } else {
        MOST_AT_ONCE.min(spare_descriptors())
    };
    let queue = Mutex::new(items.into_iter());
    let next_item = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = || -> Result<()> {
        while let Some(item) = next_item() {
            wait(item)?;
        }
        Ok(())
    };
    thread::scope(|scope| {
        let mut helpers = Vec::new();
        for _ in 1..thread_count {
            // Where the system grants no thread, the others do its share.
            if let Ok(helper) = thread::Builder::new().spawn_scoped(scope, work) {
                helpers.push(helper);
            }
        }
        let mut outcome = work();
        for helper in helpers {
            match helper.join() {
                Ok(theirs) => outcome = outcome.and(theirs),
                Err(panic) => std::panic::resume_unwind(panic),
            }
        }
        outcome
    })
}

/// How many files may be kept open without starving the rest of the process.
fn spare_descriptors() -> usize {
    let limit = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
    (limit / 8).min(MOST_HELD_OPEN) as usize
}

/// Files that are kept open while others are renamed over them.
///
/// The call that drops the last use of a file frees its blocks, and on ext4 that can wait for the disk.
/// This moves those waits from the renames, which go one by one, to closes, which need not.
pub struct ReplacedFiles {
    open: Vec<File>,
    capacity: usize,
}

impl ReplacedFiles {
    pub fn new() -> Self {
        Self {
            open: Vec::new(),
            capacity: spare_descriptors(),
        }
    }

    pub fn hold(&mut self, place: &Place) -> Result<()> {
        if self.open.len() >= self.capacity {
            self.close_all()?;
        }
        self.open.extend(open_if_on_ext4(place));
        Ok(())
    }

    pub fn close_all(&mut self) -> Result<()> {
        wait_for_all(std::mem::take(&mut self.open), |file| {
            drop(file);
            Ok(())
        })
    }
}

/// Not on others, because a network file system cannot replace an open file in one step.
#[cfg(target_os = "linux")]
fn open_if_on_ext4(place: &Place) -> Option<File> {
    /// From linux/magic.h.
    const EXT4: u32 = 0xef53;
    let (parent, name) = place.open_parent().ok()?;
    let file = parent.open_with(name, rustix::fs::OFlags::PATH, 0).ok()?;
    if rustix::fs::fstatfs(&file).ok()?.f_type as u32 != EXT4 {
        return None;
    }
    Some(file)
}

#[cfg(not(target_os = "linux"))]
fn open_if_on_ext4(_: &Place) -> Option<File> {
    None
}
