//! The lines at which one hunk may start.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use super::line_index::LineIndex;
use super::sides::Sides;
use crate::change::matching::{Rung, explain};
use crate::change::parse::Hunk;
use crate::content::lines;
use crate::error::{Error, Result};

/// A hunk that matches only loosely, and in more places than this, is ambiguous without more ado.
pub(super) const MOST_LISTED: usize = 10_000;

/// The places where a hunk's old lines match on the strictest rung on which they match at all.
///
/// Exact matches are not listed, since a file of like lines has millions. They are found when asked
/// for, among the occurrences of the hunk's rarest line.
pub(super) struct HunkCandidates<'a> {
    index: &'a LineIndex<'a>,
    pub sides: Sides,
    /// How many old lines the hunk has.
    pub length: usize,
    /// The lines where the hunk's line number `key` may be, in order.
    pool: Cow<'a, [u32]>,
    key: usize,
    /// Every line in the pool is known to be a match.
    is_verified: bool,
    /// The evidence so far leaves only the candidates that start in these lines.
    pub window: Range<usize>,
}

impl<'a> HunkCandidates<'a> {
    /// The candidates that start at line `from` or later. `None` if there is none.
    pub fn find(
        index: &'a LineIndex<'a>,
        hunk: &'a Hunk,
        from: usize,
        path: &Path,
    ) -> Result<Option<Self>> {
        let mut candidates = Self::exact(index, hunk, from);
        if candidates.iter().next().is_some() {
            return Ok(Some(candidates));
        }
        if let Some(sides) = Sides::with_unsigned_context(hunk)
            && let Some((Rung::EXACT, starts)) = best_matches(index, &sides, from)
        {
            candidates.sides = sides;
            candidates.replace(starts);
        } else if let Some((_, starts)) = best_matches(index, &candidates.sides, from) {
            candidates.replace(starts);
        } else {
            return Ok(None);
        }
        // A changed line that has lost its sign would pass for context that is one column short.
        if hunk.signs_in_doubt() > 0 {
            return Err(hunk.lost_sign());
        }
        if candidates.pool.len() > MOST_LISTED {
            let error = candidates.ambiguous(path);
            return Err(error.hint("there may be more places: the search stopped there"));
        }
        Ok(Some(candidates))
    }

    /// The places from line `from` on where the old lines are exactly as given.
    fn exact(index: &'a LineIndex<'a>, hunk: &'a Hunk, from: usize) -> Self {
        let (key, pool) = lines::split(&hunk.old)
            .map(|line| index.occurrences(line.body))
            .enumerate()
            .min_by_key(|(_, occurrences)| occurrences.len())
            .unwrap_or_default();
        Self {
            index,
            sides: Sides::of(hunk),
            length: hunk.counts().old,
            pool: pool.into(),
            key,
            is_verified: false,
            window: from..index.count(),
        }
    }

    /// Makes `starts`, which are matches and in order, the only candidates.
    pub fn replace(&mut self, starts: Vec<u32>) {
        self.pool = starts.into();
        self.key = 0;
        self.is_verified = true;
    }

    /// The candidates, in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.within(self.window.clone())
    }

    /// The candidates that start in `lines`.
    pub fn within(&self, lines: Range<usize>) -> impl DoubleEndedIterator<Item = usize> {
        let position = |line: usize| {
            let key_line = line.saturating_add(self.key);
            self.pool
                .partition_point(|&other| (other as usize) < key_line)
        };
        let first = position(lines.start.max(self.window.start));
        let end = position(lines.end.min(self.window.end)).max(first);
        self.pool[first..end]
            .iter()
            .map(|&key_line| key_line as usize - self.key)
            .filter(|&start| self.is_verified || self.index.has_at(start, &self.sides.old))
    }

    pub fn contains(&self, line: usize) -> bool {
        self.within(line..line + 1).next().is_some()
    }

    /// The candidate, if there is exactly one.
    pub fn only(&self) -> Option<usize> {
        let mut all = self.iter();
        let first = all.next()?;
        if all.next().is_some() {
            return None;
        }
        Some(first)
    }

    /// The candidate after which the file has only blanks, if there is one.
    pub fn at_end(&self) -> Option<usize> {
        let last = self.iter().next_back()?;
        let rest = &self.index.text[self.index.offset(last + self.length)..];
        if !rest.trim_ascii_start().is_empty() {
            return None;
        }
        Some(last)
    }

    /// The error that shows them.
    pub fn ambiguous(&self, path: &Path) -> Error {
        ambiguous(self.index, self.iter(), self.length, path)
    }
}

/// The error for a hunk of `length` old lines that may start at any of `starts`.
pub(super) fn ambiguous(
    index: &LineIndex,
    starts: impl Iterator<Item = usize>,
    length: usize,
    path: &Path,
) -> Error {
    let places = starts.map(|start| index.bytes(start..start + length));
    explain::ambiguous(path, index.text, &places.collect())
        .hint("add context lines to the hunk, or an `@@` line that names the enclosing definition")
}

/// The strictest rung on which the old side matches from line `from` on, and the lines where it
/// does. The search stops at one more than [`MOST_LISTED`].
fn best_matches(index: &LineIndex, sides: &Sides, from: usize) -> Option<(Rung, Vec<u32>)> {
    let offset = index.offset(from);
    let mut best = None;
    let mut starts = Vec::new();
    for found in sides.query().line_matches(&index.text[offset..]) {
        if best.is_none_or(|best| found.rung < best) {
            best = Some(found.rung);
            starts.clear();
        }
        if best == Some(found.rung) {
            starts.push(index.line_from(offset + found.range.start) as u32);
        }
        if starts.len() > MOST_LISTED {
            break;
        }
    }
    Some((best?, starts))
}
