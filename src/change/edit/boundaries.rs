//! Where characters begin, in a text whose encoding nobody has named.

use std::cell::LazyCell;

use bstr::ByteSlice;
use encoding_rs::{BIG5, EUC_KR, Encoding, GBK, SHIFT_JIS};

/// The first of `offsets` that is inside a character, in some encoding that the whole of `text` is valid in.
pub fn first_inside_character(
    text: &[u8],
    mut offsets: impl Iterator<Item = usize>,
) -> Option<usize> {
    let is_valid = |encoding: &'static Encoding, bytes: &[u8]| {
        encoding
            .decode_without_bom_handling_and_without_replacement(bytes)
            .is_some()
    };
    let is_utf8 = LazyCell::new(|| text.is_utf8());
    // In these, the second byte of a character can be one of ASCII's.
    let possible = LazyCell::new(|| {
        Vec::from_iter(
            [SHIFT_JIS, GBK, BIG5, EUC_KR]
                .into_iter()
                .filter(|e| is_valid(e, text)),
        )
    });
    offsets.find(|&offset| {
        let (before, after) = text.split_at(offset);
        if before.last().is_none_or(u8::is_ascii) {
            return false;
        } else if *is_utf8 {
            return after.first().is_some_and(|byte| byte & 0xc0 == 0x80);
        }
        // A byte of ASCII's ends a character, whether it stands alone or not.
        let run = &before[before
            .iter()
            .rposition(u8::is_ascii)
            .map_or(0, |last| last + 1)..];
        possible.iter().any(|encoding| !is_valid(encoding, run))
    })
}
