//! One file in a report.

use std::fmt::{self, Display};

use serde::Serialize;

use crate::change::file_change::{Action, FileChange};
use crate::change::text::Diff;
use crate::content::text::Tag;
use crate::workspace::Place;

/// What happens to one file. It displays as its line: `update a.py +2 -1 tag:3fa91c07`.
#[derive(Debug)]
pub(super) struct ReportRow {
    pub path: Place,
    pub action: Action,
    /// Where a moved file was.
    pub from: Option<Place>,
    pub tag: Option<Tag>,
    is_folder: bool,
    /// The new mode, if it changes.
    mode: Option<u32>,
    pub diff: Diff,
}

impl ReportRow {
    pub fn new(change: &FileChange, diff: Diff) -> Self {
        Self {
            path: change.place.clone(),
            action: change.action,
            from: change.from.clone(),
            tag: change.tag,
            is_folder: change.is_folder,
            mode: change.mode,
            diff,
        }
    }

    pub fn has_changed_lines(&self) -> bool {
        self.diff.added + self.diff.removed > 0
    }

    /// The hunks under the file's names; empty without hunks.
    pub fn unified_diff(&self) -> String {
        if self.diff.hunks.is_empty() {
            return String::new();
        }
        let old = match self.action {
            Action::Create => "/dev/null".to_owned(),
            _ => format!("a/{}", self.from.as_ref().unwrap_or(&self.path)),
        };
        let new = match self.action {
            Action::Delete => "/dev/null".to_owned(),
            _ => format!("b/{}", self.path),
        };
        format!("--- {old}\n+++ {new}\n{}", self.diff.hunks)
    }
}

impl Display for ReportRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The same word as in JSON.
        self.action.serialize(&mut *f)?;
        if let Some(from) = &self.from {
            write!(f, " {from} ->")?;
        }
        write!(f, " {}", self.path)?;
        if self.is_folder {
            write!(f, "/")?;
        }
        if self.has_changed_lines() {
            write!(f, " +{} -{}", self.diff.added, self.diff.removed)?;
        }
        if let Some(mode) = self.mode {
            write!(f, " mode {mode:o}")?;
        }
        if let Some(tag) = self.tag {
            write!(f, " tag:{tag}")?;
        }
        Ok(())
    }
}
