//! Keeps, for one catalog, the set of its folders that may no longer be as it describes them.
//!
//! Builds make and remove files and folders all the time, outside the catalog's folders. A search
//! looks at those for itself, so all that matters here is whether one is a link to an indexed file.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsStr;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use memmap2::Mmap;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags};

use super::events::{EventSummary, WatchedName};
use super::watches::Watches;
use crate::search::index::catalog::{Catalog, EntryRecord, FolderNumber};
use crate::workspace::{Dir, Meta};

/// How often new entries are examined and events read again, before the rest count as missed.
const MOST_ROUNDS: usize = 32;

/// How far a tracker's set of changed folders can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// A change may have gone unseen, so the tracker gives no answers.
    Lost,
    /// A file outside the catalog's folders may have come and gone unexamined. That matters only if
    /// it was a link through which an indexed file was written, so the tracker answers as usual.
    Nearly,
    Full,
}

/// Follows the changes to the tree since one catalog was written.
pub struct Tracker<'a> {
    root: &'a Dir,
    watches: Watches,
    /// Signals a mount, which hides a folder with no event in it.
    mounts: OwnedFd,
    catalog_id: u64,
    /// The paths of the catalog's folders.
    catalog_paths: HashSet<PathBuf>,
    /// The folder of each indexed file, by its device and inode.
    folder_of_file: HashMap<(u64, u64), FolderNumber>,
    changed: BTreeSet<FolderNumber>,
    certainty: Certainty,
}

impl<'a> Tracker<'a> {
    /// Watches first and compares afterwards, so each change is found by the one or the other.
    pub fn new(
        root: &'a Dir,
        catalog: &Catalog<Mmap>,
        most_watches: Option<usize>,
    ) -> io::Result<Self> {
        let mut tracker = Self {
            root,
            watches: Watches::new(most_watches)?,
            mounts: rustix::fs::open("/proc/self/mounts", OFlags::CLOEXEC, Mode::empty())?,
            catalog_id: catalog.id,
            catalog_paths: HashSet::new(),
            folder_of_file: HashMap::new(),
            changed: (0..catalog.folders()).collect(),
            certainty: Certainty::Full,
        };
        tracker.watches.add_tree(root, PathBuf::new(), |_, _| {})?;
        tracker.compare(catalog)?;
        Ok(tracker)
    }

    pub fn watch_count(&self) -> usize {
        self.watches.count()
    }

    pub fn certainty(&self) -> Certainty {
        self.certainty
    }

    /// In order, the folders of the catalog `catalog_id` that may have changed; `None` if that is unknown.
    ///
    /// The kernel queues an event before the call that caused it returns, so this misses no finished write.
    pub fn changes(&mut self, catalog_id: u64) -> Option<Vec<FolderNumber>> {
        self.catch_up();
        let mut mounts = [PollFd::new(&self.mounts, PollFlags::PRI)];
        if poll(&mut mounts, Some(&Timespec::default())) != Ok(0) {
            self.certainty = Certainty::Lost;
        }
        if self.certainty == Certainty::Lost || catalog_id != self.catalog_id {
            return None;
        }
        Some(self.changed.iter().copied().collect())
    }

    /// Empties the kernel's queue.
    pub fn catch_up(&mut self) {
        let mut events = EventSummary::default();
        self.watches.read_events(&mut events);
        for _ in 0..MOST_ROUNDS {
            self.follow_folders(&mut events);
            if self.certainty == Certainty::Lost || events.new_files.is_empty() {
                break;
            }
            self.examine_new_files(&mut events);
            // The events since then tell whether the right files were examined, and where the others went.
            if !self.watches.read_events(&mut events) {
                break;
            }
        }
        self.follow_folders(&mut events);

        if events.lost_events {
            self.certainty = Certainty::Lost;
        }
        for &watch in events.unexamined() {
            self.lower_certainty(self.watches.catalog_id(watch).is_some());
        }
        for watch in events.touched {
            self.changed.extend(self.watches.catalog_id(watch));
        }
        for watch in events.ended {
            self.watches.forget(watch);
        }
    }

    /// Notes that something may have gone unseen, inside the catalog's folders or outside them.
    fn lower_certainty(&mut self, is_in_catalog: bool) {
        let at_most = if is_in_catalog {
            Certainty::Lost
        } else {
            Certainty::Nearly
        };
        self.certainty = self.certainty.min(at_most);
    }

    /// Watches the folders that have appeared, and examines the files that they already hold.
    fn follow_folders(&mut self, events: &mut EventSummary) {
        for folder in events.altered_folders.drain(..) {
            let path = self.watches.path_of(&folder);
            self.lower_certainty(path.is_some_and(|path| self.catalog_paths.contains(&path)));
        }
        for folder in events.new_folders.drain(..) {
            let Some(path) = self.watches.path_of(&folder) else {
                continue;
            };
            if self.certainty == Certainty::Lost {
                break;
            }
            let added = self.watches.add_tree(self.root, path, |dir, name| {
                if let Ok(meta) = dir.stat(name) {
                    self.changed
                        .extend(self.folder_of_file.get(&identity(&meta)));
                }
            });
            if added.is_err() {
                self.certainty = Certainty::Lost;
            }
        }
    }

    /// For each new file that is a link to an indexed one, counts the folder of that as changed.
    fn examine_new_files(&mut self, events: &mut EventSummary) {
        events.just_examined.clear();
        for file in std::mem::take(&mut events.new_files) {
            if let Some(meta) = self.stat(&file) {
                self.changed
                    .extend(self.folder_of_file.get(&identity(&meta)));
                events.just_examined.insert(file);
            } else {
                events.new_files.insert(file);
            }
        }
    }

    fn stat(&self, file: &WatchedName) -> Option<Meta> {
        let path = self.watches.path_of(file)?;
        let dir = self.root.open_dir_below(path.parent()?).ok()?;
        dir.stat(path.file_name()?).ok()
    }

    /// Watches the catalog's folders, and takes those that are as it describes them out of `changed`.
    fn compare(&mut self, catalog: &Catalog<Mmap>) -> io::Result<()> {
        let mut pending = vec![(0, PathBuf::new())];
        while let Some((id, path)) = pending.pop() {
            let (Some(summary), Some(records)) = (catalog.summary(id), catalog.records(id)) else {
                continue;
            };
            let Ok(dir) = self.root.open_dir_below(&path) else {
                continue;
            };
            if !self.watches.add_catalog_folder(&dir, path.clone(), id)? {
                continue;
            }
            if summary.stamp.is_of(&Meta::of(&dir)?) && self.has_same_files(&dir, id, &records) {
                self.changed.remove(&id);
            }
            for record in records {
                if let Some(inner) = record.state.folder() {
                    pending.push((inner, path.join(OsStr::from_bytes(&record.name))));
                }
            }
            self.catalog_paths.insert(path);
        }
        Ok(())
    }

    /// Whether each indexed file of a folder is unchanged, and can be written through no other name.
    fn has_same_files(&mut self, dir: &Dir, folder: FolderNumber, records: &[EntryRecord]) -> bool {
        for record in records {
            let Some(stamp) = record.state.stamp() else {
                continue;
            };
            match dir.stat(&*record.name) {
                Ok(meta) if stamp.is_of(&meta) && meta.links == 1 => {
                    self.folder_of_file.insert(identity(&meta), folder);
                }
                _ => return false,
            }
        }
        true
    }
}

/// What all the links to one file share.
fn identity(meta: &Meta) -> (u64, u64) {
    (meta.device, meta.inode)
}

impl AsFd for Tracker<'_> {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.watches.as_fd()
    }
}
