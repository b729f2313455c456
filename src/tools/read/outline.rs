//! Showing the outline of a file, and of what a cut left out.

use std::path::Path;

use serde::Serialize;

use super::select::LineSelection;
use super::text_file::TextFile;
use super::view::{PagingUnit, Unshown, View};
use crate::content::span::Spans;
use crate::content::syntax::{Outline, Symbol};
use crate::content::text::Tag;
use crate::error::Result;
use crate::name::Name;
use crate::output::{Output, Render, Text, style};
use crate::phrase;
use crate::phrase::{counted, flag};

/// What an outline says of one file.
pub struct FileOutline {
    /// Those that are listed, by the lines of their names.
    pub symbols: Vec<Symbol>,
    /// Why there may be more.
    pub doubt: Option<&'static str>,
    kind: &'static str,
    total_lines: Option<u64>,
    tag: Option<Tag>,
}

/// Some symbols of a file, under its header.
#[derive(Serialize)]
pub struct SymbolListing<'a> {
    path: Name<'a>,
    kind: &'static str,
    total_lines: Option<u64>,
    tag: Option<Tag>,
    pub symbols: Vec<&'a Symbol>,
}

/// The outline that ends a cut source file.
#[derive(Serialize)]
pub struct RestOutline<'a> {
    symbols: Vec<&'a Symbol>,
    total: usize,
}

impl FileOutline {
    /// The outer `depth` levels of `file`, which the caller knows as `shown`.
    pub fn of(shown: &Path, file: &TextFile, depth: usize) -> Result<Self> {
        let outline = file.source.outline(shown)?;
        let doubt = outline.doubt();
        let mut symbols = outline.into_symbols();
        symbols.retain(|symbol| symbol.depth < depth);
        symbols.sort_by_key(|symbol| symbol.line);
        Ok(Self {
            symbols,
            doubt,
            kind: file.kind(),
            total_lines: file.total_lines,
            tag: file.tag,
        })
    }

    /// For a file that could not be parsed.
    pub fn unknown() -> Self {
        Self {
            symbols: Vec::new(),
            doubt: None,
            kind: "text",
            total_lines: None,
            tag: None,
        }
    }

    pub fn listing<'a>(&self, path: Name<'a>, symbols: Vec<&'a Symbol>) -> SymbolListing<'a> {
        SymbolListing {
            path,
            kind: self.kind,
            total_lines: self.total_lines,
            tag: self.tag,
            symbols,
        }
    }

    /// Lists the symbols named on the selected lines, as far as they fit.
    pub fn show(
        &self,
        path: Name,
        selection: &LineSelection,
        view: View,
        out: &mut Output,
    ) -> Option<Unshown> {
        if let Some(doubt) = self.doubt {
            out.note(format!("{path}: {doubt}"));
        }
        let selected = selection.spans(self.total_lines.unwrap_or(0));
        let spans = selected.from(view.offset_or(1));
        let is_wanted = |symbol: &&Symbol| spans.contains(symbol.line as u64);
        let wanted: Vec<_> = self.symbols.iter().filter(is_wanted).collect();
        let first = |count: usize| self.listing(path, wanted[..count].to_vec());

        // Each symbol takes a byte at least, so no more need be tried.
        let most = wanted.len().min(view.most_items()).min(out.room());
        let mut count = out.most_that_fit(most, first).max(1).min(wanted.len());
        let mut next = wanted.get(count).map(|symbol| symbol.line);
        let mut crowded_line = None;
        // The next page starts at a line, so this one should not end within one.
        if let Some(line) = next {
            match wanted.partition_point(|symbol| symbol.line < line) {
                0 => crowded_line = Some(line),
                on_earlier_lines => count = on_earlier_lines,
            }
        }
        if !out.push(&first(count)) {
            next = Some(wanted.first().map_or(1, |symbol| symbol.line));
        } else if let Some(line) = crowded_line {
            let problem = format!("line {line} of {path} defines more than fits; ");
            out.cut(phrase![problem, flag("no_limit"), " lists all"]);
            next = wanted
                .iter()
                .map(|symbol| symbol.line)
                .find(|later| *later > line);
        }
        next.map(|line| Unshown {
            offset: line as i64,
            spans: spans.from(line as u64),
            total: self.total_lines,
            unit: PagingUnit::Line,
            skip: 0,
        })
    }
}

impl<'a> RestOutline<'a> {
    /// At most `most` of the symbols named within `spans`: outer before inner, then earlier before later.
    pub fn of(outline: &'a Outline, spans: &Spans, most: usize) -> Self {
        let is_left = |symbol: &&Symbol| spans.contains(symbol.line as u64);
        let mut symbols: Vec<_> = outline.symbols().filter(is_left).collect();
        let total = symbols.len();
        symbols.sort_by_key(|symbol| symbol.depth);
        symbols.truncate(most);
        symbols.sort_by_key(|symbol| symbol.line);
        Self { symbols, total }
    }

    pub fn is_empty(&self) -> bool {
        self.symbols.is_empty()
    }
}

impl Render for RestOutline<'_> {
    fn render(&self, text: &mut Text) {
        let mut title = "--- outline of the rest".to_owned();
        if self.symbols.len() < self.total {
            title += &format!(", {} of {} symbols", self.symbols.len(), self.total);
        }
        text.styled(style::FAINT, title).newline();
        for symbol in &self.symbols {
            symbol.render(text);
        }
    }
}

impl Render for SymbolListing<'_> {
    fn render(&self, text: &mut Text) {
        text.name(style::PATH, self.path);
        if let Some(lines) = self.total_lines {
            let extent = if self.symbols.is_empty() {
                "no symbols in"
            } else {
                "outline of"
            };
            let mut facts = format!(" {extent} {}", counted(lines, "line"));
            if let Some(tag) = self.tag {
                facts += &format!(" tag:{tag}");
            }
            text.styled(style::FAINT, facts);
        }
        text.newline();
        for symbol in &self.symbols {
            symbol.render(text);
        }
    }
}

impl Render for Symbol {
    fn render(&self, text: &mut Text) {
        let lines = format_args!("{}-{}", self.start_line, self.end_line);
        text.styled(style::LINE_NUMBER, lines)
            .plain(format_args!("\t{}", "  ".repeat(self.depth)))
            .content(&self.signature)
            .newline();
    }
}
