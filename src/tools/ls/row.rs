//! One line of a listing or a tree, and the folder names that must stand above it.

use bstr::ByteSlice;
use serde::Serialize;

use crate::name::Name;
use crate::output::{Output, Page, Render, Text, style};
use crate::phrase::counted;
use crate::search::ListingStart;
use crate::tools::listed::Listed;
use crate::tools::sorting::SortKey;
use crate::units;
use crate::workspace::{Kind, Meta};

/// An entry, and where it stands in a listing.
#[derive(Clone, Debug, Serialize)]
pub struct ListingRow {
    #[serde(flatten)]
    pub listed: Listed,
    /// In a tree, the entries of a folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holds: Option<usize>,
    /// How many of those the tree shows.
    #[serde(skip)]
    pub shown: usize,
    #[serde(skip)]
    pub key: SortKey,
    #[serde(skip)]
    pub depth: usize,
    /// The index of the start that it was found under.
    #[serde(skip)]
    pub start: usize,
    /// Otherwise the row is only there to be counted.
    #[serde(skip)]
    pub is_result: bool,
}

impl ListingRow {
    /// A file that the call named is shown by its whole path.
    fn write_name(&self, text: &mut Text) {
        let name = if self.depth == 0 {
            Name(&self.listed.path)
        } else {
            self.listed.name()
        };
        self.listed.render_as(name, text);
    }

    /// What follows the name in brackets.
    fn remark(&self) -> Option<String> {
        if self.listed.ignored {
            return Some("ignored".to_owned());
        }
        let holds = self.holds?;
        if self.shown >= holds {
            None
        } else if self.shown == 0 {
            Some(counted(holds, "entry"))
        } else {
            Some(format!("{} of {holds}", self.shown))
        }
    }
}

impl Render for ListingRow {
    fn render(&self, text: &mut Text) {
        let listed = &self.listed;
        if let Some(meta) = listed.meta() {
            write_size_and_age(meta, text);
        }
        indent(text, self.depth);
        self.write_name(text);
        if let Some(target) = listed.target() {
            text.plain(" -> ").name(style::PLAIN, target);
        }
        if let Some(remark) = self.remark() {
            text.styled(style::FAINT, format_args!(" ({remark})"));
        }
        text.newline();
    }
}

fn write_size_and_age(meta: Meta, text: &mut Text) {
    let size = match meta.kind {
        Kind::File => units::size(meta.size),
        _ => "-".to_owned(),
    };
    let age = units::age(meta.modified());
    // Padding helps an eye, and only costs a model tokens.
    if text.settings().terminal {
        text.styled(style::FAINT, format_args!("{size:>5} {age:>4}  "));
    } else {
        text.styled(style::FAINT, format_args!("{size} {age} "));
    }
}

fn indent(text: &mut Text, depth: usize) {
    for _ in 1..depth {
        text.raw(b"  ");
    }
}

/// Remembers the row above, to know which headings and folders the next still needs.
pub struct Drawing<'a> {
    starts: &'a [ListingStart],
    /// The start of the row above.
    start: Option<usize>,
    /// Its path, with a final slash.
    above: Vec<u8>,
    /// Nothing is said about an entry but its name.
    pub names_only: bool,
}

impl<'a> Drawing<'a> {
    pub fn new(starts: &'a [ListingStart]) -> Self {
        Self {
            starts,
            start: None,
            above: Vec::new(),
            names_only: false,
        }
    }

    /// Offers a row to the page.
    pub fn offer(&mut self, row: &ListingRow, page: &mut Page, out: &mut Output) {
        if page.offer(out, &DrawnRow { row, drawing: self }) {
            self.move_below(row);
        }
    }

    /// Writes a row, with whatever must stand between it and the row above.
    pub fn write(&self, row: &ListingRow, text: &mut Text) {
        if self.start != Some(row.start) {
            self.write_heading(row.start, text);
        }
        self.write_missing_folders(row, text);
        if self.names_only {
            row.write_name(text);
            text.newline();
        } else {
            row.render(text);
        }
    }

    /// Makes `row` the row above.
    pub fn move_below(&mut self, row: &ListingRow) {
        self.start = Some(row.start);
        self.above = [&*row.listed.path, b"/"].concat();
    }

    /// Sets the rows of a start apart from those before, as `ls` does.
    fn write_heading(&self, start: usize, text: &mut Text) {
        let is_folder = |start: usize| self.starts[start].kind == Kind::Dir;
        if self
            .start
            .is_some_and(|above| is_folder(above) || is_folder(start))
        {
            text.newline();
        }
        if self.starts.len() > 1 && is_folder(start) {
            text.name(style::PATH, self.starts[start].place.name())
                .plain(":")
                .newline();
        }
    }

    /// Writes the folders that hold `row` and are not yet drawn, as when a pattern or an offset left them out.
    fn write_missing_folders(&self, row: &ListingRow, text: &mut Text) {
        let path = &row.listed.path;
        let folder_ends: Vec<_> = path
            .rfind_iter("/")
            .take(row.depth.saturating_sub(1))
            .collect();
        for (depth, &end) in (1..).zip(folder_ends.iter().rev()) {
            if self.start == Some(row.start) && self.above.starts_with(&path[..=end]) {
                continue;
            }
            let name_start = path[..end].rfind_byte(b'/').map_or(0, |slash| slash + 1);
            indent(text, depth);
            text.name(style::FOLDER, Name(&path[name_start..end]))
                .raw(b"/")
                .newline();
        }
    }
}

/// A row at its place in a drawing.
#[derive(Serialize)]
#[serde(transparent)]
struct DrawnRow<'a> {
    row: &'a ListingRow,
    #[serde(skip)]
    drawing: &'a Drawing<'a>,
}

impl Render for DrawnRow<'_> {
    fn render(&self, text: &mut Text) {
        self.drawing.write(self.row, text);
    }
}
