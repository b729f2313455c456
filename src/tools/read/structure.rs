//! The flags that pick a part of a file by its structure, and the documents that they apply to.

use clap::Args;

use super::cells::Cells;
use super::pages::Pages;
use super::picture::Picture;
use super::select::Selection;
use super::view::{Unit, Unshown, View};
use crate::content::document::Format;
use crate::content::source::Source;
use crate::content::span::{Span, Spans};
use crate::error::{Code, Result};
use crate::output::{Name, Output};
use crate::phrase;
use crate::phrase::{arg_name, counted};
use crate::tools::{Context, RARE};

#[derive(Args, Clone, Debug, Default)]
pub struct Structure {
    /// PDF pages: 1,3-5
    #[arg(long, value_name = "RANGES", conflicts_with = "raw")]
    pub pages: Option<Spans>,
    /// Notebook cells: 2-4
    #[arg(long, value_name = "RANGES", conflicts_with = "raw")]
    pub cells: Option<Spans>,
    /// An image as base64, scaled for a model
    #[arg(long, help_heading = RARE, conflicts_with = "raw")]
    pub base64: bool,
}

/// A file that is not read by line.
pub enum Document {
    Pdf(Pages),
    Notebook(Cells),
    Image(Picture),
}

impl Structure {
    /// `None` where the file is to be read as text.
    pub fn document(
        &self,
        cx: &Context,
        path: Name,
        source: &Source,
        selection: &Selection,
    ) -> Result<Option<Document>> {
        Ok(match source.format() {
            Some(Format::Pdf) => Some(Document::Pdf(Pages::open(
                path,
                source,
                self.pages.as_ref(),
                selection,
            )?)),
            Some(Format::Notebook) => {
                Cells::open(path, source, self.cells.as_ref(), selection)?.map(Document::Notebook)
            }
            Some(Format::Image) => Some(Document::Image(Picture::open(
                cx,
                path,
                source,
                self.base64,
            )?)),
            _ => None,
        })
    }

    /// Says which flags mean nothing for a file that is read as text.
    pub fn note_unused(&self, path: Name, out: &mut Output) {
        let flags = [
            (self.pages.is_some(), "pages", "PDF"),
            (self.cells.is_some(), "cells", "notebook"),
            (self.base64, "base64", "image"),
        ];
        for (_, name, kind) in flags.into_iter().filter(|(is_given, ..)| *is_given) {
            out.note(phrase![
                format!("{path} is no {kind}, so "),
                arg_name(name),
                " does not apply"
            ]);
        }
    }
}

impl Document {
    pub fn show(&self, path: Name, view: View, out: &mut Output) -> Result<Option<Unshown>> {
        match self {
            Self::Pdf(pages) => pages.show(path, view, out),
            Self::Notebook(cells) => cells.show(path, view, out),
            Self::Image(picture) => picture.show(path, out).map(|()| None),
        }
    }
}

/// The pages or cells that a call asks for.
pub struct Wanted {
    /// Those within the call's limit, from 1.
    pub numbers: Vec<usize>,
    first_beyond_limit: Option<usize>,
    spans: Spans,
    total: usize,
    unit: Unit,
}

impl Wanted {
    pub fn new(path: Name, unit: Unit, spans: &Spans, view: View, total: usize) -> Result<Self> {
        let spans = spans.from(
            view.offset
                .map_or(1, |offset| offset.try_into().unwrap_or(1)),
        );
        if let Some(Span { first, .. }) = spans.iter().find(|span| span.first > total.max(1) as u64)
        {
            let noun = unit.noun();
            let message = format!(
                "{path} has {}, so there is no {noun} {first}",
                counted(total, noun)
            );
            return Err(Code::OutOfRange
                .error(message)
                .detail(&format!("total_{noun}s"), total));
        }
        let mut all = spans
            .iter()
            .flat_map(|span| span.first as usize..=span.last.min(total as u64) as usize);
        let numbers = all
            .by_ref()
            .take(view.limit.map_or(usize::MAX, |limit| limit as usize))
            .collect();
        let first_beyond_limit = all.next();
        drop(all);
        Ok(Self {
            numbers,
            first_beyond_limit,
            spans,
            total,
            unit,
        })
    }

    /// What is left once the first `shown` are shown.
    pub fn after(&self, shown: usize) -> Option<Unshown> {
        let next = self
            .numbers
            .get(shown)
            .copied()
            .or(self.first_beyond_limit)?;
        let (spans, total) = (self.spans.from(next as u64), Some(self.total as u64));
        Some(Unshown {
            offset: next as i64,
            spans,
            total,
            unit: self.unit,
            skip: 0,
        })
    }

    /// What is left once the first is shown up to the character `skip`.
    pub fn within_first(&self, skip: usize) -> Option<Unshown> {
        self.after(0).map(|unshown| Unshown { skip, ..unshown })
    }
}

/// What there is room for of the first page's or cell's `text`, and the character at which the rest starts.
/// Without that text, the reply takes `bare_size`.
pub fn first_part<'t>(
    text: &'t str,
    bare_size: usize,
    view: View,
    out: &Output,
) -> (&'t str, Option<usize>) {
    let Some(skip) = view.skip else {
        return (text, None);
    };
    let rest = &text[text
        .char_indices()
        .nth(skip)
        .map_or(text.len(), |(at, _)| at)..];
    let part = out.fit(rest, out.room().saturating_sub(bare_size + 16));
    (
        part,
        (part.len() < rest.len()).then(|| skip + part.chars().count()),
    )
}

/// The room for the parts of one item. The first part always goes in, to be clipped if need be.
pub struct Room {
    left: usize,
    is_untouched: bool,
}

impl Room {
    /// What `out` has left after an item that takes `bare_size` without its parts.
    pub fn beside(bare_size: usize, out: &Output) -> Self {
        // The header grows by the numbers of the parts.
        Self {
            left: out.room().saturating_sub(bare_size + 16),
            is_untouched: true,
        }
    }

    pub fn takes(&mut self, size: usize) -> bool {
        let fits = size < self.left || self.is_untouched;
        (self.left, self.is_untouched) = (self.left.saturating_sub(size + 1), false);
        fits
    }
}
