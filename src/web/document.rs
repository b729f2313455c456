//! A reply as text to read.

use std::path::PathBuf;

use crate::content::html::LinkTarget;
use crate::phrase::Phrase;

/// What the text of a [`WebDocument`] is, which decides how its parts are found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TextForm {
    Markdown,
    /// The pages of a PDF. Each is a link target.
    Pages,
    /// As it was sent, under the file name that the URL gives it.
    AsSent(PathBuf),
}

/// The text of a page, a PDF or any other file on the web.
#[derive(Debug)]
pub struct WebDocument {
    pub form: TextForm,
    pub title: String,
    pub text: String,
    /// The places in the text that a URL's fragment can name.
    pub targets: Vec<LinkTarget>,
    /// What the reader should know about the text.
    pub notes: Vec<Phrase>,
}

impl WebDocument {
    /// A document that has nothing but its text.
    pub fn new(form: TextForm, text: String) -> Self {
        Self {
            form,
            title: String::new(),
            text,
            targets: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Whether the text is exactly what the server sent, which may be on its way into a pipe.
    pub fn is_as_sent(&self) -> bool {
        matches!(self.form, TextForm::AsSent(_))
    }
}
