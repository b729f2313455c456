//! From the patterns that a caller typed to a matcher.

mod alternatives;
mod compiled;
mod gnu;
mod matcher;
mod readings;

pub use compiled::{Case, Pattern, PatternOptions};
pub use matcher::Matcher;
pub use readings::{Dialect, Readings};
