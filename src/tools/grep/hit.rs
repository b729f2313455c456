//! A matching line with its context, and how it is shown.

use std::ops::Range;
use std::sync::Arc;

use bstr::ByteSlice;
use grep::matcher::Matcher;
use grep::regex::RegexMatcher;
use serde::{Serialize, Serializer};

use super::structure::{Scope, ScopeName};
use crate::output::{Name, Render, Text, style};

/// The characters shown of a long line, and how many of them come before the match.
pub const WINDOW: usize = 300;
const LEAD: usize = 100;

#[derive(Debug, Serialize)]
pub struct Hit {
    #[serde(serialize_with = "as_name")]
    pub path: Arc<[u8]>,
    pub line: u64,
    pub text: String,
    pub before: Vec<String>,
    pub after: Vec<String>,
    #[serde(flatten)]
    pub scope: Option<Scope>,
    /// The column at which `text` starts, if the line was too long to show whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<usize>,
    /// The text is withheld.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub secret: bool,
    /// The file is binary, so there is no text.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub binary: bool,
    /// The first line of the context that was too long to show whole.
    #[serde(skip)]
    pub context_cut: Option<u64>,
    /// The line is not valid UTF-8.
    #[serde(skip)]
    pub malformed: bool,
}

fn as_name<S: Serializer>(path: &Arc<[u8]>, serializer: S) -> Result<S::Ok, S::Error> {
    Name(path).serialize(serializer)
}

impl Hit {
    /// Drops the farthest context on the longer side, and says whether there was any.
    pub fn shed_context(&mut self) -> bool {
        let (before, after) = (self.before.len(), self.after.len());
        if before > after {
            self.before.drain(..before.div_ceil(8));
        } else {
            self.after.truncate(after - after.div_ceil(8));
        }
        before + after > 0
    }

    /// The heap that the hit owns, roughly.
    pub fn weight(&self) -> usize {
        self.text.len()
            + self
                .before
                .iter()
                .chain(&self.after)
                .map(|line| line.len() + 40)
                .sum::<usize>()
    }
}

/// `line`, or if it is long the part round byte `focus` and the column at which that starts.
pub fn window(line: &[u8], focus: impl FnOnce() -> usize) -> (String, Option<usize>) {
    if line.len() <= WINDOW || line.chars().nth(WINDOW).is_none() {
        return (line.to_str_lossy().into_owned(), None);
    }
    let back_from = |end: usize, count| {
        line[..end]
            .char_indices()
            .rev()
            .take(count)
            .last()
            .map_or(0, |(start, _, _)| start)
    };
    let start = back_from(focus().min(line.len()), LEAD).min(back_from(line.len(), WINDOW));
    let end = line[start..]
        .char_indices()
        .nth(WINDOW)
        .map_or(line.len(), |(at, _, _)| start + at);
    let mark = |cut: bool| if cut { "…" } else { "" };
    let text = [
        mark(start > 0),
        &line[start..end].to_str_lossy(),
        mark(end < line.len()),
    ]
    .concat();
    (text, Some(line[..start].chars().count() + 1))
}

/// The places in `text` that match and are not empty.
pub fn matches_in(matcher: &RegexMatcher, text: &[u8]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    // This matcher has no errors.
    let _ = matcher.find_iter(text, |part| {
        found.extend((!part.is_empty()).then(|| part.start()..part.end()));
        true
    });
    found
}

/// How lines are laid out as text.
#[derive(Clone, Copy)]
pub struct Layout<'a> {
    pub paths: Paths,
    pub numbers: bool,
    pub null: bool,
    pub with_context: bool,
    pub matcher: &'a RegexMatcher,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Paths {
    AsHeadings,
    OnEachLine,
    Never,
}

/// A hit after the one shown before it.
#[derive(Serialize)]
#[serde(transparent)]
pub struct Shown<'a> {
    pub hit: &'a Hit,
    #[serde(skip)]
    pub previous: Option<&'a Hit>,
    #[serde(skip)]
    pub layout: Layout<'a>,
}

impl Render for Shown<'_> {
    fn render(&self, text: &mut Text) {
        let Self {
            hit,
            previous,
            layout,
        } = *self;
        let first = hit.line - hit.before.len() as u64;
        let same_file = previous.filter(|previous| Arc::ptr_eq(&previous.path, &hit.path));
        let adjoins = same_file
            .is_some_and(|previous| previous.line + previous.after.len() as u64 + 1 >= first);
        if same_file.is_none() && layout.paths == Paths::AsHeadings {
            text.raw(if previous.is_some() { b"\n" } else { b"" });
            self.path(text, b"\n");
        } else if layout.with_context && previous.is_some() && !adjoins {
            text.styled(style::FAINT, "--").newline();
        }
        if let Some(scope) = hit
            .scope
            .as_ref()
            .filter(|_| same_file.is_none_or(|previous| previous.scope != hit.scope))
        {
            self.scope(text, scope);
        }
        for (number, line) in (first..).zip(&hit.before) {
            self.margin(text, number, b"-").content(line).newline();
        }
        self.margin(text, hit.line, b":");
        self.matching_line(text).newline();
        for (number, line) in (hit.line + 1..).zip(&hit.after) {
            self.margin(text, number, b"-").content(line).newline();
        }
    }
}

impl Shown<'_> {
    fn path(&self, text: &mut Text, separator: &[u8]) {
        let path = &self.hit.path;
        if self.layout.null {
            text.raw(path).raw(b"\0")
        } else {
            text.name(style::PATH, Name(path)).raw(separator)
        };
    }

    /// `10=Cart.add (10-17)`, after git's `-p`.
    fn scope(&self, text: &mut Text, Scope { name, lines }: &Scope) {
        let name = match name {
            ScopeName::Symbol(name) => name.clone(),
            ScopeName::Cell(number) if self.layout.paths == Paths::AsHeadings => {
                format!("cell {number}")
            }
            // Nobody asked for this line, and a pipe would take it for a match.
            ScopeName::Cell(_) => return,
        };
        let words = format!("{name} ({}-{})", lines.start(), lines.end());
        self.margin(text, *lines.start() as u64, b"=")
            .painted(style::FAINT, |text| text.content(words))
            .newline();
    }

    fn margin<'t, 'b>(
        &self,
        text: &'t mut Text<'b>,
        number: u64,
        separator: &[u8],
    ) -> &'t mut Text<'b> {
        if self.layout.paths == Paths::OnEachLine {
            self.path(text, separator);
        }
        if self.layout.numbers {
            text.number(style::LINE_NUMBER, number).raw(separator)
        } else {
            text
        }
    }

    fn matching_line<'t, 'b>(&self, text: &'t mut Text<'b>) -> &'t mut Text<'b> {
        if self.hit.secret || self.hit.binary {
            return text.styled(
                style::FAINT,
                if self.hit.secret {
                    "[secret]"
                } else {
                    "[binary]"
                },
            );
        }
        let (line, mut written) = (self.hit.text.as_bytes(), 0);
        if text.settings().color {
            for part in matches_in(self.layout.matcher, line) {
                text.content(&line[written..part.start])
                    .painted(style::MATCH, |text| text.content(&line[part.clone()]));
                written = part.end;
            }
        }
        text.content(&line[written..])
    }
}
