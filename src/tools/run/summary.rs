//! How a job stands at one moment, in words and as JSON.

use std::time::Duration;

use serde::{Serialize, Serializer};

use crate::error::{Code, Result};
use crate::name::Name;
use crate::process::{Job, JobStatus, TIMEOUT_STATUS, Termination};
use crate::units;

/// A job with its status, which is read once so that a reply agrees with itself.
pub struct JobSummary<'a> {
    pub job: &'a Job,
    pub status: JobStatus,
    /// The caller gave up waiting for it, and it goes on.
    pub wait_timed_out: bool,
}

impl<'a> JobSummary<'a> {
    pub fn new(job: &'a Job, status: JobStatus) -> Self {
        Self {
            job,
            status,
            wait_timed_out: false,
        }
    }

    /// The job as it stands now.
    pub fn now(job: &'a Job) -> Self {
        Self::new(job, job.status())
    }

    /// How it ended, if that is known.
    pub fn termination(&self) -> Option<&Termination> {
        match &self.status {
            JobStatus::Ended(termination) => Some(termination),
            JobStatus::Running | JobStatus::Lost => None,
        }
    }

    /// The exit status of a call that waited for it.
    pub fn exit_status(&self) -> u8 {
        self.termination()
            .map_or(TIMEOUT_STATUS, Termination::exit_status)
    }

    /// Fails for a job that was lost.
    pub fn require_known(&self) -> Result<()> {
        if !matches!(self.status, JobStatus::Lost) {
            return Ok(());
        }
        let cause = "the machine stopped, its supervisor process was killed, or the disk was full";
        Err(Code::Io.error(format!(
            "job {} is lost, so how it ended is not known: {cause}",
            self.job.id
        )))
    }

    /// `exit 2`, `running`, `signal 9 (SIGKILL)`
    pub fn in_words(&self) -> String {
        let Some(ended) = self.termination() else {
            return self.status_name().to_owned();
        };
        match (ended.exit_code, ended.signal) {
            _ if ended.timed_out => format!("timed out after {}", elapsed(ended.elapsed_ms)),
            (Some(code), _) if !ended.killed => format!("exit {code}"),
            (_, Some(signal)) if !ended.killed => match signal_hook::low_level::signal_name(signal)
            {
                Some(name) => format!("signal {signal} ({name})"),
                None => format!("signal {signal}"),
            },
            _ => self.status_name().to_owned(),
        }
    }

    /// The JSON field `status`.
    fn status_name(&self) -> &'static str {
        match &self.status {
            JobStatus::Running => "running",
            JobStatus::Lost => "lost",
            JobStatus::Ended(ended) if ended.timed_out => "timed_out",
            JobStatus::Ended(ended) if ended.killed => "killed",
            JobStatus::Ended(_) => "exited",
        }
    }
}

fn elapsed(milliseconds: u64) -> String {
    if milliseconds < 1000 {
        format!("{milliseconds}ms")
    } else {
        units::duration(Duration::from_millis(milliseconds))
    }
}

/// The JSON of a [`JobSummary`].
#[derive(Serialize)]
struct JobFields<'a> {
    id: u64,
    status: &'static str,
    exit_code: Option<i32>,
    signal: Option<i32>,
    timed_out: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    summary: Option<&'a str>,
    log: Name<'a>,
}

impl Serialize for JobSummary<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let ended = self.termination();
        let fields = JobFields {
            id: self.job.id,
            status: self.status_name(),
            exit_code: ended.and_then(|ended| ended.exit_code),
            signal: ended.and_then(|ended| ended.signal),
            timed_out: self.wait_timed_out || ended.is_some_and(|ended| ended.timed_out),
            summary: self.job.header.summary.as_deref(),
            log: Name::of(&self.job.log_path),
        };
        fields.serialize(serializer)
    }
}
