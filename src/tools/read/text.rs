//! Showing the selected lines of a text file, as far as they fit.

use std::borrow::Cow;

use bstr::ByteSlice;

use super::cursor::{Decoding, LineCursor};
use super::excerpt::{LinesExcerpt, LinesHeader};
use super::outline::RestOutline;
use super::rows::{SAMPLE_ROWS, SAMPLE_WIDTH};
use super::select::LineSelection;
use super::text_file::TextFile;
use super::view::{Unshown, View};
use super::window::{ColumnWindow, LINE_WIDTH, cut_mark};
use crate::content::lines::without_ending;
use crate::content::span::Span;
use crate::content::text::{ends_lines_in_cr, not_valid};
use crate::error::Result;
use crate::name::Name;
use crate::output::Output;
use crate::phrase;
use crate::phrase::{arg, counted};
use crate::tools::numbered::{SourceColours, write_number, write_numbered};

/// However little room there is, a first line shows this many characters.
const SHORTEST_LINE: usize = 8;

/// With less room than this, an outline of the rest would crowd out the lines.
const SMALLEST_ROOM_FOR_OUTLINE: usize = 1200;

/// Shows one selection of one file.
pub struct TextReader<'a> {
    path: Name<'a>,
    file: &'a TextFile,
    view: View,
    cursor: LineCursor<'a>,
    /// The caller asked for the file, and not for any part of it.
    is_whole: bool,
    has_shown_lines: bool,
    /// The most characters that are shown of a line.
    width: u64,
    window: ColumnWindow,
    shortened: Vec<ShortenedLine>,
    is_malformed: bool,
}

/// A line that lost its end.
#[derive(Clone, Copy)]
struct ShortenedLine {
    position: u64,
    shown: u64,
    omitted: u64,
}

/// Where in its line a piece of text lies.
#[derive(Clone, Copy)]
struct PiecePlace {
    starts_line: bool,
    ends_line: bool,
}

/// The lines of a span that might fit.
#[derive(Default)]
struct LoadedLines {
    text: String,
    /// Where each line ends in `text`.
    ends: Vec<usize>,
}

impl LoadedLines {
    fn first(&self, count: usize) -> &str {
        &self.text[..self.ends[..count].last().copied().unwrap_or(0)]
    }
}

impl<'a> TextReader<'a> {
    pub fn new(
        path: Name<'a>,
        file: &'a TextFile,
        selection: &LineSelection,
        view: View,
    ) -> Result<Self> {
        Ok(Self {
            path,
            file,
            view,
            cursor: LineCursor::new(path, file, selection, view, Decoding::Utf8)?,
            is_whole: selection.is_whole_in(view),
            has_shown_lines: false,
            width: LINE_WIDTH,
            window: ColumnWindow::default(),
            shortened: Vec::new(),
            is_malformed: file.is_malformed,
        })
    }

    /// Adds one item to the open list for each span.
    pub fn show(mut self, out: &mut Output) -> Result<Option<Unshown>> {
        if out.settings().no_limit || self.view.raw || self.view.columns.is_some() {
            // No more characters can be shown than there are bytes of room.
            self.width = out.room().max(SHORTEST_LINE) as u64;
        }
        let unshown = self.show_spans(out);
        self.add_notices(out);
        unshown
    }

    fn show_spans(&mut self, out: &mut Output) -> Result<Option<Unshown>> {
        if self.cursor.spans.is_empty() {
            // A header with no lines leaves nothing to go on with, whether or not it fits.
            let _ = out.push(&self.excerpt(1, 0, "".into(), None));
        }
        for span in self.cursor.spans.clone().iter() {
            self.cursor.seek(span)?;
            if self.cursor.is_at_limit() {
                return self.cursor.unread(span);
            }
            let unshown = if out.settings().budget.is_some() {
                self.show_what_fits(span, out)?
            } else {
                self.stream(span, out)?
            };
            if unshown.is_some() {
                return Ok(unshown);
            }
        }
        Ok(None)
    }

    /// Shows all of `span`, holding only a piece of a line at a time.
    fn stream(&mut self, span: Span, out: &mut Output) -> Result<Option<Unshown>> {
        let mut header = LinesHeader::new(self.path, self.file);
        header.start_line = self.cursor.number(span.first);
        header.end_line = self
            .cursor
            .expected_end(span)
            .map(|last| self.cursor.number(last));
        out.begin_long_item(&header, "content");
        let outcome = self.stream_content(span, out);
        out.end_long_item("end_line", self.cursor.number(self.cursor.position() - 1));
        outcome?;
        self.cursor.unread(span)
    }

    fn stream_content(&mut self, span: Span, out: &mut Output) -> Result<()> {
        let colours = self.colours(out);
        let mut piece = String::new();
        while !out.is_closed() {
            let number = self.cursor.number(self.cursor.position());
            piece.clear();
            let Some(place) = self.read_piece(span, &mut piece)? else {
                break;
            };
            let body = &piece[..without_ending(piece.as_bytes()).len()];
            out.extend_long_item(&piece, |text| {
                if place.starts_line && place.ends_line {
                    return write_numbered(text, number, body, colours);
                }
                if place.starts_line {
                    write_number(text, number);
                }
                text.content(body);
                if place.ends_line {
                    text.newline();
                }
            });
        }
        Ok(())
    }

    fn show_what_fits(&mut self, span: Span, out: &mut Output) -> Result<Option<Unshown>> {
        let loaded = self.load(span, out.room())?;
        let available = loaded.ends.len();
        let colours = self.colours(out);
        let lines = |count| self.excerpt(span.first, count, loaded.first(count).into(), colours);
        let mut count = out.most_that_fit(available, lines);
        if count < available
            && let Some(sample_lines) = self.sample_of_table(out)
        {
            self.start_again_for_sample(sample_lines)?;
            return self.show_what_fits(span, out);
        }
        let mut excerpt = lines(count);
        if count == 0 && available > 0 {
            // Only the very first line is shown in part: any other opens the next page.
            if self.has_shown_lines {
                self.shortened.retain(|line| line.position < span.first);
                return Ok(Some(self.cursor.unshown_from(span.first)));
            }
            count = 1;
            excerpt = self.part_of_line(span.first, loaded.first(1), out);
        } else if count < available
            && !self.view.raw
            && let Some((fewer, rest)) = self.with_outline(span.first, count, lines, out)
        {
            count = fewer;
            excerpt = lines(count);
            excerpt.rest = Some(rest);
        }
        if !out.push(&excerpt) {
            count = 0;
        }
        let end = span.first + count as u64;
        self.has_shown_lines = true;
        self.shortened.retain(|line| line.position < end);
        if count < available {
            return Ok(Some(self.cursor.unshown_from(end)));
        }
        self.cursor.unread(span)
    }

    /// Reads lines of `span` until they take more than `room`.
    fn load(&mut self, span: Span, room: usize) -> Result<LoadedLines> {
        let mut loaded = LoadedLines::default();
        while let Some(place) = self.read_piece(span, &mut loaded.text)? {
            if place.ends_line {
                loaded.ends.push(loaded.text.len());
                if loaded.text.len() > room {
                    break;
                }
            }
        }
        Ok(loaded)
    }

    /// Adds to `content` what is shown of the next piece, with the line's ending if it has that.
    fn read_piece(&mut self, span: Span, content: &mut String) -> Result<Option<PiecePlace>> {
        let Some(piece) = self.cursor.next_piece(span)? else {
            return Ok(None);
        };
        if piece.starts_line {
            self.window = ColumnWindow::new(self.view.columns.unwrap_or(Span::ALL), self.width);
        }
        let (body, ending) = piece.bytes.split_at(without_ending(piece.bytes).len());
        let text = body.to_str_lossy();
        self.is_malformed |= matches!(text, Cow::Owned(_));
        content.push_str(self.window.clip(&text));
        if piece.ends_line && self.window.omitted > 0 {
            content.push_str(&cut_mark(self.window.omitted));
            self.shortened.push(ShortenedLine {
                position: piece.position,
                shown: self.width,
                omitted: self.window.omitted,
            });
        }
        content.push_str(&ending.to_str_lossy());
        Ok(Some(PiecePlace {
            starts_line: piece.starts_line,
            ends_line: piece.ends_line,
        }))
    }

    fn colours(&self, out: &Output) -> Option<&'a SourceColours> {
        match self.view.columns {
            None if !out.is_json() => self.file.colours(out.settings()),
            _ => None,
        }
    }

    /// `content` as `count` lines from the position `first` on.
    fn excerpt<'c>(
        &self,
        first: u64,
        count: usize,
        content: Cow<'c, str>,
        colours: Option<&'a SourceColours>,
    ) -> LinesExcerpt<'c>
    where
        'a: 'c,
    {
        let mut header = LinesHeader::new(self.path, self.file);
        header.start_line = self.cursor.number(first);
        LinesExcerpt {
            header,
            end_line: header.start_line + count as i64 - 1,
            content,
            rest: None,
            colours,
        }
    }

    /// As much as fits of the first line of the page, which was loaded as `line`.
    fn part_of_line(&mut self, position: u64, line: &str, out: &Output) -> LinesExcerpt<'a> {
        let (mut body, ending) = line.split_at(without_ending(line.as_bytes()).len());
        let mut omitted_before = 0;
        if let Some(shortened) = self
            .shortened
            .first()
            .filter(|line| line.position == position)
        {
            omitted_before = shortened.omitted;
            body = &body[..body.len() - cut_mark(omitted_before).len()];
        }
        let characters: Vec<char> = body.chars().collect();
        let omitted = |shown: usize| omitted_before + (characters.len() - shown) as u64;
        let part = |shown: usize| {
            let mut content = String::from_iter(&characters[..shown]);
            if omitted(shown) > 0 {
                content += &cut_mark(omitted(shown));
            }
            self.excerpt(position, 1, (content + ending).into(), None)
        };
        let fitting = out.most_that_fit(characters.len(), part);
        let shown = fitting.max(SHORTEST_LINE).min(characters.len());
        let excerpt = part(shown);
        self.shortened.clear();
        if omitted(shown) > 0 {
            self.shortened.push(ShortenedLine {
                position,
                shown: shown as u64,
                omitted: omitted(shown),
            });
        }
        excerpt
    }

    /// The lines to show of a table of data that was asked for whole and does not fit.
    fn sample_of_table(&self, out: &mut Output) -> Option<u64> {
        if !self.is_whole || self.view.raw || out.settings().no_limit {
            return None;
        }
        let rows = self.file.rows()?;
        if rows.count.is_some_and(|count| count <= SAMPLE_ROWS) {
            return None;
        }
        // The header has the number of lines already.
        if let Some(count) = rows
            .count
            .filter(|count| Some(*count) != self.file.total_lines)
        {
            out.note(format!("{} has {}", self.path, counted(count, "row")));
        }
        Some(rows.sample_lines)
    }

    /// Goes back to the start of the file, to read only its first `lines`, each cut short.
    fn start_again_for_sample(&mut self, lines: u64) -> Result<()> {
        self.view.limit = Some(lines);
        let all = LineSelection::all();
        self.cursor = LineCursor::new(self.path, self.file, &all, self.view, Decoding::Utf8)?;
        if self.view.columns.is_none() {
            self.width = SAMPLE_WIDTH;
        }
        self.is_whole = false;
        self.shortened.clear();
        Ok(())
    }

    /// Gives up the last of the `count` lines that fit for an outline of what follows them, which
    /// takes up to a quarter of the room. Returns how many lines stay, and the outline.
    fn with_outline<'c>(
        &self,
        first: u64,
        count: usize,
        lines: impl Fn(usize) -> LinesExcerpt<'c>,
        out: &mut Output,
    ) -> Option<(usize, RestOutline<'a>)>
    where
        'a: 'c,
    {
        if out.room() < SMALLEST_ROOM_FOR_OUTLINE {
            return None;
        }
        let outline = self.file.outline()?;
        let rest_after = |count: usize, most_symbols| {
            let left = self.cursor.spans.from(first + count as u64);
            RestOutline::of(outline, &left, most_symbols)
        };
        let most_symbols = out.in_fraction(4, |out| {
            let all = outline.all().len().min(out.room());
            out.most_that_fit(all, |symbols| rest_after(count / 2, symbols))
        });
        let fewer = out.most_that_fit(count, |count| LinesExcerpt {
            rest: Some(rest_after(count, most_symbols)),
            ..lines(count)
        });
        let rest = rest_after(fewer, most_symbols);
        if fewer == 0 || rest.is_empty() {
            return None;
        }
        Some((fewer, rest))
    }

    fn add_notices(&self, out: &mut Output) {
        let path = self.path;
        if self.is_malformed {
            out.note(not_valid(path, self.file.source.form.encoding));
        }
        if self.file.source.line_end == b'\r' {
            out.note(ends_lines_in_cr(path));
        }
        let Some((first, others)) = self.shortened.split_first() else {
            return;
        };
        let mut lines = format!("{path}:{}", self.cursor.number(first.position));
        if !others.is_empty() {
            lines += &format!(" and {}", counted(others.len(), "other"));
        }
        let column = self.view.columns.map_or(1, |columns| columns.first) + first.shown;
        let more = Span {
            first: column,
            last: column + 10 * LINE_WIDTH - 1,
        };
        out.cut(phrase![
            format!("long line cut at {lines}; "),
            arg("columns", more),
            " for more"
        ]);
    }
}
