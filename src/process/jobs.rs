//! The jobs of a workspace, as files in its state folder.
//!
//! No process id is stored. A job lives while its FIFO has a reader, and is ended by a byte
//! written there, so neither a restart of the machine nor a reused id can mislead.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use bstr::ByteSlice;
use rustix::event::PollFlags;
use rustix::fs::{FileType, Mode, OFlags};
use serde::{Deserialize, Serialize};

use super::protocol::{self, Ending, Files, Launch};
use super::{Birth, Running, blocks, ready};
use crate::error::{About, Code, Result};
use crate::output::Name;
use crate::workspace::{Area, State};

const VERSION: u32 = 1;
const COUNTER: &str = "last";
const KEPT_FOR: Duration = Duration::from_secs(7 * 86_400);
const KEPT_BYTES: u64 = 512 << 20;
const KEPT_JOBS: usize = 1000;
/// One start in this many prunes, and so does each that follows a large log or a pause.
const PRUNE_EVERY: u64 = 64;
const LARGE_LOG: u64 = 1 << 20;
const PAUSE: Duration = Duration::from_secs(3600);

pub struct Jobs {
    records: Area,
    logs: Area,
}

/// The first line of a job's record.
#[derive(Debug, Deserialize, Serialize)]
pub struct Heading {
    version: u32,
    pub command: String,
    pub summary: Option<String>,
    pub background: bool,
    pub started_ms: u64,
}

pub struct Job {
    pub id: u64,
    pub heading: Heading,
    pub log: File,
    pub log_path: PathBuf,
    pub(super) record: File,
    /// Absent if the keeper had gone when the job was opened.
    pub(super) control: Option<File>,
}

#[derive(Debug)]
pub enum Status {
    Running,
    Ended(Ending),
    /// Its keeper went without a word, as when the machine stops.
    Lost,
}

impl Heading {
    pub fn started(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_millis(self.started_ms)
    }
}

impl Jobs {
    pub fn open(state: &State) -> Result<Self> {
        Ok(Self {
            records: state.area("jobs")?,
            logs: state.area(State::LOGS)?,
        })
    }

    pub fn start(
        &self,
        launch: &Launch,
        summary: Option<String>,
        birth: Birth,
    ) -> Result<(Job, Running)> {
        let about = format!(
            "the command did not run, as it cannot be logged in {}",
            Name::of(&self.logs.path)
        );
        let id = self.next_id().about(&about)?;
        let started_ms = SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_millis() as u64;
        let command = launch.program.to_string();
        let heading = Heading {
            version: VERSION,
            command,
            summary,
            background: launch.background,
            started_ms,
        };
        let started = self.create(id, &heading).about(&about).and_then(|files| {
            let running = Running::start(birth, &files, launch)?;
            Ok((files, running))
        });
        let (Files { log, record, .. }, running) = started.inspect_err(|_| self.remove(id))?;
        if self.should_prune(id) {
            self.prune();
        }
        Ok((
            Job {
                id,
                heading,
                log,
                log_path: self.logs.path.join(log_name(id)),
                record,
                control: None,
            },
            running,
        ))
    }

    /// The ids of all jobs, newest first.
    pub fn ids(&self) -> Vec<u64> {
        let mut ids = Vec::new();
        let id_of = |name: &std::ffi::CStr| {
            name.to_str()
                .ok()?
                .strip_suffix(".json")?
                .parse::<u64>()
                .ok()
        };
        // A folder that cannot be read holds no job that could be opened.
        let _ = self
            .records
            .dir
            .open_dir(".")
            .and_then(|dir| dir.scan(|name, _| ids.extend(id_of(name))));
        ids.sort_unstable_by(|a, b| b.cmp(a));
        ids
    }

    pub fn get(&self, id: u64) -> Result<Job> {
        let subject = format!("job {id}");
        let record = self.records.dir.open_file(record_name(id)).map_err(|_| {
            Code::NotFound
                .error(format!("there is no job {id}"))
                .hint("the action `list` shows the jobs that there are")
        })?;
        let heading: Heading =
            protocol::receive(&mut io::BufReader::new(&record)).map_err(|cause| {
                Code::InvalidInput.error(format!("the record of {subject} is damaged: {cause}"))
            })?;
        if heading.version > VERSION {
            return Err(
                Code::Unsupported.error(format!("{subject} was started by a later version of at"))
            );
        }
        let log = self
            .logs
            .dir
            .open_file(log_name(id))
            .about(format_args!("the log of {subject}"))?;
        Ok(Job {
            id,
            heading,
            log,
            log_path: self.logs.path.join(log_name(id)),
            record,
            control: self.control(id),
        })
    }

    /// Opening fails when nobody reads the FIFO.
    fn control(&self, id: u64) -> Option<File> {
        self.records
            .dir
            .open_with(control_name(id), OFlags::WRONLY | OFlags::NONBLOCK, 0)
            .ok()
    }

    fn next_id(&self) -> io::Result<u64> {
        let counter = self
            .records
            .dir
            .open_with(COUNTER, OFlags::RDWR | OFlags::CREATE, 0o600)?;
        counter.lock()?;
        let last = blocks::read(&counter, 0..20)?
            .to_str()
            .ok()
            .and_then(|digits| digits.parse::<u64>().ok());
        let mut id = last
            .or_else(|| self.ids().first().copied())
            .unwrap_or(0)
            .wrapping_add(1);
        // The counter is not synced, so after a power cut it may lag behind the files.
        while self.logs.dir.stat(log_name(id)).is_ok() {
            id += 1;
        }
        counter.write_all_at(format!("{id:020}").as_bytes(), 0)?;
        counter.unlock().map(|()| id)
    }

    /// The record comes last, so that no job is seen before its FIFO has a reader.
    fn create(&self, id: u64, heading: &Heading) -> io::Result<Files> {
        let records = &self.records.dir;
        let log = self.logs.dir.create_file(log_name(id), 0o600)?;
        rustix::fs::mknodat(
            records,
            control_name(id),
            FileType::Fifo,
            Mode::RUSR | Mode::WUSR,
            0,
        )?;
        let control = records.open_with(control_name(id), OFlags::RDWR | OFlags::NONBLOCK, 0)?;
        let flags = OFlags::RDWR | OFlags::CREATE | OFlags::EXCL | OFlags::APPEND;
        let record = records.open_with(record_name(id), flags, 0o600)?;
        protocol::send(&record, heading)?;
        Ok(Files {
            log,
            record,
            control,
        })
    }

    fn should_prune(&self, id: u64) -> bool {
        let previous = self.logs.dir.stat(log_name(id.wrapping_sub(1)));
        id.is_multiple_of(PRUNE_EVERY)
            || previous.is_ok_and(|log| log.size > LARGE_LOG || log.is_older_than(PAUSE))
    }

    fn prune(&self) {
        let mut bytes = 0;
        for (newer, id) in self.ids().into_iter().enumerate() {
            let log = self.logs.dir.stat(log_name(id)).ok();
            bytes += log.map_or(0, |log| log.size);
            let is_old = log.is_none_or(|log| log.is_older_than(KEPT_FOR));
            if (is_old || bytes > KEPT_BYTES || newer >= KEPT_JOBS) && self.control(id).is_none() {
                self.remove(id);
            }
        }
    }

    fn remove(&self, id: u64) {
        // What cannot be removed now is tried again at the next pruning.
        let _ = self.logs.dir.remove_file(log_name(id));
        let _ = self.records.dir.remove_file(control_name(id));
        let _ = self.records.dir.remove_file(record_name(id));
    }
}

impl Job {
    /// Whether any of its processes is left.
    pub fn is_alive(&self) -> bool {
        self.control.is_some() && !ready::wait(&[self.death()], Some(Instant::now()))[0]
    }

    /// Becomes ready when the keeper has gone: a FIFO without a reader is in error.
    pub(super) fn death(&self) -> ready::Source<'_> {
        Some((self.control.as_ref()?.as_fd(), PollFlags::empty()))
    }

    pub fn status(&self) -> Status {
        // In this order, because a keeper writes the ending before it goes.
        let alive = self.is_alive();
        let record = self
            .record
            .metadata()
            .and_then(|meta| blocks::read(&self.record, 0..meta.len()))
            .unwrap_or_default();
        match record
            .lines()
            .nth(1)
            .and_then(|line| serde_json::from_slice::<Ending>(line).ok())
        {
            Some(ending) => Status::Ended(Ending {
                lingering: ending.lingering && alive,
                ..ending
            }),
            None if alive => Status::Running,
            None => Status::Lost,
        }
    }

    /// Asks its keeper to end all of its processes.
    pub fn stop(&self) {
        // The write fails if the keeper has gone or has been asked very often, and either will do.
        let _ = self
            .control
            .as_ref()
            .map(|mut control| control.write(b"\n"));
    }

    /// Sleeps until none of its processes is left, or until the deadline.
    pub fn await_death(&self, deadline: Instant) {
        while self.is_alive() && Instant::now() < deadline {
            ready::wait(&[self.death()], Some(deadline));
        }
    }
}

fn log_name(id: u64) -> String {
    format!("{id}.log")
}

fn record_name(id: u64) -> String {
    format!("{id}.json")
}

fn control_name(id: u64) -> String {
    format!("{id}.fifo")
}
