//! A text that remembers what its edits replaced, so that neither a second copy of it nor a
//! comparison of two copies is needed to tell what changed.

use std::borrow::Cow;
use std::ops::Range;

use super::endings;
use super::splice::{LineSplice, Splice, splices_for_lines};
use crate::content::lines::{self, Line, Numbering};

/// A run of changed lines: where it is now, and what it was.
pub struct ChangedLines {
    pub now: Range<usize>,
    pub was: Vec<u8>,
}

/// A run of changed bytes.
#[derive(Clone, Debug)]
struct ChangedBytes {
    /// In the draft's text.
    now: Range<usize>,
    /// In the draft's store of replaced bytes.
    was: Range<usize>,
}

/// A text, and the edits that it has had.
#[derive(Clone, Debug, Default)]
pub struct Draft {
    text: Vec<u8>,
    /// In order, and never overlapping.
    changes: Vec<ChangedBytes>,
    /// The original bytes of the changes, end to end.
    replaced: Vec<u8>,
}

impl Draft {
    pub fn new(text: Vec<u8>) -> Self {
        Self {
            text,
            ..Self::default()
        }
    }

    pub fn text(&self) -> &[u8] {
        &self.text
    }

    pub fn into_text(self) -> Vec<u8> {
        self.text
    }

    /// Applies splices that are in order and do not overlap.
    pub fn splice(&mut self, splices: &[Splice]) {
        let does_nothing = |splice: &Splice| splice.range.is_empty() && splice.text.is_empty();
        if splices.iter().all(does_nothing) {
            return;
        }
        self.remember(splices);
        splice_in_place(&mut self.text, splices);
    }

    /// Applies line splices that are in order and do not overlap. A missing final newline stays missing.
    pub fn splice_lines(&mut self, splices: &[LineSplice]) {
        let splices = splices_for_lines(&self.text, splices);
        self.splice(&splices);
    }

    /// Adds or removes the last line's ending. An empty text has no last line.
    pub fn set_final_newline(&mut self, wanted: bool) {
        let size = self.text.len();
        let present = Line::new(&self.text).ending;
        if wanted && present.is_empty() && size > 0 {
            self.splice(&[Splice {
                range: size..size,
                text: endings::for_last_line(&self.text).into(),
            }]);
        } else if !wanted && !present.is_empty() {
            self.splice(&[Splice {
                range: size - present.len()..size,
                text: Cow::default(),
            }]);
        }
    }

    /// Replaces the whole text.
    pub fn replace(&mut self, new: &[u8]) {
        let forwards = self.text.iter().zip(new);
        let head = forwards.take_while(|(a, b)| a == b).count();
        let backwards = self.text[head..].iter().rev().zip(new[head..].iter().rev());
        let tail = backwards.take_while(|(a, b)| a == b).count();
        self.splice(&[Splice {
            range: head..self.text.len() - tail,
            text: new[head..new.len() - tail].into(),
        }]);
    }

    /// Merges splices that are about to be applied into the changes. Those that touch become one.
    fn remember(&mut self, mut splices: &[Splice]) {
        let earlier = std::mem::take(&mut self.changes);
        let mut earlier = &earlier[..];
        // By the splices that have been merged so far.
        let mut added = 0;
        let mut removed = 0;
        while let Some(start) = first_start(earlier, splices) {
            let run = Run::starting_at(start, earlier, splices);
            let was = match (run.changes, run.splices) {
                ([untouched], []) => untouched.was.clone(),
                _ => {
                    let original = self.original(start..run.end, run.changes);
                    let stored_at = self.replaced.len();
                    self.replaced.extend(original);
                    stored_at..self.replaced.len()
                }
            };
            let new_start = start + added - removed;
            for splice in run.splices {
                added += splice.text.len();
                removed += splice.range.len();
            }
            let now = new_start..run.end + added - removed;
            self.changes.push(ChangedBytes { now, was });
            earlier = &earlier[run.changes.len()..];
            splices = &splices[run.splices.len()..];
        }
    }

    /// What `range` held before any edit, given the changes inside it.
    fn original(&self, range: Range<usize>, changes: &[ChangedBytes]) -> Vec<u8> {
        let mut was = Vec::with_capacity(range.len());
        let mut next = range.start;
        for change in changes {
            was.extend_from_slice(&self.text[next..change.now.start]);
            was.extend_from_slice(&self.replaced[change.was.clone()]);
            next = change.now.end;
        }
        was.extend_from_slice(&self.text[next..range.end]);
        was
    }

    /// The text before any edit; `None` if there was no edit.
    pub fn reverted(&self) -> Option<Vec<u8>> {
        if self.changes.is_empty() {
            return None;
        }
        Some(self.original(0..self.text.len(), &self.changes))
    }

    /// The number that line `original` has now; for a line that was changed, about that.
    pub fn line_now(&self, original: usize) -> usize {
        let mut numbering = Numbering::new(&self.text);
        let mut number = original;
        for changed in self.changed_lines() {
            let first = numbering.number(changed.now.start);
            let added = lines::count(&self.text[changed.now]);
            let removed = lines::count(&changed.was);
            if number < first + removed {
                return number.min(first + added);
            }
            number = (number - removed).saturating_add(added);
        }
        number
    }

    /// The changed runs of whole lines, in order.
    pub fn changed_lines(&self) -> impl Iterator<Item = ChangedLines> {
        let mut changes = &self.changes[..];
        let runs = std::iter::from_fn(move || {
            let (now, count) = self.first_lines_of(changes)?;
            let was = self.original(now.clone(), &changes[..count]);
            changes = &changes[count..];
            Some(ChangedLines { now, was })
        });
        runs.filter(|run| run.was != self.text[run.now.clone()])
    }

    /// The whole lines that hold the first of `changes`, and how many of them those lines hold.
    fn first_lines_of(&self, changes: &[ChangedBytes]) -> Option<(Range<usize>, usize)> {
        let start = lines::start(&self.text, changes.first()?.now.start);
        let mut end = start;
        let mut count = 0;
        for change in changes {
            let is_on_later_line = change.now.start >= end
                && lines::is_start(&self.text, end)
                && end < self.text.len();
            if count > 0 && is_on_later_line {
                break;
            }
            if change.now.end >= end {
                end = self.end_of_lines(change);
            }
            count += 1;
        }
        Some((start..end, count))
    }

    /// The first offset from the end of `change` where a line starts, both now and before the edits.
    fn end_of_lines(&self, change: &ChangedBytes) -> usize {
        let ended_a_line = match self.replaced[change.was.clone()].last() {
            Some(&last) => last == b'\n',
            None => lines::is_start(&self.text, change.now.start),
        };
        if ended_a_line && lines::is_start(&self.text, change.now.end) {
            change.now.end
        } else {
            lines::end(&self.text, change.now.end)
        }
    }
}

/// Earlier changes and new splices that touch or overlap one another.
struct Run<'a, 's> {
    changes: &'a [ChangedBytes],
    splices: &'a [Splice<'s>],
    end: usize,
}

impl<'a, 's> Run<'a, 's> {
    /// The longest such run from the front of both lists.
    fn starting_at(start: usize, changes: &'a [ChangedBytes], splices: &'a [Splice<'s>]) -> Self {
        let mut end = start;
        let mut change_count = 0;
        let mut splice_count = 0;
        loop {
            if let Some(change) = changes.get(change_count)
                && change.now.start <= end
            {
                end = end.max(change.now.end);
                change_count += 1;
            } else if let Some(splice) = splices.get(splice_count)
                && splice.range.start <= end
            {
                end = end.max(splice.range.end);
                splice_count += 1;
            } else {
                return Self {
                    changes: &changes[..change_count],
                    splices: &splices[..splice_count],
                    end,
                };
            }
        }
    }
}

/// Where the earliest of all `changes` and `splices` starts.
fn first_start(changes: &[ChangedBytes], splices: &[Splice]) -> Option<usize> {
    let change = changes.first().map(|change| change.now.start);
    let splice = splices.first().map(|splice| splice.range.start);
    change.into_iter().chain(splice).min()
}

/// Applies `splices` without a second copy of `text`, which may be large.
fn splice_in_place(text: &mut Vec<u8>, splices: &[Splice]) {
    let old_size = text.len();
    let kept_after = |index: usize| {
        let next = splices.get(index + 1);
        splices[index].range.end..next.map_or(old_size, |next| next.range.start)
    };
    // Where the bytes that are kept after each splice go.
    let mut targets = Vec::with_capacity(splices.len());
    let mut size = splices.first().map_or(old_size, |first| first.range.start);
    for (index, splice) in splices.iter().enumerate() {
        targets.push(size + splice.text.len());
        size += splice.text.len() + kept_after(index).len();
    }
    text.reserve_exact(size.saturating_sub(old_size));
    text.resize(size.max(old_size), 0);
    // What moves left goes from the front and what moves right from the back, so that no byte is
    // overwritten before it has moved.
    for (index, &target) in targets.iter().enumerate() {
        if target < kept_after(index).start {
            text.copy_within(kept_after(index), target);
        }
    }
    for (index, &target) in targets.iter().enumerate().rev() {
        if target > kept_after(index).start {
            text.copy_within(kept_after(index), target);
        }
    }
    for (splice, &end) in splices.iter().zip(&targets) {
        text[end - splice.text.len()..end].copy_from_slice(&splice.text);
    }
    text.truncate(size);
}
