//! Explaining why an old text matched nowhere. Likeness is used only here, never to place an edit.

mod closest;
mod differences;
mod passage;

use std::ops::Range;

use bstr::ByteSlice;

use self::passage::ClosestPassage;
use super::ladder::Query;
use super::quote::quote;
use super::scan::splits_word;
use crate::content::lines;
use crate::error::{Code, Error};
use crate::phrase;
use crate::phrase::flag;

/// A file of up to this many lines is shown whole if nothing in it is like the old text.
const SHORT_FILE: usize = 20;

/// `no_match`, for a query that matched nowhere in `text`.
pub fn miss(text: &[u8], query: Query) -> Error {
    let passage = ClosestPassage::closest(text, query.old);
    let new_text = NewText::find(text, query, passage.as_ref());
    if let NewText::InPlaceOfOld(place) = &new_text {
        let lines = quote_covering(text, place);
        return Code::NoMatch
            .error(format!(
                "the old text is not there, but the new text already is:{lines}"
            ))
            .hint("the edit seems to be already applied")
            .detail("already_applied", true);
    }
    let error = not_there(text, passage);
    if matches_unescaped(text, query) {
        return error.hint(
            r"\n and \t are taken as they stand: write real newlines and tabs, in both texts",
        );
    }
    if let NewText::Elsewhere(place) = new_text {
        let line = lines::number(text, place.start);
        return error.hint(format!(
            "the new text is at line {line}, so the edit may be already applied"
        ));
    }
    error
}

/// `no_match`, for a change that only adds lines which are at `place` already.
pub fn already_applied(text: &[u8], place: &Range<usize>) -> Error {
    let line = lines::number(text, place.start);
    Code::NoMatch
        .error(format!(
            "the change is already applied: the lines that it adds are there, at line {line}"
        ))
        .hint(phrase![flag("force"), " adds them again"])
        .detail("already_applied", true)
}

/// Where the new text of a query that missed is.
enum NewText {
    /// It accounts for all that looks like the old text.
    InPlaceOfOld(Range<usize>),
    /// At one place, perhaps by chance.
    Elsewhere(Range<usize>),
    NowhereOrOften,
}

impl NewText {
    /// `passage` is what is most like the old text.
    fn find(text: &[u8], query: Query, passage: Option<&ClosestPassage>) -> Self {
        if query.new.trim_ascii().is_empty() {
            return Self::NowhereOrOften;
        }
        // A part of the old text's one line would be there whether or not the edit is applied.
        let proves_nothing =
            lines::count(query.old) == 1 && query.old.contains_str(query.new.trim_ascii());
        let core = passage.map(|passage| {
            let last_line = lines::start(text, passage.core.end.saturating_sub(1));
            (lines::end(text, passage.core.start), last_line)
        });
        let reversed = Query {
            old: query.new,
            ..query
        };
        let accept = |place: &Range<usize>| !splits_word(text, place);
        let mut count = 0;
        let mut last = 0..0;
        for found in reversed.best_matches(text, &accept) {
            if let Some((first_line_end, last_line_start)) = core
                && !proves_nothing
                && found.range.start < first_line_end
                && found.range.end > last_line_start
            {
                return Self::InPlaceOfOld(found.range);
            }
            count += 1;
            last = found.range;
        }
        match (count, passage) {
            (1, None) => Self::InPlaceOfOld(last),
            (1, Some(_)) => Self::Elsewhere(last),
            _ => Self::NowhereOrOften,
        }
    }
}

fn not_there(text: &[u8], passage: Option<ClosestPassage>) -> Error {
    if let Some(passage) = passage {
        let described = passage.describe(text);
        return Code::NoMatch
            .error(format!(
                "the old text is not there. The closest passage:{described}"
            ))
            .hint("copy the old text from these lines, without their numbers")
            .detail("closest_line", passage.first_number);
    }
    match lines::count(text) {
        0 => Code::NoMatch.error("the old text is not there: the file is empty"),
        1..=SHORT_FILE => {
            let whole = quote(text, 0..text.len(), 1);
            Code::NoMatch.error(format!("the old text is not there. The whole file:{whole}"))
        }
        _ => Code::NoMatch
            .error("the old text is not there, nor anything like it")
            .hint("check that this is the right file"),
    }
}

/// Whether the old text would match if its `\n` and `\t` were newlines and tabs.
fn matches_unescaped(text: &[u8], query: Query) -> bool {
    let old = query.old.replace(r"\n", "\n").replace(r"\t", "\t");
    old != query.old && Query { old: &old, ..query }.is_in(text)
}

fn quote_covering(text: &[u8], place: &Range<usize>) -> String {
    let first_number = lines::number(text, place.start);
    quote(text, lines::covering(text, place), first_number)
}
