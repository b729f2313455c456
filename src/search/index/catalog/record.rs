//! What the catalog knows about one entry of a folder.

use std::borrow::Cow;

use crate::search::index::wire::{FieldReader, put_counted, put_u32, put_u64};
use crate::search::stamp::Stamp;
use crate::workspace::Kind;

/// In the order of their stored numbers.
const KINDS: [Kind; 6] = [
    Kind::File,
    Kind::Dir,
    Kind::Symlink,
    Kind::Fifo,
    Kind::Socket,
    Kind::Device,
];

/// Folders are numbered in the order of a walk, from 0 for the root.
pub type FolderNumber = u32;

/// One entry of a folder, as the last update found it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EntryRecord<'a> {
    pub name: Cow<'a, [u8]>,
    pub kind: Kind,
    pub state: EntryState<'a>,
}

/// How much the index knows about an entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EntryState<'a> {
    /// The index cannot speak for it: it is unreadable, say, or UTF-16, or a link.
    Unknown,
    /// A file that a later update is to read.
    Pending,
    Ignored,
    /// An ignored file of ignore rules, which still bears on its neighbours.
    IgnoredRules(Stamp),
    Folder(FolderNumber),
    Binary(Stamp),
    Text {
        stamp: Stamp,
        attachment: Cow<'a, [u8]>,
    },
}

impl EntryState<'_> {
    pub fn is_ignored(&self) -> bool {
        matches!(self, Self::Ignored | Self::IgnoredRules(_))
    }

    /// The stamp of a file on whose content the index depends.
    pub fn stamp(&self) -> Option<Stamp> {
        match self {
            Self::IgnoredRules(stamp) | Self::Binary(stamp) | Self::Text { stamp, .. } => {
                Some(*stamp)
            }
            _ => None,
        }
    }

    /// The attachment of a text file.
    pub fn attachment(&self) -> Option<&[u8]> {
        match self {
            Self::Text { attachment, .. } => Some(attachment),
            _ => None,
        }
    }

    /// The number of a folder that the catalog lists.
    pub fn folder(&self) -> Option<FolderNumber> {
        match self {
            Self::Folder(id) => Some(*id),
            _ => None,
        }
    }
}

impl<'a> EntryRecord<'a> {
    pub(super) fn read(fields: &mut FieldReader<'a>) -> Option<Self> {
        let [kind, state] = fields.array()?;
        let name_length = u16::from_le_bytes(fields.array()?);
        let name = fields.bytes(name_length.into())?;
        // A name is opened from its folder's handle, so it must not be able to lead elsewhere.
        if matches!(name, b"" | b"." | b"..") || name.contains(&b'/') {
            return None;
        }
        let state = match state {
            0 => EntryState::Unknown,
            1 => EntryState::Pending,
            2 => EntryState::Ignored,
            3 => EntryState::Folder(fields.u32()?),
            4 => EntryState::Binary(Stamp(fields.u64()?)),
            5 => EntryState::Text {
                stamp: Stamp(fields.u64()?),
                attachment: fields.counted()?.into(),
            },
            6 => EntryState::IgnoredRules(Stamp(fields.u64()?)),
            _ => return None,
        };
        Some(Self {
            name: name.into(),
            kind: *KINDS.get(usize::from(kind))?,
            state,
        })
    }

    pub(super) fn write(&self, bytes: &mut Vec<u8>) {
        let kind = KINDS.iter().take_while(|&&kind| kind != self.kind).count();
        let state = match self.state {
            EntryState::Unknown => 0,
            EntryState::Pending => 1,
            EntryState::Ignored => 2,
            EntryState::Folder(_) => 3,
            EntryState::Binary(_) => 4,
            EntryState::Text { .. } => 5,
            EntryState::IgnoredRules(_) => 6,
        };
        bytes.extend([kind as u8, state]);
        bytes.extend((self.name.len() as u16).to_le_bytes());
        bytes.extend_from_slice(&self.name);
        if let Some(id) = self.state.folder() {
            put_u32(bytes, id);
        }
        if let Some(stamp) = self.state.stamp() {
            put_u64(bytes, stamp.0);
        }
        if let Some(attachment) = self.state.attachment() {
            put_counted(bytes, attachment);
        }
    }
}

/// The record called `name` among a folder's, which are in order of name.
pub fn find_record<'r, 'a>(
    records: &'r [EntryRecord<'a>],
    name: &[u8],
) -> Option<&'r EntryRecord<'a>> {
    let position = records.binary_search_by(|record| record.name[..].cmp(name));
    records.get(position.ok()?)
}
