//! Hiding text from a parser.

use std::ops::Range;

/// `source` with blanks in the `ranges`, so that every line and byte stays where it was.
pub fn blanked(source: &str, ranges: impl IntoIterator<Item = Range<usize>>) -> String {
    let mut text = source.as_bytes().to_vec();
    for range in ranges {
        for byte in &mut text[range] {
            if *byte != b'\n' {
                *byte = b' ';
            }
        }
    }
    // The ranges hold whole characters.
    String::from_utf8(text).unwrap_or_default()
}
