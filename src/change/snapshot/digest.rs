//! The size and hash that stand for a file's bytes.

use std::io::{self, ErrorKind, Read, Write};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use crate::content::text::Tag;

/// Stands for a file's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FileDigest {
    pub size: u64,
    /// XXH3-64; zero where the file was only listed.
    pub hash: u64,
}

impl FileDigest {
    pub fn of(bytes: &[u8]) -> Self {
        Self {
            size: bytes.len() as u64,
            hash: xxh3_64(bytes),
        }
    }

    /// Reads `from` to its end, which is expected after about `size_hint` bytes.
    pub fn of_reader(from: impl Read, size_hint: u64) -> io::Result<Self> {
        Self::of_copy(from, &mut io::sink(), size_hint)
    }

    /// Like [`of_reader`](Self::of_reader), and writes the bytes to `to`.
    pub fn of_copy(mut from: impl Read, to: &mut dyn Write, size_hint: u64) -> io::Result<Self> {
        let mut buffer = vec![0; size_hint.clamp(512, 256 << 10) as usize];
        let mut hasher = Xxh3Default::new();
        let mut size = 0;
        loop {
            let count = match from.read(&mut buffer) {
                Ok(0) => break,
                Ok(count) => count,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => return Err(error),
            };
            hasher.update(&buffer[..count]);
            to.write_all(&buffer[..count])?;
            size += count as u64;
        }
        let hash = hasher.digest();
        Ok(Self { size, hash })
    }

    pub fn tag(self) -> Tag {
        Tag::from_hash(self.hash)
    }
}
