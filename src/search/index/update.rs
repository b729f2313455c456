//! Bringing the index up to date. Building one is updating one that is empty.

use std::collections::{HashMap, HashSet};
use std::io;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::SystemTime;

use super::catalog::{EntryRecord, EntryState, FolderListing, write_catalog};
use super::grams::{ColumnRange, FileBlocks, IndexedContent, SLAB, Segment, SignatureBuilder};
use super::listing::{ListedTree, list_tree};
use super::store::{IndexLock, IndexStore};
use crate::error::{About, Code, Result};
use crate::search::ordered::thread_count;
use crate::search::stamp::{self, Stamp};
use crate::workspace::{Dir, Kind, Meta, Workspace};

/// The files that a thread takes at a time. Neighbours have much in common, so they share columns well.
const BATCH: usize = 64;

/// Each thread writes a segment of its own, which fewer files than this would not repay.
const FILES_PER_THREAD: usize = 8 * BATCH;

/// Each update adds a small segment. Beyond this many, the smaller half are merged.
const MOST_SMALL_SEGMENTS: usize = 16;

/// Is told how many of how many files have been read, on any thread.
pub type ReportProgress<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// One update of the index.
pub struct IndexUpdate<'a> {
    pub workspace: &'a Workspace,
    pub store: &'a IndexStore,
    /// Every stored row is checked, and what is damaged made anew.
    pub verify: bool,
    /// Once this many bytes are read, the remaining files are left to a later update.
    pub most_bytes: u64,
    pub progress: ReportProgress<'a>,
}

/// Where a file's record is in a [`ListedTree`].
#[derive(Clone, Copy)]
struct RecordPosition {
    folder: usize,
    record: usize,
}

/// The files that are to be read, for the threads to share.
struct PendingFiles<'a> {
    tree: &'a ListedTree<'a>,
    positions: Vec<RecordPosition>,
    batches_taken: AtomicUsize,
    bytes_read: AtomicU64,
    /// When the update began.
    began: SystemTime,
}

/// What one thread has made of its files.
struct ThreadOutput {
    segments: Vec<Segment>,
    states: Vec<(RecordPosition, EntryState<'static>)>,
}

impl IndexUpdate<'_> {
    /// Returns the number of files that were read.
    pub fn run(&self, lock: &IndexLock) -> Result<usize> {
        let began = SystemTime::now();
        let old = self.store.catalog().ok();
        let root = self.workspace.resolve(self.workspace.root().path())?;
        root.open_dir()?;
        let mut tree = list_tree(self.workspace, &root, old.as_ref(), began);
        if tree.folders.is_empty() {
            return Err(Code::Unsupported
                .error("the workspace is on a file system where a change may go unseen, such as a network's")
                .hint("searches need no index: without one they scan"));
        }
        let old_segments = Segment::decode_list(old.as_ref().map_or(&[], |old| old.attachment()));
        let segments = self.keep_segments(old_segments, &mut tree.folders);

        let published = self.read_and_publish(lock, tree, segments, began);
        // A failed update has litter to remove too.
        let swept = self.store.sweep(lock);
        let files_read = published.about(self.store.name())?;
        swept.about(self.store.name())?;
        Ok(files_read)
    }

    /// Those of the old `segments` that are worth keeping. The files of the others become pending.
    fn keep_segments(
        &self,
        mut segments: Vec<Segment>,
        folders: &mut [FolderListing],
    ) -> Vec<Segment> {
        let live = live_columns(folders);
        segments.retain(|segment| {
            let live = live.get(&segment.id).copied().unwrap_or(0);
            2 * live >= segment.columns && self.is_sound(*segment)
        });
        segments.sort_by_key(|segment| segment.columns);
        if segments.partition_point(|segment| segment.columns < SLAB / 4) > MOST_SMALL_SEGMENTS {
            segments.drain(..MOST_SMALL_SEGMENTS / 2);
        }

        let kept: HashSet<u64> = segments.iter().map(|segment| segment.id).collect();
        for record in folders.iter_mut().flat_map(|folder| &mut folder.records) {
            let is_kept = columns_of(record).is_some_and(|columns| kept.contains(&columns.segment));
            if matches!(record.state, EntryState::Text { .. }) && !is_kept {
                record.state = EntryState::Pending;
            }
        }
        segments
    }

    fn is_sound(&self, segment: Segment) -> bool {
        match self.store.dir().open_file(segment.file_name()) {
            Ok(file) => !self.verify || segment.is_intact(&file),
            Err(_) => false,
        }
    }

    /// Reads the pending files and writes the catalog. Returns the number of files that were read.
    fn read_and_publish(
        &self,
        lock: &IndexLock,
        mut tree: ListedTree,
        mut segments: Vec<Segment>,
        began: SystemTime,
    ) -> io::Result<usize> {
        let mut files_read = 0;
        for output in self.read_on_all_threads(&PendingFiles::of(&tree, began))? {
            segments.extend(output.segments);
            for (position, state) in output.states {
                files_read += usize::from(state.stamp().is_some());
                tree.folders[position.folder].records[position.record].state = state;
            }
        }
        for folder in &mut tree.folders {
            folder.attachment =
                ColumnRange::encode_runs(folder.records.iter().filter_map(columns_of));
        }
        let catalog = write_catalog(&Segment::encode_list(&segments), &tree.folders);
        self.store.publish(lock, &catalog)?;
        Ok(files_read)
    }

    fn read_on_all_threads(&self, pending: &PendingFiles) -> io::Result<Vec<ThreadOutput>> {
        let threads = thread_count().min(pending.positions.len() / FILES_PER_THREAD);
        std::thread::scope(|scope| {
            let mut others = Vec::new();
            for _ in 1..threads {
                // If the system has no thread to spare, this one does the work.
                let thread =
                    std::thread::Builder::new().spawn_scoped(scope, || self.read_batches(pending));
                others.extend(thread.ok());
            }
            let mut outputs = vec![self.read_batches(pending)?];
            for other in others {
                match other.join() {
                    Ok(output) => outputs.push(output?),
                    Err(panic) => std::panic::resume_unwind(panic),
                }
            }
            Ok(outputs)
        })
    }

    /// Reads pending files until none is left.
    fn read_batches(&self, pending: &PendingFiles) -> io::Result<ThreadOutput> {
        let root = self.workspace.root().dir();
        let mut builder = SignatureBuilder::new(self.store.dir());
        let mut states = Vec::new();
        while let Some(batch) = pending.take_batch() {
            for neighbours in batch.chunk_by(|a, b| a.folder == b.folder) {
                let folder = neighbours[0].folder;
                let Ok(dir) = root.open_dir_below(&pending.tree.paths[folder]) else {
                    continue;
                };
                for &position in neighbours {
                    if pending.bytes_read.load(Relaxed) >= self.most_bytes {
                        break;
                    }
                    let name = &pending.tree.folders[folder].records[position.record].name;
                    states.push((position, read_file(&mut builder, &dir, name, pending)?));
                }
            }
            let total = pending.positions.len();
            (self.progress)(
                total.min(pending.batches_taken.load(Relaxed) * BATCH),
                total,
            );
        }
        Ok(ThreadOutput {
            segments: builder.finish()?,
            states,
        })
    }
}

impl<'a> PendingFiles<'a> {
    fn of(tree: &'a ListedTree<'a>, began: SystemTime) -> Self {
        let mut positions = Vec::new();
        for (folder, listing) in tree.folders.iter().enumerate() {
            for (record, entry) in listing.records.iter().enumerate() {
                if entry.state == EntryState::Pending {
                    positions.push(RecordPosition { folder, record });
                }
            }
        }
        Self {
            tree,
            positions,
            batches_taken: 0.into(),
            bytes_read: 0.into(),
            began,
        }
    }

    fn take_batch(&self) -> Option<&[RecordPosition]> {
        let batch = self.batches_taken.fetch_add(1, Relaxed);
        self.positions.chunks(BATCH).nth(batch)
    }
}

/// The stamp is taken before the content, so a write in between makes it stale rather than wrong.
fn read_file(
    builder: &mut SignatureBuilder,
    dir: &Dir,
    name: &[u8],
    pending: &PendingFiles,
) -> io::Result<EntryState<'static>> {
    let Ok(file) = dir.open_file(name) else {
        return Ok(EntryState::Unknown);
    };
    let Ok(
        meta @ Meta {
            kind: Kind::File, ..
        },
    ) = Meta::of(&file)
    else {
        return Ok(EntryState::Unknown);
    };
    let Some(stamp) = Stamp::settled(&meta, pending.began) else {
        return Ok(EntryState::Pending);
    };
    if !stamp::is_local(&file) || stamp::has_writer(&file) {
        return Ok(EntryState::Unknown);
    }
    pending.bytes_read.fetch_add(meta.size, Relaxed);
    Ok(match builder.add(&file, name)? {
        IndexedContent::Unindexable => EntryState::Unknown,
        IndexedContent::Binary => EntryState::Binary(stamp),
        IndexedContent::Text(blocks) => EntryState::Text {
            stamp,
            attachment: blocks.into(),
        },
    })
}

/// The columns that stand for a text file.
fn columns_of(record: &EntryRecord) -> Option<ColumnRange> {
    Some(FileBlocks::decode(record.state.attachment()?)?.columns)
}

/// For each segment's id, how many of its columns still stand for some file.
fn live_columns(folders: &[FolderListing]) -> HashMap<u64, u32> {
    let records = folders.iter().flat_map(|folder| &folder.records);
    let mut used: Vec<ColumnRange> = records.filter_map(columns_of).collect();
    used.sort_unstable_by_key(|columns| (columns.segment, columns.range.start));
    let mut live = HashMap::new();
    for of_segment in used.chunk_by(|a, b| a.segment == b.segment) {
        let mut count = 0;
        let mut counted_to = 0;
        for ColumnRange { range, .. } in of_segment {
            count += range.end.saturating_sub(range.start.max(counted_to));
            counted_to = range.end.max(counted_to);
        }
        live.insert(of_segment[0].segment, count);
    }
    live
}
