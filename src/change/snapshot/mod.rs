//! A description of what is at a path: nothing, a file, a link, or a folder with all that is in it.

mod digest;
mod entry;
mod raw_bytes;
mod tree;

pub use digest::FileDigest;
pub use entry::{Detail, SnapshotEntry, SnapshotNode, extended_attributes};
pub use raw_bytes::RawBytes;
pub use tree::Snapshot;
