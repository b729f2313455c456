//! What one pass over a whole text file tells: its tag, its lines and their endings.

use std::io::{self, BufRead};

use encoding_rs::CoderResult;
use xxhash_rust::xxh3::Xxh3Default;

use super::source::Source;
use super::text::Tag;

/// Above this size a file is read without its tag and line total, which cost a pass over it.
pub const LARGEST_TAGGED: u64 = 64 << 20;

/// The facts about a text file that need all of it.
#[derive(Clone, Copy, Debug)]
pub struct TextSummary {
    pub tag: Tag,
    pub lines: u64,
    /// Where the source ends its lines with CR, these are the CRs.
    pub lf_endings: u64,
    pub crlf_endings: u64,
    /// Some bytes are invalid in the file's encoding.
    pub malformed: bool,
}

impl TextSummary {
    /// `None` for a file above [`LARGEST_TAGGED`], or of unknown size.
    pub fn of(source: &Source) -> io::Result<Option<Self>> {
        let Some(size) = source.size().filter(|size| *size <= LARGEST_TAGGED) else {
            return Ok(None);
        };
        let mut bytes = source.bytes_from(0);
        let mut hasher = Xxh3Default::new();
        let mut decoder = source.form.encoding.new_decoder_with_bom_removal();
        let mut decoded = vec![0; (size as usize).clamp(16, 8 * 1024)];
        let mut endings = EndingCounter {
            line_end: source.line_end,
            ..EndingCounter::default()
        };
        let mut malformed = false;
        loop {
            let chunk = bytes.fill_buf()?;
            let is_last = chunk.is_empty();
            let (result, read, written, replaced) =
                decoder.decode_to_utf8(chunk, &mut decoded, is_last);
            hasher.update(&chunk[..read]);
            endings.add(&decoded[..written]);
            malformed |= replaced;
            if is_last && result == CoderResult::InputEmpty {
                break;
            }
            bytes.consume(read);
        }
        let has_open_line = endings
            .last_byte
            .is_some_and(|byte| byte != source.line_end);
        Ok(Some(Self {
            tag: Tag::of_stream(&hasher),
            lines: endings.newlines + u64::from(has_open_line),
            lf_endings: endings.newlines.saturating_sub(endings.crlfs),
            crlf_endings: endings.crlfs,
            malformed,
        }))
    }

    /// Like [`of`](Self::of), but a text that ends all its lines in CR alone is from now on read by those.
    pub fn settling_line_end(source: &mut Source) -> io::Result<Option<Self>> {
        let summary = Self::of(source)?;
        let has_newlines =
            summary.is_some_and(|summary| summary.lf_endings + summary.crlf_endings > 0);
        if has_newlines || !source.starts_with_cr_lines() {
            return Ok(summary);
        }
        source.line_end = b'\r';
        Self::of(source)
    }

    pub fn lacks_final_newline(&self) -> bool {
        self.lines > self.lf_endings + self.crlf_endings
    }
}

/// Counts the line endings of a text that comes in pieces.
#[derive(Default)]
struct EndingCounter {
    line_end: u8,
    newlines: u64,
    /// The newlines that follow a CR.
    crlfs: u64,
    last_byte: Option<u8>,
}

impl EndingCounter {
    fn add(&mut self, text: &[u8]) {
        self.newlines += memchr::memchr_iter(self.line_end, text).count() as u64;
        if self.last_byte == Some(b'\r') && text.starts_with(b"\n") {
            self.crlfs += 1;
        }
        for at in memchr::memchr_iter(b'\r', text) {
            self.crlfs += u64::from(text.get(at + 1) == Some(&b'\n'));
        }
        self.last_byte = text.last().copied().or(self.last_byte);
    }
}
