//! Reading files into signatures.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;

use super::grams::LOOKAHEAD;
use super::record::{Columns, Cuts, Standing};
use super::segment::{Segment, SegmentWriter};
use super::stamp::Stamp;
use crate::content::lines::count_newlines;
use crate::content::text::Form;
use crate::workspace::Dir;

const CHUNK: usize = 128 * 1024;

/// A block can end after about every this many bytes, at the end of a line. So a file's first has at least these.
const PIECE: usize = 1024;

/// Segments are replaced whole once they are mostly out of date, so none should be huge.
const SEGMENT_COLUMNS: u32 = 16_000;

/// One thread's writer of segments.
pub struct Signer<'a> {
    store: &'a Dir,
    writer: Option<SegmentWriter>,
    finished: Vec<Segment>,
    buffer: Vec<u8>,
}

/// The blocks of the file that is being read.
struct Blocks {
    columns: Columns,
    /// `None` once the file is known to need scanning whole.
    cuts: Option<Cuts<'static>>,
    /// Of the open block.
    bytes: u64,
    lines: u64,
    within_line: bool,
}

impl<'a> Signer<'a> {
    pub fn new(store: &'a Dir) -> Self {
        Self {
            store,
            writer: None,
            finished: Vec::new(),
            buffer: Vec::with_capacity(CHUNK + 2 * LOOKAHEAD),
        }
    }

    /// Fails only if the index cannot be written. The standing counts segments among this signer's own.
    pub fn sign(
        &mut self,
        file: &File,
        name: &[u8],
        stamp: Stamp,
    ) -> io::Result<Standing<'static>> {
        self.buffer.clear();
        let Ok(mut ended) = read_chunk(file, &mut self.buffer) else {
            return Ok(Standing::Unknown);
        };
        let form = Form::of(&self.buffer, None);
        if !form.is_utf8() {
            return Ok(Standing::Unknown);
        } else if form.is_binary(OsStr::from_bytes(name).as_ref(), &self.buffer) {
            return Ok(Standing::Binary(stamp));
        }
        if let Some(full) = self
            .writer
            .take_if(|writer| writer.so_far().columns >= SEGMENT_COLUMNS)
        {
            self.finished.push(full.finish()?);
        }
        let writer = match &mut self.writer {
            Some(writer) => writer,
            none => none.insert(SegmentWriter::create(self.store)?),
        };
        let columns = Columns {
            segment: self.finished.len() as u32,
            range: 0..0,
        };
        let mut blocks = Blocks {
            columns,
            cuts: Some(Cuts::default()),
            bytes: 0,
            lines: 0,
            within_line: false,
        };
        while !ended {
            blocks.take(&self.buffer, writer)?;
            self.buffer.drain(..self.buffer.len() - LOOKAHEAD);
            let Ok(at_end) = read_chunk(file, &mut self.buffer) else {
                return Ok(Standing::Unknown);
            };
            ended = at_end;
        }
        self.buffer.extend([0; LOOKAHEAD]);
        blocks.take(&self.buffer, writer)?;
        Ok(Standing::Text(
            stamp,
            blocks.columns,
            blocks.cuts.unwrap_or_default(),
        ))
    }

    pub fn finish(mut self) -> io::Result<Vec<Segment>> {
        self.finished
            .extend(self.writer.map(SegmentWriter::finish).transpose()?);
        Ok(self.finished)
    }
}

/// Appends up to a chunk, and says whether the file has ended.
fn read_chunk(file: &File, buffer: &mut Vec<u8>) -> io::Result<bool> {
    Ok(file.take(CHUNK as u64).read_to_end(buffer)? < CHUNK)
}

impl Blocks {
    /// Takes `text`, short of its last [`LOOKAHEAD`] bytes.
    fn take(&mut self, mut text: &[u8], writer: &mut SegmentWriter) -> io::Result<()> {
        if memchr::memchr(0, &text[..text.len() - LOOKAHEAD]).is_some() {
            // An excerpt could bring the NUL near the start, and so pass for binary.
            self.cuts = None;
        }
        while text.len() > LOOKAHEAD {
            let rest = &text[..text.len() - LOOKAHEAD];
            let line_end = rest
                .get(PIECE..)
                .and_then(|tail| memchr::memchr(b'\n', tail));
            let piece = line_end.map_or(rest, |at| &rest[..=PIECE + at]);
            if !self.within_line && writer.signature.is_full() {
                writer.end_column()?;
                self.end_block();
            }
            writer.signature.add(&text[..piece.len() + LOOKAHEAD]);
            let column = writer.so_far().columns;
            let first = if self.columns.range.is_empty() {
                column
            } else {
                self.columns.range.start
            };
            self.columns.range = first..column + 1;
            self.bytes += piece.len() as u64;
            self.lines += count_newlines(piece);
            self.within_line = !piece.ends_with(b"\n");
            text = &text[piece.len()..];
        }
        Ok(())
    }

    fn end_block(&mut self) {
        if self.bytes > 0 {
            self.cuts
                .take_if(|cuts| cuts.push(self.bytes, self.lines).is_none());
        }
        (self.bytes, self.lines) = (0, 0);
    }
}
