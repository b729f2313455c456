//! Showing the pages of a PDF.

use std::ops::ControlFlow;

use serde::Serialize;

use super::select::Selection;
use super::structure::{Room, Wanted, first_part};
use super::view::{Unit, Unshown, View};
use crate::content::pdf::{Page, Pdf};
use crate::content::source::Source;
use crate::content::span::{Span, Spans};
use crate::error::{Code, Result};
use crate::output::{Name, Output, Render, Text, style};
use crate::phrase::counted;

pub struct Pages {
    pdf: Pdf,
    spans: Spans,
}

impl Pages {
    /// A PDF has no lines, so a `selection` counts pages.
    pub fn open(
        path: Name,
        source: &Source,
        pages: Option<&Spans>,
        selection: &Selection,
    ) -> Result<Self> {
        let pdf = source.pdf(path)?;
        let spans = match (selection, pages) {
            (_, Some(pages)) => pages.clone(),
            (&Selection::Around(page), _) => Spans::one(Span::line(page)),
            _ => selection.spans(pdf.page_count() as u64),
        };
        Ok(Self { pdf, spans })
    }

    pub fn show(&self, path: Name, view: View, out: &mut Output) -> Result<Option<Unshown>> {
        let total_pages = self.pdf.page_count();
        let wanted = Wanted::new(path, Unit::Page, &self.spans, view, total_pages)?;
        let mut shown = Shown {
            path,
            kind: "pdf",
            total_pages,
            pages: Vec::new(),
        };
        let (bare_size, mut rest) = (out.size_of(&shown), None);
        let mut room = Room::beside(bare_size, out);
        let _ = self.pdf.read_pages(&wanted.numbers, |mut page| {
            if shown.pages.is_empty() {
                let text = std::mem::take(&mut page.text);
                let part;
                (part, rest) = first_part(&text, bare_size + out.size_of(&page), view, out);
                page.text = part.to_owned();
            }
            if !room.takes(out.size_of(&page)) {
                return ControlFlow::Break(());
            }
            shown.pages.push(page);
            if rest.is_some() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        if !out.push(&shown) {
            return Ok(wanted.after(0));
        }
        let (damaged, sound): (Vec<_>, Vec<_>) =
            shown.pages.iter().partition(|page| page.is_damaged);
        if let Some(summary) = summary(path, &damaged) {
            out.fail(Code::InvalidInput.error(summary));
        }
        // As text, each page shows its own note.
        if let Some(summary) = summary(path, &sound).filter(|_| out.is_json()) {
            out.note(summary);
        }
        Ok(rest.map_or_else(
            || wanted.after(shown.pages.len()),
            |skip| wanted.within_first(skip),
        ))
    }
}

/// The first of the notes on `pages`, and how many follow.
fn summary(path: Name, pages: &[&Page]) -> Option<String> {
    let mut notes = pages
        .iter()
        .filter_map(|page| Some((page.number, page.note?)));
    let (number, note) = notes.next()?;
    Some(match notes.count() {
        0 => format!("{path} page {number}: {note}"),
        others => format!(
            "{path} page {number}: {note}; see also the notes on {}",
            counted(others, "later page")
        ),
    })
}

#[derive(Serialize)]
struct Shown<'a> {
    path: Name<'a>,
    kind: &'static str,
    total_pages: usize,
    pages: Vec<Page>,
}

impl Render for Shown<'_> {
    fn render(&self, text: &mut Text) {
        let facts = format_args!(" PDF, {}", counted(self.total_pages, "page"));
        text.name(style::PATH, self.path)
            .styled(style::FAINT, facts)
            .newline();
        self.pages.iter().for_each(|page| page.render(text));
    }
}

impl Render for Page {
    fn render(&self, text: &mut Text) {
        text.styled(style::LINE_NUMBER, format_args!("--- page {}", self.number))
            .newline();
        self.text
            .lines()
            .for_each(|line| _ = text.content(line).newline());
        if let Some(note) = self.note {
            text.styled(style::NOTICE, format_args!("[{note}]"))
                .newline();
        }
    }
}
