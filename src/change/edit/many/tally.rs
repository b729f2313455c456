//! How often each edit has matched over many files, and whether that is as often as it must.

use crate::change::matching::{Places, explain};
use crate::change::replace::{Hits, TextEdit, WantedPlaces};
use crate::error::{Code, Error, Result};
use crate::phrase;
use crate::phrase::flag;
use crate::workspace::Place;

/// The places of each edit so far.
pub(super) struct PlaceTally(Vec<EditTally>);

struct EditTally {
    wanted: WantedPlaces,
    count: usize,
    /// Of the first places.
    lines: Vec<usize>,
    /// `PATH:LINE` for the places that an error shows.
    shown: Vec<String>,
    /// How the new text was indented in the first file where there was a choice.
    is_shifted: Option<bool>,
    /// A file where it was indented the other way.
    disagreeing: Option<Place>,
}

impl PlaceTally {
    pub fn new(edits: &[TextEdit]) -> Self {
        let empty = |edit: &TextEdit| EditTally {
            wanted: edit.matching.wanted,
            count: 0,
            lines: Vec::new(),
            shown: Vec::new(),
            is_shifted: None,
            disagreeing: None,
        };
        Self(edits.iter().map(empty).collect())
    }

    /// Counts the `hits` of each edit in the file at `place`.
    pub fn add(&mut self, place: &Place, hits: Vec<Hits>) {
        for (tally, hits) in self.0.iter_mut().zip(hits) {
            tally.count += hits.count;
            let shown = hits.lines.iter().take(Places::SHOWN - tally.shown.len());
            tally
                .shown
                .extend(shown.map(|line| format!("{place}:{line}")));
            let room = Places::LISTED - tally.lines.len();
            tally.lines.extend(hits.lines.into_iter().take(room));
            match (tally.is_shifted, hits.is_shifted) {
                (None, here) => tally.is_shifted = here,
                (Some(first), Some(here)) if first != here && tally.disagreeing.is_none() => {
                    tally.disagreeing = Some(place.clone());
                }
                _ => {}
            }
        }
    }

    pub fn total(&self) -> usize {
        self.0.iter().map(|tally| tally.count).sum()
    }

    /// Whether an edit has more places already than it can have.
    pub fn has_too_many(&self) -> bool {
        self.0.iter().any(|tally| tally.count > tally.wanted.most())
    }

    /// Fails unless each of `edits` has matched as often as it must.
    pub fn check(&self, edits: &[TextEdit]) -> Result<()> {
        let mut failures = Vec::new();
        for ((tally, edit), number) in self.0.iter().zip(edits).zip(1..) {
            match tally.check(edit) {
                Ok(()) => {}
                Err(error) if edits.len() == 1 => failures.push(error),
                Err(error) => failures.push(explain::about(format!("edit {number}"), error)),
            }
        }
        explain::together(failures)
    }
}

impl EditTally {
    fn check(&self, edit: &TextEdit) -> Result<()> {
        if self.count == 0 {
            let error = Code::NoMatch.error("the old text is in none of the files");
            let hint = "name one file to see its closest passage";
            return Err(edit.with_own_fault(error).hint(hint));
        }
        if self.count > 1 && !self.wanted.is_all() {
            let hint = phrase![flag("all"), " replaces every one; or name one file"];
            return Err(self.with_places(explain::in_several_places(self.count).hint(hint)));
        }
        if let Some(place) = &self.disagreeing {
            return Err(Code::Ambiguous
                .error(format!("{place} has the old text at another indentation, and it is unclear which one the new text is written for"))
                .hint("start both texts with the indentation of one of the places"));
        }
        let counted = self.wanted.check_count(self.count);
        counted.map_err(|error| self.with_places(error))
    }

    fn with_places(&self, error: Error) -> Error {
        let mut list: String = self
            .shown
            .iter()
            .map(|place| format!("\n{place}"))
            .collect();
        if self.count > self.shown.len() {
            list += &format!("\n… and {} more", self.count - self.shown.len());
        }
        let error = Error {
            message: phrase![error.message, list],
            ..error
        };
        error
            .detail("lines", self.lines.clone())
            .detail("count", self.count)
    }
}
