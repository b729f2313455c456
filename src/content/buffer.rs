//! A buffer for reading files into.

use std::ops::{Deref, DerefMut};

const ALIGNMENT: usize = 64;

/// Bytes that start on a cache line.
///
/// A large `Vec` starts 16 bytes into a page. On AMD's Zen processors the kernel copies to just
/// that offset five times slower than to any aligned one.
pub struct ReadBuffer {
    bytes: Vec<u8>,
    start: usize,
}

impl ReadBuffer {
    pub fn new(size: usize) -> Self {
        let mut bytes = vec![0; size + ALIGNMENT];
        let start = bytes.as_ptr().addr().wrapping_neg() % ALIGNMENT;
        bytes.truncate(start + size);
        Self { bytes, start }
    }
}

impl Deref for ReadBuffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[self.start..]
    }
}

impl DerefMut for ReadBuffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.bytes[self.start..]
    }
}
