//! Numbered lines of a file, as `read` and `look` show them, in colour where the reader has it.

use std::path::Path;

use owo_colors::Style;

use crate::content::syntax::{Highlight, TextClass, highlights};
use crate::output::{Settings, Text, style};

/// Above this size a file is shown plain, since colour needs all of it parsed.
pub const LARGEST_COLOURED: u64 = 1 << 20;

/// The colours of one file's text.
#[derive(Debug)]
pub struct SourceColours {
    highlights: Vec<Highlight>,
    line_starts: Vec<usize>,
}

impl SourceColours {
    /// `source` is all of the text of the file at `path`. `None`, at no cost, for a reply without colour.
    pub fn of(path: &Path, source: &str, settings: Settings) -> Option<Self> {
        if !settings.color || source.len() as u64 > LARGEST_COLOURED {
            return None;
        }
        let later_starts = memchr::memchr_iter(b'\n', source.as_bytes()).map(|at| at + 1);
        Some(Self {
            highlights: highlights(path, source),
            line_starts: std::iter::once(0).chain(later_starts).collect(),
        })
    }

    /// Writes `line`, which is the start of the line that has this number, or all of it.
    fn paint(&self, text: &mut Text, number: i64, line: &str) {
        let index = usize::try_from(number - 1).unwrap_or(usize::MAX);
        let mut written = 0;
        if let Some(&line_start) = self.line_starts.get(index) {
            let first = self
                .highlights
                .partition_point(|run| run.bytes.end <= line_start);
            for run in &self.highlights[first..] {
                let start = line.floor_char_boundary(run.bytes.start.saturating_sub(line_start));
                let end = line.floor_char_boundary(run.bytes.end - line_start);
                if start == line.len() {
                    break;
                }
                text.content(&line[written..start]);
                text.painted(style_of(run.class), |text| text.content(&line[start..end]));
                written = end;
            }
        }
        text.content(&line[written..]);
    }
}

/// Writes a line's number, a tab, and the line, which has no ending.
pub fn write_numbered(text: &mut Text, number: i64, line: &str, colours: Option<&SourceColours>) {
    write_number(text, number);
    match colours {
        Some(colours) => colours.paint(text, number, line),
        None => _ = text.content(line),
    }
    text.newline();
}

/// Writes what leads a line.
pub fn write_number(text: &mut Text, number: i64) {
    text.number(style::LINE_NUMBER, number).raw(b"\t");
}

fn style_of(class: TextClass) -> Style {
    match class {
        TextClass::Comment => style::FAINT,
        TextClass::String => style::STRING,
        TextClass::Keyword => style::KEYWORD,
        TextClass::Literal | TextClass::Type => style::TYPE,
        TextClass::Name => style::STRONG,
    }
}
