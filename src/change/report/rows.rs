//! From the files that change to the rows of a report.

use super::{Report, ReportStyle, Row};
use crate::change::file_change::{Action, FileChange};

/// A file that comes or goes whole is known to the caller, so its diff is only a reminder.
const WHOLE_FILE_DIFF: usize = 2000;
/// No row takes fewer bytes, so this bounds how many are worth making.
const SHORTEST_ROW: usize = 12;

impl Report {
    /// Describes `changes`, which are in order of path. Call it before they are committed.
    pub(in crate::change) fn of(changes: &[FileChange], style: ReportStyle) -> Self {
        let mut report = Self::new(style.quiet);
        report.total = changes.len();
        let most_rows = (style.room / SHORTEST_ROW).max(3);
        let mut room = style.room_for_diffs();
        for change in changes.iter().take(most_rows) {
            let is_whole_file = matches!(change.action, Action::Create | Action::Delete);
            let mut diff = if is_whole_file && style.room < usize::MAX && !style.is_preview {
                change.diff(room.min(WHOLE_FILE_DIFF))
            } else {
                change.diff(room)
            };
            if !diff.hunks.is_empty() && change.holds_secrets() {
                let notice = format!("{} holds secrets, so its diff is not shown", change.place);
                report.notes.push(notice.into());
                diff.hunks.clear();
                diff.cut = false;
            }
            if change.known_diff.is_none() {
                room = room.saturating_sub(diff.hunks.len());
            }
            report.rows.push(Row {
                path: change.place.clone(),
                action: change.action,
                from: change.from.clone(),
                tag: change.tag,
                folder: change.is_folder,
                mode: change.mode,
                diff,
            });
        }
        report
    }
}
