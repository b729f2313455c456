//! The index as a filter for one search's walk.

use std::io;
use std::os::unix::ffi::OsStrExt;

use memmap2::Mmap;

use super::catalog::{Catalog, find_record};
use super::grams::{Candidates, Segment, query_for};
use super::narrow::list_narrowed;
use super::store::{IndexStore, NoCatalog};
use super::upkeep::Staleness;
use super::view::{ContentInterest, IndexView, Interest, NameTest};
use super::watch;
use crate::search::pattern::Pattern;
use crate::search::scan::ScanOptions;
use crate::search::walk::{FilterRules, FolderKey, UnlistedFolder, WalkFilter, WalkedFolder};
use crate::workspace::{Place, Workspace};

/// Reading this many rows costs about as much as scanning a block.
const ROWS_PER_BLOCK: usize = 4;

/// The blocks of a scan that is too short to be worth weighing a query against.
const SHORT_SCAN: usize = 128;

/// Leads a walk past what cannot matter to one search.
///
/// Pass it to [`Walk::narrowed`](crate::search::Walk::narrowed), and after the walk call
/// [`refresh_if_stale`](Self::refresh_if_stale).
pub struct IndexFilter<'a> {
    workspace: &'a Workspace,
    view: IndexView<'a>,
}

impl<'a> IndexFilter<'a> {
    /// The filter for a search that wants only files with a match, if there is an index that can help.
    pub fn for_content(
        workspace: &'a Workspace,
        pattern: &Pattern,
        scan: &ScanOptions,
        takes_binaries: bool,
    ) -> Option<Self> {
        if scan.invert || scan.encoding.is_some() {
            return None;
        }
        let store = IndexStore::existing(workspace)?;
        let catalog = open_catalog(workspace, &store)?;
        let segments = Segment::decode_list(catalog.attachment());
        let blocks: usize = segments
            .iter()
            .map(|segment| segment.columns as usize)
            .sum();
        let query = query_for(pattern)?;
        if query.size() > ROWS_PER_BLOCK * blocks.max(SHORT_SCAN) {
            return None;
        }
        let interest = Interest::Content(ContentInterest {
            candidates: Candidates::new(query, &segments),
            takes_excerpts: scan.before == 0 && scan.after == 0 && !pattern.options.multiline,
            takes_binaries,
        });
        Some(Self::new(workspace, store, catalog, interest))
    }

    /// The filter for a search that wants only entries that pass `test`, if a watcher runs.
    pub fn for_names(workspace: &'a Workspace, test: NameTest<'a>) -> Option<Self> {
        let store = IndexStore::existing(workspace)?;
        if !watch::may_be_running(&store) {
            return None;
        }
        let catalog = open_catalog(workspace, &store)?;
        Some(Self::new(workspace, store, catalog, Interest::Names(test)))
    }

    fn new(
        workspace: &'a Workspace,
        store: IndexStore,
        catalog: Catalog<Mmap>,
        interest: Interest<'a>,
    ) -> Self {
        let changed = watch::changed_folders(workspace, &store, catalog.id);
        Self {
            workspace,
            view: IndexView::new(store, catalog, interest, changed),
        }
    }

    /// Updates the index, if the search found it damaged or far behind.
    pub fn refresh_if_stale(&self) {
        let view = &self.view;
        let must_verify = view.has_damaged_segment();
        let is_behind = view.staleness.calls_for_update(view.catalog.text_files);
        if must_verify || is_behind || view.has_damaged_catalog() {
            view.staleness
                .refresh(self.workspace, &view.store, must_verify);
        }
    }
}

impl WalkFilter for IndexFilter<'_> {
    fn key_of(&self, start: &Place) -> Option<FolderKey> {
        let below = start.path().strip_prefix(self.workspace.root().path());
        let mut folder = 0;
        for name in below.ok()? {
            let records = self.view.records(folder)?;
            folder = find_record(&records, name.as_bytes())?.state.folder()?;
        }
        Some(folder)
    }

    fn list(
        &self,
        key: FolderKey,
        folder: UnlistedFolder,
        rules: &FilterRules,
    ) -> io::Result<WalkedFolder> {
        list_narrowed(&self.view, key, folder, rules)
    }

    fn widen(&self) -> bool {
        self.view.widen()
    }
}

/// The catalog. One that is damaged, or from an earlier release, is first made anew.
fn open_catalog(workspace: &Workspace, store: &IndexStore) -> Option<Catalog<Mmap>> {
    match store.catalog() {
        Err(NoCatalog::Damaged) => {
            Staleness::default().refresh(workspace, store, false);
            store.catalog().ok()
        }
        opened => opened.ok(),
    }
}
