//! Comparing text apart from line endings, the way accents are stored, and look-alike characters.
//!
//! Text is compared in units. A unit is a line ending or a character with its accents.

use bstr::ByteSlice;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::{compose, is_combining_mark};

/// No real character has more accents. The limit keeps comparisons linear.
const MOST_MARKS: usize = 30;

/// Which characters count as the same, from strict to loose. LF and CRLF always do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Characters {
    Exact,
    /// `é` as one code point, and as `e` with a combining accent.
    Accents,
    /// Also curly quotes, long dashes and unusual spaces, and the ASCII that they are typed as.
    LookAlike,
}

impl Characters {
    /// The units of `text`.
    pub fn units(self, mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
        std::iter::from_fn(move || {
            if text.is_empty() {
                return None;
            }
            let unit = self.first_unit(text);
            text = &text[unit.len()..];
            Some(unit)
        })
    }

    /// The length of the start of `text` that equals `wanted`.
    pub fn prefix(self, text: &[u8], wanted: &[u8]) -> Option<usize> {
        let mut matched = 0;
        for expected in self.units(wanted) {
            let found = self.first_unit(&text[matched..]);
            if !self.is_same_unit(found, expected) {
                return None;
            }
            matched += found.len();
        }
        Some(matched)
    }

    /// The length of the end of `text` that equals `wanted`.
    pub fn suffix(self, text: &[u8], mut wanted: &[u8]) -> Option<usize> {
        let mut rest = text;
        while !wanted.is_empty() {
            let found = self.last_unit(rest);
            let expected = self.last_unit(wanted);
            if !self.is_same_unit(found, expected) {
                return None;
            }
            rest = &rest[..rest.len() - found.len()];
            wanted = &wanted[..wanted.len() - expected.len()];
        }
        Some(text.len() - rest.len())
    }

    pub fn are_equal(self, a: &[u8], b: &[u8]) -> bool {
        self.prefix(a, b) == Some(a.len())
    }

    /// Whether every text that equals `unit` has the very same bytes.
    pub fn has_one_spelling(self, unit: &[u8]) -> bool {
        if self == Self::Exact {
            return true;
        }
        let (Some(c), size) = bstr::decode_utf8(unit) else {
            return true;
        };
        let is_plain = c.is_ascii() || size == unit.len() && decomposed(unit) == unit;
        let has_look_alikes = c.is_ascii_whitespace() || look_alike(c).is_some();
        size == unit.len() && is_plain && !(self == Self::LookAlike && has_look_alikes)
    }

    /// Empty for an empty text. For an exact comparison, a byte will do.
    fn first_unit(self, text: &[u8]) -> &[u8] {
        if text.starts_with(b"\r\n") {
            return &text[..2];
        }
        if self == Self::Exact || text.starts_with(b"\n") {
            return &text[..text.len().min(1)];
        }
        let (_, mut size) = bstr::decode_utf8(text);
        for _ in 0..MOST_MARKS {
            match bstr::decode_utf8(&text[size..]) {
                (Some(next), more) if is_mark(next) => size += more,
                _ => break,
            }
        }
        &text[..size]
    }

    fn last_unit(self, text: &[u8]) -> &[u8] {
        if text.ends_with(b"\r\n") {
            return &text[text.len() - 2..];
        }
        if self == Self::Exact {
            return &text[text.len().saturating_sub(1)..];
        }
        let mut start = text.len();
        for _ in 0..=MOST_MARKS {
            let (c, size) = bstr::decode_last_utf8(&text[..start]);
            start -= size;
            if !c.is_some_and(is_mark) || text[..start].ends_with(b"\n") {
                break;
            }
        }
        &text[start..]
    }

    fn is_same_unit(self, a: &[u8], b: &[u8]) -> bool {
        if a == b || a.ends_with(b"\n") && b.ends_with(b"\n") {
            return true;
        }
        if self == Self::Exact || a.is_ascii() && b.is_ascii() {
            return false;
        }
        self.plain_form(a) == self.plain_form(b)
    }

    /// The one spelling that all equal units share.
    fn plain_form(self, unit: &[u8]) -> Vec<u8> {
        if self == Self::LookAlike
            && let (Some(c), size) = bstr::decode_utf8(unit)
            && size == unit.len()
            && let Some(ascii) = look_alike(c)
        {
            return vec![ascii];
        }
        decomposed(unit)
    }
}

/// Whether `offset` lies between a letter and an accent that could be stored as a part of it.
pub(super) fn splits_accent(text: &[u8], offset: usize) -> bool {
    match (
        bstr::decode_last_utf8(&text[..offset]),
        bstr::decode_utf8(&text[offset..]),
    ) {
        ((Some(letter), _), (Some(mark), _)) => !mark.is_ascii() && compose(letter, mark).is_some(),
        _ => false,
    }
}

fn decomposed(unit: &[u8]) -> Vec<u8> {
    match unit.to_str() {
        Ok(text) => text.nfd().collect::<String>().into_bytes(),
        Err(_) => unit.to_vec(),
    }
}

/// Whether `c` belongs to the character before it: an accent, or a later part of a Hangul syllable.
fn is_mark(c: char) -> bool {
    !c.is_ascii() && (is_combining_mark(c) || ('\u{1160}'..='\u{11ff}').contains(&c))
}

/// The ASCII character that `c` is typed as, for quotes, dashes and spaces.
fn look_alike(c: char) -> Option<u8> {
    match c {
        '\'' | '\u{2018}'..='\u{201b}' | '\u{2032}' | '\u{2bc}' => Some(b'\''),
        '"' | '\u{201c}'..='\u{201f}' | '\u{2033}' => Some(b'"'),
        '-' | '\u{2010}'..='\u{2015}' | '\u{2212}' => Some(b'-'),
        ' ' | '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}' => {
            Some(b' ')
        }
        _ => None,
    }
}
