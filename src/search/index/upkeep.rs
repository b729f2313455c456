//! When the index is updated: on request, and by a search that found it too far behind.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::prune::prune_others;
use super::stamp::CLOCK_LAG;
use super::store::Store;
use super::update::{Progress, Update};
use crate::error::{About, Result};
use crate::search::watch;
use crate::workspace::Workspace;

/// Opening a file costs about as much as scanning this many bytes, and listing an entry this many.
const FILE_COST: u64 = 16 * 1024;
const ENTRY_COST: u64 = 1024;

/// An update checks every file. It is due when the arrears cost each search about a fiftieth of that.
const DUE_PER_FILE: u64 = 80;
const LEAST_DUE: u64 = 512 * 1024;

/// A search reads this much for an update, or as much as it found out of date.
const SPARE_BYTES: u64 = 128 << 20;

/// Builds the index, or updates and repairs it. Returns the number of files that were read.
pub fn build(workspace: &Workspace, store: &Store, progress: Progress) -> Result<usize> {
    let turn = store.wait_for_turn().about(store.name())?;
    prune_others(store);
    // Lets the stamps settle of files that were written just before this call.
    std::thread::sleep(CLOCK_LAG);
    Update {
        workspace,
        store,
        verify: true,
        most_bytes: u64::MAX,
        progress,
    }
    .run(&turn)
}

/// The work that a search did only because the index was behind, as bytes of scanning.
#[derive(Debug, Default)]
pub struct Arrears(AtomicU64);

impl Arrears {
    pub fn add_file(&self, size: u64) {
        self.0.fetch_add(size.saturating_add(FILE_COST), Relaxed);
    }

    pub fn add_listing(&self, entries: usize) {
        self.0.fetch_add(entries as u64 * ENTRY_COST, Relaxed);
    }

    /// There is no telling what a new folder holds, so it counts as a large one.
    pub fn add_new_folder(&self) {
        self.0.fetch_add(LEAST_DUE * 2, Relaxed);
    }

    pub fn are_due(&self, indexed_files: u32) -> bool {
        self.0.load(Relaxed) >= LEAST_DUE.max(u64::from(indexed_files) * DUE_PER_FILE)
    }

    /// Folds the changes in. No answer depends on this, so a failure is not the search's to report.
    pub fn pay(&self, workspace: &Workspace, store: &Store, verify: bool) {
        let Some(turn) = store.spare_turn() else {
            return;
        };
        let most_bytes = SPARE_BYTES.max(self.0.load(Relaxed));
        if (Update {
            workspace,
            store,
            verify,
            most_bytes,
            progress: &|_, _| {},
        })
        .run(&turn)
        .is_ok()
        {
            watch::announce_update(workspace, store);
        }
    }
}
