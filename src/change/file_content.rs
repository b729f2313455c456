//! What a file holds before or after a change.

use std::borrow::Cow;

use super::journal::ByteSource;
use super::snapshot::{FileDigest, SnapshotEntry, SnapshotNode};
use super::text::Document;
use crate::content::text::{Form, SNIFF_LENGTH, Tag};
use crate::workspace::Place;

/// One side of a change. A file's bytes are read only when they are asked for.
#[derive(Clone, Debug)]
pub enum FileContent {
    Absent,
    /// A folder, or a file that the change does not read.
    Unread,
    Link(Vec<u8>),
    File {
        digest: FileDigest,
        source: ByteSource,
    },
}

impl FileContent {
    /// The content of one entry of a snapshot whose files are in `source`.
    pub(super) fn of(entry: &SnapshotEntry, source: &ByteSource) -> Self {
        match (&entry.node, source) {
            (SnapshotNode::Link(target), _) => Self::Link(target.0.clone()),
            (SnapshotNode::Folder | SnapshotNode::Special, _) | (_, ByteSource::None) => {
                Self::Unread
            }
            (SnapshotNode::File(digest), _) => Self::File {
                digest: *digest,
                source: source.of_entry(entry),
            },
        }
    }

    pub(super) fn in_memory(bytes: Vec<u8>) -> Self {
        Self::File {
            digest: FileDigest::of(&bytes),
            source: ByteSource::Memory(bytes.into()),
        }
    }

    /// Whether both are known to be equal.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Absent, Self::Absent) => true,
            (Self::Link(ours), Self::Link(theirs)) => ours == theirs,
            (Self::File { digest: ours, .. }, Self::File { digest: theirs, .. }) => ours == theirs,
            _ => false,
        }
    }

    pub(super) fn tag(&self) -> Option<Tag> {
        match self {
            Self::File { digest, .. } => Some(digest.tag()),
            Self::Absent | Self::Unread | Self::Link(_) => None,
        }
    }

    /// The bytes as they are stored, if there are at most `largest`. What is absent is empty, and a
    /// link is one line that holds its target.
    pub fn bytes(&self, largest: u64) -> Option<Vec<u8>> {
        match self {
            Self::Absent => Some(Vec::new()),
            Self::Unread => None,
            Self::Link(target) => Some([target, &b"\n"[..]].concat()),
            Self::File { digest, .. } if digest.size > largest => None,
            Self::File { digest, source } => source.read(*digest, &"").ok(),
        }
    }

    /// The size of a file; 0 for anything else.
    pub fn size(&self) -> u64 {
        match self {
            Self::File { digest, .. } => digest.size,
            Self::Absent | Self::Unread | Self::Link(_) => 0,
        }
    }

    /// As much of a file's start as tells its kind.
    pub fn start(&self) -> Vec<u8> {
        let Self::File { digest, source } = self else {
            return Vec::new();
        };
        let mut start = vec![0; SNIFF_LENGTH];
        let mut unfilled = &mut start[..];
        // The copy fails once the buffer is full, which is what stops it.
        let _ = source.copy(*digest, &mut unfilled, &"");
        let length = SNIFF_LENGTH - unfilled.len();
        start.truncate(length);
        start
    }

    /// The text, decoded, of the file at `place`; `None` if it is binary, unread or above `largest`.
    pub fn text(&self, place: &Place, largest: u64) -> Option<Cow<'_, [u8]>> {
        if let Self::File {
            source: ByteSource::Memory(bytes),
            ..
        } = self
            && self.size() <= largest
        {
            let form = Form::of(bytes, None);
            if form.is_utf8() && !form.is_binary(place.path(), bytes) {
                return Some(Cow::Borrowed(&bytes[form.bom..]));
            }
        }
        let document = Document::decode(place.path(), self.bytes(largest)?, None)?;
        Some(Cow::Owned(document.draft.into_text()))
    }

    /// The [`text`](Self::text), or where that cannot be had, the [`start`](Self::start).
    pub fn text_or_start(&self, place: &Place, largest: u64) -> Cow<'_, [u8]> {
        self.text(place, largest)
            .unwrap_or_else(|| Cow::Owned(self.start()))
    }
}
