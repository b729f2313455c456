//! The jobs of a workspace, as files in its state folder: a log, a record and a FIFO for each.

use std::cmp::Reverse;
use std::fs::File;
use std::io::{self, BufReader};
use std::os::unix::fs::FileExt;
use std::time::{Duration, SystemTime};

use bstr::ByteSlice;
use rustix::fs::{Mode, OFlags};

use super::job::{Job, JobHeader};
use super::log::blocks::read_range;
use super::protocol::{self, JobFiles, Launch};
use super::running::RunningCommand;
use crate::error::{About, Code, Result};
use crate::name::Name;
use crate::workspace::{Area, State};

const VERSION: u32 = 1;
/// The file that holds the highest id given so far, and the digits that it is padded to.
const COUNTER: &str = "last";
const COUNTER_DIGITS: usize = 20;

/// Jobs that have ended are removed beyond any of these.
const KEPT_FOR: Duration = Duration::from_secs(7 * 86_400);
const KEPT_BYTES: u64 = 512 << 20;
const KEPT_JOBS: usize = 1000;

/// One start in this many prunes, and so does each that follows a large log or a pause.
const PRUNE_EVERY: u64 = 64;
const LARGE_LOG: u64 = 1 << 20;
const PAUSE: Duration = Duration::from_secs(3600);

/// The folders that hold a workspace's jobs.
pub struct JobStore {
    records: Area,
    logs: Area,
}

impl JobStore {
    pub fn open(state: &State) -> Result<Self> {
        Ok(Self {
            records: state.area("jobs")?,
            logs: state.area(State::LOGS)?,
        })
    }

    /// Starts a command as a new job. One that cannot start leaves no files.
    pub fn start(&self, launch: &Launch, summary: Option<String>) -> Result<(Job, RunningCommand)> {
        let about = format!(
            "the command did not run, as it cannot be logged in {}",
            Name::of(&self.logs.path)
        );
        let id = self.next_id().about(&about)?;
        let since_epoch = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let header = JobHeader {
            version: VERSION,
            command: launch.program.to_string(),
            summary,
            background: launch.background,
            started_ms: since_epoch.as_millis() as u64,
        };
        let create_and_start = || -> Result<_> {
            let files = self.create_files(id, &header).about(&about)?;
            let running = RunningCommand::start(&files, launch)?;
            Ok((files, running))
        };
        let (files, running) = match create_and_start() {
            Ok(started) => started,
            Err(error) => {
                self.remove(id);
                return Err(error);
            }
        };
        if self.should_prune(id) {
            self.prune();
        }
        let job = Job {
            id,
            header,
            log: files.log,
            log_path: self.logs.path.join(log_name(id)),
            record: files.record,
            control: None,
        };
        Ok((job, running))
    }

    /// The ids of all jobs, newest first.
    pub fn ids(&self) -> Vec<u64> {
        // A folder that cannot be read holds no job that could be opened.
        let entries = self.records.dir.entries().unwrap_or_default();
        let mut ids: Vec<u64> = entries
            .iter()
            .filter_map(|(name, _)| name.to_str()?.strip_suffix(".json")?.parse().ok())
            .collect();
        ids.sort_unstable_by_key(|&id| Reverse(id));
        ids
    }

    pub fn get(&self, id: u64) -> Result<Job> {
        let Ok(record) = self.records.dir.open_file(record_name(id)) else {
            return Err(Code::NotFound
                .error(format!("there is no job {id}"))
                .hint("the action `list` shows the jobs that there are"));
        };
        let header: JobHeader =
            protocol::receive(&mut BufReader::new(&record)).map_err(|cause| {
                Code::InvalidInput.error(format!("the record of job {id} is damaged: {cause}"))
            })?;
        if header.version > VERSION {
            let message = format!("job {id} was started by a later version of at");
            return Err(Code::Unsupported.error(message));
        }
        let log = self.logs.dir.open_file(log_name(id));
        Ok(Job {
            id,
            header,
            log: log.about(format_args!("the log of job {id}"))?,
            log_path: self.logs.path.join(log_name(id)),
            record,
            control: self.open_control(id),
        })
    }

    /// The writing end of a job's FIFO, which can be opened only while its supervisor reads it.
    fn open_control(&self, id: u64) -> Option<File> {
        let flags = OFlags::WRONLY | OFlags::NONBLOCK;
        self.records.dir.open_with(control_name(id), flags, 0).ok()
    }

    fn next_id(&self) -> io::Result<u64> {
        let flags = OFlags::RDWR | OFlags::CREATE;
        let counter = self.records.dir.open_with(COUNTER, flags, 0o600)?;
        counter.lock()?;
        let digits = read_range(&counter, 0..COUNTER_DIGITS as u64)?;
        let last: u64 = match digits.to_str_lossy().parse() {
            Ok(last) => last,
            Err(_) => self.ids().first().copied().unwrap_or(0),
        };
        let mut id = last.wrapping_add(1);
        // The counter is not synced, so after a power cut it may lag behind the files.
        while self.logs.dir.stat(log_name(id)).is_ok() {
            id += 1;
        }
        counter.write_all_at(format!("{id:0COUNTER_DIGITS$}").as_bytes(), 0)?;
        counter.unlock()?;
        Ok(id)
    }

    /// The record comes last, so that no job is seen before its FIFO has a reader.
    fn create_files(&self, id: u64, header: &JobHeader) -> io::Result<JobFiles> {
        let records = &self.records.dir;
        let log = self.logs.dir.create_file(log_name(id), 0o600)?;
        rustix::fs::mkfifoat(records, control_name(id), Mode::RUSR | Mode::WUSR)?;
        let control = records.open_with(control_name(id), OFlags::RDWR | OFlags::NONBLOCK, 0)?;
        let flags = OFlags::RDWR | OFlags::CREATE | OFlags::EXCL | OFlags::APPEND;
        let record = records.open_with(record_name(id), flags, 0o600)?;
        protocol::send(&record, header)?;
        Ok(JobFiles {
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
        for (newer_jobs, id) in self.ids().into_iter().enumerate() {
            let log = self.logs.dir.stat(log_name(id)).ok();
            bytes += log.map_or(0, |log| log.size);
            let is_old = log.is_none_or(|log| log.is_older_than(KEPT_FOR));
            let is_surplus = bytes > KEPT_BYTES || newer_jobs >= KEPT_JOBS;
            if (is_old || is_surplus) && self.open_control(id).is_none() {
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

fn log_name(id: u64) -> String {
    format!("{id}.log")
}

fn record_name(id: u64) -> String {
    format!("{id}.json")
}

fn control_name(id: u64) -> String {
    format!("{id}.fifo")
}
