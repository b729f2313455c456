//! Why a text may not be shown as its author saw it.

use std::fmt::Display;

use crate::content::text::{ends_lines_in_cr, not_valid};
use crate::phrase::Phrase;

/// What is wrong with a text that was read as lines of UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TextFlaw {
    NotUtf8,
    /// Its lines end in CR alone, so it counts as one.
    EndsInCr,
}

impl TextFlaw {
    /// The flaw of `lines`, which have their endings and start at line `first`.
    pub fn of(first: u64, lines: &[u8]) -> Option<Self> {
        if first == 1 && !lines.contains(&b'\n') && lines.trim_ascii_end().contains(&b'\r') {
            Some(Self::EndsInCr)
        } else if str::from_utf8(lines).is_err() {
            Some(Self::NotUtf8)
        } else {
            None
        }
    }

    /// Says that these `files` have it.
    pub fn notice(self, files: impl Display) -> Phrase {
        match self {
            Self::NotUtf8 => not_valid(files, encoding_rs::UTF_8),
            Self::EndsInCr => ends_lines_in_cr(files).into(),
        }
    }
}
