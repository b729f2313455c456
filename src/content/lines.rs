//! Lines, their endings and their numbers.

pub use super::source::Source;
pub use super::summary::{LARGEST_TAGGED as LARGEST_SURVEYED, TextSummary as Survey};

pub fn count_newlines(bytes: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', bytes).count() as u64
}

/// A line without its LF or CRLF.
pub fn without_ending(line: &[u8]) -> &[u8] {
    match line {
        [body @ .., b'\r', b'\n'] | [body @ .., b'\n'] | body => body,
    }
}
