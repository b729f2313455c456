//! The files, folders and lines that a search is pointed at.

use std::collections::HashMap;
use std::path::PathBuf;

use crate::content::span::Spans;
use crate::search::walk::Start;

/// A file or folder to search, or a part of a file.
#[derive(Clone, Debug)]
pub struct Target {
    pub start: Start,
    pub part: FilePart,
}

/// The part of a file that is meant. By default, all of it.
#[derive(Clone, Debug, Default)]
pub struct FilePart {
    /// A member or folder in an archive.
    pub inside: PathBuf,
    pub lines: Option<Spans>,
}

impl From<Start> for Target {
    fn from(start: Start) -> Self {
        Self {
            start,
            part: FilePart::default(),
        }
    }
}

/// The targets of a search, in order.
#[derive(Debug, Default)]
pub struct Targets {
    starts: Vec<Start>,
    /// One for each start.
    parts: Vec<FilePart>,
    /// By the real path, and the path inside it.
    positions: HashMap<(PathBuf, PathBuf), usize>,
}

impl Targets {
    /// What is given twice is searched once, in all the lines given.
    pub fn add(&mut self, Target { start, part }: Target) {
        let key = (start.0.path().to_owned(), part.inside.clone());
        let Some(&known) = self.positions.get(&key) else {
            self.positions.insert(key, self.starts.len());
            self.starts.push(start);
            self.parts.push(part);
            return;
        };
        let lines = &mut self.parts[known].lines;
        *lines = match (lines.take(), part.lines) {
            (Some(old), Some(new)) => Some(Spans::new(old.iter().chain(new.iter()).collect())),
            _ => None,
        };
    }

    pub fn starts(&self) -> &[Start] {
        &self.starts
    }

    pub fn is_empty(&self) -> bool {
        self.starts.is_empty()
    }

    /// What is meant of the start at `position`.
    pub(super) fn part(&self, position: usize) -> &FilePart {
        &self.parts[position]
    }

    pub(super) fn has_lines(&self) -> bool {
        self.parts.iter().any(|part| part.lines.is_some())
    }
}

impl<T: Into<Target>> FromIterator<T> for Targets {
    fn from_iter<I: IntoIterator<Item = T>>(each: I) -> Self {
        let mut targets = Self::default();
        for target in each {
            targets.add(target.into());
        }
        targets
    }
}
