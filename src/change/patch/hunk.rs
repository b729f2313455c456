//! A hunk, as both diff formats write it.

use std::ops::Range;

use bstr::ByteSlice;

use super::reader::Reader;
use crate::change::matching::{Grain, Query};
use crate::change::text::lines::{self, Line, Numbering};

#[derive(Clone, Debug, Default)]
pub struct Hunk {
    /// Where in the input it starts.
    pub line: usize,
    /// The line of the file that it starts at, or that it follows if it only adds lines.
    pub start: Option<usize>,
    /// Text on lines above it, outermost first.
    pub anchors: Vec<Vec<u8>>,
    pub at_end: bool,
    /// The two sides, byte for byte. A side ends without a newline only where the patch says so.
    pub old: Vec<u8>,
    pub new: Vec<u8>,
    /// The first character of each line.
    pub signs: Vec<u8>,
    /// The lines that its header announces and it lacks, if the input ends as though it was cut off in it.
    pub missing: Option<Counts>,
    /// The input ends in one of its added lines, with no newline.
    pub open_ended: bool,
    /// The patch itself was saved with CRLF, which then says nothing about the file.
    crlf: bool,
}

/// How many lines a header announces for the old and the new side.
pub type Counts = (usize, usize);

impl Hunk {
    /// Starts a hunk, taking the `@@` lines that come next, if any.
    pub fn open(reader: &mut Reader) -> (Self, Option<Counts>) {
        let crlf = reader.line().is_some_and(|line| line.ending == b"\r\n");
        let mut hunk = Self {
            line: reader.number(),
            crlf,
            ..Self::default()
        };
        while let Some(header) = reader.take("@@") {
            let header = header.trim_ascii();
            if let Some((start, counts)) = numbers(header) {
                hunk.start = Some(start);
                return (hunk, counts);
            }
            let anchor = header.strip_suffix(b"@@").unwrap_or(header).trim_ascii();
            if anchor.iter().any(|byte| !b". ".contains(byte)) {
                hunk.anchors.push(anchor.to_vec());
            }
        }
        (hunk, None)
    }

    /// Whether `line` can be part of a hunk. An empty one is context that has lost its space.
    pub fn can_hold(line: &[u8]) -> bool {
        matches!(line, [] | [b' ' | b'-' | b'+', ..] | [b'\\', b' ', ..])
    }

    /// Takes lines until `ends` or until one cannot be part of a hunk. Empty lines at the end are padding.
    pub fn read_until(&mut self, reader: &mut Reader, ends: impl Fn(&Reader) -> bool) {
        let mut empty = Vec::new();
        while let Some(line) = reader
            .line()
            .filter(|line| Self::can_hold(line.body) && !ends(reader))
        {
            empty.push(line);
            if !line.body.is_empty() {
                empty.drain(..).for_each(|line| self.push(line));
            }
            reader.advance();
        }
    }

    pub fn push(&mut self, line: Line) {
        let (&sign, body) = line.body.split_first().unwrap_or((&b' ', b""));
        self.open_ended = sign == b'+' && line.ending.is_empty();
        let about = if sign == b'\\' {
            self.signs.last().copied().unwrap_or(b' ')
        } else {
            sign
        };
        let ending = if self.crlf || line.ending.is_empty() {
            b"\n"
        } else {
            line.ending
        };
        for (side, other_sign) in [(&mut self.old, b'+'), (&mut self.new, b'-')] {
            if about == other_sign {
                continue;
            } else if sign == b'\\' {
                side.pop_if(|last| *last == b'\n');
            } else {
                if side.last().is_some_and(|&last| last != b'\n') {
                    side.push(b'\n');
                }
                side.extend_from_slice(body);
                side.extend_from_slice(ending);
            }
        }
        if sign != b'\\' {
            self.signs.push(sign);
        }
    }

    /// Each run of changed lines, as its bytes on the old side and on the new.
    pub fn changes(&self) -> Vec<(Range<usize>, Range<usize>)> {
        let (mut changes, mut old, mut new) = (Vec::new(), 0..0, 0..0);
        for &sign in &self.signs {
            let old_end = if sign == b'+' {
                old.end
            } else {
                lines::end(&self.old, old.end)
            };
            let new_end = if sign == b'-' {
                new.end
            } else {
                lines::end(&self.new, new.end)
            };
            // Context is a change after all where only one side gives it a newline.
            if sign == b' ' && old_end - old.end == new_end - new.end {
                changes.push((old, new));
                (old, new) = (old_end..old_end, new_end..new_end);
            } else {
                (old.end, new.end) = (old_end, new_end);
            }
        }
        changes.push((old, new));
        changes.retain(|(old, new)| !old.is_empty() || !new.is_empty());
        changes
    }

    pub fn counts(&self) -> Counts {
        let without = |sign| self.signs.iter().filter(|&&other| other != sign).count();
        (without(b'+'), without(b'-'))
    }

    /// Whether `text` has the lines that it lacks. If not, its counts are merely wrong; and blank context
    /// at the very end is often trimmed on the way.
    pub fn is_cut_off_for(&self, text: &[u8]) -> bool {
        let Some((old, new)) = self.missing else {
            return false;
        };
        let mut numbering = Numbering::new(text);
        let mut starts = vec![self.start.unwrap_or(1).max(1)];
        if self.open_ended && !self.old.is_empty() {
            let found = Query {
                old: &self.old,
                new: &self.new,
                grain: Grain::Lines,
            }
            .find(text, &|_| true);
            starts.extend(
                found
                    .iter()
                    .flat_map(|found| found.places.first())
                    .map(|at| numbering.number(at.start)),
            );
        }
        starts
            .into_iter()
            .map(|start| start + self.counts().0)
            .any(|next| {
                let lacking = numbering.range(next, next + old - 1);
                lacking.is_some_and(|range| {
                    old != new || self.open_ended || !text[range].trim_ascii().is_empty()
                })
            })
    }

    /// Whether its line endings are the file's own, so that it can apply byte for byte.
    pub fn has_own_endings(&self) -> bool {
        !self.crlf
    }
}

/// Reads `-12,3 +12,4 @@`. A count of one may be left out.
fn numbers(header: &[u8]) -> Option<(usize, Option<Counts>)> {
    let side = |field: &[u8], sign: &str| {
        let field = field
            .to_str()
            .ok()?
            .strip_prefix(sign)?
            .trim_end_matches('@');
        let (start, count) = field.split_once(',').unwrap_or((field, "1"));
        Some((
            start.parse::<u32>().ok()? as usize,
            count.parse::<u32>().ok(),
        ))
    };
    let mut fields = header.fields();
    let (start, old) = side(fields.next()?, "-")?;
    let new = fields.next().and_then(|field| side(field, "+")?.1);
    Some((
        start,
        old.zip(new).map(|(old, new)| (old as usize, new as usize)),
    ))
}
