//! Reading files into signatures.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;

use super::blocks::{BlockSize, ColumnRange, FileBlocks};
use super::segment::{Segment, SegmentWriter};
use super::signature::LOOKAHEAD;
use crate::content::lines::count_newlines;
use crate::content::text::Form;
use crate::workspace::Dir;

/// How much of a file is read at a time.
const CHUNK: usize = 128 * 1024;

/// A block may end at the first line end after each this many bytes, so no block is much smaller.
const PIECE: usize = 1024;

/// Segments are replaced whole once they are mostly out of date, so none should be huge.
const SEGMENT_COLUMNS: u32 = 16_000;

/// What a file turned out to be.
pub enum IndexedContent {
    /// It cannot be read, or is in an encoding that a search would have to decode.
    Unindexable,
    Binary,
    /// Its signatures are written. The bytes are its encoded [`FileBlocks`].
    Text(Vec<u8>),
}

/// One thread's writer of segments.
pub struct SignatureBuilder<'a> {
    store: &'a Dir,
    /// `None` until the first text file, so that no empty segment is made.
    writer: Option<SegmentWriter>,
    finished: Vec<Segment>,
    buffer: Vec<u8>,
}

impl<'a> SignatureBuilder<'a> {
    /// A builder that writes its segments into `store`.
    pub fn new(store: &'a Dir) -> Self {
        Self {
            store,
            writer: None,
            finished: Vec::new(),
            buffer: Vec::with_capacity(CHUNK + 2 * LOOKAHEAD),
        }
    }

    /// Reads the file called `name`. Fails only if the index cannot be written.
    pub fn add(&mut self, file: &File, name: &[u8]) -> io::Result<IndexedContent> {
        self.buffer.clear();
        let Ok(mut has_ended) = read_chunk(file, &mut self.buffer) else {
            return Ok(IndexedContent::Unindexable);
        };
        let form = Form::of(&self.buffer, None);
        if !form.is_utf8() {
            return Ok(IndexedContent::Unindexable);
        }
        if form.is_binary(OsStr::from_bytes(name).as_ref(), &self.buffer) {
            return Ok(IndexedContent::Binary);
        }

        let writer = self.writer_with_room()?;
        let mut cutter = BlockCutter::new(self.writer.insert(writer));
        while !has_ended {
            cutter.take(&self.buffer)?;
            self.buffer.drain(..self.buffer.len() - LOOKAHEAD);
            match read_chunk(file, &mut self.buffer) {
                Ok(is_last) => has_ended = is_last,
                Err(_) => return Ok(IndexedContent::Unindexable),
            }
        }
        self.buffer.extend([0; LOOKAHEAD]);
        cutter.take(&self.buffer)?;
        Ok(IndexedContent::Text(cutter.encode()))
    }

    /// Takes the present writer, or finishes it and makes the next if it is full.
    fn writer_with_room(&mut self) -> io::Result<SegmentWriter> {
        match self.writer.take() {
            Some(writer) if writer.so_far().columns < SEGMENT_COLUMNS => return Ok(writer),
            Some(full) => self.finished.push(full.finish()?),
            None => {}
        }
        SegmentWriter::create(self.store)
    }

    /// Completes the segments, and returns them.
    pub fn finish(mut self) -> io::Result<Vec<Segment>> {
        if let Some(writer) = self.writer {
            self.finished.push(writer.finish()?);
        }
        Ok(self.finished)
    }
}

/// Appends up to a chunk, and says whether the file has ended.
fn read_chunk(file: &File, buffer: &mut Vec<u8>) -> io::Result<bool> {
    Ok(file.take(CHUNK as u64).read_to_end(buffer)? < CHUNK)
}

/// Cuts one file into blocks, each of which fills a signature.
struct BlockCutter<'w> {
    writer: &'w mut SegmentWriter,
    columns: ColumnRange,
    /// Of the blocks that have ended.
    sizes: Vec<BlockSize>,
    must_scan_whole: bool,
    /// Of the open block.
    bytes: u64,
    lines: u64,
    /// The text so far does not end with a line end.
    is_within_line: bool,
}

impl<'w> BlockCutter<'w> {
    fn new(writer: &'w mut SegmentWriter) -> Self {
        Self {
            columns: ColumnRange {
                segment: writer.so_far().id,
                range: 0..0,
            },
            writer,
            sizes: Vec::new(),
            must_scan_whole: false,
            bytes: 0,
            lines: 0,
            is_within_line: false,
        }
    }

    /// Takes `text`, short of its last [`LOOKAHEAD`] bytes.
    fn take(&mut self, mut text: &[u8]) -> io::Result<()> {
        // An excerpt could bring a NUL near the start, and the file would then pass for binary.
        if memchr::memchr(0, &text[..text.len() - LOOKAHEAD]).is_some() {
            self.must_scan_whole = true;
        }
        while text.len() > LOOKAHEAD {
            let piece = first_piece(&text[..text.len() - LOOKAHEAD]);
            if !self.is_within_line && self.writer.signature.is_full() {
                self.writer.end_column()?;
                self.end_block();
            }
            self.writer.signature.add(&text[..piece.len() + LOOKAHEAD]);
            let column = self.writer.so_far().columns;
            if self.columns.range.is_empty() {
                self.columns.range.start = column;
            }
            self.columns.range.end = column + 1;
            self.bytes += piece.len() as u64;
            self.lines += count_newlines(piece);
            self.is_within_line = !piece.ends_with(b"\n");
            text = &text[piece.len()..];
        }
        Ok(())
    }

    fn end_block(&mut self) {
        match (u32::try_from(self.bytes), u32::try_from(self.lines)) {
            // Earlier files had filled the signature.
            (Ok(0), _) => {}
            (Ok(bytes), Ok(lines)) => self.sizes.push(BlockSize { bytes, lines }),
            _ => self.must_scan_whole = true,
        }
        self.bytes = 0;
        self.lines = 0;
    }

    fn encode(&self) -> Vec<u8> {
        let sizes: &[BlockSize] = if self.must_scan_whole {
            &[]
        } else {
            &self.sizes
        };
        FileBlocks::encode(&self.columns, sizes)
    }
}

/// The start of `text`, up to the first line end after [`PIECE`] bytes.
fn first_piece(text: &[u8]) -> &[u8] {
    let tail = text.get(PIECE..).unwrap_or_default();
    match memchr::memchr(b'\n', tail) {
        Some(line_end) => &text[..=PIECE + line_end],
        None => text,
    }
}
