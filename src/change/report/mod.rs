//! What a change did: a line for each file, then as much of the diff as there is room for.

mod listing;
mod repeats;
mod row;
mod style;

use std::fmt::Display;

use self::listing::Listing;
pub use self::listing::render_diff;
use self::row::Row;
pub use self::style::ReportStyle;
use super::file_change::FileChange;
use crate::output::Output;
use crate::phrase;
use crate::phrase::{Phrase, counted, flag, some_of};

/// A file that comes or goes whole is known to the caller, so its diff is only a reminder.
const WHOLE_FILE_DIFF: usize = 2000;
/// No row takes fewer bytes, so this bounds how many are worth making.
const SHORTEST_ROW: usize = 12;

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
    rows: Vec<Row>,
    total: usize,
}

impl Report {
    /// Describes `changes`, which are in order of path. Call it before they are committed.
    pub(super) fn of(changes: &[FileChange], style: ReportStyle) -> Self {
        let mut rows = Vec::new();
        let mut secret = Vec::new();
        let mut form = style.diff_form();
        for change in changes.iter().take((style.room / SHORTEST_ROW).max(3)) {
            let is_shown = style.shows_diff_of(change);
            let mut own_form = form;
            if !is_shown {
                own_form.limit = 0;
            } else if change.is_whole_file() && style.room < usize::MAX && !style.is_preview {
                own_form.limit = form.limit.min(WHOLE_FILE_DIFF);
            }
            let mut row = Row::new(change, change.diff(own_form));
            if !is_shown {
                row.diff.keep_only_counts();
            } else if row.has_changed_lines() && change.holds_secrets() {
                secret.push(&change.place);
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
        let mut notes = Vec::new();
        match secret[..] {
            [] => {}
            [file] => notes.push(format!("{file} holds secrets, so its diff is not shown").into()),
            _ => {
                let files = some_names(secret.iter(), secret.len());
                notes.push(format!("{files} hold secrets, so their diffs are not shown").into());
            }
        }
        Self {
            outcome: Outcome::Nothing,
            notes,
            rows,
            total: changes.len(),
        }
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
        let listing = Listing::fitted(&self.rows, out);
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

/// `a, b, c and 4 more`
pub fn some_names(names: impl Iterator<Item = impl Display>, total: usize) -> String {
    let named: Vec<String> = names.take(3).map(|name| name.to_string()).collect();
    some_of(&named, total)
}
