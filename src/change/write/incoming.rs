//! What the bytes given for a text file are: text in some encoding, or binary data.

use std::borrow::Cow;
use std::path::Path;

use bstr::ByteSlice;
use encoding_rs::Encoding;

use crate::content::text::{Form, SNIFF_LENGTH};

pub enum Incoming<'a> {
    /// As UTF-8.
    Text(Cow<'a, [u8]>),
    /// Text in an encoding that nobody has named, in which ASCII is itself.
    EightBit,
    /// UTF-16 that is damaged, or has neither a byte order mark nor a name.
    Wide,
    Binary,
}

impl<'a> Incoming<'a> {
    pub fn of(content: &'a [u8], path: &Path, named: Option<&'static Encoding>) -> Self {
        let form = Form::of(content, named);
        let decoded = || {
            let text = form
                .encoding
                .decode_without_bom_handling_and_without_replacement(&content[form.bom..])?;
            Some(Self::Text(text.into_owned().into_bytes().into()))
        };
        let start = &content[..content.len().min(SNIFF_LENGTH)];
        if (form.bom > 0 || content.contains(&0) || !content.is_utf8()) && form.is_utf16() {
            decoded().unwrap_or(Self::Wide)
        } else if looks_wide(start) {
            Self::Wide
        } else if Form::of(&[], None).is_binary(path, content) {
            Self::Binary
        } else if content.is_utf8() {
            Self::Text(content.into())
        } else if start.iter().any(|byte| matches!(byte, 1..=6 | 0x10..=0x1a)) {
            // Control characters that neither text nor a terminal's output has.
            Self::Binary
        } else {
            decoded().unwrap_or(Self::EightBit)
        }
    }
}

/// Whether most pairs of bytes are ASCII text as UTF-16 stores it.
fn looks_wide(start: &[u8]) -> bool {
    let is_text = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let count = |low: usize| {
        start
            .chunks_exact(2)
            .filter(|unit| unit[1 - low] == 0 && is_text(unit[low]))
            .count()
    };
    start.len() >= 4 && count(0).max(count(1)) * 8 > start.len() * 3
}
