//! Reading from a pipe that may never end.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::lines::count_newlines;
use super::readers::CHUNK;

/// How much of a pipe or of unpacked data is held, so that a modest one reads like a file.
pub(super) const HELD_OF_STREAM: usize = 8 << 20;

/// How long the end of a pipe is waited for, once it has given the lines that were asked for.
const PATIENCE: Duration = Duration::from_millis(250);

/// Reads the start of a pipe into `start`, and says whether that is all of it.
pub(super) fn read_start(
    pipe: &File,
    mut lines_wanted: u64,
    start: &mut Vec<u8>,
) -> io::Result<bool> {
    let mut reader = BufReader::with_capacity(CHUNK, pipe);
    let mut deadline = None;
    while start.len() < HELD_OF_STREAM {
        if lines_wanted == 0 {
            let deadline = deadline.get_or_insert_with(|| Instant::now() + PATIENCE);
            let left = deadline.saturating_duration_since(Instant::now());
            if left.is_zero() || stays_silent(pipe, left) {
                break;
            }
        }
        let chunk = reader.fill_buf()?;
        if chunk.is_empty() {
            return Ok(true);
        }
        lines_wanted = lines_wanted.saturating_sub(count_newlines(chunk));
        start.extend_from_slice(chunk);
        reader.consume(reader.buffer().len());
    }
    Ok(false)
}

/// Whether a pipe has neither given anything nor ended within `time`.
pub fn stays_silent(pipe: &File, time: Duration) -> bool {
    let timeout = Timespec::try_from(time).ok();
    poll(&mut [PollFd::new(pipe, PollFlags::IN)], timeout.as_ref()) == Ok(0)
}
