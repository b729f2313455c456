//! The files, folders and lines that a search is pointed at.

use std::collections::HashMap;
use std::path::PathBuf;

use crate::content::span::Spans;
use crate::search::walk::Start;

/// Where a search starts, in order, and to which lines of a file it is confined.
#[derive(Debug, Default)]
pub struct Targets {
    starts: Vec<Start>,
    /// For each start. `None` is all of it.
    lines: Vec<Option<Spans>>,
    positions: HashMap<PathBuf, usize>,
}

impl Targets {
    /// Adds a file or folder. What is given twice is searched once, in all the lines given.
    pub fn add(&mut self, start: Start, lines: Option<Spans>) {
        let path = start.0.path().to_owned();
        let Some(&known) = self.positions.get(&path) else {
            self.positions.insert(path, self.starts.len());
            self.starts.push(start);
            self.lines.push(lines);
            return;
        };
        self.lines[known] = match (&self.lines[known], lines) {
            (Some(old), Some(new)) => Some(Spans::new(old.iter().chain(new.iter()).collect())),
            _ => None,
        };
    }

    pub fn starts(&self) -> &[Start] {
        &self.starts
    }

    /// The lines to which the start at `position` is confined.
    pub fn lines(&self, position: usize) -> Option<&Spans> {
        self.lines.get(position)?.as_ref()
    }

    pub fn is_empty(&self) -> bool {
        self.starts.is_empty()
    }

    pub(super) fn has_lines(&self) -> bool {
        self.lines.iter().any(Option::is_some)
    }
}

impl FromIterator<Start> for Targets {
    fn from_iter<I: IntoIterator<Item = Start>>(starts: I) -> Self {
        let mut targets = Self::default();
        for start in starts {
            targets.add(start, None);
        }
        targets
    }
}
