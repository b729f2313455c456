//! The index: a filter in front of the walker and the scanner, which only ever rules things out.
//!
//! A `catalog` lists the tree, and `segment`s hold a signature of `grams` for each block of text.
//! A search turns its pattern into a `query` on signatures, and its [`Guide`] passes over what the
//! query rules out, provided that a `stamp` or the watcher shows it to be unchanged. Whatever is
//! new, changed, unknown or damaged is walked and scanned as it would be with no index.

mod candidates;
mod catalog;
mod excerpt;
mod grams;
mod guide;
mod narrow;
mod prune;
mod query;
mod record;
mod segment;
mod sign;
mod stamp;
mod store;
mod survey;
mod update;
mod upkeep;
mod wire;

pub use catalog::Catalog;
pub(super) use excerpt::Abridged;
pub use guide::{Guide, NameTest};
pub(super) use narrow::{FolderGuide, Hint};
pub use query::Query;
pub use record::{FolderId, Standing};
pub use segment::Segment;
#[cfg(target_os = "linux")]
pub(super) use stamp::Stamp;
pub(super) use stamp::is_local;
pub use store::{Store, Unusable};
pub use update::Progress;
pub use upkeep::build;
