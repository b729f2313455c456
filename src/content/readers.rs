//! The readers through which a source gives its bytes.

use std::fs::File;
use std::io::{self, BufRead, Read};
use std::ops::Range;
use std::os::unix::fs::FileExt;

use super::buffer::ReadBuffer;
use super::text::SNIFF_LENGTH;

/// How much is read at a time: small enough to stay in the processor's cache.
pub const CHUNK: usize = 128 * 1024;

/// Starts unpacking from the beginning.
pub type Unpacker = Box<dyn Fn() -> io::Result<Box<dyn Read + Send>> + Send>;

/// Gives text with a newline for each carriage return.
pub struct CrAsNewline<R>(pub R);

impl<R: Read> Read for CrAsNewline<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        for byte in &mut buffer[..length] {
            if *byte == b'\r' {
                *byte = b'\n';
            }
        }
        Ok(length)
    }
}

/// Reads a file from an offset of its own, so that several readers can share the file.
pub struct OffsetReader<'a> {
    file: &'a File,
    offset: u64,
    buffer: ReadBuffer,
    unread: Range<usize>,
}

impl<'a> OffsetReader<'a> {
    pub fn new(file: &'a File, offset: u64, size: u64) -> Self {
        let left = size.saturating_sub(offset);
        let capacity = left.clamp(SNIFF_LENGTH as u64, CHUNK as u64);
        Self {
            file,
            offset,
            buffer: ReadBuffer::new(capacity as usize),
            unread: 0..0,
        }
    }
}

impl Read for OffsetReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}

impl BufRead for OffsetReader<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.unread.is_empty() {
            self.unread = 0..self.file.read_at(&mut self.buffer, self.offset)?;
            self.offset += self.unread.len() as u64;
        }
        Ok(&self.buffer[self.unread.clone()])
    }

    fn consume(&mut self, amount: usize) {
        self.unread.start += amount;
    }
}

/// Unpacks from the beginning at the first read, and passes over the bytes before `offset`.
pub struct UnpackingReader<'a> {
    open: &'a Unpacker,
    offset: u64,
    reader: Option<Box<dyn Read + Send>>,
}

impl<'a> UnpackingReader<'a> {
    pub fn new(open: &'a Unpacker, offset: u64) -> Self {
        Self {
            open,
            offset,
            reader: None,
        }
    }
}

impl Read for UnpackingReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(reader) = &mut self.reader {
            return reader.read(buffer);
        }
        let reader = self.reader.insert((self.open)()?);
        io::copy(&mut reader.take(self.offset), &mut io::sink())?;
        reader.read(buffer)
    }
}
