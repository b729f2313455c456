//! Running commands and background jobs.
//!
//! Every command is a job: a [`keeper`] process runs it and writes its log and its record, and
//! whoever wants the result reads those. There is no daemon.

mod blocks;
mod digest;
mod follow;
mod jobs;
pub mod keeper;
mod launch;
mod log;
mod protocol;
mod ready;
mod sandbox;
mod screen;
mod tree;
mod trouble;

pub use blocks::Blocks;
pub use digest::{Digest, digest};
pub use follow::{Follower, Growth, Watch};
pub use jobs::{Heading, Job, Jobs, Status};
pub use launch::{Birth, Running};
pub use protocol::{Ending, Launch, Program};
