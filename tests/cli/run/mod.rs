//! `run`, `job` and `task`.

mod calls;
mod commands;
mod jobs;
#[cfg(target_os = "linux")]
mod orphans;
mod output;
mod pulse;
mod tasks;

pub use self::pulse::Pulse;
