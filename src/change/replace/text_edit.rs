//! An edit that names its place by its text.

use bstr::ByteSlice;

use super::pattern::RegexEdit;
use crate::change::matching::{Grain, Query};
use crate::content::span::Span;
use crate::error::{Code, Error, Result};
use crate::phrase;
use crate::phrase::{arg, counted, flag};

/// Replaces an old text by a new one.
#[derive(Clone, Debug)]
pub struct TextEdit {
    old: Vec<u8>,
    new: Vec<u8>,
    grain: Grain,
    /// The old text as a regex, if it is one.
    pub(super) pattern: Option<RegexEdit>,
    pub matching: MatchOptions,
}

/// How the old text is read, and which of its places an edit means.
#[derive(Clone, Debug, Default)]
pub struct MatchOptions {
    pub wanted: WantedPlaces,
    pub within: Within,
    /// No place may split a word.
    pub word: bool,
    pub regex: bool,
    /// Comments and strings are passed over.
    pub code: bool,
}

/// Which of the places that match are changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WantedPlaces {
    /// There must be only one.
    #[default]
    One,
    /// The one nearest to this line of the file as it was.
    Nearest(usize),
    All,
    /// All, and there must be this many.
    Exactly(usize),
}

/// Where in a file an edit may match.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Within {
    #[default]
    File,
    /// A definition, a section or a key.
    Definition(String),
    /// Lines, each of which must hold the old text.
    Lines(Vec<Span>),
}

impl WantedPlaces {
    pub fn is_all(self) -> bool {
        matches!(self, Self::All | Self::Exactly(_))
    }

    /// The most places that the edit can have and still land.
    pub fn most(self) -> usize {
        match self {
            Self::One | Self::Nearest(_) => 1,
            Self::All => usize::MAX,
            Self::Exactly(count) => count,
        }
    }

    /// Fails if a number of places was demanded, and `count` is another.
    pub fn check_count(self, count: usize) -> Result<()> {
        let Self::Exactly(demanded) = self else {
            return Ok(());
        };
        if count == demanded {
            return Ok(());
        }
        let code = if count < demanded {
            Code::NoMatch
        } else {
            Code::Ambiguous
        };
        let places = counted(count, "place");
        Err(code
            .error(format!("the old text is in {places}, not {demanded}"))
            .detail("count", count))
    }
}

impl TextEdit {
    pub fn new(old: Vec<u8>, new: Vec<u8>, matching: MatchOptions) -> Result<Self> {
        if old.is_empty() {
            let hint = phrase![
                "to add text use ",
                flag("append"),
                " or ",
                arg("insert_after", "LINE"),
                "; `at write` makes a file"
            ];
            return Err(Code::InvalidInput.error("the old text is empty").hint(hint));
        }
        let mut pattern = None;
        if matching.regex {
            pattern = Some(RegexEdit::new(&old, &new, matching.word)?);
        }
        Ok(Self {
            old,
            new,
            grain: Grain::Part,
            pattern,
            matching,
        })
    }

    /// The edit that a SEARCH/REPLACE block stands for.
    pub fn block(old: &[u8], new: &[u8], matching: MatchOptions) -> Result<Self> {
        let edit = if matching.regex {
            // The last line's ending is no part of a pattern.
            let bare = |side: &[u8]| bstr::join("\n", side.lines());
            Self::new(bare(old), bare(new), matching)?
        } else {
            Self::new(old.to_vec(), new.to_vec(), matching)?
        };
        Ok(Self {
            grain: Grain::Block,
            ..edit
        })
    }

    pub fn query(&self) -> Query<'_> {
        Query {
            old: &self.old,
            new: &self.new,
            grain: self.grain,
        }
    }

    /// A word that every file with a match holds byte for byte, even inside a notebook's JSON.
    pub fn sure_word(&self) -> Option<String> {
        if self.pattern.is_some() || !self.old.is_ascii() {
            return None;
        }
        let words = self
            .old
            .split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
        let longest = words
            .filter(|word| !word.is_empty())
            .max_by_key(|word| word.len())?;
        Some(longest.to_str_lossy().into_owned())
    }

    /// What the edit is called in a message about one of several.
    pub fn noun(&self) -> &'static str {
        match self.grain {
            Grain::Block => "block",
            Grain::Part | Grain::Lines => "edit",
        }
    }

    /// Whether the edit could miss a place because `text` is not UTF-8.
    pub fn may_misread(&self, text: &[u8]) -> bool {
        let needs_characters = self.pattern.is_some() || !self.old.is_ascii() && self.old.is_utf8();
        needs_characters && !text.is_utf8()
    }

    /// What the caller should know of the way that the new text was read.
    pub fn notice(&self) -> Option<String> {
        self.pattern.as_ref()?.notice()
    }

    /// Adds to a miss that the old text is not UTF-8, if so.
    pub fn with_own_fault(&self, miss: Error) -> Error {
        if self.old.is_utf8() {
            return miss;
        }
        miss.hint("the old text is not valid UTF-8; give it as UTF-8, whatever the file's encoding")
    }
}
