//! Writing a catalog.

use super::record::{EntryRecord, EntryState, FolderNumber};
use super::summary::{FolderContents, FolderSummary};
use crate::search::index::wire::{self, put_counted, put_u32, put_u64};
use crate::search::stamp::Stamp;
use crate::workspace::random_id;

/// A folder as an update found it.
#[derive(Debug)]
pub struct FolderListing<'a> {
    pub stamp: Stamp,
    /// The fingerprint of the ignore rules in force in it.
    pub rules: u64,
    /// The first folder after it that is not below it.
    pub end: FolderNumber,
    pub records: Vec<EntryRecord<'a>>,
    pub attachment: Vec<u8>,
}

/// The bytes of a new catalog of `folders`, which are in the order of a walk.
pub fn write_catalog(attachment: &[u8], folders: &[FolderListing]) -> Vec<u8> {
    let id = random_id();
    let mut text_files = 0;
    let mut summaries = Vec::new();
    let mut folder_attachments = Vec::new();
    let mut records = Vec::new();
    for (number, folder) in (0..).zip(folders) {
        let attachment_start = folder_attachments.len();
        folder_attachments.extend_from_slice(&folder.attachment);

        let records_start = records.len();
        for record in &folder.records {
            record.write(&mut records);
            text_files += u32::from(matches!(record.state, EntryState::Text { .. }));
        }
        wire::seal(&mut records, records_start, id ^ number);

        let summary = FolderSummary {
            stamp: folder.stamp,
            rules: folder.rules,
            end: folder.end,
            holds: FolderContents::of(&folder.records),
            attachment: attachment_start..folder_attachments.len(),
            records: records_start..records.len(),
        };
        summary.write(&mut summaries);
    }

    let mut bytes = wire::preamble().to_vec();
    put_u64(&mut bytes, id);
    put_u32(&mut bytes, text_files);
    put_counted(&mut bytes, attachment);
    put_counted(&mut bytes, &summaries);
    put_counted(&mut bytes, &folder_attachments);
    wire::seal(&mut bytes, 0, 0);
    bytes.append(&mut records);
    bytes
}
