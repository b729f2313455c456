//! One file, as it is now and as it would be without a caller's changes.

use bstr::ByteSlice;

use super::merge::{LARGEST_MERGED, merge};
use crate::change::file_change::{Action, FileChange};
use crate::change::file_content::FileContent;
use crate::change::journal::ByteSource;
use crate::change::snapshot::{Detail, Snapshot, SnapshotEntry};
use crate::workspace::{Kind, Place, is_secret};

/// A file that the caller has changed.
pub struct TrackedFile {
    /// Where it is now, or would be.
    pub place: Place,
    /// What it is now.
    live: FileContent,
    live_mode: Option<u32>,
    /// What it was before the changes that have been taken back so far.
    then: FileContent,
    /// Its mode then, if one of those changes set it.
    pub then_mode: Option<u32>,
    /// What was appended to it, if it is too large to load.
    appended: Vec<u8>,
    /// It was moved by its own name, and not only with its folder.
    pub was_moved: bool,
    /// Somebody else changed the same lines, and their work could not be kept apart.
    pub is_mixed: bool,
}

impl TrackedFile {
    /// Whatever file or link is at `place` now.
    pub fn at(place: Place) -> Self {
        let mut file = Self::gone_from(place);
        if let Some(entry) = live_entry(&file.place) {
            file.live = FileContent::of(&entry, &ByteSource::Workspace(file.place.clone()));
            file.live_mode = Some(entry.mode);
            file.then = file.live.clone();
        }
        file
    }

    /// A file that no longer exists.
    pub fn gone_from(place: Place) -> Self {
        Self {
            place,
            live: FileContent::Absent,
            live_mode: None,
            then: FileContent::Absent,
            then_mode: None,
            appended: Vec::new(),
            was_moved: false,
            is_mixed: false,
        }
    }

    /// Takes back a change from `before` to `after`.
    pub fn unwrite(&mut self, before: FileContent, after: &FileContent) {
        let was_removed_since =
            matches!(self.then, FileContent::Absent) && !matches!(after, FileContent::Absent);
        if was_removed_since || self.then.is_same(&before) {
            return;
        }
        if self.then.is_same(after) {
            self.then = before;
        } else if let Some(merged) = self.merged(&before, after) {
            self.then = FileContent::in_memory(merged);
        } else {
            self.is_mixed = self.appended.is_empty();
            self.then = before;
        }
    }

    /// The file without that change, but with what others have changed since; `None` if they overlap.
    fn merged(&self, before: &FileContent, after: &FileContent) -> Option<Vec<u8>> {
        let bytes = |content: &FileContent| match content {
            FileContent::File { .. } => content.bytes(LARGEST_MERGED),
            _ => None,
        };
        merge(
            self.place.path(),
            &bytes(after)?,
            &bytes(&self.then)?,
            &bytes(before)?,
        )
    }

    /// Takes back the appending of `text` at `offset`.
    pub fn unappend(&mut self, text: &[u8], offset: usize) {
        let Some(mut bytes) = self.then.bytes(LARGEST_MERGED) else {
            self.appended = [text, &self.appended].concat();
            return;
        };
        let start = if bytes
            .get(offset..)
            .is_some_and(|rest| rest.starts_with(text))
        {
            Some(offset)
        } else {
            bytes.rfind(text)
        };
        if let Some(start) = start {
            bytes.drain(start..start + text.len());
            self.then = FileContent::in_memory(bytes);
        }
    }

    /// From the file as it was at `place_then` to the file now; `None` if they do not differ.
    pub fn into_change(self, place_then: Place) -> Option<FileChange> {
        let mut change = FileChange::new(self.place, Action::Update);
        if self.then_mode.is_some() && self.then_mode != self.live_mode {
            change.mode = self.live_mode;
        }
        change.shares_secret = is_secret(place_then.path());
        let has_moved = self.was_moved && place_then != change.place;
        match (&self.then, &self.live) {
            (FileContent::Absent, FileContent::Absent) => return None,
            (FileContent::Absent, _) => change.action = Action::Create,
            (_, FileContent::Absent) => {
                change.action = Action::Delete;
                change.place = place_then;
            }
            _ if has_moved => {
                change.action = Action::Move;
                change.from = Some(place_then);
            }
            _ => {}
        }
        change.tag = self.live.tag();
        if !self.appended.is_empty() && self.then.is_same(&self.live) {
            change.old = FileContent::Absent;
            change.new = FileContent::in_memory(self.appended);
            change.is_end_only = true;
            return Some(change);
        }
        if self.then.is_same(&self.live) && !has_moved && change.mode.is_none() {
            return None;
        }
        change.old = self.then;
        change.new = self.live;
        Some(change)
    }
}

/// The file or link at `place`.
fn live_entry(place: &Place) -> Option<SnapshotEntry> {
    if place.stat().ok()??.kind == Kind::Dir {
        return None;
    }
    Snapshot::take(place, Detail::Content).ok()?.entries.pop()
}
