//! Edits that name their place by its text.

use std::ops::Range;

use bstr::ByteSlice;
use encoding_rs::UTF_8;

use super::boundaries::first_inside_character;
use super::pattern::Pattern;
use super::{Selection, notebook};
use crate::change::matching::{Grain, Query, Replacement, explain, splits_word};
use crate::change::text::lines::Numbering;
use crate::change::text::{Draft, Splice};
use crate::content::syntax::{Outline, Symbol};
use crate::content::text::not_valid;
use crate::error::{Code, Error, Result};
use crate::phrase;
use crate::phrase::{arg, arg_name, counted, flag};
use crate::workspace::Place;

#[derive(Clone, Debug)]
pub struct TextEdit {
    old: Vec<u8>,
    new: Vec<u8>,
    grain: Grain,
    pattern: Option<Pattern>,
    pub(super) selection: Selection,
}

impl TextEdit {
    pub fn new(old: Vec<u8>, new: Vec<u8>, selection: Selection) -> Result<Self> {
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
        let pattern = selection
            .regex
            .then(|| Pattern::new(&old, &new, selection.word))
            .transpose()?;
        Ok(Self {
            old,
            new,
            grain: Grain::Part,
            pattern,
            selection,
        })
    }

    /// From a SEARCH/REPLACE block.
    pub fn block(old: &[u8], new: &[u8], selection: Selection) -> Result<Self> {
        let side = |text: &[u8]| {
            if selection.regex {
                text.lines().collect::<Vec<_>>().join(&b'\n')
            } else {
                text.to_vec()
            }
        };
        Ok(Self {
            grain: Grain::Block,
            ..Self::new(side(old), side(new), selection.clone())?
        })
    }

    pub fn replaces_all(&self) -> bool {
        self.selection.is_all()
    }

    /// Whether it could miss a place because `text` is not UTF-8.
    pub(super) fn cannot_read(&self, text: &[u8]) -> bool {
        !self.old.is_ascii() && self.old.is_utf8() && !text.is_utf8()
            || self
                .pattern
                .as_ref()
                .is_some_and(|pattern| pattern.stumbles_in(text))
    }

    /// Fails if `places` may be other ones to someone who knows the encoding of `text`.
    pub(super) fn check_characters<'p>(
        &self,
        text: &[u8],
        places: impl Iterator<Item = &'p Range<usize>>,
    ) -> Result<()> {
        let problem =
            match first_inside_character(text, places.flat_map(|place| [place.start, place.end])) {
                Some(offset) => format!(
                    "the match in line {} may split a character",
                    Numbering::new(text).number(offset)
                ),
                None if self
                    .pattern
                    .as_ref()
                    .is_some_and(|pattern| pattern.stumbles_in(text)) =>
                {
                    "the pattern stops at bytes that are not valid UTF-8".to_owned()
                }
                None => return Ok(()),
            };
        let hint = phrase![
            "name the file's encoding, such as latin1 or shift_jis, with ",
            arg_name("encoding")
        ];
        Err(Code::Encoding.error(problem).hint(hint))
    }

    /// Adds to a miss that the old text is not UTF-8, if so.
    pub(super) fn own_fault(&self, miss: Error) -> Error {
        match self.old.is_utf8() {
            true => miss,
            false => miss.hint(
                "the old text is not valid UTF-8; give it as UTF-8, whatever the file's encoding",
            ),
        }
    }

    pub(super) fn new_text(&self) -> &[u8] {
        &self.new
    }

    pub(super) fn query(&self) -> Query<'_> {
        Query {
            old: &self.old,
            new: &self.new,
            grain: self.grain,
        }
    }

    /// Fails unless `count` places are as many as were demanded.
    pub(super) fn check_count(&self, count: usize) -> Result<()> {
        let Some(demanded) = self.selection.count.filter(|&demanded| demanded != count) else {
            return Ok(());
        };
        let code = if count < demanded {
            Code::NoMatch
        } else {
            Code::Ambiguous
        };
        Err(code
            .error(format!(
                "the old text is in {}, not {demanded}",
                counted(count, "place")
            ))
            .detail("count", count))
    }

    /// Why it matches nowhere in `text`.
    pub(super) fn miss(&self, text: &[u8]) -> Error {
        let miss = self.own_fault(self.plain_miss(text));
        if self.cannot_read(text) {
            miss.hint(not_valid("the file", UTF_8))
        } else {
            miss
        }
    }

    fn plain_miss(&self, text: &[u8]) -> Error {
        if self.pattern.is_some() {
            return Code::NoMatch
                .error("the pattern matches nowhere")
                .hint("`^` and `$` match at each line; `.` matches no newline");
        }
        let Some(found) = self.query().find(text, &|_| true) else {
            return explain::miss(text, self.query());
        };
        let reason = match (found.rung.overlooked(), &self.selection.within) {
            (_, Some(symbol)) => format!("outside {symbol}"),
            (Some(what), _) if self.selection.is_all() => {
                format!("apart from {what}, and replacing all takes exact matches only")
            }
            _ if self.selection.word => "as part of a longer word".to_owned(),
            _ => "across cells, or not as a whole".to_owned(),
        };
        Code::NoMatch.error(format!(
            "the old text is there only {reason}:{}",
            explain::show_places(text, &found.places, &|_| None)
        ))
    }
}

/// The file that a draft is of.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub place: &'a Place,
    /// The draft is the source of a notebook's cells.
    pub cells: bool,
}

impl Subject<'_> {
    /// Applies each edit to the result of those before it. Returns notices, or all the failures.
    pub fn apply_in_order(self, draft: &mut Draft, edits: &[TextEdit]) -> Result<Vec<String>> {
        let (mut notices, mut failures) = (Vec::new(), Vec::new());
        for (edit, number) in edits.iter().zip(1..) {
            let noun = if edit.grain == Grain::Block {
                "block"
            } else {
                "edit"
            };
            let label = (edits.len() > 1).then(|| format!("{noun} {number}"));
            match (
                self.apply(draft, edit)
                    .map_err(|error| self.in_terms_of_file(draft, edit, error)),
                label,
            ) {
                (Ok(notice), Some(label)) => {
                    notices.extend(notice.map(|notice| format!("{label} {notice}")))
                }
                (Ok(notice), None) => notices.extend(notice),
                (Err(error), Some(label)) => failures.push(explain::about(label, error)),
                (Err(error), None) => failures.push(error),
            }
            if failures.len() == explain::MOST_FAILURES {
                break;
            }
        }
        explain::together(failures).map(|()| notices)
    }

    /// The file stays as it was, so its line numbers are the ones to give, where it fails the same way.
    fn in_terms_of_file(self, draft: &Draft, edit: &TextEdit, error: Error) -> Error {
        let Some(original) = draft.reverted() else {
            return error;
        };
        match self.apply(&mut Draft::new(original), edit) {
            Err(same) if same.code == error.code => same,
            _ => error.hint(
                "edits apply in order: this one fails on the text that those before it leave, whose lines are shown",
            ),
        }
    }

    fn apply(self, draft: &mut Draft, edit: &TextEdit) -> Result<Option<String>> {
        let text = draft.text();
        if edit.pattern.is_some() || edit.selection.is_all() {
            let mut splices = self.every(text, edit)?;
            let places: Vec<_> = splices.iter().map(|splice| splice.range.clone()).collect();
            if places.is_empty() {
                return Err(edit.miss(text));
            } else if edit.selection.is_all() {
                edit.check_count(places.len())
                    .map_err(|error| self.with_places(error, text, &places))?;
            } else {
                splices = vec![splices.swap_remove(self.choose(draft, edit, &places)?)];
            }
            edit.check_characters(text, splices.iter().map(|splice| &splice.range))?;
            draft.splice(&splices);
            return Ok(edit
                .selection
                .is_all()
                .then(|| format!("replaced in {}", counted(places.len(), "place"))));
        }
        let scope = self.scope(text, edit)?;
        let mut found = edit
            .query()
            .find(text, &|place| self.accepts(text, edit, &scope, place))
            .ok_or_else(|| edit.miss(text))?;
        let place = found
            .places
            .swap_remove(self.choose(draft, edit, &found.places)?);
        edit.check_characters(text, std::iter::once(&place))?;
        let notice = found.rung.overlooked().map(|what| {
            format!(
                "matched at line {} apart from {what}",
                Numbering::new(text).number(place.start)
            )
        });
        found.places = vec![place];
        match found.replacement(text)? {
            Replacement::Parts(splices) => draft.splice(&splices),
            Replacement::Lines(splices) => draft.splice_lines(&splices),
        }
        Ok(notice)
    }

    /// The splices for every exact occurrence.
    pub(super) fn every<'e>(self, text: &[u8], edit: &'e TextEdit) -> Result<Vec<Splice<'e>>> {
        let scope = self.scope(text, edit)?;
        let accept = |place: &Range<usize>| self.accepts(text, edit, &scope, place);
        Ok(match &edit.pattern {
            Some(pattern) => pattern.splices(text, &accept),
            None => edit.query().replace_all(text, &accept),
        })
    }

    fn accepts(
        self,
        text: &[u8],
        edit: &TextEdit,
        scope: &[Range<usize>],
        place: &Range<usize>,
    ) -> bool {
        scope
            .iter()
            .any(|scope| scope.start <= place.start && place.end <= scope.end)
            && !(edit.selection.word && splits_word(text, place))
            && !(self.cells && notebook::leaves_cell(text, place))
    }

    /// The parts of `text` that the edit may touch.
    fn scope(self, text: &[u8], edit: &TextEdit) -> Result<Vec<Range<usize>>> {
        let Some(name) = &edit.selection.within else {
            return Ok(std::iter::once(0..text.len()).collect());
        };
        let outline = Outline::of(self.place.shown(), &text.to_str_lossy())?;
        let mut numbering = Numbering::new(text);
        let range = |symbol: &Symbol| {
            Some(
                numbering.offset(symbol.start_line)?
                    ..numbering.offset(symbol.end_line + 1).unwrap_or(text.len()),
            )
        };
        Ok(outline
            .find(name, "its outline")?
            .into_iter()
            .filter_map(range)
            .collect())
    }

    /// The index of the only place, or of the one nearest to the line that the edit names.
    fn choose(self, draft: &Draft, edit: &TextEdit, places: &[Range<usize>]) -> Result<usize> {
        let text = draft.text();
        if places.len() == 1 {
            return Ok(0);
        }
        if let Some(near) = edit.selection.near.map(|line| draft.line_now(line)) {
            let mut numbering = Numbering::new(text);
            let distance = |place: &Range<usize>| {
                let (first, last) = (
                    numbering.number(place.start),
                    numbering.number(place.end.saturating_sub(1).max(place.start)),
                );
                (near.abs_diff(near.clamp(first, last)), near != first)
            };
            let mut ranked: Vec<_> = places.iter().map(distance).zip(0..).collect();
            ranked.sort_unstable();
            if let [(nearest, index), (second, _), ..] = ranked[..]
                && nearest < second
            {
                return Ok(index);
            }
        }
        let pick = phrase![
            "add context to it, or pick one with ",
            arg("near", "LINE"),
            " or ",
            arg("in", "SYMBOL")
        ];
        Err(self.ambiguous(text, places).hint(phrase![
            pick,
            "; ",
            flag("all"),
            " replaces every one"
        ]))
    }

    pub fn ambiguous(self, text: &[u8], places: &[Range<usize>]) -> Error {
        self.with_places(
            Code::Ambiguous.error(format!("the old text is in {} places", places.len())),
            text,
            places,
        )
    }

    /// Adds each place to `error`, with its enclosing definition.
    fn with_places(self, error: Error, text: &[u8], places: &[Range<usize>]) -> Error {
        const LARGEST_PARSED: usize = 2 << 20;
        let parse = || Outline::of(self.place.path(), &text.to_str_lossy()).ok();
        let outline = (text.len() <= LARGEST_PARSED && !self.cells)
            .then(parse)
            .flatten();
        let enclosing = |line: usize| match self.cells {
            true => notebook::cell_of(text, line),
            false => Some(outline.as_ref()?.enclosing(line)?.qualified_name.clone()),
        };
        let mut numbering = Numbering::new(text);
        let lines: Vec<usize> = places
            .iter()
            .map(|place| numbering.number(place.start))
            .collect();
        Error {
            message: phrase![
                error.message,
                explain::show_places(text, places, &enclosing)
            ],
            ..error
        }
        .detail("lines", lines)
    }
}
