//! Telling documents from plain text by their content.

use crate::content::lines::Source;
use crate::content::text::narrowed;
use crate::content::{image, notebook, pdf};

/// A kind of file that is not read as plain text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Pdf,
    Notebook,
    Image,
}

impl Source {
    /// `None` for plain text, and for binary data of any other kind.
    pub fn format(&self) -> Option<Format> {
        let start = self.start();
        if pdf::is_pdf(start) {
            Some(Format::Pdf)
        } else if image::is_image(start) {
            Some(Format::Image)
        } else if notebook::is_notebook(self.path(), start)
            || (self.form.is_utf16()
                && notebook::is_notebook(self.path(), &narrowed(start.to_vec())))
        {
            Some(Format::Notebook)
        } else {
            None
        }
    }
}
