//! Telling that a hunk has been applied before, although its old lines can still be found.

use std::ops::Range;
use std::path::Path;

use bstr::ByteSlice;

use super::line_index::LineIndex;
use super::sides::Sides;
use crate::change::matching::{Match, Rung, explain};
use crate::change::parse::Hunk;
use crate::content::lines;
use crate::error::{Code, Error, Result};
use crate::phrase;
use crate::phrase::flag;

/// Blank lines and lone brackets are everywhere, so finding them proves nothing.
fn is_telling(text: &[u8]) -> bool {
    text.chars().any(char::is_alphanumeric)
}

/// Fails if the old lines were `found` inside the new ones.
pub(super) fn require_not_inside_new(
    index: &LineIndex,
    sides: &Sides,
    found: &Match,
    path: &Path,
) -> Result<()> {
    if sides.query().is_applied_at(index.text, found, path) {
        return Err(applied(index, found.range.clone()));
    }
    if found.rung == Rung::EXACT {
        return Ok(());
    }
    // A hunk that indents its lines leaves them as a loose match for itself.
    let first = index.line_from(found.range.start);
    let end = index.line_from(found.range.end);
    let length = lines::count(&sides.new);
    let starts = end.saturating_sub(length)..first + 1;
    match new_side_in(index, sides, starts) {
        Some(place) => Err(applied(index, place)),
        None => Ok(()),
    }
}

/// Fails if the new lines start in `starts`, where the header puts a hunk that was found elsewhere.
pub(super) fn require_not_at(index: &LineIndex, sides: &Sides, starts: Range<usize>) -> Result<()> {
    match new_side_in(index, sides, starts) {
        Some(place) => Err(applied(index, place)),
        None => Ok(()),
    }
}

/// The bytes of an exact match of the new side that starts in `starts`.
fn new_side_in(index: &LineIndex, sides: &Sides, starts: Range<usize>) -> Option<Range<usize>> {
    if !is_telling(&sides.new) {
        return None;
    }
    let mut starts = starts.start..starts.end.min(index.count());
    let start = starts.find(|&start| index.has_at(start, &sides.new))?;
    Some(index.bytes(start..start + lines::count(&sides.new)))
}

/// Fails if the lines of a hunk that states no line and has no old ones are already at `line`.
pub(super) fn require_not_inserted(index: &LineIndex, hunk: &Hunk, line: usize) -> Result<()> {
    let mut start = line;
    if line == index.count() {
        start = line.saturating_sub(hunk.counts().new);
    }
    require_not_at(index, &Sides::of(hunk), start..start + 1)
}

/// Fails if all `hunks` only add lines at stated places, and all those lines are there.
///
/// One such hunk among others proves nothing: a diff without context may well add a line again.
pub(super) fn require_not_all_inserted(index: &LineIndex, hunks: &[Hunk]) -> Result<()> {
    let mut added = 0;
    let mut proof = None;
    for hunk in hunks {
        let Some(start) = hunk.start.map(|stated| stated + added) else {
            return Ok(());
        };
        if !hunk.old.is_empty() || !index.has_at(start, &hunk.new) {
            return Ok(());
        }
        let length = hunk.counts().new;
        added += length;
        if proof.is_none() && is_telling(&hunk.new) {
            proof = Some(index.bytes(start..start + length));
        }
    }
    match proof {
        Some(place) => Err(applied(index, place)),
        None => Ok(()),
    }
}

/// The error for a hunk whose new lines are at `place`.
fn applied(index: &LineIndex, place: Range<usize>) -> Error {
    let number = index.line_from(place.start) + 1;
    let quoted = explain::quote(index.text, place, number);
    Code::NoMatch
        .error(format!(
            "it is already applied, as its new lines are there:{quoted}"
        ))
        .hint(phrase![flag("force"), " applies it once more"])
        .detail("already_applied", true)
}
