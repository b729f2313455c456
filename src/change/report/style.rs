//! What the reader of a report wants of it.

use crate::change::file_change::FileChange;
use crate::change::text::DiffForm;

/// A file that comes or goes whole is known to the caller, so its diff is only a reminder.
const WHOLE_FILE_DIFF: usize = 2000;
/// No row takes fewer bytes, so this bounds how many are worth making.
const SHORTEST_ROW: usize = 12;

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

    /// More rows than this could not be shown, however short they are.
    pub(super) fn most_rows(self) -> usize {
        (self.room / SHORTEST_ROW).max(3)
    }

    /// The form of the diff of `change`, where the diffs before it have left `form`.
    pub(super) fn form_for(self, change: &FileChange, mut form: DiffForm) -> DiffForm {
        let is_bounded = self.room < usize::MAX;
        if !self.shows_diff_of(change) {
            form.limit = 0;
        } else if change.is_whole_file() && is_bounded && !self.is_preview {
            form.limit = form.limit.min(WHOLE_FILE_DIFF);
        }
        form
    }

    /// The caller knows what is in a file that it creates, copies or deletes.
    pub(super) fn shows_diff_of(self, change: &FileChange) -> bool {
        !self.quiet && (self.is_preview || self.is_json || !change.is_whole_file())
    }
}
