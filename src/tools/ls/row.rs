//! One line of a listing or a tree, and the folder names that must stand above it.

use bstr::ByteSlice;
use serde::Serialize;

use crate::output::{Name, Output, Page, Render, Text, style, units};
use crate::phrase::counted;
use crate::tools::listed::Listed;
use crate::tools::sorting::Rank;
use crate::workspace::{Kind, Meta, Place};

#[derive(Debug, Serialize)]
pub struct Row {
    #[serde(flatten)]
    pub listed: Listed,
    /// In a tree, the entries of a folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holds: Option<usize>,
    /// How many of those the tree shows.
    #[serde(skip)]
    pub shown: usize,
    #[serde(skip)]
    pub rank: Rank,
    #[serde(skip)]
    pub depth: usize,
    #[serde(skip)]
    pub start: usize,
    /// Otherwise the row is only there to be counted.
    #[serde(skip)]
    pub is_result: bool,
}

impl Render for Row {
    fn render(&self, text: &mut Text) {
        let listed = &self.listed;
        let details = listed.details.as_deref();
        let meta = details.and_then(|details| details.meta);
        let facts = meta.map(|meta| {
            (
                if meta.kind == Kind::File {
                    units::size(meta.size)
                } else {
                    "-".into()
                },
                units::age(meta.modified()),
            )
        });
        match facts {
            // Padding helps an eye, and only costs a model tokens.
            Some((size, age)) if text.settings().terminal => {
                _ = text.styled(style::FAINT, format_args!("{size:>5} {age:>4}  "))
            }
            Some((size, age)) => _ = text.styled(style::FAINT, format_args!("{size} {age} ")),
            None => {}
        }
        indent(text, self.depth);
        listed.render_as(
            if self.depth == 0 {
                Name(&listed.path)
            } else {
                listed.name()
            },
            text,
        );
        if let Some(target) = details.and_then(|details| details.target.as_ref()) {
            text.plain(" -> ").name(style::PLAIN, Name::of(target));
        }
        let aside = match self.holds {
            _ if listed.ignored => "ignored".to_owned(),
            Some(holds) if self.shown == 0 && holds > 0 => counted(holds, "entry"),
            Some(holds) if self.shown < holds => format!("{} of {holds}", self.shown),
            _ => String::new(),
        };
        if !aside.is_empty() {
            text.styled(style::FAINT, format_args!(" ({aside})"));
        }
        text.newline();
    }
}

fn indent(text: &mut Text, depth: usize) {
    (1..depth).for_each(|_| _ = text.raw(b"  "));
}

/// Remembers the row above, to know which headings and folders the next still needs.
#[derive(Clone)]
pub struct Drawing<'a> {
    starts: &'a [(Place, Meta)],
    start: Option<usize>,
    above: Vec<u8>,
}

impl<'a> Drawing<'a> {
    pub fn new(starts: &'a [(Place, Meta)]) -> Self {
        Self {
            starts,
            start: None,
            above: Vec::new(),
        }
    }

    /// Offers a row to the page, and says whether it was shown.
    pub fn offer(&mut self, row: &Row, page: &mut Page, out: &mut Output) -> bool {
        let shown = page.offer(out, &Placed { row, drawing: self });
        if shown {
            self.start = Some(row.start);
            self.above = [&*row.listed.path, b"/"].concat();
        }
        shown
    }
}

#[derive(Serialize)]
#[serde(transparent)]
struct Placed<'a> {
    row: &'a Row,
    #[serde(skip)]
    drawing: &'a Drawing<'a>,
}

impl Render for Placed<'_> {
    fn render(&self, text: &mut Text) {
        let Self { row, drawing } = *self;
        let same_start = drawing.start == Some(row.start);
        let is_folder = |start: usize| drawing.starts[start].1.kind == Kind::Dir;
        if !same_start
            && drawing
                .start
                .is_some_and(|above| is_folder(above) || is_folder(row.start))
        {
            text.newline();
        }
        if !same_start && drawing.starts.len() > 1 && is_folder(row.start) {
            text.name(style::PATH, drawing.starts[row.start].0.name())
                .plain(":")
                .newline();
        }
        let path = &row.listed.path;
        let folder_ends: Vec<_> = path
            .rfind_iter("/")
            .take(row.depth.saturating_sub(1))
            .collect();
        for (depth, &end) in (1..).zip(folder_ends.iter().rev()) {
            if !(same_start && drawing.above.starts_with(&path[..=end])) {
                indent(text, depth);
                let start = path[..end].rfind_byte(b'/').map_or(0, |slash| slash + 1);
                text.name(style::FOLDER, Name(&path[start..end]))
                    .raw(b"/")
                    .newline();
            }
        }
        row.render(text);
    }
}
