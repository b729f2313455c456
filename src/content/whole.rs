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
    /// `name` is for the error.
    #[expect(unsafe_code)]
    pub fn whole_bytes(&self, name: impl Display) -> Result<Bytes> {
        if let Some(file) = self.file()
            && self.size() >= Some(SMALLEST_MAPPED)
        {
            // SAFETY: the map is read-only and its readers take any bytes as untrusted. As with every
            // mapped file, another process that truncates it during the call can end this one.
            return unsafe { Mmap::map(file) }.map(Bytes::Mapped).about(name);
        }
        let bytes = self.load(self.bytes_from(0), LARGEST_LOADED, name)?;
        Ok(Bytes::Loaded(bytes))
    }

    pub fn pdf(&self, name: impl Display) -> Result<Pdf> {
        Pdf::open(self.whole_bytes(&name)?, name)
    }
}
