//! Finding files and lines: one ordered, parallel walker, and one scanner.

mod engine;
mod ignore;
pub mod index;
mod name_pattern;
pub mod ordered;
mod pattern;
mod read_ahead;
mod scan;
mod stamp;
mod walk;

pub use self::ignore::is_in_ignored_folder;
pub use self::pattern::{Case, Dialect, Matcher, Pattern, PatternOptions, Readings};
pub use engine::*;
pub use index::{IndexFilter, NameTest};
pub use name_pattern::NamePattern;
pub use scan::ScanOptions;
pub use walk::{
    DEEPEST, Entry, Filter, Gaps, ListingStart, Sink, Start, Visitor, Walk, WalkOptions, find_start,
};
