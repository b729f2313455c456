//! The one walker: parallel, in path order, confined, and under one set of rules.
//!
//! A caller describes a [`Walk`] and hands it a [`Visitor`]. The `walker` lists each `folder`,
//! judges its entries, and shows the visitor those that remain. What it leaves out is in [`Gaps`].

mod entry;
mod excerpt;
mod filter;
mod folder;
mod gaps;
mod members;
mod options;
mod route;
mod run;
mod selection;
mod start;
mod visitor;
mod walk_filter;
mod walker;

pub use entry::Entry;
pub(super) use excerpt::Excerpt;
pub use filter::{EntryPaths, Filter, FilterRules};
pub(super) use folder::{EntryList, FolderKey, Hint, UnlistedFolder, WalkedFolder};
pub use gaps::{Gaps, WalkCost};
pub use options::{Walk, WalkOptions};
pub use route::DEEPEST;
pub(super) use route::PathBuffers;
pub use start::{ListingStart, Start, find_start};
pub use visitor::{Sink, Visitor};
pub use walk_filter::WalkFilter;
