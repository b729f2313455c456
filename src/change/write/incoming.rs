//! What the bytes given for a text file are: text in some encoding, or binary data.

use std::borrow::Cow;
use std::path::Path;

use bstr::ByteSlice;
use encoding_rs::Encoding;

use crate::content::text::{Form, SNIFF_LENGTH};

/// The content that a caller gave.
pub(super) enum Incoming<'a> {
    /// As UTF-8.
    Text(Cow<'a, [u8]>),
    /// Text in an encoding that nobody has named, in which ASCII is itself.
    EightBit,
    /// UTF-16 that is damaged, or has neither a byte order mark nor a name.
    Wide,
    Binary,
}

impl<'a> Incoming<'a> {
    /// `named` is the `--encoding` of the file at `path`, which the content may be in too.
    pub fn of(content: &'a [u8], path: &Path, named: Option<&'static Encoding>) -> Self {
        let form = Form::of(content, named);
        let start = &content[..content.len().min(SNIFF_LENGTH)];
        let could_be_utf8 = || form.bom == 0 && !content.contains(&0) && content.is_utf8();
        if form.is_utf16() && !could_be_utf8() {
            Self::decode(content, form).unwrap_or(Self::Wide)
        } else if looks_wide(start) {
            Self::Wide
        } else if Form::of(&[], None).is_binary(path, content) {
            Self::Binary
        } else if content.is_utf8() {
            Self::Text(content.into())
        } else if start.iter().any(is_foreign_to_text) {
            Self::Binary
        } else {
            Self::decode(content, form).unwrap_or(Self::EightBit)
        }
    }

    fn decode(content: &[u8], form: Form) -> Option<Self> {
        let text = form
            .encoding
            .decode_without_bom_handling_and_without_replacement(&content[form.bom..])?;
        Some(Self::Text(text.into_owned().into_bytes().into()))
    }
}

/// Whether `byte` is a control character that neither text nor a terminal's output has.
fn is_foreign_to_text(byte: &u8) -> bool {
    matches!(byte, 1..=6 | 0x10..=0x1a)
}

/// Whether three quarters of the pairs of bytes are ASCII text as UTF-16 stores it.
fn looks_wide(start: &[u8]) -> bool {
    let is_text = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let mut little_endian = 0;
    let mut big_endian = 0;
    for pair in start.chunks_exact(2) {
        match *pair {
            [low, 0] if is_text(low) => little_endian += 1,
            [0, low] if is_text(low) => big_endian += 1,
            _ => {}
        }
    }
    let pairs = start.len() / 2;
    pairs >= 2 && 4 * usize::max(little_endian, big_endian) > 3 * pairs
}
