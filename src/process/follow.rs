//! Follows jobs while they run: sleeps until there is news, and reads what is new in a log.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use rustix::event::PollFlags;

use super::blocks::{self, Blocks};
use super::ready::{self, Source};
use super::{Job, log, screen};

/// How often to look where the system cannot report changes.
const GLANCE: Duration = Duration::from_millis(100);
/// As far back as a command can redraw.
const REMEMBERED: usize = 2 * screen::REACH;

/// Wakes its owner when one of some jobs ends or, if asked, prints.
pub struct Watch<'a> {
    jobs: &'a [Job],
    changes: Option<OwnedFd>,
}

impl<'a> Watch<'a> {
    pub fn new(jobs: &'a [Job], output_too: bool) -> Self {
        let logs = jobs.iter().filter(|_| output_too).map(|job| &job.log);
        Self {
            jobs,
            changes: report_changes(jobs.iter().map(|job| &job.record).chain(logs)).ok(),
        }
    }

    pub fn sleep(&self, deadline: Option<Instant>) {
        self.sleep_or(&[], deadline);
    }

    /// Wakes for `others` too. The result starts with whether each of them is ready.
    pub(super) fn sleep_or(&self, others: &[Source], deadline: Option<Instant>) -> Vec<bool> {
        let mut sources = others.to_vec();
        sources.extend(
            self.jobs
                .iter()
                .filter(|job| job.is_alive())
                .map(Job::death),
        );
        // A keeper killed just now, before its handle was among the sources, would wake nobody.
        let uncertain = self.changes.is_none() || sources.is_empty();
        sources.push(
            self.changes
                .as_ref()
                .map(|changes| (changes.as_fd(), PollFlags::IN)),
        );
        let ready = ready::wait(
            &sources,
            deadline
                .into_iter()
                .chain(uncertain.then(|| Instant::now() + GLANCE))
                .min(),
        );
        while self
            .changes
            .as_ref()
            .is_some_and(|changes| rustix::io::read(changes, &mut [0; 4096]).is_ok())
        {}
        ready
    }
}

#[cfg(target_os = "linux")]
fn report_changes<'a>(files: impl Iterator<Item = &'a File>) -> io::Result<OwnedFd> {
    use std::os::fd::AsRawFd;

    use rustix::fs::inotify::{self, CreateFlags, WatchFlags};

    let changes = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK)?;
    for file in files {
        inotify::add_watch(
            &changes,
            format!("/proc/self/fd/{}", file.as_raw_fd()),
            WatchFlags::MODIFY,
        )?;
    }
    Ok(changes)
}

#[cfg(not(target_os = "linux"))]
fn report_changes<'a>(_: impl Iterator<Item = &'a File>) -> io::Result<OwnedFd> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Reads a log as it grows, and again where the command has redrawn it.
#[derive(Default)]
pub struct Follower {
    /// The end of what has been read.
    recent: Vec<u8>,
    offset: u64,
}

/// Some lines of a log, of which the last may be unfinished.
pub struct Growth<'a> {
    pub text: &'a [u8],
    /// This many bytes of it were passed before.
    pub seen: usize,
    /// It replaces the unfinished line that was passed before.
    pub redrawn: bool,
}

impl Follower {
    /// Passes what is new to `visit`.
    pub fn advance(&mut self, log: &File, mut visit: impl FnMut(Growth)) -> io::Result<()> {
        let start = self.offset - self.recent.len() as u64;
        let now = blocks::read(log, start..self.offset)?;
        let same = self
            .recent
            .iter()
            .zip(&now)
            .take_while(|(then, now)| then == now)
            .count();
        let line = self.recent[..same]
            .rfind_byte(b'\n')
            .map_or(0, |newline| newline + 1);
        let mut redrawn = same < self.recent.len();
        let mut seen = if redrawn { 0 } else { same - line };
        self.recent.truncate(line);
        // A change as far back as this means that the log has met its cap, and has a new end.
        self.offset = if redrawn && line == 0 {
            start.min(log::HEAD)
        } else {
            start + line as u64
        };

        let mut blocks = Blocks::new(log, self.offset..log.metadata()?.len());
        while let Some((offset, text)) = blocks.read()? {
            visit(Growth {
                text,
                seen: std::mem::take(&mut seen).min(text.len()),
                redrawn: std::mem::take(&mut redrawn),
            });
            self.offset = offset + text.len() as u64;
            self.recent.extend_from_slice(text);
            self.recent.drain(
                ..screen::character_start(
                    &self.recent,
                    self.recent.len().saturating_sub(REMEMBERED),
                ),
            );
        }
        Ok(())
    }
}
