//! Loading all of a file, for the readers that cannot take it line by line.

use std::fmt::Display;
use std::io::Read;
use std::path::Path;

use bstr::ByteVec;
use memmap2::Mmap;

use super::lines::Source;
use super::pdf::Pdf;
use super::syntax::{MAX_SOURCE_BYTES, Outline};
use crate::error::{About, Code, Result};
use crate::output::{Name, units};

/// The most that is copied into memory.
const LARGEST_LOADED: u64 = 512 << 20;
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

    pub fn whole_text(&self, name: impl Display) -> Result<String> {
        self.load(self.text_from(0), LARGEST_LOADED, name)
            .map(ByteVec::into_string_lossy)
    }

    pub fn pdf(&self, name: impl Display) -> Result<Pdf> {
        Pdf::open(self.whole_bytes(&name)?, name)
    }

    /// Whether the file is in a language that has outlines.
    pub fn has_outline(&self) -> bool {
        let first_line = self.start().get(..128).unwrap_or(self.start());
        Outline::supports(self.path(), &String::from_utf8_lossy(first_line)) && !self.is_binary()
    }

    /// `shown` is the file's path as the caller knows it.
    pub fn outline(&self, shown: &Path) -> Result<Outline> {
        if !self.has_outline() {
            return Err(Outline::unsupported(shown));
        }
        let text = self.load(self.text_from(0), MAX_SOURCE_BYTES as u64, Name::of(shown))?;
        // A link may be named otherwise than its target, whose name tells the language.
        let path = if shown.extension() == self.path().extension() {
            shown
        } else {
            self.path()
        };
        Outline::of(path, &String::from_utf8_lossy(&text))
    }

    fn load(&self, content: impl Read, limit: u64, name: impl Display) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if self.size() > Some(limit)
            || content
                .take(limit + 1)
                .read_to_end(&mut bytes)
                .about(&name)? as u64
                > limit
        {
            return Err(Code::TooLarge.error(format!(
                "{name} is above the {} that can be parsed",
                units::size(limit)
            )));
        }
        Ok(bytes)
    }
}
