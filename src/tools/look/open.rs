//! Opening the best files, side by side.

use std::io;
use std::ops::ControlFlow::Continue;
use std::path::Path;

use super::file::{LARGEST_HELD, LookedFile};
use super::ranking::{OpenedFile, Passage, RankedFile};
use crate::content::syntax::Outline;
use crate::search::{Collector, Emit, MatchedText, Need, Search, SearchedFile, Targets, Walk};

/// The lines held on either side of a match, in a file that is too large to hold whole.
const CONTEXT: usize = 3;

/// How one way of ranking finds the passages of a file, on any thread.
pub trait PassageFinder: Sync {
    fn outline(&self, name: &Path, matched: &MatchedText) -> Option<Outline>;

    fn passages(&self, file: &LookedFile) -> Vec<Passage>;
}

/// Searches the first `most` of `files` that may be shown again, and finds their passages.
pub fn open_best(
    mut search: Search,
    walk: Walk,
    files: &[RankedFile],
    most: usize,
    finder: &impl PassageFinder,
) -> Vec<OpenedFile> {
    let showable = files
        .iter()
        .enumerate()
        .filter_map(|(rank, file)| Some((rank, file.target.clone()?)));
    let (ranks, targets): (Vec<usize>, Vec<_>) = showable.take(most).unzip();
    search.scan.numbered = true;
    search.scan.before = CONTEXT;
    search.scan.after = CONTEXT;

    let mut opened = Vec::new();
    let opener = Opener {
        finder,
        ranks: &ranks,
    };
    search.run(walk, &Targets::from_iter(targets), &opener, |file| {
        opened.push(file);
        Continue(())
    });
    opened
}

/// Holds a file and finds its passages.
struct Opener<'a, F> {
    finder: &'a F,
    /// For each target.
    ranks: &'a [usize],
}

impl<F: PassageFinder> Collector for Opener<'_, F> {
    type Item = OpenedFile;

    fn need(&self, _: &Path) -> Need {
        Need::Text {
            up_to: LARGEST_HELD,
        }
    }

    fn collect(&self, file: SearchedFile, emit: Emit<OpenedFile>) -> io::Result<()> {
        let subject = file.subject;
        let file = LookedFile::load(file, |matched| self.finder.outline(subject.name, matched))?;
        let opened = OpenedFile {
            rank: self.ranks[subject.target()],
            passages: self.finder.passages(&file),
            file,
        };
        // It weighs nothing here, since all the opened files are going to be held in any case.
        let _ = emit(opened, 0);
        Ok(())
    }
}
