//! The lines of a patch, with their numbers for errors.

use bstr::ByteSlice;

use crate::content::lines::{self, Line};
use crate::content::text::without_bom;
use crate::error::{Code, Error};

/// A position in a patch. Clone it to look ahead.
#[derive(Clone)]
pub(super) struct Reader<'a> {
    rest: &'a [u8],
    /// The first line of `rest`.
    line: Option<Line<'a>>,
    /// The number of that line, from 1.
    number: usize,
    /// The input's last line has no ending.
    unterminated: bool,
}

impl<'a> Reader<'a> {
    pub fn new(input: &'a [u8]) -> Self {
        let rest = without_bom(input);
        Self {
            rest,
            line: lines::split(rest).next(),
            number: 1,
            unterminated: !input.ends_with(b"\n"),
        }
    }

    /// The next line.
    pub fn line(&self) -> Option<Line<'a>> {
        self.line
    }

    /// The next line, without its ending.
    pub fn peek(&self) -> Option<&'a [u8]> {
        self.line.map(|line| line.body)
    }

    /// The line `ahead` lines after the next one, without its ending.
    pub fn peek_at(&self, ahead: usize) -> Option<&'a [u8]> {
        self.rest.lines().nth(ahead)
    }

    /// Whether the next line starts with `prefix`.
    pub fn is_at(&self, prefix: &str) -> bool {
        self.rest.starts_with(prefix.as_bytes())
    }

    pub fn advance(&mut self) {
        if let Some(line) = self.line {
            self.rest = &self.rest[line.size()..];
            self.line = lines::split(self.rest).next();
            self.number += 1;
        }
    }

    /// Takes the next line if it starts with `prefix`, and gives the rest of it.
    pub fn take(&mut self, prefix: &str) -> Option<&'a [u8]> {
        let rest = self.peek()?.strip_prefix(prefix.as_bytes())?;
        self.advance();
        Some(rest)
    }

    pub fn skip_empty_lines(&mut self) {
        while self.peek().is_some_and(<[u8]>::is_empty) {
            self.advance();
        }
    }

    /// The number of the next line.
    pub fn number(&self) -> usize {
        self.number
    }

    pub fn only_blanks_remain(&self) -> bool {
        self.rest.trim_ascii_start().is_empty()
    }

    /// Whether all is read, and the last line had no ending.
    pub fn stopped_mid_line(&self) -> bool {
        self.rest.is_empty() && self.unterminated
    }

    /// An error about the next line, or about the last one when none is left.
    pub fn error(&self, problem: &str) -> Error {
        const SHOWN_CHARACTERS: usize = 120;
        match self.peek() {
            Some(line) => {
                let shown: String = line.chars().take(SHOWN_CHARACTERS).collect();
                malformed(self.number, &format!("{problem}: `{shown}`"))
            }
            None => malformed(self.number - 1, problem),
        }
    }
}

/// `invalid_input`, about a line of the patch.
pub fn malformed(line: usize, problem: &str) -> Error {
    Code::InvalidInput
        .error(format!("line {line} of the input: {problem}"))
        .detail("line", line)
}
