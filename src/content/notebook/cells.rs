//! A notebook and its cells, as slices of the file.

use std::fmt::{self, Display};
use std::ops::{Range, RangeInclusive};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::json::{self, Members};
use crate::content::lines::count_newlines;
use crate::content::text::without_bom;
use crate::error::{Code, Error, Result};
use crate::phrase::counted;

/// The only version of the format that is in use.
const FORMAT: u32 = 4;
/// Cells have ids from this minor version on, and must not have them before.
const FIRST_MINOR_WITH_IDS: u32 = 5;

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum CellType {
    Code,
    Markdown,
    Raw,
}

impl Display for CellType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// One cell.
#[derive(Debug)]
pub struct Cell<'a> {
    /// From 1.
    pub number: usize,
    pub id: Option<String>,
    pub kind: CellType,
    pub source: String,
    pub(super) json: &'a str,
    pub(super) source_json: &'a str,
    pub(super) members: Members<'a>,
}

/// A parsed notebook.
#[derive(Debug)]
pub struct Notebook<'a> {
    pub(super) text: &'a str,
    pub(super) cells_json: &'a str,
    pub(super) cells: Vec<Cell<'a>>,
    pub(super) has_ids: bool,
}

/// Whether a file that begins with `start` is meant as a notebook, be it whole or damaged.
pub fn is_notebook(path: &Path, start: &[u8]) -> bool {
    let start = without_bom(start);
    let opening = || start.iter().filter(|byte| !byte.is_ascii_whitespace());
    if path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("ipynb"))
    {
        return opening().next() == Some(&b'{');
    }
    let as_jupyter_writes = br#"{"cells":[{"cell_type":"#;
    opening()
        .take(as_jupyter_writes.len())
        .eq(as_jupyter_writes)
}

impl<'a> Notebook<'a> {
    /// Reads `text`, the content of `file`.
    pub fn parse(text: &'a str, file: impl Display) -> Result<Self> {
        let damaged = |why: &dyn Display| {
            Code::InvalidInput.error(format!("{file}: not a valid notebook: {why}"))
        };
        let top =
            Members::parse(text.trim_start_matches('\u{feff}')).map_err(|why| damaged(&why))?;
        let format = top.value("nbformat").unwrap_or(FORMAT);
        if format != FORMAT {
            let message = format!("{file}: nbformat {format} is not supported, only {FORMAT}");
            let error = Code::Unsupported.error(message);
            return Err(error.hint("convert it with `jupyter nbconvert --to notebook`"));
        }
        let cells_json = top.json("cells").unwrap_or_default();
        let Some(items) = json::items(cells_json) else {
            return Err(damaged(&"it has no list of cells"));
        };
        let mut cells = Vec::new();
        for (number, json) in (1..).zip(items) {
            let Some(cell) = Cell::parse(json, number) else {
                return Err(damaged(&format!(
                    "cell {number} lacks a known type or a source"
                )));
            };
            cells.push(cell);
        }
        Ok(Self {
            text,
            cells_json,
            cells,
            has_ids: top.value("nbformat_minor") >= Some(FIRST_MINOR_WITH_IDS),
        })
    }

    pub fn cells(&self) -> &[Cell<'a>] {
        &self.cells
    }

    /// The cell with this number or id. An id made of digits counts only if no cell has that number.
    pub fn cell(&self, name: &str) -> Result<&Cell<'a>> {
        let number = name.parse::<usize>().ok();
        let by_number = number.and_then(|number| self.cells.get(number.checked_sub(1)?));
        let with_id: Vec<_> = self
            .cells
            .iter()
            .filter(|cell| cell.id.as_deref() == Some(name))
            .collect();
        match (by_number, &with_id[..]) {
            (Some(cell), _) | (None, &[cell]) => Ok(cell),
            (None, []) => Err(self.no_cell(name, number.is_some())),
            (None, several) => {
                let numbers: Vec<_> = several.iter().map(|cell| cell.number.to_string()).collect();
                let message = format!("cells {} all have the id `{name}`", numbers.join(", "));
                Err(Code::Ambiguous
                    .error(message)
                    .hint("name the cell by its number"))
            }
        }
    }

    fn no_cell(&self, name: &str, is_number: bool) -> Error {
        let extent = format!(
            "the notebook has {}, numbered from 1",
            counted(self.cells.len(), "cell")
        );
        if is_number {
            return Code::OutOfRange.error(format!("no cell {name}: {extent}"));
        }
        let error = Code::NotFound.error(format!("no cell has the id `{name}`: {extent}"));
        let ids = self
            .cells
            .iter()
            .filter_map(|cell| Some((cell.id.as_deref()?, cell.number)));
        match ids.min_by_key(|(id, _)| strsim::levenshtein(id, name)) {
            Some((id, number)) => error.hint(format!("closest: {id} (cell {number})")),
            None => error,
        }
    }

    /// The lines of the file, from 1, that hold each cell's JSON.
    pub fn cell_lines(&self) -> impl Iterator<Item = (&Cell<'a>, RangeInclusive<usize>)> {
        let mut lines = Vec::new();
        let mut line = 1;
        let mut counted_to = 0;
        for cell in &self.cells {
            let span = self.span(cell.json);
            let first =
                line + count_newlines(&self.text.as_bytes()[counted_to..span.start]) as usize;
            line = first + count_newlines(cell.json.as_bytes()) as usize;
            counted_to = span.end;
            lines.push((cell, first..=line));
        }
        lines.into_iter()
    }

    /// The cell whose JSON is on this line of the file, if it is the only one.
    pub fn cell_on_line(&self, line: usize) -> Option<&Cell<'a>> {
        let mut cells = self.cell_lines().filter(|(_, lines)| lines.contains(&line));
        match (cells.next(), cells.next()) {
            (Some((cell, _)), None) => Some(cell),
            _ => None,
        }
    }

    /// Where in the file a slice of it stands.
    pub(super) fn span(&self, json: &str) -> Range<usize> {
        json::range_in(self.text, json)
    }
}

impl<'a> Cell<'a> {
    fn parse(json: &'a str, number: usize) -> Option<Self> {
        let members = Members::parse(json).ok()?;
        let source_json = members.json("source")?;
        Some(Self {
            number,
            id: members.value("id"),
            kind: members.value("cell_type")?,
            source: json::multiline(source_json)?,
            json,
            source_json,
            members,
        })
    }

    /// Whether a change to the source would clear something.
    pub fn has_outputs(&self) -> bool {
        !self.members.items("outputs").is_empty()
    }
}
