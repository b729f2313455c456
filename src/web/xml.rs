//! The two ways in which XML differs from HTML for a reader of its text.

use std::borrow::Cow;

use bstr::ByteSlice;
use encoding_rs::Encoding;
use regex::Regex;

/// The encoding in `<?xml version="1.0" encoding="…"?>`.
pub fn declared_encoding(body: &[u8]) -> Option<&'static Encoding> {
    let (declaration, _) = body.strip_prefix(b"<?xml")?.split_once_str("?>")?;
    let (_, after_name) = declaration.split_once_str("encoding")?;
    let label = after_name
        .split(|byte| matches!(byte, b'"' | b'\''))
        .nth(1)?;
    // A label that could be read as ASCII cannot truly mean UTF-16.
    Encoding::for_label(label).map(Encoding::output_encoding)
}

/// XHTML with an end tag for `<script/>` and its kin, which to an HTML parser swallow the rest of the page.
#[expect(clippy::expect_used, reason = "the pattern is a constant, and tested")]
pub fn as_html(xhtml: &str) -> Cow<'_, str> {
    Regex::new(r"<(script|style|title|textarea|iframe|a)(\s[^<>]*)?/>")
        .expect("a valid pattern")
        .replace_all(xhtml, "<$1$2></$1>")
}
