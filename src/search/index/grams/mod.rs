//! Telling which blocks of text may match a pattern, from the short runs of bytes that they hold.
//!
//! The `builder` cuts files into `blocks`, makes a `signature` of each, and stores it as a column of
//! a `segment`. A search turns its pattern into a `query` on signatures, and reads the `candidates`.

mod blocks;
mod builder;
mod candidates;
mod from_regex;
mod query;
mod segment;
mod signature;

pub use blocks::{ColumnRange, FileBlocks};
pub use builder::{IndexedContent, SignatureBuilder};
pub use candidates::Candidates;
pub use from_regex::query_for;
pub use query::GramQuery;
pub use segment::{SLAB, Segment};
