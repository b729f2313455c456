//! When the index is updated: on request, and after a search that found it too far behind.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::prune::prune_others;
use super::store::IndexStore;
use super::update::{IndexUpdate, ReportProgress};
use super::watch;
use crate::error::{About, Result};
use crate::search::stamp::CLOCK_LAG;
use crate::workspace::Workspace;

/// Opening a file costs about as much as scanning this many bytes, and listing an entry this many.
const FILE_COST: u64 = 16 * 1024;
const ENTRY_COST: u64 = 1024;

/// An update checks every file. It is due when being behind costs each search about a fiftieth of that.
const DUE_PER_FILE: u64 = 80;
const LEAST_DUE: u64 = 512 * 1024;

/// A search reads this much for an update, or as much as it found out of date.
const SPARE_BYTES: u64 = 128 << 20;

/// Builds the index, or updates and repairs it. Returns the number of files that were read.
pub fn build(workspace: &Workspace, store: &IndexStore, progress: ReportProgress) -> Result<usize> {
    let lock = store.lock().about(store.name())?;
    prune_others(store);
    // Files that were written just before this call can be indexed only once their stamps have settled.
    std::thread::sleep(CLOCK_LAG);
    let update = IndexUpdate {
        workspace,
        store,
        verify: true,
        most_bytes: u64::MAX,
        progress,
    };
    update.run(&lock)
}

/// The work that a search did only because the index was behind, as bytes of scanning.
#[derive(Debug, Default)]
pub struct Staleness(AtomicU64);

impl Staleness {
    /// A new or changed file had to be scanned.
    pub fn add_file(&self, size: u64) {
        self.0.fetch_add(size.saturating_add(FILE_COST), Relaxed);
    }

    /// A folder had to be listed or judged anew.
    pub fn add_listing(&self, entries: usize) {
        self.0.fetch_add(entries as u64 * ENTRY_COST, Relaxed);
    }

    /// There is no telling what a new folder holds, so it counts as a large one.
    pub fn add_new_folder(&self) {
        self.0.fetch_add(LEAST_DUE * 2, Relaxed);
    }

    /// Whether an index of so many files is worth updating.
    pub fn calls_for_update(&self, indexed_files: u32) -> bool {
        self.0.load(Relaxed) >= LEAST_DUE.max(u64::from(indexed_files) * DUE_PER_FILE)
    }

    /// Updates the index, if that is possible at once. With `verify`, damaged segments are made anew.
    ///
    /// No answer depends on this, so a failure is not the search's to report.
    pub fn refresh(&self, workspace: &Workspace, store: &IndexStore, verify: bool) {
        let Some(lock) = store.try_lock_for_search() else {
            return;
        };
        let update = IndexUpdate {
            workspace,
            store,
            verify,
            most_bytes: SPARE_BYTES.max(self.0.load(Relaxed)),
            progress: &|_, _| {},
        };
        if update.run(&lock).is_ok() {
            watch::announce_update(workspace, store);
        }
    }
}
