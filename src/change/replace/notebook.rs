//! Edits of a notebook go to the source of its cells, joined into one text under a heading each.

use std::ops::Range;

use bstr::ByteSlice;

use crate::change::text::Splice;
use crate::content::notebook::Notebook;
use crate::error::{Code, Result};

/// Where the source of each cell is in the joined text, with the newline that was put after it.
#[derive(Clone, Debug)]
pub(super) struct CellRanges(Vec<Range<usize>>);

impl CellRanges {
    /// The joined text, and its cells.
    pub fn join(notebook: &Notebook) -> (Vec<u8>, Self) {
        let mut text = String::new();
        let mut ranges = Vec::new();
        for cell in notebook.cells() {
            text += &format!("# %% cell {}\n", cell.number);
            let start = text.len();
            text += &cell.source;
            text.push('\n');
            ranges.push(start..text.len());
        }
        (text.into_bytes(), Self(ranges))
    }

    /// The number of the cell that holds all of `place`.
    pub fn number_at(&self, place: &Range<usize>) -> Option<usize> {
        let index = self.0.partition_point(|cell| cell.end <= place.start);
        let cell = self.0.get(index)?;
        if place.start < cell.start || place.end > cell.end {
            return None;
        }
        Some(index + 1)
    }

    /// Moves the cells as `splices`, each of which is inside one, move the text.
    pub fn follow(&mut self, splices: &[Splice]) {
        let mut splices = splices.iter().peekable();
        let mut added = 0;
        let mut removed = 0;
        for cell in &mut self.0 {
            cell.start = cell.start + added - removed;
            while let Some(splice) = splices.next_if(|splice| splice.range.end <= cell.end) {
                added += splice.text.len();
                removed += splice.range.len();
            }
            cell.end = cell.end + added - removed;
        }
    }

    /// The JSON of `notebook` with the sources in `joined`, and notices of the outputs that this clears.
    pub fn write_back(&self, joined: &[u8], notebook: &Notebook) -> Result<(String, Vec<String>)> {
        let mut sources = Vec::new();
        let mut notices = Vec::new();
        for (cell, range) in notebook.cells().iter().zip(&self.0) {
            let Ok(source) = joined[range.clone()].to_str() else {
                return Err(Code::Encoding.error("the new text is not valid UTF-8"));
            };
            let source = source.strip_suffix('\n').unwrap_or(source);
            if cell.source != source && cell.has_outputs() {
                let number = cell.number;
                notices.push(format!(
                    "cell {number} changed, so its outputs were cleared"
                ));
            }
            sources.push((cell, source));
        }
        Ok((notebook.with_sources(sources), notices))
    }
}
