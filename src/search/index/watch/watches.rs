//! The kernel's watches on the folders of the main root.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use rustix::fs::inotify::{self, CreateFlags, WatchFlags};
use rustix::io::Errno;

use super::events::{EventSummary, KernelEvent, WatchId, WatchedName};
use super::protocol::path_of;
use crate::search::ignore::is_version_control;
use crate::search::index::catalog::FolderNumber;
use crate::search::stamp::is_local;
use crate::search::walk::DEEPEST;
use crate::workspace::{Dir, Kind};

/// For every folder, ignored ones too: a link to an indexed file can be made anywhere.
const ENTRIES: WatchFlags = WatchFlags::CREATE
    .union(WatchFlags::DELETE)
    .union(WatchFlags::MOVE)
    .union(WatchFlags::MASK_ADD);

/// For the catalog's folders. No read raises any of these, so no reader is slowed.
const CHANGES: WatchFlags = ENTRIES
    .union(WatchFlags::MODIFY)
    .union(WatchFlags::ATTRIB)
    .union(WatchFlags::CLOSE_WRITE);

/// Events that keep coming must not keep a caller waiting, so no more than these are read at a time.
const MOST_EVENTS: usize = 100_000;

/// An instance of inotify, and the folders that it watches.
pub struct Watches {
    inotify: OwnedFd,
    most: Option<usize>,
    folders: HashMap<WatchId, WatchedFolder>,
}

/// One folder that has a watch.
struct WatchedFolder {
    /// From the root.
    path: PathBuf,
    /// `None` for one that the catalog does not list: it is ignored, say, or new.
    id: Option<FolderNumber>,
}

impl Watches {
    /// No watches yet. Adding more than `most` is an error.
    pub fn new(most: Option<usize>) -> io::Result<Self> {
        Ok(Self {
            inotify: inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK)?,
            most,
            folders: HashMap::new(),
        })
    }

    pub fn count(&self) -> usize {
        self.folders.len()
    }

    /// The number of a watched folder in the catalog.
    pub fn catalog_id(&self, watch: WatchId) -> Option<FolderNumber> {
        self.folders.get(&watch)?.id
    }

    /// The path from the root of an event's subject.
    pub fn path_of(&self, (watch, name): &WatchedName) -> Option<PathBuf> {
        let folder = &self.folders.get(watch)?.path;
        Some(folder.join(OsStr::from_bytes(name.to_bytes())))
    }

    /// Watches the folder at `top` and all below it for new entries. `visit_file` gets the files that
    /// they have once the watch is in place, so it or an event tells of each.
    pub fn add_tree(
        &mut self,
        root: &Dir,
        top: PathBuf,
        mut visit_file: impl FnMut(&Dir, &OsStr),
    ) -> io::Result<()> {
        let mut pending = vec![top];
        while let Some(path) = pending.pop() {
            let name = path.file_name().unwrap_or_default();
            if is_version_control(name.as_bytes()) || path.iter().count() > DEEPEST {
                continue;
            }
            let Ok(dir) = root.open_dir_below(&path) else {
                continue;
            };
            if self.add(&dir, path.clone(), ENTRIES)?.is_none() {
                continue;
            }
            // A folder that cannot be listed is not in the catalog either.
            let _ = dir.scan(|name, kind| {
                let name = OsStr::from_bytes(name.to_bytes());
                match kind {
                    Kind::Dir => pending.push(path.join(name)),
                    Kind::File => visit_file(&dir, name),
                    _ => {}
                }
            });
        }
        Ok(())
    }

    /// Watches the catalog's folder `id` for every change. Says whether its events will be known as its own.
    pub fn add_catalog_folder(
        &mut self,
        dir: &Dir,
        path: PathBuf,
        id: FolderNumber,
    ) -> io::Result<bool> {
        let Some(folder) = self.add(dir, path, CHANGES)? else {
            return Ok(false);
        };
        // Through a bind mount, one folder can be in the tree twice. Its watch serves only the first.
        Ok(*folder.id.get_or_insert(id) == id)
    }

    /// `None` for a folder that has gone, may not be read, or can change without an event.
    fn add(
        &mut self,
        dir: &Dir,
        path: PathBuf,
        events: WatchFlags,
    ) -> io::Result<Option<&mut WatchedFolder>> {
        let too_many = |limit| {
            io::Error::other(format!(
                "the workspace has more folders than {limit} allows"
            ))
        };
        if !is_local(dir) {
            return Ok(None);
        }
        let watch = match inotify::add_watch(&self.inotify, path_of(dir), events) {
            Ok(watch) => watch,
            Err(Errno::ACCESS | Errno::NOENT) => return Ok(None),
            Err(Errno::NOSPC) => return Err(too_many("fs.inotify.max_user_watches")),
            Err(error) => return Err(error.into()),
        };
        if !self.folders.contains_key(&watch) && self.most.is_some_and(|most| self.count() >= most)
        {
            return Err(too_many("--max-watches"));
        }
        let folder = self.folders.entry(watch).or_insert(WatchedFolder {
            path: PathBuf::new(),
            id: None,
        });
        // A folder that was moved keeps its watch.
        if folder.id.is_none() {
            folder.path = path;
        }
        Ok(Some(folder))
    }

    /// Drops the record of a watch that the kernel has ended.
    pub fn forget(&mut self, watch: WatchId) {
        self.folders.remove(&watch);
    }

    /// Adds the queued events to `summary`. Says whether any made, moved or removed an entry.
    pub fn read_events(&self, summary: &mut EventSummary) -> bool {
        let mut buffer = [MaybeUninit::uninit(); 64 * 1024];
        let mut events = inotify::Reader::new(&self.inotify, &mut buffer);
        let mut entries_changed = false;
        for _ in 0..MOST_EVENTS {
            let event = match events.next() {
                Ok(event) => event,
                Err(Errno::AGAIN) => return entries_changed,
                Err(_) => break,
            };
            entries_changed |= event.events().bits() & ENTRIES.bits() != 0;
            summary.add(KernelEvent {
                subject: (event.wd(), event.file_name().unwrap_or_default().to_owned()),
                flags: event.events(),
                cookie: event.cookie(),
            });
        }
        summary.lost_events = true;
        entries_changed
    }
}

impl AsFd for Watches {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.inotify.as_fd()
    }
}
