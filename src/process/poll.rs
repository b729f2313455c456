//! Sleeps until one of several handles needs attention.

use std::os::fd::{AsFd, BorrowedFd};
use std::time::Instant;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

/// A handle, and the events that matter on it besides errors and hang-ups.
#[derive(Clone, Copy)]
pub struct PollSource<'a> {
    handle: BorrowedFd<'a>,
    events: PollFlags,
}

impl<'a> PollSource<'a> {
    /// Ready when there is something to read, or nothing more will come.
    pub fn readable(handle: &'a impl AsFd) -> Self {
        Self {
            handle: handle.as_fd(),
            events: PollFlags::IN,
        }
    }

    /// Ready when the other end has been closed.
    pub fn closed(handle: &'a impl AsFd) -> Self {
        Self {
            handle: handle.as_fd(),
            events: PollFlags::empty(),
        }
    }
}

/// Sleeps, and says which of `sources` are ready. None may be, after a signal or at the deadline.
pub fn wait(sources: &[Option<PollSource>], deadline: Option<Instant>) -> Vec<bool> {
    let mut polled = Vec::new();
    for source in sources.iter().flatten() {
        polled.push(PollFd::from_borrowed_fd(source.handle, source.events));
    }
    let timeout = deadline
        .and_then(|end| Timespec::try_from(end.saturating_duration_since(Instant::now())).ok());
    // An interrupted call leaves every event unset, and callers come round again.
    let _ = poll(&mut polled, timeout.as_ref());

    let mut results = polled.iter();
    let mut ready = Vec::new();
    for source in sources {
        let result = if source.is_some() {
            results.next()
        } else {
            None
        };
        ready.push(result.is_some_and(|result| !result.revents().is_empty()));
    }
    ready
}

/// Whether anyone still reads the FIFO that `writer` writes to.
pub fn has_reader(writer: &impl AsFd) -> bool {
    // macOS reports a hang-up only along with an event that was asked for.
    let mut polled = [PollFd::new(writer, PollFlags::OUT)];
    let _ = poll(&mut polled, Some(&Timespec::default()));
    !polled[0]
        .revents()
        .intersects(PollFlags::ERR | PollFlags::HUP)
}

/// The earlier of two deadlines, where `None` is never.
pub fn earlier(first: Option<Instant>, second: Option<Instant>) -> Option<Instant> {
    first.into_iter().chain(second).min()
}
