//! The changeset: the workspace as it will be, held in memory over the workspace as it is.
//!
//! Tools fill a [`Plan`] through `overlay`, `append`, `operations` and `transfer`. When it is complete,
//! `allowed` checks it, `changes` describes it file by file, and `steps` turns it into the steps of a commit.

mod access;
mod allowed;
mod append;
mod changes;
mod operations;
mod overlay;
mod slot;
mod steps;
mod tags;
mod transfer;

pub use overlay::Plan;
pub use slot::{LARGEST_FILE, Original};
pub use tags::ExpectedTag;
pub use transfer::{Overwrite, Taken};
