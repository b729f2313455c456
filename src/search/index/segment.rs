//! A file of signatures, written once.
//!
//! Each block's signature is a column, and the file is stored by rows: a query reads only the few
//! rows of its grams. Columns come in slabs, which bounds what a writer holds in memory.

use std::fs::File;
use std::io::{self, Write};
use std::ops::{BitAnd, BitOr};
use std::os::unix::fs::FileExt;

use super::grams::{ROWS, Signature};
use super::query::Query;
use super::wire::{self, CHECKSUM_LENGTH};
use crate::workspace::{Dir, random_id};

/// The columns in every slab but the last.
pub const SLAB: u32 = 4096;
const SLAB_BYTES: usize = SLAB as usize / 8;

/// A bit for each column of a slab.
pub type Bits = [u8; SLAB_BYTES];

/// A segment's bytes, in a file or in memory.
pub trait Source {
    fn fill(&self, buffer: &mut [u8], offset: u64) -> Option<()>;
}

/// Scattered small reads cost far less than the page faults of a mapping.
impl Source for File {
    fn fill(&self, buffer: &mut [u8], offset: u64) -> Option<()> {
        self.read_exact_at(buffer, offset).ok()
    }
}

impl Source for [u8] {
    fn fill(&self, buffer: &mut [u8], offset: u64) -> Option<()> {
        buffer.copy_from_slice(self.get(offset.try_into().ok()?..)?.get(..buffer.len())?);
        Some(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Segment {
    pub id: u64,
    pub columns: u32,
}

impl Segment {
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

    fn offset(self, slab: u32, row: usize) -> u64 {
        let earlier_slabs = u64::from(slab) * (ROWS * (SLAB_BYTES + CHECKSUM_LENGTH)) as u64;
        earlier_slabs + (wire::preamble().len() + row * (self.width(slab) + CHECKSUM_LENGTH)) as u64
    }

    fn row(self, source: &(impl Source + ?Sized), slab: u32, row: usize) -> Option<Bits> {
        let (mut sealed, mut bits) = ([0; SLAB_BYTES + CHECKSUM_LENGTH], [0; SLAB_BYTES]);
        let (width, offset) = (self.width(slab), self.offset(slab, row));
        let sealed = &mut sealed[..width + CHECKSUM_LENGTH];
        source.fill(sealed, offset)?;
        bits[..width].copy_from_slice(wire::unseal(sealed, self.id ^ offset)?);
        Some(bits)
    }

    /// The columns of `slab` that meet `query`; `None` if a row that bears on that is damaged.
    pub fn select(self, source: &(impl Source + ?Sized), slab: u32, query: &Query) -> Option<Bits> {
        match query {
            Query::Row(row) => self.row(source, slab, usize::from(*row)),
            Query::All(parts) => parts.iter().try_fold([u8::MAX; SLAB_BYTES], |left, part| {
                if left == [0; SLAB_BYTES] {
                    Some(left)
                } else {
                    Some(join(left, &self.select(source, slab, part)?, u8::bitand))
                }
            }),
            Query::Any(choices) => choices.iter().try_fold([0; SLAB_BYTES], |left, choice| {
                Some(join(left, &self.select(source, slab, choice)?, u8::bitor))
            }),
        }
    }

    pub fn is_intact(self, source: &(impl Source + ?Sized)) -> bool {
        (0..self.slabs()).all(|slab| (0..ROWS).all(|row| self.row(source, slab, row).is_some()))
    }
}

fn join(mut left: Bits, right: &Bits, operation: impl Fn(u8, u8) -> u8) -> Bits {
    left.iter_mut()
        .zip(right)
        .for_each(|(left, &right)| *left = operation(*left, right));
    left
}

pub struct SegmentWriter {
    file: File,
    segment: Segment,
    /// The open slab: for each 64 of its columns, a word for each row.
    groups: Vec<Vec<u64>>,
    /// That of the next column.
    pub signature: Signature,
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
            signature: Signature::new(),
        })
    }

    /// The segment, with the columns that are complete.
    pub fn so_far(&self) -> Segment {
        self.segment
    }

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
        let (slab, mut bytes) = (self.segment.slabs() - 1, Vec::new());
        for row in 0..ROWS {
            let start = bytes.len();
            self.groups
                .iter()
                .for_each(|group| bytes.extend(group[row].to_le_bytes()));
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
