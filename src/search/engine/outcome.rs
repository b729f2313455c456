//! What a search left out.

use std::collections::BTreeSet;
use std::ops::ControlFlow::{self, Continue};

use crate::error::Error;
use crate::search::walk::Gaps;

/// How many of the documents that could not be read are kept by name.
const MOST_FAILURES: usize = 5;

/// What a search left out.
#[derive(Debug, Default)]
pub struct SearchOutcome {
    pub gaps: Gaps,
    pub skipped_binaries: bool,
    /// The archives, compressed files and documents that were not looked into.
    pub skipped_documents: BTreeSet<String>,
    /// Others were looked into, so a second search would be slow.
    pub unpacked_files: bool,
    /// There were matches that did not meet the search's conditions.
    pub dropped_matches: bool,
    /// The files with a match that have no grammar, or could not be parsed.
    pub unparsed: BTreeSet<String>,
    /// Why the first few documents or members could not be read, and how many more could not.
    pub failures: Vec<Error>,
    pub more_failures: usize,
}

/// What goes from a worker to the delivering thread.
pub(super) enum SearchEvent<T> {
    Item(T),
    Unparsed(String),
    Failed(Box<Error>),
}

impl SearchOutcome {
    /// Takes in the outcome of a later search of the same files.
    pub fn follow_with(&mut self, mut later: Self) {
        later.dropped_matches |= self.dropped_matches;
        later.unparsed.append(&mut self.unparsed);
        later.gaps.advice = self.gaps.advice.take().or(later.gaps.advice);
        *self = later;
    }

    /// Passes an item on to `deliver`, and records anything else.
    pub(super) fn deliver_or_record<T>(
        &mut self,
        event: SearchEvent<T>,
        deliver: &mut impl FnMut(T) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        match event {
            SearchEvent::Item(item) => return deliver(item),
            SearchEvent::Unparsed(path) => {
                self.unparsed.insert(path);
            }
            SearchEvent::Failed(error) if self.failures.len() < MOST_FAILURES => {
                self.failures.push(*error)
            }
            SearchEvent::Failed(_) => self.more_failures += 1,
        }
        Continue(())
    }
}
