//! The checks on the text of a change, which hold for every tool that changes files.

mod file_name;
mod leftovers;
mod placeholder;
mod syntax;
mod unmeant;

use super::file_change::FileChange;
use crate::error::Result;
use crate::phrase::Phrase;
use crate::workspace::Workspace;

/// Fails if the change is to be refused, and else gives the notices that it calls for.
pub fn run(changes: &[FileChange], workspace: &Workspace, forced: bool) -> Result<Vec<Phrase>> {
    if !forced {
        for change in changes.iter().filter(|change| change.is_authored) {
            unmeant::require_meant(change, workspace)?;
        }
    }
    Ok(syntax::notices(changes))
}
