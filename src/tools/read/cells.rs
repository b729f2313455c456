//! Showing the cells of a notebook.

use serde::Serialize;

use super::choice::UnitChoice;
use super::select::LineSelection;
use super::view::{PagingUnit, Unshown, View};
use crate::content::notebook::{Cell, CellOutput, CellType, Notebook};
use crate::content::source::Source;
use crate::content::span::{Span, Spans};
use crate::content::summary::TextSummary;
use crate::content::text::Tag;
use crate::error::{About, Result};
use crate::name::Name;
use crate::output::{Output, Render, Text, style};
use crate::phrase;
use crate::phrase::{counted, flag, shell_word};

/// A notebook, and the cells that are asked for.
pub struct NotebookCells {
    json: String,
    tag: Option<Tag>,
    spans: Spans,
}

impl NotebookCells {
    /// `None` where lines of the JSON are asked for, or where other JSON merely begins like a notebook.
    pub fn open(
        path: Name,
        source: &Source,
        cells: Option<&Spans>,
        selection: &LineSelection,
    ) -> Result<Option<Self>> {
        let wants_lines = cells.is_none()
            && *selection != LineSelection::all()
            && !matches!(selection, LineSelection::Around(_));
        if wants_lines || source.is_pipe() {
            return Ok(None);
        }
        let json = source.whole_text(path)?;
        let extension = source.path().extension().unwrap_or_default();
        let spans = match (Notebook::parse(&json, path), selection) {
            (Ok(notebook), &LineSelection::Around(line)) => {
                let Some(cell) = notebook.cell_on_line(line as usize) else {
                    return Ok(None);
                };
                let number = cell.number as u64;
                Spans::one(Span::line(number))
            }
            (Ok(_), _) => cells.cloned().unwrap_or(Spans::all()),
            (Err(damage), LineSelection::Lines(_)) if extension.eq_ignore_ascii_case("ipynb") => {
                let lines = shell_word(&format!("{path}:1-200"));
                return Err(damage.hint(format!("to see its JSON, read {lines}")));
            }
            (Err(_), _) => return Ok(None),
        };
        let mut tag = None;
        if source.derived.is_none() {
            let summary = TextSummary::of(source).about(path)?;
            tag = summary.map(|summary| summary.tag);
        }
        Ok(Some(Self { json, tag, spans }))
    }

    pub fn show(&self, path: Name, view: View, out: &mut Output) -> Result<Option<Unshown>> {
        let notebook = Notebook::parse(&self.json, path)?;
        let total_cells = notebook.cells().len();
        let wanted = UnitChoice::new(path, PagingUnit::Cell, &self.spans, view, total_cells)?;
        let chosen = choose_enough(&notebook, &wanted, out);
        let mut cells: Vec<CellItem> = chosen.iter().map(CellItem::of).collect();
        if let Some(first) = cells.first_mut() {
            first.source = wanted.rest_of_first(first.source);
        }
        let item = |cells| NotebookItem {
            path,
            kind: "notebook",
            total_cells,
            tag: self.tag,
            cells,
        };
        let whole = |count: usize| item(cells[..count].to_vec());
        let fitting = out.most_that_fit(cells.len(), whole);
        let count = fitting.max(1).min(cells.len());
        let mut shown = whole(count);
        let mut unshown = wanted.after(count);

        if fitting == 0
            && view.may_split
            && let Some(&first) = cells.first()
        {
            let in_part = |source| {
                item(vec![CellItem {
                    source,
                    outputs: &[],
                    ..first
                }])
            };
            let mut part = out.text_that_fits(first.source, in_part);
            if part == first.source {
                // The outputs come with the last part of the source, so a line is kept for that.
                part = &part[..part.trim_end().rfind('\n').map_or(0, |newline| newline + 1)];
            }
            if !part.is_empty() {
                shown = in_part(part);
                unshown = wanted.after_part(part);
            }
        }
        if !out.push(&shown) {
            return Ok(wanted.after(0));
        }
        let mut outputs = shown.cells.iter().flat_map(|cell| cell.outputs);
        if outputs.any(|output| output.is_abridged) {
            let way = flag("no_limit");
            out.cut(phrase![
                "long outputs are abridged; ",
                way,
                " shows them whole"
            ]);
        }
        Ok(unshown)
    }
}

/// The wanted cells with their outputs, up to one that surely does not fit.
fn choose_enough<'a>(
    notebook: &'a Notebook,
    wanted: &UnitChoice,
    out: &Output,
) -> Vec<(&'a Cell<'a>, Vec<CellOutput>)> {
    let mut chosen = Vec::new();
    let mut length_after_first = 0;
    for number in &wanted.numbers {
        let cell = &notebook.cells()[number - 1];
        let mut outputs = cell.outputs();
        if !out.settings().no_limit {
            CellOutput::abridge(&mut outputs);
        }
        if !chosen.is_empty() {
            length_after_first += cell.source.len();
        }
        chosen.push((cell, outputs));
        if length_after_first > out.room() {
            break;
        }
    }
    chosen
}

/// A notebook in the reply.
#[derive(Serialize)]
struct NotebookItem<'a> {
    path: Name<'a>,
    kind: &'static str,
    total_cells: usize,
    tag: Option<Tag>,
    cells: Vec<CellItem<'a>>,
}

impl Render for NotebookItem<'_> {
    fn render(&self, text: &mut Text) {
        let mut facts = format!(" notebook, {}", counted(self.total_cells, "cell"));
        if let Some(tag) = self.tag {
            facts += &format!(" tag:{tag}");
        }
        text.name(style::PATH, self.path)
            .styled(style::FAINT, facts)
            .newline();
        for cell in &self.cells {
            cell.render(text);
        }
    }
}

/// A cell in the reply, or a part of one.
#[derive(Clone, Copy, Serialize)]
struct CellItem<'a> {
    number: usize,
    id: Option<&'a str>,
    r#type: CellType,
    source: &'a str,
    outputs: &'a [CellOutput],
}

impl<'a> CellItem<'a> {
    fn of((cell, outputs): &'a (&Cell, Vec<CellOutput>)) -> Self {
        Self {
            number: cell.number,
            id: cell.id.as_deref(),
            r#type: cell.kind,
            source: &cell.source,
            outputs,
        }
    }
}

impl Render for CellItem<'_> {
    fn render(&self, text: &mut Text) {
        let mut title = format!("--- cell {} {}", self.number, self.r#type);
        if let Some(id) = self.id {
            title += &format!(" id:{}", Name(id.as_bytes()));
        }
        text.styled(style::LINE_NUMBER, title).newline();
        for line in self.source.lines() {
            text.content(line).newline();
        }
        for output in self.outputs {
            let mut title = format!("--> {}", output.kind);
            for kind in &output.omitted {
                title += &format!(", {kind} not shown");
            }
            text.name(style::FAINT, Name(title.as_bytes())).newline();
            for line in output.text.lines() {
                text.content(line).newline();
            }
        }
    }
}
