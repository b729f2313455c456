//! One of the best files, held so that any part of it can be shown.

use std::cell::OnceCell;
use std::io;
use std::ops::ControlFlow::{Break, Continue};
use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;

use bstr::ByteSlice;

use crate::content::lines::without_ending;
use crate::content::span::Spans;
use crate::content::syntax::{Outline, Symbol, SymbolKind};
use crate::content::text::Tag;
use crate::output::Settings;
use crate::search::{DeclarationStyle, FileRole, MatchedText, SearchedFile, is_import};
use crate::tools::numbered::SourceColours;
use crate::tools::searching::{LineWindow, TextFlaw, WINDOW};

/// Of a larger file, only the lines round its first matches are held.
pub const LARGEST_HELD: usize = 4 << 20;

/// How many matches of one file are weighed.
pub const MOST_HITS: usize = 2000;

/// A line that matches.
pub struct LookedHit {
    pub line: usize,
    /// The byte in it at which its first match starts.
    start: usize,
}

/// The text of a file, or some lines of it, with its definitions.
pub struct LookedFile {
    pub path: Box<[u8]>,
    /// Tells its language.
    name: PathBuf,
    pub tag: Option<Tag>,
    role: FileRole,
    pub style: DeclarationStyle,
    /// Empty where the file has no grammar, or is minified.
    pub outline: Outline,
    /// In order.
    pub hits: Vec<LookedHit>,
    /// The lines that the caller asked about, if not all.
    pub confined_to: Option<Spans>,
    text: Vec<u8>,
    /// The number of each line that is held, and where it is in `text`.
    lines: Vec<(usize, Range<usize>)>,
    colours: OnceCell<Option<SourceColours>>,
}

impl LookedFile {
    /// Takes in `file`. If that is held whole, `outline` gives its definitions.
    pub fn load(
        file: SearchedFile,
        outline: impl FnOnce(&MatchedText) -> Option<Outline>,
    ) -> io::Result<Self> {
        let facts = file.facts();
        let mut looked = Self {
            path: file.subject.shown.into(),
            name: file.subject.name.to_owned(),
            tag: None,
            role: facts.role(),
            style: DeclarationStyle::of(file.subject.name, facts.start()),
            outline: Outline::default(),
            hits: Vec::new(),
            confined_to: file.subject.lines.cloned(),
            text: Vec::new(),
            lines: Vec::new(),
            colours: OnceCell::new(),
        };
        let is_whole = file.matched.is_some();
        if let Some(matched) = file.matched {
            looked.tag = matched.tag;
            looked.push_lines(1, &matched.text);
            if !looked.is_minified() {
                looked.outline = outline(matched).unwrap_or_default();
            }
        }
        file.lines(|line| {
            if line.is_match {
                looked.hits.push(LookedHit {
                    line: line.number as usize,
                    start: line.matches().next().map_or(0, |found| found.start),
                });
            }
            if !is_whole {
                looked.push_lines(line.number as usize, line.bytes);
            }
            let is_full = !is_whole && looked.text.len() > LARGEST_HELD;
            if is_full || looked.hits.len() == MOST_HITS {
                Break(())
            } else {
                Continue(())
            }
        })?;
        Ok(looked)
    }

    fn push_lines(&mut self, first: usize, text: &[u8]) {
        let mut start = self.text.len();
        for (number, line) in (first..).zip(text.lines_with_terminator()) {
            self.lines
                .push((number, start..start + without_ending(line).len()));
            start += line.len();
        }
        self.text.extend_from_slice(text);
    }

    /// Its definitions would share their lines, which makes them no use in choosing what to show.
    fn is_minified(&self) -> bool {
        self.text.len() > self.lines.len() * WINDOW
    }

    pub fn symbol(&self, position: usize) -> &Symbol {
        &self.outline.all()[position]
    }

    /// The role of the definition at `position`. Tests may stand in the file of what they test.
    pub fn role_of(&self, position: Option<usize>) -> FileRole {
        let symbol = position.map(|position| self.symbol(position));
        let mut lineage = std::iter::successors(symbol, |inner| self.outline.parent_of(inner));
        let is_test = |symbol: &Symbol| {
            let mut head = self.lines(symbol.start_line..=symbol.line);
            symbol.kind == SymbolKind::Test || head.any(|(_, line)| is_test_attribute(line))
        };
        if self.role == FileRole::Source && lineage.any(is_test) {
            return FileRole::Test;
        }
        self.role
    }

    /// The held lines among `numbers`, without their endings.
    pub fn lines(&self, numbers: RangeInclusive<usize>) -> impl Iterator<Item = (usize, &[u8])> {
        let first = self
            .lines
            .partition_point(|(number, _)| number < numbers.start());
        self.lines[first..]
            .iter()
            .take_while(move |(number, _)| number <= numbers.end())
            .map(|(number, bytes)| (*number, &self.text[bytes.clone()]))
    }

    /// Empty for a line that is not held.
    pub fn line(&self, number: usize) -> &[u8] {
        self.lines(number..=number)
            .next()
            .map_or(&[], |(_, line)| line)
    }

    /// The lines among `numbers` as one text.
    pub fn text_of(&self, numbers: RangeInclusive<usize>) -> &[u8] {
        let first = self
            .lines
            .partition_point(|(number, _)| number < numbers.start());
        let end = self
            .lines
            .partition_point(|(number, _)| number <= numbers.end());
        if first >= end {
            return &[];
        }
        &self.text[self.lines[first].1.start..self.lines[end - 1].1.end]
    }

    /// The colours of its code, for a reply that has colour. Working them out takes a parse.
    pub fn colours(&self, settings: Settings) -> Option<&SourceColours> {
        let is_whole = self.lines.len() == self.last_line();
        if !settings.color || !is_whole || self.is_minified() {
            return None;
        }
        let colours = || SourceColours::of(&self.name, &self.text.to_str_lossy(), settings);
        self.colours.get_or_init(colours).as_ref()
    }

    pub fn last_line(&self) -> usize {
        self.lines.last().map_or(0, |(number, _)| *number)
    }

    /// Whether the line is part of an import at the top level, which may span lines.
    pub fn is_in_import(&self, number: usize) -> bool {
        const LONGEST_IMPORT: usize = 50;
        let earlier = (1..=number).rev().take(LONGEST_IMPORT);
        let mut lines = earlier.map(|number| self.line(number));
        let opening = lines.find(|line| line.first().is_some_and(|c| !c.is_ascii_whitespace()));
        self.style.is_code() && opening.is_some_and(is_import)
    }

    /// Whether it is code with definitions. What stands outside those is then mostly imports and notices.
    pub fn is_parsed_code(&self) -> bool {
        self.style.is_code() && self.outline.symbols().next().is_some()
    }

    pub fn flaw(&self) -> Option<TextFlaw> {
        TextFlaw::of(self.lines.first()?.0 as u64, &self.text)
    }

    /// Whether only a part of the line is shown.
    pub fn is_long(&self, number: usize) -> bool {
        self.window(number).column.is_some()
    }

    /// What is shown of a line.
    pub fn window(&self, number: usize) -> LineWindow {
        let focus = || match self.hits.binary_search_by_key(&number, |hit| hit.line) {
            Ok(hit) => self.hits[hit].start,
            Err(_) => 0,
        };
        LineWindow::round(self.line(number), focus, &[])
    }
}

/// Rust's `#[cfg(test)]`, `#[test]` or `#[tokio::test]`.
fn is_test_attribute(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    line == b"#[cfg(test)]" || (line.starts_with(b"#[") && line.ends_with(b"test]"))
}
