//! What one search knows from the index and the watcher: which folders can matter to it.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use memmap2::Mmap;

use super::catalog::{Catalog, EntryRecord, FolderNumber, FolderSummary};
use super::grams::{Candidates, ColumnRange};
use super::store::IndexStore;
use super::upkeep::Staleness;
use crate::workspace::Kind;

/// Whether an entry of some name and kind could be a result.
pub type NameTest<'a> = &'a (dyn Fn(&[u8], Kind) -> bool + Sync);

/// What a search is looking for.
pub enum Interest<'a> {
    Content(ContentInterest),
    Names(NameTest<'a>),
}

/// A search for files that hold a match.
pub struct ContentInterest {
    pub candidates: Candidates,
    /// The search needs no line but those that match.
    pub takes_excerpts: bool,
    pub takes_binaries: bool,
}

/// The index, as one search sees it.
pub struct IndexView<'a> {
    pub store: IndexStore,
    pub catalog: Catalog<Mmap>,
    pub interest: Interest<'a>,
    pub staleness: Staleness,
    /// `None` if no watcher answered.
    watched: Option<WatchedTree>,
    /// Folders are also entered for what could explain an empty result.
    is_wide: AtomicBool,
    /// Some folder's records could not be read.
    met_damage: AtomicBool,
}

/// What a watcher's answer adds to the catalog.
struct WatchedTree {
    /// In order, the only folders that may differ from the catalog.
    changed: Vec<FolderNumber>,
    /// For each folder, whether its own entries may hold a result.
    promising: Vec<OnceLock<bool>>,
}

impl<'a> IndexView<'a> {
    /// `changed` is the watcher's answer.
    pub fn new(
        store: IndexStore,
        catalog: Catalog<Mmap>,
        interest: Interest<'a>,
        changed: Option<Vec<FolderNumber>>,
    ) -> Self {
        let watched = changed.map(|changed| WatchedTree {
            changed,
            promising: vec![OnceLock::new(); catalog.folders() as usize],
        });
        Self {
            store,
            catalog,
            interest,
            staleness: Staleness::default(),
            watched,
            is_wide: false.into(),
            met_damage: false.into(),
        }
    }

    /// Stops passing over folders that hold only ignored files, binary files and links.
    /// Returns whether that is a change.
    pub fn widen(&self) -> bool {
        let was_wide = self.is_wide.swap(true, Relaxed);
        self.watched.is_some() && !was_wide
    }

    /// Whether the watcher has seen no change in the folder.
    pub fn is_vouched_for(&self, folder: FolderNumber) -> bool {
        let watched = self.watched.as_ref();
        watched.is_some_and(|watched| watched.changed.binary_search(&folder).is_err())
    }

    /// A folder's records. That they are damaged is remembered.
    pub fn records(&self, folder: FolderNumber) -> Option<Vec<EntryRecord<'_>>> {
        let records = self.catalog.records(folder);
        if records.is_none() {
            self.met_damage.store(true, Relaxed);
        }
        records
    }

    pub fn has_damaged_catalog(&self) -> bool {
        self.met_damage.load(Relaxed)
    }

    pub fn has_damaged_segment(&self) -> bool {
        matches!(&self.interest, Interest::Content(content) if content.candidates.met_damage())
    }

    /// Whether the walk must enter `top`. With no watcher it must: only a look at each file can tell.
    pub fn subtree_matters(&self, top: FolderNumber, takes_ignored: bool) -> bool {
        let (Some(watched), Some(summary)) = (&self.watched, self.catalog.summary(top)) else {
            return true;
        };
        (top..summary.end).any(|folder| self.folder_matters(watched, folder, takes_ignored))
    }

    /// Whether the folder's own entries can matter.
    fn folder_matters(
        &self,
        watched: &WatchedTree,
        folder: FolderNumber,
        takes_ignored: bool,
    ) -> bool {
        let Some(summary) = self.catalog.summary(folder) else {
            return true;
        };
        let holds = summary.holds;
        let takes_binaries =
            matches!(&self.interest, Interest::Content(content) if content.takes_binaries);
        if (holds.ignored && takes_ignored) || (holds.binary && takes_binaries) {
            return true;
        }
        if self.is_wide.load(Relaxed) {
            let skips_binaries = holds.binary && matches!(self.interest, Interest::Content(_));
            if holds.ignored || holds.links || skips_binaries {
                return true;
            }
        }
        *watched.promising[folder as usize].get_or_init(|| self.may_hold_result(folder, &summary))
    }

    fn may_hold_result(&self, folder: FolderNumber, summary: &FolderSummary) -> bool {
        if summary.holds.unknown || !self.is_vouched_for(folder) {
            return true;
        }
        match &self.interest {
            Interest::Content(content) => {
                let Some(runs) = self.catalog.folder_attachment(summary) else {
                    return true;
                };
                ColumnRange::decode_runs(runs)
                    .any(|run| content.candidates.any_among(self.store.dir(), &run))
            }
            Interest::Names(test) => {
                let Some(records) = self.records(folder) else {
                    return true;
                };
                records.iter().any(|record| test(&record.name, record.kind))
            }
        }
    }
}
