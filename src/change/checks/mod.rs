//! The checks on the text of a change, which hold for every tool that changes files.

mod syntax;

use super::file_change::FileChange;
use crate::error::Result;
use crate::phrase::Phrase;

/// Fails if the change is to be refused, and else gives the notices that it calls for.
pub fn inspect(changes: &[FileChange], _forced: bool) -> Result<Vec<Phrase>> {
    Ok(syntax::notices(changes))
}
