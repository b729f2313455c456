//! What the index's files are made of: little-endian numbers, in parts that each end in a checksum.

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Changes with the layout of any file, and with the way that grams are hashed.
pub const VERSION: u32 = 1;

pub const CHECKSUM_LENGTH: usize = 4;

/// The first bytes of each file.
pub fn preamble() -> [u8; 8] {
    let [a, b, c, d] = VERSION.to_le_bytes();
    [b'a', b't', b'i', b'x', a, b, c, d]
}

/// Whether a later release wrote the file that starts with `bytes`.
pub fn is_from_later_release(bytes: &[u8]) -> bool {
    bytes
        .strip_prefix(b"atix")
        .and_then(|rest| Fields(rest).u32())
        .is_some_and(|version| version > VERSION)
}

/// The seed says where a part belongs, so that a sound part in the wrong place fails too.
fn checksum(part: &[u8], seed: u64) -> [u8; CHECKSUM_LENGTH] {
    (xxh3_64_with_seed(part, seed) as u32).to_le_bytes()
}

/// Ends the part that starts at `from`.
pub fn seal(bytes: &mut Vec<u8>, from: usize, seed: u64) {
    bytes.extend(checksum(&bytes[from..], seed));
}

/// The content of a part, unless it is damaged.
pub fn unseal(sealed: &[u8], seed: u64) -> Option<&[u8]> {
    let (part, stored) = sealed.split_last_chunk()?;
    // A fuzzer cannot guess a checksum, and it is the reader behind it that needs trying.
    (cfg!(fuzzing) || checksum(part, seed) == *stored).then_some(part)
}

/// Takes fields off the front of a slice.
pub struct Fields<'a>(pub &'a [u8]);

impl<'a> Fields<'a> {
    pub fn bytes(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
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

    pub fn usize(&mut self) -> Option<usize> {
        self.u32()?.try_into().ok()
    }
}

pub fn put_u32s<const N: usize>(bytes: &mut Vec<u8>, numbers: [u32; N]) {
    bytes.extend(numbers.map(u32::to_le_bytes).as_flattened());
}
