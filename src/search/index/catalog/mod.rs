//! The file that lists the indexed tree.
//!
//! Its head describes the folders, and is checked when it is opened. Each folder's records follow
//! with a checksum of their own, so a search pays only for the folders that it enters.
//!
//! The catalog knows nothing of what files hold. It carries an *attachment* for the whole tree, for
//! each folder and for each text file: bytes that it stores for its user and never looks into.

mod read;
mod record;
mod summary;
#[cfg(test)]
mod tests;
mod write;

pub use read::Catalog;
pub use record::{EntryRecord, EntryState, FolderNumber, find_record};
pub use summary::FolderSummary;
pub use write::{FolderListing, write_catalog};
