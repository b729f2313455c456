//! A command's log: how it is written, followed, and summed up.
//!
//! Output passes through `screen`, which removes escape codes, to `writer`. A reply is made from
//! the file: by `follow` while it grows, and by `digest` when it is too long to show whole.

mod backlog;
pub(super) mod blocks;
mod digest;
mod error_lines;
mod folding;
mod follow;
mod forms;
mod frames;
mod lines;
mod ranking;
mod screen;
mod writer;

pub use blocks::LogBlocks;
pub use digest::{LogDigest, whole_text};
pub use follow::{LogFollower, NewOutput};
pub use frames::{is_frame, without_frames};
pub(super) use writer::{LogLosses, LogWriter};
