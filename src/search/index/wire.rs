//! What the index's files are made of: little-endian numbers, in parts that each end in a checksum.

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Changes with the layout of any file, and with the way that grams are hashed.
const VERSION: u32 = 2;

pub const CHECKSUM_LENGTH: usize = 4;

/// The first bytes of each file.
pub fn preamble() -> [u8; 8] {
    let [a, b, c, d] = VERSION.to_le_bytes();
    [b'a', b't', b'i', b'x', a, b, c, d]
}

/// Whether a later release wrote the file that starts with `bytes`.
pub fn is_from_later_release(bytes: &[u8]) -> bool {
    let Some(rest) = bytes.strip_prefix(b"atix") else {
        return false;
    };
    FieldReader(rest)
        .u32()
        .is_some_and(|version| version > VERSION)
}

/// The seed says where a part belongs, so that a sound part in the wrong place fails too.
fn checksum(part: &[u8], seed: u64) -> [u8; CHECKSUM_LENGTH] {
    (xxh3_64_with_seed(part, seed) as u32).to_le_bytes()
}

/// Ends the part that starts at `from` with its checksum.
pub fn seal(bytes: &mut Vec<u8>, from: usize, seed: u64) {
    bytes.extend(checksum(&bytes[from..], seed));
}

/// The content of a part, unless it is damaged.
pub fn unseal(sealed: &[u8], seed: u64) -> Option<&[u8]> {
    let (part, stored) = sealed.split_last_chunk()?;
    // A fuzzer cannot guess a checksum, and it is the reader behind it that needs trying.
    if cfg!(fuzzing) || checksum(part, seed) == *stored {
        Some(part)
    } else {
        None
    }
}

/// Takes fields off the front of a slice. Each method gives `None` if too little is left.
pub struct FieldReader<'a>(pub &'a [u8]);

impl<'a> FieldReader<'a> {
    pub fn bytes(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    /// What [`put_counted`] wrote.
    pub fn counted(&mut self) -> Option<&'a [u8]> {
        let length = self.length()?;
        self.bytes(length)
    }

    pub fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.bytes(N)?.try_into().ok()
    }

    pub fn u32(&mut self) -> Option<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn u64(&mut self) -> Option<u64> {
        self.array().map(u64::from_le_bytes)
    }

    /// A length or a count, stored in 32 bits.
    pub fn length(&mut self) -> Option<usize> {
        self.u32()?.try_into().ok()
    }
}

pub fn put_u32(bytes: &mut Vec<u8>, number: u32) {
    bytes.extend(number.to_le_bytes());
}

pub fn put_u64(bytes: &mut Vec<u8>, number: u64) {
    bytes.extend(number.to_le_bytes());
}

/// Appends `content` after its length.
pub fn put_counted(bytes: &mut Vec<u8>, content: &[u8]) {
    put_u32(bytes, content.len() as u32);
    bytes.extend_from_slice(content);
}
