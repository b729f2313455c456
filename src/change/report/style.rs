//! What the reader of a report wants of it.

use crate::change::file_change::FileChange;
use crate::change::text::DiffForm;

/// How much a report shows.
#[derive(Clone, Copy, Debug)]
pub struct ReportStyle {
    /// No diffs.
    pub quiet: bool,
    /// The reader is to judge the change, and so needs all of it.
    pub is_preview: bool,
    pub is_json: bool,
    /// A change that repeats is shown once.
    pub folds: bool,
    /// The bytes that the reply may take.
    pub room: usize,
}

impl ReportStyle {
    /// The form of the report's first diff. Each later one has less room.
    pub fn diff_form(self) -> DiffForm {
        DiffForm {
            limit: if self.quiet { 0 } else { self.room },
            with_context: true,
            folds: self.folds && !self.quiet,
        }
    }

    /// The caller knows what is in a file that it creates, copies or deletes.
    pub(super) fn shows_diff_of(self, change: &FileChange) -> bool {
        !self.quiet && (self.is_preview || self.is_json || !change.is_whole_file())
    }
}
