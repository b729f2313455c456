//! What the index knows about one entry of a folder.

use std::borrow::Cow;
use std::ops::Range;

use super::stamp::Stamp;
use super::wire::{Fields, put_u32s};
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
pub type FolderId = u32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record<'a> {
    pub name: Cow<'a, [u8]>,
    pub kind: Kind,
    pub standing: Standing<'a>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Standing<'a> {
    /// The index cannot speak for it: it is unreadable, say, or UTF-16, or a link.
    Unknown,
    /// A file that a later update is to read.
    Pending,
    Ignored,
    /// An ignored file of ignore rules, which still bears on its neighbours.
    IgnoredRules(Stamp),
    Folder(FolderId),
    Binary(Stamp),
    Text(Stamp, Columns, Cuts<'a>),
}

/// Neighbouring columns of one of the catalog's segments. Small files share a column.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Columns {
    pub segment: u32,
    pub range: Range<u32>,
}

impl Columns {
    pub fn read(fields: &mut Fields) -> Option<Self> {
        Some(Self {
            segment: fields.u32()?,
            range: fields.u32()?..fields.u32()?,
        })
    }

    pub fn write(&self, bytes: &mut Vec<u8>) {
        put_u32s(bytes, [self.segment, self.range.start, self.range.end]);
    }
}

/// The bytes and lines in each of a file's blocks but the last. Empty if it must be scanned whole.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cuts<'a>(Cow<'a, [u8]>);

impl Cuts<'_> {
    /// `None` if the block is too large to describe.
    pub fn push(&mut self, bytes: u64, lines: u64) -> Option<()> {
        put_u32s(
            self.0.to_mut(),
            [bytes.try_into().ok()?, lines.try_into().ok()?],
        );
        Some(())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (u64, u64)> {
        let mut fields = Fields(&self.0);
        std::iter::from_fn(move || Some((fields.u32()?.into(), fields.u32()?.into())))
    }
}

impl Standing<'_> {
    pub fn is_ignored(&self) -> bool {
        matches!(self, Self::Ignored | Self::IgnoredRules(_))
    }

    pub fn stamp(&self) -> Option<Stamp> {
        match self {
            Self::IgnoredRules(stamp) | Self::Binary(stamp) | Self::Text(stamp, ..) => Some(*stamp),
            _ => None,
        }
    }
}

impl<'a> Record<'a> {
    pub(super) fn read(fields: &mut Fields<'a>) -> Option<Self> {
        let [kind, standing, low, high] = fields.array()?;
        let name = fields.bytes(u16::from_le_bytes([low, high]).into())?;
        let standing = match standing {
            0 => Standing::Unknown,
            1 => Standing::Pending,
            2 => Standing::Ignored,
            3 => Standing::Folder(fields.u32()?),
            4 => Standing::Binary(Stamp(fields.u64()?)),
            5 => {
                let (stamp, columns, length) = (
                    Stamp(fields.u64()?),
                    Columns::read(fields)?,
                    fields.usize()?,
                );
                Standing::Text(stamp, columns, Cuts(fields.bytes(length)?.into()))
            }
            6 => Standing::IgnoredRules(Stamp(fields.u64()?)),
            _ => return None,
        };
        // A name is opened from its folder's handle, so it must not be able to lead elsewhere.
        let is_name = !matches!(name, b"" | b"." | b"..") && !name.contains(&b'/');
        is_name.then_some(Self {
            name: name.into(),
            kind: *KINDS.get(usize::from(kind))?,
            standing,
        })
    }

    pub(super) fn write(&self, bytes: &mut Vec<u8>) {
        let standing = match self.standing {
            Standing::Unknown => 0,
            Standing::Pending => 1,
            Standing::Ignored => 2,
            Standing::Folder(_) => 3,
            Standing::Binary(_) => 4,
            Standing::Text(..) => 5,
            Standing::IgnoredRules(_) => 6,
        };
        bytes.extend([
            KINDS.iter().take_while(|&&kind| kind != self.kind).count() as u8,
            standing,
        ]);
        bytes.extend((self.name.len() as u16).to_le_bytes());
        bytes.extend_from_slice(&self.name);
        bytes.extend(
            self.standing
                .stamp()
                .into_iter()
                .flat_map(|stamp| stamp.0.to_le_bytes()),
        );
        match &self.standing {
            Standing::Folder(id) => put_u32s(bytes, [*id]),
            Standing::Text(_, columns, cuts) => {
                columns.write(bytes);
                put_u32s(bytes, [cuts.0.len() as u32]);
                bytes.extend_from_slice(&cuts.0);
            }
            _ => {}
        }
    }
}

/// The record called `name` among a folder's, which are in order of name.
pub fn named<'r, 'a>(records: &'r [Record<'a>], name: &[u8]) -> Option<&'r Record<'a>> {
    records.get(
        records
            .binary_search_by(|record| record.name[..].cmp(name))
            .ok()?,
    )
}
