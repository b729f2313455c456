//! A file, a pipe or unpacked data, open for reading in constant memory.

use std::cell::Cell;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use bstr::ByteVec;
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::buffer::ReadBuffer;
use super::lines::count_newlines;
use super::syntax::{MAX_SOURCE_BYTES, Outline};
use super::text::{Form, SNIFF_LENGTH};
use crate::error::{About, Code, Result};
use crate::output::{Name, units};
use crate::workspace::Place;

/// The most that is copied into memory.
pub const LARGEST_LOADED: u64 = 512 << 20;

/// How much is read at a time: small enough to stay in the processor's cache.
const CHUNK: usize = 128 * 1024;

/// How much of a pipe or of unpacked data is held, so that a modest one reads like a file.
const HELD_OF_STREAM: usize = 8 << 20;

/// How long the end of a pipe is waited for, once it has given the lines that were asked for.
const PIPE_PATIENCE: Duration = Duration::from_millis(250);

/// Starts unpacking from the beginning.
type Opener = Box<dyn Fn() -> io::Result<Box<dyn Read + Send>> + Send>;

/// Bytes that can be read as text, with their start at hand.
pub struct Source {
    path: PathBuf,
    start: Vec<u8>,
    rest: Rest,
    pub form: Form,
    /// The JSON `kind` of text that was made from a file and is not its bytes. Such text has no tag.
    pub derived: Option<&'static str>,
}

/// Where the bytes after the start come from.
enum Rest {
    /// The start is all there is.
    Nothing,
    File {
        file: File,
        size: u64,
    },
    /// What is left of a pipe, until it is read.
    Pipe(Cell<Option<File>>),
    /// Data that is unpacked anew for each pass over it.
    Unpacked {
        open: Opener,
        size: Option<u64>,
    },
}

impl Source {
    pub fn open(place: &Place, encoding: Option<&'static Encoding>) -> Result<Self> {
        let (file, meta) = place.open_file()?;
        let size = meta.size;
        let held = if size < CHUNK as u64 {
            CHUNK
        } else {
            SNIFF_LENGTH
        };
        let mut start = Vec::with_capacity(held.min(size as usize + 1));
        let mut reader = (&file).take(held as u64);
        reader.read_to_end(&mut start).about(place)?;
        let rest = if start.len() < held {
            Rest::Nothing
        } else {
            Rest::File { file, size }
        };
        Ok(Self::new(place.path(), start, rest, encoding))
    }

    /// A pipe that stays open is not waited for once it has given `last_line`.
    pub fn from_stream(
        stream: File,
        encoding: Option<&'static Encoding>,
        last_line: Option<u64>,
    ) -> io::Result<Self> {
        let mut start = Vec::new();
        let has_ended = read_pipe_start(&stream, last_line.unwrap_or(u64::MAX), &mut start)?;
        let rest = if has_ended {
            Rest::Nothing
        } else {
            Rest::Pipe(Cell::new(Some(stream)))
        };
        Ok(Self::new(Path::new(""), start, rest, encoding))
    }

    /// Bytes in memory. `path` tells their language.
    pub fn from_bytes(path: &Path, bytes: Vec<u8>, encoding: Option<&'static Encoding>) -> Self {
        Self::new(path, bytes, Rest::Nothing, encoding)
    }

    /// Data that `open` gives from its beginning, as often as it is asked. `path` tells its language.
    pub fn from_reader(
        path: &Path,
        size: Option<u64>,
        encoding: Option<&'static Encoding>,
        open: impl Fn() -> io::Result<Box<dyn Read + Send>> + Send + 'static,
    ) -> io::Result<Self> {
        let mut start = Vec::new();
        let mut reader = open()?.take(HELD_OF_STREAM as u64);
        reader.read_to_end(&mut start)?;
        let rest = if start.len() < HELD_OF_STREAM {
            Rest::Nothing
        } else {
            start.truncate(SNIFF_LENGTH);
            start.shrink_to_fit();
            let open = Box::new(open);
            Rest::Unpacked { open, size }
        };
        Ok(Self::new(path, start, rest, encoding))
    }

    fn new(path: &Path, start: Vec<u8>, rest: Rest, encoding: Option<&'static Encoding>) -> Self {
        Self {
            path: path.to_owned(),
            form: Form::of(&start, encoding),
            start,
            rest,
            derived: None,
        }
    }

    /// The real path; empty for a pipe.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The open file, where there is one that is not held whole.
    pub(super) fn file(&self) -> Option<&File> {
        match &self.rest {
            Rest::File { file, .. } => Some(file),
            _ => None,
        }
    }

    /// The first bytes: enough to tell what kind of file this is.
    pub fn start(&self) -> &[u8] {
        &self.start
    }

    /// Unknown for a long pipe, and for some packed data.
    pub fn size(&self) -> Option<u64> {
        match self.rest {
            Rest::Nothing => Some(self.start.len() as u64),
            Rest::File { size, .. } => Some(size),
            Rest::Pipe(_) => None,
            Rest::Unpacked { size, .. } => size,
        }
    }

    /// Whether this is a long pipe, which gives its bytes only once.
    pub fn is_pipe(&self) -> bool {
        matches!(self.rest, Rest::Pipe(_))
    }

    pub fn is_binary(&self) -> bool {
        self.form.is_binary(&self.path, &self.start)
    }

    /// The bytes from `offset` on, as they are stored.
    pub fn bytes_from(&self, offset: u64) -> Box<dyn BufRead + '_> {
        let start = self.start.get(offset as usize..).unwrap_or_default();
        match &self.rest {
            Rest::Nothing => Box::new(start),
            Rest::File { file, size } => Box::new(FileReader::new(file, offset, *size)),
            Rest::Pipe(pipe) => match pipe.take() {
                Some(pipe) => Box::new(start.chain(BufReader::with_capacity(CHUNK, pipe))),
                None => Box::new(io::empty()),
            },
            Rest::Unpacked { open, .. } => {
                let reader = UnpackingReader {
                    open,
                    offset,
                    reader: None,
                };
                Box::new(BufReader::with_capacity(CHUNK, reader))
            }
        }
    }

    /// The text from the line that starts at byte `offset`, as UTF-8 without a byte order mark.
    /// Bytes that are invalid in a UTF-8 file come through as they are.
    pub fn text_from(&self, offset: u64) -> Box<dyn BufRead + '_> {
        let bytes = self.bytes_from(offset.max(self.form.bom as u64));
        if self.form.is_utf8() {
            return bytes;
        }
        let decoder = DecodeReaderBytesBuilder::new()
            .encoding(Some(self.form.encoding))
            .bom_sniffing(false)
            .build(bytes);
        Box::new(BufReader::new(decoder))
    }

    /// All of the text. `name` is for the error.
    pub fn whole_text(&self, name: impl Display) -> Result<String> {
        let text = self.load(self.text_from(0), LARGEST_LOADED, name)?;
        Ok(text.into_string_lossy())
    }

    /// All that `content` gives, which is these bytes or their text, unless that is above `limit`.
    pub(super) fn load(
        &self,
        content: impl Read,
        limit: u64,
        name: impl Display,
    ) -> Result<Vec<u8>> {
        let too_large = || {
            let limit = units::size(limit);
            Code::TooLarge.error(format!("{name} is above the {limit} that can be parsed"))
        };
        let size = self.size().unwrap_or(0);
        if size > limit {
            return Err(too_large());
        }
        let mut bytes = Vec::with_capacity(size as usize);
        let mut content = content.take(limit + 1);
        content.read_to_end(&mut bytes).about(&name)?;
        if bytes.len() as u64 > limit {
            return Err(too_large());
        }
        Ok(bytes)
    }

    /// Whether the file is in a language that has outlines.
    pub fn has_outline(&self) -> bool {
        let first_line = self.start.get(..128).unwrap_or(&self.start);
        Outline::supports(&self.path, &String::from_utf8_lossy(first_line)) && !self.is_binary()
    }

    /// `shown` is the file's path as the caller knows it.
    pub fn outline(&self, shown: &Path) -> Result<Outline> {
        if !self.has_outline() {
            return Err(Outline::unsupported(shown));
        }
        let text = self.load(self.text_from(0), MAX_SOURCE_BYTES as u64, Name::of(shown))?;
        Outline::of(self.telling_path(shown), &text.into_string_lossy())
    }

    /// `shown`, unless it is a link or a packed file whose name does not tell the language.
    pub fn telling_path<'a>(&'a self, shown: &'a Path) -> &'a Path {
        if shown.extension() == self.path.extension() {
            shown
        } else {
            &self.path
        }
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
        let mut end = size.saturating_sub(1);
        let mut found = 0;
        let mut buffer = [0; SNIFF_LENGTH];
        while end > 0 {
            let start = end.saturating_sub(buffer.len() as u64);
            let chunk = &mut buffer[..(end - start) as usize];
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

/// Reads the start of a pipe into `start`, and says whether that is all of it.
fn read_pipe_start(pipe: &File, mut lines_wanted: u64, start: &mut Vec<u8>) -> io::Result<bool> {
    let mut reader = BufReader::with_capacity(CHUNK, pipe);
    let mut deadline = None;
    while start.len() < HELD_OF_STREAM {
        if lines_wanted == 0 {
            let deadline = deadline.get_or_insert_with(|| Instant::now() + PIPE_PATIENCE);
            let left = deadline.saturating_duration_since(Instant::now());
            if left.is_zero() || stays_silent(pipe, left) {
                break;
            }
        }
        let chunk = reader.fill_buf()?;
        if chunk.is_empty() {
            return Ok(true);
        }
        lines_wanted = lines_wanted.saturating_sub(count_newlines(chunk));
        start.extend_from_slice(chunk);
        reader.consume(reader.buffer().len());
    }
    Ok(false)
}

/// Whether a pipe has neither given anything nor ended within `time`.
pub fn stays_silent(pipe: &File, time: Duration) -> bool {
    let timeout = Timespec::try_from(time).ok();
    poll(&mut [PollFd::new(pipe, PollFlags::IN)], timeout.as_ref()) == Ok(0)
}

/// Reads a file from an offset of its own, so that several readers can share the file.
struct FileReader<'a> {
    file: &'a File,
    offset: u64,
    buffer: ReadBuffer,
    unread: Range<usize>,
}

impl<'a> FileReader<'a> {
    fn new(file: &'a File, offset: u64, size: u64) -> Self {
        let left = size.saturating_sub(offset);
        let capacity = left.clamp(SNIFF_LENGTH as u64, CHUNK as u64);
        Self {
            file,
            offset,
            buffer: ReadBuffer::new(capacity as usize),
            unread: 0..0,
        }
    }
}

impl Read for FileReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}

impl BufRead for FileReader<'_> {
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

/// Unpacks from the beginning at the first read, and passes over the bytes before `offset`.
struct UnpackingReader<'a> {
    open: &'a Opener,
    offset: u64,
    reader: Option<Box<dyn Read + Send>>,
}

impl Read for UnpackingReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(reader) = &mut self.reader {
            return reader.read(buffer);
        }
        let reader = self.reader.insert((self.open)()?);
        io::copy(&mut reader.take(self.offset), &mut io::sink())?;
        reader.read(buffer)
    }
}
