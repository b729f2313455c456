//! The blocks of a file that may match, as text that the scanner reads like any other.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use super::record::Cuts;
use super::stamp::Stamp;
use crate::workspace::Meta;

/// Which parts of one version of a file to read.
#[derive(Debug)]
pub struct Excerpt {
    stamp: Stamp,
    passages: Vec<Passage>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Passage {
    /// The lines left out since the last passage.
    skipped_lines: u64,
    offset: u64,
    length: u64,
}

impl Excerpt {
    /// `wanted` says of each block whether it may match. The first is read in any case, since what a
    /// file is, such as a private key, is told by its start.
    pub(super) fn new(stamp: Stamp, cuts: &Cuts, wanted: impl Iterator<Item = bool>) -> Self {
        let (mut passages, mut next) = (Vec::<Passage>::new(), Passage::default());
        for ((length, lines), wanted) in cuts
            .iter()
            .chain([(u64::MAX, 0)])
            .zip(std::iter::once(true).chain(wanted.skip(1)))
        {
            match passages.last_mut() {
                _ if !wanted => next.skipped_lines += lines,
                Some(last) if next.skipped_lines == 0 => {
                    last.length = last.length.saturating_add(length)
                }
                _ => passages.push(Passage {
                    skipped_lines: std::mem::take(&mut next.skipped_lines),
                    length,
                    ..next
                }),
            }
            next.offset = next.offset.saturating_add(length);
        }
        Self { stamp, passages }
    }
}

/// The kernel cuts any read at about 2 GiB.
const LARGEST_READ: usize = 1 << 30;

/// A file in which the lines that cannot match may be empty. Every line keeps its number.
pub struct Abridged<'a> {
    file: File,
    current: Passage,
    later: &'a [Passage],
    /// On a local file system a read falls short only at the end, so no second one need confirm it.
    is_local: bool,
}

impl<'a> Abridged<'a> {
    pub fn new(file: File, excerpt: Option<&'a Excerpt>, is_local: bool) -> Self {
        // The file may have been replaced since the walk looked at it.
        match excerpt
            .filter(|excerpt| Meta::of(&file).is_ok_and(|meta| Stamp::of(&meta) == excerpt.stamp))
        {
            Some(excerpt) => Self {
                file,
                current: Passage::default(),
                later: &excerpt.passages,
                is_local,
            },
            None => Self {
                file,
                current: Passage {
                    length: u64::MAX,
                    ..Passage::default()
                },
                later: &[],
                is_local,
            },
        }
    }
}

impl Read for Abridged<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.current.length == 0 {
            let Some(next) = self.later.split_off_first() else {
                return Ok(0);
            };
            if next.offset > 0 {
                self.file.seek(SeekFrom::Start(next.offset))?;
            }
            self.current = *next;
        }
        if self.current.skipped_lines > 0 {
            let count = self.current.skipped_lines.min(buffer.len() as u64);
            buffer[..count as usize].fill(b'\n');
            self.current.skipped_lines -= count;
            return Ok(count as usize);
        }
        let read = (&self.file).take(self.current.length).read(buffer)?;
        let has_ended = self.is_local && read < buffer.len().min(LARGEST_READ);
        self.current.length = if has_ended {
            0
        } else {
            self.current.length - read as u64
        };
        Ok(read)
    }
}
