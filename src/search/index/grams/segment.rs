//! A file of signatures, written once.
//!
//! Each block's signature is a column, and the file is stored by rows: a query reads only the few
//! rows of its grams. Columns come in slabs, which bounds what a writer holds in memory.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::FileExt;

use super::query::GramQuery;
use super::signature::{BlockSignature, ROWS};
use crate::search::index::wire::{self, CHECKSUM_LENGTH, FieldReader, put_u32, put_u64};
use crate::workspace::{Dir, random_id};

/// The columns in every slab but the last.
pub const SLAB: u32 = 4096;
const SLAB_BYTES: usize = SLAB as usize / 8;

/// A bit for each column of a slab.
pub type SlabBits = [u8; SLAB_BYTES];

/// A segment's bytes, in a file or in memory.
pub trait SegmentBytes {
    /// Fills all of `buffer` from `offset` on.
    fn fill(&self, buffer: &mut [u8], offset: u64) -> Option<()>;
}

/// Scattered small reads cost far less than the page faults of a mapping.
impl SegmentBytes for File {
    fn fill(&self, buffer: &mut [u8], offset: u64) -> Option<()> {
        self.read_exact_at(buffer, offset).ok()
    }
}

impl SegmentBytes for [u8] {
    fn fill(&self, buffer: &mut [u8], offset: u64) -> Option<()> {
        buffer.copy_from_slice(self.get(offset.try_into().ok()?..)?.get(..buffer.len())?);
        Some(())
    }
}

/// What it takes to find and read a segment's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Segment {
    pub id: u64,
    pub columns: u32,
}

impl Segment {
    /// What the name of a segment's file starts with.
    pub const PREFIX: &str = "segment-";

    pub fn file_name(self) -> String {
        format!("{}{:016x}", Self::PREFIX, self.id)
    }

    pub fn slabs(self) -> u32 {
        self.columns.div_ceil(SLAB)
    }

    /// The bytes of a row of `slab`, without its checksum.
    fn width(self, slab: u32) -> usize {
        self.columns
            .saturating_sub(slab.saturating_mul(SLAB))
            .min(SLAB)
            .div_ceil(8) as usize
    }

    /// Where a row of `slab` starts in the file.
    fn offset(self, slab: u32, row: usize) -> u64 {
        let earlier_slabs = u64::from(slab) * (ROWS * (SLAB_BYTES + CHECKSUM_LENGTH)) as u64;
        earlier_slabs + (wire::preamble().len() + row * (self.width(slab) + CHECKSUM_LENGTH)) as u64
    }

    fn row(self, source: &(impl SegmentBytes + ?Sized), slab: u32, row: usize) -> Option<SlabBits> {
        let width = self.width(slab);
        let offset = self.offset(slab, row);
        let mut buffer = [0; SLAB_BYTES + CHECKSUM_LENGTH];
        let sealed = &mut buffer[..width + CHECKSUM_LENGTH];
        source.fill(sealed, offset)?;
        let mut bits = [0; SLAB_BYTES];
        bits[..width].copy_from_slice(wire::unseal(sealed, self.id ^ offset)?);
        Some(bits)
    }

    /// The columns of `slab` that meet `query`; `None` if a row that bears on that is damaged.
    pub fn select(
        self,
        source: &(impl SegmentBytes + ?Sized),
        slab: u32,
        query: &GramQuery,
    ) -> Option<SlabBits> {
        const NONE: SlabBits = [0; SLAB_BYTES];
        match query {
            GramQuery::Row(row) => self.row(source, slab, usize::from(*row)),
            GramQuery::All(parts) => {
                let mut selected = [u8::MAX; SLAB_BYTES];
                for part in parts {
                    if selected == NONE {
                        break;
                    }
                    for (bits, other) in selected.iter_mut().zip(&self.select(source, slab, part)?)
                    {
                        *bits &= other;
                    }
                }
                Some(selected)
            }
            GramQuery::Any(choices) => {
                let mut selected = NONE;
                for choice in choices {
                    for (bits, other) in
                        selected.iter_mut().zip(&self.select(source, slab, choice)?)
                    {
                        *bits |= other;
                    }
                }
                Some(selected)
            }
        }
    }

    /// Whether every row passes its checksum.
    pub fn is_intact(self, source: &(impl SegmentBytes + ?Sized)) -> bool {
        (0..self.slabs()).all(|slab| (0..ROWS).all(|row| self.row(source, slab, row).is_some()))
    }

    /// Stores the list of an index's segments.
    pub fn encode_list(segments: &[Self]) -> Vec<u8> {
        let mut bytes = Vec::new();
        for segment in segments {
            put_u64(&mut bytes, segment.id);
            put_u32(&mut bytes, segment.columns);
        }
        bytes
    }

    pub fn decode_list(bytes: &[u8]) -> Vec<Self> {
        let mut fields = FieldReader(bytes);
        let mut segments = Vec::new();
        while let (Some(id), Some(columns)) = (fields.u64(), fields.u32()) {
            segments.push(Self { id, columns });
        }
        segments
    }
}

/// Writes a new segment, column by column.
pub struct SegmentWriter {
    file: File,
    segment: Segment,
    /// The open slab: for each 64 of its columns, a word for each row.
    groups: Vec<Vec<u64>>,
    /// The signature of the next column.
    pub signature: BlockSignature,
}

impl SegmentWriter {
    pub fn create(dir: &Dir) -> io::Result<Self> {
        let segment = Segment {
            id: random_id(),
            columns: 0,
        };
        let mut file = dir.create_file(segment.file_name(), 0o600)?;
        file.write_all(&wire::preamble())?;
        Ok(Self {
            file,
            segment,
            groups: Vec::new(),
            signature: BlockSignature::new(),
        })
    }

    /// The segment, with the columns that are complete.
    pub fn so_far(&self) -> Segment {
        self.segment
    }

    /// Makes the signature so far a column, and starts the next.
    pub fn end_column(&mut self) -> io::Result<()> {
        let column = self.segment.columns % SLAB;
        let group = (column / u64::BITS) as usize;
        self.groups.resize_with(group + 1, || vec![0; ROWS]);
        self.signature
            .move_into(&mut self.groups[group], column % u64::BITS);
        self.segment.columns += 1;
        if column + 1 == SLAB {
            self.write_slab()
        } else {
            Ok(())
        }
    }

    pub fn finish(mut self) -> io::Result<Segment> {
        if !self.signature.is_empty() {
            self.end_column()?;
        }
        if !self.groups.is_empty() {
            self.write_slab()?;
        }
        Ok(self.segment)
    }

    fn write_slab(&mut self) -> io::Result<()> {
        const ROWS_PER_WRITE: usize = 512;
        let slab = self.segment.slabs() - 1;
        let mut bytes = Vec::new();
        for row in 0..ROWS {
            let start = bytes.len();
            for group in &self.groups {
                put_u64(&mut bytes, group[row]);
            }
            bytes.truncate(start + self.segment.width(slab));
            wire::seal(
                &mut bytes,
                start,
                self.segment.id ^ self.segment.offset(slab, row),
            );
            if (row + 1).is_multiple_of(ROWS_PER_WRITE) {
                self.file.write_all(&bytes)?;
                bytes.clear();
            }
        }
        self.groups.clear();
        Ok(())
    }
}
