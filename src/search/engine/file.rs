//! One file, as a collector gets it.

use std::borrow::Cow;
use std::io;
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use super::matched::MatchedText;
use super::role::FileRole;
use super::search::Search;
use super::subject::Subject;
use crate::content::lines::{count_newlines, without_ending};
use crate::content::syntax::CodeMap;
use crate::search::pattern::Matcher;
use crate::search::scan::{OpenText, Scanner};

/// An open file, which may or may not have a match.
pub struct SearchedFile<'a, 't> {
    pub subject: &'a Subject<'a>,
    /// Present if the file has a match, and the search or the collector needs its text.
    pub matched: Option<&'a MatchedText>,
    pub(super) search: &'a Search<'a>,
    pub(super) scanner: &'a mut Scanner,
    pub(super) text: OpenText<'t>,
}

/// A matching line or a line of context, with its ending. A match across lines comes as one.
#[derive(Clone, Copy)]
pub struct SearchedLine<'a> {
    pub is_match: bool,
    /// Means nothing unless the search numbers its lines.
    pub number: u64,
    pub bytes: &'a [u8],
    /// The part of `bytes` that the pattern is matched against.
    searched: &'a [u8],
    offset: usize,
    matcher: &'a Matcher,
    code: Option<&'a CodeMap>,
}

impl SearchedLine<'_> {
    /// The places in the line that match, count, and are not empty.
    pub fn matches(&self) -> impl Iterator<Item = Range<usize>> {
        self.matcher.matches(self.searched).filter(|found| {
            let in_file = self.offset + found.start..self.offset + found.end;
            self.code.is_none_or(|code| code.is_code(in_file))
        })
    }
}

/// What can be told from a file's name and start. It outlives the scan, so that only a file
/// with a match need be asked about.
pub struct FileFacts<'a> {
    subject: &'a Subject<'a>,
    start: [u8; EXAMINED_START],
    start_length: usize,
}

/// This much of a file's start is examined to tell whether it is a private key, or generated.
const EXAMINED_START: usize = 1024;

impl<'a> FileFacts<'a> {
    fn of(subject: &'a Subject<'a>, text: &OpenText) -> Self {
        let known = &text.start()[text.form.bom..];
        let start_length = known.len().min(EXAMINED_START);
        let mut start = [0; EXAMINED_START];
        start[..start_length].copy_from_slice(&known[..start_length]);
        Self {
            subject,
            start,
            start_length,
        }
    }

    pub fn start(&self) -> &[u8] {
        &self.start[..self.start_length]
    }

    /// Whether the text must be withheld: it holds credentials, and the caller did not name it.
    pub fn is_secret(&self) -> bool {
        !self.subject.is_named && self.subject.holds_secrets(self.start())
    }

    pub fn role(&self) -> FileRole {
        FileRole::of(self.subject.shown, self.start())
    }
}

impl<'a> SearchedFile<'a, '_> {
    pub fn facts(&self) -> FileFacts<'a> {
        FileFacts::of(self.subject, &self.text)
    }

    /// How much of the file has been read so far.
    pub fn bytes_read(&self) -> u64 {
        self.text.start().len() as u64
    }

    /// Whether all of it has been read.
    pub fn is_whole(&self) -> bool {
        self.text.is_whole()
    }

    pub fn is_binary(&self) -> bool {
        self.text.is_binary
    }

    /// Whether its start is not the UTF-8 that it is taken for.
    pub fn is_malformed(&self) -> bool {
        let Err(fault) = str::from_utf8(self.text.start()) else {
            return false;
        };
        // A character that the end of the buffer cuts in two is no fault.
        self.text.form.is_utf8() && (self.text.is_whole() || fault.error_len().is_some())
    }

    /// The first `most` bytes or so of the text, as UTF-8 apart from any that are invalid.
    pub fn text(&mut self, most: usize) -> io::Result<Cow<'_, [u8]>> {
        self.text.read_up_to(most)?;
        Ok(self.text.decoded())
    }

    pub fn has_match(self) -> io::Result<bool> {
        let mut found = false;
        self.lines(|line| {
            found = line.is_match;
            if found { Break(()) } else { Continue(()) }
        })?;
        Ok(found)
    }

    /// Passes the lines to `on_line` until it breaks, and returns how many bytes were scanned.
    ///
    /// A match that the search rules out comes as a line of context, and so do the lines round it.
    /// So there may be more context than was asked for, but never less.
    pub fn lines(
        mut self,
        mut on_line: impl FnMut(SearchedLine) -> ControlFlow<()>,
    ) -> io::Result<u64> {
        let Self {
            subject,
            matched,
            search,
            ..
        } = self;
        let mut matches_left = search.max_count.unwrap_or(u64::MAX);
        if matches_left == 0 || (search.only.needs_grammar() && matched.is_none()) {
            return Ok(0);
        }
        let last_line = match subject.lines.and_then(|spans| spans.iter().last()) {
            Some(span) => span.last.saturating_add(search.scan.after as u64),
            None => u64::MAX,
        };
        let mut context_left = 0_usize;
        self.scanner.scan(&mut self.text, &mut |scanned| {
            let number = scanned.number + subject.lines_before;
            if number > last_line {
                return Break(());
            }
            let counts = match matched {
                Some(matched) if search.only.needs_grammar() => matched.has_line(number),
                _ => subject.lines.is_none_or(|spans| spans.contains(number)),
            };
            let is_match = scanned.is_match && counts && matches_left > 0;
            on_line(SearchedLine {
                is_match,
                number,
                bytes: scanned.bytes,
                searched: if search.pattern.options.multiline {
                    scanned.bytes
                } else {
                    without_ending(scanned.bytes)
                },
                offset: scanned.offset,
                matcher: scanned.matcher,
                code: matched.and_then(|matched| matched.code.as_ref()),
            })?;
            if is_match {
                matches_left -= 1;
                context_left = search.scan.after;
            } else {
                context_left = context_left.saturating_sub(count_newlines(scanned.bytes) as usize);
            }
            if matches_left == 0 && context_left == 0 {
                return Break(());
            }
            Continue(())
        })
    }
}
