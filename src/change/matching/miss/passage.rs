//! The lines most like a text that matched nowhere.

use std::ops::Range;

use similar::DiffTag;

use super::closest::{closest, likeness};
use super::differences::{self, Counterpart};
use crate::change::matching::quote::{QUOTED_LINES, quote};
use crate::content::lines::{self, Line};
use crate::phrase::counted;

const DIFFERENCES_SHOWN: usize = 5;
/// How many lines the old text may lack, or have too many, at either end.
const MARGIN: usize = 8;
/// In a passage too long to quote, how many lines are shown above the first difference.
const LINES_ABOVE_FOCUS: usize = 10;
/// Lines that are less alike than this are not each other's counterparts.
const LEAST_LIKENESS: f64 = 0.5;

/// A run of whole lines in a file, and how it differs from the old text.
pub(super) struct ClosestPassage {
    range: Range<usize>,
    pub first_number: usize,
    /// From the first line that has a counterpart in the old text to the last.
    pub core: Range<usize>,
    /// The offset of the first line that differs.
    focus: usize,
    differences: Vec<String>,
}

impl ClosestPassage {
    pub fn closest(text: &[u8], old: &[u8]) -> Option<Self> {
        let old: Vec<Line> = lines::split(old).collect();
        let guess = closest(text, &old)?;
        let margin = if old.len() == 1 { 0 } else { MARGIN };
        let from = lines::above(text, guess, margin).unwrap_or(0);
        let to = lines::below(text, guess, old.len() + 2 * margin).unwrap_or(text.len());
        let window: Vec<Line> = lines::split(&text[from..to]).collect();
        let starts = lines::starts(text, from..to);

        let mut pairs = counterparts(&old, &window);
        let guessed = Counterpart {
            old: 0,
            found: lines::newlines(&text[from..guess]),
        };
        let head = pairs.first().copied().unwrap_or(guessed);
        let tail = pairs.last().copied().unwrap_or(guessed);
        let first = head.found.saturating_sub(head.old);
        let end = (tail.found + old.len() - tail.old).min(window.len());
        for pair in &mut pairs {
            pair.found -= first;
        }

        let first_number = lines::number(text, starts[first]);
        let differences = differences::list(&old, &window[first..end], &pairs);
        let first_difference = differences.first().map_or(0, |difference| difference.index);
        Some(Self {
            range: starts[first]..starts[end],
            first_number,
            core: starts[head.found]..*starts.get(tail.found + 1)?,
            focus: starts[first + first_difference],
            differences: differences
                .iter()
                .map(|it| format!("line {} {}", first_number + it.index, it.words))
                .collect(),
        })
    }

    /// The lines, and then their differences.
    pub fn describe(&self, text: &[u8]) -> String {
        let mut start = self.range.start;
        if lines::count(&text[self.range.clone()]) > QUOTED_LINES {
            start = start.max(lines::above(text, self.focus, LINES_ABOVE_FOCUS).unwrap_or(0));
        }
        let number = self.first_number + lines::newlines(&text[self.range.start..start]);
        let mut words = quote(text, start..self.range.end, number);
        for difference in self.differences.iter().take(DIFFERENCES_SHOWN) {
            words += &format!("\n{difference}");
        }
        let more = self.differences.len().saturating_sub(DIFFERENCES_SHOWN);
        if more > 0 {
            words += &format!("\n… and {}", counted(more, "more difference"));
        }
        words
    }
}

/// The lines of `old` and `found` that are the same but for their indentation, or much alike.
fn counterparts(old: &[Line], found: &[Line]) -> Vec<Counterpart> {
    let old: Vec<_> = old.iter().map(|line| line.body.trim_ascii()).collect();
    let found: Vec<_> = found.iter().map(|line| line.body.trim_ascii()).collect();
    let mut pairs = Vec::new();
    for op in lines::differences(&old, &found) {
        let (tag, wanted, mut candidates) = op.as_tag_tuple();
        if tag == DiffTag::Equal {
            let same = wanted.zip(candidates);
            pairs.extend(same.map(|(old, found)| Counterpart { old, found }));
            continue;
        }
        for index in wanted.take(QUOTED_LINES) {
            if let Some(best) = most_alike(old[index], &found, candidates.clone()) {
                pairs.push(Counterpart {
                    old: index,
                    found: best,
                });
                candidates.start = best + 1;
            }
        }
    }
    pairs
}

/// The index of the first line among the nearer `candidates` that is most like `wanted`.
fn most_alike(wanted: &[u8], found: &[&[u8]], candidates: Range<usize>) -> Option<usize> {
    let nearer = candidates.take(3 * MARGIN).rev();
    let rated = nearer.map(|index| (likeness(found[index], wanted), index));
    let (best, index) = rated.max_by(|a, b| a.0.total_cmp(&b.0))?;
    if best < LEAST_LIKENESS {
        return None;
    }
    Some(index)
}
