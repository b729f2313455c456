//! Sleeps until there is news of a job.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::time::{Duration, Instant};

use super::job::Job;
use super::poll::{self, PollSource};

/// How often to look where the system cannot report changes.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Wakes its owner when one of some jobs ends or, if asked, prints.
pub struct JobWatcher<'a> {
    jobs: &'a [Job],
    /// Becomes readable when a watched file changes. Not every system has one to give.
    changes: Option<OwnedFd>,
}

impl<'a> JobWatcher<'a> {
    /// Watches for the end of a job.
    pub fn of_endings(jobs: &'a [Job]) -> Self {
        Self {
            jobs,
            changes: report_changes(jobs.iter().map(|job| &job.record)).ok(),
        }
    }

    /// Watches for the end of a job, and for its output.
    pub fn of_output(jobs: &'a [Job]) -> Self {
        Self {
            jobs,
            changes: report_changes(jobs.iter().flat_map(|job| [&job.record, &job.log])).ok(),
        }
    }

    /// Sleeps until there may be news, or until the deadline.
    pub fn sleep(&self, deadline: Option<Instant>) {
        self.sleep_unless_ready(None, deadline);
    }

    /// Sleeps as [`sleep`](Self::sleep) does, but wakes for `other` too, and says whether that is ready.
    pub(super) fn sleep_unless_ready(
        &self,
        other: Option<PollSource>,
        mut deadline: Option<Instant>,
    ) -> bool {
        let mut sources = vec![other];
        for job in self.jobs.iter().filter(|job| job.is_alive()) {
            sources.push(job.control.as_ref().map(PollSource::closed));
        }
        // A supervisor that was killed just now, before it was among the sources, would wake nobody.
        if self.changes.is_none() || sources.iter().all(Option::is_none) {
            deadline = poll::earlier(deadline, Some(Instant::now() + POLL_INTERVAL));
        }
        sources.push(self.changes.as_ref().map(PollSource::readable));
        let ready = poll::wait(&sources, deadline);
        if let Some(changes) = &self.changes {
            // What changed is not needed: the owner looks at everything again.
            while rustix::io::read(changes, &mut [0; 4096]).is_ok() {}
        }
        ready[0]
    }
}

#[cfg(target_os = "linux")]
fn report_changes<'a>(files: impl Iterator<Item = &'a File>) -> io::Result<OwnedFd> {
    use std::os::fd::AsRawFd;

    use rustix::fs::inotify::{self, CreateFlags, WatchFlags};

    let changes = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK)?;
    for file in files {
        let path = format!("/proc/self/fd/{}", file.as_raw_fd());
        inotify::add_watch(&changes, path, WatchFlags::MODIFY)?;
    }
    Ok(changes)
}

#[cfg(not(target_os = "linux"))]
fn report_changes<'a>(_: impl Iterator<Item = &'a File>) -> io::Result<OwnedFd> {
    Err(io::ErrorKind::Unsupported.into())
}
