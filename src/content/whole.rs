//! Loading all of a file, for the readers that cannot take it line by line.

use std::fmt::Display;

use memmap2::Mmap;

use super::pdf::Pdf;
use super::source::{LARGEST_LOADED, Source};
use crate::error::{About, Result};

/// Above this, copying a file costs more than reading a page of it.
const SMALLEST_MAPPED: u64 = 32 << 20;

/// All of a file.
pub enum Bytes {
    Loaded(Vec<u8>),
    Mapped(Mmap),
}

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        match self {
            Self::Loaded(bytes) => bytes,
            Self::Mapped(map) => map,
        }
    }
}

impl Source {
    #[expect(unsafe_code)]
    pub fn whole_bytes(&self, name: impl Display) -> Result<Bytes> {
        match self.file().filter(|_| self.size() >= Some(SMALLEST_MAPPED)) {
            // SAFETY: the map is read-only and its readers take any bytes as untrusted. As with every
            // mapped file, another process that truncates it during the call can end this one.
            Some(file) => unsafe { Mmap::map(file) }.map(Bytes::Mapped).about(name),
            None => self
                .load(self.bytes_from(0), LARGEST_LOADED, name)
                .map(Bytes::Loaded),
        }
    }

    pub fn pdf(&self, name: impl Display) -> Result<Pdf> {
        Pdf::open(self.whole_bytes(&name)?, name)
    }
}
