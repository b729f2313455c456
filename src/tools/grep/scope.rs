//! Which definition, notebook cell or PDF page a hit is in.

use std::ops::RangeInclusive;
use std::path::Path;

use bstr::ByteSlice;

use super::hit::{Scope, ScopeName};
use crate::content::document::PageStarts;
use crate::content::notebook::Notebook;
use crate::content::syntax::Outline;
use crate::search::SearchedFile;

/// The parts of one file.
pub enum Scopes<'a> {
    Unknown,
    Symbols(&'a Outline),
    /// The lines of each cell's JSON.
    Cells(Vec<RangeInclusive<usize>>),
    Pages(&'a PageStarts),
}

pub fn is_notebook(name: &Path) -> bool {
    name.extension()
        .is_some_and(|extension| extension == "ipynb")
}

impl<'a> Scopes<'a> {
    pub fn of(file: &SearchedFile<'a, '_>, names_symbols: bool) -> Self {
        if let Some(pages) = file.subject.pages
            && pages.of_line(1).is_some()
        {
            return Self::Pages(pages);
        }
        let Some(matched) = file.matched else {
            return Self::Unknown;
        };
        if is_notebook(file.subject.name) {
            return match Notebook::parse(&matched.text.to_str_lossy(), "") {
                Ok(notebook) => {
                    Self::Cells(notebook.cell_lines().map(|(_, lines)| lines).collect())
                }
                Err(_) => Self::Unknown,
            };
        }
        match &matched.outline {
            Some(outline) if names_symbols => Self::Symbols(outline),
            _ => Self::Unknown,
        }
    }

    pub fn holding(&self, line: u64) -> Option<Scope> {
        let line = line as usize;
        match self {
            Self::Unknown => None,
            Self::Symbols(outline) => outline.enclosing(line).map(|symbol| Scope {
                name: ScopeName::Symbol(symbol.qualified_name.clone()),
                lines: Some(symbol.lines()),
            }),
            Self::Pages(pages) => Some(Scope {
                name: ScopeName::Page(pages.of_line(line as u64)?),
                lines: None,
            }),
            Self::Cells(cells) => {
                let mut holders = cells
                    .iter()
                    .zip(1..)
                    .filter(|(lines, _)| lines.contains(&line));
                // In a notebook on one line, the line tells nothing.
                let (Some((lines, number)), None) = (holders.next(), holders.next()) else {
                    return None;
                };
                Some(Scope {
                    name: ScopeName::Cell(number),
                    lines: Some(lines.clone()),
                })
            }
        }
    }
}
