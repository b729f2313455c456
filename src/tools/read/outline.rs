//! Showing outlines: of a file, of a folder's files, and of what a cut left out.

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use serde::Serialize;

use super::select::Selection;
use super::structure::Room;
use super::view::{Unit, Unshown, View};
use crate::content::lines::{Source, Survey};
use crate::content::span::{Span, Spans};
use crate::content::syntax::{Outline, Symbol};
use crate::content::text::Tag;
use crate::error::{About, Result};
use crate::output::{Name, Output, Render, Text, style};
use crate::phrase;
use crate::phrase::{counted, flag, shell_word};
use crate::search::WalkOptions;
use crate::tools::{Context, Paging, report_gaps};

/// The lines of every definition of `name`.
pub fn lines_of(name: &str, shown: &Path, source: &Source) -> Result<Selection> {
    let outline = source.outline(shown)?;
    let span = |symbol: &Symbol| Span {
        first: symbol.start_line as u64,
        last: symbol.end_line as u64,
    };
    Ok(Selection::Lines(Spans::new(
        outline
            .find_loosely(name, Name::of(shown))?
            .into_iter()
            .map(span)
            .collect(),
    )))
}

pub struct FileOutline {
    outline: Outline,
    survey: Option<Survey>,
}

impl FileOutline {
    pub fn of(shown: &Path, source: &Source) -> Result<Self> {
        Ok(Self {
            outline: source.outline(shown)?,
            survey: Survey::of(source).about(Name::of(shown))?,
        })
    }

    /// Lists the symbols named on the selected lines, as far as they fit.
    pub fn show(
        &self,
        path: Name,
        selection: &Selection,
        view: View,
        out: &mut Output,
    ) -> Option<Unshown> {
        let mut listing = Listing::new(path, self.survey);
        let from = view
            .offset
            .map_or(1, |offset| offset.try_into().unwrap_or(1));
        let spans = selection.spans(listing.total_lines.unwrap_or(0)).from(from);
        let wanted = named_within(&self.outline, &spans);
        let mut room = Room::beside(out.size_of(&listing), out);
        let most = view.limit.map_or(usize::MAX, |limit| limit as usize);
        let fitting = wanted
            .iter()
            .take(most)
            .take_while(|symbol| room.takes(out.size_of(**symbol)))
            .count();
        // The next page starts at a line, so this one must not end within one.
        let whole_lines = wanted.get(fitting).map_or(fitting, |next| {
            wanted[..fitting].partition_point(|symbol| symbol.line < next.line)
        });
        let mut next = wanted.get(whole_lines).map(|symbol| symbol.line);
        listing.symbols = wanted[..if whole_lines == 0 {
            fitting
        } else {
            whole_lines
        }]
            .to_vec();
        if !out.push(&listing) {
            next = Some(wanted.first().map_or(1, |symbol| symbol.line));
        } else if let Some(line) = next.filter(|_| whole_lines == 0 && fitting > 0) {
            out.cut(phrase![
                format!("line {line} of {path} defines more than fits; "),
                flag("no_limit"),
                " lists all"
            ]);
            next = wanted
                .iter()
                .map(|symbol| symbol.line)
                .find(|later| *later > line);
        }
        next.map(|line| Unshown {
            offset: line as i64,
            spans: spans.from(line as u64),
            total: listing.total_lines,
            unit: Unit::Line,
            skip: 0,
        })
    }
}

fn named_within<'o>(outline: &'o Outline, spans: &Spans) -> Vec<&'o Symbol> {
    let mut symbols: Vec<_> = outline
        .symbols()
        .filter(|symbol| spans.contains(symbol.line as u64))
        .collect();
    symbols.sort_by_key(|symbol| symbol.line);
    symbols
}

/// Outlines every source and Markdown file under `paths`. A page of the list counts files.
pub fn show_folders(
    cx: &Context,
    paths: &[PathBuf],
    view: View,
    encoding: Option<&'static Encoding>,
    out: &mut Output,
) {
    let (mut files, gaps) = cx
        .walk(&WalkOptions::default())
        .files(&cx.starts(paths, out));
    let found = files.len();
    files.retain(|file| Outline::supports(file.path(), ""));
    if files.len() < found {
        out.note(format!(
            "left out {} of a kind that has no outline",
            counted(found - files.len(), "file")
        ));
    }
    report_gaps(gaps, files.is_empty(), out);
    let offset = view.offset.map(|offset| offset.try_into().unwrap_or(0));
    let mut page = Paging {
        offset,
        limit: view.limit.map(|limit| limit as usize),
    }
    .open(out, "files", "file", usize::MAX);
    for place in &files {
        if !page.wants_next() || cx.is_cancelled() {
            page.pass();
            continue;
        }
        let file = Source::open(place, encoding)
            .and_then(|source| FileOutline::of(place.shown(), &source));
        let file = file.map_err(|error| out.note(error.message)).ok();
        let mut listing = Listing::new(place.name(), file.as_ref().and_then(|file| file.survey));
        let all: Vec<_> = file
            .iter()
            .flat_map(|file| file.outline.symbols())
            .collect();
        // A file that does not fit opens the next page, and is thinned only if it fills that too.
        let is_first = page.seen() == offset.unwrap_or(0);
        let room = if is_first {
            out.room().saturating_sub(out.size_of(&listing) + 200)
        } else {
            usize::MAX
        };
        listing.symbols = outermost(all.clone(), room, out);
        if page.offer(out, &listing) && listing.symbols.len() < all.len() {
            let (shown, all) = (listing.symbols.len(), counted(all.len(), "symbol"));
            out.cut(phrase![
                format!(
                    "{shown} of {all}; for all, read {} with ",
                    shell_word(&place.to_string())
                ),
                flag("outline")
            ]);
        }
    }
    page.close(out);
}

/// The `symbols` that fit in `room`: outer ones before inner ones, and then earlier before later.
fn outermost<'o>(mut symbols: Vec<&'o Symbol>, mut room: usize, out: &Output) -> Vec<&'o Symbol> {
    let mut by_depth: Vec<_> = symbols
        .iter()
        .enumerate()
        .map(|(index, symbol)| (symbol.depth, index))
        .collect();
    by_depth.sort_unstable();
    let overflows = |&(_, index): &(usize, usize)| {
        room.checked_sub(out.size_of(symbols[index]) + 1)
            .map(|left| room = left)
            .is_none()
    };
    if let Some(first_dropped) = by_depth.into_iter().find(overflows) {
        symbols = symbols
            .into_iter()
            .enumerate()
            .filter(|(index, symbol)| (symbol.depth, *index) < first_dropped)
            .map(|(_, symbol)| symbol)
            .collect();
    }
    symbols
}

/// The outline that ends a cut source file.
#[derive(Serialize)]
pub struct Remainder<'o> {
    symbols: Vec<&'o Symbol>,
    total: usize,
}

impl<'o> Remainder<'o> {
    /// The outline for a cut, where one is worth its time and its room.
    pub fn outline(source: &Source, out: &Output) -> Option<Outline> {
        const LARGEST_SOURCE: u64 = 2 << 20;
        const SMALLEST_ROOM: usize = 1200;
        let is_worthwhile =
            out.room() >= SMALLEST_ROOM && source.size()? <= LARGEST_SOURCE && source.has_outline();
        is_worthwhile.then(|| source.outline(source.path()).ok())?
    }

    /// The symbols within `spans` that fit in `room`; `None` if there are none.
    pub fn of(outline: &'o Outline, spans: &Spans, room: usize, out: &Output) -> Option<Self> {
        const TITLE: usize = 64;
        let all = named_within(outline, spans);
        let (total, symbols) = (all.len(), outermost(all, room.saturating_sub(TITLE), out));
        (!symbols.is_empty()).then_some(Self { symbols, total })
    }
}

impl Render for Remainder<'_> {
    fn render(&self, text: &mut Text) {
        match (self.symbols.len(), self.total) {
            (shown, total) if shown < total => text.styled(
                style::FAINT,
                format_args!("--- outline of the rest, {shown} of {total} symbols"),
            ),
            _ => text.styled(style::FAINT, "--- outline of the rest"),
        };
        text.newline();
        self.symbols.iter().for_each(|symbol| symbol.render(text));
    }
}

#[derive(Serialize)]
struct Listing<'a> {
    path: Name<'a>,
    kind: &'static str,
    total_lines: Option<u64>,
    tag: Option<Tag>,
    symbols: Vec<&'a Symbol>,
}

impl<'a> Listing<'a> {
    fn new(path: Name<'a>, survey: Option<Survey>) -> Self {
        let (total_lines, tag) = survey.map(|survey| (survey.lines, survey.tag)).unzip();
        Self {
            path,
            kind: "text",
            total_lines,
            tag,
            symbols: Vec::new(),
        }
    }
}

impl Render for Listing<'_> {
    fn render(&self, text: &mut Text) {
        text.name(style::PATH, self.path);
        if let Some((lines, tag)) = self.total_lines.zip(self.tag) {
            let extent = if self.symbols.is_empty() {
                "no symbols in"
            } else {
                "outline of"
            };
            text.styled(
                style::FAINT,
                format_args!(" {extent} {} tag:{tag}", counted(lines, "line")),
            );
        }
        text.newline();
        self.symbols.iter().for_each(|symbol| symbol.render(text));
    }
}

impl Render for Symbol {
    fn render(&self, text: &mut Text) {
        text.styled(
            style::LINE_NUMBER,
            format_args!("{}-{}", self.start_line, self.end_line),
        );
        text.plain(format_args!("\t{:1$}", "", 2 * self.depth))
            .content(&self.signature)
            .newline();
    }
}
