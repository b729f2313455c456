//! Reads requests, one to a line, without ever holding more than the largest that is allowed.

use std::io::{self, BufRead, Read};

use crate::content::text::without_bom;

const LARGEST_REQUEST: usize = 64 << 20;

/// How much is kept of each end of a request that is too long.
const KEPT_END: usize = 1024;

/// How much of such a request is read at a time.
const SKIP_CHUNK: u64 = 1 << 20;

pub const TOO_LONG: &str = "the request is above the limit of 64 MiB";

/// One line of input.
pub enum RequestLine {
    Whole(Vec<u8>),
    /// Only its two ends were kept, in which its id may be found.
    TooLong {
        start: Vec<u8>,
        end: Vec<u8>,
    },
}

/// The next line that is not blank; `None` at the end of the input.
pub fn next(input: &mut impl BufRead) -> io::Result<Option<RequestLine>> {
    loop {
        let mut line = Vec::new();
        let mut limited = input.take(LARGEST_REQUEST as u64 + 1);
        if limited.read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        if line.len() > LARGEST_REQUEST && !line.ends_with(b"\n") {
            let start = line[..KEPT_END].to_vec();
            let end = skip_to_end(input, line)?;
            return Ok(Some(RequestLine::TooLong { start, end }));
        }
        let mark_length = line.len() - without_bom(&line).len();
        line.drain(..mark_length);
        if !line.trim_ascii().is_empty() {
            return Ok(Some(RequestLine::Whole(line)));
        }
    }
}

/// Reads on to the end of `line`, and returns its last bytes.
fn skip_to_end(input: &mut impl BufRead, mut line: Vec<u8>) -> io::Result<Vec<u8>> {
    loop {
        line = line.split_off(line.len().saturating_sub(KEPT_END));
        if line.ends_with(b"\n") || input.take(SKIP_CHUNK).read_until(b'\n', &mut line)? == 0 {
            return Ok(line);
        }
    }
}
