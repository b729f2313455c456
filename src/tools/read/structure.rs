//! The flags that pick a part of a file by its structure, and the documents that they apply to.

use clap::Args;

use super::cells::NotebookCells;
use super::pages::PdfPages;
use super::picture::Picture;
use super::select::LineSelection;
use super::view::{Unshown, View};
use crate::content::document::Format;
use crate::content::source::Source;
use crate::content::span::Spans;
use crate::error::Result;
use crate::name::Name;
use crate::output::Output;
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
pub enum StructuredFile {
    Pdf(PdfPages),
    Notebook(NotebookCells),
    Image(Picture),
}

impl Structure {
    /// `None` where the file is to be read as text.
    pub fn open(
        &self,
        cx: &Context,
        path: Name,
        source: &Source,
        selection: &LineSelection,
    ) -> Result<Option<StructuredFile>> {
        match source.format() {
            Some(Format::Pdf) => {
                let pages = PdfPages::open(path, source, self.pages.as_ref(), selection)?;
                Ok(Some(StructuredFile::Pdf(pages)))
            }
            Some(Format::Notebook) => {
                let cells = NotebookCells::open(path, source, self.cells.as_ref(), selection)?;
                Ok(cells.map(StructuredFile::Notebook))
            }
            Some(Format::Image) => {
                let picture = Picture::open(cx, path, source, self.base64)?;
                Ok(Some(StructuredFile::Image(picture)))
            }
            _ => Ok(None),
        }
    }
}

impl StructuredFile {
    /// Adds one item to the open list, and returns what did not fit.
    pub fn show(&self, path: Name, view: View, out: &mut Output) -> Result<Option<Unshown>> {
        match self {
            Self::Pdf(pages) => pages.show(path, view, out),
            Self::Notebook(cells) => cells.show(path, view, out),
            Self::Image(picture) => picture.show(path, out),
        }
    }
}
