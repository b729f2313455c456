//! Reads a log in constant memory, though it may grow or shrink meanwhile.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;

use bstr::ByteSlice;

pub const BLOCK_BYTES: usize = 256 << 10;

/// The bytes in `range`, or as many of them as the file has.
pub fn read_range(file: &File, range: Range<u64>) -> io::Result<Vec<u8>> {
    let length =
        usize::try_from(range.end.saturating_sub(range.start)).map_err(io::Error::other)?;
    let mut bytes = vec![0; length];
    let filled = fill(file, &mut bytes, range.start)?;
    bytes.truncate(filled);
    Ok(bytes)
}

/// Reads from `offset` until the buffer is full or the file ends, and returns how much that was.
fn fill(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    let mut filled = 0;
    while filled < buffer.len() {
        let count = file.read_at(&mut buffer[filled..], offset + filled as u64)?;
        if count == 0 {
            break;
        }
        filled += count;
    }
    Ok(filled)
}

/// The start of the UTF-8 character that holds `text[index]`.
pub fn character_start(text: &[u8], index: usize) -> usize {
    let is_continuation = |at: usize| text.get(at).is_some_and(|byte| byte & 0xc0 == 0x80);
    let mut candidates = (index.saturating_sub(3)..=index).rev();
    candidates.find(|&at| !is_continuation(at)).unwrap_or(index)
}

/// A part of a file in blocks of whole lines. Only a line longer than a block is split.
pub struct LogBlocks<'a> {
    file: &'a File,
    unread: Range<u64>,
    buffer: Vec<u8>,
}

impl<'a> LogBlocks<'a> {
    pub fn new(file: &'a File, range: Range<u64>) -> Self {
        Self {
            file,
            unread: range,
            buffer: vec![0; BLOCK_BYTES],
        }
    }

    /// The next block, with its offset in the file.
    pub fn read(&mut self) -> io::Result<Option<(u64, &[u8])>> {
        let offset = self.unread.start;
        let wanted = self
            .unread
            .end
            .saturating_sub(offset)
            .min(BLOCK_BYTES as u64) as usize;
        let mut length = fill(self.file, &mut self.buffer[..wanted], offset)?;
        if length == 0 {
            return Ok(None);
        }
        if length == BLOCK_BYTES {
            length = match self.buffer.rfind_byte(b'\n') {
                Some(newline) => newline + 1,
                None => character_start(&self.buffer, BLOCK_BYTES - 1),
            };
        }
        self.unread.start += length as u64;
        Ok(Some((offset, &self.buffer[..length])))
    }
}
