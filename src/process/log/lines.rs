//! Reads numbered lines from the places in a log that a digest quotes.

use std::fs::File;
use std::io;
use std::ops::Range;

use bstr::ByteSlice;

use super::blocks::{LogBlocks, read_range};
use super::frames::is_frame;

/// How far from an error its context is looked for.
const CONTEXT_BYTES: u64 = 800;

/// A place in a log.
#[derive(Clone, Copy, Debug)]
pub struct LogPosition {
    pub offset: u64,
    /// The number of the line that the offset is in.
    pub line: u64,
}

impl LogPosition {
    pub const START: Self = Self { offset: 0, line: 1 };

    /// The position after `bytes`, which start here.
    pub fn after(self, bytes: &[u8]) -> Self {
        Self {
            offset: self.offset + bytes.len() as u64,
            line: self.line + memchr::memchr_iter(b'\n', bytes).count() as u64,
        }
    }
}

/// A line of a log, or a part of a long one.
#[derive(Clone, Debug)]
pub struct LogLine {
    pub start: LogPosition,
    /// With its line end, if it reaches that.
    pub text: String,
}

impl LogLine {
    pub fn end(&self) -> LogPosition {
        self.start.after(self.text.as_bytes())
    }
}

/// The lines of `text`, which starts at `position`, less the frames.
fn lines_in(text: &[u8], mut position: LogPosition) -> Vec<LogLine> {
    let mut lines = Vec::new();
    for line in text.lines_with_terminator() {
        if !is_frame(line) {
            lines.push(LogLine {
                start: position,
                text: line.to_str_lossy().into_owned(),
            });
        }
        position = position.after(line);
    }
    lines
}

/// The lines from `start` up to the offset `end`, or the first of them that make `enough` bytes.
pub fn read_lines(
    log: &File,
    mut start: LogPosition,
    end: u64,
    enough: usize,
) -> io::Result<Vec<LogLine>> {
    let mut lines = Vec::new();
    let mut bytes = 0;
    let mut blocks = LogBlocks::new(log, start.offset..end);
    while let Some((_, block)) = blocks.read()? {
        for line in lines_in(block, start) {
            bytes += line.text.len();
            lines.push(line);
            if bytes >= enough {
                return Ok(lines);
            }
        }
        start = start.after(block);
    }
    Ok(lines)
}

/// The whole lines near `position` whose numbers are in `wanted`.
pub fn lines_near(
    log: &File,
    position: LogPosition,
    wanted: Range<u64>,
) -> io::Result<Vec<LogLine>> {
    let offset = position.offset.saturating_sub(CONTEXT_BYTES);
    let text = read_range(log, offset..position.offset + CONTEXT_BYTES)?;
    let before = &text[..text.len().min((position.offset - offset) as usize)];
    let lines_before = memchr::memchr_iter(b'\n', before).count() as u64;
    let start = LogPosition {
        offset,
        line: position.line.saturating_sub(lines_before),
    };
    let mut lines = lines_in(&text, start);
    lines.retain(|line| {
        let is_whole = line.start.offset > offset && line.text.ends_with('\n');
        is_whole && wanted.contains(&line.start.line)
    });
    Ok(lines)
}
