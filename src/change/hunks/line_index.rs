//! One pass over a file for all of its hunks, so that many hunks do not each cost a search.

use std::collections::HashMap;
use std::ops::Range;

use crate::change::parse::Hunk;
use crate::content::lines;

/// Where a text's lines start, and where those are that some hunk looks for. Lines count from 0.
///
/// It holds `u32`s to stay small beside the text, which the limit on a changed file's size allows.
pub(super) struct LineIndex<'a> {
    pub text: &'a [u8],
    /// The offset of each line, and then the length of the text.
    starts: Vec<u32>,
    /// For each old line of a hunk, without its ending, the lines of the text that equal it.
    occurrences: HashMap<&'a [u8], Vec<u32>>,
}

impl<'a> LineIndex<'a> {
    pub fn new(text: &'a [u8], hunks: &'a [Hunk]) -> Self {
        let wanted = hunks.iter().flat_map(|hunk| lines::split(&hunk.old));
        let mut occurrences: HashMap<_, _> = wanted.map(|line| (line.body, Vec::new())).collect();
        let mut starts = Vec::with_capacity(lines::count(text) + 1);
        for (offset, line) in lines::located(text, 0) {
            if let Some(known) = occurrences.get_mut(line.body) {
                known.push(starts.len() as u32);
            }
            starts.push(offset as u32);
        }
        starts.push(text.len() as u32);
        Self {
            text,
            starts,
            occurrences,
        }
    }

    /// How many lines the text has.
    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// Where `line` starts; the end of the text for any line past the last.
    pub fn offset(&self, line: usize) -> usize {
        self.starts[line.min(self.count())] as usize
    }

    /// The bytes of `lines`.
    pub fn bytes(&self, lines: Range<usize>) -> Range<usize> {
        self.offset(lines.start)..self.offset(lines.end)
    }

    /// The first line that starts at or after `offset`.
    pub fn line_from(&self, offset: usize) -> usize {
        self.starts
            .partition_point(|&start| (start as usize) < offset)
    }

    /// The lines that equal `body`, which is an old line of one of the hunks.
    pub fn occurrences(&self, body: &[u8]) -> &[u32] {
        self.occurrences.get(body).map_or(&[], Vec::as_slice)
    }

    /// Whether the lines from `first` on are those of `side`, whatever their endings.
    pub fn has_at(&self, first: usize, side: &[u8]) -> bool {
        let rest = &self.text[self.offset(first)..];
        if side.ends_with(b"\n") && rest.starts_with(side) {
            return true;
        }
        let mut found = lines::split(rest);
        lines::split(side).all(|wanted| found.next().is_some_and(|line| line.body == wanted.body))
    }
}
