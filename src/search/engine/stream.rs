//! Choosing among the readings of a pattern on a pipe, which can be read only once.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use encoding_rs::Encoding;

use crate::content::lines::count_newlines;
use crate::content::pipe::stays_silent;
use crate::search::pattern::Pattern;
use crate::search::scan::{OpenText, ScanOptions, Scanner};

/// How much of a pipe is held while the first reading has yet to match.
const MOST_HELD: usize = 8 << 20;

const CHUNK: usize = 64 * 1024;

/// After this silence, somebody may be waiting for the lines that a later reading matches.
const PATIENCE: Duration = Duration::from_secs(1);

/// The start of a pipe, and the reading to search all of it with.
#[derive(Debug, Default)]
pub struct StreamStart {
    /// The position of the first pattern that matches, if any does.
    pub reading: Option<usize>,
    /// What was read and is still to be searched.
    pub held: Vec<u8>,
    /// The lines before those, in which no pattern matched.
    pub lines_before: u64,
}

/// Reads `stream` until the first of `patterns` matches. A later one is taken when the stream ends,
/// pauses, or has given more than can be held.
pub fn choose_reading(
    mut stream: &File,
    patterns: &[&Pattern],
    encoding: Option<&'static Encoding>,
) -> io::Result<StreamStart> {
    let new_scanner = |pattern: &&Pattern| Scanner::new(pattern, ScanOptions::default());
    let mut scanners: Vec<Scanner> = patterns.iter().map(new_scanner).collect();
    let mut start = StreamStart::default();
    let mut chunk = vec![0; CHUNK];
    let mut tested = 0;
    loop {
        let read = match stream.read(&mut chunk) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            outcome => outcome?,
        };
        let old_length = start.held.len();
        start.held.extend_from_slice(&chunk[..read]);
        let is_full = start.held.len() >= MOST_HELD;
        // At the end all is tested as one, for the sake of UTF-16 and of matches across lines.
        let untested = match memchr::memrchr(b'\n', &chunk[..read]) {
            _ if read == 0 => 0..start.held.len(),
            Some(newline) => tested..old_length + newline + 1,
            None => tested..tested,
        };
        tested = untested.end;
        let better = start.reading.unwrap_or(scanners.len());
        for (position, scanner) in scanners[..better].iter_mut().enumerate() {
            let mut text = OpenText::whole(&start.held[untested.clone()], Path::new(""), encoding);
            if scanner.has_match(&mut text)? {
                start.reading = Some(position);
                break;
            }
        }
        match start.reading {
            _ if read == 0 => return Ok(start),
            Some(0) => return Ok(start),
            Some(_) if is_full || stays_silent(stream, PATIENCE) => return Ok(start),
            None if is_full => tested -= start.drop_older_half(tested),
            _ => {}
        }
    }
}

impl StreamStart {
    /// Drops whole lines from the start, of the `tested` bytes at most, and returns how many bytes went.
    /// The rest may yet be context.
    fn drop_older_half(&mut self, tested: usize) -> usize {
        let older = &self.held[..tested.min(self.held.len() / 2)];
        let dropped = memchr::memrchr(b'\n', older).map_or(0, |newline| newline + 1);
        self.lines_before += count_newlines(&self.held[..dropped]);
        self.held.drain(..dropped);
        dropped
    }
}
