//! Finding the one place that an edit means, and explaining why there is none or several.

mod closest;
mod compare;
pub mod explain;
mod indent;
mod ladder;
mod numbered;
mod passage;
mod replace;

pub use compare::splits_word;
pub use ladder::{Found, Grain, Query};
pub use replace::{Replacement, Replacer};
