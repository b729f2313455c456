//! Reads a log in constant memory, though it may grow or shrink meanwhile.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;

use bstr::ByteSlice;

use super::screen::character_start;

pub const SIZE: usize = 256 << 10;

/// The bytes in `range`, or as many of them as there are.
pub fn read(file: &File, range: Range<u64>) -> io::Result<Vec<u8>> {
    let mut bytes =
        vec![0; usize::try_from(range.end.saturating_sub(range.start)).map_err(io::Error::other)?];
    let filled = fill(file, &mut bytes, range.start)?;
    bytes.truncate(filled);
    Ok(bytes)
}

fn fill(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    let mut filled = 0;
    while filled < buffer.len() {
        match file.read_at(&mut buffer[filled..], offset + filled as u64)? {
            0 => break,
            count => filled += count,
        }
    }
    Ok(filled)
}

/// A part of a file in blocks of whole lines. Only a line longer than a block is split.
pub struct Blocks<'a> {
    file: &'a File,
    rest: Range<u64>,
    buffer: Vec<u8>,
}

impl<'a> Blocks<'a> {
    pub fn new(file: &'a File, range: Range<u64>) -> Self {
        Self {
            file,
            rest: range,
            buffer: vec![0; SIZE],
        }
    }

    /// The next block, with its offset.
    pub fn read(&mut self) -> io::Result<Option<(u64, &[u8])>> {
        let offset = self.rest.start;
        let wanted = self.rest.end.saturating_sub(offset).min(SIZE as u64) as usize;
        let mut end = fill(self.file, &mut self.buffer[..wanted], offset)?;
        if end == SIZE {
            let last_character = || character_start(&self.buffer, SIZE - 1);
            end = self
                .buffer
                .rfind_byte(b'\n')
                .map_or_else(last_character, |newline| newline + 1);
        }
        self.rest.start += end as u64;
        Ok((end > 0).then(|| (offset, &self.buffer[..end])))
    }
}
