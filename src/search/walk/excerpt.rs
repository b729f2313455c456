//! The parts of a file that may match, as text that the scanner reads like any other.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use crate::search::stamp::Stamp;
use crate::workspace::Meta;

/// The kernel cuts any read at about 2 GiB.
const LARGEST_READ: usize = 1 << 30;

/// Which parts of one version of a file to read. It is built block by block, from the file's start.
#[derive(Debug)]
pub struct Excerpt {
    stamp: Stamp,
    spans: Vec<KeptSpan>,
    /// Where the next block starts.
    offset: u64,
    /// The lines left out since the last span.
    skipped_lines: u64,
}

/// A run of whole lines to read.
#[derive(Clone, Copy, Debug, Default)]
struct KeptSpan {
    /// The lines left out before it.
    skipped_lines: u64,
    offset: u64,
    length: u64,
}

impl Excerpt {
    /// An excerpt of the version of a file that has `stamp`.
    pub fn new(stamp: Stamp) -> Self {
        Self {
            stamp,
            spans: Vec::new(),
            offset: 0,
            skipped_lines: 0,
        }
    }

    /// The next `length` bytes are to be read.
    pub fn keep(&mut self, length: u64) {
        match self.spans.last_mut() {
            Some(last) if self.skipped_lines == 0 => {
                last.length = last.length.saturating_add(length);
            }
            _ => self.spans.push(KeptSpan {
                skipped_lines: self.skipped_lines,
                offset: self.offset,
                length,
            }),
        }
        self.skipped_lines = 0;
        self.offset = self.offset.saturating_add(length);
    }

    /// The next `length` bytes, which are `lines` whole lines, cannot match.
    pub fn skip(&mut self, length: u64, lines: u64) {
        self.skipped_lines += lines;
        self.offset = self.offset.saturating_add(length);
    }
}

/// A file in which the lines that cannot match may be empty. Every line keeps its number.
pub(super) struct AbridgedFile<'a> {
    file: File,
    current: KeptSpan,
    later: &'a [KeptSpan],
    /// On a local file system a read falls short only at the end, so no second one need confirm it.
    is_local: bool,
}

impl<'a> AbridgedFile<'a> {
    pub(super) fn new(file: File, excerpt: Option<&'a Excerpt>, is_local: bool) -> Self {
        let mut current = KeptSpan::default();
        // The file may have been replaced since the walk looked at it.
        let is_of =
            |excerpt: &Excerpt| Meta::of(&file).is_ok_and(|meta| excerpt.stamp.is_of(&meta));
        let later = match excerpt {
            Some(excerpt) if is_of(excerpt) => excerpt.spans.as_slice(),
            _ => {
                current.length = u64::MAX;
                &[]
            }
        };
        Self {
            file,
            current,
            later,
            is_local,
        }
    }
}

impl Read for AbridgedFile<'_> {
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
        if self.is_local && read < buffer.len().min(LARGEST_READ) {
            self.current.length = 0;
        } else {
            self.current.length -= read as u64;
        }
        Ok(read)
    }
}
