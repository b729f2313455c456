//! One edit's places in one text, and the splices for them.

use std::cell::OnceCell;
use std::ops::Range;

use bstr::ByteSlice;
use encoding_rs::UTF_8;

use super::notebook::CellRanges;
use super::pattern::RegexSearch;
use super::scope::{self, PlaceTest};
use super::text_edit::{TextEdit, Within};
use crate::change::matching::{Match, Places, Rewriter, explain, splits_word};
use crate::change::text::{Document, Splice};
use crate::content::lines;
use crate::content::text::not_valid;
use crate::error::{Code, Error, Result};
use crate::workspace::Place;

/// The text that edits match: a file's own, or the joined cells of a notebook.
#[derive(Clone, Copy)]
pub(super) struct Searched<'a> {
    pub place: &'a Place,
    pub text: &'a [u8],
    pub cells: Option<&'a CellRanges>,
}

/// A place that an edit matches.
#[derive(Clone)]
pub(super) struct Occurrence {
    pub found: Match,
    /// How a regex finds this match again.
    regex_offset: usize,
}

/// An edit at work on one text. Its splices borrow from the edit alone, so the text may then change.
pub(super) struct EditSearch<'e, 'a> {
    pub edit: &'e TextEdit,
    pub searched: Searched<'a>,
    regex: Option<RegexSearch<'a>>,
    accept: PlaceTest<'a>,
    is_utf8: OnceCell<bool>,
}

impl<'e: 'a, 'a> EditSearch<'e, 'a> {
    /// Fails if the definition or the lines that the edit is confined to are not there.
    pub fn new(edit: &'e TextEdit, searched: Searched<'a>) -> Result<Self> {
        let Searched { text, cells, .. } = searched;
        if cells.is_some() && edit.matching.within != Within::File {
            return Err(Code::Unsupported
                .error("in a notebook, an edit cannot be confined to lines or a definition")
                .hint("add context to the old text, or use `at notebook`"));
        }
        let is_in_scope = scope::within(&edit.matching.within, searched.place, text)?;
        let accept = move |place: &Range<usize>| {
            !(edit.matching.word && splits_word(text, place))
                && cells.is_none_or(|cells| cells.number_at(place).is_some())
                && is_in_scope(place)
        };
        Ok(Self {
            edit,
            searched,
            regex: edit.pattern.as_ref().map(|pattern| pattern.search(text)),
            accept: Box::new(accept),
            is_utf8: OnceCell::new(),
        })
    }

    /// This search without the comments and strings, if the edit asks for that.
    ///
    /// Only a text with a match is parsed. It fails if that has no grammar.
    pub fn in_code_if_asked(mut self) -> Result<Self> {
        if !self.edit.matching.code || self.best().next().is_none() {
            return Ok(self);
        }
        let is_code = scope::code(self.searched.place, self.searched.text)?;
        let accept = self.accept;
        self.accept = Box::new(move |place| accept(place) && is_code(place));
        Ok(self)
    }

    /// The places on the first rung of the ladder that has any.
    pub fn best(&self) -> Box<dyn Iterator<Item = Occurrence> + '_> {
        if self.regex.is_some() {
            return self.all();
        }
        let matches = self
            .edit
            .query()
            .best_matches(self.searched.text, &self.accept);
        Box::new(matches.map(Occurrence::literal))
    }

    /// The places for replacing all.
    pub fn all(&self) -> Box<dyn Iterator<Item = Occurrence> + '_> {
        let Some(regex) = &self.regex else {
            let matches = self
                .edit
                .query()
                .all_matches(self.searched.text, &self.accept);
            return Box::new(matches.map(Occurrence::literal));
        };
        let matches = regex.matches().filter(|(place, _)| self.accepts(place));
        Box::new(matches.map(|(place, regex_offset)| Occurrence {
            found: Match::exact(place),
            regex_offset,
        }))
    }

    pub fn accepts(&self, place: &Range<usize>) -> bool {
        (self.accept)(place)
    }

    /// The splices that put the new text at one place.
    pub fn splices(&self, rewriter: &mut Rewriter, at: &Occurrence) -> Result<Vec<Splice<'e>>> {
        let range = at.found.range.clone();
        self.require_known_characters(&range)?;
        let (Some(pattern), Some(regex)) = (&self.edit.pattern, &self.regex) else {
            return rewriter.splices(self.edit.query(), &at.found);
        };
        let text = regex.expand(at.regex_offset).into();
        if pattern.sees_returns {
            return Ok(vec![Splice { range, text }]);
        }
        Ok(vec![rewriter.part(range, text)])
    }

    /// Fails if someone who knows the text's encoding might see other characters at `place`.
    ///
    /// In Shift_JIS and its kin, the second byte of a character can be one of ASCII's.
    fn require_known_characters(&self, place: &Range<usize>) -> Result<()> {
        let text = self.searched.text;
        if self.regex.is_none() && text[place.start.saturating_sub(1)..place.end].is_ascii() {
            return Ok(());
        }
        let is_utf8 = *self.is_utf8.get_or_init(|| text.is_utf8());
        if is_utf8 && text[place.clone()].is_utf8() {
            return Ok(());
        }
        let line = lines::number(text, place.start);
        let problem = if is_utf8 {
            format!("the match in line {line} splits a character")
        } else if self.regex.is_some() {
            format!("the pattern matches in line {line}, but the file is not valid UTF-8")
        } else {
            format!("the match in line {line} may split a character: the file is not valid UTF-8")
        };
        Err(Code::Encoding
            .error(problem)
            .hint(Document::encoding_hint()))
    }

    /// Adds `places` to `error`, each under its definition or cell.
    pub fn with_places(&self, error: Error, places: &Places) -> Error {
        let Searched { place, text, cells } = self.searched;
        let Some(cells) = cells else {
            return places.add_to(error, place.path(), text);
        };
        let cell = |place: &Range<usize>| Some(format!("cell {}", cells.number_at(place)?));
        places.add_with_owners(error, text, &cell)
    }

    /// Why the edit matches nowhere.
    pub fn miss(&self) -> Error {
        let miss = self.edit.with_own_fault(self.plain_miss());
        if self.edit.may_misread(self.searched.text) {
            return miss.hint(not_valid("the file", UTF_8));
        }
        miss
    }

    fn plain_miss(&self) -> Error {
        if self.regex.is_some() {
            let scope = if self.edit.matching.code {
                " in code"
            } else {
                ""
            };
            return Code::NoMatch
                .error(format!("the pattern matches nowhere{scope}"))
                .hint("`^` and `$` match at each line; `.` matches no newline");
        }
        let text = self.searched.text;
        let query = self.edit.query();
        let mut anywhere = query.best_matches(text, &|_| true).peekable();
        let Some(first) = anywhere.peek() else {
            return explain::miss(text, query);
        };
        let reason = self.why_passed_over(first);
        let places: Places = anywhere.map(|found| found.range).collect();
        let shown = places.describe(text, &|_| None);
        Code::NoMatch.error(format!("the old text is there only {reason}:{shown}"))
    }

    fn why_passed_over(&self, found: &Match) -> String {
        let matching = &self.edit.matching;
        if self.accepts(&found.range)
            && let Some(what) = found.rung.overlooked()
        {
            return format!("apart from {what}, which replacing all does not overlook");
        }
        if matching.word && splits_word(self.searched.text, &found.range) {
            return "as part of a longer word".to_owned();
        }
        match &matching.within {
            Within::Definition(name) if matching.code => format!("outside the code of {name}"),
            Within::Definition(name) => format!("outside {name}"),
            _ if matching.code => "in comments or strings".to_owned(),
            _ => "across cells, or not as a whole".to_owned(),
        }
    }
}

impl Occurrence {
    fn literal(found: Match) -> Self {
        Self {
            found,
            regex_offset: 0,
        }
    }

    pub fn range(&self) -> Range<usize> {
        self.found.range.clone()
    }
}
