//! A run of numbered lines under its header.

use serde::Serialize;

use super::outline::Remainder;
use crate::content::lines::{Survey, without_ending};
use crate::content::text::{Form, Tag};
use crate::output::{Name, Render, Text, style};

#[derive(Clone, Copy, Serialize)]
pub struct Header<'a> {
    path: Name<'a>,
    kind: &'static str,
    pub start_line: i64,
    total_lines: Option<u64>,
    tag: Option<Tag>,
    encoding: Lowercase,
    /// The last line, if it is known before the lines are.
    #[serde(skip)]
    end_line: Option<i64>,
    #[serde(skip)]
    form: Form,
    #[serde(skip)]
    survey: Option<Survey>,
}

#[derive(Clone, Copy)]
struct Lowercase(&'static str);

impl Serialize for Lowercase {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0.to_ascii_lowercase())
    }
}

impl<'a> Header<'a> {
    pub fn new(path: Name<'a>, form: Form, survey: Option<Survey>) -> Self {
        let (total_lines, tag) = survey.map(|survey| (survey.lines, survey.tag)).unzip();
        let encoding = Lowercase(form.encoding.name());
        Self {
            path,
            kind: "text",
            start_line: 1,
            end_line: None,
            total_lines,
            tag,
            encoding,
            form,
            survey,
        }
    }

    #[must_use]
    pub fn ending_at(self, end_line: Option<i64>) -> Self {
        Self { end_line, ..self }
    }

    /// What a reader cannot see in the lines.
    fn unseen(&self) -> Vec<String> {
        let (lf, crlf) = self.survey.map_or((false, false), |survey| {
            (survey.lf_endings > 0, survey.crlf_endings > 0)
        });
        let traits = [
            (crlf && !lf, "crlf"),
            (crlf && lf, "mixed line endings"),
            (!self.form.is_utf8(), self.encoding.0),
            (self.form.bom > 0, "bom"),
            (
                self.survey
                    .is_some_and(|survey| survey.lacks_final_newline()),
                "no final newline",
            ),
        ];
        traits
            .into_iter()
            .filter(|(holds, _)| *holds)
            .map(|(_, name)| name.to_ascii_lowercase())
            .collect()
    }
}

impl Render for Header<'_> {
    fn render(&self, text: &mut Text) {
        text.name(style::PATH, self.path)
            .painted(style::FAINT, |text| {
                match (self.start_line, self.end_line) {
                    _ if self.total_lines == Some(0) => text.plain(" empty"),
                    (start, Some(end)) if end < start => text.plain(" no lines"),
                    (start @ ..0, end) => text.plain(format_args!(
                        " {start} to {} from the end",
                        end.unwrap_or(-1)
                    )),
                    (start, Some(end)) => text.plain(format_args!(" {start}-{end}")),
                    (start, None) => text.plain(format_args!(" {start}-")),
                };
                if let Some(total @ 1..) = self.total_lines {
                    text.plain(format_args!(" of {total}"));
                }
                if let Some(tag) = self.tag {
                    text.plain(format_args!(" tag:{tag}"));
                }
                let unseen = self.unseen();
                if unseen.is_empty() {
                    text
                } else {
                    text.plain(format_args!(" ({})", unseen.join(", ")))
                }
            });
        text.newline();
    }
}

#[derive(Serialize)]
pub struct Excerpt<'a> {
    #[serde(flatten)]
    pub header: Header<'a>,
    pub end_line: i64,
    pub content: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rest: Option<Remainder<'a>>,
}

impl Render for Excerpt<'_> {
    fn render(&self, text: &mut Text) {
        self.header.ending_at(Some(self.end_line)).render(text);
        render_lines(text, self.header.start_line, self.content);
        self.rest.iter().for_each(|rest| rest.render(text));
    }
}

pub fn render_lines(text: &mut Text, first: i64, content: &str) {
    for (number, line) in (first..).zip(content.split_inclusive('\n')) {
        text.number(style::LINE_NUMBER, number)
            .raw(b"\t")
            .content(without_ending(line.as_bytes()))
            .newline();
    }
}
