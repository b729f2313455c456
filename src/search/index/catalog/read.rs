//! Reading a catalog in place.

use std::ops::{Deref, Range};

use super::record::{EntryRecord, FolderNumber};
use super::summary::FolderSummary;
use crate::search::index::wire::{self, CHECKSUM_LENGTH, FieldReader};

/// A catalog whose head is sound, in the bytes `B`.
#[derive(Debug)]
pub struct Catalog<B> {
    bytes: B,
    /// No two catalogs have the same.
    pub id: u64,
    pub text_files: u32,
    /// Where the parts of the head lie.
    attachment: Range<usize>,
    summaries: Range<usize>,
    folder_attachments: Range<usize>,
}

impl<B: Deref<Target = [u8]>> Catalog<B> {
    /// `None` unless `bytes` start with a sound head of this version.
    pub fn read(bytes: B) -> Option<Self> {
        let mut fields = FieldReader(bytes.strip_prefix(&wire::preamble())?);
        let id = fields.u64()?;
        let text_files = fields.u32()?;
        let mut next_part = || {
            let length = fields.counted()?.len();
            let end = bytes.len() - fields.0.len();
            Some(end - length..end)
        };
        let attachment = next_part()?;
        let summaries = next_part()?;
        let folder_attachments = next_part()?;
        wire::unseal(bytes.get(..folder_attachments.end + CHECKSUM_LENGTH)?, 0)?;
        Some(Self {
            bytes,
            id,
            text_files,
            attachment,
            summaries,
            folder_attachments,
        })
    }

    /// The attachment of the whole tree.
    pub fn attachment(&self) -> &[u8] {
        &self.bytes[self.attachment.clone()]
    }

    /// The number of folders.
    pub fn folders(&self) -> FolderNumber {
        (self.summaries.len() / FolderSummary::LENGTH) as FolderNumber
    }

    pub fn summary(&self, folder: FolderNumber) -> Option<FolderSummary> {
        let mut stored = self.bytes[self.summaries.clone()].chunks_exact(FolderSummary::LENGTH);
        let summary = FolderSummary::read(&mut FieldReader(stored.nth(folder as usize)?))?;
        if summary.end <= folder || summary.end > self.folders() {
            return None;
        }
        Some(summary)
    }

    pub fn folder_attachment(&self, folder: &FolderSummary) -> Option<&[u8]> {
        self.bytes[self.folder_attachments.clone()].get(folder.attachment.clone())
    }

    /// A folder's entries in order of name; `None` if they are damaged.
    pub fn records(&self, folder: FolderNumber) -> Option<Vec<EntryRecord<'_>>> {
        let summary = self.summary(folder)?;
        let after_head = &self.bytes[self.folder_attachments.end + CHECKSUM_LENGTH..];
        let sealed = after_head.get(summary.records)?;
        let mut fields = FieldReader(wire::unseal(sealed, self.id ^ u64::from(folder))?);
        let mut records = Vec::with_capacity(fields.0.len() / 32);
        while !fields.0.is_empty() {
            let record = EntryRecord::read(&mut fields)?;
            if let Some(inner) = record.state.folder()
                && !(folder + 1..summary.end).contains(&inner)
            {
                return None;
            }
            records.push(record);
        }
        Some(records)
    }
}
