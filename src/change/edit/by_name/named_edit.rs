//! What an edit by name asks for, and what it comes to.

use crate::change::text::Splice;
use crate::error::{Code, Result};
use crate::phrase;
use crate::phrase::flag;

/// An edit of a definition, a section or a key.
#[derive(Clone, Debug)]
pub struct NamedEdit {
    pub(super) name: String,
    pub(super) action: NamedAction,
}

/// What is done with the thing that is named.
#[derive(Clone, Debug)]
pub enum NamedAction {
    /// For a key, the text is its value.
    Replace(Vec<u8>),
    Delete,
    Insert(InsertSide, Vec<u8>),
}

/// Where new text goes, beside the thing that is named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InsertSide {
    Before,
    After,
}

impl NamedEdit {
    /// Blank new text is refused: it is a pipe that broke more often than a wish to delete.
    pub fn new(name: String, action: NamedAction) -> Result<Self> {
        if let NamedAction::Replace(new) | NamedAction::Insert(_, new) = &action
            && new.trim_ascii().is_empty()
        {
            let hint = phrase![
                flag("delete"),
                " removes a definition; a key's empty string is \"\""
            ];
            return Err(Code::InvalidInput.error("the new text is empty").hint(hint));
        }
        Ok(Self { name, action })
    }

    pub fn new_text(&self) -> &[u8] {
        match &self.action {
            NamedAction::Replace(new) | NamedAction::Insert(_, new) => new,
            NamedAction::Delete => b"",
        }
    }
}

/// The splices for an edit by name, in order, and what is to be said of them.
#[derive(Default)]
pub(super) struct NamedChange {
    pub splices: Vec<Splice<'static>>,
    pub notices: Vec<String>,
}

impl NamedChange {
    pub fn note(&mut self, notice: impl Into<String>) {
        self.notices.push(notice.into());
    }
}

impl From<Vec<Splice<'static>>> for NamedChange {
    fn from(mut splices: Vec<Splice<'static>>) -> Self {
        splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
        Self {
            splices,
            notices: Vec::new(),
        }
    }
}
