//! Following a path through the moves that were made after it was recorded.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::change::journal::MoveStep;

/// The moves from some time in the past until now.
#[derive(Default)]
pub struct MoveTrail {
    /// Newest first.
    moves: Vec<MoveStep>,
    /// For each path, the indices of the moves that left it or arrived at it.
    by_path: HashMap<PathBuf, Vec<usize>>,
}

impl MoveTrail {
    /// Adds a move that was made before all those added so far.
    pub fn add_earlier(&mut self, step: &MoveStep) {
        for path in [&step.path, &step.to] {
            let indices = self.by_path.entry(path.as_path().to_owned()).or_default();
            indices.push(self.moves.len());
        }
        self.moves.push(step.clone());
    }

    /// Where the moves have taken what was at `path`; `None` if one has put something else there.
    pub fn follow(&self, path: &Path) -> Option<PathBuf> {
        let mut path = path.to_owned();
        let mut remaining = self.moves.len();
        while let Some(index) = self.oldest_move_of(&path, remaining) {
            let step = &self.moves[index];
            if !path.starts_with(step.path.as_path()) {
                return None;
            }
            path = rebased(&path, step.path.as_path(), step.to.as_path());
            remaining = index;
        }
        Some(path)
    }

    /// Of the newest `count` moves, the oldest that starts or ends at `path` or at a folder above it.
    fn oldest_move_of(&self, path: &Path, count: usize) -> Option<usize> {
        let indices = path.ancestors().filter_map(|top| self.by_path.get(top));
        indices
            .flatten()
            .copied()
            .filter(|index| *index < count)
            .max()
    }
}

/// `path`, which is at or below `old_top`, at the same position under `new_top`.
pub fn rebased(path: &Path, old_top: &Path, new_top: &Path) -> PathBuf {
    let below = path.strip_prefix(old_top).unwrap_or(path);
    new_top.components().chain(below.components()).collect()
}
