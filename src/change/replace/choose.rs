//! Which of an edit's places it means, and the splices for those.

use std::ops::Range;

use super::search::{EditSearch, Occurrence};
use super::text_edit::{WantedPlaces, Within};
use crate::change::matching::{
    Places, Query, Rewriter, adds_lines_again, explain, only_adds_lines,
};
use crate::change::text::Splice;
use crate::content::lines::{self, Numbering};
use crate::content::span::Span;
use crate::error::{Code, Error, Result};
use crate::phrase;
use crate::phrase::{arg, counted, flag};

/// What an edit comes to in one text.
#[derive(Default)]
pub(super) struct Replacement<'e> {
    pub splices: Vec<Splice<'e>>,
    /// The places that change.
    pub places: Places,
    /// The places that were left alone, since they have the added lines already.
    pub applied: Places,
    /// How many places are at another indentation than the old text.
    shifted: usize,
    pub notices: Vec<String>,
}

/// The replacement at the places that `wanted` means. `force` lets lines be added twice.
pub(super) fn replace<'e>(
    search: &EditSearch<'e, '_>,
    wanted: WantedPlaces,
    force: bool,
) -> Result<Replacement<'e>> {
    let mut replacement = match &search.edit.matching.within {
        Within::Lines(spans) => {
            check_lines(search, spans, wanted)?;
            replace_all(search, wanted, force)?
        }
        _ if wanted.is_all() => replace_all(search, wanted, force)?,
        _ => replace_one(search, wanted, force)?,
    };
    if replacement.places.count() == 0 {
        return Err(match replacement.applied.first() {
            Some(place) => explain::already_applied(search.searched.text, place),
            None => search.miss(),
        });
    }
    replacement.notices.extend(search.edit.notice());
    Ok(replacement)
}

fn replace_one<'e>(
    search: &EditSearch<'e, '_>,
    wanted: WantedPlaces,
    force: bool,
) -> Result<Replacement<'e>> {
    let text = search.searched.text;
    let Some(chosen) = choose_one(search, wanted)? else {
        return Ok(Replacement::default());
    };
    if !force && let Some(place) = applied_at_better_place(search, &chosen, wanted) {
        return Err(explain::already_applied(text, &place));
    }
    let mut replacement = replace_each(search, std::iter::once(chosen.clone()), force)?;
    if let Some(what) = chosen.found.rung.overlooked() {
        let line = lines::number(text, chosen.found.range.start);
        let notice = format!("matched at line {line} apart from {what}");
        replacement.notices.push(notice);
    }
    Ok(replacement)
}

/// The only place, or the one nearest to the line that is wanted. `None` if there is none at all.
fn choose_one(search: &EditSearch, wanted: WantedPlaces) -> Result<Option<Occurrence>> {
    let mut numbering = Numbering::new(search.searched.text);
    let mut places = Places::default();
    let mut nearest = None;
    let mut least = None;
    let mut is_tied = false;
    for occurrence in search.best() {
        places.push(occurrence.range());
        let distance = Distance::of(&occurrence.found.range, wanted, &mut numbering);
        if least.is_none_or(|least| distance < least) {
            nearest = Some(occurrence);
            least = Some(distance);
            is_tied = false;
        } else if least == Some(distance) {
            is_tied = true;
        }
    }
    if !is_tied {
        return Ok(nearest);
    }
    let hint = phrase![
        "add context to it, or pick one with ",
        arg("near", "LINE"),
        " or ",
        arg("in", "NAME"),
        "; ",
        flag("all"),
        " replaces every one"
    ];
    let error = explain::in_several_places(places.count()).hint(hint);
    Err(search.with_places(error, &places))
}

/// How far a place is from the line that an edit wants. Without such a line, all are equally far.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    lines: usize,
    starts_on_other_line: bool,
}

impl Distance {
    fn of(place: &Range<usize>, wanted: WantedPlaces, numbering: &mut Numbering) -> Self {
        let WantedPlaces::Nearest(line) = wanted else {
            return Self::default();
        };
        let first = numbering.number(place.start);
        let last = numbering.number(place.end.saturating_sub(1).max(place.start));
        Self {
            lines: line.abs_diff(line.clamp(first, last)),
            starts_on_other_line: line != first,
        }
    }
}

/// Where the new text stands already, if that place fits the edit better than `chosen`.
///
/// Once an edit has added lines amid its old text, that text no longer matches there. Sent again,
/// the edit would land on a similar passage elsewhere.
fn applied_at_better_place(
    search: &EditSearch,
    chosen: &Occurrence,
    wanted: WantedPlaces,
) -> Option<Range<usize>> {
    let text = search.searched.text;
    let query = search.edit.query();
    if search.edit.pattern.is_some() || !only_adds_lines(query.old, query.new) {
        return None;
    }
    let mut numbering = Numbering::new(text);
    let distance = Distance::of(&chosen.found.range, wanted, &mut numbering);
    let reversed = Query {
        old: query.new,
        ..query
    };
    for found in reversed.line_matches(text) {
        let fit = (
            found.rung,
            Distance::of(&found.range, wanted, &mut numbering),
        );
        if fit < (chosen.found.rung, distance) && search.accepts(&found.range) {
            return Some(found.range);
        }
    }
    None
}

fn replace_all<'e>(
    search: &EditSearch<'e, '_>,
    wanted: WantedPlaces,
    force: bool,
) -> Result<Replacement<'e>> {
    if let WantedPlaces::Exactly(_) = wanted {
        let places: Places = search.all().map(|found| found.range()).collect();
        if places.count() > 0
            && let Err(error) = wanted.check_count(places.count())
        {
            return Err(search.with_places(error, &places));
        }
    }
    let mut replacement = replace_each(search, search.all(), force)?;
    let mut notice = format!(
        "replaced in {}",
        counted(replacement.places.count(), "place")
    );
    if replacement.shifted > 0 {
        notice += &format!(", {} of them at another indentation", replacement.shifted);
    }
    replacement.notices.push(notice);
    let left = places_left(search, &replacement);
    replacement.notices.extend(left);
    Ok(replacement)
}

/// Notices of the places that replacing all has not changed.
pub(super) fn places_left(search: &EditSearch, replacement: &Replacement) -> Vec<String> {
    let text = search.searched.text;
    let query = search.edit.query();
    let mut look_alikes = Places::default();
    if search.edit.pattern.is_none() && !(text.is_ascii() && query.old.is_ascii()) {
        let places = query.look_alike_places(text);
        look_alikes = places.filter(|place| search.accepts(place)).collect();
    }
    let reasons = [
        (&replacement.applied, "the added lines are there already"),
        (&look_alikes, "it has look-alike quotes, dashes or spaces"),
    ];
    let mut notices = Vec::new();
    for (places, reason) in reasons {
        if let Some(first) = places.first() {
            let (count, line) = (
                counted(places.count(), "place"),
                lines::number(text, first.start),
            );
            notices.push(format!(
                "left {count} alone, from line {line} on, where {reason}"
            ));
        }
    }
    notices
}

/// The replacement at each of `occurrences`, which are in order and do not overlap.
pub(super) fn replace_each<'e>(
    search: &EditSearch<'e, '_>,
    occurrences: impl Iterator<Item = Occurrence>,
    force: bool,
) -> Result<Replacement<'e>> {
    let text = search.searched.text;
    let mut rewriter = Rewriter::new(text, search.searched.place.path());
    let mut replacement = Replacement::default();
    for occurrence in occurrences {
        let splices = search.splices(&mut rewriter, &occurrence)?;
        if !force && adds_lines_again(text, &occurrence.found.range, &splices) {
            replacement.applied.push(occurrence.range());
            continue;
        }
        replacement.places.push(occurrence.range());
        replacement.shifted += usize::from(occurrence.found.rung.is_shifted());
        for splice in splices {
            push_splice(&mut replacement.splices, splice, text);
        }
    }
    Ok(replacement)
}

/// Adds `splice` to `splices`. Close neighbours on one line are joined, which takes less memory.
fn push_splice<'e>(splices: &mut Vec<Splice<'e>>, mut splice: Splice<'e>, text: &[u8]) {
    const LARGEST_GAP: usize = 64;
    if let Some(last) = splices.last_mut() {
        // Removing an unfinished last line takes the ending above it, unless that is taken.
        splice.range.start = splice.range.start.max(last.range.end);
        let gap = &text[last.range.end..splice.range.start];
        if gap.len() <= LARGEST_GAP
            && !lines::is_start(text, last.range.end)
            && !gap.contains(&b'\n')
        {
            last.text.to_mut().extend_from_slice(gap);
            last.text.to_mut().extend_from_slice(&splice.text);
            last.range.end = splice.range.end;
            return;
        }
    }
    splices.push(splice);
}

/// Fails unless each of `spans` holds the old text: once, or once on each of its lines.
///
/// For an edit of all places, any number will do.
fn check_lines(search: &EditSearch, spans: &[Span], wanted: WantedPlaces) -> Result<()> {
    let text = search.searched.text;
    let mut numbering = Numbering::new(text);
    let mut matched: Vec<usize> = Vec::new();
    for occurrence in search.all() {
        let line = numbering.number(occurrence.found.range.start);
        if matched.last() != Some(&line) {
            matched.push(line);
        } else if !wanted.is_all() {
            let problem = format!("line {line} holds the old text more than once");
            let hint = phrase!["add context to it; ", flag("all"), " replaces every one"];
            let error = about_line(Code::Ambiguous, &problem, text, line);
            return Err(error.hint(hint).detail("lines", vec![line]));
        }
    }
    let line_count = lines::count(text);
    let mut failures = Vec::new();
    for span in spans {
        let first = span.first as usize;
        let last = (span.last as usize).min(line_count);
        let inside = &matched[matched.partition_point(|&line| line < first)..];
        let inside = &inside[..inside.partition_point(|&line| line <= last)];
        if inside.len() == 1 || !inside.is_empty() && wanted.is_all() {
            continue;
        }
        if let Some(line) = (first..=last).find(|line| inside.binary_search(line).is_err()) {
            let problem = format!("line {line} does not hold the old text");
            let mut error = about_line(Code::NoMatch, &problem, text, line);
            if !inside.is_empty() {
                error = error.hint(phrase![
                    flag("all"),
                    " replaces it wherever the range has it"
                ]);
            }
            failures.push(error);
        }
        if failures.len() == explain::MOST_FAILURES {
            break;
        }
    }
    explain::together(failures)
}

fn about_line(code: Code, problem: &str, text: &[u8], number: usize) -> Error {
    code.error(format!("{problem}:{}", explain::quote_round(text, number)))
}
