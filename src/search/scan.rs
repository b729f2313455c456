//! The one scanner: which lines of a text match, and the lines round them.

use std::borrow::Cow;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::Path;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use grep::matcher::LineTerminator;
use grep::searcher::{Searcher, SearcherBuilder, Sink, SinkContext, SinkFinish, SinkMatch};

use super::pattern::{Matcher, Pattern};
use crate::content::text::Form;

/// From this size on, a file's own size limits the line buffer, which otherwise triples as it grows.
const LARGE_FILE: u64 = 4 << 20;

/// The most that is held of an unpacked text, whose size nothing else limits.
const MOST_HELD_UNPACKED: usize = 256 << 20;

/// Which lines a search is after, beside what its pattern says.
#[derive(Clone, Copy, Debug, Default)]
pub struct ScanOptions {
    pub invert: bool,
    pub before: usize,
    pub after: usize,
    /// Numbering lines costs a pass over the text.
    pub numbered: bool,
    /// For files with no byte order mark.
    pub encoding: Option<&'static Encoding>,
    /// Only about this much of each file is scanned.
    pub max_bytes: Option<u64>,
}

/// What is known of the length of a text.
#[derive(Clone, Copy, Debug)]
pub(super) enum Length {
    Unknown,
    Stored(u64),
    Unpacked,
}

/// A text of which the start has been read.
pub(super) struct OpenText<'a> {
    start: Cow<'a, [u8]>,
    /// `None` once `start` is all of the text.
    rest: Option<&'a mut dyn Read>,
    pub form: Form,
    pub is_binary: bool,
    pub length: Length,
}

impl<'a> OpenText<'a> {
    /// Reads into `buffer` until it has `enough` bytes or the text ends.
    pub fn read(
        reader: &'a mut dyn Read,
        buffer: &'a mut [u8],
        enough: usize,
        name: &Path,
        encoding: Option<&'static Encoding>,
    ) -> io::Result<Self> {
        let mut filled = 0;
        let rest = loop {
            if filled >= enough {
                break Some(reader);
            }
            match reader.read(&mut buffer[filled..]) {
                Ok(0) => break None,
                Ok(read) => filled += read,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        };
        Ok(Self {
            rest,
            ..Self::whole(&buffer[..filled], name, encoding)
        })
    }

    pub fn whole(bytes: &'a [u8], name: &Path, encoding: Option<&'static Encoding>) -> Self {
        let form = Form::of(bytes, encoding);
        Self {
            start: Cow::Borrowed(bytes),
            rest: None,
            form,
            is_binary: form.is_binary(name, bytes),
            length: Length::Unknown,
        }
    }

    /// The bytes read so far, as they are stored.
    pub fn start(&self) -> &[u8] {
        &self.start
    }

    /// The bytes read so far as UTF-8, without a byte order mark. What is invalid in a UTF-8 file stays.
    pub fn decoded(&self) -> Cow<'_, [u8]> {
        let bytes = &self.start[self.form.bom..];
        if self.form.is_utf8() {
            return Cow::Borrowed(bytes);
        }
        let (text, _) = self.form.encoding.decode_without_bom_handling(bytes);
        Cow::Owned(text.into_owned().into_bytes())
    }

    pub fn is_whole(&self) -> bool {
        self.rest.is_none()
    }

    /// Reads the rest of a text of up to `limit` bytes. A longer one can still be scanned.
    pub fn read_rest(&mut self, limit: usize) -> io::Result<()> {
        if matches!(self.length, Length::Stored(size) if size > limit as u64) {
            return Ok(());
        }
        self.read_up_to(limit + 1)
    }

    /// Reads on until `length` bytes are held or the text ends.
    pub fn read_up_to(&mut self, length: usize) -> io::Result<()> {
        if let Some(rest) = &mut self.rest {
            let wanted = length.saturating_sub(self.start.len());
            if rest.take(wanted as u64).read_to_end(self.start.to_mut())? < wanted {
                self.rest = None;
            }
        }
        Ok(())
    }
}

/// A line with its ending. A match across lines comes as one.
#[derive(Clone, Copy, Debug)]
pub(super) struct ScannedLine<'a> {
    /// If not, it is context.
    pub is_match: bool,
    /// 0 unless lines are numbered.
    pub number: u64,
    /// Where the line starts in the decoded text.
    pub offset: usize,
    pub bytes: &'a [u8],
    pub matcher: &'a Matcher,
}

/// One thread's matcher and line buffer.
pub(super) struct Scanner {
    matcher: Matcher,
    builder: SearcherBuilder,
    searcher: Searcher,
    max_bytes: u64,
}

impl Scanner {
    pub fn new(pattern: &Pattern, options: ScanOptions) -> Self {
        let mut builder = SearcherBuilder::new();
        builder
            .line_terminator(LineTerminator::crlf())
            .multi_line(pattern.options.multiline)
            .bom_sniffing(false)
            .invert_match(options.invert)
            .line_number(options.numbered)
            .before_context(options.before)
            .after_context(options.after);
        Self {
            matcher: pattern.matcher.clone(),
            searcher: builder.build(),
            builder,
            max_bytes: options.max_bytes.unwrap_or(u64::MAX),
        }
    }

    pub fn matcher(&self) -> &Matcher {
        &self.matcher
    }

    /// Passes the matching lines and their context to `on_line` until it breaks, and returns how many
    /// bytes were scanned. Only a whole text can be scanned again.
    pub fn scan(
        &mut self,
        text: &mut OpenText,
        on_line: &mut dyn FnMut(ScannedLine) -> ControlFlow<()>,
    ) -> io::Result<u64> {
        let mut limited = self.limited_searcher(text);
        let searcher = limited.as_mut().unwrap_or(&mut self.searcher);
        let mut sink = LineSink {
            matcher: &self.matcher,
            on_line,
            scanned: 0,
        };
        let Some(rest) = &mut text.rest else {
            let whole = text.decoded();
            match &self.matcher {
                Matcher::Rust(matcher) => searcher.search_slice(matcher, &whole, &mut sink)?,
                Matcher::Perl(matcher) => searcher.search_slice(matcher, &whole, &mut sink)?,
            }
            return Ok(sink.scanned);
        };
        let mut stored = text.start[text.form.bom..].chain(rest.take(self.max_bytes));
        let mut decoder;
        let reader: &mut dyn Read = if text.form.is_utf8() {
            &mut stored
        } else {
            decoder = DecodeReaderBytesBuilder::new()
                .encoding(Some(text.form.encoding))
                .bom_sniffing(false)
                .build(stored);
            &mut decoder
        };
        match &self.matcher {
            Matcher::Rust(matcher) => searcher.search_reader(matcher, reader, &mut sink)?,
            Matcher::Perl(matcher) => searcher.search_reader(matcher, reader, &mut sink)?,
        }
        Ok(sink.scanned)
    }

    pub fn has_match(&mut self, text: &mut OpenText) -> io::Result<bool> {
        let mut found = false;
        self.scan(text, &mut |_| {
            found = true;
            ControlFlow::Break(())
        })?;
        Ok(found)
    }

    /// A searcher with a limit on its buffer, for a text that needs one.
    fn limited_searcher(&self, text: &OpenText) -> Option<Searcher> {
        if text.is_whole() {
            return None;
        }
        let limit = match text.length {
            Length::Unpacked => MOST_HELD_UNPACKED,
            // The file may grow while it is read.
            Length::Stored(size) if size >= LARGE_FILE && text.form.is_utf8() => {
                usize::try_from(size + LARGE_FILE).ok()?
            }
            _ => return None,
        };
        Some(self.builder.clone().heap_limit(Some(limit)).build())
    }
}

/// Hands the searcher's lines to a closure.
struct LineSink<'a> {
    matcher: &'a Matcher,
    on_line: &'a mut dyn FnMut(ScannedLine) -> ControlFlow<()>,
    scanned: u64,
}

impl Sink for LineSink<'_> {
    type Error = io::Error;

    fn matched(&mut self, _: &Searcher, found: &SinkMatch) -> io::Result<bool> {
        let line = ScannedLine {
            is_match: true,
            number: found.line_number().unwrap_or(0),
            offset: found.absolute_byte_offset() as usize,
            bytes: found.bytes(),
            matcher: self.matcher,
        };
        Ok((self.on_line)(line).is_continue())
    }

    fn context(&mut self, _: &Searcher, context: &SinkContext) -> io::Result<bool> {
        let line = ScannedLine {
            is_match: false,
            number: context.line_number().unwrap_or(0),
            offset: context.absolute_byte_offset() as usize,
            bytes: context.bytes(),
            matcher: self.matcher,
        };
        Ok((self.on_line)(line).is_continue())
    }

    fn finish(&mut self, _: &Searcher, finish: &SinkFinish) -> io::Result<()> {
        self.scanned = finish.byte_count();
        Ok(())
    }
}
