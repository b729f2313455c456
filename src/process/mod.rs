//! Running commands and background jobs.
//!
//! Every command is a job: a [`supervisor`] process runs it and writes its log and its record, and
//! whoever wants the result reads those. There is no daemon.

mod job;
pub mod log;
mod poll;
mod protocol;
mod running;
mod sandbox;
mod spawn;
mod store;
pub mod supervisor;
mod tree;
mod watch;

pub use job::{Job, JobStatus};
pub use protocol::{Invocation, Launch, TIMEOUT_STATUS, Termination};
pub use running::RunningCommand;
pub use store::JobStore;
pub use watch::JobWatcher;
