//! Hunks that have no old lines, so that only their header and their neighbours tell their place.

use std::ops::Range;

use super::anchors::{self, AnchorScopes};
use super::evidence::Drift;
use super::headings;
use super::line_index::LineIndex;
use crate::change::matching::explain;
use crate::change::parse::Hunk;
use crate::error::{Code, Error, Result};
use crate::phrase::counted;

/// The drifts of the hunks round one.
#[derive(Clone, Copy)]
pub(super) struct Neighbours {
    /// That of the hunk before it, or 0 at the top of the file.
    pub above: Drift,
    /// That of the next hunk that was found by its old lines.
    pub below: Option<Drift>,
}

/// The line, from 0, before which a hunk goes that states the line it follows.
///
/// `zones` are the offsets at which its heading holds.
pub(super) fn by_number(
    hunk: &Hunk,
    neighbours: Neighbours,
    zones: &[Range<usize>],
    index: &LineIndex,
) -> Result<usize> {
    let stated = hunk.start.unwrap_or(0);
    if stated == 0 {
        return Ok(0);
    }
    let drifts = [Some(neighbours.above), neighbours.below];
    let mut lines: Vec<usize> = drifts
        .into_iter()
        .filter_map(|drift| stated.checked_add_signed(drift?))
        .filter(|&line| line <= index.count())
        .collect();
    lines.dedup();
    if lines.is_empty() {
        let size = counted(index.count(), "line");
        return Err(Code::OutOfRange.error(format!(
            "it goes after line {stated}, but the file has {size}"
        )));
    }

    let is_hemmed_in = neighbours.below == Some(neighbours.above);
    if let Some(first_zone) = zones.first()
        && !is_hemmed_in
    {
        let is_under_heading = |line: &usize| headings::covers(zones, index.offset(*line));
        if lines.iter().any(is_under_heading) {
            lines.retain(is_under_heading);
        } else {
            lines.push(index.line_from(first_zone.start));
        }
    }
    // A header that announces old lines states the first of them, not the line above.
    if hunk.lacking().old > 0
        && let [line] = lines[..]
        && line > 0
    {
        lines.push(line - 1);
    }
    only(&lines, index)
}

/// The line, from 0, before which a hunk goes that states none: after its anchor, or at the end.
pub(super) fn by_anchor(hunk: &Hunk, index: &LineIndex) -> Result<usize> {
    let scopes = AnchorScopes::find(index, &hunk.anchors)
        .map_err(|anchor| anchors::missing(index.text, anchor))?;
    match scopes {
        Some(scopes) if !hunk.at_end => {
            let lines: Vec<usize> = scopes.lines().map(|line| line + 1).collect();
            only(&lines, index)
        }
        _ => Ok(index.count()),
    }
}

/// The one line in `lines`, or `ambiguous`.
fn only(lines: &[usize], index: &LineIndex) -> Result<usize> {
    match lines {
        [line] => Ok(*line),
        _ => Err(ambiguous(lines, index)),
    }
}

/// The error for added lines that may go before any of `lines`.
fn ambiguous(lines: &[usize], index: &LineIndex) -> Error {
    const MOST_SHOWN: usize = 5;
    let mut shown = lines[..lines.len().min(MOST_SHOWN)].to_vec();
    shown.sort_unstable();
    let mut message = format!("it has no old lines, and may go in {} places", lines.len());
    for &line in &shown {
        let first = line.saturating_sub(2);
        let nearby = explain::quote(index.text, index.bytes(first..line + 2), first + 1);
        message += &format!("\nafter line {line}:{nearby}");
    }
    Code::Ambiguous
        .error(message)
        .hint("add context lines to the hunk")
        .detail("lines", shown)
}
