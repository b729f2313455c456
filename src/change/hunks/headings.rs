//! The text after a hunk's numbers. Git writes there the nearest line above the hunk's first line
//! that starts a definition, which by default is any line that starts with a letter, `_` or `$`.

use std::collections::HashMap;
use std::ops::Range;

use bstr::ByteSlice;

use crate::change::matching::splits_word;
use crate::content::lines::{self, Line};

/// `diff -p` cuts a heading after 40 bytes and git after 80, even in the middle of a word.
const SHORTEST_CUT: usize = 40;

/// Where in one text each heading holds. It is worked out when it is first asked for.
pub(super) struct Headings<'a> {
    text: &'a [u8],
    known: HashMap<&'a [u8], Vec<Range<usize>>>,
}

impl<'a> Headings<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self {
            text,
            known: HashMap::new(),
        }
    }

    /// The offsets at which a hunk with this heading can start, in order. None without a heading.
    pub fn zones(&mut self, heading: Option<&'a [u8]>) -> &[Range<usize>] {
        let Some(heading) = heading else {
            return &[];
        };
        self.known
            .entry(heading)
            .or_insert_with(|| zones(self.text, heading))
    }
}

/// Whether one of `zones` holds `offset`.
pub(super) fn covers(zones: &[Range<usize>], offset: usize) -> bool {
    let next = zones.partition_point(|zone| zone.end <= offset);
    zones.get(next).is_some_and(|zone| zone.start <= offset)
}

/// Whether a hunk that starts right after `above` would have this heading.
pub(super) fn holds_at_end(above: &[u8], heading: &[u8]) -> bool {
    covers(&zones(above, heading), above.len())
}

/// From each line that is `heading` to the next line that could be one.
fn zones(text: &[u8], heading: &[u8]) -> Vec<Range<usize>> {
    let mut zones: Vec<Range<usize>> = Vec::new();
    let finder = memchr::memmem::Finder::new(heading);
    let mut from = 0;
    while let Some(distance) = finder.find(&text[from..]) {
        let hit = from + distance;
        let start = lines::start(text, hit);
        from = lines::end(text, hit);
        let line = Line::new(&text[start..from]);
        let is_whole =
            heading.len() >= SHORTEST_CUT || !splits_word(text, &(hit..hit + heading.len()));
        if hit != start + line.indent().len() || !is_whole {
            continue;
        }
        // A hunk that starts on the next such line still has this one above it.
        let next = lines::located(text, from).find(|(_, other)| is_alike(*other, line));
        let end = next.map_or(text.len(), |(offset, _)| offset) + 1;
        match zones.last_mut() {
            Some(last) if last.end >= from => last.end = last.end.max(end),
            _ => zones.push(from..end),
        }
    }
    zones
}

/// Whether `line` could be a heading in the place of `heading`: it is indented no deeper, and
/// starts with the same kind of character.
fn is_alike(line: Line, heading: Line) -> bool {
    let kind = |line: Line| match line.body.trim_start().first() {
        Some(b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$') => Some(b'a'),
        other => other.copied(),
    };
    line.indent().len() <= heading.indent().len() && kind(line) == kind(heading)
}
