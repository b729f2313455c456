//! Reads what is new in a log while its command runs.

use std::fs::File;
use std::io;

use bstr::ByteSlice;

use super::blocks::{LogBlocks, character_start, read_range};
use super::screen::REDRAW_BYTES;
use super::writer::HEAD_BYTES;

/// Enough to notice whatever a command can redraw.
const REMEMBERED_BYTES: usize = 2 * REDRAW_BYTES;

/// Reads a log as it grows, and again where the command has redrawn it.
#[derive(Default)]
pub struct LogFollower {
    /// The end of what has been read.
    recent: Vec<u8>,
    /// Where that ends in the log.
    offset: u64,
}

/// Some lines of a log, of which the last may be unfinished.
pub struct NewOutput<'a> {
    pub text: &'a [u8],
    /// This many bytes of the first line were passed before.
    pub seen: usize,
    /// The text replaces the unfinished line that was passed before.
    pub redrawn: bool,
}

impl LogFollower {
    /// Passes what is new to `visit`.
    pub fn advance(&mut self, log: &File, mut visit: impl FnMut(NewOutput)) -> io::Result<()> {
        let recent_start = self.offset - self.recent.len() as u64;
        let now = read_range(log, recent_start..self.offset)?;
        let unchanged = self
            .recent
            .iter()
            .zip(&now)
            .take_while(|(then, now)| then == now)
            .count();
        let mut redrawn = unchanged < self.recent.len();

        // Go back to the start of the first line that has changed or was unfinished.
        let newline = self.recent[..unchanged].rfind_byte(b'\n');
        let line_start = newline.map_or(0, |newline| newline + 1);
        let mut seen = if redrawn { 0 } else { unchanged - line_start };
        self.recent.truncate(line_start);
        self.offset = recent_start + line_start as u64;
        if redrawn && line_start == 0 {
            // A change as far back as this means that the log has met its cap, and has a new end.
            self.offset = self.offset.min(HEAD_BYTES);
        }

        let mut blocks = LogBlocks::new(log, self.offset..log.metadata()?.len());
        while let Some((offset, text)) = blocks.read()? {
            visit(NewOutput {
                text,
                seen: seen.min(text.len()),
                redrawn,
            });
            seen = 0;
            redrawn = false;
            self.offset = offset + text.len() as u64;
            self.remember(text);
        }
        Ok(())
    }

    fn remember(&mut self, text: &[u8]) {
        self.recent.extend_from_slice(text);
        let excess = self.recent.len().saturating_sub(REMEMBERED_BYTES);
        self.recent.drain(..character_start(&self.recent, excess));
    }
}
