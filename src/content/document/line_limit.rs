//! A search holds a line at a time, and a tiny file can unpack to one endless line.

use std::io::{self, Read};

use crate::content::archive::too_large;
use crate::units;

const MAX_LINE_BYTES: usize = 64 << 20;

/// Fails at a line that is too long to hold.
pub(super) struct LineLimit<R> {
    inner: R,
    /// The length of the line that was being read last.
    line_bytes: usize,
}

impl<R> LineLimit<R> {
    pub fn new(inner: R) -> Self {
        Self {
            inner,
            line_bytes: 0,
        }
    }
}

impl<R: Read> Read for LineLimit<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer)?;
        self.line_bytes = match memchr::memrchr(b'\n', &buffer[..count]) {
            Some(newline) => count - newline,
            None => self.line_bytes + count,
        };
        if self.line_bytes > MAX_LINE_BYTES {
            let limit = units::size(MAX_LINE_BYTES as u64);
            return Err(too_large(format!(
                "it unpacks to a line above the limit of {limit}"
            )));
        }
        Ok(count)
    }
}
