//! Where the hunks of one file go.

use std::ops::Range;
use std::path::Path;

use bstr::ByteSlice;

use super::Hunk;
use super::found::Found;
use super::landmarks::{Landmarks, MANY_HUNKS};
use super::reader::malformed;
use crate::change::matching::{Grain, Query, explain, splits_word};
use crate::change::text::lines::{self, Line, Numbering};
use crate::change::text::{Draft, LineSplice, Splice};
use crate::error::{Code, Result};
use crate::phrase::counted;

/// The splices of a diff that matches byte for byte at its stated lines.
///
/// Hunks without old lines match anywhere, so their line endings count only if `from_git`.
pub fn exact<'a>(text: &[u8], hunks: &'a [Hunk], from_git: bool) -> Option<Vec<Splice<'a>>> {
    let mut numbering = Numbering::new(text);
    let (mut splices, mut free) = (Vec::new(), 0);
    for hunk in hunks {
        let start = numbering.offset(hunk.start? + usize::from(hunk.old.is_empty()))?;
        let range = start..start + hunk.old.len();
        let fits = text[start..].starts_with(&hunk.old)
            && lines::is_start(text, start)
            && (range.end == text.len() || !is_open(&hunk.old) && !is_open(&hunk.new))
            && start >= free;
        (fits && hunk.has_own_endings()).then_some(())?;
        free = if is_open(&hunk.new) {
            usize::MAX
        } else {
            range.end
        };
        let splice = |(old, new): (Range<usize>, Range<usize>)| Splice {
            range: start + old.start..start + old.end,
            text: hunk.new[new].into(),
        };
        splices.extend(hunk.changes().into_iter().map(splice));
    }
    (from_git || text.is_empty() || hunks.iter().any(|hunk| !hunk.old.is_empty()))
        .then_some(splices)
}

/// Whether a side ends without a newline.
fn is_open(side: &[u8]) -> bool {
    !lines::is_start(side, side.len())
}

/// Places the hunks by the ladder and applies them. Returns notices.
pub fn by_ladder(draft: &mut Draft, hunks: &[Hunk], path: &Path) -> Result<Vec<String>> {
    let text = draft.text();
    let closed = |side: &[u8]| {
        if is_open(side) {
            [side, b"\n"].concat()
        } else {
            side.to_vec()
        }
    };
    let sides = |hunk: &Hunk| {
        let unsigned = (hunks.len() < MANY_HUNKS)
            .then(|| with_unsigned_context(text, hunk))
            .flatten();
        unsigned.unwrap_or_else(|| (closed(&hunk.old), closed(&hunk.new)))
    };
    let sides: Vec<_> = hunks.iter().map(sides).collect();
    let mut numbering = Numbering::new(text);
    let landmarks = Landmarks::new(text, hunks);
    let (mut located, mut failures) = (Vec::new(), Vec::new());
    for (hunk, (old, new)) in hunks.iter().zip(&sides) {
        match locate(
            text,
            hunk,
            Query {
                old,
                new,
                grain: Grain::Lines,
            },
            &mut numbering,
            &landmarks,
        ) {
            Ok(one) => located.push(one),
            Err(error) => failures.push(explain::about(name(hunk), error)),
        }
        if failures.len() == explain::MOST_FAILURES {
            break;
        }
    }
    keep_order(text, &mut located);
    for one in located
        .iter()
        .filter(|one| one.places.len() > 1)
        .take(explain::MOST_FAILURES)
    {
        let hint =
            "add context lines to the hunk, or an `@@` line that names the enclosing definition";
        failures.push(explain::about(
            name(one.hunk),
            explain::ambiguous(path, text, &one.places.iter().cloned().collect()).hint(hint),
        ));
    }
    explain::together(failures)?;

    let splices = splices(text, &located, path)?;
    let notices = located
        .iter()
        .filter_map(|one| one.notice(&mut numbering))
        .collect();
    let at_end = located
        .iter()
        .rfind(|one| one.places.iter().any(|place| place.end == text.len()))
        .map(|one| one.hunk);
    draft.splice_lines(&splices);
    if let Some(hunk) =
        at_end.filter(|hunk| !hunk.new.is_empty() && is_open(&hunk.old) != is_open(&hunk.new))
    {
        draft.set_final_newline(is_open(&hunk.old));
    }
    Ok(notices)
}

/// The sides of a hunk whose writer gave its context no sign, if that is how it matches. Taken as
/// signed, such context is indented by one column too few, and its new lines would get one too many.
fn with_unsigned_context(text: &[u8], hunk: &Hunk) -> Option<(Vec<u8>, Vec<u8>)> {
    let side = |lines: &[u8], other_sign: u8| {
        let signs = hunk.signs.iter().filter(|sign| **sign != other_sign);
        let space = |sign: u8, line: Line| {
            if sign == b' ' && !line.is_blank() {
                &b" "[..]
            } else {
                b""
            }
        };
        bstr::concat(
            signs
                .zip(lines::split(lines))
                .flat_map(|(&sign, line)| [space(sign, line), line.body, b"\n"]),
        )
    };
    let is_there = |old: &[u8]| {
        let found = Query {
            old,
            new: b"",
            grain: Grain::Lines,
        }
        .find(text, &|_| true);
        found.is_some_and(|found| found.rung.overlooked().is_none())
    };
    let (old, new) = (side(&hunk.old, b'+'), side(&hunk.new, b'-'));
    // Added lines that are out of step with that context were written one column short like it.
    let parity_of = |wanted: u8| {
        let mut lines = hunk
            .signs
            .iter()
            .filter(|sign| **sign != b'-')
            .zip(lines::split(&new));
        lines
            .find(|(sign, line)| **sign == wanted && !line.is_blank())
            .map(|(_, line)| line.indent().len() % 2)
    };
    let is_in_step = hunk.signs.contains(&b'-') || parity_of(b'+') == parity_of(b' ');
    (is_in_step && is_there(&old) && !is_there(&hunk.old)).then_some((old, new))
}

fn name(hunk: &Hunk) -> String {
    format!("the hunk from line {} of the input", hunk.line)
}

/// A hunk and the places that it may still go to.
struct Located<'a> {
    hunk: &'a Hunk,
    places: Vec<Range<usize>>,
    /// `None` for a hunk that only adds lines.
    found: Option<Found<'a>>,
    /// Its line number or anchor led nowhere.
    displaced: bool,
}

fn locate<'a>(
    text: &[u8],
    hunk: &'a Hunk,
    query: Query<'a>,
    numbering: &mut Numbering,
    landmarks: &Landmarks,
) -> Result<Located<'a>> {
    let scopes = scopes(text, &hunk.anchors);
    if hunk.old.is_empty() {
        let points = insertion_points(text, hunk, &scopes, numbering)?;
        return Ok(Located {
            hunk,
            places: points.into_iter().map(|at| at..at).collect(),
            found: None,
            displaced: false,
        });
    }
    let stated = hunk.start.and_then(|line| numbering.offset(line.max(1)));
    let last = (hunk.at_end || is_open(&hunk.old)).then(|| text.trim_ascii_end().len());
    let pointed_at = (stated.and_then(|start| query.find_at(text, start)))
        .or_else(|| last.and_then(|last| query.find(text, &|place| place.end >= last)))
        .or_else(|| under_anchor(text, query, &scopes));
    let displaced =
        pointed_at.is_none() && (hunk.start.is_some() || !hunk.anchors.is_empty() || hunk.at_end);
    let found = pointed_at
        .or_else(|| landmarks.find_exactly(query))
        .or_else(|| query.find(text, &|_| true))
        .ok_or_else(|| explain::miss(text, query))?;
    Ok(Located {
        hunk,
        places: found.places.clone(),
        found: Some(found),
        displaced,
    })
}

fn insertion_points(
    text: &[u8],
    hunk: &Hunk,
    scopes: &[Scope],
    numbering: &mut Numbering,
) -> Result<Vec<usize>> {
    match (hunk.start, hunk.anchors.last()) {
        (Some(line), _) => numbering
            .offset(line + 1)
            .map(|offset| vec![offset])
            .ok_or_else(|| {
                Code::OutOfRange.error(format!(
                    "it goes after line {line}, but the file has {}",
                    counted(lines::count(text), "line")
                ))
            }),
        (None, Some(anchor)) if scopes.is_empty() => Err(explain::about(
            "its anchor",
            explain::miss(
                text,
                Query {
                    old: anchor,
                    new: b"",
                    grain: Grain::Part,
                },
            ),
        )),
        (None, Some(_)) if !hunk.at_end => Ok(scopes.iter().map(|scope| scope.line.end).collect()),
        (None, _) => Ok(vec![text.len()]),
    }
}

/// A line that an anchor names, and what is indented under it.
struct Scope {
    line: Range<usize>,
    /// `None` if nothing is indented under it, as under a heading.
    body_end: Option<usize>,
}

impl Scope {
    fn new(text: &[u8], start: usize) -> Self {
        let line = start..lines::end(text, start);
        let depth = Line::new(&text[line.clone()]).indent().len();
        // A brace on a line of its own, or the end of a long signature, does not close the body.
        let continues = |line: Line| {
            line.is_blank() || matches!(line.body.trim_ascii().first(), Some(b'{' | b')' | b'#'))
        };
        let mut body = lines::located(text, line.end)
            .take_while(|(_, next)| next.indent().len() > depth || continues(*next));
        let first = body.find(|(_, next)| next.indent().len() > depth && !next.is_blank());
        let body_end = first
            .map(|first| body.last().unwrap_or(first))
            .map(|(at, last)| at + last.size());
        Self { line, body_end }
    }

    fn reach(&self, text: &[u8]) -> usize {
        self.body_end.unwrap_or(text.len())
    }
}

/// The scopes that the last anchor can mean, each anchor being sought under the one before it.
fn scopes(text: &[u8], anchors: &[Vec<u8>]) -> Vec<Scope> {
    let mut scopes: Vec<Scope> = Vec::new();
    for (depth, anchor) in anchors.iter().enumerate() {
        let hits = text.find_iter(anchor).map(|at| at..at + anchor.len());
        let after_outer = |hit: &Range<usize>| {
            depth == 0
                || scopes
                    .first()
                    .is_some_and(|outer| outer.line.end <= hit.start)
        };
        let mut hits: Vec<Range<usize>> = hits.filter(after_outer).collect();
        prefer(&mut hits, |hit| {
            enclosing(&scopes, hit.start).is_some_and(|outer| hit.start < outer.reach(text))
        });
        prefer(&mut hits, |hit| !splits_word(text, hit));
        let blank = |byte: &&u8| byte.is_ascii_whitespace() && **byte != b'\n';
        prefer(&mut hits, |hit| {
            text[..hit.start]
                .iter()
                .rfind(|byte| !blank(byte))
                .is_none_or(|&byte| byte == b'\n')
        });
        prefer(&mut hits, |hit| {
            text[hit.end..]
                .iter()
                .find(|byte| !blank(byte))
                .is_none_or(|&byte| byte == b'\n')
        });
        hits.dedup_by(|later, earlier| !text[earlier.start..later.start].contains(&b'\n'));
        scopes = hits
            .iter()
            .map(|hit| Scope::new(text, lines::start(text, hit.start)))
            .collect();
    }
    scopes
}

/// Keeps the items that pass `test`, unless none does.
fn prefer<T>(items: &mut Vec<T>, test: impl Fn(&T) -> bool) {
    if items.iter().any(&test) {
        items.retain(test);
    }
}

/// The last scope that starts at or before `offset`.
fn enclosing(scopes: &[Scope], offset: usize) -> Option<&Scope> {
    scopes[..scopes.partition_point(|scope| scope.line.start <= offset)].last()
}

/// The matches under the anchors: in a body, all that are not outdone by one right at the anchor; else the first.
fn under_anchor<'a>(text: &[u8], query: Query<'a>, scopes: &[Scope]) -> Option<Found<'a>> {
    scopes.first()?;
    // The hunk's context may begin above its anchor.
    let scope_of = |place: &Range<usize>| {
        let around =
            enclosing(scopes, place.start).filter(|scope| place.start <= scope.reach(text));
        around.or(enclosing(scopes, place.end - 1).filter(|scope| place.start <= scope.line.start))
    };
    let mut found = query.find(text, &|place| scope_of(place).is_some())?;
    found.places.dedup_by(|later, earlier| {
        scope_of(earlier)
            .zip(scope_of(later))
            .is_some_and(|(scope, other)| {
                scope.line == other.line
                    && (scope.body_end.is_none() || earlier.start <= scope.line.end)
            })
    });
    Some(found)
}

/// Drops the places that would put a hunk out of order, if the hunks can be in order at all.
fn keep_order(text: &[u8], located: &mut [Located]) {
    let follows = |hunk: &Hunk, earlier: &Range<usize>, later: &Range<usize>| {
        let context = hunk
            .signs
            .iter()
            .rev()
            .take_while(|&&sign| sign == b' ')
            .count();
        let changed_up_to = lines::above(text, earlier.end, context)
            .unwrap_or(0)
            .max(earlier.start);
        later.start >= changed_up_to && (later != earlier || later.is_empty())
    };
    let mut places: Vec<Vec<Range<usize>>> = located.iter().map(|one| one.places.clone()).collect();
    for index in 1..places.len() {
        let Some(earliest) = places[index - 1].first().cloned() else {
            return;
        };
        places[index].retain(|place| follows(located[index - 1].hunk, &earliest, place));
    }
    for index in (1..places.len()).rev() {
        let Some(latest) = places[index].last().cloned() else {
            return;
        };
        places[index - 1].retain(|place| follows(located[index - 1].hunk, place, &latest));
    }
    if places.iter().all(|places| !places.is_empty()) {
        located
            .iter_mut()
            .zip(places)
            .for_each(|(one, places)| one.places = places);
    }
}

/// The changes of all hunks in the order of the file. Their context may overlap; they may not.
fn splices(text: &[u8], located: &[Located], path: &Path) -> Result<Vec<LineSplice>> {
    let mut all = Vec::new();
    for (one, place) in located
        .iter()
        .filter_map(|one| Some((one, one.places.first()?)))
    {
        let splices = match &one.found {
            Some(found) => found
                .query
                .match_at(text, place.start)
                .map_or(Ok(Vec::new()), |at| {
                    found.query.line_splices(text, &at, path)
                })
                .map_err(|error| explain::about(name(one.hunk), error))?,
            None => vec![LineSplice {
                range: place.clone(),
                text: one.hunk.new.clone(),
            }],
        };
        all.extend(splices.into_iter().map(|splice| (splice, one.hunk, place)));
    }
    all.sort_by_key(|(splice, ..)| (splice.range.start, splice.range.end));
    for [(first, earlier, place), (second, later, other_place)] in all.array_windows() {
        let twice = earlier.line != later.line
            && place == other_place
            && !place.is_empty()
            && first.range == second.range;
        if twice || second.range.start < first.range.end {
            return Err(malformed(
                later.line,
                &format!(
                    "this hunk changes the same lines as the one from line {}",
                    earlier.line
                ),
            ));
        }
    }
    Ok(all.into_iter().map(|(splice, ..)| splice).collect())
}

impl Located<'_> {
    fn notice(&self, numbering: &mut Numbering) -> Option<String> {
        let overlooked = self
            .found
            .as_ref()?
            .rung
            .overlooked()
            .map(|what| format!(" apart from {what}"));
        let displaced = self
            .displaced
            .then(|| ", not where its header says".to_owned());
        let how = [overlooked, displaced]
            .into_iter()
            .flatten()
            .reduce(|a, b| a + &b)?;
        Some(format!(
            "a hunk matched at line {}{how}",
            numbering.number(self.places.first()?.start)
        ))
    }
}
