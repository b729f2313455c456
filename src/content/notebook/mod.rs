//! Jupyter notebooks, read in place so that a change touches only the bytes that it must.

mod layout;
mod outputs;
mod splice;

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::ops::{Range, RangeInclusive};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

pub use self::outputs::CellOutput;
use super::lines::count_newlines;
use crate::content::text::without_bom;
use crate::error::{Code, Error, Result};
use crate::phrase::counted;

/// A JSON object whose values are still slices of the file.
type Members<'a> = BTreeMap<String, &'a RawValue>;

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

#[derive(Debug)]
pub struct Cell<'a> {
    /// From 1.
    pub number: usize,
    pub id: Option<String>,
    pub kind: CellType,
    pub source: String,
    raw: &'a RawValue,
    raw_source: &'a RawValue,
    members: Members<'a>,
}

#[derive(Debug)]
pub struct Notebook<'a> {
    text: &'a str,
    raw_cells: &'a RawValue,
    cells: Vec<Cell<'a>>,
    /// Cells have ids from nbformat 4.5, and must not have them before.
    has_ids: bool,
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
        let top: Members = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|why| damaged(&why))?;
        let version = (
            member::<u32>(&top, "nbformat").unwrap_or(4),
            member::<u32>(&top, "nbformat_minor").unwrap_or(0),
        );
        if version.0 != 4 {
            return Err(Code::Unsupported
                .error(format!(
                    "{file}: nbformat {} is not supported, only 4",
                    version.0
                ))
                .hint("convert it with `jupyter nbconvert --to notebook`"));
        }
        let (raw_cells, cells) = (top
            .get("cells")
            .copied()
            .zip(member::<Vec<&RawValue>>(&top, "cells")))
        .ok_or_else(|| damaged(&"it has no list of cells"))?;
        let cells = cells.into_iter().zip(1..).map(|(raw, number)| {
            Cell::parse(raw, number)
                .ok_or_else(|| damaged(&format!("cell {number} lacks a known type or a source")))
        });
        Ok(Self {
            text,
            raw_cells,
            cells: cells.collect::<Result<_>>()?,
            has_ids: version.1 >= 5,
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
        let (mut line, mut counted_to) = (1, 0);
        let mut line_at = move |offset| {
            line += count_newlines(&self.text.as_bytes()[counted_to..offset]) as usize;
            counted_to = offset;
            line
        };
        self.cells.iter().map(move |cell| {
            (
                cell,
                line_at(self.span(cell.raw).start)..=line_at(self.span(cell.raw).end),
            )
        })
    }

    /// The cell whose JSON is on this line of the file, if it is the only one.
    pub fn cell_on_line(&self, line: usize) -> Option<&Cell<'a>> {
        let mut cells = self.cell_lines().filter(|(_, lines)| lines.contains(&line));
        cells
            .next()
            .filter(|_| cells.next().is_none())
            .map(|(cell, _)| cell)
    }

    /// Where in the file a value stands.
    fn span(&self, value: &RawValue) -> Range<usize> {
        let start = value.get().as_ptr().addr() - self.text.as_ptr().addr();
        start..start + value.get().len()
    }
}

impl<'a> Cell<'a> {
    fn parse(raw: &'a RawValue, number: usize) -> Option<Self> {
        let members: Members = serde_json::from_str(raw.get()).ok()?;
        let raw_source = *members.get("source")?;
        let (id, kind) = (member(&members, "id"), member(&members, "cell_type")?);
        Some(Self {
            number,
            id,
            kind,
            source: multiline(raw_source)?,
            raw,
            raw_source,
            members,
        })
    }

    /// Whether a change to the source would clear something.
    pub fn has_outputs(&self) -> bool {
        member::<Vec<&RawValue>>(&self.members, "outputs")
            .is_some_and(|outputs| !outputs.is_empty())
    }
}

fn member<'a, T: Deserialize<'a>>(members: &Members<'a>, name: &str) -> Option<T> {
    serde_json::from_str(members.get(name)?.get()).ok()
}

/// Notebooks store text either as one string or as a list of lines.
fn multiline(value: &RawValue) -> Option<String> {
    match value.get().starts_with('[') {
        true => serde_json::from_str::<Vec<String>>(value.get())
            .ok()
            .map(|lines| lines.concat()),
        false => serde_json::from_str(value.get()).ok(),
    }
}
