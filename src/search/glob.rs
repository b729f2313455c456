//! One glob, which becomes a regex only when a name gets past its literal parts.
//!
//! Compiling the hundred globs of a large `.gitignore` would cost more than a small search does.

use std::sync::OnceLock;

use bstr::ByteSlice;
use globset::{Candidate, GlobBuilder, GlobMatcher};

use crate::error::{Code, Result};

const SPECIAL: [char; 8] = ['*', '?', '[', ']', '{', '}', '\\', '/'];

#[derive(Debug)]
pub struct Glob {
    /// What every match starts with, and ends with.
    prefix: Box<[u8]>,
    suffix: Box<[u8]>,
    ignore_case: bool,
    middle: Middle,
}

#[derive(Debug)]
enum Middle {
    Nothing,
    /// One `*`.
    Star,
    Other(Box<General>),
}

#[derive(Debug)]
struct General {
    glob: globset::Glob,
    /// Text that every match holds between its prefix and its suffix.
    required: Box<[u8]>,
    matcher: OnceLock<GlobMatcher>,
}

impl Glob {
    /// A glob whose `*` stays within one folder.
    pub fn new(text: &str) -> Result<Self> {
        Self::with(text, false, true)
    }

    pub fn with(text: &str, ignore_case: bool, within_folder: bool) -> Result<Self> {
        let is_special = |c: char| (c != '/' && SPECIAL.contains(&c)) || (ignore_case && !c.is_ascii());
        let (prefix, rest) = text.split_at(text.find(is_special).unwrap_or(text.len()));
        let suffix = rest.rsplit(|c| c == '/' || is_special(c)).next().unwrap_or_default();
        let middle = match &rest[..rest.len() - suffix.len()] {
            "" => Middle::Nothing,
            "*" if within_folder => Middle::Star,
            middle => {
                let mut builder = GlobBuilder::new(text);
                builder.case_insensitive(ignore_case).literal_separator(within_folder).empty_alternates(true);
                let glob = builder.build().map_err(|error| Code::InvalidPattern.error(error.to_string()))?;
                let required = if ignore_case { "" } else { first_literal(middle) }.as_bytes().into();
                Middle::Other(General { glob, required, matcher: OnceLock::new() }.into())
            }
        };
        Ok(Self { prefix: prefix.as_bytes().into(), suffix: suffix.as_bytes().into(), ignore_case, middle })
    }

    /// Whether `text` has any wildcard.
    pub fn is_wild(text: &str) -> bool {
        text.contains(['*', '?', '[', '{'])
    }

    /// The byte that every match ends with, if there is one.
    pub(super) fn last_byte(&self) -> Option<u8> {
        let end = if matches!(self.middle, Middle::Nothing) { &self.prefix } else { &self.suffix };
        end.last().copied().filter(|_| !self.ignore_case)
    }

    pub fn is_match(&self, path: &[u8]) -> bool {
        let same = |a: &[u8], b: &[u8]| if self.ignore_case { a.eq_ignore_ascii_case(b) } else { a.iter().eq(b) };
        let Some(between) = path.len().checked_sub(self.prefix.len() + self.suffix.len()) else { return false };
        let (start, rest) = path.split_at(self.prefix.len());
        let (between, end) = rest.split_at(between);
        same(start, &self.prefix)
            && same(end, &self.suffix)
            && match &self.middle {
                Middle::Nothing => between.is_empty(),
                Middle::Star => !between.contains_str("/"),
                Middle::Other(general) => {
                    let matcher = || general.matcher.get_or_init(|| general.glob.compile_matcher());
                    between.contains_str(&general.required)
                        && matcher().is_match_candidate(&Candidate::from_bytes(path))
                }
            }
    }
}

/// The plain text that follows the leading wildcards of a glob.
fn first_literal(glob: &str) -> &str {
    glob.trim_start_matches(['*', '?', '/']).split(SPECIAL).next().unwrap_or_default()
}
