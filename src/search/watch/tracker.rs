//! Keeps, for one catalog, the set of its folders that may no longer be as it describes them.

use std::collections::{BTreeSet, HashMap};
use std::ffi::{CStr, OsStr};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use memmap2::Mmap;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::inotify::{self, CreateFlags, WatchFlags};
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;

use super::events::{Event, Findings, Watch};
use super::protocol::path_of;
use crate::search::ignores::VERSION_CONTROL;
use crate::search::index::{Catalog, FolderId, Stamp, Standing, is_local};
use crate::workspace::{Dir, Kind, Meta, Workspace};

/// For every folder, ignored ones too: a link to an indexed file can be made anywhere.
const ENTRIES: WatchFlags = WatchFlags::CREATE
    .union(WatchFlags::DELETE)
    .union(WatchFlags::MOVE);

/// For the catalog's folders. No read raises any of these, so no reader is slowed.
const CHANGES: WatchFlags = ENTRIES
    .union(WatchFlags::MODIFY)
    .union(WatchFlags::ATTRIB)
    .union(WatchFlags::CLOSE_WRITE);

/// Events that keep coming must not keep a caller waiting: past these numbers, the tracker gives up.
const MOST_EVENTS: usize = 100_000;
const MOST_ROUNDS: usize = 32;

pub struct Tracker {
    inotify: OwnedFd,
    /// Signals a mount, which hides a folder with no event in it.
    mounts: OwnedFd,
    catalog: u64,
    most_watches: Option<usize>,
    watched: HashMap<Watch, Watched>,
    /// `None` once a change may have gone unseen.
    changed: Option<BTreeSet<FolderId>>,
}

struct Watched {
    path: PathBuf,
    id: Option<FolderId>,
}

impl Tracker {
    /// Watches first and compares afterwards, so each change is found by the one or the other.
    pub fn new(
        workspace: &Workspace,
        catalog: &Catalog<Mmap>,
        most_watches: Option<usize>,
    ) -> io::Result<Self> {
        let mut tracker = Self {
            inotify: inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK)?,
            mounts: rustix::fs::open("/proc/self/mounts", OFlags::CLOEXEC, Mode::empty())?,
            catalog: catalog.id,
            most_watches,
            watched: HashMap::new(),
            changed: None,
        };
        tracker.watch_tree(workspace)?;
        tracker.changed = Some(tracker.compare(workspace.root().dir(), catalog)?);
        Ok(tracker)
    }

    pub fn watches(&self) -> usize {
        self.watched.len()
    }

    pub fn is_in_doubt(&self) -> bool {
        self.changed.is_none()
    }

    /// The kernel queues an event before the call that caused it returns, so this misses no finished write.
    pub fn changes(&mut self, root: &Dir, catalog: u64) -> Option<Vec<FolderId>> {
        self.catch_up(root);
        if poll(
            &mut [PollFd::new(&self.mounts, PollFlags::PRI)],
            Some(&Timespec::default()),
        ) != Ok(0)
        {
            self.changed = None;
        }
        Some(
            self.changed
                .as_ref()
                .filter(|_| catalog == self.catalog)?
                .iter()
                .copied()
                .collect(),
        )
    }

    /// Empties the kernel's queue.
    pub fn catch_up(&mut self, root: &Dir) {
        let mut findings = Findings::default();
        let is_complete = self.follow(root, &mut findings) && !findings.is_incomplete();
        let touched = findings
            .touched
            .iter()
            .filter_map(|watch| self.watched.get(watch)?.id);
        self.changed.take_if(|_| !is_complete);
        if let Some(changed) = &mut self.changed {
            changed.extend(touched);
        }
    }

    /// Reads events until each new file has been seen to have one link, with no event since to unsettle that.
    fn follow(&self, root: &Dir, findings: &mut Findings) -> bool {
        let mut examined = false;
        for _ in 0..MOST_ROUNDS {
            match self.read_events(findings) {
                None => return false,
                Some(_) if findings.newborn.is_empty() || self.is_in_doubt() => return true,
                Some(0) if examined => return true,
                Some(_) => {
                    examined = findings
                        .newborn
                        .iter()
                        .all(|(watch, name)| self.is_only_link(root, *watch, name))
                }
            }
        }
        false
    }

    /// Returns how many of the events make, move or remove an entry.
    fn read_events(&self, findings: &mut Findings) -> Option<usize> {
        let (mut buffer, mut count) = ([MaybeUninit::uninit(); 64 * 1024], 0);
        let mut events = inotify::Reader::new(&self.inotify, &mut buffer);
        for _ in 0..MOST_EVENTS {
            let event = match events.next() {
                Err(Errno::AGAIN) => return Some(count),
                event => event.ok()?,
            };
            let (flags, name) = (
                event.events(),
                event.file_name().unwrap_or_default().to_owned(),
            );
            count += usize::from(flags.bits() & ENTRIES.bits() != 0);
            findings.note(Event {
                watch: event.wd(),
                flags,
                cookie: event.cookie(),
                name,
            });
        }
        None
    }

    fn is_only_link(&self, root: &Dir, watch: Watch, name: &CStr) -> bool {
        let stat = |folder: &Watched| root.open_dir_below(&folder.path)?.stat(name);
        self.watched
            .get(&watch)
            .is_some_and(|folder| stat(folder).is_ok_and(|meta| meta.links == 1))
    }

    fn watch_tree(&mut self, workspace: &Workspace) -> io::Result<()> {
        let (root, mut due) = (workspace.root(), vec![PathBuf::new()]);
        while let Some(path) = due.pop() {
            let Some(dir) = root
                .dir()
                .open_dir_below(&path)
                .ok()
                .filter(|dir| is_local(dir))
            else {
                continue;
            };
            self.watch(&dir, path.clone(), ENTRIES)?;
            // A folder that cannot be listed is not in the catalog either.
            let _ = dir.scan(|name, kind| {
                if kind == Kind::Dir && !VERSION_CONTROL.contains(&name.to_bytes()) {
                    due.push(path.join(OsStr::from_bytes(name.to_bytes())));
                }
            });
        }
        Ok(())
    }

    /// The folders that differ from the catalog, or in which a change might raise no event.
    fn compare(&mut self, root: &Dir, catalog: &Catalog<Mmap>) -> io::Result<BTreeSet<FolderId>> {
        let (mut changed, mut due): (BTreeSet<_>, _) =
            ((0..catalog.folders()).collect(), vec![(0, PathBuf::new())]);
        while let Some((id, path)) = due.pop() {
            let (Some(summary), Some(records)) = (catalog.summary(id), catalog.records(id)) else {
                continue;
            };
            let Some(dir) = root.open_dir_below(&path).ok().filter(|dir| is_local(dir)) else {
                continue;
            };
            let Some(watched) = self.watch(&dir, path.clone(), CHANGES)? else {
                continue;
            };
            // Through a bind mount, one folder can be in the tree twice. Its watch serves only the first.
            let mut is_same =
                *watched.id.get_or_insert(id) == id && Stamp::of(&Meta::of(&dir)?) == summary.stamp;
            for record in records {
                if let Standing::Folder(inner) = record.standing {
                    due.push((inner, path.join(OsStr::from_bytes(&record.name))));
                } else if let Some(stamp) = record.standing.stamp().filter(|_| is_same) {
                    is_same = dir
                        .stat(&*record.name)
                        .is_ok_and(|meta| Stamp::of(&meta) == stamp && meta.links == 1);
                }
            }
            if is_same {
                changed.remove(&id);
            }
        }
        Ok(changed)
    }

    /// `None` for a folder that has gone or may not be read.
    fn watch(
        &mut self,
        dir: &Dir,
        path: PathBuf,
        events: WatchFlags,
    ) -> io::Result<Option<&mut Watched>> {
        let has_room = |watch| {
            self.watched.contains_key(watch)
                || self.most_watches.is_none_or(|most| self.watches() < most)
        };
        match inotify::add_watch(&self.inotify, path_of(dir), events) {
            Ok(watch) if has_room(&watch) => Ok(Some(
                self.watched
                    .entry(watch)
                    .or_insert(Watched { path, id: None }),
            )),
            Ok(_) => Err(io::Error::other(
                "the workspace has more folders than --max-watches allows",
            )),
            Err(Errno::NOSPC) => Err(io::Error::other(
                "the workspace has more folders than fs.inotify.max_user_watches allows",
            )),
            Err(Errno::ACCESS | Errno::NOENT) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }
}

impl AsFd for Tracker {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.inotify.as_fd()
    }
}
