//! A run of numbered lines under its header.

use std::borrow::Cow;

use serde::Serialize;

use super::outline::RestOutline;
use super::text_file::TextFile;
use crate::content::text::Tag;
use crate::name::Name;
use crate::output::{Render, Text, style};
use crate::tools::numbered::{SourceColours, write_numbered};

/// What is said of some lines before they are shown.
#[derive(Clone, Copy, Serialize)]
pub struct LinesHeader<'a> {
    path: Name<'a>,
    kind: &'static str,
    pub start_line: i64,
    total_lines: Option<u64>,
    tag: Option<Tag>,
    encoding: &'a str,
    /// The last line, if it is known before the lines are. JSON has it after them.
    #[serde(skip)]
    pub end_line: Option<i64>,
    #[serde(skip)]
    traits: &'a [String],
}

/// Lines that are held whole.
#[derive(Serialize)]
pub struct LinesExcerpt<'a> {
    #[serde(flatten)]
    pub header: LinesHeader<'a>,
    pub end_line: i64,
    pub content: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rest: Option<RestOutline<'a>>,
    #[serde(skip)]
    pub colours: Option<&'a SourceColours>,
}

impl<'a> LinesHeader<'a> {
    pub fn new(path: Name<'a>, file: &'a TextFile) -> Self {
        Self {
            path,
            kind: file.kind(),
            start_line: 1,
            total_lines: file.total_lines,
            tag: file.tag,
            encoding: &file.encoding,
            end_line: None,
            traits: &file.traits,
        }
    }

    fn facts(&self) -> String {
        let mut facts = match (self.start_line, self.end_line) {
            _ if self.total_lines == Some(0) => "empty".to_owned(),
            (start, Some(end)) if end < start => "no lines".to_owned(),
            (start @ ..0, end) => format!("{start} to {} from the end", end.unwrap_or(-1)),
            (start, Some(end)) => format!("{start}-{end}"),
            (start, None) => format!("{start}-"),
        };
        if let Some(total @ 1..) = self.total_lines {
            facts += &format!(" of {total}");
        }
        if let Some(tag) = self.tag {
            facts += &format!(" tag:{tag}");
        }
        if !self.traits.is_empty() {
            facts += &format!(" ({})", self.traits.join(", "));
        }
        facts
    }
}

impl Render for LinesHeader<'_> {
    fn render(&self, text: &mut Text) {
        text.name(style::PATH, self.path)
            .styled(style::FAINT, format_args!(" {}", self.facts()))
            .newline();
    }
}

impl Render for LinesExcerpt<'_> {
    fn render(&self, text: &mut Text) {
        let header = LinesHeader {
            end_line: Some(self.end_line),
            ..self.header
        };
        header.render(text);
        // A last line with no ending may have none of the wanted columns, and is a line all the same.
        let lines = self.content.lines().chain([""]);
        for (number, line) in (header.start_line..=self.end_line).zip(lines) {
            write_numbered(text, number, line, self.colours);
        }
        if let Some(rest) = &self.rest {
            rest.render(text);
        }
    }
}
