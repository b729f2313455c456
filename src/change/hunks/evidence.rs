//! Choosing among the places where hunks fit.
//!
//! A hunk with one candidate is settled. The others are narrowed by the order of the hunks, and then
//! by up to three witnesses: the stated line, the heading, and the end of the file. A witness that
//! points at no candidate is silent. A hunk is settled if those that speak agree on exactly one.

use super::candidates::HunkCandidates;
use super::headings::{self, Headings};
use super::line_index::LineIndex;
use crate::change::parse::Hunk;

/// By how many lines a hunk lies below its stated line.
pub(super) type Drift = isize;

/// A hunk that has old lines, and the places where it may still go. Lines count from 0.
pub(super) struct Sought<'a> {
    pub hunk: &'a Hunk,
    pub candidates: HunkCandidates<'a>,
}

impl Sought<'_> {
    fn stated_line(&self) -> Option<usize> {
        Some(self.hunk.start?.saturating_sub(1))
    }

    /// The stated line, moved by `drift`.
    pub fn line_after(&self, drift: Drift) -> Option<usize> {
        self.stated_line()?.checked_add_signed(drift)
    }

    /// Its drift, if it is settled and states a line.
    pub fn drift(&self) -> Option<Drift> {
        Some(self.candidates.only()? as Drift - self.stated_line()? as Drift)
    }

    /// Whether the stated line, moved by `drift`, is a candidate.
    fn fits_after(&self, drift: Drift) -> bool {
        self.line_after(drift)
            .is_some_and(|line| self.candidates.contains(line))
    }

    /// How many lines below its own start the next hunk can start at the earliest.
    fn distance_to(&self, next: &Self) -> usize {
        let distance = self.candidates.length - self.hunk.trailing_context();
        // A hunk of context alone cannot be in the very place of the next.
        if distance == 0 && self.candidates.length == next.candidates.length {
            return 1;
        }
        distance
    }
}

/// Settles as many of the hunks as the evidence allows.
pub(super) fn weigh<'a>(sought: &mut [Sought<'a>], index: &LineIndex, headings: &mut Headings<'a>) {
    // A hunk that is settled in one round speaks for its neighbours in the next.
    const ROUNDS: usize = 4;
    for _ in 0..ROUNDS {
        keep_order(sought);
        if !settle(sought, index, headings) {
            break;
        }
    }
}

/// Drops the candidates that would put a hunk out of order, if the hunks can be in order at all.
fn keep_order(sought: &mut [Sought]) {
    // Going down finds the earliest place that each hunk can have, and going up the latest.
    let mut earliest = Vec::with_capacity(sought.len());
    let mut from = 0;
    for (position, one) in sought.iter().enumerate() {
        let Some(first) = one.candidates.within(from..usize::MAX).next() else {
            return;
        };
        earliest.push(first);
        if let Some(next) = sought.get(position + 1) {
            from = first + one.distance_to(next);
        }
    }
    let mut end = usize::MAX;
    for position in (0..sought.len()).rev() {
        let first = earliest[position];
        let candidates = &mut sought[position].candidates;
        let last = candidates.within(first..end).next_back().unwrap_or(first);
        candidates.window = first..last + 1;
        if position > 0 {
            end = last + 1 - sought[position - 1].distance_to(&sought[position]);
        }
    }
}

/// Asks the witnesses about each hunk that is not settled. Returns whether that settled any.
fn settle<'a>(sought: &mut [Sought<'a>], index: &LineIndex, headings: &mut Headings<'a>) -> bool {
    let drifts: Vec<_> = sought.iter().map(Sought::drift).collect();
    let drifts_below = next_known(&drifts);
    let mut drift_above = Some(0);
    if drifts.iter().all(Option::is_none)
        && let Some(common) = common_drift(sought)
    {
        drift_above = Some(common);
    }
    let mut settled_any = false;
    for (one, drift_below) in sought.iter_mut().zip(drifts_below) {
        if one.candidates.only().is_none()
            && let Some(line) = choose(one, [drift_above, drift_below], index, headings)
        {
            one.candidates.window = line..line + 1;
            settled_any = true;
        }
        if let Some(drift) = one.drift() {
            drift_above = Some(drift);
        } else if one.hunk.start.is_some()
            && !drift_above.is_some_and(|drift| one.fits_after(drift))
        {
            // This hunk shows that the drift has changed, but not to what.
            drift_above = None;
        }
    }
    settled_any
}

/// For each position, the first drift that is known after it.
fn next_known(drifts: &[Option<Drift>]) -> Vec<Option<Drift>> {
    let mut next = vec![None; drifts.len()];
    for position in (1..drifts.len()).rev() {
        next[position - 1] = drifts[position].or(next[position]);
    }
    next
}

/// The only drift at which all the hunks that state a line fit, if there are several such hunks.
fn common_drift(sought: &[Sought]) -> Option<Drift> {
    let numbered: Vec<_> = sought
        .iter()
        .filter(|one| one.hunk.start.is_some())
        .collect();
    let [first, _, ..] = numbered[..] else {
        return None;
    };
    let stated = first.stated_line()? as Drift;
    let drifts = first.candidates.iter().map(|line| line as Drift - stated);
    let mut common = drifts.filter(|&drift| numbered.iter().all(|one| one.fits_after(drift)));
    let only = common.next()?;
    if common.next().is_some() {
        return None;
    }
    Some(only)
}

/// The one candidate on which the witnesses agree, given the drifts of the hunk's neighbours.
fn choose<'a>(
    one: &Sought<'a>,
    drifts: [Option<Drift>; 2],
    index: &LineIndex,
    headings: &mut Headings<'a>,
) -> Option<usize> {
    let candidates = &one.candidates;
    let mut pointed_at: Vec<usize> = drifts
        .into_iter()
        .filter_map(|drift| one.line_after(drift?))
        .filter(|&line| candidates.contains(line))
        .collect();
    pointed_at.dedup();

    if one.hunk.points_at_end()
        && let Some(last) = candidates.at_end()
    {
        if !pointed_at.is_empty() && !pointed_at.contains(&last) {
            return None;
        }
        pointed_at = vec![last];
    }

    let zones = headings.zones(one.hunk.heading.as_deref());
    let under_heading: Vec<usize> = zones
        .iter()
        .flat_map(|zone| candidates.within(index.line_from(zone.start)..index.line_from(zone.end)))
        .take(2)
        .collect();
    if pointed_at.is_empty() {
        pointed_at = under_heading;
    } else if !under_heading.is_empty() {
        pointed_at.retain(|&line| headings::covers(zones, index.offset(line)));
    }

    match pointed_at[..] {
        [line] => Some(line),
        _ => None,
    }
}
