//! The strings that a PDF holds as text and not as glyphs (ISO 32000-2, 7.9.2.2).

use encoding_rs::Encoding;
use hayro_interpret::hayro_syntax::object::{self, Dict};

/// Where PDFDocEncoding differs from Latin-1: from 0x18 and from 0x80.
const ACCENTS: &str = "˘ˇˆ˙˝˛˚˜";
const PUNCTUATION: &str = "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\u{fffd}€";

/// The entry `key`, if it is a string.
pub(super) fn text_entry(dict: &Dict, key: &str) -> Option<String> {
    let string = dict.get::<object::String>(key)?;
    Some(decode(string.as_bytes()))
}

pub(super) fn decode(bytes: &[u8]) -> String {
    match Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding.decode(bytes).0.into_owned(),
        None => bytes.iter().copied().map(character).collect(),
    }
}

fn character(byte: u8) -> char {
    let special = match byte {
        0x18..=0x1f => ACCENTS.chars().nth(usize::from(byte - 0x18)),
        0x80..=0xa0 => PUNCTUATION.chars().nth(usize::from(byte - 0x80)),
        _ => None,
    };
    special.unwrap_or(char::from(byte))
}
