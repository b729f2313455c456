//! What the kernel's events say about the tree.
//!
//! A write is reported only to the folder through which it was made. So each new file must be
//! examined, in case it is a second link to an indexed one. This follows new files through renames
//! until that is done, and notes where one has gone too soon.

use std::collections::{HashMap, HashSet};
use std::ffi::CString;

use rustix::fs::inotify::ReadFlags;

/// The kernel's number for a watched folder.
pub type WatchId = i32;

/// A name in a watched folder. It is empty for the folder itself.
pub type WatchedName = (WatchId, CString);

/// One event of inotify.
pub struct KernelEvent {
    pub subject: WatchedName,
    pub flags: ReadFlags,
    /// Joins the two halves of a rename.
    pub cookie: u32,
}

/// The sum of some events.
#[derive(Debug, Default)]
pub struct EventSummary {
    /// The folders in which anything happened.
    pub touched: HashSet<WatchId>,
    /// The folders that are gone, and no longer watched.
    pub ended: Vec<WatchId>,
    /// Folders that were made or moved here.
    pub new_folders: Vec<WatchedName>,
    /// Folders that were made, moved, or given another mode.
    pub altered_folders: Vec<WatchedName>,
    /// The new files that are still to be examined, where they are now.
    pub new_files: HashSet<WatchedName>,
    /// The new files that were examined since events were last read.
    pub just_examined: HashSet<WatchedName>,
    /// The kernel has dropped events, or a file system has gone.
    pub lost_events: bool,
    /// By cookie, the folders that new files have left and not yet arrived from.
    moving: HashMap<u32, WatchId>,
    /// The folders from which a new file went before it was examined.
    missed: HashSet<WatchId>,
}

impl EventSummary {
    pub fn add(&mut self, event: KernelEvent) {
        let (watch, _) = event.subject;
        self.touched.insert(watch);
        if event
            .flags
            .intersects(ReadFlags::QUEUE_OVERFLOW | ReadFlags::UNMOUNT)
        {
            self.lost_events = true;
        } else if event.flags.contains(ReadFlags::IGNORED) {
            self.ended.push(watch);
        } else if event.flags.contains(ReadFlags::ISDIR) {
            self.add_for_folder(event);
        } else {
            self.add_for_file(event);
        }
    }

    fn add_for_folder(&mut self, event: KernelEvent) {
        let arrives = event
            .flags
            .intersects(ReadFlags::CREATE | ReadFlags::MOVED_TO);
        if arrives {
            self.new_folders.push(event.subject.clone());
        }
        // A folder's mode decides whether all below it can be read.
        if arrives
            || event
                .flags
                .intersects(ReadFlags::MOVED_FROM | ReadFlags::ATTRIB)
        {
            self.altered_folders.push(event.subject);
        }
    }

    fn add_for_file(&mut self, event: KernelEvent) {
        let KernelEvent {
            subject,
            flags,
            cookie,
        } = event;
        let (watch, _) = subject;
        if flags.intersects(ReadFlags::CREATE | ReadFlags::MOVED_TO) {
            self.moving.remove(&cookie);
            // What was examined under this name may already have been the newcomer.
            if self.new_files.contains(&subject) || self.just_examined.contains(&subject) {
                self.missed.insert(watch);
            }
            self.new_files.insert(subject);
        } else if flags.contains(ReadFlags::MOVED_FROM) && self.new_files.remove(&subject) {
            self.moving.insert(cookie, watch);
        } else if flags.contains(ReadFlags::DELETE) && self.new_files.remove(&subject) {
            self.missed.insert(watch);
        }
    }

    /// The folders that have or had a new file that was never examined.
    pub fn unexamined(&self) -> impl Iterator<Item = &WatchId> {
        let waiting = self.new_files.iter().map(|(watch, _)| watch);
        waiting.chain(self.moving.values()).chain(&self.missed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CREATE_A: (ReadFlags, &str) = (ReadFlags::CREATE, "a");

    /// The summary of some events in the folder 1.
    fn after(events: &[(ReadFlags, &str)]) -> EventSummary {
        let mut summary = EventSummary::default();
        for &(flags, name) in events {
            let is_rename = flags.intersects(ReadFlags::MOVED_FROM | ReadFlags::MOVED_TO);
            summary.add(KernelEvent {
                subject: (1, CString::new(name).unwrap()),
                flags,
                cookie: if is_rename { 7 } else { 0 },
            });
        }
        summary
    }

    #[test]
    fn a_save_by_rename_is_followed() {
        let mut summary = after(&[
            (ReadFlags::CREATE, "a~"),
            (ReadFlags::MOVED_FROM, "a~"),
            (ReadFlags::MOVED_TO, "a"),
        ]);
        assert_eq!(summary.touched, [1].into());
        assert_eq!(summary.new_files, [(1, c"a".to_owned())].into());
        summary.new_files.clear();
        assert_eq!(summary.unexamined().count(), 0);
    }

    #[test]
    fn a_new_file_that_goes_too_soon_is_noted() {
        for (case, next) in [
            ("removed", ReadFlags::DELETE),
            ("moved out of the tree", ReadFlags::MOVED_FROM),
            ("replaced", ReadFlags::MOVED_TO),
        ] {
            let mut summary = after(&[CREATE_A, (next, "a")]);
            summary.new_files.clear();
            assert_eq!(summary.unexamined().count(), 1, "{case}");
        }
    }

    #[test]
    fn an_overflow_is_noted() {
        assert!(after(&[CREATE_A, (ReadFlags::QUEUE_OVERFLOW, "")]).lost_events);
    }
}
