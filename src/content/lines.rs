//! Lines of a text in memory: their endings, their offsets and their numbers.

use std::ops::Range;
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use memchr::{memchr, memrchr};
use similar::{Algorithm, DiffOp};

use super::span::Span;
use crate::error::{Code, Error, Result};
use crate::phrase::counted;

/// One line, apart from its ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line<'a> {
    pub body: &'a [u8],
    /// LF, CRLF, or nothing on a last line.
    pub ending: &'static [u8],
}

impl<'a> Line<'a> {
    /// Splits off the ending that `line` closes with, if any.
    pub fn new(line: &'a [u8]) -> Self {
        let (body, ending): (_, &[u8]) = match line {
            [body @ .., b'\r', b'\n'] => (body, b"\r\n"),
            [body @ .., b'\n'] => (body, b"\n"),
            body => (body, b""),
        };
        Self { body, ending }
    }

    /// The length in bytes, ending included.
    pub fn size(self) -> usize {
        self.body.len() + self.ending.len()
    }

    pub fn is_blank(self) -> bool {
        self.body.trim_ascii().is_empty()
    }

    /// The leading spaces and tabs.
    pub fn indent(self) -> &'a [u8] {
        let width = self.body.iter().take_while(|byte| is_blank(**byte)).count();
        &self.body[..width]
    }

    /// What follows the indentation.
    pub fn unindented(self) -> &'a [u8] {
        &self.body[self.indent().len()..]
    }
}

/// Whether `byte` is a space or a tab.
pub fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

pub fn split(text: &[u8]) -> impl DoubleEndedIterator<Item = Line<'_>> {
    text.lines_with_terminator().map(Line::new)
}

/// What lies between line endings: like [`split`], with an empty last piece after a final newline.
pub fn pieces(text: &[u8]) -> Vec<Line<'_>> {
    let mut pieces: Vec<Line> = split(text).collect();
    if is_start(text, text.len()) {
        pieces.push(Line::new(b""));
    }
    pieces
}

/// The lines from `offset` on, each with its own offset.
pub fn located(text: &[u8], offset: usize) -> impl Iterator<Item = (usize, Line<'_>)> {
    let mut next = offset;
    split(&text[offset..]).map(move |line| {
        let start = next;
        next += line.size();
        (start, line)
    })
}

/// Where each line of `range` starts, and then where the range ends.
pub fn starts(text: &[u8], range: Range<usize>) -> Vec<usize> {
    located(&text[..range.end], range.start)
        .map(|(start, _)| start)
        .chain([range.end])
        .collect()
}

/// Which lines two lists share, whatever their endings.
pub fn compare(old: &[Line], new: &[Line]) -> Vec<DiffOp> {
    let old: Vec<_> = old.iter().map(|line| line.body).collect();
    let new: Vec<_> = new.iter().map(|line| line.body).collect();
    differences(&old, &new)
}

/// The steps from one list to the other. Past a time limit they are still right, but more than need be.
pub fn differences(old: &[&[u8]], new: &[&[u8]]) -> Vec<DiffOp> {
    const PATIENCE: Duration = Duration::from_millis(500);
    let deadline = Instant::now() + PATIENCE;
    similar::capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(deadline))
}

/// The bytes of the whole lines that both texts start with, and of those that both then end with.
pub fn shared_ends(old: &[u8], new: &[u8]) -> (usize, usize) {
    fn shared<'a>(pairs: impl Iterator<Item = (Line<'a>, Line<'a>)>) -> usize {
        pairs
            .take_while(|(old, new)| old == new)
            .map(|(line, _)| line.size())
            .sum()
    }
    let head = shared(split(old).zip(split(new)));
    let tail = shared(split(&old[head..]).rev().zip(split(&new[head..]).rev()));
    (head, tail)
}

/// Whether a line starts at `offset`.
pub fn is_start(text: &[u8], offset: usize) -> bool {
    offset == 0 || text[offset - 1] == b'\n'
}

/// Whether nothing but a line ending, or the end of the text, is at `offset`.
pub fn is_end(text: &[u8], offset: usize) -> bool {
    matches!(text[offset..], [] | [b'\n', ..] | [b'\r', b'\n', ..])
}

/// Where the line that holds `offset` starts.
pub fn start(text: &[u8], offset: usize) -> usize {
    memrchr(b'\n', &text[..offset]).map_or(0, |newline| newline + 1)
}

/// Like [`start`], if only blanks precede `offset` in its line. The cost is theirs, not the line's.
pub fn start_before_blanks(text: &[u8], offset: usize) -> Option<usize> {
    let before = text[..offset].iter().rev();
    let start = offset - before.take_while(|byte| is_blank(**byte)).count();
    if is_start(text, start) {
        Some(start)
    } else {
        None
    }
}

/// Where the line after the one that holds `offset` starts.
pub fn end(text: &[u8], offset: usize) -> usize {
    memchr(b'\n', &text[offset..]).map_or(text.len(), |newline| offset + newline + 1)
}

/// The line that holds `offset`.
pub fn at(text: &[u8], offset: usize) -> Line<'_> {
    Line::new(&text[start(text, offset)..end(text, offset)])
}

/// The whole lines that `range` touches.
pub fn covering(text: &[u8], range: &Range<usize>) -> Range<usize> {
    let last = range.end.saturating_sub(1).max(range.start);
    start(text, range.start)..end(text, last)
}

/// The start of the line `count` lines above the one that starts at `offset`, if there is one.
pub fn above(text: &[u8], mut offset: usize, count: usize) -> Option<usize> {
    for _ in 0..count {
        offset = start(text, offset.checked_sub(1)?);
    }
    Some(offset)
}

/// The start of the line `count` lines below the one at `offset`. The end of the text counts as one.
pub fn below(text: &[u8], mut offset: usize, count: usize) -> Option<usize> {
    for _ in 0..count {
        if offset == text.len() {
            return None;
        }
        offset = end(text, offset);
    }
    Some(offset)
}

/// A line without its LF or CRLF.
pub fn without_ending(line: &[u8]) -> &[u8] {
    Line::new(line).body
}

pub fn newlines(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}

/// Like [`newlines`], for counts that add up over a stream.
pub fn count_newlines(text: &[u8]) -> u64 {
    newlines(text) as u64
}

/// How many lines `text` has, an unfinished last one included.
pub fn count(text: &[u8]) -> usize {
    newlines(text) + usize::from(!is_start(text, text.len()))
}

/// The number, from 1, of the line that holds `offset`. For many offsets, use [`Numbering`].
pub fn number(text: &[u8], offset: usize) -> usize {
    newlines(&text[..offset]) + 1
}

/// The ending of the line that holds `offset`, or of the line above if that one has none.
pub fn ending_near(text: &[u8], offset: usize) -> Option<&'static [u8]> {
    let newline = match memchr(b'\n', &text[offset..]) {
        Some(distance) => offset + distance,
        None => memrchr(b'\n', &text[..offset])?,
    };
    Some(Line::new(&text[..=newline]).ending)
}

/// Converts between offsets and line numbers (from 1), at the cost of the distance from the last call.
pub struct Numbering<'a> {
    text: &'a [u8],
    offset: usize,
    /// Of the line that holds `offset`.
    number: usize,
}

impl<'a> Numbering<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self {
            text,
            offset: 0,
            number: 1,
        }
    }

    /// The number of the line that holds `offset`.
    pub fn number(&mut self, offset: usize) -> usize {
        if offset >= self.offset {
            self.number += newlines(&self.text[self.offset..offset]);
        } else {
            self.number -= newlines(&self.text[offset..self.offset]);
        }
        self.offset = offset;
        self.number
    }

    /// Where line `number` starts. The line after the last one starts at the end of the text.
    pub fn offset(&mut self, number: usize) -> Option<usize> {
        let here = start(self.text, self.offset);
        let offset = if number < self.number {
            above(self.text, here, self.number - number)?
        } else {
            below(self.text, here, number - self.number)?
        };
        self.number(offset);
        Some(offset)
    }

    /// The bytes of lines `first` to `last`, if the text has them all.
    pub fn range(&mut self, first: usize, last: usize) -> Option<Range<usize>> {
        Some(self.offset(first)?..self.offset(last.checked_add(1)?)?)
    }

    /// The bytes of the lines of `span`, or `out_of_range`.
    pub fn span(&mut self, span: Span) -> Result<Range<usize>> {
        let first = span.first as usize;
        let Some(first_line) = self.range(first, first) else {
            return Err(self.no_line(first));
        };
        if span.is_open() {
            return Ok(first_line.start..self.text.len());
        }
        let last = span.last as usize;
        self.range(first, last).ok_or_else(|| self.no_line(last))
    }

    /// `out_of_range`, for a line that the text does not have.
    pub fn no_line(&self, number: usize) -> Error {
        let total = counted(count(self.text), "line");
        Code::OutOfRange.error(format!("there is no line {number}: it has {total}, from 1"))
    }
}
