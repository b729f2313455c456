//! Searching one file, on any thread.

use std::io::{self, Read};
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bstr::ByteSlice;
use grep::matcher::Matcher;
use grep::regex::RegexMatcher;

use super::args::Mode;
use super::hit::{Hit, matches_in, window};
use super::structure::Definitions;
use crate::content::lines::{count_newlines, without_ending};
use crate::search::{
    Entry, Line, Origin, Pattern, Role, SMALLEST_READ_AHEAD, ScanOptions, Scanned, Scanner, Sink,
    Visitor, read_ahead,
};
use crate::workspace::{Kind, Place, is_private_key, is_secret};

pub enum Found {
    Hit(Hit),
    /// A file that is a result by itself, with its count.
    File(Box<[u8]>, u64),
}

pub struct Search<'a> {
    pub pattern: &'a Pattern,
    pub scan: ScanOptions,
    pub definitions: Option<Definitions<'a>>,
    pub mode: Mode,
    pub only_matching: bool,
    pub whole_lines: bool,
    pub searches_binaries: bool,
    pub binaries_as_text: bool,
    pub skipped_binaries: AtomicBool,
}

/// A file or stdin.
pub struct Subject<'a> {
    pub shown: &'a [u8],
    pub name: &'a Path,
    pub origin: Origin,
    /// Takes the file's first bytes.
    pub is_secret: &'a dyn Fn(&[u8]) -> bool,
    pub place: &'a dyn Fn() -> Option<Place>,
}

impl Visitor for Search<'_> {
    type Item = Found;
    type Scratch = Scanner;
    const BATCH: usize = 32;

    fn scratch(&self) -> Scanner {
        Scanner::new(self.pattern, self.scan)
    }

    fn visit(
        &self,
        scanner: &mut Scanner,
        entry: &Entry,
        sink: &mut Sink<Found>,
    ) -> io::Result<()> {
        if entry.kind != Kind::File {
            return Ok(());
        }
        let origin = if entry.is_named() || self.searches_binaries {
            Origin::Named
        } else {
            Origin::Walked
        };
        let is_secret = |start: &[u8]| {
            !entry.is_named()
                && (is_private_key(start)
                    || is_secret(entry.place().path())
                    || is_secret(entry.file_name()))
        };
        let subject = Subject {
            shown: entry.shown,
            name: entry.file_name(),
            origin,
            is_secret: &is_secret,
            place: &|| Some(entry.place()),
        };
        let mut emit = |found| {
            let weight = if let Found::Hit(hit) = &found {
                hit.weight()
            } else {
                entry.shown.len()
            };
            sink.emit(found, weight)
        };
        let file = entry.open_abridged()?;
        // In a folder, the other cores have files of their own to search.
        if entry.is_named() && entry.stat()?.size >= SMALLEST_READ_AHEAD {
            read_ahead(file, |file| self.search(scanner, file, &subject, &mut emit))
        } else {
            self.search(scanner, file, &subject, &mut emit)
        }
    }
}

impl Search<'_> {
    pub fn search(
        &self,
        scanner: &mut Scanner,
        file: impl Read,
        subject: &Subject,
        emit: &mut dyn FnMut(Found) -> ControlFlow<()>,
    ) -> io::Result<()> {
        let mut hits = Hits {
            search: self,
            subject,
            emit,
            file: None,
            before: Vec::new(),
            context_cut: None,
            pending: None,
        };
        let (mut count, mut defining_lines) = (0, None);
        let scanned = scanner.scan(file, subject.name, subject.origin, |matcher, mut line| {
            if let Some(definitions) = &self.definitions {
                let kept = defining_lines
                    .get_or_insert_with(|| definitions.lines(matcher, (subject.place)()));
                let Some(recast) = definitions.recast(kept, line) else {
                    return Continue(());
                };
                line = recast;
            }
            count += match self.mode {
                Mode::CountMatches => matches_in(matcher, line.bytes).len() as u64,
                // Matches that touch come as one passage.
                Mode::CountLines if self.pattern.options.multiline && !self.scan.invert => {
                    let matches = matches_in(matcher, line.bytes);
                    let spans_lines = matches
                        .iter()
                        .any(|found| line.bytes[found.clone()].contains(&b'\n'));
                    (if spans_lines {
                        matches.len()
                    } else {
                        line.bytes.lines().count()
                    }) as u64
                }
                _ => 1,
            };
            match self.mode {
                Mode::Lines => hits.add(matcher, line),
                Mode::CountLines | Mode::CountMatches => Continue(()),
                _ => Break(()),
            }
        })?;
        let _ = match (self.mode, scanned) {
            (_, Scanned::Skipped) => {
                self.skipped_binaries.store(true, Ordering::Relaxed);
                Continue(())
            }
            (Mode::Lines, _) => hits.flush(),
            (mode, _) if (count == 0) == (mode == Mode::FilesWithout) => {
                emit(Found::File(subject.shown.into(), count))
            }
            _ => Continue(()),
        };
        Ok(())
    }
}

/// Joins the lines of one file into hits.
struct Hits<'a, 'e> {
    search: &'a Search<'a>,
    subject: &'a Subject<'a>,
    emit: &'e mut dyn FnMut(Found) -> ControlFlow<()>,
    /// The path, and whether the file is secret: worked out at the first line.
    file: Option<(Arc<[u8]>, bool)>,
    before: Vec<String>,
    context_cut: Option<u64>,
    /// A hit that may yet get lines after it.
    pending: Option<Hit>,
}

impl Hits<'_, '_> {
    fn add(&mut self, matcher: &RegexMatcher, line: Line) -> ControlFlow<()> {
        let (path, secret) = self
            .file
            .get_or_insert_with(|| {
                (
                    self.subject.shown.into(),
                    (self.subject.is_secret)(line.file_start),
                )
            })
            .clone();
        let binary = line.in_binary && !self.search.binaries_as_text;
        if line.role != Role::Match {
            if !secret && !binary {
                self.add_context(line);
            }
            return Continue(());
        }
        let line_is_valid = line.in_binary || line.bytes.is_utf8();
        let by_line = !self.search.only_matching || self.search.scan.invert;
        let mut add = |line: u64, bytes: &[u8], focus: &dyn Fn() -> usize| {
            self.flush()?;
            let (text, column) = if secret || binary {
                (String::new(), None)
            } else {
                self.shorten(without_ending(bytes), focus)
            };
            let (before, context_cut) = (
                std::mem::take(&mut self.before),
                std::mem::take(&mut self.context_cut),
            );
            self.pending = Some(Hit {
                path: path.clone(),
                line,
                text,
                before,
                after: Vec::new(),
                column,
                secret,
                binary,
                context_cut,
                malformed: !line_is_valid,
                scope: None,
            });
            match (binary, self.search.scan.after) {
                // That a binary file matches is all there is to say.
                (true, _) => Break(()),
                (_, 0) => self.flush(),
                _ => Continue(()),
            }
        };
        if by_line {
            let first_match = |text| matcher.find(text).ok().flatten().map(|part| part.start());
            return (line.number..)
                .zip(line.bytes.lines_with_terminator())
                .try_for_each(|(number, bytes)| {
                    // A match of several lines is in none of them alone.
                    let whole = || first_match(line.bytes).filter(|_| number == line.number);
                    add(number, bytes, &|| {
                        first_match(bytes).or_else(whole).unwrap_or(0)
                    })
                });
        }
        let (mut number, mut counted) = (line.number, 0);
        matches_in(matcher, line.bytes)
            .into_iter()
            .try_for_each(|part| {
                number += count_newlines(&line.bytes[counted..part.start]);
                counted = part.start;
                (number..)
                    .zip(line.bytes[part].lines_with_terminator())
                    .try_for_each(|(number, bytes)| add(number, bytes, &|| 0))
            })
    }

    fn add_context(&mut self, line: Line) {
        let (text, column) = self.shorten(without_ending(line.bytes), &|| 0);
        let (lines, cut) = match self.pending.as_mut().filter(|_| line.role == Role::After) {
            Some(hit) => (&mut hit.after, &mut hit.context_cut),
            None => (&mut self.before, &mut self.context_cut),
        };
        lines.push(text);
        *cut = cut.or(column.map(|_| line.number));
    }

    fn shorten(&self, line: &[u8], focus: &dyn Fn() -> usize) -> (String, Option<usize>) {
        if self.search.whole_lines {
            (line.to_str_lossy().into_owned(), None)
        } else {
            window(line, focus)
        }
    }

    fn flush(&mut self) -> ControlFlow<()> {
        self.pending
            .take()
            .map_or(Continue(()), |hit| (self.emit)(Found::Hit(hit)))
    }
}
