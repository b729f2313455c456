//! One job, seen through its files.
//!
//! No process id is stored. A job lives while its FIFO has a reader, and is ended by a byte
//! written there, so neither a restart of the machine nor a reused id can mislead.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use super::log::blocks::read_range;
use super::poll::{self, PollSource};
use super::protocol::Termination;

/// How often to look whether a job has gone, for systems that do not wake the waiter.
const EXIT_POLL: Duration = Duration::from_millis(100);

/// A command that runs or has run.
pub struct Job {
    pub id: u64,
    pub header: JobHeader,
    pub log: File,
    pub log_path: PathBuf,
    /// Two lines of JSON: the header, and once the command has ended its [`Termination`].
    pub(super) record: File,
    /// The writing end of its FIFO. Absent if the supervisor had gone when the job was opened.
    pub(super) control: Option<File>,
}

/// The first line of a job's record.
#[derive(Debug, Deserialize, Serialize)]
pub struct JobHeader {
    pub(super) version: u32,
    pub command: String,
    /// What the job is for, in its caller's words.
    pub summary: Option<String>,
    pub background: bool,
    pub started_ms: u64,
}

impl JobHeader {
    pub fn started(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_millis(self.started_ms)
    }
}

/// How a job's command stands.
#[derive(Debug)]
pub enum JobStatus {
    Running,
    Ended(Termination),
    /// Its supervisor went without recording an end, as when the machine stops.
    Lost,
}

impl Job {
    /// Whether any of its processes is left.
    pub fn is_alive(&self) -> bool {
        self.control.as_ref().is_some_and(poll::has_reader)
    }

    pub fn status(&self) -> JobStatus {
        // In this order, because a supervisor records the end before it goes.
        let is_alive = self.is_alive();
        match self.recorded_termination() {
            Some(mut termination) => {
                termination.lingering &= is_alive;
                JobStatus::Ended(termination)
            }
            None if is_alive => JobStatus::Running,
            None => JobStatus::Lost,
        }
    }

    fn recorded_termination(&self) -> Option<Termination> {
        let length = self.record.metadata().ok()?.len();
        let record = read_range(&self.record, 0..length).ok()?;
        serde_json::from_slice(record.lines().nth(1)?).ok()
    }

    /// Asks its supervisor to end all of its processes.
    pub fn stop(&self) {
        if let Some(mut control) = self.control.as_ref() {
            // The write fails if the supervisor has gone or has been asked very often, and either will do.
            let _ = control.write(b"\n");
        }
    }

    /// Sleeps until none of its processes is left, or until the deadline.
    pub fn wait_until_gone(&self, deadline: Instant) {
        while self.is_alive() && Instant::now() < deadline {
            let gone = self.control.as_ref().map(PollSource::closed);
            poll::wait(&[gone], Some(deadline.min(Instant::now() + EXIT_POLL)));
        }
    }
}
