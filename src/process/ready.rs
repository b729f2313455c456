//! Sleeps until one of several handles needs attention.

use std::os::fd::BorrowedFd;
use std::time::Instant;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

/// A handle and the events that matter on it, besides errors and hang-ups.
pub type Source<'a> = Option<(BorrowedFd<'a>, PollFlags)>;

/// Which of `sources` are ready. None may be, after a signal or at the deadline.
pub fn wait(sources: &[Source], deadline: Option<Instant>) -> Vec<bool> {
    let mut polled: Vec<_> = sources
        .iter()
        .flatten()
        .map(|&(fd, events)| PollFd::from_borrowed_fd(fd, events))
        .collect();
    let timeout = deadline
        .and_then(|end| Timespec::try_from(end.saturating_duration_since(Instant::now())).ok());
    // An interrupted call leaves every event unset, and callers come round again.
    let _ = poll(&mut polled, timeout.as_ref());
    let mut events = polled.iter().map(|source| !source.revents().is_empty());
    sources
        .iter()
        .map(|source| source.is_some() && events.next() == Some(true))
        .collect()
}
