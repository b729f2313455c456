//! What the kernel's events say about the tree.
//!
//! A write is reported only to the folder through which it was made. So a new file has to be shown
//! to be no second link to an indexed one, or else a write could go unseen. Where that cannot be
//! shown, because it has gone again or lies in a new folder, all that is known is in doubt.

use std::collections::HashSet;
use std::ffi::CString;

use rustix::fs::inotify::ReadFlags;

/// The kernel's number for a watched folder.
pub type Watch = i32;

pub struct Event {
    pub watch: Watch,
    pub flags: ReadFlags,
    /// Joins the two halves of a rename.
    pub cookie: u32,
    pub name: CString,
}

#[derive(Debug, Default)]
pub struct Findings {
    pub touched: HashSet<Watch>,
    /// Where the new files are now.
    pub newborn: HashSet<(Watch, CString)>,
    /// New files between the halves of a rename.
    moving: HashSet<u32>,
    lost_track: bool,
}

impl Findings {
    pub fn note(
        &mut self,
        Event {
            watch,
            flags,
            cookie,
            name,
        }: Event,
    ) {
        self.touched.insert(watch);
        let (place, arrives) = (
            (watch, name),
            flags.intersects(ReadFlags::CREATE | ReadFlags::MOVED_TO),
        );
        if flags.intersects(ReadFlags::QUEUE_OVERFLOW | ReadFlags::UNMOUNT)
            // A folder's mode decides whether all below it can be read.
|| (flags.contains(ReadFlags::ISDIR) && (arrives || flags.contains(ReadFlags::ATTRIB)))
        {
            self.lost_track = true;
        } else if flags.contains(ReadFlags::MOVED_FROM) && self.newborn.remove(&place) {
            self.moving.insert(cookie);
        } else if (arrives || flags.contains(ReadFlags::DELETE)) && self.newborn.remove(&place) {
            self.lost_track = true;
        } else if flags.contains(ReadFlags::CREATE) || (arrives && self.moving.remove(&cookie)) {
            self.newborn.insert(place);
        }
    }

    /// Whether something may have changed that no event names.
    pub fn is_incomplete(&self) -> bool {
        self.lost_track || !self.moving.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(events: &[(ReadFlags, &str)]) -> Findings {
        let mut findings = Findings::default();
        for &(flags, name) in events {
            findings.note(Event {
                watch: 1,
                flags,
                cookie: 7,
                name: CString::new(name).unwrap(),
            });
        }
        findings
    }

    #[test]
    fn a_save_by_rename_is_followed() {
        let findings = after(&[
            (ReadFlags::CREATE, "a~"),
            (ReadFlags::MOVED_FROM, "a~"),
            (ReadFlags::MOVED_TO, "a"),
        ]);
        assert!(!findings.is_incomplete());
        assert_eq!(
            (findings.touched, findings.newborn),
            ([1].into(), [(1, c"a".to_owned())].into())
        );
    }

    #[test]
    fn an_overflow_or_an_unexamined_entry_leaves_doubt() {
        let created = (ReadFlags::CREATE, "a");
        for events in [
            &[(ReadFlags::MODIFY, "a"), (ReadFlags::QUEUE_OVERFLOW, "")][..],
            &[(ReadFlags::CREATE | ReadFlags::ISDIR, "d")],
            &[created, (ReadFlags::DELETE, "a")],
            &[created, (ReadFlags::MOVED_FROM, "a")],
            &[created, (ReadFlags::MOVED_TO, "a")],
        ] {
            assert!(after(events).is_incomplete(), "{events:?}");
        }
    }
}
