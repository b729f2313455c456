//! Text under change: the draft that edits are applied to, and the diff of that draft.
//!
//! Text is bytes here. It is UTF-8 as a rule, but a file that is not must come through unharmed.

mod diff;
mod document;
mod draft;
pub mod endings;
mod splice;

pub use diff::{Diff, DiffForm};
pub use document::Document;
pub use draft::Draft;
pub use splice::{LineSplice, Splice, splices_for_lines};
