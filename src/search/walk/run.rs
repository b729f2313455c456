//! Running a walk, and finding out why one found nothing.

use std::io;
use std::ops::ControlFlow::{self, Break, Continue};

use super::entry::Entry;
use super::gaps::{FilterOutcome, Gaps};
use super::options::Walk;
use super::start::{ListingStart, Start, WalkStart};
use super::visitor::{Sink, Visitor};
use super::walker::walk_once;
use crate::workspace::{Kind, Place};

impl Walk<'_> {
    /// Visits each start that is no folder, and all that is below the others. `deliver` gets the
    /// items on this thread, in order, until it breaks.
    pub fn run<V: Visitor>(
        self,
        starts: &[Start],
        visitor: &V,
        deliver: impl FnMut(V::Item) -> ControlFlow<()>,
    ) -> Gaps {
        let starts: Vec<_> = starts.iter().map(WalkStart::from).collect();
        self.run_from(&starts, visitor, deliver)
    }

    /// Like [`run`](Self::run), for a visitor that opens no file, and so can be shown what archives hold.
    pub fn list<V: Visitor>(
        self,
        starts: &[ListingStart],
        visitor: &V,
        deliver: impl FnMut(V::Item) -> ControlFlow<()>,
    ) -> Gaps {
        let starts: Vec<_> = starts.iter().map(WalkStart::from).collect();
        self.run_from(&starts, visitor, deliver)
    }

    /// One pass over the tree, and further ones only if the notices need them.
    fn run_from<V: Visitor>(
        self,
        starts: &[WalkStart],
        visitor: &V,
        mut deliver: impl FnMut(V::Item) -> ControlFlow<()>,
    ) -> Gaps {
        let mut found_nothing = true;
        let mut gaps = walk_once(self, starts, visitor, &mut |item| {
            found_nothing = false;
            deliver(item)
        });
        let Some(narrowing) = self.narrowing else {
            return gaps;
        };
        // The index also skips ignored entries and links. The notices of an empty result name those,
        // so it takes a second, wider pass.
        if found_nothing && narrowing.widen() {
            gaps = walk_once(self, starts, visitor, &mut deliver);
        }
        // The files that the globs admit may all have been ruled out before the walker saw them.
        if !self.options.filter.is_empty() && gaps.filter != FilterOutcome::AdmittedSome {
            gaps.filter = self.try_filter(starts);
        }
        gaps
    }

    /// Walks the whole tree as far as the first file that the options' filter admits.
    fn try_filter(mut self, starts: &[WalkStart]) -> FilterOutcome {
        self.narrowing = None;
        walk_once(self, starts, &RegularFiles, &mut |_| Break(())).filter
    }

    /// Every regular file, in order, for a caller that needs them all at once.
    pub fn files(self, starts: &[Start]) -> (Vec<Place>, Gaps) {
        let mut files = Vec::new();
        let gaps = self.run(starts, &RegularFiles, |file| {
            files.push(file);
            Continue(())
        });
        (files, gaps)
    }
}

/// Emits the place of each regular file.
struct RegularFiles;

impl Visitor for RegularFiles {
    type Item = Place;
    type Scratch = ();

    fn scratch(&self) {}

    fn visit(&self, (): &mut (), entry: &Entry, sink: &mut Sink<Place>) -> io::Result<()> {
        if entry.kind == Kind::File {
            let _ = sink.emit(entry.place(), 2 * entry.shown.len());
        }
        Ok(())
    }
}
