//! What a change did: a line for each file, then as much of the diff as there is room for.

mod rows;

use std::fmt::Display;

use serde::Serialize;

use super::file_change::Action;
use super::text::Diff;
use crate::content::text::Tag;
use crate::output::{Output, Render, Text, fair_shares, style};
use crate::phrase;
use crate::phrase::{Phrase, counted, flag};
use crate::workspace::Place;

/// Below this, several files' diffs would each be too short to read.
const USEFUL_DIFF: usize = 2000;

/// What the reader of a report wants of it.
#[derive(Clone, Copy, Debug)]
pub struct ReportStyle {
    /// No diffs.
    pub quiet: bool,
    /// The reader is to judge the change, and so needs all of it.
    pub is_preview: bool,
    /// The bytes that the reply may take.
    pub room: usize,
}

impl ReportStyle {
    pub fn room_for_diffs(self) -> usize {
        if self.quiet { 0 } else { self.room }
    }
}

#[derive(Debug)]
pub struct Row {
    pub path: Place,
    pub action: Action,
    pub from: Option<Place>,
    pub tag: Option<Tag>,
    pub folder: bool,
    /// The new mode, if it changes.
    pub mode: Option<u32>,
    pub diff: Diff,
}

impl Row {
    /// The hunks under the file's names; empty without hunks.
    fn unified_diff(&self) -> String {
        if self.diff.hunks.is_empty() {
            return String::new();
        }
        let side = |exists: bool, prefix, place: &Place| {
            if exists {
                format!("{prefix}/{place}")
            } else {
                "/dev/null".to_owned()
            }
        };
        let old = side(
            self.action != Action::Create,
            "a",
            self.from.as_ref().unwrap_or(&self.path),
        );
        format!(
            "--- {old}\n+++ {}\n{}",
            side(self.action != Action::Delete, "b", &self.path),
            self.diff.hunks
        )
    }

    fn with_diff<'a>(&'a self, diff: &'a str) -> Shown<'a> {
        let Self {
            path,
            action,
            from,
            tag,
            ..
        } = self;
        Shown {
            path,
            action: *action,
            from: from.as_ref(),
            added: self.diff.added,
            removed: self.diff.removed,
            tag: *tag,
            diff,
            row: self,
        }
    }
}

impl Display for Row {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.action.serialize(&mut *f)?;
        self.from
            .iter()
            .try_for_each(|from| write!(f, " {from} ->"))?;
        write!(f, " {}{}", self.path, if self.folder { "/" } else { "" })?;
        if self.diff.added + self.diff.removed > 0 {
            write!(f, " +{} -{}", self.diff.added, self.diff.removed)?;
        }
        self.mode
            .iter()
            .try_for_each(|mode| write!(f, " mode {mode:o}"))?;
        self.tag.iter().try_for_each(|tag| write!(f, " tag:{tag}"))
    }
}

#[derive(Serialize)]
struct Shown<'a> {
    path: &'a Place,
    action: Action,
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<&'a Place>,
    added: usize,
    removed: usize,
    tag: Option<Tag>,
    diff: &'a str,
    #[serde(skip)]
    row: &'a Row,
}

impl Render for Shown<'_> {
    fn render(&self, text: &mut Text) {
        text.styled(style::STRONG, self.row).newline();
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Nothing,
    DryRun,
    /// With the change's id.
    Committed(String),
}

#[derive(Debug)]
#[must_use = "the caller should be told what changed"]
pub struct Report {
    pub(super) outcome: Outcome,
    /// As many of the `total` as could possibly be shown.
    pub(super) rows: Vec<Row>,
    pub(super) total: usize,
    pub(super) notes: Vec<Phrase>,
    quiet: bool,
}

impl Report {
    pub(super) fn new(quiet: bool) -> Self {
        Self {
            outcome: Outcome::Nothing,
            rows: Vec::new(),
            total: 0,
            notes: Vec::new(),
            quiet,
        }
    }

    /// The change's id in the journal, if it was carried out.
    pub fn id(&self) -> Option<&str> {
        match &self.outcome {
            Outcome::Committed(id) => Some(id),
            _ => None,
        }
    }

    /// Shows the notices alone, for a tool whose result is not the change itself.
    pub fn show_notes(&self, out: &mut Output) {
        const MOST: usize = 20;
        self.notes
            .iter()
            .take(MOST)
            .for_each(|note| out.note(note.clone()));
        if let Some(more @ 1..) = self.notes.len().checked_sub(MOST) {
            out.cut(counted(more, "more notice"));
        }
    }

    pub fn show(&self, out: &mut Output) {
        out.for_reading();
        self.show_notes(out);
        match self.outcome {
            Outcome::Nothing => out.note("nothing to change"),
            Outcome::DryRun => out.note("dry run: nothing was changed"),
            Outcome::Committed(_) => {}
        }
        out.field("id", self.id());
        out.field("total", self.total);
        let (diffs, whole) = self.diffs_that_fit(out);
        out.list("changes");
        let listed = self
            .rows
            .iter()
            .zip(&diffs)
            .take_while(|(row, diff)| out.push(&row.with_diff(diff)))
            .count();
        out.text(|text| diffs.iter().for_each(|diff| render_diff(text, diff)));
        let way = match self.id() {
            Some(id) => {
                format!("all is done, and `at undo {id} --dry-run --no-limit` shows it in reverse")
                    .into()
            }
            None => phrase![flag("no_limit"), " shows all"],
        };
        if listed < self.total {
            out.cut(phrase![
                format!("{listed} of {} listed; ", counted(self.total, "file")),
                way
            ]);
        } else if !whole && !self.quiet {
            out.cut(phrase!["the diff is cut; ", way]);
        }
    }

    /// A diff, perhaps empty, for each row that there is room to list; and whether all are whole.
    fn diffs_that_fit(&self, out: &Output) -> (Vec<String>, bool) {
        const CLOSING: usize = 250;
        let color = if out.settings().color && !out.is_json() {
            COLOR
        } else {
            0
        };
        let cost = |text: &str| out.cost(text) + color * text.lines().count();
        let mut room = out.room().saturating_sub(CLOSING);
        // The list gives way to the first diff or two, but no further.
        let reserve = if self.quiet {
            0
        } else {
            (room / 4).min(2 * USEFUL_DIFF)
        };
        let mut diffs = Vec::new();
        for row in &self.rows {
            let size = match out.is_json() {
                true => serde_json::to_vec(&row.with_diff("")).map_or(0, |json| json.len() + 1),
                false => cost(&format!("{row}\n")),
            };
            if size + reserve > room && !diffs.is_empty() {
                break;
            }
            room = room.saturating_sub(size);
            diffs.push(row.unified_diff());
        }
        let mut whole = self.rows.iter().all(|row| !row.diff.cut);
        let wanted: Vec<usize> = diffs.iter().map(|diff| cost(diff)).collect();
        for (diff, share) in diffs.iter_mut().zip(fair_shares(&wanted, room)) {
            let mut share = share.max(USEFUL_DIFF).min(room);
            let fitting = diff.split_inclusive('\n').take_while(|line| {
                share
                    .checked_sub(cost(line))
                    .map(|left| share = left)
                    .is_some()
            });
            let (count, length) = fitting.fold((0, 0), |(count, length), line| {
                (count + 1, length + line.len())
            });
            whole &= length == diff.len();
            // The names and a hunk's header alone say nothing.
            diff.truncate(if count > 3 { length } else { 0 });
            room -= cost(diff);
        }
        (diffs, whole)
    }

    /// The rows and diffs as plain text, for a person who is asked about them.
    pub fn describe(&self) -> String {
        let rows = self.rows.iter().map(|row| format!("{row}\n"));
        let unlisted = (self.total > self.rows.len()).then(|| {
            format!(
                "and {}\n",
                counted(self.total - self.rows.len(), "more file")
            )
        });
        let diffs = self.rows.iter().map(|row| {
            row.unified_diff()
                + if row.diff.cut && !self.quiet {
                    "…\n"
                } else {
                    ""
                }
        });
        rows.chain(unlisted).chain(diffs).collect()
    }
}

/// The bytes that colour adds to a line.
const COLOR: usize = 10;

/// Writes a diff in colour, with what a terminal would obey escaped.
pub fn render_diff(text: &mut Text, diff: &str) {
    for line in diff.split_terminator('\n') {
        let style = match line.as_bytes().first() {
            _ if ["--- a/", "+++ b/", "--- /dev/null", "+++ /dev/null"]
                .iter()
                .any(|name| line.starts_with(name)) =>
            {
                style::STRONG
            }
            Some(b'+') => style::ADDED,
            Some(b'-') => style::REMOVED,
            Some(b'@') => style::LINK,
            _ => style::PLAIN,
        };
        let line = line
            .strip_suffix('\r')
            .filter(|_| text.settings().terminal)
            .unwrap_or(line);
        text.painted(style, |text| text.content(line)).newline();
    }
}

/// `a, b, c and 4 more`
pub fn some_names(names: impl Iterator<Item = impl Display>, total: usize) -> String {
    crate::phrase::some_of(
        &names
            .take(3)
            .map(|name| name.to_string())
            .collect::<Vec<_>>(),
        total,
    )
}
