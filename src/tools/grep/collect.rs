//! What `grep` makes of one file, on any thread.

use std::io;
use std::ops::ControlFlow::Continue;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bstr::ByteSlice;

use super::builder::{Finding, HitBuilder, LineStyle};
use super::request::GrepReport;
use super::scope::is_notebook;
use crate::search::{Collector, Emit, Need, SearchedFile, SearchedLine};

/// The hits in a larger notebook do not name their cells.
const LARGEST_NOTEBOOK: usize = 64 << 20;

/// Turns matches into the findings of one kind of report.
pub struct GrepCollector {
    pub report: GrepReport,
    pub style: LineStyle,
    /// Set once the page is full. Later hits are only counted, so their files need no parse.
    pub page_is_full: Arc<AtomicBool>,
}

impl Collector for GrepCollector {
    type Item = Finding;

    fn need(&self, name: &Path) -> Need {
        if self.page_is_full.load(Ordering::Relaxed) {
            return Need::Lines;
        }
        match self.report {
            GrepReport::Lines(_) if is_notebook(name) => Need::Text {
                up_to: LARGEST_NOTEBOOK,
            },
            GrepReport::Lines(options) if options.names_symbols => Need::Outline,
            _ => Need::Lines,
        }
    }

    fn wants_misses(&self) -> bool {
        self.report == GrepReport::FilesWithout
    }

    fn collect(&self, file: SearchedFile, emit: Emit<Finding>) -> io::Result<()> {
        let path = file.subject.shown;
        let count = match self.report {
            GrepReport::Lines(options) => {
                let mut builder = HitBuilder::new(&file, options, self.style, emit);
                file.lines(|line| builder.add(line))?;
                let _ = builder.flush();
                return Ok(());
            }
            GrepReport::FilesWith | GrepReport::FilesWithout => usize::from(file.has_match()?),
            GrepReport::CountLines => count(file, lines_in)?,
            GrepReport::CountMatches => count(file, |line| line.matches().count())?,
        };
        let is_result = if self.wants_misses() {
            count == 0
        } else {
            count > 0
        };
        if is_result {
            let _ = emit(Finding::File(path.into(), count as u64), path.len());
        }
        Ok(())
    }
}

/// The sum of `weigh` over the matching lines.
fn count(file: SearchedFile, weigh: impl Fn(SearchedLine) -> usize) -> io::Result<usize> {
    let mut sum = 0;
    file.lines(|line| {
        if line.is_match {
            sum += weigh(line);
        }
        Continue(())
    })?;
    Ok(sum)
}

/// In a multiline search, matching lines that touch come as one passage. As in ripgrep, it counts
/// for its matches if they span lines, and otherwise for its lines.
fn lines_in(passage: SearchedLine) -> usize {
    let lines = passage.bytes.lines().count();
    if lines > 1
        && passage
            .matches()
            .any(|found| passage.bytes[found].contains(&b'\n'))
    {
        return passage.matches().count();
    }
    lines
}
