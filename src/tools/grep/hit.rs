//! A matching line with its context, and how it is shown.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::request::PathPlacement;
use crate::name::Name;
use crate::output::{Render, Text, style};
use crate::tools::searching::{LineWindow, TextFlaw};

/// A matching line with its context.
#[derive(Debug, Serialize)]
pub struct GrepHit {
    #[serde(serialize_with = "as_name")]
    pub path: Arc<[u8]>,
    pub line: u64,
    #[serde(serialize_with = "as_text")]
    pub text: LineWindow,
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
    pub long_context_line: Option<u64>,
    #[serde(skip)]
    pub flaw: Option<TextFlaw>,
}

/// The part of a file that a hit is in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Scope {
    #[serde(flatten)]
    pub name: ScopeName,
    #[serde(skip)]
    pub lines: Option<RangeInclusive<usize>>,
}

/// A definition, a notebook's cell, or a PDF's page.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ScopeName {
    Symbol(String),
    Cell(usize),
    Page(usize),
}

fn as_name<S: Serializer>(path: &Arc<[u8]>, serializer: S) -> Result<S::Ok, S::Error> {
    Name(path).serialize(serializer)
}

fn as_text<S: Serializer>(window: &LineWindow, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&window.text)
}

impl GrepHit {
    /// Drops the farthest context on the longer side, and says whether there was any.
    pub fn shed_context(&mut self) -> bool {
        let before = self.before.len();
        let after = self.after.len();
        if before > after {
            self.before.drain(..before.div_ceil(8));
        } else {
            self.after.truncate(after - after.div_ceil(8));
        }
        before + after > 0
    }

    /// The heap that the hit owns, roughly.
    pub fn weight(&self) -> usize {
        let context = self.before.iter().chain(&self.after);
        self.text.text.len()
            + context
                .map(|line| line.len() + size_of::<String>())
                .sum::<usize>()
    }

    fn first_line(&self) -> u64 {
        self.line - self.before.len() as u64
    }

    fn last_line(&self) -> u64 {
        self.line + self.after.len() as u64
    }
}

/// How results are laid out as text.
#[derive(Clone, Copy, Debug)]
pub struct GrepLayout {
    pub paths: PathPlacement,
    pub numbers: bool,
    /// A path is ended by NUL.
    pub null: bool,
    /// Runs of lines are parted by `--`.
    pub with_context: bool,
}

/// A hit after the one shown before it.
#[derive(Serialize)]
#[serde(transparent)]
pub struct ShownHit<'a> {
    pub hit: &'a GrepHit,
    #[serde(skip)]
    pub previous: Option<&'a GrepHit>,
    #[serde(skip)]
    pub layout: GrepLayout,
}

impl Render for ShownHit<'_> {
    fn render(&self, text: &mut Text) {
        let hit = self.hit;
        let in_same_file = self
            .previous
            .filter(|previous| Arc::ptr_eq(&previous.path, &hit.path));
        let adjoins =
            in_same_file.is_some_and(|previous| previous.last_line() + 1 >= hit.first_line());
        if in_same_file.is_none() && self.layout.paths == PathPlacement::AsHeadings {
            if self.previous.is_some() {
                text.newline();
            }
            self.path(text, b"\n");
        } else if self.layout.with_context && self.previous.is_some() && !adjoins {
            text.styled(style::FAINT, "--").newline();
        }
        if let Some(scope) = &hit.scope
            && in_same_file.is_none_or(|previous| previous.scope != hit.scope)
        {
            self.scope(text, scope);
        }
        self.context(text, hit.first_line(), &hit.before);
        self.margin(text, hit.line, b":");
        if hit.secret {
            text.styled(style::FAINT, "[secret]");
        } else if hit.binary {
            text.styled(style::FAINT, "[binary]");
        } else {
            hit.text.render(text);
        }
        text.newline();
        self.context(text, hit.line + 1, &hit.after);
    }
}

impl ShownHit<'_> {
    fn path(&self, text: &mut Text, separator: &[u8]) {
        if self.layout.null {
            text.raw(&self.hit.path).raw(b"\0");
        } else {
            text.name(style::PATH, Name(&self.hit.path)).raw(separator);
        }
    }

    /// `10=Cart.add (10-17)`, after git's `-p`.
    fn scope(&self, text: &mut Text, Scope { name, lines }: &Scope) {
        let name = match name {
            ScopeName::Symbol(name) => name.clone(),
            // Nobody asked for this line, and a program would take it for a match.
            _ if self.layout.paths != PathPlacement::AsHeadings => return,
            ScopeName::Cell(number) => format!("cell {number}"),
            ScopeName::Page(number) => format!("page {number}"),
        };
        let words = match lines {
            Some(lines) => {
                self.margin(text, *lines.start() as u64, b"=");
                format!("{name} ({}-{})", lines.start(), lines.end())
            }
            None => format!("--- {name}"),
        };
        text.painted(style::FAINT, |text| text.content(words))
            .newline();
    }

    fn context(&self, text: &mut Text, first: u64, lines: &[String]) {
        for (number, line) in (first..).zip(lines) {
            self.margin(text, number, b"-");
            text.content(line).newline();
        }
    }

    fn margin(&self, text: &mut Text, number: u64, separator: &[u8]) {
        if self.layout.paths == PathPlacement::OnEachLine {
            self.path(text, separator);
        }
        if self.layout.numbers {
            text.number(style::LINE_NUMBER, number).raw(separator);
        }
    }
}
