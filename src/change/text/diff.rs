//! Unified diffs whose cost follows the change, not the file.

use std::fmt::Write;
use std::ops::Range;

use bstr::ByteSlice;
use similar::DiffTag;

use super::Draft;
use super::lines::{self, Numbering};

const CONTEXT: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diff {
    pub added: usize,
    pub removed: usize,
    /// The hunks, without file names.
    pub hunks: String,
    /// Whether `hunks` stops early.
    pub cut: bool,
}

impl Diff {
    /// What the edits of `draft` changed. The counts are whole; the text stops after about `limit` bytes.
    pub fn of(draft: &Draft, limit: usize) -> Self {
        Self::written_by(Writer::new(draft.text(), limit), draft)
    }

    /// Like [`of`](Self::of), with the changed lines alone.
    pub fn without_context(draft: &Draft, limit: usize) -> Self {
        Self::written_by(
            Writer {
                context: 0,
                ..Writer::new(draft.text(), limit)
            },
            draft,
        )
    }

    fn written_by(mut writer: Writer, draft: &Draft) -> Self {
        for region in draft.regions() {
            writer.region(region.now, &region.was);
        }
        writer.finish()
    }

    pub fn between(old: &[u8], new: &[u8], limit: usize) -> Self {
        let (head, tail) = lines::shared_ends(old, new);
        let mut writer = Writer::new(new, limit);
        writer.region(head..new.len() - tail, &old[head..old.len() - tail]);
        writer.finish()
    }
}

/// A hunk that later changes may still join.
struct OpenHunk {
    body: String,
    /// Added lines, held back so that neighbouring changes read as one.
    additions: String,
    new_start: usize,
    old_start: usize,
    /// How far into the new text the hunk has got.
    end: usize,
}

struct Writer<'a> {
    text: &'a [u8],
    numbering: Numbering<'a>,
    limit: usize,
    /// How many unchanged lines are shown on each side of a change.
    context: usize,
    open: Option<OpenHunk>,
    /// Lines in the open hunk, on the old side and the new.
    sizes: (usize, usize),
    diff: Diff,
}

impl<'a> Writer<'a> {
    fn new(text: &'a [u8], limit: usize) -> Self {
        Self {
            text,
            numbering: Numbering::new(text),
            limit,
            context: CONTEXT,
            open: None,
            sizes: (0, 0),
            diff: Diff::default(),
        }
    }

    /// Compares a run of whole lines with what it was.
    fn region(&mut self, now: Range<usize>, was: &[u8]) {
        let new = &self.text[now.clone()];
        if was == new {
            return;
        }
        if was.is_empty() || new.is_empty() || lines::count(was) + lines::count(new) == 2 {
            return self.change(now, was);
        }
        let (old_lines, new_lines): (Vec<_>, Vec<_>) = (
            was.lines_with_terminator().collect(),
            new.lines_with_terminator().collect(),
        );
        let size = |lines: &[&[u8]]| lines.iter().map(|line| line.len()).sum::<usize>();
        let (mut old_at, mut new_at) = (0, now.start);
        for op in lines::differences(&old_lines, &new_lines) {
            let (old_end, new_end) = (
                old_at + size(&old_lines[op.old_range()]),
                new_at + size(&new_lines[op.new_range()]),
            );
            if op.tag() != DiffTag::Equal {
                self.change(new_at..new_end, &was[old_at..old_end]);
            }
            (old_at, new_at) = (old_end, new_end);
        }
    }

    fn change(&mut self, now: Range<usize>, was: &[u8]) {
        let (added, removed) = (lines::count(&self.text[now.clone()]), lines::count(was));
        let written = self.diff.hunks.len()
            + self
                .open
                .as_ref()
                .map_or(0, |open| open.body.len() + open.additions.len());
        if written >= self.limit {
            self.diff.cut = true;
        } else {
            let mut hunk = self.hunk_up_to(now.start);
            self.diff.cut |= !push_lines(&mut hunk.body, '-', was, self.limit);
            self.diff.cut |= !push_lines(
                &mut hunk.additions,
                '+',
                &self.text[now.clone()],
                self.limit,
            );
            hunk.end = now.end;
            self.sizes = (self.sizes.0 + removed, self.sizes.1 + added);
            self.open = Some(hunk);
        }
        self.diff.added += added;
        self.diff.removed += removed;
    }

    /// The hunk that a change at `offset` belongs to, with the context before that change.
    fn hunk_up_to(&mut self, offset: usize) -> OpenHunk {
        let back = |count| lines::above(self.text, offset, count).unwrap_or(0);
        let (joining, first) = (back(2 * self.context), back(self.context));
        let mut hunk = self
            .open
            .take_if(|open| open.end >= joining)
            .unwrap_or_else(|| {
                self.close();
                let new_start = self.numbering.number(first);
                let old_start = new_start + self.diff.removed - self.diff.added;
                OpenHunk {
                    body: String::new(),
                    additions: String::new(),
                    new_start,
                    old_start,
                    end: first,
                }
            });
        if hunk.end < offset {
            self.push_context(&mut hunk, offset);
        }
        hunk
    }

    fn push_context(&mut self, hunk: &mut OpenHunk, end: usize) {
        let context = &self.text[hunk.end..end];
        hunk.body += &std::mem::take(&mut hunk.additions);
        self.diff.cut |= !push_lines(&mut hunk.body, ' ', context, self.limit);
        let count = lines::count(context);
        self.sizes = (self.sizes.0 + count, self.sizes.1 + count);
    }

    fn close(&mut self) {
        let Some(mut hunk) = self.open.take() else {
            return;
        };
        // After a cut, the lines that follow may be changed ones.
        let context = if self.diff.cut { 0 } else { self.context };
        let end = (0..context).fold(hunk.end, |at, _| lines::end(self.text, at));
        self.push_context(&mut hunk, end);
        let side = |start: usize, size| match size {
            0 => format!("{},0", start - 1),
            1 => start.to_string(),
            _ => format!("{start},{size}"),
        };
        let (old_size, new_size) = std::mem::take(&mut self.sizes);
        let (old, new) = (
            side(hunk.old_start, old_size),
            side(hunk.new_start, new_size),
        );
        let _ = write!(self.diff.hunks, "@@ -{old} +{new} @@\n{}", hunk.body);
    }

    fn finish(mut self) -> Diff {
        self.close();
        self.diff
    }
}

/// Writes the lines of `text` behind `sign`, or as many as `limit` allows. Returns whether all fitted.
fn push_lines(hunk: &mut String, sign: char, text: &[u8], limit: usize) -> bool {
    for line in text.lines_with_terminator() {
        if hunk.len() >= limit {
            return false;
        }
        hunk.push(sign);
        hunk.push_str(&line[..line.len().min(limit)].to_str_lossy());
        if line.len() > limit {
            hunk.push('\n');
            return false;
        }
        if !line.ends_with(b"\n") {
            hunk.push_str("\n\\ No newline at end of file\n");
        }
    }
    true
}
