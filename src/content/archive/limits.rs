//! What keeps a small file from unpacking without end, and the errors of unpacking.

use std::fmt::Display;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::error::{Code, Error};
use crate::units;

/// Any file may unpack to this much, all its members and layers together.
const ALWAYS_ALLOWED: u64 = 1 << 30;
/// Beyond that, it may unpack to this many times what was read of it. Logs reach about 30.
const MAX_RATIO: u64 = 100;
/// Starting a decoder counts as unpacking this much, so that countless empty streams end too.
const DECODER_COST: u64 = 4096;
/// The longest table of contents of a zip file, and the longest header of one member of a tar file.
const MAX_HEADER_BYTES: u64 = 32 << 20;

/// An error that keeps its code on the way through a reader. [`Error::io`] takes it out again.
pub fn fault(error: Error) -> io::Error {
    io::Error::other(error)
}

pub fn too_large(problem: impl Into<String>) -> io::Error {
    fault(Code::TooLarge.error(problem.into()))
}

/// A library's complaint about a file of this `kind`, unless it only passes on a failure from below.
pub fn damaged(kind: &str, cause: impl Into<io::Error>) -> io::Error {
    let cause = cause.into();
    let has_code = cause.get_ref().is_some_and(|inner| inner.is::<Error>());
    if has_code || cause.raw_os_error().is_some() {
        return cause;
    }
    invalid(format_args!("damaged {kind}: {cause}"))
}

pub(super) fn invalid(problem: impl Display) -> io::Error {
    fault(Code::InvalidInput.error(problem.to_string()))
}

/// Counts what is read from one file, and all that is unpacked from it.
pub(super) struct Meter {
    file_size: u64,
    read: AtomicU64,
    unpacked: AtomicU64,
}

impl Meter {
    pub fn new(file_size: u64) -> Self {
        Self {
            file_size,
            read: AtomicU64::new(0),
            unpacked: AtomicU64::new(0),
        }
    }

    pub fn add_read(&self, bytes: usize) {
        self.read.fetch_add(bytes as u64, Relaxed);
    }

    pub fn add_decoder(&self) -> io::Result<()> {
        self.add_unpacked(DECODER_COST)
    }

    /// Fails once the limit is passed.
    pub fn add_unpacked(&self, bytes: u64) -> io::Result<()> {
        self.unpacked.fetch_add(bytes, Relaxed);
        if self.is_spent() {
            return Err(too_large(format!(
                "unpacking stopped at the limit: over {}, and over {MAX_RATIO} times the packed size",
                units::size(ALWAYS_ALLOWED)
            )));
        }
        Ok(())
    }

    pub fn is_spent(&self) -> bool {
        // Members can share their data, and reading it again must not earn more room.
        let packed = self.read.load(Relaxed).min(self.file_size);
        self.unpacked.load(Relaxed) > ALWAYS_ALLOWED.max(packed.saturating_mul(MAX_RATIO))
    }
}

/// Bounds how much a library reads between two seeks, since it keeps all of that in memory.
pub(super) struct HeaderLimit<R> {
    inner: R,
    read_since_seek: u64,
}

impl<R> HeaderLimit<R> {
    pub fn new(inner: R) -> Self {
        Self {
            inner,
            read_since_seek: 0,
        }
    }
}

impl<R: Read> Read for HeaderLimit<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.read_since_seek > MAX_HEADER_BYTES {
            let limit = units::size(MAX_HEADER_BYTES);
            return Err(too_large(format!(
                "the archive's table of contents is above the limit of {limit}"
            )));
        }
        let count = self.inner.read(buffer)?;
        self.read_since_seek += count as u64;
        Ok(count)
    }
}

impl<R: Seek> Seek for HeaderLimit<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.read_since_seek = 0;
        self.inner.seek(to)
    }
}
