//! Edits of a notebook go to the source of its cells, joined into one text under a heading each.

use std::ops::Range;

use bstr::ByteSlice;

use super::Subject;
use crate::change::text::{Draft, lines};
use crate::content::notebook::{Notebook, is_notebook};
use crate::error::{Code, Result};
use crate::workspace::Place;

/// Starts a heading. It is a noncharacter, which no text holds.
const HEADING: &str = "\u{fdd0}";

/// Runs `edit` on the source that `draft` holds: its cells' if it is a sound notebook, else the draft itself.
pub fn edit_source(
    place: &Place,
    draft: &mut Draft,
    edit: impl FnOnce(Subject, &mut Draft) -> Result<Vec<String>>,
) -> Result<Vec<String>> {
    let json = Some(draft.text())
        .filter(|text| is_notebook(place.path(), text))
        .and_then(|text| text.to_str().ok());
    let Some(notebook) = json.and_then(|json| Notebook::parse(json, place).ok()) else {
        return edit(
            Subject {
                place,
                cells: false,
            },
            draft,
        );
    };
    let cells = notebook.cells();
    let joined: String = cells
        .iter()
        .map(|cell| format!("{HEADING} cell {}\n{}\n", cell.number, cell.source))
        .collect();
    let mut source = Draft::new(joined.into_bytes());
    let mut notices = edit(Subject { place, cells: true }, &mut source).map_err(|mut error| {
        error.message = error.message.to_string().replace(HEADING, "# %%").into();
        error
    })?;
    let edited = source
        .text()
        .to_str()
        .map_err(|_| Code::Encoding.error("the new text is not valid UTF-8"))?;
    let sources: Vec<&str> = edited
        .split(HEADING)
        .skip(1)
        .filter_map(|part| Some(part.split_once('\n')?.1))
        .collect();
    if sources.len() != cells.len() {
        return Err(Code::Unsupported
            .error("a cell holds the noncharacter U+FDD0")
            .hint("change it with `at notebook`"));
    }
    let sources = || {
        cells.iter().zip(
            sources
                .iter()
                .map(|source| source.strip_suffix('\n').unwrap_or(source)),
        )
    };
    let cleared = sources().filter(|(cell, source)| cell.source != *source && cell.has_outputs());
    notices.extend(
        cleared
            .map(|(cell, _)| format!("cell {} changed, so its outputs were cleared", cell.number)),
    );
    let json = notebook.with_sources(sources());
    draft.replace(json.as_bytes());
    Ok(notices)
}

/// Whether `place` touches a heading.
pub fn leaves_cell(text: &[u8], place: &Range<usize>) -> bool {
    text[lines::start(text, place.start)..].starts_with(HEADING.as_bytes())
        || text[place.clone()].contains_str(HEADING)
}

/// `cell 3`, for a line of the joined text.
pub fn cell_of(text: &[u8], line: usize) -> Option<String> {
    let heading = text
        .lines()
        .take(line)
        .filter_map(|line| line.strip_prefix(HEADING.as_bytes()))
        .last()?;
    Some(heading.trim_ascii().to_str_lossy().into_owned())
}
