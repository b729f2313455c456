//! The flags that pick a part of a file by its structure, and the documents that they apply to.

use clap::Args;

use super::cells::Cells;
use super::pages::Pages;
use super::picture::Picture;
use super::select::Selection;
use super::view::{Unshown, View};
use crate::content::document::Format;
use crate::content::source::Source;
use crate::content::span::Spans;
use crate::error::Result;
use crate::name::Name;
use crate::output::Output;
use crate::phrase;
use crate::phrase::arg_name;
use crate::tools::{Context, RARE};

/// The flags of `read` that only a PDF, a notebook or an image has a use for.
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
        match source.format() {
            Some(Format::Pdf) => {
                let pages = Pages::open(path, source, self.pages.as_ref(), selection)?;
                Ok(Some(Document::Pdf(pages)))
            }
            Some(Format::Notebook) => {
                let cells = Cells::open(path, source, self.cells.as_ref(), selection)?;
                Ok(cells.map(Document::Notebook))
            }
            Some(Format::Image) => {
                let picture = Picture::open(cx, path, source, self.base64)?;
                Ok(Some(Document::Image(picture)))
            }
            _ => Ok(None),
        }
    }

    /// Says which flags mean nothing for a file that is read as text.
    pub fn note_unused(&self, path: Name, out: &mut Output) {
        let flags = [
            (self.pages.is_some(), "pages", "PDF"),
            (self.cells.is_some(), "cells", "notebook"),
            (self.base64, "base64", "image"),
        ];
        for (is_given, name, kind) in flags {
            if is_given {
                let reason = format!("{path} is no {kind}, so ");
                out.note(phrase![reason, arg_name(name), " does not apply"]);
            }
        }
    }
}

impl Document {
    /// Adds one item to the open list, and returns what did not fit.
    pub fn show(&self, path: Name, view: View, out: &mut Output) -> Result<Option<Unshown>> {
        match self {
            Self::Pdf(pages) => pages.show(path, view, out),
            Self::Notebook(cells) => cells.show(path, view, out),
            Self::Image(picture) => picture.show(path, out),
        }
    }
}
