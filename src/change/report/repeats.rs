//! Showing a change that repeats only once, with the numbers of its other lines.
//!
//! The writer of each diff has left out what repeats within its file. Here the same is done across
//! files, and every change that is left out is noted under the one that is shown.

use std::collections::HashMap;

use super::row::ReportRow;
use crate::change::text::Diff;

/// A longer list of lines helps nobody.
const MOST_LISTED: usize = 300;

/// A change that is shown, and where else it is made.
struct ShownChange {
    /// The index of its row.
    row: usize,
    /// The index of its hunk in that row's diff.
    hunk: usize,
    line: usize,
    /// The row and the line of each repetition.
    repeats: Vec<(usize, usize)>,
}

/// The changes that the rows so far show.
#[derive(Default)]
struct ShownChanges {
    /// In the order of the report.
    all: Vec<ShownChange>,
    /// For each key, the index of the change that has it.
    by_key: HashMap<u64, usize>,
}

/// Rewrites the diffs of `rows`, which were made in the folding form.
pub(super) fn fold(rows: &mut [ReportRow]) {
    let mut shown = ShownChanges::default();
    let mut kept_hunks = Vec::new();
    for (index, row) in rows.iter_mut().enumerate() {
        let kept = hunks_with_news(&row.diff, &shown.by_key);
        shown.add_row(index, &mut row.diff, &kept);
        kept_hunks.push(kept);
    }

    let mut repeated = shown
        .all
        .iter()
        .filter(|one| !one.repeats.is_empty())
        .peekable();
    for (index, kept) in kept_hunks.iter().enumerate() {
        let mut text = String::new();
        for hunk in (0..kept.len()).filter(|&hunk| kept[hunk]) {
            text += rows[index].diff.hunk(hunk);
            while let Some(one) = repeated.next_if(|one| one.row == index && one.hunk == hunk) {
                text += &one.note(rows);
                rows[index].diff.cut |= one.repeats.len() > MOST_LISTED;
            }
        }
        rows[index].diff.replace_text(text);
    }
}

impl ShownChanges {
    /// Files each change in the diff of `row` as shown or as a repetition. Only `kept` hunks show.
    fn add_row(&mut self, row: usize, diff: &mut Diff, kept: &[bool]) {
        for site in &diff.sites {
            let visible_in = site.hunk.filter(|&hunk| kept[hunk]);
            let earlier = site.key.and_then(|key| self.by_key.get(&key)).copied();
            match (visible_in, earlier) {
                (Some(hunk), None) => {
                    if let Some(key) = site.key {
                        self.by_key.insert(key, self.all.len());
                    }
                    self.all.push(ShownChange {
                        row,
                        hunk,
                        line: site.line,
                        repeats: Vec::new(),
                    });
                }
                // It shares a hunk with something new, and so is shown again.
                (Some(_), Some(_)) => {}
                (None, Some(earlier)) => self.all[earlier].repeats.push((row, site.line)),
                // There was no room for it.
                (None, None) => diff.cut = true,
            }
        }
    }
}

/// For each hunk of `diff`, whether it has a change that is not among those `shown`.
fn hunks_with_news(diff: &Diff, shown: &HashMap<u64, usize>) -> Vec<bool> {
    let mut has_news = vec![false; diff.hunk_count()];
    for site in &diff.sites {
        if let Some(hunk) = site.hunk
            && site.key.is_none_or(|key| !shown.contains_key(&key))
        {
            has_news[hunk] = true;
        }
    }
    has_news
}

impl ShownChange {
    /// `[the change at line 2 repeats at 6,10 b.py:3,7]`
    fn note(&self, rows: &[ReportRow]) -> String {
        let listed = &self.repeats[..self.repeats.len().min(MOST_LISTED)];
        let mut note = format!("[the change at line {} repeats at", self.line);
        for in_one_file in listed.chunk_by(|a, b| a.0 == b.0) {
            let (row, _) = in_one_file[0];
            let lines: Vec<String> = in_one_file
                .iter()
                .map(|(_, line)| line.to_string())
                .collect();
            note.push(' ');
            if row != self.row {
                note += &format!("{}:", rows[row].path);
            }
            note += &lines.join(",");
        }
        if listed.len() < self.repeats.len() {
            note += &format!(" and {} more", self.repeats.len() - listed.len());
        }
        note + "]\n"
    }
}
