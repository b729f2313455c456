//! The kinds of edit. Each holds just what it uses, so no argument can be dropped on the way.

use super::by_line::LineEdit;
use super::by_name::NamedEdit;
use crate::change::replace::TextEdit;

/// One change to a file.
#[derive(Clone, Debug)]
pub enum Edit {
    Text(Box<TextEdit>),
    Lines(LineEdit),
    Named(NamedEdit),
}

impl Edit {
    pub(super) fn new_text(&self) -> &[u8] {
        match self {
            Self::Text(edit) => edit.query().new,
            Self::Lines(edit) => &edit.new,
            Self::Named(edit) => edit.new_text(),
        }
    }

    /// What the edit is called in a message about one of several.
    pub(super) fn noun(&self) -> &'static str {
        match self {
            Self::Text(edit) => edit.noun(),
            Self::Lines(_) | Self::Named(_) => "edit",
        }
    }

    pub fn as_text(&self) -> Option<&TextEdit> {
        match self {
            Self::Text(edit) => Some(edit),
            _ => None,
        }
    }

    pub(super) fn as_lines(&self) -> Option<&LineEdit> {
        match self {
            Self::Lines(edit) => Some(edit),
            _ => None,
        }
    }
}
