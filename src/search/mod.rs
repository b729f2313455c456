//! Finding files and lines: one ordered, parallel walker, and one scanner.

mod engine;
mod entry;
mod filter;
mod folder;
mod gaps;
mod glob;
mod ignores;
pub mod index;
mod name_pattern;
mod ordered;
mod path_pattern;
mod pattern;
mod read_ahead;
mod rules;
mod scan;
mod walk;
pub mod watch;

pub use engine::*;
pub use entry::Entry;
pub use filter::Filter;
pub use gaps::Gaps;
pub use glob::{Glob, from_posix_syntax};
pub use index::{Guide, NameTest};
pub use name_pattern::NamePattern;
pub use path_pattern::{Exists, PathPattern};
pub use pattern::{Case, Dialect, Matcher, Pattern, PatternOptions, Readings};
pub use scan::ScanOptions;
pub use walk::{Sink, Start, Visitor, Walk, WalkOptions};
