//! What a change did: a line for each file, then as much of the diff as there is room for.

mod listing;
mod repeats;
mod row;
mod style;

use self::listing::ChangeListing;
pub use self::listing::render_diff;
use self::row::ReportRow;
pub use self::style::ReportStyle;
use super::file_change::FileChange;
use crate::output::Output;
use crate::phrase;
use crate::phrase::{Phrase, counted, flag, some_names};
use crate::workspace::Place;

/// What became of a change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It would have changed nothing.
    Nothing,
    DryRun,
    /// With the change's id.
    Committed(String),
    /// It is earlier work, which the caller has asked to see.
    Review,
}

/// The reply to a change.
#[derive(Debug)]
#[must_use = "the caller should be told what changed"]
pub struct Report {
    pub(super) outcome: Outcome,
    pub(super) notes: Vec<Phrase>,
    /// As many of the `total` as could possibly be shown.
    rows: Vec<ReportRow>,
    total: usize,
}

impl Report {
    /// Describes `changes`, which are in order of path. Call it before they are committed.
    pub(super) fn of(changes: &[FileChange], style: ReportStyle) -> Self {
        let mut rows = Vec::new();
        let mut secret_files = Vec::new();
        let mut form = style.diff_form();
        for change in changes.iter().take(style.most_rows()) {
            let mut row = ReportRow::new(change, change.diff(style.form_for(change, form)));
            if !style.shows_diff_of(change) {
                row.diff.keep_only_counts();
            } else if row.has_changed_lines() && change.holds_secrets() {
                secret_files.push(&change.place);
                row.diff.keep_only_counts();
            }
            // The diffs of edits were bounded when they were made.
            if !change.is_edit() {
                form.limit = form.limit.saturating_sub(row.diff.hunks.len());
            }
            rows.push(row);
        }
        if style.folds {
            repeats::fold(&mut rows);
        }
        Self {
            outcome: Outcome::Nothing,
            notes: Vec::from_iter(secrets_notice(&secret_files)),
            rows,
            total: changes.len(),
        }
    }

    /// Puts `notes` before those that the report has, since only the first few are shown.
    pub(super) fn prepend_notes(&mut self, notes: Vec<impl Into<Phrase>>) {
        self.notes.splice(..0, notes.into_iter().map(Into::into));
    }

    /// The change's id in the journal, if it was carried out.
    pub fn id(&self) -> Option<&str> {
        match &self.outcome {
            Outcome::Committed(id) => Some(id),
            Outcome::Nothing | Outcome::DryRun | Outcome::Review => None,
        }
    }

    /// Shows the notices alone, for a tool whose result is not the change itself.
    pub fn show_notes(&self, out: &mut Output) {
        const MOST: usize = 20;
        let most = if out.settings().no_limit {
            usize::MAX
        } else {
            MOST
        };
        for note in self.notes.iter().take(most) {
            out.note(note.clone());
        }
        if self.notes.len() > most {
            out.cut(counted(self.notes.len() - most, "more notice"));
        }
    }

    /// Shows the notices, the rows and the diffs, and says what there was no room for.
    pub fn show(&self, out: &mut Output) {
        out.for_reading();
        self.show_notes(out);
        match self.outcome {
            Outcome::Nothing => out.note("nothing to change"),
            Outcome::DryRun => out.note("dry run: nothing was changed"),
            Outcome::Committed(_) | Outcome::Review => {}
        }
        out.field("id", self.id());
        out.field("total", self.total);
        let listing = ChangeListing::fitted(&self.rows, out);
        out.record(&listing);

        let way_to_all = match self.id() {
            // To repeat the call would repeat the change.
            Some(id) => phrase![
                format!("all is done, and `at diff --change {id}` shows it, whole with "),
                flag("no_limit")
            ],
            None => phrase![flag("no_limit"), " shows all"],
        };
        if listing.listed() < self.total {
            let files = counted(self.total, "file");
            let listed = listing.listed();
            out.cut(phrase![format!("{listed} of {files} listed; "), way_to_all]);
        } else if listing.cuts_diffs() {
            out.cut(phrase!["the diff is cut; ", way_to_all]);
        }
    }

    /// The rows and diffs as plain text, for a person who is asked about them.
    pub fn describe(&self) -> String {
        let mut text = String::new();
        for row in &self.rows {
            text += &format!("{row}\n");
        }
        if self.total > self.rows.len() {
            let more = counted(self.total - self.rows.len(), "more file");
            text += &format!("and {more}\n");
        }
        for row in &self.rows {
            text += &row.unified_diff();
            if row.diff.cut {
                text += "…\n";
            }
        }
        text
    }
}

/// The notice for the `files` whose diffs are withheld, if there are any.
fn secrets_notice(files: &[&Place]) -> Option<Phrase> {
    let names = some_names(files.iter(), files.len());
    match files.len() {
        0 => None,
        1 => Some(format!("{names} holds secrets, so its diff is not shown").into()),
        _ => Some(format!("{names} hold secrets, so their diffs are not shown").into()),
    }
}
