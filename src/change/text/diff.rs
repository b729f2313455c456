//! Unified diffs whose cost follows the change, not the file.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use bstr::ByteSlice;
use similar::DiffTag;

use super::draft::Draft;
use crate::content::lines::{self, Numbering};

/// How many unchanged lines are shown on each side of a change.
const CONTEXT: usize = 3;
/// The changes of a file beyond this many are not told apart, and so not folded.
const MOST_SITES: usize = 100_000;

/// How a diff is written.
#[derive(Clone, Copy, Debug)]
pub struct DiffForm {
    /// The text stops after about this many bytes. The counts are whole all the same.
    pub limit: usize,
    pub with_context: bool,
    /// A change that was written once is left out after that, and [`Diff::sites`] is filled.
    pub folds: bool,
}

impl DiffForm {
    /// All of a diff, as `diff -u` writes it.
    pub const WHOLE: Self = Self {
        limit: usize::MAX,
        with_context: true,
        folds: false,
    };
}

/// How two texts differ.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diff {
    /// In lines, as is `removed`.
    pub added: usize,
    pub removed: usize,
    /// The hunks, without file names.
    pub hunks: String,
    /// Whether `hunks` lacks something that `sites` does not account for.
    pub cut: bool,
    /// Every run of changed lines, in a diff that folds.
    pub sites: Vec<ChangeSite>,
    /// Where each hunk ends in `hunks`.
    hunk_ends: Vec<usize>,
}

/// One run of changed lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChangeSite {
    /// The same for the same change at any indentation. `None` for one of blanks and brackets alone.
    pub key: Option<u64>,
    /// Its first line in the new text.
    pub line: usize,
    /// The index of the hunk that shows it, if one does.
    pub hunk: Option<usize>,
}

impl Diff {
    /// Takes the line numbers out of the diff of an append that was made from the added text alone.
    pub fn mark_as_end_of_file(&mut self) {
        if let Some(header_end) = self.hunks.find('\n') {
            self.hunks.replace_range(..header_end, "@@ end of file @@");
            self.hunk_ends = vec![self.hunks.len()];
        }
    }

    /// What the edits of `draft` changed.
    pub fn of(draft: &Draft, form: DiffForm) -> Self {
        let mut writer = DiffWriter::new(draft.text(), form);
        for changed in draft.changed_lines() {
            writer.compare(changed.now, &changed.was);
        }
        writer.finish()
    }

    /// Like [`of`](Self::of), for two texts that are all that is known.
    pub fn between(old: &[u8], new: &[u8], form: DiffForm) -> Self {
        let (head, tail) = lines::shared_ends(old, new);
        let mut writer = DiffWriter::new(new, form);
        writer.compare(head..new.len() - tail, &old[head..old.len() - tail]);
        writer.finish()
    }

    pub fn hunk_count(&self) -> usize {
        self.hunk_ends.len()
    }

    /// The text of one hunk.
    pub fn hunk(&self, index: usize) -> &str {
        let start = self.hunk_ends[..index].last().copied().unwrap_or(0);
        &self.hunks[start..self.hunk_ends[index]]
    }

    /// Puts `text` in the place of the hunks.
    pub fn replace_text(&mut self, text: String) {
        self.hunks = text;
        self.hunk_ends.clear();
        self.sites.clear();
    }

    /// Drops the text, which is not to be shown.
    pub fn keep_only_counts(&mut self) {
        self.replace_text(String::new());
        self.cut = false;
    }
}

/// The [`ChangeSite::key`] of putting the lines `new` in the place of `was`.
fn key_of(was: &[u8], new: &[u8]) -> Option<u64> {
    if !was.chars().chain(new.chars()).any(char::is_alphanumeric) {
        return None;
    }
    let mut hasher = DefaultHasher::new();
    for (sign, text) in [('-', was), ('+', new)] {
        for line in text.lines_with_terminator() {
            (sign, line.trim_ascii_start()).hash(&mut hasher);
        }
    }
    // To indent a line and to outdent it are two changes.
    let depth = |text: &[u8]| (text.len() - text.trim_ascii_start().len()) as isize;
    if !was.is_empty() && !new.is_empty() {
        (depth(new) - depth(was)).hash(&mut hasher);
    }
    Some(hasher.finish())
}

/// A hunk that later changes may still join.
#[derive(Default)]
struct OpenHunk {
    body: String,
    /// Added lines, held back so that neighbouring changes read as one.
    additions: String,
    /// The number of its first line in the old text, and how many lines it has there.
    old_start: usize,
    old_count: usize,
    new_start: usize,
    new_count: usize,
    /// The offset in the new text that it has got to.
    end: usize,
}

/// Makes a diff from changes that it is given in order.
struct DiffWriter<'a> {
    /// The new text.
    text: &'a [u8],
    numbering: Numbering<'a>,
    limit: usize,
    context: usize,
    folds: bool,
    /// The keys of the changes that are written.
    written_keys: HashSet<u64>,
    /// Where the last change that is left out ends. No context reaches above it.
    left_out_up_to: usize,
    open: Option<OpenHunk>,
    diff: Diff,
}

impl<'a> DiffWriter<'a> {
    fn new(text: &'a [u8], form: DiffForm) -> Self {
        Self {
            text,
            numbering: Numbering::new(text),
            limit: form.limit,
            context: if form.with_context { CONTEXT } else { 0 },
            folds: form.folds,
            written_keys: HashSet::new(),
            left_out_up_to: 0,
            open: None,
            diff: Diff::default(),
        }
    }

    /// Compares the whole lines at `now` with what they were, and writes what differs.
    fn compare(&mut self, now: Range<usize>, was: &[u8]) {
        let new = &self.text[now.clone()];
        if was == new {
            return;
        }
        if was.is_empty() || new.is_empty() || lines::count(was) + lines::count(new) == 2 {
            return self.write_change(now, was);
        }
        let old_lines: Vec<_> = was.lines_with_terminator().collect();
        let new_lines: Vec<_> = new.lines_with_terminator().collect();
        let size = |lines: &[&[u8]]| lines.iter().map(|line| line.len()).sum::<usize>();
        let mut old_start = 0;
        let mut new_start = now.start;
        for op in lines::differences(&old_lines, &new_lines) {
            let old_end = old_start + size(&old_lines[op.old_range()]);
            let new_end = new_start + size(&new_lines[op.new_range()]);
            if op.tag() != DiffTag::Equal {
                self.write_change(new_start..new_end, &was[old_start..old_end]);
            }
            old_start = old_end;
            new_start = new_end;
        }
    }

    /// Writes all of `was` as removed, and the lines at `now` as added.
    fn write_change(&mut self, now: Range<usize>, was: &[u8]) {
        let new = &self.text[now.clone()];
        let added = lines::count(new);
        let removed = lines::count(was);
        let is_listed = self.folds && self.diff.sites.len() < MOST_SITES;
        let key = if is_listed { key_of(was, new) } else { None };
        let is_repeat = key.is_some_and(|key| self.written_keys.contains(&key));
        let mut hunk_index = None;
        if is_repeat || self.written() >= self.limit {
            self.close_hunk(now.start);
            self.left_out_up_to = now.end;
            self.diff.cut |= !is_listed;
        } else {
            let mut hunk = self.hunk_up_to(now.start);
            self.push_lines(&mut hunk.body, '-', was);
            self.push_lines(&mut hunk.additions, '+', new);
            hunk.end = now.end;
            hunk.old_count += removed;
            hunk.new_count += added;
            self.open = Some(hunk);
            self.written_keys.extend(key);
            hunk_index = Some(self.diff.hunk_count());
        }
        if is_listed {
            self.diff.sites.push(ChangeSite {
                key,
                line: self.numbering.number(now.start),
                hunk: hunk_index,
            });
        }
        self.diff.added += added;
        self.diff.removed += removed;
    }

    fn written(&self) -> usize {
        let open = self.open.as_ref();
        self.diff.hunks.len() + open.map_or(0, |open| open.body.len() + open.additions.len())
    }

    /// The hunk that a change at `offset` belongs to, with the context before that change.
    fn hunk_up_to(&mut self, offset: usize) -> OpenHunk {
        let within_reach = lines::above(self.text, offset, 2 * self.context).unwrap_or(0);
        let mut hunk = match self.open.take_if(|open| open.end >= within_reach) {
            Some(open) => open,
            None => {
                self.close_hunk(offset);
                let start = lines::above(self.text, offset, self.context).unwrap_or(0);
                self.new_hunk(start.max(self.left_out_up_to))
            }
        };
        if hunk.end < offset {
            self.push_context(&mut hunk, offset);
        }
        hunk
    }

    fn new_hunk(&mut self, offset: usize) -> OpenHunk {
        let new_start = self.numbering.number(offset);
        OpenHunk {
            old_start: new_start + self.diff.removed - self.diff.added,
            new_start,
            end: offset,
            ..OpenHunk::default()
        }
    }

    fn push_context(&mut self, hunk: &mut OpenHunk, end: usize) {
        let context = &self.text[hunk.end..end];
        hunk.body += &std::mem::take(&mut hunk.additions);
        self.push_lines(&mut hunk.body, ' ', context);
        let count = lines::count(context);
        hunk.old_count += count;
        hunk.new_count += count;
    }

    /// Writes the lines of `text` behind `sign`, or as many as the limit allows.
    fn push_lines(&mut self, target: &mut String, sign: char, text: &[u8]) {
        for line in text.lines_with_terminator() {
            if target.len() >= self.limit {
                self.diff.cut = true;
                return;
            }
            target.push(sign);
            target.push_str(&line[..line.len().min(self.limit)].to_str_lossy());
            if line.len() > self.limit {
                target.push('\n');
                self.diff.cut = true;
                return;
            }
            if !line.ends_with(b"\n") {
                target.push_str("\n\\ No newline at end of file\n");
            }
        }
    }

    /// Ends the open hunk with its context, which stops at the offset `next_change`.
    fn close_hunk(&mut self, next_change: usize) {
        let Some(mut hunk) = self.open.take() else {
            return;
        };
        // After a line that was cut, context would hide the gap.
        let context = if self.diff.cut { 0 } else { self.context };
        let end = lines::below(self.text, hunk.end, context).unwrap_or(self.text.len());
        self.push_context(&mut hunk, end.min(next_change));
        let old = header_side(hunk.old_start, hunk.old_count);
        let new = header_side(hunk.new_start, hunk.new_count);
        self.diff.hunks += &format!("@@ -{old} +{new} @@\n");
        self.diff.hunks += &hunk.body;
        self.diff.hunk_ends.push(self.diff.hunks.len());
    }

    fn finish(mut self) -> Diff {
        self.close_hunk(self.text.len());
        self.diff
    }
}

/// One side of an `@@` line. An empty side is numbered by the line before it.
fn header_side(start: usize, count: usize) -> String {
    match count {
        0 => format!("{},0", start - 1),
        1 => start.to_string(),
        _ => format!("{start},{count}"),
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::Index;
    use proptest::test_runner::{Config, RngSeed};

    use super::{Diff, DiffForm, Draft};
    use crate::change::text::Splice;

    /// Applies hunks by their line numbers alone, checking every line.
    fn apply_strictly(old: &str, hunks: &str) -> String {
        let old: Vec<&str> = old.split_inclusive('\n').collect();
        let mut next = 0;
        let mut new = String::new();
        let hunks = hunks.replace("\n\\ No newline at end of file\n", "\0");
        for line in hunks.split_inclusive(['\n', '\0']) {
            match line.trim_end_matches('\0').split_at(1) {
                ("@", header) => {
                    let side = header.split([' ', '-']).nth(2).unwrap();
                    let (first, count) = side.split_once(',').unwrap_or((side, "1"));
                    let start = first.parse::<usize>().unwrap() - usize::from(count != "0");
                    new += &old[next..start].concat();
                    next = start;
                }
                ("+", added) => new += added,
                (sign, known) => {
                    assert_eq!(old[next], known);
                    next += 1;
                    if sign == " " {
                        new += known;
                    }
                }
            }
        }
        new + &old[next..].concat()
    }

    proptest! {
        #![proptest_config(Config {
            cases: 2000,
            rng_seed: RngSeed::Fixed(7),
            failure_persistence: None,
            ..Config::default()
        })]

        #[test]
        fn a_drafts_diff_leads_from_its_first_text_to_its_last(
            old in "[ab\n]{0,40}",
            rounds in vec(vec((any::<[Index; 2]>(), "[bc\n]{0,4}"), 0..4), 0..4),
        ) {
            let mut draft = Draft::new(old.clone().into());
            let mut model = old.clone();
            for round in rounds {
                let ends = round.iter().flat_map(|(ends, _)| ends);
                let mut ends: Vec<usize> = ends.map(|end| end.index(model.len() + 1)).collect();
                ends.sort_unstable();
                let mut splices = Vec::new();
                for (ends, (_, new)) in ends.chunks(2).zip(&round).rev() {
                    let range = ends[0]..ends[1];
                    model.replace_range(range.clone(), new);
                    splices.insert(0, Splice { range, text: new.as_bytes().into() });
                }
                draft.splice(&splices);
            }
            prop_assert_eq!(draft.text(), model.as_bytes());
            let diff = Diff::of(&draft, DiffForm::WHOLE);
            prop_assert_eq!(apply_strictly(&old, &diff.hunks), model);
        }
    }
}
