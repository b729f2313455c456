//! Showing a change that repeats only once, with the numbers of its other lines.
//!
//! The writer of each diff has left out what repeats within its file. Here the same is done across
//! files, and every change that is left out is noted under the one that is shown.

use std::collections::HashMap;

use super::row::Row;
use crate::change::text::Diff;

/// A longer list of lines helps nobody.
const MOST_LISTED: usize = 300;

/// A change that is shown, and where else it is made.
struct Shown {
    /// The index of its row, that of its hunk there, and its line.
    row: usize,
    hunk: usize,
    line: usize,
    /// The row and the line of each repetition.
    repeats: Vec<(usize, usize)>,
}

/// Rewrites the diffs of `rows`, which were made in the folding form.
pub(super) fn fold(rows: &mut [Row]) {
    let mut shown: Vec<Shown> = Vec::new();
    let mut by_key: HashMap<u64, usize> = HashMap::new();
    let mut kept_hunks = Vec::new();
    for (index, row) in rows.iter_mut().enumerate() {
        let kept = hunks_with_news(&row.diff, &by_key);
        for site in &row.diff.sites {
            let first = site.key.and_then(|key| by_key.get(&key)).copied();
            match (site.hunk.filter(|&hunk| kept[hunk]), first) {
                (Some(hunk), None) => {
                    if let Some(key) = site.key {
                        by_key.insert(key, shown.len());
                    }
                    shown.push(Shown {
                        row: index,
                        hunk,
                        line: site.line,
                        repeats: Vec::new(),
                    });
                }
                // It shares a hunk with something new, and so is shown again.
                (Some(_), Some(_)) => {}
                (None, Some(first)) => shown[first].repeats.push((index, site.line)),
                (None, None) => row.diff.cut = true,
            }
        }
        kept_hunks.push(kept);
    }

    let mut repeated = shown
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

impl Shown {
    /// `[the change at line 2 repeats at 6,10 b.py:3,7]`
    fn note(&self, rows: &[Row]) -> String {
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
