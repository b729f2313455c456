//! Finding the place that an edit means, writing the new text there, and explaining a failure.
//!
//! A [`Query`] holds the old and the new text. The ladder finds its [`Match`]es, each on a [`Rung`]
//! that says what had to be overlooked. A [`Rewriter`] turns a match into splices.

mod characters;
pub mod explain;
mod ladder;
mod miss;
mod numbered;
mod places;
mod quote;
mod repeat;
mod rewrite;
mod rung;
mod scan;
mod shift;
mod spelling;

pub use ladder::{Grain, Match, Query};
pub use places::Places;
pub use repeat::{adds_lines_again, only_adds_lines};
pub use rewrite::Rewriter;
pub use rung::Rung;
pub use scan::splits_word;
