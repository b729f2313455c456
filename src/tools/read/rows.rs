//! Tables of data, of which a few rows say as much as a full page.

use std::io::{self, BufRead};

use crate::content::source::Source;

/// The rows shown of a table that does not fit, its header among them.
pub const SAMPLE_ROWS: u64 = 20;

/// The characters shown of each of those rows, so that all of them fit the default budget.
pub const SAMPLE_WIDTH: u64 = 900;

/// Above this size, counting the rows would take too long for a glance.
const LARGEST_COUNTED: u64 = 1 << 30;

/// What is known of a CSV, TSV or JSON Lines file.
#[derive(Clone, Copy)]
pub struct Rows {
    /// The lines that the sample takes. A quoted field may span several.
    pub sample_lines: u64,
    /// `None` if they were not counted.
    pub count: Option<u64>,
}

/// Counts the rows of a text that comes in pieces. It holds none of it, since a field may be huge.
#[derive(Default)]
struct RowCounter {
    has_quotes: bool,
    rows: u64,
    lines: u64,
    sample_lines: u64,
    is_quoted: bool,
    last_byte: Option<u8>,
}

impl Rows {
    /// `None` for any other kind of file, or if it cannot be read.
    pub fn of(source: &Source) -> Option<Self> {
        let extension = source.path().extension()?.to_str()?.to_ascii_lowercase();
        let has_quotes = match extension.as_str() {
            "csv" => true,
            "tsv" | "jsonl" | "ndjson" => false,
            _ => return None,
        };
        if source.size().is_none_or(|size| size > LARGEST_COUNTED) {
            return Some(Self {
                sample_lines: SAMPLE_ROWS,
                count: None,
            });
        }
        let counter = RowCounter {
            has_quotes,
            ..RowCounter::default()
        };
        counter.count(source.text_from(0)).ok()
    }
}

impl RowCounter {
    fn count(mut self, mut text: impl BufRead) -> io::Result<Rows> {
        loop {
            let chunk = text.fill_buf()?;
            if chunk.is_empty() {
                break;
            }
            self.add(chunk);
            let length = chunk.len();
            text.consume(length);
        }
        if self.is_quoted || self.last_byte.is_some_and(|byte| byte != b'\n') {
            self.is_quoted = false;
            self.end_line();
        }
        Ok(Rows {
            sample_lines: self.sample_lines,
            count: Some(self.rows),
        })
    }

    fn add(&mut self, chunk: &[u8]) {
        for at in memchr::memchr2_iter(b'\n', b'"', chunk) {
            if chunk[at] == b'\n' {
                self.end_line();
                continue;
            }
            // A quote opens a field only at its start, or as the second of a doubled pair.
            let before = chunk[..at].last().copied().or(self.last_byte);
            let may_open = matches!(before, None | Some(b',' | b';' | b'\n' | b'"'));
            self.is_quoted = self.has_quotes && !self.is_quoted && may_open;
        }
        self.last_byte = chunk.last().copied();
    }

    fn end_line(&mut self) {
        self.lines += 1;
        if self.is_quoted {
            return;
        }
        self.rows += 1;
        if self.rows <= SAMPLE_ROWS {
            self.sample_lines = self.lines;
        }
    }
}
