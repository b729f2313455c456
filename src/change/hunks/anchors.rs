//! The `@@` lines that have text and no numbers. Each names a line above the hunk.

use std::ops::Range;

use super::candidates::{HunkCandidates, MOST_LISTED};
use super::line_index::LineIndex;
use crate::change::matching::{Grain, Query, explain, splits_word};
use crate::content::lines;
use crate::error::Error;

/// An anchor that names more lines than this tells nothing but that the hunk is below the first.
const MOST_SCOPES: usize = 1000;

/// A line that an anchor names, and what is indented under it. Lines count from 0.
struct AnchorScope {
    line: usize,
    /// The line after its body. `None` if nothing is indented under it, as under a heading.
    body_end: Option<usize>,
}

impl AnchorScope {
    fn new(index: &LineIndex, line: usize) -> Self {
        let mut rest = lines::split(&index.text[index.offset(line)..]);
        let depth = rest.next().map_or(0, |anchor| anchor.indent().len());
        let mut body_end = None;
        for (next, number) in rest.zip(line + 1..) {
            // A brace on a line of its own, or the end of a long signature, does not close the body.
            let goes_on = matches!(
                next.body.trim_ascii().first(),
                None | Some(b'{' | b')' | b'#')
            );
            let is_indented = next.indent().len() > depth && !next.is_blank();
            if !is_indented && !goes_on {
                break;
            }
            if is_indented || body_end.is_some() {
                body_end = Some(number + 1);
            }
        }
        Self { line, body_end }
    }
}

/// The lines that the last of a hunk's anchors can mean, each being sought under the one before.
pub(super) struct AnchorScopes {
    /// In order, and never empty.
    scopes: Vec<AnchorScope>,
    /// There are too many to list.
    is_cut: bool,
}

impl AnchorScopes {
    /// The error is the anchor that names no line. Without anchors the result is `None`.
    pub fn find<'h>(index: &LineIndex, anchors: &'h [Vec<u8>]) -> Result<Option<Self>, &'h [u8]> {
        let mut outer = None;
        for anchor in anchors {
            let mut named = lines_named(index, anchor, outer.as_ref());
            if named.is_empty() {
                return Err(anchor);
            }
            let is_cut = named.len() > MOST_SCOPES;
            named.truncate(if is_cut { 2 } else { MOST_SCOPES });
            let scopes = named.into_iter().map(|line| AnchorScope::new(index, line));
            outer = Some(Self {
                scopes: scopes.collect(),
                is_cut,
            });
        }
        Ok(outer)
    }

    /// The lines that the anchor names.
    pub fn lines(&self) -> impl Iterator<Item = usize> {
        self.scopes.iter().map(|scope| scope.line)
    }

    pub fn first_line(&self) -> usize {
        self.lines().next().unwrap_or(0)
    }

    /// For each scope, the lines where a hunk of `length` old lines can start under it.
    ///
    /// The hunk's context may begin above its anchor.
    pub fn starts(&self, length: usize, index: &LineIndex) -> Vec<Range<usize>> {
        let mut starts = Vec::new();
        for (position, scope) in self.scopes.iter().enumerate() {
            let next = self.scopes.get(position + 1);
            let end = match (scope.body_end, next) {
                (Some(body_end), _) => body_end + 1,
                (None, Some(next)) => next.line,
                (None, None) => index.count(),
            };
            starts.push((scope.line + 1).saturating_sub(length)..end);
        }
        starts
    }

    /// Keeps the candidates under these scopes. If there is none, it keeps all.
    ///
    /// One right at the anchor outdoes the rest of its body. Under a heading, the first counts.
    pub fn narrow(&self, candidates: &mut HunkCandidates, index: &LineIndex) {
        if self.is_cut {
            return;
        }
        let mut kept = Vec::new();
        for (scope, starts) in self
            .scopes
            .iter()
            .zip(self.starts(candidates.length, index))
        {
            let mut inside = candidates.within(starts);
            let Some(first) = inside.next() else {
                continue;
            };
            kept.push(first as u32);
            if scope.body_end.is_some() && first > scope.line + 1 {
                kept.extend(inside.take(MOST_LISTED).map(|start| start as u32));
            }
            if kept.len() > MOST_LISTED {
                return;
            }
        }
        if kept.is_empty() {
            return;
        }
        kept.sort_unstable();
        kept.dedup();
        candidates.replace(kept);
    }

    /// Whether `line` is in the body of the last scope above it.
    fn encloses(&self, line: usize) -> bool {
        let above = self.scopes.partition_point(|scope| scope.line <= line);
        let last = self.scopes[..above].last();
        last.is_some_and(|scope| scope.body_end.is_none_or(|end| line < end))
    }
}

/// How well a line answers to an anchor that it holds. The fields are in order of weight.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    is_in_outer_scope: bool,
    is_whole_words: bool,
    starts_line: bool,
    ends_line: bool,
}

/// The lines below the first of `outer` that answer best to `anchor`, up to one too many.
fn lines_named(index: &LineIndex, anchor: &[u8], outer: Option<&AnchorScopes>) -> Vec<usize> {
    let text = index.text;
    let from = outer.map_or(0, |outer| index.offset(outer.first_line() + 1));
    let mut best = Likeness::default();
    let mut named = Vec::new();
    let perfect = Likeness {
        is_in_outer_scope: outer.is_some(),
        is_whole_words: true,
        starts_line: true,
        ends_line: true,
    };
    for distance in memchr::memmem::find_iter(&text[from..], anchor) {
        let hit = from + distance..from + distance + anchor.len();
        let line = index.line_from(hit.start + 1) - 1;
        let whole = index.bytes(line..line + 1);
        let likeness = Likeness {
            is_in_outer_scope: outer.is_some_and(|outer| outer.encloses(line)),
            is_whole_words: !splits_word(text, &hit),
            starts_line: text[whole.start..hit.start].trim_ascii_end().is_empty(),
            ends_line: text[hit.end..whole.end].trim_ascii_start().is_empty(),
        };
        if likeness > best {
            best = likeness;
            named.clear();
        }
        if likeness == best && named.last() != Some(&line) && named.len() <= MOST_SCOPES {
            named.push(line);
        }
        if best == perfect && named.len() > MOST_SCOPES {
            break;
        }
    }
    named
}

/// `no_match`, for an anchor that names no line.
pub(super) fn missing(text: &[u8], anchor: &[u8]) -> Error {
    let query = Query {
        old: anchor,
        new: b"",
        grain: Grain::Part,
    };
    explain::about("its anchor", explain::miss(text, query))
        .hint("the text after `@@` is a line of the file above the hunk; it can also be left out")
}
