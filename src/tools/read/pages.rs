//! Showing the pages of a PDF.

use std::ops::ControlFlow::{Break, Continue};

use serde::Serialize;

use super::choice::UnitChoice;
use super::select::LineSelection;
use super::view::{PagingUnit, Unshown, View};
use crate::content::pdf::{Pdf, PdfPage};
use crate::content::source::Source;
use crate::content::span::{Span, Spans};
use crate::error::Result;
use crate::name::Name;
use crate::output::{Output, Render, Text, style};
use crate::phrase::counted;

/// A PDF, and the pages that are asked for.
pub struct PdfPages {
    pdf: Pdf,
    spans: Spans,
}

impl PdfPages {
    /// A PDF has no lines, so a `selection` counts pages.
    pub fn open(
        path: Name,
        source: &Source,
        pages: Option<&Spans>,
        selection: &LineSelection,
    ) -> Result<Self> {
        let pdf = source.pdf(path)?;
        let spans = match (pages, selection) {
            (Some(pages), _) => pages.clone(),
            (None, &LineSelection::Around(page)) => Spans::one(Span::line(page.max(1))),
            (None, _) => selection.spans(pdf.page_count() as u64),
        };
        Ok(Self { pdf, spans })
    }

    pub fn show(&self, path: Name, view: View, out: &mut Output) -> Result<Option<Unshown>> {
        let total_pages = self.pdf.page_count();
        let wanted = UnitChoice::new(path, PagingUnit::Page, &self.spans, view, total_pages)?;
        let pages = self.read_enough(&wanted, out);
        let item = |pages| PdfItem {
            path,
            kind: "pdf",
            total_pages,
            pages,
        };
        let whole = |count: usize| item(pages.iter().take(count).map(PageItem::of).collect());
        let fitting = out.most_that_fit(pages.len(), whole);
        let count = fitting.max(1).min(pages.len());
        let mut shown = whole(count);
        let mut unshown = wanted.after(count);

        if fitting == 0
            && view.may_split
            && let Some(first) = pages.first()
        {
            let in_part = |text| {
                item(vec![PageItem {
                    text,
                    ..PageItem::of(first)
                }])
            };
            let part = out.text_that_fits(&first.text, in_part);
            if part.len() < first.text.len() {
                shown = in_part(part);
                unshown = wanted.after_part(part);
            }
        }
        if !out.push(&shown) {
            return Ok(wanted.after(0));
        }
        report_notes(path, &pages[..count], out);
        Ok(unshown)
    }

    /// The wanted pages, up to one that surely does not fit.
    fn read_enough(&self, wanted: &UnitChoice, out: &Output) -> Vec<PdfPage> {
        let mut pages = Vec::new();
        let mut length = 0;
        let _ = self.pdf.read_pages(&wanted.numbers, |mut page| {
            if pages.is_empty() {
                page.text = wanted.rest_of_first(&page.text).to_owned();
            }
            length += page.text.len() + page.note.map_or(0, str::len);
            pages.push(page);
            if length > out.room() {
                return Break(());
            }
            Continue(())
        });
        pages
    }
}

/// A page that could not be read fails the call. Other notes are repeated only for JSON.
fn report_notes(path: Name, pages: &[PdfPage], out: &mut Output) {
    let (failed, sound): (Vec<_>, Vec<_>) = pages.iter().partition(|page| page.failure.is_some());
    if let Some(code) = failed.first().and_then(|page| page.failure)
        && let Some(summary) = summary(path, &failed)
    {
        out.fail(code.error(summary));
    }
    if out.is_json()
        && let Some(summary) = summary(path, &sound)
    {
        out.note(summary);
    }
}

/// The first of the notes on `pages`, and how many follow.
fn summary(path: Name, pages: &[&PdfPage]) -> Option<String> {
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

/// A PDF in the reply.
#[derive(Serialize)]
struct PdfItem<'a> {
    path: Name<'a>,
    kind: &'static str,
    total_pages: usize,
    pages: Vec<PageItem<'a>>,
}

/// A page in the reply, or a part of one.
#[derive(Serialize)]
struct PageItem<'a> {
    page: usize,
    text: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'static str>,
}

impl<'a> PageItem<'a> {
    fn of(page: &'a PdfPage) -> Self {
        Self {
            page: page.number,
            text: &page.text,
            note: page.note,
        }
    }
}

impl Render for PdfItem<'_> {
    fn render(&self, text: &mut Text) {
        let facts = format_args!(" PDF, {}", counted(self.total_pages, "page"));
        text.name(style::PATH, self.path)
            .styled(style::FAINT, facts)
            .newline();
        for page in &self.pages {
            text.styled(style::LINE_NUMBER, format_args!("--- page {}", page.page))
                .newline();
            for line in page.text.lines() {
                text.content(line).newline();
            }
            if let Some(note) = page.note {
                text.styled(style::NOTICE, format_args!("[{note}]"))
                    .newline();
            }
        }
    }
}
