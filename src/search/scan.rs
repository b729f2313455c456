//! The one scanner: which lines of a file match, and the lines round them.

use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::Path;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use grep::matcher::LineTerminator;
use grep::regex::RegexMatcher;
use grep::searcher::{Searcher, SearcherBuilder, Sink, SinkContext, SinkContextKind, SinkMatch};

use super::Pattern;
use crate::content::buffer::ReadBuffer;
use crate::content::text::{Form, SNIFF_LENGTH};

/// Most source files fit, and so take one read and no copy.
const BUFFER: usize = 128 * 1024;

const LONGEST_BOM: usize = 3;

#[derive(Clone, Copy, Debug, Default)]
pub struct ScanOptions {
    pub invert: bool,
    pub before: usize,
    pub after: usize,
    pub max_count: Option<u64>,
    /// Numbering lines costs a pass over the text.
    pub numbered: bool,
    /// Tell [`Scanned::Malformed`] from [`Scanned::Text`].
    pub checks_utf8: bool,
    pub encoding: Option<&'static Encoding>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Before,
    Match,
    After,
}

/// A line with its ending. A multiline match comes as one.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub role: Role,
    pub number: u64,
    pub bytes: &'a [u8],
    /// The file is binary, so its lines mean little.
    pub in_binary: bool,
    /// The first bytes of the file.
    pub file_start: &'a [u8],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scanned {
    Text,
    /// Text whose start is not the UTF-8 that it was taken for.
    Malformed,
    Binary,
    /// Binary, and so not searched.
    Skipped,
}

/// How a file came to be searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Met in a folder: skipped if it is binary.
    Walked,
    Named,
    /// A pipe, whose lines are searched as they come.
    Stream,
}

/// One thread's matcher and buffers.
pub struct Scanner {
    matcher: RegexMatcher,
    searcher: Searcher,
    options: ScanOptions,
    buffer: ReadBuffer,
}

impl Scanner {
    pub fn new(pattern: &Pattern, options: ScanOptions) -> Self {
        let mut builder = SearcherBuilder::new();
        builder
            .line_terminator(LineTerminator::crlf())
            .multi_line(pattern.options.multiline)
            .bom_sniffing(false);
        builder
            .invert_match(options.invert)
            .line_number(options.numbered)
            .max_matches(options.max_count);
        builder
            .before_context(options.before)
            .after_context(options.after);
        Self {
            matcher: pattern.matcher.clone(),
            searcher: builder.build(),
            options,
            buffer: ReadBuffer::new(BUFFER),
        }
    }

    /// Passes the matching lines of `file` and their context to `on_line`, until it breaks.
    pub fn scan(
        &mut self,
        mut file: impl Read,
        name: &Path,
        origin: Origin,
        on_line: impl FnMut(&RegexMatcher, Line) -> ControlFlow<()>,
    ) -> io::Result<Scanned> {
        let (filled, is_whole) = fill(
            &mut file,
            &mut self.buffer,
            if origin == Origin::Stream {
                LONGEST_BOM
            } else {
                BUFFER
            },
        )?;
        let start = &self.buffer[..filled];
        let form = Form::of(start, self.options.encoding);
        let in_binary = form.is_binary(name, &start[..filled.min(SNIFF_LENGTH)]);
        if in_binary && origin == Origin::Walked {
            return Ok(Scanned::Skipped);
        }
        let start = &start[form.bom..];
        let sink = Lines {
            matcher: &self.matcher,
            on_line,
            in_binary,
            file_start: start,
        };
        if !form.is_utf8() {
            let text = DecodeReaderBytesBuilder::new()
                .encoding(Some(form.encoding))
                .bom_sniffing(false)
                .build(start.chain(file));
            self.searcher.search_reader(&self.matcher, text, sink)?;
        } else if is_whole {
            self.searcher.search_slice(&self.matcher, start, sink)?;
        } else {
            self.searcher
                .search_reader(&self.matcher, start.chain(file), sink)?;
        }
        // A character that the end of the buffer cuts in two is no fault.
        let is_malformed =
            || str::from_utf8(start).is_err_and(|fault| is_whole || fault.error_len().is_some());
        Ok(match in_binary {
            true => Scanned::Binary,
            false if self.options.checks_utf8 && form.is_utf8() && is_malformed() => {
                Scanned::Malformed
            }
            false => Scanned::Text,
        })
    }
}

/// Reads until the buffer has `enough` or the file ends, and says which.
fn fill(file: &mut impl Read, buffer: &mut [u8], enough: usize) -> io::Result<(usize, bool)> {
    let mut filled = 0;
    while filled < enough {
        match file.read(&mut buffer[filled..]) {
            Ok(0) => return Ok((filled, true)),
            Ok(read) => filled += read,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok((filled, false))
}

struct Lines<'a, F> {
    matcher: &'a RegexMatcher,
    on_line: F,
    in_binary: bool,
    file_start: &'a [u8],
}

impl<F: FnMut(&RegexMatcher, Line) -> ControlFlow<()>> Lines<'_, F> {
    fn pass(&mut self, role: Role, number: Option<u64>, bytes: &[u8]) -> io::Result<bool> {
        let line = Line {
            role,
            number: number.unwrap_or(0),
            bytes,
            in_binary: self.in_binary,
            file_start: self.file_start,
        };
        Ok((self.on_line)(self.matcher, line).is_continue())
    }
}

impl<F: FnMut(&RegexMatcher, Line) -> ControlFlow<()>> Sink for Lines<'_, F> {
    type Error = io::Error;

    fn matched(&mut self, _: &Searcher, found: &SinkMatch) -> io::Result<bool> {
        self.pass(Role::Match, found.line_number(), found.bytes())
    }

    fn context(&mut self, _: &Searcher, context: &SinkContext) -> io::Result<bool> {
        let role = if *context.kind() == SinkContextKind::Before {
            Role::Before
        } else {
            Role::After
        };
        self.pass(role, context.line_number(), context.bytes())
    }
}
