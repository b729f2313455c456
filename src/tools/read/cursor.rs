//! A position in a text, moving forward over the selected lines.

use std::collections::VecDeque;
use std::io::{self, BufRead, Cursor as Memory};

use super::select::Selection;
use crate::content::lines::{Source, count_newlines};
use crate::content::span::{Span, Spans};

pub struct Cursor<'a> {
    text: Box<dyn BufRead + 'a>,
    /// The position of the next line.
    pub next: u64,
    pub spans: Spans,
    /// Where the total is unknown, the text is only its last so many lines, numbered from the end.
    pub from_end: Option<u64>,
}

impl<'a> Cursor<'a> {
    /// `open` gives the text from a byte offset on.
    pub fn new(
        source: &'a Source,
        selection: &Selection,
        total: Option<u64>,
        open: impl Fn(u64) -> Box<dyn BufRead + 'a>,
    ) -> io::Result<Self> {
        let (&Selection::Last(count @ 1..), None) = (selection, total) else {
            return Ok(Self {
                text: open(0),
                next: 1,
                spans: selection.spans(total.unwrap_or(0)),
                from_end: None,
            });
        };
        if let Some((offset, found)) = source.last_lines(count)? {
            return Ok(Self {
                text: open(offset),
                next: 1,
                spans: Spans::one(Span {
                    first: 1,
                    last: found,
                }),
                from_end: Some(found),
            });
        }
        let (mut last, mut total, mut text) = (VecDeque::new(), 0, open(0));
        loop {
            let mut line = Vec::new();
            if text.read_until(b'\n', &mut line)? == 0 {
                break;
            }
            total += 1;
            last.push_back(line);
            last.pop_front_if(|_| total > count);
        }
        let (next, kept) = (
            total + 1 - last.len() as u64,
            last.into_iter().flatten().collect::<Vec<u8>>(),
        );
        Ok(Self {
            text: Box::new(Memory::new(kept)),
            next,
            spans: selection.spans(total),
            from_end: None,
        })
    }

    /// The number by which the line at `position` goes.
    pub fn number(&self, position: u64) -> i64 {
        position
            .cast_signed()
            .wrapping_sub(self.from_end.map_or(0, |count| count + 1).cast_signed())
    }

    /// The position of the line that goes by `number`, which counts from the end if it is negative.
    pub fn position(&self, number: i64, total: Option<u64>) -> u64 {
        match self.from_end.or(total) {
            Some(total) if number < 0 => (total + 1).saturating_add_signed(number),
            _ => number.try_into().unwrap_or(0),
        }
    }

    /// Moves on to the line at `position`, and says whether there is one.
    pub fn seek(&mut self, position: u64) -> io::Result<bool> {
        self.next += skip_lines(&mut self.text, position.saturating_sub(self.next))?;
        self.has_more()
    }

    pub fn has_more(&mut self) -> io::Result<bool> {
        Ok(!self.text.fill_buf()?.is_empty())
    }

    /// Reads the next line, with its ending, unless the text or `span` is over.
    pub fn read_line(&mut self, span: Span, line: &mut Vec<u8>) -> io::Result<bool> {
        line.clear();
        let found = self.next <= span.last && self.text.read_until(b'\n', line)? > 0;
        self.next += u64::from(found);
        Ok(found)
    }
}

/// Passes over `count` lines, and returns how many there were to pass.
fn skip_lines(text: &mut dyn BufRead, count: u64) -> io::Result<u64> {
    let (mut skipped, mut inside_line) = (0, false);
    while skipped < count {
        let chunk = text.fill_buf()?;
        let Some(&last) = chunk.last() else {
            return Ok(skipped + u64::from(inside_line));
        };
        let newlines = count_newlines(chunk).min(count - skipped);
        skipped += newlines;
        inside_line = last != b'\n';
        let stop = (skipped == count)
            .then(|| memchr::memchr_iter(b'\n', chunk).nth(newlines as usize - 1))
            .flatten();
        let used = stop.map_or(chunk.len(), |newline| newline + 1);
        text.consume(used);
    }
    Ok(skipped)
}
