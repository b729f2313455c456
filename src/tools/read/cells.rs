//! Showing the cells of a notebook.

use serde::Serialize;

use super::select::Selection;
use super::structure::{Room, Wanted, first_part};
use super::view::{Unit, Unshown, View};
use crate::content::notebook::{Cell, CellOutput, CellType, Notebook};
use crate::content::source::Source;
use crate::content::span::{Span, Spans};
use crate::content::summary::TextSummary;
use crate::content::text::Tag;
use crate::error::{About, Result};
use crate::output::{Name, Output, Render, Text, style};
use crate::phrase;
use crate::phrase::{counted, flag, shell_word};

pub struct Cells {
    json: String,
    tag: Option<Tag>,
    spans: Spans,
}

impl Cells {
    /// `None` where lines of the JSON are asked for, or where other JSON merely begins like a notebook.
    pub fn open(
        path: Name,
        source: &Source,
        cells: Option<&Spans>,
        selection: &Selection,
    ) -> Result<Option<Self>> {
        let is_named_so = source
            .path()
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("ipynb"));
        let wants_lines = cells.is_none()
            && *selection != Selection::all()
            && !matches!(selection, Selection::Around(_));
        if wants_lines || source.size().is_none() {
            return Ok(None);
        }
        let json = source.whole_text(path)?;
        let spans = match (Notebook::parse(&json, path), selection) {
            (Ok(notebook), &Selection::Around(line)) => {
                match notebook.cell_on_line(line as usize) {
                    Some(cell) => Spans::one(Span::line(cell.number as u64)),
                    None => return Ok(None),
                }
            }
            (Ok(_), _) => cells.cloned().unwrap_or(Spans::all()),
            (Err(damage), Selection::Lines(_)) if is_named_so => {
                return Err(damage.hint(format!(
                    "to see its JSON, read {}",
                    shell_word(&format!("{path}:1-200"))
                )));
            }
            (Err(_), _) => return Ok(None),
        };
        let tag = TextSummary::of(source)
            .about(path)?
            .map(|summary| summary.tag);
        Ok(Some(Self { json, tag, spans }))
    }

    pub fn show(&self, path: Name, view: View, out: &mut Output) -> Result<Option<Unshown>> {
        let notebook = Notebook::parse(&self.json, path)?;
        let total_cells = notebook.cells().len();
        let wanted = Wanted::new(path, Unit::Cell, &self.spans, view, total_cells)?;
        let mut shown = Shown {
            path,
            kind: "notebook",
            total_cells,
            tag: self.tag,
            cells: Vec::new(),
        };
        let (bare_size, mut rest) = (out.size_of(&shown), None);
        let mut room = Room::beside(bare_size, out);
        for mut cell in wanted
            .numbers
            .iter()
            .map(|number| ShownCell::of(&notebook.cells()[number - 1], out))
        {
            if shown.cells.is_empty() {
                let source = std::mem::take(&mut cell.source);
                // Long outputs must leave the source some room, and come with its last part.
                let others = out.size_of(&cell).min(out.room() / 2);
                (cell.source, rest) = first_part(source, bare_size + others, view, out);
                cell.outputs.retain(|_| rest.is_none());
            } else if rest.is_some() {
                break;
            }
            if !room.takes(out.size_of(&cell)) {
                break;
            }
            shown.cells.push(cell);
        }
        if !out.push(&shown) {
            return Ok(wanted.after(0));
        }
        if shown
            .cells
            .iter()
            .flat_map(|cell| &cell.outputs)
            .any(|output| output.is_abridged)
        {
            out.cut(phrase![
                "long outputs are abridged; ",
                flag("no_limit"),
                " shows them whole"
            ]);
        }
        Ok(rest.map_or_else(
            || wanted.after(shown.cells.len()),
            |skip| wanted.within_first(skip),
        ))
    }
}

#[derive(Serialize)]
struct Shown<'a> {
    path: Name<'a>,
    kind: &'static str,
    total_cells: usize,
    tag: Option<Tag>,
    cells: Vec<ShownCell<'a>>,
}

impl Render for Shown<'_> {
    fn render(&self, text: &mut Text) {
        let tag = self
            .tag
            .map(|tag| format!(" tag:{tag}"))
            .unwrap_or_default();
        let facts = format_args!(" notebook, {}{tag}", counted(self.total_cells, "cell"));
        text.name(style::PATH, self.path)
            .styled(style::FAINT, facts)
            .newline();
        self.cells.iter().for_each(|cell| cell.render(text));
    }
}

#[derive(Serialize)]
struct ShownCell<'a> {
    number: usize,
    id: Option<&'a str>,
    r#type: CellType,
    source: &'a str,
    outputs: Vec<CellOutput>,
}

impl<'a> ShownCell<'a> {
    fn of(cell: &'a Cell, out: &Output) -> Self {
        let mut outputs = cell.outputs();
        if !out.settings().no_limit {
            CellOutput::abridge(&mut outputs);
        }
        Self {
            number: cell.number,
            id: cell.id.as_deref(),
            r#type: cell.kind,
            source: &cell.source,
            outputs,
        }
    }
}

impl Render for ShownCell<'_> {
    fn render(&self, text: &mut Text) {
        let id = self
            .id
            .map(|id| format!(" id:{}", Name(id.as_bytes())))
            .unwrap_or_default();
        text.styled(
            style::LINE_NUMBER,
            format_args!("--- cell {} {}{id}", self.number, self.r#type),
        )
        .newline();
        self.source
            .lines()
            .for_each(|line| _ = text.content(line).newline());
        for output in &self.outputs {
            let omitted: String = output
                .omitted
                .iter()
                .map(|kind| format!(", {kind} not shown"))
                .collect();
            let title = format!("--> {}{omitted}", output.kind);
            text.name(style::FAINT, Name(title.as_bytes())).newline();
            output
                .text
                .lines()
                .for_each(|line| _ = text.content(line).newline());
        }
    }
}
