//! The ladder: ever looser readings of the old text, of which the first that matches anywhere decides.
//!
//! Matches are produced one at a time, since a text may have millions.

use std::ops::Range;

use super::characters::Characters;
use super::numbered;
use super::rung::{Blanks, Rung};
use super::scan::{candidate_lines, occurrences, splits_word};
use super::shift::is_one_shift;
use crate::content::lines::{self, Line};

/// How much of a line the old text may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grain {
    /// Any part: old text from a flag or from JSON.
    Part,
    /// Whole lines if it can, else parts that split no word: a SEARCH/REPLACE block.
    Block,
    /// Whole lines only: a hunk.
    Lines,
}

/// A text to find, and the text to put in its place.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub old: &'a [u8],
    pub new: &'a [u8],
    pub grain: Grain,
}

/// A place that holds the old text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Match {
    pub range: Range<usize>,
    pub rung: Rung,
    /// It was found line by line, and `range` takes in the last line's ending.
    pub(super) is_whole_lines: bool,
}

impl Match {
    /// A match of just these bytes, with nothing overlooked.
    pub fn exact(range: Range<usize>) -> Self {
        Self {
            range,
            rung: Rung::EXACT,
            is_whole_lines: false,
        }
    }
}

/// Tells which places count.
pub type Accept<'a> = &'a dyn Fn(&Range<usize>) -> bool;

/// Matches in the order of the text.
type Matches<'a> = Box<dyn Iterator<Item = Match> + 'a>;

impl<'a> Query<'a> {
    /// The matches that `accept` allows, on the first rung that has any.
    pub fn best_matches(self, text: &'a [u8], accept: Accept<'a>) -> Matches<'a> {
        let parts = |characters| {
            let parts = self.part_matches(text, characters);
            if_any(parts.filter(|found| accept(&found.range)))
        };
        if self.grain == Grain::Part
            && let Some(exact) = parts(Characters::Exact)
        {
            return exact;
        }
        // A part that differs in its characters wins, unless whole lines match on a stricter rung.
        let line_rung = self.best_line_rung(text, accept);
        if self.grain == Grain::Part {
            for characters in [Characters::Accents, Characters::LookAlike] {
                let rung = Rung::new(characters, Blanks::Exact);
                if line_rung.is_none_or(|line_rung| rung <= line_rung)
                    && let Some(tolerant) = parts(characters)
                {
                    return tolerant;
                }
            }
        }
        match line_rung {
            Some(rung) => {
                let lines = self.line_matches(text);
                Box::new(lines.filter(move |found| found.rung == rung && accept(&found.range)))
            }
            None if self.grain == Grain::Block => self.block_parts(text, accept),
            None => Box::new(std::iter::empty()),
        }
    }

    /// Whether the old text is anywhere in `text`, on any rung.
    pub fn is_in(self, text: &[u8]) -> bool {
        self.best_matches(text, &|_| true).next().is_some()
    }

    /// The matches for replacing all: exact parts, and whole lines at any indentation.
    ///
    /// Of places that overlap, the first counts.
    pub fn all_matches(self, text: &'a [u8], accept: Accept<'a>) -> Matches<'a> {
        let characters = if self.old.is_ascii() {
            Characters::Exact
        } else {
            Characters::Accents
        };
        let parts = self
            .as_part()
            .part_matches(text, characters)
            .filter(move |found| self.grain == Grain::Part || !splits_word(text, &found.range));
        let counts = move |found: &Match| self.counts_for_all(text, found);
        let lines = || Box::new(self.line_matches(text).filter(counts));
        let mut matches: Matches = match self.grain {
            Grain::Part if self.shifts_for_all(text) => merge(Box::new(parts), lines()),
            Grain::Part => Box::new(parts),
            Grain::Block | Grain::Lines => {
                let line_starts = self.line_start_matches(text).filter(counts);
                merge(merge(lines(), Box::new(line_starts)), Box::new(parts))
            }
        };
        let mut free_from = 0;
        Box::new(std::iter::from_fn(move || {
            let next = matches.find(|next| next.range.start >= free_from && accept(&next.range))?;
            free_from = next.range.end;
            Some(next)
        }))
    }

    /// The places that replacing all leaves alone, because they differ in look-alike characters.
    pub fn look_alike_places(self, text: &'a [u8]) -> impl Iterator<Item = Range<usize>> {
        let old = self.as_part().old;
        occurrences(text, old, Characters::LookAlike)
            .filter(move |place| !Characters::Accents.are_equal(&text[place.clone()], old))
    }

    /// Every match that is found line by line, on any rung.
    pub fn line_matches(self, text: &'a [u8]) -> Matches<'a> {
        let old: Vec<Line> = lines::split(self.old).collect();
        // Blanks alone would match any blank line once blanks are overlooked.
        if old.is_empty() || self.grain == Grain::Part && old.iter().all(|line| line.is_blank()) {
            return Box::new(std::iter::empty());
        }
        let unnumbered = numbered::strip_old(&old);
        let starts = candidate_lines(text, &old);
        let plain = starts.filter_map(move |start| self.fit(text, start, &old));
        let Some(unnumbered) = unnumbered else {
            return Box::new(plain);
        };
        if_any(plain).unwrap_or_else(|| {
            let starts = candidate_lines(text, &unnumbered);
            Box::new(starts.filter_map(move |start| fit_unnumbered(text, start, &unnumbered)))
        })
    }

    /// The match of the lines that begin at `start`, on any rung.
    pub fn match_at(self, text: &[u8], start: usize) -> Option<Match> {
        let old: Vec<Line> = lines::split(self.old).collect();
        if old.is_empty() {
            return None;
        }
        self.fit(text, start, &old)
            .or_else(|| fit_unnumbered(text, start, &numbered::strip_old(&old)?))
    }

    /// The query for a part of a line. A block's last line ending is only the way blocks are written.
    pub(super) fn as_part(self) -> Self {
        if self.grain == Grain::Part {
            return self;
        }
        Self {
            old: Line::new(self.old).body,
            new: Line::new(self.new).body,
            grain: Grain::Part,
        }
    }

    /// The start of the line, if `place` begins inside its indentation and the old text has more than blanks.
    pub(super) fn indentation_round(self, text: &[u8], place: &Range<usize>) -> Option<usize> {
        let first = lines::split(self.old).next()?;
        if first.indent().is_empty() || first.is_blank() || lines::is_start(text, place.start) {
            return None;
        }
        lines::start_before_blanks(text, place.start)
    }

    /// The occurrences of the old text, but for those that are really a shifted match.
    fn part_matches(self, text: &'a [u8], characters: Characters) -> impl Iterator<Item = Match> {
        let is_shifted = move |place: &Range<usize>| {
            self.indentation_round(text, place)
                .is_some_and(|start| self.match_at(text, start).is_some())
        };
        occurrences(text, self.old, characters)
            .filter(move |place| !is_shifted(place))
            .map(move |range| Match {
                rung: Rung::new(characters, Blanks::Exact),
                ..Match::exact(range)
            })
    }

    fn best_line_rung(self, text: &[u8], accept: Accept) -> Option<Rung> {
        let mut best = None;
        for found in self.line_matches(text) {
            if best.is_none_or(|best| found.rung < best) && accept(&found.range) {
                best = Some(found.rung);
            }
            if best == Some(Rung::EXACT) {
                break;
            }
        }
        best
    }

    /// The matches of a block that is nowhere as whole lines.
    fn block_parts(self, text: &'a [u8], accept: Accept<'a>) -> Matches<'a> {
        let part = self.as_part();
        let counts = move |found: &Match| accept(&found.range) && !splits_word(text, &found.range);
        let parts = |characters| if_any(part.part_matches(text, characters).filter(counts));
        parts(Characters::Exact)
            .or_else(|| if_any(self.line_start_matches(text).filter(counts)))
            .or_else(|| parts(Characters::Accents))
            .or_else(|| parts(Characters::LookAlike))
            .unwrap_or_else(|| Box::new(std::iter::empty()))
    }

    /// The places where a block is the shifted start of a line.
    fn line_start_matches(self, text: &'a [u8]) -> impl Iterator<Item = Match> {
        let matches = self.as_part().line_matches(text);
        matches.filter(|found| !found.is_whole_lines && !splits_word(text, &found.range))
    }

    fn is_one_unindented_line(self) -> bool {
        lines::count(self.old) == 1 && Line::new(self.old).indent().is_empty()
    }

    /// Whether replacing all takes whole lines at other indentations as shifted.
    fn shifts_for_all(self, text: &[u8]) -> bool {
        let removes_line = self.old.ends_with(b"\n") && self.new.is_empty();
        !self.is_one_unindented_line()
            || removes_line
            || self.shifts_further_lines(text) == Some(true)
    }

    /// One unindented line also matches as a part, behind any indentation. Replacing all then takes the
    /// new text's further lines as written if they can be right for every such place, and else shifts them.
    ///
    /// `None` if `text` poses no such question.
    pub fn shifts_further_lines(self, text: &[u8]) -> Option<bool> {
        if self.grain != Grain::Part || !self.is_one_unindented_line() {
            return None;
        }
        let further_lines = lines::split(self.new)
            .skip(1)
            .filter(|line| !line.is_blank());
        let least = further_lines.map(|line| line.indent().len()).min()?;
        let mut indents = self
            .line_matches(text)
            .map(|found| lines::at(text, found.range.start).indent());
        let first = indents.next()?;
        if least < first.len() || indents.any(|other| other != first) {
            return Some(true);
        }
        if first.is_empty() { None } else { Some(false) }
    }

    /// Whether a match that was found line by line is sure enough to be one of all.
    fn counts_for_all(self, text: &[u8], found: &Match) -> bool {
        // Blanks that the old text ends in are part of what is sought.
        let old = Line::new(self.old).body;
        let trailing = &old[old.trim_ascii_end().len()..];
        let has_trailing = self.grain != Grain::Part
            || Line::new(&text[found.range.clone()])
                .body
                .ends_with(trailing);
        has_trailing && !found.rung.line_numbers && found.rung.characters <= Characters::Accents
    }

    /// The match of `old`, this query's lines, at the line that begins at `start`.
    fn fit(self, text: &[u8], start: usize, old: &[Line]) -> Option<Match> {
        let whole = fit_lines(text, start, old);
        match old {
            [line] if whole.is_none() && self.grain == Grain::Part => {
                fit_start_of_line(text, start, *line)
            }
            _ => whole,
        }
    }
}

/// The match of `old` as the whole lines from `start` on.
fn fit_lines(text: &[u8], start: usize, old: &[Line]) -> Option<Match> {
    let mut rung = Rung::EXACT;
    let mut end = start;
    let mut found = lines::split(&text[start..]);
    for wanted in old {
        let line = found.next()?;
        rung = rung.join(Rung::between(line.body, wanted.body)?);
        end += line.size();
    }
    if rung.is_shifted() && !is_one_shift(old, &text[start..end]) {
        return None;
    }
    Some(Match {
        range: start..end,
        rung,
        is_whole_lines: true,
    })
}

/// A numbered line is a whole line, or a row of data with the wrong first column would match.
fn fit_unnumbered(text: &[u8], start: usize, old: &[Line]) -> Option<Match> {
    let mut found = fit_lines(text, start, old)?;
    found.rung.line_numbers = true;
    Some(found)
}

/// The match of an indented piece of a line at the start of a line that is indented further.
fn fit_start_of_line(text: &[u8], start: usize, old: Line) -> Option<Match> {
    let line = lines::at(text, start);
    let extra = line.indent().strip_suffix(old.indent())?.len();
    if extra == 0 || old.indent().is_empty() || !old.ending.is_empty() {
        return None;
    }
    for characters in [
        Characters::Exact,
        Characters::Accents,
        Characters::LookAlike,
    ] {
        if let Some(length) = characters.prefix(&line.body[extra..], old.body) {
            return Some(Match {
                rung: Rung::new(characters, Blanks::Indentation),
                ..Match::exact(start..start + extra + length)
            });
        }
    }
    None
}

/// `matches`, unless there are none.
fn if_any<'a>(matches: impl Iterator<Item = Match> + 'a) -> Option<Matches<'a>> {
    let mut matches = matches.peekable();
    matches.peek()?;
    Some(Box::new(matches))
}

/// Both lists in the order of the text. Of two that start together, that of `preferred` comes first.
fn merge<'a>(preferred: Matches<'a>, other: Matches<'a>) -> Matches<'a> {
    let mut preferred = preferred.peekable();
    let mut other = other.peekable();
    Box::new(std::iter::from_fn(move || {
        match (preferred.peek(), other.peek()) {
            (Some(a), Some(b)) if b.range.start < a.range.start => other.next(),
            (Some(_), _) => preferred.next(),
            (None, _) => other.next(),
        }
    }))
}
