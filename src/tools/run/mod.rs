//! `at run`, and what is built on it: `at job`, `at task`, and the `--then` of a change.

mod follow_up;
mod job;
mod live;
mod reply;
mod request;
mod shell;
mod summary;
mod task;
mod wait;

pub use self::follow_up::FollowUp;
pub use self::job::JobTool;
pub use self::request::CommandRequest;
pub use self::shell::RunTool;
pub use self::task::TaskTool;
