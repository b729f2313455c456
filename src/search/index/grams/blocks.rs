//! Which columns stand for a file, and where its blocks end.

use std::ops::Range;

use crate::search::index::wire::{FieldReader, put_u32, put_u64};

/// Neighbouring columns of one segment. Small files share a column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ColumnRange {
    /// The id of the segment.
    pub segment: u64,
    pub range: Range<u32>,
}

impl ColumnRange {
    fn read(fields: &mut FieldReader) -> Option<Self> {
        Some(Self {
            segment: fields.u64()?,
            range: fields.u32()?..fields.u32()?,
        })
    }

    fn write(&self, bytes: &mut Vec<u8>) {
        put_u64(bytes, self.segment);
        put_u32(bytes, self.range.start);
        put_u32(bytes, self.range.end);
    }

    /// Stores the columns of a folder's files, with neighbours joined into runs.
    pub fn encode_runs(files: impl Iterator<Item = Self>) -> Vec<u8> {
        let mut runs: Vec<Self> = Vec::new();
        for next in files {
            match runs.last_mut() {
                Some(run) if run.is_continued_by(&next) => {
                    run.range.end = run.range.end.max(next.range.end);
                }
                _ => runs.push(next),
            }
        }
        let mut bytes = Vec::new();
        for run in runs {
            run.write(&mut bytes);
        }
        bytes
    }

    /// The runs that [`encode_runs`](Self::encode_runs) stored.
    pub fn decode_runs(bytes: &[u8]) -> impl Iterator<Item = Self> {
        let mut fields = FieldReader(bytes);
        std::iter::from_fn(move || Self::read(&mut fields))
    }

    fn is_continued_by(&self, next: &Self) -> bool {
        self.segment == next.segment
            && (self.range.start..=self.range.end).contains(&next.range.start)
    }
}

/// The size of a block, which ends at the end of a line.
#[derive(Clone, Copy, Debug)]
pub struct BlockSize {
    pub bytes: u32,
    pub lines: u32,
}

/// The blocks of one file, one to a column.
#[derive(Debug)]
pub struct FileBlocks<'a> {
    pub columns: ColumnRange,
    /// The stored size of each block but the last.
    sizes: &'a [u8],
}

impl<'a> FileBlocks<'a> {
    /// Stores a file's blocks. With no `sizes`, the file can only be scanned whole.
    pub(super) fn encode(columns: &ColumnRange, sizes: &[BlockSize]) -> Vec<u8> {
        let mut bytes = Vec::new();
        columns.write(&mut bytes);
        for size in sizes {
            put_u32(&mut bytes, size.bytes);
            put_u32(&mut bytes, size.lines);
        }
        bytes
    }

    pub fn decode(bytes: &'a [u8]) -> Option<Self> {
        let mut fields = FieldReader(bytes);
        Some(Self {
            columns: ColumnRange::read(&mut fields)?,
            sizes: fields.0,
        })
    }

    /// Whether some blocks of the file can be read without the others.
    pub fn is_divided(&self) -> bool {
        !self.sizes.is_empty()
    }

    /// The size of each block but the last.
    pub fn sizes(&self) -> impl Iterator<Item = BlockSize> {
        let mut fields = FieldReader(self.sizes);
        std::iter::from_fn(move || {
            Some(BlockSize {
                bytes: fields.u32()?,
                lines: fields.u32()?,
            })
        })
    }
}
