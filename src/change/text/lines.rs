//! Lines, their endings and their numbers.

use std::ops::Range;
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use memchr::{memchr, memrchr};
use similar::{Algorithm, DiffOp};

use crate::content::lines::count_newlines;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line<'a> {
    pub body: &'a [u8],
    /// LF, CRLF, or nothing on a last line.
    pub ending: &'static [u8],
}

impl<'a> Line<'a> {
    pub fn new(line: &'a [u8]) -> Self {
        match line {
            [body @ .., b'\r', b'\n'] => Self {
                body,
                ending: b"\r\n",
            },
            [body @ .., b'\n'] => Self {
                body,
                ending: b"\n",
            },
            body => Self { body, ending: b"" },
        }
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
        &self.body[..self
            .body
            .find_not_byteset(b" \t")
            .unwrap_or(self.body.len())]
    }
}

pub fn split(text: &[u8]) -> impl DoubleEndedIterator<Item = Line<'_>> {
    text.lines_with_terminator().map(Line::new)
}

/// What lies between line endings: like [`split`], with an empty last piece after a final newline.
pub fn pieces(text: &[u8]) -> Vec<Line<'_>> {
    split(text)
        .chain(is_start(text, text.len()).then(|| Line::new(b"")))
        .collect()
}

/// The lines from `offset` on, each with its own offset.
pub fn located(text: &[u8], offset: usize) -> impl Iterator<Item = (usize, Line<'_>)> {
    split(&text[offset..]).scan(offset, |next, line| {
        Some((std::mem::replace(next, *next + line.size()), line))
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
    let (old, new): (Vec<_>, Vec<_>) = (
        old.iter().map(|l| l.body).collect(),
        new.iter().map(|l| l.body).collect(),
    );
    differences(&old, &new)
}

/// The steps from one list to the other. Past a time limit they are still right, but more than need be.
pub fn differences(old: &[&[u8]], new: &[&[u8]]) -> Vec<DiffOp> {
    const PATIENCE: Duration = Duration::from_millis(500);
    similar::capture_diff_slices_deadline(
        Algorithm::Myers,
        old,
        new,
        Some(Instant::now() + PATIENCE),
    )
}

/// The bytes of the whole lines that both texts start with, and of those that both then end with.
pub fn shared_ends(old: &[u8], new: &[u8]) -> (usize, usize) {
    let (same, size) = (
        |(a, b): &(Line, Line)| a == b,
        |(line, _): (Line, Line)| line.size(),
    );
    let head = split(old).zip(split(new)).take_while(same).map(size).sum();
    (
        head,
        split(&old[head..])
            .rev()
            .zip(split(&new[head..]).rev())
            .take_while(same)
            .map(size)
            .sum(),
    )
}

pub fn is_start(text: &[u8], offset: usize) -> bool {
    offset == 0 || text[offset - 1] == b'\n'
}

/// Where the line that holds `offset` starts.
pub fn start(text: &[u8], offset: usize) -> usize {
    memrchr(b'\n', &text[..offset]).map_or(0, |newline| newline + 1)
}

/// Where the line after the one that holds `offset` starts.
pub fn end(text: &[u8], offset: usize) -> usize {
    memchr(b'\n', &text[offset..]).map_or(text.len(), |newline| offset + newline + 1)
}

/// The start of the line `count` lines above the one that starts at `offset`, if there is one.
pub fn above(text: &[u8], offset: usize, count: usize) -> Option<usize> {
    (0..count).try_fold(offset, |offset, _| {
        Some(start(text, offset.checked_sub(1)?))
    })
}

pub fn newlines(text: &[u8]) -> usize {
    count_newlines(text) as usize
}

pub fn count(text: &[u8]) -> usize {
    newlines(text) + usize::from(!is_start(text, text.len()))
}

/// The ending of the line that holds `offset`, or of the line above if that one has none.
pub fn ending_near(text: &[u8], offset: usize) -> Option<&'static [u8]> {
    let newline = memchr(b'\n', &text[offset..])
        .map(|at| offset + at)
        .or_else(|| memrchr(b'\n', &text[..offset]))?;
    Some(Line::new(&text[..=newline]).ending)
}

/// Converts between offsets and line numbers (from 1), at the cost of the distance from the last call.
pub struct Numbering<'a> {
    text: &'a [u8],
    offset: usize,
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
        let offset = match number.checked_sub(self.number) {
            None => above(self.text, here, self.number - number)?,
            Some(ahead) => (0..ahead).try_fold(here, |at, _| {
                (at < self.text.len()).then(|| end(self.text, at))
            })?,
        };
        self.number(offset);
        Some(offset)
    }

    /// The bytes of lines `first` to `last`, if the text has them all.
    pub fn range(&mut self, first: usize, last: usize) -> Option<Range<usize>> {
        Some(self.offset(first)?..self.offset(last.checked_add(1)?)?)
    }
}
