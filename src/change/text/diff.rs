//! Unified diffs whose cost follows the change, not the file.

use std::ops::Range;

use bstr::ByteSlice;
use similar::DiffTag;

use super::draft::Draft;
use super::lines::{self, Numbering};

/// How many unchanged lines are shown on each side of a change.
const CONTEXT: usize = 3;

/// How two texts differ.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diff {
    /// In lines, as is `removed`.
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
        Self::with_context(draft, limit, CONTEXT)
    }

    /// Like [`of`](Self::of), with the changed lines alone.
    pub fn without_context(draft: &Draft, limit: usize) -> Self {
        Self::with_context(draft, limit, 0)
    }

    fn with_context(draft: &Draft, limit: usize, context: usize) -> Self {
        let mut writer = DiffWriter::new(draft.text(), limit, context);
        for changed in draft.changed_lines() {
            writer.compare(changed.now, &changed.was);
        }
        writer.finish()
    }

    /// Like [`of`](Self::of), for two texts that are all that is known.
    pub fn between(old: &[u8], new: &[u8], limit: usize) -> Self {
        let (head, tail) = lines::shared_ends(old, new);
        let mut writer = DiffWriter::new(new, limit, CONTEXT);
        writer.compare(head..new.len() - tail, &old[head..old.len() - tail]);
        writer.finish()
    }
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
    open: Option<OpenHunk>,
    diff: Diff,
}

impl<'a> DiffWriter<'a> {
    fn new(text: &'a [u8], limit: usize, context: usize) -> Self {
        Self {
            text,
            numbering: Numbering::new(text),
            limit,
            context,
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
        if self.written() >= self.limit {
            self.diff.cut = true;
        } else {
            let mut hunk = self.hunk_up_to(now.start);
            self.push_lines(&mut hunk.body, '-', was);
            self.push_lines(&mut hunk.additions, '+', new);
            hunk.end = now.end;
            hunk.old_count += removed;
            hunk.new_count += added;
            self.open = Some(hunk);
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
                self.close_hunk();
                self.new_hunk(lines::above(self.text, offset, self.context).unwrap_or(0))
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

    fn close_hunk(&mut self) {
        let Some(mut hunk) = self.open.take() else {
            return;
        };
        // After a cut, the lines that follow may be changed ones.
        let context = if self.diff.cut { 0 } else { self.context };
        let end = lines::below(self.text, hunk.end, context).unwrap_or(self.text.len());
        self.push_context(&mut hunk, end);
        let old = header_side(hunk.old_start, hunk.old_count);
        let new = header_side(hunk.new_start, hunk.new_count);
        self.diff.hunks += &format!("@@ -{old} +{new} @@\n");
        self.diff.hunks += &hunk.body;
    }

    fn finish(mut self) -> Diff {
        self.close_hunk();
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
