//! What a plan holds for one path.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;

use crate::change::journal::{ByteSource, FolderStep, MoveStep, TailStep};
use crate::change::snapshot::{FileDigest, Snapshot, SnapshotEntry, SnapshotNode};
use crate::change::text::Diff;
use crate::content::text::Tag;
use crate::error::{About, Code, Result};
use crate::units;
use crate::workspace::{Meta, Place};

/// The largest file whose content can be changed. Any can be appended to.
pub const LARGEST_FILE: u64 = 1 << 30;

/// What is at one path, and what will be.
#[derive(Debug)]
pub(super) struct Slot {
    pub place: Place,
    /// What the file system said when `before` was read.
    pub seen: Option<Meta>,
    pub before: Snapshot,
    pub after: Snapshot,
    /// Of `after`.
    pub source: ByteSource,
    pub origin: ContentOrigin,
    /// `before` is only listed, and will not be kept.
    pub permanent: bool,
    /// Another program may be appending to the file, and must not be left with the old one.
    pub keeps_inode: bool,
    /// From the edits, where they tell it.
    pub diff: Option<Diff>,
    /// `after` is known to have no new syntax error.
    pub is_syntax_checked: bool,
    /// Where this file was, if it is moving by being made anew.
    pub moved_from: Option<Place>,
}

/// Where the new content of a slot comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ContentOrigin {
    /// The file itself, or the journal.
    Existing,
    /// The caller gave it, or a part of it.
    Authored,
    Copied,
}

impl Slot {
    /// A slot that changes nothing yet.
    pub fn new(place: &Place, seen: Option<Meta>, before: Snapshot) -> Self {
        Self {
            place: place.clone(),
            seen,
            after: before.clone(),
            before,
            source: ByteSource::Workspace(place.clone()),
            origin: ContentOrigin::Existing,
            permanent: false,
            keeps_inode: false,
            diff: None,
            is_syntax_checked: false,
            moved_from: None,
        }
    }

    pub fn set(&mut self, after: Snapshot, source: ByteSource, origin: ContentOrigin) {
        self.after = after;
        self.source = source;
        self.origin = origin;
        self.diff = None;
        self.is_syntax_checked = false;
    }

    pub fn is_changed(&self) -> bool {
        !self.before.same_content(&self.after) || !self.before.same_mode(&self.after)
    }

    /// Whether a file stays the same file, with other content or another mode.
    pub fn is_rewrite(&self) -> bool {
        match (self.before.file(), self.after.file()) {
            (Some(before), Some(after)) => before.inode == after.inode && after.mtime_ns.is_none(),
            _ => false,
        }
    }
}

/// A rename that needs no content.
#[derive(Debug)]
pub(super) struct PlannedMove {
    pub from: Place,
    pub to: Place,
    /// What the file system said of `from`.
    pub seen: Meta,
    pub step: MoveStep,
}

/// A folder to make or to remove.
#[derive(Debug)]
pub(super) struct PlannedFolder {
    pub place: Place,
    pub step: FolderStep,
}

/// Text to add to the end of a file, or to take off it.
#[derive(Debug)]
pub(super) struct PlannedTail {
    pub place: Place,
    /// What the file system said when the file was read.
    pub seen: Meta,
    pub step: TailStep,
    pub is_append: bool,
    /// Of the text.
    pub source: ByteSource,
    pub origin: ContentOrigin,
    /// The tag that the file will have, unless it is too large for one.
    pub tag: Option<Tag>,
}

/// A file as it was when it was read. Any thread may read one while the plan holds the lock.
#[derive(Debug)]
pub struct Original {
    pub(super) slot: Slot,
}

impl Original {
    pub fn read(place: &Place) -> Result<(Self, Vec<u8>)> {
        let (file, meta) = place.open_file()?;
        Self::read_from(place, &file, meta)
    }

    /// Like [`read`](Self::read), for a regular file that is open already.
    pub fn read_from(place: &Place, mut file: &File, meta: Meta) -> Result<(Self, Vec<u8>)> {
        require_size(place, meta.size)?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).about(place)?;
        let node = SnapshotNode::File(FileDigest::of(&bytes));
        let entry = SnapshotEntry::found(node, meta, Some(file));
        let slot = Slot::new(place, Some(meta), entry.into());
        Ok((Self { slot }, bytes))
    }

    pub fn place(&self) -> &Place {
        &self.slot.place
    }
}

/// A real path as plain bytes, which compare several times as fast as its parts.
pub(super) fn key(place: &Place) -> &OsStr {
    place.path().as_os_str()
}

pub(super) fn require_size(place: &Place, size: u64) -> Result<()> {
    if size <= LARGEST_FILE {
        return Ok(());
    }
    let size = units::size(size);
    let limit = units::size(LARGEST_FILE);
    Err(Code::TooLarge.error(format!(
        "{place} is {size}, above the limit of {limit} for a change"
    )))
}
