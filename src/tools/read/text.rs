//! Showing the selected lines of a text file, as far as they fit.

use std::io::{self, BufRead};

use bstr::ByteSlice;

use super::cursor::Cursor;
use super::excerpt::{Excerpt, Header, render_lines};
use super::outline::Remainder;
use super::select::Selection;
use super::view::{Unit, Unshown, View};
use crate::content::lines::{Source, Survey, without_ending};
use crate::content::span::Span;
use crate::content::syntax::Outline;
use crate::content::text::not_valid;
use crate::error::{About, Code, Error, Result};
use crate::output::{Name, Output};
use crate::phrase;
use crate::phrase::{arg, counted};

/// The characters shown of one line.
const LINE_WIDTH: u64 = 2000;

/// How much of an unbounded excerpt is held at a time.
const PIECE: usize = 64 * 1024;

pub struct TextReader<'a> {
    path: Name<'a>,
    source: &'a Source,
    survey: Option<Survey>,
    view: View,
    cursor: Cursor<'a>,
    lines_left: u64,
    /// The line that `PATH:LINE` names.
    named_line: Option<u64>,
    /// The lines that lost their end, and the column after the last shown of the first.
    shortened: Option<(i64, u64, usize)>,
    malformed: bool,
}

impl<'a> TextReader<'a> {
    pub fn new(
        path: Name<'a>,
        source: &'a Source,
        selection: &Selection,
        view: View,
        as_bytes: bool,
    ) -> Result<Self> {
        let survey = Survey::of(source).about(path)?;
        let total = survey.map(|survey| survey.lines);
        let open = |offset| {
            if as_bytes {
                source.bytes_from(offset)
            } else {
                source.text_from(offset)
            }
        };
        let mut cursor = Cursor::new(source, selection, total, open).about(path)?;
        if let (&Selection::Around(line), Some(total)) = (selection, total)
            && line > total.max(1)
        {
            return Err(past_end(path, line, total));
        }
        if let Some(offset) = view.offset {
            cursor.spans = cursor.spans.from(cursor.position(offset, total));
        }
        let malformed = survey.is_some_and(|survey| survey.malformed);
        Ok(Self {
            path,
            source,
            survey,
            view,
            cursor,
            lines_left: view.limit.unwrap_or(u64::MAX),
            named_line: if let Selection::Around(line) = selection {
                Some(*line)
            } else {
                None
            },
            shortened: None,
            malformed,
        })
    }

    /// Adds one item to the open list for each span.
    pub fn show(mut self, out: &mut Output) -> Result<Option<Unshown>> {
        let mut header = Header::new(self.path, self.source.form, self.survey);
        if self.cursor.spans.is_empty() {
            let _ = out.push(&Excerpt {
                header,
                end_line: 0,
                content: "",
                rest: None,
            });
        }
        let unshown = self.each_span(|this, span| {
            header.start_line = this.cursor.number(span.first);
            if out.settings().budget.is_some() {
                this.show_what_fits(header, span, out)
            } else {
                this.stream(header, span, out)
            }
        });
        self.add_notices(out);
        unshown
    }

    /// Writes the lines as they are stored. The reader must have been opened on bytes, unless they are UTF-16.
    pub fn write_raw(mut self, out: &mut Output) -> Result<Option<Unshown>> {
        let (mut line, source, mut is_first) = (Vec::new(), self.source, true);
        self.each_span(|this, span| {
            if span.first == 1 && source.form.is_utf16() && this.cursor.from_end.is_none() {
                out.text(|text| _ = text.raw(&source.start()[..source.form.bom]));
            }
            while this.lines_left > 0
                && !out.is_closed()
                && this.cursor.read_line(span, &mut line)?
            {
                if source.form.is_utf16() {
                    line = source.form.to_utf16(&line.to_str_lossy());
                }
                if line.len() > out.room() {
                    if is_first {
                        out.fail(
                            Code::TooLarge
                                .error(format!("{}: the line does not fit the budget", this.path)),
                        );
                        return Ok(None);
                    }
                    return Ok(Some(this.cursor.next - 1));
                }
                (this.lines_left, is_first) = (this.lines_left - 1, false);
                out.text(|text| _ = text.raw(&line));
            }
            this.first_unread(span)
        })
    }

    /// Runs `show` at the start of each span, until it returns the position of a line that it left out.
    fn each_span(
        &mut self,
        mut show: impl FnMut(&mut Self, Span) -> io::Result<Option<u64>>,
    ) -> Result<Option<Unshown>> {
        for span in self.cursor.spans.clone().iter() {
            if !self.cursor.seek(span.first).about(self.path)? && span.first > 1 {
                return Err(past_end(
                    self.path,
                    self.named_line.unwrap_or(span.first),
                    self.cursor.next - 1,
                ));
            }
            if let Some(position) = if self.lines_left == 0 {
                self.first_unread(span)
            } else {
                show(self, span)
            }
            .about(self.path)?
            {
                let (offset, spans) = (
                    self.cursor.number(position),
                    self.cursor.spans.from(position),
                );
                return Ok(Some(Unshown {
                    offset,
                    spans,
                    total: self.survey.map(|survey| survey.lines),
                    unit: Unit::Line,
                    skip: 0,
                }));
            }
        }
        Ok(None)
    }

    fn first_unread(&mut self, span: Span) -> io::Result<Option<u64>> {
        Ok((self.cursor.next <= span.last && self.cursor.has_more()?).then_some(self.cursor.next))
    }

    fn show_what_fits(
        &mut self,
        header: Header,
        span: Span,
        out: &mut Output,
    ) -> io::Result<Option<u64>> {
        let widest = Excerpt {
            header,
            end_line: header.start_line.saturating_add(999_999),
            content: "",
            rest: None,
        };
        let mut room = out.room().saturating_sub(out.size_of(&widest));
        let (mut content, mut line, mut count, mut overflow) = (String::new(), Vec::new(), 0, None);
        while self.lines_left > 0 && overflow.is_none() && self.cursor.read_line(span, &mut line)? {
            let (start, position, shortened) =
                (content.len(), self.cursor.next - 1, self.shortened);
            let margin = out.margin(self.cursor.number(position));
            self.add_line(&line, self.width(out), &mut content);
            let mut cost = margin + out.cost(&content[start..]);
            if cost > room {
                // Only the first line is shown in part: any other opens the next page.
                let fitting = out
                    .fit(&content[start..], room.saturating_sub(margin + 32))
                    .chars()
                    .count();
                content.truncate(start);
                self.shortened = shortened;
                if count > 0 {
                    overflow = Some(position);
                    continue;
                }
                self.add_line(&line, fitting.max(8) as u64, &mut content);
                cost = room;
            }
            (room, count, self.lines_left) = (room - cost, count + 1, self.lines_left - 1);
        }
        let mut excerpt = Excerpt {
            header,
            end_line: header.start_line + count - 1,
            content: &content,
            rest: None,
        };
        let outline = overflow
            .filter(|_| !self.view.raw)
            .and_then(|_| Remainder::outline(self.source, out));
        if let Some(outline) = &outline {
            overflow = Some(self.end_with_outline(&mut excerpt, outline, room, out));
        }
        if !out.push(&excerpt) {
            return Ok(Some(span.first));
        }
        overflow.map_or_else(|| self.first_unread(span), |position| Ok(Some(position)))
    }

    /// Gives up the last lines of a cut excerpt, which has `spare` bytes left, for an outline of what follows.
    /// Returns the first line that is now left out.
    fn end_with_outline<'e>(
        &mut self,
        excerpt: &mut Excerpt<'e>,
        outline: &'e Outline,
        mut spare: usize,
        out: &Output,
    ) -> u64 {
        let rest_after = |line: i64, room| {
            Remainder::of(outline, &self.cursor.spans.from(line as u64 + 1), room, out)
        };
        // The lines given up may hold definitions too, so the need is asked again after each step.
        while let Some(need) = rest_after(excerpt.end_line, out.room() / 4)
            .map(|rest| out.size_of(&rest) + 72)
            .filter(|need| *need > spare)
        {
            if excerpt.end_line == excerpt.header.start_line {
                break;
            }
            while spare < need && excerpt.end_line > excerpt.header.start_line {
                let last = excerpt
                    .content
                    .split_inclusive('\n')
                    .next_back()
                    .unwrap_or_default();
                spare += out.margin(excerpt.end_line) + out.cost(last);
                excerpt.content = &excerpt.content[..excerpt.content.len() - last.len()];
                excerpt.end_line -= 1;
            }
        }
        excerpt.rest = rest_after(excerpt.end_line, spare.min(out.room() / 4));
        self.shortened
            .take_if(|(line, ..)| *line > excerpt.end_line);
        excerpt.end_line as u64 + 1
    }

    fn stream(&mut self, header: Header, span: Span, out: &mut Output) -> io::Result<Option<u64>> {
        let last = span
            .last
            .min(span.first.saturating_add(self.lines_left - 1));
        let known = self
            .survey
            .map(|survey| survey.lines)
            .or(self.cursor.from_end);
        out.begin_long_item(
            &header.ending_at(known.map(|total| self.cursor.number(total.min(last)))),
            "content",
        );
        let (mut piece, mut line) = (String::new(), Vec::new());
        while !out.is_closed() {
            let first = self.cursor.number(self.cursor.next);
            piece.clear();
            while piece.len() < PIECE && self.cursor.read_line(Span { last, ..span }, &mut line)? {
                self.add_line(&line, self.width(out), &mut piece);
                self.lines_left -= 1;
            }
            if piece.is_empty() {
                break;
            }
            out.extend_long_item(&piece, |text| render_lines(text, first, &piece));
        }
        out.end_long_item("end_line", self.cursor.number(self.cursor.next - 1));
        self.first_unread(span)
    }

    fn width(&self, out: &Output) -> u64 {
        if out.settings().no_limit || self.view.raw || self.view.columns.is_some() {
            u64::MAX
        } else {
            LINE_WIDTH
        }
    }

    /// Adds the wanted columns of the line just read, up to `width` characters, with its ending.
    fn add_line(&mut self, line: &[u8], width: u64, content: &mut String) {
        let (body, ending) = line.split_at(without_ending(line).len());
        let columns = self.view.columns.unwrap_or(Span::ALL);
        let wanted = first_chars(
            &body[first_chars(body, columns.first - 1).len()..],
            columns.last - (columns.first - 1),
        );
        let shown = first_chars(wanted, width);
        let text = shown.to_str_lossy();
        self.malformed |= matches!(text, std::borrow::Cow::Owned(_));
        content.push_str(&text);
        if shown.len() < wanted.len() {
            content.push_str(&format!(
                "…[+{} chars]",
                wanted[shown.len()..].chars().count()
            ));
            let first = (
                self.cursor.number(self.cursor.next - 1),
                columns.first + width,
                0,
            );
            self.shortened.get_or_insert(first).2 += 1;
        }
        content.push_str(&ending.to_str_lossy());
    }

    fn add_notices(&self, out: &mut Output) {
        let path = self.path;
        if self.malformed {
            out.note(not_valid(path, self.source.form.encoding));
        }
        if let Some((line, column, count)) = self.shortened {
            let others = if count > 1 {
                format!(" and {}", counted(count - 1, "other"))
            } else {
                String::new()
            };
            let columns = arg(
                "columns",
                Span {
                    first: column,
                    last: column + 10 * LINE_WIDTH - 1,
                },
            );
            out.cut(phrase![
                format!("long line cut at {path}:{line}{others}; "),
                columns,
                " for more"
            ]);
        }
    }
}

/// Copies a whole file, without regard for lines.
pub fn copy_raw(source: &Source, out: &mut Output) -> io::Result<()> {
    let mut bytes = source.bytes_from(0);
    loop {
        let chunk = bytes.fill_buf()?;
        if chunk.is_empty() || out.is_closed() {
            return Ok(());
        }
        let length = chunk.len();
        out.text(|text| _ = text.raw(chunk));
        bytes.consume(length);
    }
}

fn first_chars(text: &[u8], count: u64) -> &[u8] {
    if text.len() as u64 <= count {
        return text;
    }
    &text[..text
        .char_indices()
        .nth(count as usize)
        .map_or(text.len(), |(start, _, _)| start)]
}

fn past_end(path: Name, line: u64, total: u64) -> Error {
    Code::OutOfRange
        .error(format!(
            "{path} has {}, so there is no line {line}",
            counted(total, "line")
        ))
        .detail("total_lines", total)
}
