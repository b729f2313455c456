//! The ladder: ever looser readings of OLD, of which the first that matches anywhere decides.

use std::borrow::Cow;
use std::ops::Range;

use super::compare::{Characters, candidate_lines, splits_word};
use super::indent::Indents;
use super::{Replacer, numbered};
use crate::change::text::Splice;
use crate::change::text::lines::{self, Line};

/// How much of a line OLD may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grain {
    /// Any part: OLD from a flag or from JSON.
    Part,
    /// Whole lines if it can, else parts that split no word: a SEARCH/REPLACE block.
    Block,
    /// Whole lines only: a hunk.
    Lines,
}

/// How the blanks round whole lines compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Blanks {
    Exact,
    Trailing,
    Indentation,
}

/// What had to be overlooked for OLD to match. Ordered from strict to loose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rung {
    line_numbers: bool,
    characters: Characters,
    pub(super) blanks: Blanks,
}

impl Rung {
    pub const EXACT: Self = Self::new(Characters::Exact, Blanks::Exact);

    const fn new(characters: Characters, blanks: Blanks) -> Self {
        Self {
            line_numbers: false,
            characters,
            blanks,
        }
    }

    /// What was overlooked, for a notice; `None` on the first rung.
    pub fn overlooked(self) -> Option<String> {
        let differences = [
            (self.line_numbers, "pasted line numbers"),
            (
                self.characters == Characters::LookAlike,
                "look-alike quotes, dashes or spaces",
            ),
            (self.blanks == Blanks::Trailing, "trailing blanks"),
            (
                self.blanks == Blanks::Indentation,
                "indentation; the new text was re-indented",
            ),
        ];
        let named: Vec<_> = differences
            .iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, name)| *name)
            .collect();
        (!named.is_empty()).then(|| named.join(" and "))
    }
}

#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub old: &'a [u8],
    pub new: &'a [u8],
    pub grain: Grain,
}

/// The places on the deciding rung, in order. There is at least one.
#[derive(Clone, Debug)]
pub struct Found<'a> {
    pub rung: Rung,
    pub places: Vec<Range<usize>>,
    pub(super) whole_lines: bool,
    /// OLD and NEW as that rung reads them.
    pub(super) old: Cow<'a, [u8]>,
    pub(super) new: Cow<'a, [u8]>,
}

/// Tells which places count.
type Accept<'a> = &'a dyn Fn(&Range<usize>) -> bool;

impl<'a> Query<'a> {
    /// Climbs the ladder over the places that `accept` allows.
    pub fn find(self, text: &[u8], accept: Accept) -> Option<Found<'a>> {
        match self.grain {
            Grain::Part => self
                .parts(text, Characters::Exact, accept)
                .or_else(|| {
                    let lines = self.lines(text, accept);
                    let before_look_alikes = lines
                        .as_ref()
                        .is_some_and(|found| found.rung.characters == Characters::Exact);
                    if before_look_alikes {
                        lines
                    } else {
                        self.parts(text, Characters::LookAlike, accept).or(lines)
                    }
                })
                .or_else(|| self.unnumbered(text, accept)),
            Grain::Lines => self
                .lines(text, accept)
                .or_else(|| self.unnumbered(text, accept)),
            Grain::Block => Self {
                grain: Grain::Lines,
                ..self
            }
            .find(text, accept)
            .or_else(|| {
                let accept: Accept = &|place| accept(place) && !splits_word(text, place);
                let bare = self.without_last_ending();
                bare.parts(text, Characters::Exact, accept)
                    .or_else(|| bare.parts(text, Characters::LookAlike, accept))
            }),
        }
    }

    /// Climbs the ladder for whole lines at one offset.
    pub fn find_at(self, text: &[u8], start: usize) -> Option<Found<'a>> {
        let end = lines::split(self.old).fold(start, |at, _| lines::end(text, at));
        let mut found = Self {
            grain: Grain::Lines,
            ..self
        }
        .find(&text[start..end], &|_| true)?;
        found.places.fill(start..end);
        Some(found)
    }

    /// Replaces every occurrence, on the first rung alone. Of places that overlap, the first counts.
    pub fn replace_all(self, text: &[u8], accept: Accept) -> Vec<Splice<'a>> {
        let Self { old, new, grain } = if self.grain == Grain::Part {
            self
        } else {
            self.without_last_ending()
        };
        let mut free = 0;
        let places = Characters::Exact.occurrences(text, old).filter(|place| {
            let counts = place.start >= free
                && !place.is_empty()
                && accept(place)
                && (grain == Grain::Part || !splits_word(text, place));
            free = if counts { place.end } else { free };
            counts
        });
        let mut replacer = Replacer::new(text);
        let splice = |place: Range<usize>| {
            // A block that only removes takes its lines away, not just their text.
            let removes_lines =
                grain != Grain::Part && self.new.is_empty() && lines::is_start(text, place.start);
            let ending = ["\n", "\r\n"]
                .into_iter()
                .find(|ending| removes_lines && text[place.end..].starts_with(ending.as_bytes()));
            replacer.splice(
                place.start..place.end + ending.map_or(0, str::len),
                old,
                new.into(),
            )
        };
        places.map(splice).collect()
    }

    fn without_last_ending(self) -> Self {
        Self {
            old: Line::new(self.old).body,
            new: Line::new(self.new).body,
            ..self
        }
    }

    fn found(self, rung: Rung, places: Vec<Range<usize>>, whole_lines: bool) -> Option<Found<'a>> {
        (!places.is_empty()).then(|| Found {
            rung,
            places,
            whole_lines,
            old: self.old.into(),
            new: self.new.into(),
        })
    }

    fn parts(self, text: &[u8], characters: Characters, accept: Accept) -> Option<Found<'a>> {
        let places = characters
            .occurrences(text, self.old)
            .filter(|place| !place.is_empty() && accept(place));
        self.found(
            Rung::new(characters, Blanks::Exact),
            places.collect(),
            false,
        )
    }

    fn lines(self, text: &[u8], accept: Accept) -> Option<Found<'a>> {
        let old: Vec<Line> = lines::split(self.old).collect();
        // Blanks alone would match any blank line once blanks are overlooked.
        if old.is_empty() || self.grain == Grain::Part && old.iter().all(|line| line.is_blank()) {
            return None;
        }
        let (mut best, mut places) = (None, Vec::new());
        for start in candidate_lines(text, &old) {
            let Some((rung, end)) =
                fit(text, start, &old).filter(|&(_, end)| accept(&(start..end)))
            else {
                continue;
            };
            if best.is_none_or(|best| rung < best) {
                best = Some(rung);
                places.clear();
            }
            if best == Some(rung) {
                places.push(start..end);
            }
        }
        self.found(best?, places, true)
    }

    fn unnumbered(self, text: &[u8], accept: Accept) -> Option<Found<'a>> {
        let (old, new) = numbered::strip(self.old, self.new)?;
        // A numbered line is a whole line, or a row of data with the wrong first column would match.
        let Found { rung, places, .. } = Query {
            old: &old,
            new: &new,
            ..self
        }
        .lines(text, accept)?;
        let rung = Rung {
            line_numbers: true,
            ..rung
        };
        Some(Found {
            rung,
            places,
            whole_lines: true,
            old: old.into(),
            new: new.into(),
        })
    }
}

/// The strictest rung on which the lines at `start` are `old`, and where they end.
fn fit(text: &[u8], start: usize, old: &[Line]) -> Option<(Rung, usize)> {
    let (mut rung, mut end) = (Rung::EXACT, start);
    let mut found = lines::split(&text[start..]);
    for wanted in old {
        let line = found.next()?;
        let needed = compare(line.body, wanted.body)?;
        rung = Rung::new(
            rung.characters.max(needed.characters),
            rung.blanks.max(needed.blanks),
        );
        end += line.size();
    }
    let consistent = rung.blanks < Blanks::Indentation
        || Indents::new(old, lines::split(&text[start..])).are_consistent();
    consistent.then_some((rung, end))
}

/// The strictest rung on which two lines are the same.
fn compare(a: &[u8], b: &[u8]) -> Option<Rung> {
    fn blanks(a: &[u8], b: &[u8]) -> Option<Blanks> {
        let (bare_a, bare_b) = (a.trim_ascii_end(), b.trim_ascii_end());
        if a == b {
            Some(Blanks::Exact)
        } else if bare_a == bare_b {
            Some(Blanks::Trailing)
        } else {
            (bare_a.trim_ascii_start() == bare_b.trim_ascii_start()).then_some(Blanks::Indentation)
        }
    }
    if let Some(blanks) = blanks(a, b) {
        return Some(Rung::new(Characters::Exact, blanks));
    }
    if a.is_ascii() && b.is_ascii() {
        return None;
    }
    let alike = Characters::LookAlike;
    blanks(&alike.plain(a), &alike.plain(b)).map(|blanks| Rung::new(alike, blanks))
}
