//! One glob, which becomes a regex only when a name gets past its literal parts.
//!
//! Compiling the hundred globs of a large `.gitignore` would cost more than a small search does.

use std::sync::OnceLock;

use bstr::ByteSlice;
use globset::{Candidate, GlobBuilder, GlobMatcher};
use regex::Regex;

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
    /// For paths beyond ASCII, in which `?` and a class stand for a character. To `matcher` they are a byte.
    by_character: OnceLock<Option<Regex>>,
}

impl Glob {
    /// A glob whose `*` stays within one folder.
    pub fn new(text: &str) -> Result<Self> {
        Self::with(text, false, true)
    }

    pub fn with(text: &str, ignore_case: bool, within_folder: bool) -> Result<Self> {
        let is_special =
            |c: char| (c != '/' && SPECIAL.contains(&c)) || (ignore_case && !c.is_ascii());
        let (prefix, rest) = text.split_at(text.find(is_special).unwrap_or(text.len()));
        let suffix = rest
            .rsplit(|c| c == '/' || is_special(c))
            .next()
            .unwrap_or_default();
        let middle = match &rest[..rest.len() - suffix.len()] {
            "" => Middle::Nothing,
            "*" if within_folder => Middle::Star,
            middle => {
                let mut builder = GlobBuilder::new(text);
                builder
                    .case_insensitive(ignore_case)
                    .literal_separator(within_folder)
                    .empty_alternates(true);
                let glob = builder
                    .build()
                    .map_err(|error| Code::InvalidPattern.error(error.to_string()))?;
                let required = if ignore_case {
                    ""
                } else {
                    first_literal(middle)
                }
                .as_bytes()
                .into();
                Middle::Other(
                    General {
                        glob,
                        required,
                        matcher: OnceLock::new(),
                        by_character: OnceLock::new(),
                    }
                    .into(),
                )
            }
        };
        Ok(Self {
            prefix: prefix.as_bytes().into(),
            suffix: suffix.as_bytes().into(),
            ignore_case,
            middle,
        })
    }

    /// This glob as git and ripgrep read it.
    #[must_use]
    pub fn by_byte(self) -> Self {
        if let Middle::Other(general) = &self.middle {
            let _ = general.by_character.set(None);
        }
        self
    }

    /// Whether `text` has any wildcard.
    pub fn is_wild(text: &str) -> bool {
        text.contains(['*', '?', '[', '{'])
    }

    /// The byte that every match ends with, if there is one.
    pub(super) fn last_byte(&self) -> Option<u8> {
        let end = if matches!(self.middle, Middle::Nothing) {
            &self.prefix
        } else {
            &self.suffix
        };
        end.last().copied().filter(|_| !self.ignore_case)
    }

    pub fn is_match(&self, path: &[u8]) -> bool {
        let same = |a: &[u8], b: &[u8]| {
            if self.ignore_case {
                a.eq_ignore_ascii_case(b)
            } else {
                a.iter().eq(b)
            }
        };
        let Some(between) = path
            .len()
            .checked_sub(self.prefix.len() + self.suffix.len())
        else {
            return false;
        };
        let (start, rest) = path.split_at(self.prefix.len());
        let (between, end) = rest.split_at(between);
        same(start, &self.prefix)
            && same(end, &self.suffix)
            && match &self.middle {
                Middle::Nothing => between.is_empty(),
                Middle::Star => !between.contains_str("/"),
                Middle::Other(general) => {
                    between.contains_str(&general.required) && general.is_match(path)
                }
            }
    }
}

impl General {
    fn is_match(&self, path: &[u8]) -> bool {
        if !path.is_ascii()
            && let Ok(path) = path.to_str()
            && let Some(regex) = self.by_character.get_or_init(|| self.unicode_regex())
        {
            return regex.is_match(path);
        }
        self.matcher
            .get_or_init(|| self.glob.compile_matcher())
            .is_match_candidate(&Candidate::from_bytes(path))
    }

    /// The library's regex starts with `(?-u)`, and has each byte beyond ASCII as `\xHH`.
    fn unicode_regex(&self) -> Option<Regex> {
        let (mut rest, mut regex) = (
            self.glob.regex().strip_prefix("(?-u)")?.as_bytes(),
            b"(?s)".to_vec(),
        );
        while let Some(byte) = rest.split_off_first() {
            match (byte, rest) {
                (b'\\', [b'x', ..]) => regex
                    .push(u8::from_str_radix(rest.split_off(..3)?[1..].to_str().ok()?, 16).ok()?),
                (b'\\', _) => regex.extend([byte, rest.split_off_first()?]),
                _ => regex.push(*byte),
            }
        }
        Regex::new(regex.to_str().ok()?).ok()
    }
}

/// The plain text that follows the leading wildcards of a glob.
fn first_literal(glob: &str) -> &str {
    glob.trim_start_matches(['*', '?', '/'])
        .split(SPECIAL)
        .next()
        .unwrap_or_default()
}

/// Git and GNU find have no `{a,b}`, and have the POSIX character classes.
pub fn from_posix_syntax(line: &str) -> String {
    const CLASSES: [(&str, &str); 7] = [
        ("[:digit:]", "0-9"),
        ("[:xdigit:]", "0-9A-Fa-f"),
        ("[:alpha:]", "A-Za-z"),
        ("[:alnum:]", "0-9A-Za-z"),
        ("[:lower:]", "a-z"),
        ("[:upper:]", "A-Z"),
        ("[:space:]", " \t"),
    ];
    if !line.contains(['{', '}', ':']) {
        return line.to_owned();
    }
    let line = line
        .replace(r"\{", "{")
        .replace(r"\}", "}")
        .replace('{', r"\{")
        .replace('}', r"\}");
    CLASSES
        .iter()
        .fold(line, |line, (class, ranges)| line.replace(class, ranges))
}
