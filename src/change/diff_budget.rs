//! The diffs of edits are made while their drafts exist, and only as far as a reply can show them.

use super::text::{Diff, Draft};

/// How much diff is still worth making, and in what form.
#[derive(Debug)]
pub struct DiffBudget {
    bytes_left: usize,
    /// Somebody is to judge the change before it is made.
    is_preview: bool,
    with_context: bool,
}

impl DiffBudget {
    pub fn new(bytes: usize, is_preview: bool) -> Self {
        Self {
            bytes_left: bytes,
            is_preview,
            with_context: true,
        }
    }

    /// Keeps only the changed lines from now on, unless this is a preview.
    pub fn omit_context(&mut self) {
        self.with_context = self.is_preview;
    }

    /// The diff of the edits in `draft`. Its counts are whole even when the budget is spent.
    pub fn diff(&mut self, draft: &Draft) -> Diff {
        let diff = if self.with_context {
            Diff::of(draft, self.bytes_left)
        } else {
            Diff::without_context(draft, self.bytes_left)
        };
        self.bytes_left = self.bytes_left.saturating_sub(diff.hunks.len());
        diff
    }
}
