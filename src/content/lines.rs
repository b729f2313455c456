//! Reading a text file of any size by line, in constant memory.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use encoding_rs::{CoderResult, Encoding};
use encoding_rs_io::DecodeReaderBytesBuilder;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use xxhash_rust::xxh3::Xxh3Default;

use super::buffer::ReadBuffer;
use super::text::{Form, SNIFF_LENGTH, Tag};
use crate::error::{About, Result};
use crate::workspace::Place;

/// Above this size a file is read without its tag and line total, which cost a pass over it.
pub const LARGEST_SURVEYED: u64 = 64 << 20;

/// Small enough to stay in the processor's cache.
const CHUNK: usize = 128 * 1024;

/// How much of a pipe is held, so that a modest one reads like a file.
const HELD_OF_STREAM: u64 = 8 << 20;

/// An open file or pipe.
pub struct Source {
    path: PathBuf,
    start: Vec<u8>,
    rest: Rest,
    pub form: Form,
}

enum Rest {
    Nothing,
    File {
        file: File,
        size: u64,
    },
    /// What is left of a pipe, until it is read.
    Stream(Cell<Option<File>>),
}

impl Source {
    pub fn open(place: &Place, encoding: Option<&'static Encoding>) -> Result<Self> {
        let (file, meta) = place.open_file()?;
        let held = if meta.size < CHUNK as u64 {
            CHUNK
        } else {
            SNIFF_LENGTH
        };
        let mut start = Vec::with_capacity(held.min(meta.size as usize + 1));
        let whole = (&file)
            .take(held as u64)
            .read_to_end(&mut start)
            .about(place)?
            < held;
        let rest = if whole {
            Rest::Nothing
        } else {
            Rest::File {
                file,
                size: meta.size,
            }
        };
        Ok(Self {
            path: place.path().to_owned(),
            form: Form::of(&start, encoding),
            start,
            rest,
        })
    }

    /// A pipe that stays open is not waited for once it has given `last_line`.
    pub fn from_stream(
        stream: File,
        encoding: Option<&'static Encoding>,
        last_line: Option<u64>,
    ) -> io::Result<Self> {
        let (start, whole) = hold(&stream, last_line.unwrap_or(u64::MAX))?;
        let rest = if whole {
            Rest::Nothing
        } else {
            Rest::Stream(Some(stream).into())
        };
        Ok(Self {
            path: PathBuf::new(),
            form: Form::of(&start, encoding),
            start,
            rest,
        })
    }

    /// The real path; empty for a pipe.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The open file, unless it is a pipe or is held whole.
    pub(super) fn file(&self) -> Option<&File> {
        if let Rest::File { file, .. } = &self.rest {
            Some(file)
        } else {
            None
        }
    }

    /// The first bytes: enough to tell what kind of file this is.
    pub fn start(&self) -> &[u8] {
        &self.start
    }

    /// Unknown for a long pipe.
    pub fn size(&self) -> Option<u64> {
        match self.rest {
            Rest::Nothing => Some(self.start.len() as u64),
            Rest::File { size, .. } => Some(size),
            Rest::Stream(_) => None,
        }
    }

    pub fn is_binary(&self) -> bool {
        self.form.is_binary(&self.path, &self.start)
    }

    /// The bytes from `offset` on, as they are stored. A long pipe gives them only once.
    pub fn bytes_from(&self, offset: u64) -> Box<dyn BufRead + '_> {
        let start = self.start.get(offset as usize..).unwrap_or_default();
        match &self.rest {
            Rest::Nothing => Box::new(start),
            Rest::File { file, size } => {
                let wanted = size
                    .saturating_sub(offset)
                    .clamp(SNIFF_LENGTH as u64, CHUNK as u64);
                Box::new(FileFrom {
                    file,
                    offset,
                    buffer: ReadBuffer::new(wanted as usize),
                    unread: 0..0,
                })
            }
            Rest::Stream(stream) => match stream.take() {
                Some(stream) => Box::new(start.chain(BufReader::with_capacity(CHUNK, stream))),
                None => Box::new(io::empty()),
            },
        }
    }

    /// The text from the line that starts at byte `offset`, as UTF-8 without a byte order mark.
    /// Bytes that are invalid in a UTF-8 file come through as they are.
    pub fn text_from(&self, offset: u64) -> Box<dyn BufRead + '_> {
        let bytes = self.bytes_from(offset.max(self.form.bom as u64));
        if self.form.is_utf8() {
            return bytes;
        }
        let mut decoder = DecodeReaderBytesBuilder::new();
        Box::new(BufReader::new(
            decoder
                .encoding(Some(self.form.encoding))
                .bom_sniffing(false)
                .build(bytes),
        ))
    }

    /// Where the last `count` lines start, and how many there are, found by reading backwards.
    /// `None` where a newline cannot be told from one byte, or there is no going back.
    pub fn last_lines(&self, count: u64) -> io::Result<Option<(u64, u64)>> {
        let Rest::File { file, size } = &self.rest else {
            return Ok(None);
        };
        if !self.form.encoding.is_ascii_compatible() {
            return Ok(None);
        }
        // The last byte belongs to the last line, whether or not it is a newline.
        let (mut end, mut found, mut chunk) = (size.saturating_sub(1), 0, [0; SNIFF_LENGTH]);
        while end > 0 {
            let start = end.saturating_sub(chunk.len() as u64);
            let chunk = &mut chunk[..(end - start) as usize];
            file.read_exact_at(chunk, start)?;
            for newline in memchr::memrchr_iter(b'\n', chunk) {
                found += 1;
                if found >= count {
                    return Ok(Some((start + newline as u64 + 1, found)));
                }
            }
            end = start;
        }
        Ok(Some((0, found + 1)))
    }
}

/// The start of a pipe, and whether that is all of it.
fn hold(stream: &File, mut lines_wanted: u64) -> io::Result<(Vec<u8>, bool)> {
    const PATIENCE: Duration = Duration::from_millis(250);
    let (mut start, mut reader, mut deadline) =
        (Vec::new(), BufReader::with_capacity(CHUNK, stream), None);
    while (start.len() as u64) < HELD_OF_STREAM {
        if lines_wanted == 0 {
            let left = deadline
                .get_or_insert_with(|| Instant::now() + PATIENCE)
                .saturating_duration_since(Instant::now());
            if left.is_zero() || stays_silent(stream, left) {
                break;
            }
        }
        let chunk = reader.fill_buf()?;
        if chunk.is_empty() {
            return Ok((start, true));
        }
        lines_wanted = lines_wanted.saturating_sub(count_newlines(chunk));
        start.extend_from_slice(chunk);
        reader.consume(reader.buffer().len());
    }
    Ok((start, false))
}

/// Whether a pipe has neither given anything nor ended within `time`.
pub fn stays_silent(stream: &File, time: Duration) -> bool {
    poll(
        &mut [PollFd::new(stream, PollFlags::IN)],
        Timespec::try_from(time).ok().as_ref(),
    ) == Ok(0)
}

/// Reads a file from an offset of its own, so that several readers can share the file.
struct FileFrom<'a> {
    file: &'a File,
    offset: u64,
    buffer: ReadBuffer,
    unread: Range<usize>,
}

impl Read for FileFrom<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?
            .read(buffer)
            .inspect(|read| self.consume(*read))
    }
}

impl BufRead for FileFrom<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.unread.is_empty() {
            self.unread = 0..self.file.read_at(&mut self.buffer, self.offset)?;
            self.offset += self.unread.len() as u64;
        }
        Ok(&self.buffer[self.unread.clone()])
    }

    fn consume(&mut self, amount: usize) {
        self.unread.start += amount;
    }
}

/// Passes over `count` lines, and returns how many there were to pass.
pub fn skip_lines(text: &mut dyn BufRead, count: u64) -> io::Result<u64> {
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

pub fn count_newlines(bytes: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', bytes).count() as u64
}

/// A line without its LF or CRLF.
pub fn without_ending(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\n")
        .map_or(line, |line| line.strip_suffix(b"\r").unwrap_or(line))
}

/// What one pass over a whole file tells.
#[derive(Clone, Copy, Debug)]
pub struct Survey {
    pub tag: Tag,
    pub lines: u64,
    pub lf_endings: u64,
    pub crlf_endings: u64,
    /// Some bytes are invalid in the file's encoding.
    pub malformed: bool,
}

impl Survey {
    /// `None` for a file above [`LARGEST_SURVEYED`] or a long pipe.
    pub fn of(source: &Source) -> io::Result<Option<Self>> {
        let Some(size) = source.size().filter(|size| *size <= LARGEST_SURVEYED) else {
            return Ok(None);
        };
        let (mut bytes, mut hasher) = (source.bytes_from(0), Xxh3Default::new());
        let mut decoder = source.form.encoding.new_decoder_with_bom_removal();
        let mut decoded = vec![0; (size as usize).clamp(16, 8 * 1024)];
        let (mut newlines, mut crlf_endings, mut malformed, mut last) = (0, 0, false, b'\n');
        loop {
            let chunk = bytes.fill_buf()?;
            let (result, read, written, replaced) =
                decoder.decode_to_utf8(chunk, &mut decoded, chunk.is_empty());
            hasher.update(&chunk[..read]);
            let text = &decoded[..written];
            newlines += count_newlines(text);
            crlf_endings += u64::from(last == b'\r' && text.starts_with(b"\n"));
            crlf_endings += memchr::memchr_iter(b'\r', text)
                .filter(|at| text.get(at + 1) == Some(&b'\n'))
                .count() as u64;
            last = text.last().copied().unwrap_or(last);
            malformed |= replaced;
            if chunk.is_empty() && result == CoderResult::InputEmpty {
                break;
            }
            bytes.consume(read);
        }
        let (tag, lines) = (Tag::of_stream(&hasher), newlines + u64::from(last != b'\n'));
        Ok(Some(Self {
            tag,
            lines,
            lf_endings: newlines - crlf_endings,
            crlf_endings,
            malformed,
        }))
    }

    pub fn lacks_final_newline(&self) -> bool {
        self.lines > self.lf_endings + self.crlf_endings
    }
}
