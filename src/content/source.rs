//! A file, a pipe or unpacked data, open for reading in constant memory.

use std::cell::Cell;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use bstr::ByteVec;
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::pipe::{self, HELD_OF_STREAM};
use super::readers::{CHUNK, CrAsNewline, OffsetReader, Unpacker, UnpackingReader};
use super::syntax::{Family, MAX_SOURCE_BYTES, Outline};
use super::text::{Form, SNIFF_LENGTH};
use crate::error::{About, Code, Result};
use crate::name::Name;
use crate::units;
use crate::workspace::{Kind, Meta, Place};

/// The most that is copied into memory.
pub const LARGEST_LOADED: u64 = 512 << 20;

/// Bytes that can be read as text, with their start at hand.
pub struct Source {
    path: PathBuf,
    start: Vec<u8>,
    rest: Rest,
    pub form: Form,
    /// The byte that ends a line: LF, unless a reader has set it to CR. The text has LF either way.
    pub line_end: u8,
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
        open: Unpacker,
        size: Option<u64>,
    },
}

impl Source {
    pub fn open(place: &Place, encoding: Option<&'static Encoding>) -> Result<Self> {
        let (file, meta) = place.open_file()?;
        Self::of_file(place.path(), file, meta.size, encoding).about(place)
    }

    fn of_file(
        path: &Path,
        file: File,
        size: u64,
        encoding: Option<&'static Encoding>,
    ) -> io::Result<Self> {
        let held = if size < CHUNK as u64 {
            CHUNK
        } else {
            SNIFF_LENGTH
        };
        let mut start = Vec::with_capacity(held.min(size as usize + 1));
        let mut reader = (&file).take(held as u64);
        reader.read_to_end(&mut start)?;
        let rest = if start.len() < held {
            Rest::Nothing
        } else {
            Rest::File { file, size }
        };
        Ok(Self::new(path, start, rest, encoding))
    }

    /// What stdin holds. A pipe that stays open is not waited for once it has given `last_line`.
    pub fn from_stream(
        mut stream: File,
        encoding: Option<&'static Encoding>,
        last_line: Option<u64>,
    ) -> io::Result<Self> {
        let meta = Meta::of(&stream)?;
        if meta.kind == Kind::File && meta.size > 0 && stream.stream_position()? == 0 {
            return Self::of_file(Path::new(""), stream, meta.size, encoding);
        }
        let mut start = Vec::new();
        let has_ended = pipe::read_start(&stream, last_line.unwrap_or(u64::MAX), &mut start)?;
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
            line_end: b'\n',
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
            Rest::File { file, size } => Box::new(OffsetReader::new(file, offset, *size)),
            Rest::Pipe(pipe) => match pipe.take() {
                Some(pipe) => Box::new(start.chain(BufReader::with_capacity(CHUNK, pipe))),
                None => Box::new(io::empty()),
            },
            Rest::Unpacked { open, .. } => {
                let reader = UnpackingReader::new(open, offset);
                Box::new(BufReader::with_capacity(CHUNK, reader))
            }
        }
    }

    /// The text from the line that starts at byte `offset`, as UTF-8 without a byte order mark.
    /// Bytes that are invalid in a UTF-8 file come through as they are.
    pub fn text_from(&self, offset: u64) -> Box<dyn BufRead + '_> {
        let mut text = self.bytes_from(offset.max(self.form.bom as u64));
        if !self.form.is_utf8() {
            let decoder = DecodeReaderBytesBuilder::new()
                .encoding(Some(self.form.encoding))
                .bom_sniffing(false)
                .build(text);
            text = Box::new(BufReader::new(decoder));
        }
        if self.line_end == b'\r' {
            text = Box::new(BufReader::new(CrAsNewline(text)));
        }
        text
    }

    /// Whether the start has carriage returns and no newline, as a file from classic Mac OS has.
    pub fn starts_with_cr_lines(&self) -> bool {
        let start = &self.start;
        memchr::memchr(b'\n', start).is_none() && memchr::memchr(b'\r', start).is_some()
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

    /// What structure the file has; `None` if it is in no known language.
    pub fn family(&self) -> Option<Family> {
        if self.is_binary() {
            return None;
        }
        let first_line = self.start.get(..128).unwrap_or(&self.start);
        Family::of(&self.path, &String::from_utf8_lossy(first_line))
    }

    /// `shown` is the file's path as the caller knows it.
    pub fn outline(&self, shown: &Path) -> Result<Outline> {
        let text = self.text_to_parse(shown, MAX_SOURCE_BYTES as u64)?;
        Outline::of(self.telling_path(shown), &text.into_string_lossy())
    }

    /// The text to give to [`Outline::for_name`], which takes larger files of some kinds.
    pub fn text_for_lookup(&self, shown: &Path) -> Result<Vec<u8>> {
        if Outline::is_searched_by_key(&self.path) {
            self.text_to_parse(shown, LARGEST_LOADED)
        } else {
            self.text_to_parse(shown, MAX_SOURCE_BYTES as u64)
        }
    }

    fn text_to_parse(&self, shown: &Path, limit: u64) -> Result<Vec<u8>> {
        if self.family().is_none() {
            return Err(Outline::unsupported(shown));
        }
        self.load(self.text_from(0), limit, Name::of(shown))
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
            for newline in memchr::memrchr_iter(self.line_end, chunk) {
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
