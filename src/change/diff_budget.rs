//! The diffs of edits are made while their drafts exist, and only as far as a reply can show them.

use super::text::{Diff, DiffForm, Draft};

/// How much diff is still worth making, and in what form.
#[derive(Debug)]
pub struct DiffBudget {
    /// That of the next diff.
    form: DiffForm,
    /// Somebody is to judge the change before it is made.
    is_preview: bool,
}

impl DiffBudget {
    pub fn new(form: DiffForm, is_preview: bool) -> Self {
        Self { form, is_preview }
    }

    /// Keeps only the changed lines from now on, unless this is a preview.
    pub fn omit_context(&mut self) {
        self.form.with_context = self.is_preview;
    }

    /// The diff of the edits in `draft`. Its counts are whole even when the budget is spent.
    pub fn diff(&mut self, draft: &Draft) -> Diff {
        let diff = Diff::of(draft, self.form);
        self.form.limit = self.form.limit.saturating_sub(diff.hunks.len());
        diff
    }
}
