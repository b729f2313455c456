//! As many of a report's rows, and as much of their diffs, as a reply has room for.

use serde::Serialize;

use super::row::ReportRow;
use crate::change::file_change::Action;
use crate::content::text::Tag;
use crate::output::{Output, Render, Text, style};
use crate::workspace::Place;

/// Rather than cut every diff shorter than this, the later ones are left out.
const USEFUL_DIFF: usize = 2000;
/// The two names and a hunk's header, which alone say nothing.
const HEADER_LINES: usize = 3;

/// The first rows of a report, each with the start of its diff.
#[derive(Serialize)]
pub(super) struct ChangeListing<'a> {
    changes: Vec<ListedFile<'a>>,
}

/// A row as JSON has it.
#[derive(Serialize)]
struct ListedFile<'a> {
    path: &'a Place,
    action: Action,
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<&'a Place>,
    added: usize,
    removed: usize,
    tag: Option<Tag>,
    diff: String,
    #[serde(skip)]
    is_cut: bool,
    #[serde(skip)]
    row: &'a ReportRow,
}

impl<'a> ChangeListing<'a> {
    /// The largest listing of `rows` that fits. The rows come first, and the diffs share the rest.
    pub fn fitted(rows: &'a [ReportRow], out: &mut Output) -> Self {
        let whole = Self::new(rows, rows.len(), usize::MAX);
        if out.fits(&whole) {
            return whole;
        }
        let first_diff = rows.iter().position(|row| !row.diff.hunks.is_empty());
        let fewest_diffs = first_diff.map_or(0, |index| index + 1);

        // A long list gives way to the start of one diff, but keeps half of the room.
        let beside_diff = out.most_that_fit(rows.len(), |count| {
            Self::new(&rows[..count], fewest_diffs, USEFUL_DIFF)
        });
        let alone = out.in_fraction(2, |out| {
            out.most_that_fit(rows.len(), |count| Self::new(&rows[..count], 0, 0))
        });
        let rows = &rows[..beside_diff.max(alone).max(1).min(rows.len())];

        let with_diffs = out
            .most_that_fit(rows.len(), |count| Self::new(rows, count, USEFUL_DIFF))
            .max(fewest_diffs);
        let longest_diff =
            out.most_that_fit(out.room(), |length| Self::new(rows, with_diffs, length));
        Self::new(rows, with_diffs, longest_diff)
    }

    /// All of `rows`, the first `with_diffs` of them with up to `longest_diff` bytes of diff.
    fn new(rows: &'a [ReportRow], with_diffs: usize, longest_diff: usize) -> Self {
        let mut changes = Vec::with_capacity(rows.len());
        for (index, row) in rows.iter().enumerate() {
            let mut diff = String::new();
            let mut is_whole = row.diff.hunks.is_empty();
            if index < with_diffs {
                diff = row.unified_diff();
                is_whole = diff.len() <= longest_diff;
                if !is_whole {
                    cut_at_line(&mut diff, longest_diff);
                }
            }
            changes.push(ListedFile {
                path: &row.path,
                action: row.action,
                from: row.from.as_ref(),
                added: row.diff.added,
                removed: row.diff.removed,
                tag: row.tag,
                diff,
                is_cut: !is_whole || row.diff.cut,
                row,
            });
        }
        Self { changes }
    }

    /// How many files it lists.
    pub fn listed(&self) -> usize {
        self.changes.len()
    }

    /// Whether some diff is not shown whole.
    pub fn cuts_diffs(&self) -> bool {
        self.changes.iter().any(|file| file.is_cut)
    }
}

/// Keeps the whole lines of `diff` that lie in its first `length` bytes, if they show a change.
fn cut_at_line(diff: &mut String, length: usize) {
    let last_newline = memchr::memrchr(b'\n', &diff.as_bytes()[..length]);
    diff.truncate(last_newline.map_or(0, |newline| newline + 1));
    if diff.lines().nth(HEADER_LINES).is_none() {
        diff.clear();
    }
}

impl Render for ChangeListing<'_> {
    fn render(&self, text: &mut Text) {
        for file in &self.changes {
            text.styled(style::STRONG, file.row).newline();
        }
        for file in &self.changes {
            render_diff(text, &file.diff);
        }
    }
}

/// Writes a diff in colour, with what a terminal would obey escaped.
pub fn render_diff(text: &mut Text, diff: &str) {
    const FILE_NAMES: [&str; 4] = ["--- a/", "+++ b/", "--- /dev/null", "+++ /dev/null"];
    for mut line in diff.split_terminator('\n') {
        let style = match line.as_bytes().first() {
            _ if FILE_NAMES.iter().any(|start| line.starts_with(start)) => style::STRONG,
            Some(b'+') => style::ADDED,
            Some(b'-') => style::REMOVED,
            Some(b'@') => style::LINK,
            Some(b'[') => style::NOTICE,
            _ => style::PLAIN,
        };
        if text.settings().terminal {
            line = line.strip_suffix('\r').unwrap_or(line);
        }
        text.painted(style, |text| text.content(line)).newline();
    }
}
