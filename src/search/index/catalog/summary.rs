//! What the head of the catalog says about one folder.

use std::ops::Range;

use super::record::{EntryRecord, EntryState, FolderNumber};
use crate::search::ignore::RULE_FILES;
use crate::search::index::wire::{FieldReader, put_u32, put_u64};
use crate::search::stamp::Stamp;
use crate::workspace::Kind;

/// Enough about a folder to decide whether to enter it, without reading its records.
#[derive(Debug)]
pub struct FolderSummary {
    pub stamp: Stamp,
    /// The fingerprint of the ignore rules in force in it.
    pub rules: u64,
    /// The first folder after it that is not below it.
    pub end: FolderNumber,
    pub holds: FolderContents,
    /// Where its attachment lies among those of all folders.
    pub(super) attachment: Range<usize>,
    /// Where its records lie, counted from the end of the head.
    pub(super) records: Range<usize>,
}

/// The kinds of entry that a folder holds, besides indexed text and folders.
#[derive(Clone, Copy, Debug, Default)]
pub struct FolderContents {
    /// Something that a search must look at for itself.
    pub unknown: bool,
    pub ignored: bool,
    pub binary: bool,
    pub links: bool,
}

impl FolderContents {
    pub(super) fn of(records: &[EntryRecord]) -> Self {
        let mut holds = Self::default();
        for record in records {
            holds.unknown |= needs_a_look(record);
            holds.ignored |= record.state.is_ignored();
            holds.binary |= matches!(record.state, EntryState::Binary(_));
            holds.links |= record.kind == Kind::Symlink;
        }
        holds
    }
}

fn needs_a_look(record: &EntryRecord) -> bool {
    // A repository keeps its ignore rules and its index where no watcher looks.
    if *record.name == *b".git" {
        return true;
    }
    match record.state {
        EntryState::Ignored => record.kind == Kind::File && RULE_FILES.contains(&&*record.name),
        EntryState::Unknown | EntryState::Pending => matches!(record.kind, Kind::File | Kind::Dir),
        _ => false,
    }
}

impl FolderSummary {
    /// The bytes of a stored summary.
    pub(super) const LENGTH: usize = 44;

    pub(super) fn read(fields: &mut FieldReader) -> Option<Self> {
        let stamp = Stamp(fields.u64()?);
        let rules = fields.u64()?;
        let end = fields.u32()?;
        let [unknown, ignored, binary, links] = fields.array()?.map(|flag| flag != 0);
        let attachment = fields.length()?..fields.length()?;
        let records_start = usize::try_from(fields.u64()?).ok()?;
        let records_end = records_start.checked_add(fields.length()?)?;
        Some(Self {
            stamp,
            rules,
            end,
            holds: FolderContents {
                unknown,
                ignored,
                binary,
                links,
            },
            attachment,
            records: records_start..records_end,
        })
    }

    pub(super) fn write(&self, bytes: &mut Vec<u8>) {
        put_u64(bytes, self.stamp.0);
        put_u64(bytes, self.rules);
        put_u32(bytes, self.end);
        let holds = self.holds;
        bytes.extend([holds.unknown, holds.ignored, holds.binary, holds.links].map(u8::from));
        put_u32(bytes, self.attachment.start as u32);
        put_u32(bytes, self.attachment.end as u32);
        put_u64(bytes, self.records.start as u64);
        put_u32(bytes, self.records.len() as u32);
    }
}
