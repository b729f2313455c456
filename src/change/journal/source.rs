//! Where the bytes that a digest stands for can be had.

use std::fmt::Display;
use std::io::{Read, Write};
use std::sync::Arc;

use super::record::ChangeRecord;
use crate::change::snapshot::{FileDigest, SnapshotEntry};
use crate::error::{About, Code, Error, Result};
use crate::workspace::Place;

/// The bytes of one file, or of the files of a snapshot. It is cheap to clone.
#[derive(Clone, Debug, Default)]
pub enum ByteSource {
    /// There are no files.
    #[default]
    None,
    Memory(Arc<Vec<u8>>),
    /// The file or folder at this place.
    Workspace(Place),
    Record(Arc<ChangeRecord>),
}

impl ByteSource {
    /// From the source of a snapshot, that of one of its entries.
    pub fn of_entry(&self, entry: &SnapshotEntry) -> Self {
        match self {
            Self::Workspace(top) => Self::Workspace(entry.place(top)),
            other => other.clone(),
        }
    }

    /// Writes one file's bytes to `to`, and fails if they are no longer those of `digest`.
    /// Errors in writing name `target`.
    pub fn copy(&self, digest: FileDigest, to: &mut dyn Write, target: &dyn Display) -> Result<()> {
        match self {
            Self::None => Err(Code::Io.error(format!("{target}: its content was not kept"))),
            Self::Memory(bytes) => to.write_all(bytes).about(target),
            Self::Record(record) => record.copy(digest, to).about(target),
            Self::Workspace(place) => {
                let root = place.root().dir();
                let file = root.open_file_below(place.relative()).about(place)?;
                // One byte more than is expected shows whether the file has grown.
                let bounded = file.take(digest.size + 1);
                if FileDigest::of_copy(bounded, to, digest.size).about(target)? != digest {
                    return Err(changed_meanwhile(place));
                }
                Ok(())
            }
        }
    }

    /// One file's bytes. Errors name `target`.
    pub fn read(&self, digest: FileDigest, target: &dyn Display) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.copy(digest, &mut bytes, target)?;
        Ok(bytes)
    }
}

/// The error for a file that is no longer what it was when this call read it.
pub fn changed_meanwhile(place: &Place) -> Error {
    Code::Stale
        .error(format!("{place} was changed by another program meanwhile"))
        .hint("read it again, then retry")
}
