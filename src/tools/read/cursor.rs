//! A position in a text, moving forward over the selected lines in constant memory.

use std::io::{self, BufRead, Read};

use super::pipe_tail::PipeTail;
use super::select::LineSelection;
use super::text_file::TextFile;
use super::view::{PagingUnit, Unshown, View};
use crate::content::span::{Span, Spans};
use crate::content::syntax::Family;
use crate::error::{About, Code, Error, Result};
use crate::name::Name;
use crate::phrase;
use crate::phrase::{arg, counted};

/// How much of one line is held at a time.
pub const PIECE_BYTES: u64 = 64 * 1024;

/// In which form a cursor gives the text.
#[derive(Clone, Copy, PartialEq)]
pub enum Decoding {
    Utf8,
    AsStored,
}

/// Gives the selected lines of a file in pieces.
///
/// Lines have positions, from 1. These are their numbers too, except at the end of a file whose
/// lines were not counted, where the numbers run up to -1.
pub struct LineCursor<'a> {
    path: Name<'a>,
    text: Box<dyn BufRead + 'a>,
    line_end: u8,
    /// The positions that are wanted.
    pub spans: Spans,
    /// The position of the line that the next piece belongs to.
    next: u64,
    is_inside_line: bool,
    /// How many more lines the caller's limit allows.
    lines_left: u64,
    total_lines: Option<u64>,
    /// Where the total is unknown, the text is only its last so many lines.
    from_end: Option<u64>,
    /// The line that `PATH:LINE` names.
    named_line: Option<u64>,
    piece: Vec<u8>,
}

/// A line, or part of a long one. It ends neither inside a character nor inside CRLF.
pub struct LinePiece<'p> {
    /// With the line's ending, if it is the last piece.
    pub bytes: &'p [u8],
    pub position: u64,
    pub starts_line: bool,
    pub ends_line: bool,
}

impl<'a> LineCursor<'a> {
    pub fn new(
        path: Name<'a>,
        file: &'a TextFile,
        selection: &LineSelection,
        view: View,
        decoding: Decoding,
    ) -> Result<Self> {
        let source = &file.source;
        let open = |offset| match decoding {
            Decoding::Utf8 => source.text_from(offset),
            Decoding::AsStored => source.bytes_from(offset),
        };
        let mut cursor = Self {
            path,
            text: open(0),
            line_end: match decoding {
                Decoding::Utf8 => b'\n',
                Decoding::AsStored => source.line_end,
            },
            spans: selection.spans(file.total_lines.unwrap_or(0)),
            next: 1,
            is_inside_line: false,
            lines_left: view.limit.unwrap_or(u64::MAX),
            total_lines: file.total_lines,
            from_end: None,
            named_line: None,
            piece: Vec::new(),
        };
        match (selection, file.total_lines) {
            (&LineSelection::Around(line), Some(total)) if line > total.max(1) => {
                let mut error = past_end(path, line, total);
                if matches!(source.family(), Some(Family::Data | Family::Markdown)) {
                    let by_name = arg("symbol", line);
                    error = error.hint(phrase![
                        "for a key or a heading of that name, use ",
                        by_name
                    ]);
                }
                return Err(error);
            }
            (&LineSelection::Around(line), _) => cursor.named_line = Some(line),
            (&LineSelection::Last(count @ 1..), None) => {
                cursor.find_end(file, count, open).about(path)?
            }
            _ => {}
        }
        if let Some(offset) = view.offset {
            cursor.spans = cursor.spans.from(cursor.position_of(offset));
        }
        Ok(cursor)
    }

    /// Selects the last `count` lines of a file whose total is unknown.
    /// `open` gives its text from a byte offset on.
    fn find_end(
        &mut self,
        file: &TextFile,
        count: u64,
        open: impl Fn(u64) -> Box<dyn BufRead + 'a>,
    ) -> io::Result<()> {
        let total = if let Some((offset, found)) = file.source.last_lines(count)? {
            self.text = open(offset);
            self.from_end = Some(found);
            found
        } else if file.source.is_pipe() {
            let tail = PipeTail::read(&mut self.text, count, self.line_end)?;
            self.text = tail.text;
            self.next += tail.dropped_lines;
            tail.total_lines
        } else {
            skip_lines(&mut open(0), u64::MAX, self.line_end)?
        };
        // A file that is still growing is read only as far as it went when it was counted.
        let last_lines = Spans::all().head(total.max(1));
        self.spans = last_lines.tail(count, total);
        Ok(())
    }

    /// The number by which the line at `position` goes.
    pub fn number(&self, position: u64) -> i64 {
        let shift = self.from_end.map_or(0, |count| count + 1);
        position.cast_signed().wrapping_sub(shift.cast_signed())
    }

    /// The position of the line that goes by `number`, which counts from the end if it is negative.
    fn position_of(&self, number: i64) -> u64 {
        match self.last_position() {
            Some(last) if number < 0 => (last + 1).saturating_add_signed(number),
            _ => number.try_into().unwrap_or(0),
        }
    }

    fn last_position(&self) -> Option<u64> {
        self.from_end.or(self.total_lines)
    }

    /// The position of the last line that `span` will give, if that is known beforehand.
    pub fn expected_end(&self, span: Span) -> Option<u64> {
        let limit = span.first.saturating_add(self.lines_left) - 1;
        Some(self.last_position()?.min(span.last).min(limit))
    }

    /// The position of the first line that has not been read whole.
    pub fn position(&self) -> u64 {
        self.next
    }

    pub fn is_at_limit(&self) -> bool {
        self.lines_left == 0
    }

    pub fn is_from_end(&self) -> bool {
        self.from_end.is_some()
    }

    /// Moves on to the start of `span`. Fails if the text ends before that.
    pub fn seek(&mut self, span: Span) -> Result<()> {
        let distance = span.first.saturating_sub(self.next);
        self.next += skip_lines(&mut self.text, distance, self.line_end).about(self.path)?;
        if span.first > 1 && !self.has_more()? {
            let line = self.named_line.unwrap_or(span.first);
            return Err(past_end(self.path, line, self.next - 1));
        }
        Ok(())
    }

    /// The next piece, unless the text, `span` or the caller's limit is over.
    pub fn next_piece(&mut self, span: Span) -> Result<Option<LinePiece<'_>>> {
        if self.next > span.last || self.is_at_limit() {
            return Ok(None);
        }
        let ends_line = self.read_piece().about(self.path)?;
        if self.piece.is_empty() {
            return Ok(None);
        }
        let piece = LinePiece {
            bytes: &self.piece,
            position: self.next,
            starts_line: !self.is_inside_line,
            ends_line,
        };
        self.is_inside_line = !ends_line;
        if ends_line {
            self.next += 1;
            self.lines_left -= 1;
        }
        Ok(Some(piece))
    }

    /// Reads the next piece, and says whether its line ends with it.
    fn read_piece(&mut self) -> io::Result<bool> {
        self.piece.clear();
        let mut start = (&mut self.text).take(PIECE_BYTES);
        start.read_until(self.line_end, &mut self.piece)?;
        while self.piece.last() != Some(&self.line_end) {
            let Some(&next) = self.text.fill_buf()?.first() else {
                break;
            };
            // A character of UTF-8 has up to three bytes after its first, which all start with 10.
            let may_be_split = next >> 6 == 0b10 && (self.piece.len() as u64) < PIECE_BYTES + 3;
            if next != self.line_end && !may_be_split {
                return Ok(false);
            }
            self.piece.push(next);
            self.text.consume(1);
        }
        Ok(true)
    }

    /// What is left of the selection if `span` has lines that were not read.
    pub fn unread(&mut self, span: Span) -> Result<Option<Unshown>> {
        if self.next > span.last || !self.has_more()? {
            return Ok(None);
        }
        Ok(Some(self.unshown_from(self.next)))
    }

    /// The selection from the line at `position` on.
    pub fn unshown_from(&self, position: u64) -> Unshown {
        Unshown {
            offset: self.number(position),
            spans: self.spans.from(position),
            total: self.total_lines,
            unit: PagingUnit::Line,
            skip: 0,
        }
    }

    fn has_more(&mut self) -> Result<bool> {
        Ok(!self.text.fill_buf().about(self.path)?.is_empty())
    }
}

/// Passes over `count` lines, and returns how many there were to pass.
fn skip_lines(text: &mut dyn BufRead, count: u64, line_end: u8) -> io::Result<u64> {
    let mut skipped = 0;
    let mut is_inside_line = false;
    while skipped < count {
        let chunk = text.fill_buf()?;
        let Some(&last_byte) = chunk.last() else {
            return Ok(skipped + u64::from(is_inside_line));
        };
        let endings = memchr::memchr_iter(line_end, chunk).count() as u64;
        let passed = endings.min(count - skipped);
        skipped += passed;
        is_inside_line = last_byte != line_end;
        let mut used = chunk.len();
        if skipped == count
            && let Some(at) = memchr::memchr_iter(line_end, chunk).nth(passed as usize - 1)
        {
            used = at + 1;
        }
        text.consume(used);
    }
    Ok(skipped)
}

fn past_end(path: Name, line: u64, total: u64) -> Error {
    let lines = counted(total, "line");
    Code::OutOfRange
        .error(format!("{path} has {lines}, so there is no line {line}"))
        .detail("total_lines", total)
}
