//! The index: a filter in front of the walker and the scanner, which only ever rules things out.
//!
//! It has two halves, neither of which knows the other. The `catalog` lists the tree. The `grams`
//! hold a signature for each block of text, and tell which blocks may match a pattern. An
//! [`IndexFilter`] passes over the other blocks, provided that a stamp or the watcher shows them to
//! be unchanged. Whatever is new, changed, unknown or damaged is scanned as it would be with no index.

mod catalog;
mod filter;
mod grams;
mod listing;
mod narrow;
mod prune;
mod store;
mod suggestion;
mod update;
mod upkeep;
mod view;
pub mod watch;
mod wire;

pub use catalog::{Catalog, EntryState};
pub use filter::IndexFilter;
pub use grams::{FileBlocks, GramQuery, Segment};
pub use store::{IndexStore, NoCatalog};
pub use suggestion::suggestion;
pub use upkeep::build;
pub use view::NameTest;
