//! What one search knows from the index: which folders and blocks can matter to it.

use std::os::unix::ffi::OsStrExt;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use memmap2::Mmap;

use super::candidates::Candidates;
use super::catalog::{Catalog, Summary};
use super::narrow::{FolderGuide, Hint};
use super::query::Query;
use super::record::{self, FolderId, Record, Standing};
use super::store::{Store, Unusable};
use super::upkeep::Arrears;
use crate::search::{Pattern, ScanOptions, watch};
use crate::workspace::{Kind, Place, Workspace};

/// Reading this many rows costs about as much as scanning a block.
const ROWS_PER_BLOCK: usize = 4;
/// The blocks of a scan that is too short to be worth weighing a query against.
const SHORT_SCAN: usize = 128;

/// Whether an entry of some name and kind could be a result.
pub type NameTest<'a> = &'a (dyn Fn(&[u8], Kind) -> bool + Sync);

pub(super) enum Interest<'a> {
    Content {
        candidates: Candidates,
        /// The search needs no line but those that match.
        takes_excerpts: bool,
        takes_binaries: bool,
    },
    Names(NameTest<'a>),
    /// Every file is scanned. The guide only looks out for new ones, which may make the index worth asking.
    Growth,
}

/// Leads a walk past what cannot matter. When dropped, it updates an index that it found far behind.
pub struct Guide<'a> {
    workspace: &'a Workspace,
    pub(super) store: Store,
    pub(super) catalog: Catalog<Mmap>,
    pub(super) interest: Interest<'a>,
    /// From the watcher, in order: the only folders that may differ from the catalog.
    changed: Option<Vec<FolderId>>,
    /// With a watcher, whether each folder's own entries may hold a result.
    promising: Vec<OnceLock<bool>>,
    /// Folders are entered for their ignored and binary files too.
    is_wide: AtomicBool,
    pub(super) arrears: Arrears,
    met_damage: AtomicBool,
}

impl<'a> Guide<'a> {
    /// The guide for a search that wants only files with a match, if there is an index that can help.
    pub fn for_content(
        workspace: &'a Workspace,
        pattern: &Pattern,
        scan: &ScanOptions,
        takes_binaries: bool,
    ) -> Option<Self> {
        let store =
            Store::existing(workspace).filter(|_| !scan.invert && scan.encoding.is_none())?;
        let catalog = open_catalog(workspace, &store)?;
        if is_tiny(&catalog) {
            return Some(Self::new(workspace, store, catalog, Interest::Growth));
        }
        let query = Query::of(pattern)
            .filter(|query| query.size() <= ROWS_PER_BLOCK * blocks(&catalog).max(SHORT_SCAN))?;
        let candidates = Candidates::new(query, &catalog.segments);
        let takes_excerpts = scan.before == 0 && scan.after == 0 && !pattern.options.multiline;
        Some(Self::new(
            workspace,
            store,
            catalog,
            Interest::Content {
                candidates,
                takes_excerpts,
                takes_binaries,
            },
        ))
    }

    /// The guide for a search that wants only entries that pass `test`, if a watcher runs.
    pub fn for_names(workspace: &'a Workspace, test: NameTest<'a>) -> Option<Self> {
        let store = Store::existing(workspace).filter(watch::may_be_running)?;
        let catalog = open_catalog(workspace, &store).filter(|catalog| !is_tiny(catalog))?;
        Some(Self::new(workspace, store, catalog, Interest::Names(test)))
    }

    fn new(
        workspace: &'a Workspace,
        store: Store,
        catalog: Catalog<Mmap>,
        interest: Interest<'a>,
    ) -> Self {
        let changed = (!is_tiny(&catalog))
            .then(|| watch::changed_folders(workspace, &store, catalog.id))
            .flatten();
        let promising = changed
            .iter()
            .flat_map(|_| 0..catalog.folders())
            .map(|_| OnceLock::new())
            .collect();
        let (is_wide, arrears, met_damage) = Default::default();
        Self {
            workspace,
            store,
            catalog,
            interest,
            changed,
            promising,
            is_wide,
            arrears,
            met_damage,
        }
    }

    /// Stops passing over folders that have only ignored or skipped files to offer. Says whether it did so far.
    pub(in crate::search) fn widen(&self) -> bool {
        self.changed.is_some() && !self.is_wide.swap(true, Relaxed)
    }

    /// The guide to the folder at which a walk starts, if the catalog has it.
    pub(in crate::search) fn at(&'a self, start: &Place) -> Option<FolderGuide<'a>> {
        let below = start
            .path()
            .strip_prefix(self.workspace.root().path())
            .ok()?;
        let inner =
            |folder, name: &[u8]| match record::named(&self.records(folder)?, name)?.standing {
                Standing::Folder(inner) => Some(inner),
                _ => None,
            };
        self.inside(&Hint::Folder(
            below.iter().map(OsStrExt::as_bytes).try_fold(0, inner)?,
        ))
    }

    /// The guide to a folder that an outer one's guide gave `hint` about.
    pub(in crate::search) fn inside(&'a self, hint: &Hint) -> Option<FolderGuide<'a>> {
        let &Hint::Folder(id) = hint else { return None };
        let vouched_for = self.vouches_for(id);
        Some(FolderGuide {
            guide: self,
            summary: self.catalog.summary(id)?,
            records: self.records(id)?,
            vouched_for,
        })
    }

    /// With no watcher, only a look at each file can tell.
    pub(super) fn subtree_matters(&self, top: FolderId, takes_ignored: bool) -> bool {
        let is_wide = self.is_wide.load(Relaxed);
        let takes_binaries = matches!(self.interest, Interest::Content { takes_binaries, .. } if takes_binaries || is_wide);
        let matters = |folder: FolderId| {
            self.catalog
                .summary(folder)
                .zip(self.promising.get(folder as usize))
                .is_none_or(|(summary, promising)| {
                    (summary.has_ignored && (takes_ignored || is_wide))
                        || (summary.has_binary && takes_binaries)
                        || *promising.get_or_init(|| self.is_promising(folder, &summary))
                })
        };
        self.changed.is_none()
            || self
                .catalog
                .summary(top)
                .is_none_or(|summary| (top..summary.end).any(matters))
    }

    fn is_promising(&self, folder: FolderId, summary: &Summary) -> bool {
        match &self.interest {
            _ if summary.has_unknown || !self.vouches_for(folder) => true,
            Interest::Growth => true,
            Interest::Content { candidates, .. } => summary.columns().any(|columns| {
                candidates
                    .among(self.store.dir(), columns)
                    .any(|wanted| wanted)
            }),
            Interest::Names(test) => self
                .records(folder)
                .is_none_or(|records| records.iter().any(|record| test(&record.name, record.kind))),
        }
    }

    fn vouches_for(&self, folder: FolderId) -> bool {
        self.changed
            .as_ref()
            .is_some_and(|changed| changed.binary_search(&folder).is_err())
    }

    fn records(&self, folder: FolderId) -> Option<Vec<Record<'_>>> {
        let records = self.catalog.records(folder);
        if records.is_none() {
            self.met_damage.store(true, Relaxed);
        }
        records
    }
}

impl Drop for Guide<'_> {
    fn drop(&mut self) {
        let in_rows = matches!(&self.interest, Interest::Content { candidates, .. } if candidates.met_damage());
        if in_rows || *self.met_damage.get_mut() || self.arrears.are_due(self.catalog.text_files) {
            self.arrears.pay(self.workspace, &self.store, in_rows);
        }
    }
}

/// Scanning so little takes less time than working out a query and asking the watcher.
fn is_tiny(catalog: &Catalog<Mmap>) -> bool {
    catalog.text_files < 50 && catalog.folders() < 50 && blocks(catalog) < 32
}

fn blocks(catalog: &Catalog<Mmap>) -> usize {
    catalog
        .segments
        .iter()
        .map(|segment| segment.columns as usize)
        .sum()
}

fn open_catalog(workspace: &Workspace, store: &Store) -> Option<Catalog<Mmap>> {
    match store.catalog() {
        Err(Unusable::Damaged) => {
            Arrears::default().pay(workspace, store, false);
            store.catalog().ok()
        }
        opened => opened.ok(),
    }
}
