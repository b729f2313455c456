//! Reads requests, one to a line, without ever holding more than the largest that is allowed.

use std::io::{self, BufRead, Read};

use crate::content::text::without_bom;

const LARGEST: usize = 64 << 20;
const EDGE: usize = 1024;

pub const TOO_LONG: &str = "the request is above the limit of 64 MiB";

pub enum Line {
    Whole(Vec<u8>),
    /// Only its two ends were kept.
    TooLong {
        start: Vec<u8>,
        end: Vec<u8>,
    },
}

/// The next line that is not blank; `None` at the end of the input.
pub fn next(input: &mut impl BufRead) -> io::Result<Option<Line>> {
    loop {
        let mut line = Vec::new();
        if input
            .take(LARGEST as u64 + 1)
            .read_until(b'\n', &mut line)?
            == 0
        {
            return Ok(None);
        }
        if line.len() > LARGEST && !line.ends_with(b"\n") {
            let start = line[..EDGE].to_vec();
            return Ok(Some(Line::TooLong {
                start,
                end: skip_rest(input, line)?,
            }));
        }
        line.drain(..line.len() - without_bom(&line).len());
        if !line.trim_ascii().is_empty() {
            return Ok(Some(Line::Whole(line)));
        }
    }
}

fn skip_rest(input: &mut impl BufRead, mut line: Vec<u8>) -> io::Result<Vec<u8>> {
    loop {
        line = line.split_off(line.len().saturating_sub(EDGE));
        if line.ends_with(b"\n") || input.take(1 << 20).read_until(b'\n', &mut line)? == 0 {
            return Ok(line);
        }
    }
}
