//! Running a search, on files or on a pipe.

use std::io::{self, Read};
use std::ops::ControlFlow;

use super::collector::Collector;
use super::outcome::SearchOutcome;
use super::search::{Documents, Search};
use super::targets::Targets;
use super::visitor::SearchVisitor;
use crate::search::index::{self, IndexFilter};
use crate::search::pattern::Matcher;
use crate::search::walk::Walk;
use crate::workspace::Kind;

impl Search<'_> {
    /// Searches `targets`. `deliver` gets the collector's items on this thread, in order, until it breaks.
    pub fn run<C: Collector>(
        &self,
        walk: Walk,
        targets: &Targets,
        collector: &C,
        mut deliver: impl FnMut(C::Item) -> ControlFlow<()>,
    ) -> SearchOutcome {
        let can_use_index = self.can_use_index(targets) && !collector.wants_misses();
        let index = if can_use_index {
            IndexFilter::for_content(walk.workspace, self.pattern, &self.scan, self.binaries)
        } else {
            None
        };
        let visitor = SearchVisitor::new(self, walk, targets, collector);
        let mut outcome = SearchOutcome::default();
        let walk = walk.narrowed(index.as_ref());
        outcome.gaps = walk.run(targets.starts(), &visitor, |event| {
            outcome.deliver_or_record(event, &mut deliver)
        });
        if let Some(index) = &index {
            index.refresh_if_stale();
        } else if can_use_index {
            outcome.gaps.advice = index::suggestion(walk.workspace, outcome.gaps.cost);
        }
        visitor.finish(outcome)
    }

    /// Searches a pipe as its lines come. `lines_before` of them were read and dropped earlier.
    pub fn run_on_stream<C: Collector>(
        &self,
        walk: Walk,
        stream: &mut dyn Read,
        lines_before: u64,
        collector: &C,
        mut deliver: impl FnMut(C::Item) -> ControlFlow<()>,
    ) -> io::Result<SearchOutcome> {
        let targets = Targets::default();
        let visitor = SearchVisitor::new(self, walk, &targets, collector);
        let mut outcome = SearchOutcome::default();
        visitor.visit_stream(stream, lines_before, &mut |event, _| {
            outcome.deliver_or_record(event, &mut deliver)
        })?;
        Ok(visitor.finish(outcome))
    }

    /// The index rules out files in folders. It reads only our own regexes, and only what files store.
    fn can_use_index(&self, targets: &Targets) -> bool {
        self.uses_index
            && matches!(self.pattern.matcher, Matcher::Rust(_))
            && self.documents != Documents::All
            && targets
                .starts()
                .iter()
                .any(|(_, meta)| meta.kind == Kind::Dir)
    }
}
