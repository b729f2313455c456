//! Where the hunks of one file go. They are placed together, or not at all.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use super::anchors::{self, AnchorScopes};
use super::candidates::{self, HunkCandidates};
use super::evidence::{self, Drift, Sought};
use super::headings::{self, Headings};
use super::insertion::{self, Neighbours};
use super::line_index::LineIndex;
use super::repeat;
use super::sides::Sides;
use crate::change::matching::{Match, explain};
use crate::change::parse::Hunk;
use crate::error::{Code, Error, Result};
use crate::phrase::counted;

/// Showing the places of a hunk reads the whole file, and a reply has no room for many.
const MOST_SHOWN_AMBIGUOUS: usize = 5;

/// A hunk and its place.
pub(super) struct Placed<'a> {
    pub hunk: &'a Hunk,
    /// Its sides, as they matched.
    pub sides: Sides,
    /// The bytes of its old lines.
    pub range: Range<usize>,
    /// `None` for a hunk that has no old lines.
    pub found: Option<Match>,
    /// `None` if it states no line that could have moved.
    drift: Option<Drift>,
    /// Its header points elsewhere.
    pub displaced: bool,
}

/// Places every hunk in `text`, or reports every one that fails.
///
/// With `force`, a hunk lands even if it seems to have been applied before.
pub(super) fn place<'a>(
    text: &[u8],
    hunks: &'a [Hunk],
    path: &Path,
    force: bool,
) -> Result<Vec<Placed<'a>>> {
    let index = LineIndex::new(text, hunks);
    if !force {
        repeat::require_not_all_inserted(&index, hunks)?;
    }
    let mut placer = Placer {
        index: &index,
        headings: Headings::new(text),
        anchored: HashMap::new(),
        path,
        force,
    };
    let sought = placer.settle_all(hunks)?;

    let mut placed = Vec::with_capacity(hunks.len());
    let mut failures = Vec::new();
    let mut sought = sought.iter().peekable();
    let mut drift_above = 0;
    for hunk in hunks {
        let outcome = match sought.next_if(|one| one.hunk.line == hunk.line) {
            Some(one) => placer.confirm(hunk, one, drift_above),
            None => {
                let neighbours = Neighbours {
                    above: drift_above,
                    below: sought.peek().and_then(|next| next.drift()),
                };
                placer.insert(hunk, neighbours)
            }
        };
        match outcome {
            Ok(one) => {
                drift_above = one.drift.unwrap_or(drift_above);
                placed.push(one);
            }
            Err(error) => failures.push(about_hunk(hunk, error)),
        }
        if failures.len() == explain::MOST_FAILURES {
            break;
        }
    }
    explain::together(failures)?;
    Ok(placed)
}

/// Says which hunk `error` is about.
pub(super) fn about_hunk(hunk: &Hunk, error: Error) -> Error {
    // A fault of the input names its line already.
    if error.code == Code::InvalidInput {
        return error;
    }
    explain::about(
        format!("the hunk from line {} of the input", hunk.line),
        error,
    )
}

/// What placing the hunks of one file needs. Lines count from 0.
struct Placer<'p> {
    index: &'p LineIndex<'p>,
    headings: Headings<'p>,
    /// For each hunk with anchors, by its line in the input, the lines where they let it start.
    anchored: HashMap<usize, Vec<Range<usize>>>,
    path: &'p Path,
    force: bool,
}

impl<'p> Placer<'p> {
    /// The hunks that have old lines, each with one candidate left.
    fn settle_all(&mut self, hunks: &'p [Hunk]) -> Result<Vec<Sought<'p>>> {
        let mut sought = Vec::new();
        let mut failures = Vec::new();
        for hunk in hunks.iter().filter(|hunk| !hunk.old.is_empty()) {
            match self.search(hunk) {
                Ok(candidates) => sought.push(Sought { hunk, candidates }),
                Err(error) => failures.push(about_hunk(hunk, error)),
            }
            if failures.len() == explain::MOST_FAILURES {
                break;
            }
        }
        evidence::weigh(&mut sought, self.index, &mut self.headings);

        let mut unsettled = sought.iter().filter(|one| one.candidates.only().is_none());
        for one in unsettled.by_ref().take(MOST_SHOWN_AMBIGUOUS) {
            failures.push(about_hunk(one.hunk, one.candidates.ambiguous(self.path)));
        }
        if let Some(next) = unsettled.next() {
            let more = counted(1 + unsettled.count(), "more hunk");
            let line = next.hunk.line;
            failures.push(Code::Ambiguous.error(format!(
                "{more}, from line {line} of the input on, could go to several places"
            )));
        }
        explain::together(failures)?;
        Ok(sought)
    }

    /// The places where the hunk's old lines are, as far as its anchors allow.
    fn search(&mut self, hunk: &'p Hunk) -> Result<HunkCandidates<'p>> {
        let text = self.index.text;
        let scopes = match AnchorScopes::find(self.index, &hunk.anchors) {
            Ok(scopes) => scopes,
            Err(anchor) if hunk.in_envelope => return Err(anchors::missing(text, anchor)),
            Err(_) => None,
        };
        if let Some(scopes) = &scopes {
            let length = hunk.counts().old;
            let starts = scopes.starts(length, self.index);
            self.anchored.insert(hunk.line, starts);
            let from = (scopes.first_line() + 1).saturating_sub(length);
            if let Some(mut candidates) = HunkCandidates::find(self.index, hunk, from, self.path)? {
                if !hunk.at_end || candidates.at_end().is_none() {
                    scopes.narrow(&mut candidates, self.index);
                }
                return Ok(candidates);
            }
        }
        let Some(candidates) = HunkCandidates::find(self.index, hunk, 0, self.path)? else {
            return Err(explain::miss(text, Sides::of(hunk).query()));
        };
        match scopes {
            Some(scopes) if hunk.in_envelope => Err(self.above_anchor(&candidates, &scopes)),
            _ => Ok(candidates),
        }
    }

    /// The error for a hunk whose `candidates` all lie above its anchor.
    fn above_anchor(&self, candidates: &HunkCandidates, scopes: &AnchorScopes) -> Error {
        let start = candidates.iter().next_back().unwrap_or(0);
        let bytes = self.index.bytes(start..start + candidates.length);
        let quoted = explain::quote(self.index.text, bytes, start + 1);
        let anchor = scopes.first_line() + 1;
        Code::NoMatch
            .error(format!(
                "the old text is not after its anchor, which is line {anchor}, but above it:{quoted}"
            ))
            .hint("if these lines are meant, name a line above them after `@@`, or none")
    }

    /// Takes a settled hunk's place, unless what stands where its header points speaks against it.
    fn confirm<'a>(
        &mut self,
        hunk: &'a Hunk,
        one: &Sought<'p>,
        drift: Drift,
    ) -> Result<Placed<'a>> {
        let index = self.index;
        let sides = &one.candidates.sides;
        let length = one.candidates.length;
        let start = one.candidates.only().unwrap_or(0);
        let Some(found) = sides.query().match_at(index.text, index.offset(start)) else {
            return Err(explain::miss(index.text, sides.query()));
        };
        if !self.force {
            repeat::require_not_inside_new(index, sides, &found, self.path)?;
        }
        let elsewhere = self.pointed_elsewhere(one, start, drift);
        for starts in &elsewhere {
            if !self.force {
                repeat::require_not_at(index, sides, starts.clone())?;
            }
            if let Some(rival) = self.looser_match(sides, &found, starts, length) {
                let both = [start.min(rival), start.max(rival)].into_iter();
                return Err(candidates::ambiguous(index, both, length, self.path));
            }
        }
        let has_lost_anchor = !hunk.anchors.is_empty() && !self.anchored.contains_key(&hunk.line);
        Ok(Placed {
            hunk,
            sides: sides.clone(),
            range: found.range.clone(),
            found: Some(found),
            drift: one.drift(),
            displaced: !elsewhere.is_empty() || has_lost_anchor,
        })
    }

    /// The lines where the hunk's header would have it start, if `start` is none of them.
    fn pointed_elsewhere(
        &mut self,
        one: &Sought<'p>,
        start: usize,
        drift: Drift,
    ) -> Vec<Range<usize>> {
        let index = self.index;
        let mut elsewhere = Vec::new();
        if let Some(line) = one.line_after(drift) {
            if line == start {
                return elsewhere;
            }
            elsewhere.push(line..line + 1);
        }
        let zones = self.headings.zones(one.hunk.heading.as_deref());
        if !headings::covers(zones, index.offset(start)) {
            let as_lines =
                |zone: &Range<usize>| index.line_from(zone.start)..index.line_from(zone.end);
            elsewhere.extend(zones.iter().map(as_lines));
        }
        if one.hunk.at_end {
            if one.candidates.at_end().is_none() {
                let line = index.count().saturating_sub(one.candidates.length);
                elsewhere.push(line..line + 1);
            }
        } else if let Some(anchored) = self.anchored.get(&one.hunk.line)
            && !anchored.iter().any(|starts| starts.contains(&start))
        {
            elsewhere.extend(anchored.iter().cloned());
        }
        elsewhere
    }

    /// A line in `starts` where the old lines match too, though less exactly than they were `found`.
    fn looser_match(
        &self,
        sides: &Sides,
        found: &Match,
        starts: &Range<usize>,
        length: usize,
    ) -> Option<usize> {
        let region = self.index.bytes(starts.start..starts.end + length - 1);
        let mut matches = sides.query().line_matches(&self.index.text[region.clone()]);
        let rival = matches.find(|other| other.rung > found.rung)?;
        Some(self.index.line_from(region.start + rival.range.start))
    }

    /// Places a hunk that has no old lines.
    fn insert<'a: 'p>(&mut self, hunk: &'a Hunk, neighbours: Neighbours) -> Result<Placed<'a>> {
        let line = match hunk.start {
            Some(_) => {
                let zones = self.headings.zones(hunk.heading.as_deref());
                insertion::by_number(hunk, neighbours, zones, self.index)?
            }
            None => insertion::by_anchor(hunk, self.index)?,
        };
        if hunk.start.is_none() && !self.force {
            repeat::require_not_inserted(self.index, hunk, line)?;
        }
        let stated = hunk.start.filter(|&stated| stated > 0);
        Ok(Placed {
            hunk,
            drift: stated.map(|stated| line as Drift - stated as Drift),
            sides: Sides::of(hunk),
            range: self.index.bytes(line..line),
            found: None,
            displaced: false,
        })
    }
}
