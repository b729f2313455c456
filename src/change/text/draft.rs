//! A text that remembers what its edits replaced, so that neither a second copy of it nor a
//! comparison of two copies is needed to tell what changed.

use std::borrow::Cow;
use std::ops::Range;

use similar::{DiffOp, DiffTag};

use super::lines::{self, Line};

/// Puts `text` in the place of `range`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Splice<'a> {
    pub range: Range<usize>,
    pub text: Cow<'a, [u8]>,
}

/// Puts lines in the place of the whole lines in `range`. They take their neighbours' ending.
#[derive(Clone, Debug)]
pub struct LineSplice {
    pub range: Range<usize>,
    pub text: Vec<u8>,
}

impl LineSplice {
    /// The same change without the lines that it would write anew as they are, which so keep their endings.
    pub fn narrowed(&self, text: &[u8]) -> Vec<Self> {
        let (old, new): (Vec<_>, Vec<_>) = (
            lines::split(&text[self.range.clone()]).collect(),
            lines::split(&self.text).collect(),
        );
        let starts = lines::starts(text, self.range.clone());
        let splice = |op: &DiffOp| Self {
            range: starts[op.old_range().start]..starts[op.old_range().end],
            text: bstr::concat(
                new[op.new_range()]
                    .iter()
                    .flat_map(|line| [line.body, line.ending]),
            ),
        };
        lines::compare(&old, &new)
            .iter()
            .filter(|op| op.tag() != DiffTag::Equal)
            .map(splice)
            .collect()
    }
}

/// A run of changed lines: where it is now, and what it was.
pub struct Region {
    pub now: Range<usize>,
    pub was: Vec<u8>,
}

/// Changed bytes: where they are in the text, and where the bytes they replaced are kept.
#[derive(Clone, Debug)]
struct Span {
    now: Range<usize>,
    was: Range<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Draft {
    text: Vec<u8>,
    /// In order, and never overlapping.
    spans: Vec<Span>,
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
        if splices
            .iter()
            .all(|splice| splice.range.is_empty() && splice.text.is_empty())
        {
            return;
        }
        self.remember(splices);
        // In place, so that a large file is never held twice. What moves left goes first, from the
        // front, and what moves right from the back: then no byte is overwritten before it has moved.
        let old_size = self.text.len();
        let kept_after = |index: usize| {
            splices[index].range.end..splices.get(index + 1).map_or(old_size, |s| s.range.start)
        };
        let mut targets = Vec::with_capacity(splices.len());
        let mut size = splices
            .first()
            .map_or(old_size, |splice| splice.range.start);
        for (index, splice) in splices.iter().enumerate() {
            targets.push(size + splice.text.len());
            size += splice.text.len() + kept_after(index).len();
        }
        self.text.reserve_exact(size.saturating_sub(old_size));
        self.text.resize(size.max(old_size), 0);
        let moves = || {
            targets
                .iter()
                .enumerate()
                .map(|(index, &target)| (kept_after(index), target))
        };
        let leftwards = moves().filter(|(kept, target)| *target < kept.start);
        let rightwards = moves().rev().filter(|(kept, target)| *target > kept.start);
        for (kept, target) in leftwards.chain(rightwards) {
            self.text.copy_within(kept, target);
        }
        for (splice, &end) in splices.iter().zip(&targets) {
            self.text[end - splice.text.len()..end].copy_from_slice(&splice.text);
        }
        self.text.truncate(size);
    }

    /// Applies line splices that are in order and do not overlap. A missing final newline stays missing.
    pub fn splice_lines(&mut self, splices: &[LineSplice]) {
        let size = self.text.len();
        let unterminated = !lines::is_start(&self.text, size);
        self.set_final_newline(true);
        let terminated = |offset: usize| {
            if offset == size {
                self.text.len()
            } else {
                offset
            }
        };
        let splices: Vec<Splice> = splices
            .iter()
            .map(|splice| {
                let range = terminated(splice.range.start)..terminated(splice.range.end);
                Splice {
                    text: self.with_local_endings(&range, &splice.text).into(),
                    range,
                }
            })
            .collect();
        self.splice(&splices);
        self.set_final_newline(!unterminated);
    }

    /// Gives each new line the ending of the line that it replaces, or else of the line before it.
    fn with_local_endings(&self, range: &Range<usize>, new: &[u8]) -> Vec<u8> {
        let mut replaced = lines::split(&self.text[range.clone()]);
        let mut ending = lines::ending_near(&self.text, range.start.saturating_sub(1));
        let mut text = Vec::with_capacity(new.len() + 1);
        for line in lines::split(new) {
            ending = replaced
                .next()
                .map(|old| old.ending)
                .or(ending)
                .or(lines::ending_near(new, 0));
            text.extend_from_slice(line.body);
            text.extend_from_slice(ending.unwrap_or(b"\n"));
        }
        text
    }

    /// Adds or removes the last line's ending. An empty text has no last line.
    pub fn set_final_newline(&mut self, wanted: bool) {
        let size = self.text.len();
        let present = Line::new(&self.text).ending;
        if wanted && present.is_empty() && size > 0 {
            // After a stray CR, a bare LF would be taken for the second half of a CRLF.
            let stray = self.text.ends_with(b"\r").then_some(&b"\r\n"[..]);
            let ending = stray
                .or(lines::ending_near(&self.text, size))
                .unwrap_or(b"\n");
            self.splice(&[Splice {
                range: size..size,
                text: ending.into(),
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
        let head = self
            .text
            .iter()
            .zip(new)
            .take_while(|(a, b)| a == b)
            .count();
        let tail = self.text[head..]
            .iter()
            .rev()
            .zip(new[head..].iter().rev())
            .take_while(|(a, b)| a == b)
            .count();
        self.splice(&[Splice {
            range: head..self.text.len() - tail,
            text: new[head..new.len() - tail].into(),
        }]);
    }

    /// Merges splices that are about to be applied into the spans.
    fn remember(&mut self, splices: &[Splice]) {
        let earlier = std::mem::take(&mut self.spans);
        let (mut spans, mut splices) = (&earlier[..], splices);
        let (mut added, mut removed) = (0, 0);
        let next_start = |spans: &[Span], splices: &[Splice]| {
            spans
                .first()
                .map(|span| span.now.start)
                .into_iter()
                .chain(splices.first().map(|s| s.range.start))
                .min()
        };
        while let Some(start) = next_start(spans, splices) {
            let new_start = start + added - removed;
            let (mut end, mut merged, mut touched) = (start, 0, false);
            loop {
                if let Some(span) = spans.get(merged).filter(|span| span.now.start <= end) {
                    end = end.max(span.now.end);
                    merged += 1;
                } else if let [splice, rest @ ..] = splices
                    && splice.range.start <= end
                {
                    end = end.max(splice.range.end);
                    added += splice.text.len();
                    removed += splice.range.len();
                    (splices, touched) = (rest, true);
                } else {
                    break;
                }
            }
            let was = match &spans[..merged] {
                [untouched] if !touched => untouched.was.clone(),
                inside => {
                    let original = self.original(start..end, inside);
                    self.replaced.extend_from_slice(&original);
                    self.replaced.len() - original.len()..self.replaced.len()
                }
            };
            self.spans.push(Span {
                now: new_start..end + added - removed,
                was,
            });
            spans = &spans[merged..];
        }
    }

    /// What `range` held before any edit, given the spans inside it.
    fn original(&self, range: Range<usize>, spans: &[Span]) -> Vec<u8> {
        let mut was = Vec::with_capacity(range.len());
        let mut next = range.start;
        for span in spans {
            was.extend_from_slice(&self.text[next..span.now.start]);
            was.extend_from_slice(&self.replaced[span.was.clone()]);
            next = span.now.end;
        }
        was.extend_from_slice(&self.text[next..range.end]);
        was
    }

    /// The text before any edit; `None` if there was no edit.
    pub fn reverted(&self) -> Option<Vec<u8>> {
        (!self.spans.is_empty()).then(|| self.original(0..self.text.len(), &self.spans))
    }

    /// The number that line `original` has now; for a line that was changed, about that.
    pub fn line_now(&self, original: usize) -> usize {
        let (mut numbering, mut now) = (lines::Numbering::new(&self.text), original);
        for Region { now: range, was } in self.regions() {
            let (first, added, removed) = (
                numbering.number(range.start),
                lines::count(&self.text[range]),
                lines::count(&was),
            );
            if now < first + removed {
                return now.min(first + added);
            }
            now = (now - removed).saturating_add(added);
        }
        now
    }

    /// The changed runs of whole lines, in order.
    pub fn regions(&self) -> impl Iterator<Item = Region> {
        let mut spans = &self.spans[..];
        std::iter::from_fn(move || {
            let start = lines::start(&self.text, spans.first()?.now.start);
            let (mut end, mut inside) = (start, 0);
            for span in spans {
                if inside > 0
                    && span.now.start >= end
                    && lines::is_start(&self.text, end)
                    && end < self.text.len()
                {
                    break;
                }
                if span.now.end >= end {
                    end = if self.ends_lines(span) {
                        span.now.end
                    } else {
                        lines::end(&self.text, span.now.end)
                    };
                }
                inside += 1;
            }
            let was = self.original(start..end, &spans[..inside]);
            spans = &spans[inside..];
            Some(Region {
                now: start..end,
                was,
            })
        })
        .filter(|region| region.was != self.text[region.now.clone()])
    }

    /// Whether a line starts after `span` both now and before the edits.
    fn ends_lines(&self, span: &Span) -> bool {
        let was = &self.replaced[span.was.clone()];
        lines::is_start(&self.text, span.now.end)
            && was.last().map_or_else(
                || lines::is_start(&self.text, span.now.start),
                |&last| last == b'\n',
            )
    }
}
