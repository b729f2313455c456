//! `run`, `job` and `task`.

mod calls;
mod commands;
mod jobs;
mod output;
mod pulse;
mod tasks;

pub use self::pulse::Pulse;
