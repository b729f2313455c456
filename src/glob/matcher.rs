//! Matching one glob.

use std::borrow::Cow;

use bstr::ByteSlice;
use gix_glob::wildmatch::Mode;

use super::syntax::{check, expand_braces};
use crate::error::Result;

/// The bytes that are not, or may not be, literal text.
const SPECIAL: &[u8] = br"*?[]\";

/// How a glob is read. The default is the reading of a shell.
#[derive(Clone, Copy, Debug, Default)]
pub struct GlobOptions {
    pub ignore_case: bool,
    /// A wildcard also matches `/`, as in GNU find's `-path`.
    pub crosses_folders: bool,
    /// `{a,b}` is plain text, as in GNU find.
    pub literal_braces: bool,
}

/// A glob that somebody typed. It may have braces, and `?` or a class stands for a character.
#[derive(Debug)]
pub struct Glob {
    alternatives: Vec<Wildmatch>,
}

impl Glob {
    /// A glob as a shell reads it.
    pub fn new(text: &str) -> Result<Self> {
        Self::with(text, GlobOptions::default())
    }

    pub fn with(text: &str, options: GlobOptions) -> Result<Self> {
        let texts = if options.literal_braces {
            vec![text.to_owned()]
        } else {
            expand_braces(text)?
        };
        let mut alternatives = Vec::with_capacity(texts.len());
        for text in &texts {
            check(text)?;
            alternatives.push(Wildmatch::by_character(text.as_bytes(), options));
        }
        Ok(Self { alternatives })
    }

    pub fn is_match(&self, path: &[u8]) -> bool {
        self.alternatives.iter().any(|glob| glob.is_match(path))
    }
}

/// A glob without braces, for git's `wildmatch`.
///
/// That function is slow beside a comparison, and a walk tries each rule on each name. So a name
/// must first get past the glob's literal parts.
#[derive(Debug)]
pub(super) struct Wildmatch {
    text: Box<[u8]>,
    mode: Mode,
    /// Otherwise `?` and a class stand for a byte, and only ASCII letters have a case, as in git.
    by_character: bool,
    /// How much of the start of `text`, and of its end, every match starts and ends with.
    prefix_len: usize,
    suffix_len: usize,
    middle: Middle,
}

/// What lies between a glob's literal prefix and suffix.
#[derive(Debug)]
enum Middle {
    Nothing,
    /// One `*`, which stays within a folder.
    Star,
    /// Anything else, and some text that every match of it holds.
    Other {
        required: Box<[u8]>,
    },
}

impl Wildmatch {
    /// The glob as git reads it in an ignore file.
    pub(super) fn by_byte(text: &[u8], options: GlobOptions) -> Self {
        let mut mode = Mode::empty();
        mode.set(Mode::IGNORE_CASE, options.ignore_case);
        mode.set(Mode::NO_MATCH_SLASH_LITERAL, !options.crosses_folders);

        let prefix_len = text.find_byteset(SPECIAL).unwrap_or(text.len());
        let rest = &text[prefix_len..];
        // The suffix starts after any slash, since `**/` may match nothing at all.
        let middle_len = rest
            .iter()
            .rposition(ends_literal)
            .map_or(0, |last| last + 1);
        let middle = match &rest[..middle_len] {
            b"" => Middle::Nothing,
            b"*" if !options.crosses_folders => Middle::Star,
            _ if options.ignore_case => Middle::Other {
                required: Box::default(),
            },
            middle => Middle::Other {
                required: first_literal(middle).into(),
            },
        };
        Self {
            text: text.into(),
            mode,
            by_character: false,
            prefix_len,
            suffix_len: rest.len() - middle_len,
            middle,
        }
    }

    /// The glob as a person means it.
    pub(super) fn by_character(text: &[u8], options: GlobOptions) -> Self {
        let text = if options.ignore_case {
            Cow::Owned(text.to_lowercase())
        } else {
            Cow::Borrowed(text)
        };
        Self {
            by_character: true,
            ..Self::by_byte(&text, options)
        }
    }

    /// The byte that every match ends with, if there is one.
    pub(super) fn last_byte(&self) -> Option<u8> {
        let ends_literally = self.suffix_len > 0 || matches!(self.middle, Middle::Nothing);
        if ends_literally && !self.ignores_case() {
            self.text.last().copied()
        } else {
            None
        }
    }

    pub(super) fn is_match(&self, path: &[u8]) -> bool {
        if self.by_character && self.ignores_case() && !path.is_ascii() {
            self.matches_folded(&path.to_lowercase())
        } else {
            self.matches_folded(path)
        }
    }

    /// Matches a path whose letters beyond ASCII are in lower case already, if case is ignored.
    fn matches_folded(&self, path: &[u8]) -> bool {
        let Some(between) = self.between_literals(path) else {
            return false;
        };
        match &self.middle {
            Middle::Nothing => between.is_empty(),
            Middle::Star => !between.contains(&b'/'),
            Middle::Other { required } => between.contains_str(required) && self.wildmatch(path),
        }
    }

    /// What `path` has between the glob's prefix and suffix, if it has both.
    fn between_literals<'p>(&self, path: &'p [u8]) -> Option<&'p [u8]> {
        let same = |a: &[u8], b: &[u8]| {
            if self.ignores_case() {
                a.eq_ignore_ascii_case(b)
            } else {
                // These are a few bytes, for which a loop beats a call of `memcmp`.
                a.iter().eq(b)
            }
        };
        let (start, rest) = path.split_at_checked(self.prefix_len)?;
        let (between, end) = rest.split_at(rest.len().checked_sub(self.suffix_len)?);
        let prefix = &self.text[..self.prefix_len];
        let suffix = &self.text[self.text.len() - self.suffix_len..];
        if same(start, prefix) && same(end, suffix) {
            Some(between)
        } else {
            None
        }
    }

    fn wildmatch(&self, path: &[u8]) -> bool {
        let is_ascii = || path.is_ascii() && self.text.is_ascii();
        if self.by_character
            && !is_ascii()
            && let Some([glob, path]) = one_byte_per_character(&self.text, path)
        {
            return gix_glob::wildmatch(glob.as_bstr(), path.as_bstr(), self.mode);
        }
        gix_glob::wildmatch(self.text.as_bstr(), path.as_bstr(), self.mode)
    }

    fn ignores_case(&self) -> bool {
        self.mode.contains(Mode::IGNORE_CASE)
    }
}

fn ends_literal(byte: &u8) -> bool {
    *byte == b'/' || SPECIAL.contains(byte)
}

/// The plain text that follows the leading wildcards of a glob.
fn first_literal(glob: &[u8]) -> &[u8] {
    let start = glob.find_not_byteset(b"*?/").unwrap_or(glob.len());
    glob[start..].split(ends_literal).next().unwrap_or_default()
}

/// Recodes a glob and a path so that each character is one byte, which is what `wildmatch` counts.
///
/// The glob's own characters beyond ASCII get the odd bytes from 0x81 up, in order, and any other
/// gets the even byte between its neighbours. That keeps both equality and ranges such as `[а-я]`.
/// `None` if the glob has too many of them.
fn one_byte_per_character(glob: &[u8], path: &[u8]) -> Option<[Vec<u8>; 2]> {
    let mut alphabet: Vec<char> = glob.chars().filter(|c| !c.is_ascii()).collect();
    alphabet.sort_unstable();
    alphabet.dedup();
    let recode = |character: char| {
        let code = match alphabet.binary_search(&character) {
            _ if character.is_ascii() => character as usize,
            Ok(rank) => 0x81 + 2 * rank,
            Err(rank) => 0x80 + 2 * rank,
        };
        u8::try_from(code).ok()
    };
    let glob = glob.chars().map(recode).collect::<Option<_>>()?;
    let path = path.chars().map(recode).collect::<Option<_>>()?;
    Some([glob, path])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(glob: &str, path: &str) -> bool {
        Glob::new(glob).unwrap().is_match(path.as_bytes())
    }

    #[test]
    fn a_wildcard_stands_for_a_character() {
        assert!(matches("?.py", "é.py"));
        assert!(!matches("??.py", "é.py"));
        assert!(matches("[а-я]ом", "дом"));
        assert!(!matches("[а-г]ом", "дом"));
    }

    #[test]
    fn two_stars_may_match_no_folder() {
        assert!(matches("a/**/b", "a/b"));
        assert!(matches("**/b", "b"));
        assert!(!matches("a/*/b", "a/x/y/b"));
    }
}
