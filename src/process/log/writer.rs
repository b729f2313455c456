//! Writes a command's output to its log: cleaned, readable while it grows, and inside a cap.
//!
//! A log that outgrows the cap keeps its start and its end. A notice and the first error lines
//! stand in for the middle.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use super::backlog::{Backlog, DroppedOutput, TAIL_BYTES};
use super::blocks::{BLOCK_BYTES, LogBlocks, character_start, read_range};
use super::frames::without_frames;
use super::screen::VirtualScreen;

const CAP_BYTES: u64 = 64 << 20;
/// No byte before this offset is ever dropped.
pub const HEAD_BYTES: u64 = 40 << 20;
/// The rest of the cap is for the lines that the command may still redraw.
const MOST_SETTLED_BYTES: u64 = CAP_BYTES - (1 << 20);
/// How much of the end is kept when the log cannot be written.
const UNSAVED_BYTES: usize = 2000;
/// How far the file may lag behind the command, and how far in a flood that has passed the cap.
const LAG: Duration = Duration::from_millis(10);
const FLOOD_LAG: Duration = Duration::from_millis(500);

/// How the log, or a reply made from it, differs from what the command printed.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct LogLosses {
    /// Bytes dropped from the middle.
    pub dropped: u64,
    /// Some bytes were not text.
    pub binary: bool,
    /// Lines that may have been data were taken for frames of a progress display.
    pub doubtful_frames: bool,
    /// Why the log could not be written to its end.
    pub failure: Option<String>,
    /// After a failure, the last of the output.
    pub unsaved: String,
}

/// The writing end of one log.
pub struct LogWriter {
    file: File,
    screen: VirtualScreen,
    /// The length of the part of the file that will not be redrawn.
    settled: u64,
    length: u64,
    /// Where the end begins, once the middle has been dropped.
    tail_start: Option<u64>,
    /// Takes the output in place of the screen during a flood, and after a failed write.
    backlog: Option<Backlog>,
    dropped: DroppedOutput,
    losses: LogLosses,
    next_flush: Option<Instant>,
}

impl LogWriter {
    /// `file` is empty, and open for reading too.
    pub fn new(file: File) -> Self {
        Self {
            file,
            screen: VirtualScreen::default(),
            settled: 0,
            length: 0,
            tail_start: None,
            backlog: None,
            dropped: DroppedOutput::default(),
            losses: LogLosses::default(),
            next_flush: None,
        }
    }

    /// Takes the next piece of output. It never fails: a command is not held up by a full disk.
    pub fn write(&mut self, bytes: &[u8]) {
        if let Some(backlog) = &mut self.backlog {
            backlog.push(bytes, &mut self.dropped);
            return;
        }
        self.next_flush.get_or_insert_with(|| Instant::now() + LAG);
        self.screen.feed(bytes);
        if let Err(cause) = self.save_settled() {
            self.give_up(&cause);
        }
    }

    /// When [`flush`](Self::flush) should next be called.
    pub fn next_flush(&self) -> Option<Instant> {
        self.next_flush
    }

    /// Brings the file up to date.
    pub fn flush(&mut self) {
        self.next_flush = None;
        if self.losses.failure.is_some() {
            return;
        }
        if let Err(cause) = self.save_backlog().and_then(|()| self.save_screen()) {
            self.give_up(&cause);
        }
    }

    /// Writes out everything, now that the command has ended.
    pub fn finish(&mut self) -> LogLosses {
        // The first flush moves a backlog to the screen, which may then hold half a character.
        self.flush();
        self.screen.finish();
        self.flush();
        self.note_screen_losses();
        self.losses.dropped = self.dropped.bytes;
        if let Some(backlog) = &self.backlog {
            let cleaned = VirtualScreen::clean(&bstr::concat(backlog.pieces()));
            let end = without_frames(&cleaned);
            let start = character_start(&end, end.len().saturating_sub(UNSAVED_BYTES));
            self.losses.unsaved = end[start..].to_str_lossy().into_owned();
        }
        self.losses.clone()
    }

    fn note_screen_losses(&mut self) {
        self.losses.binary |= self.screen.saw_binary();
        self.losses.doubtful_frames |= self.screen.saw_doubtful_frame();
    }

    /// Stops writing the file, and from now on keeps only the end of the output.
    fn give_up(&mut self, cause: &io::Error) {
        self.losses.failure = Some(cause.to_string());
        self.start_backlog(&[]);
    }

    fn save_settled(&mut self) -> io::Result<()> {
        let text = self.screen.settled();
        let end = self.settled + text.len() as u64;
        if end > MOST_SETTLED_BYTES {
            return self.drop_middle();
        }
        self.file.write_all_at(text, self.settled)?;
        self.screen.forget_settled();
        self.settled = end;
        self.length = self.length.max(end);
        Ok(())
    }

    /// Writes the lines that may yet be redrawn, in place of what was written of them before.
    fn save_screen(&mut self) -> io::Result<()> {
        let mut text = self.screen.contents();
        text.truncate(usize::try_from(CAP_BYTES - self.settled).unwrap_or(usize::MAX));
        let end = self.settled + text.len() as u64;
        self.file.write_all_at(&text, self.settled)?;
        if end < self.length {
            self.file.set_len(end)?;
        }
        self.length = end;
        Ok(())
    }

    /// Gives up the middle of the file, and takes its end back into memory.
    fn drop_middle(&mut self) -> io::Result<()> {
        let middle_start = match self.tail_start {
            Some(offset) => offset,
            None => self.head_end()?,
        };
        let middle_end = self
            .settled
            .saturating_sub(TAIL_BYTES as u64)
            .max(middle_start);
        let mut blocks = LogBlocks::new(&self.file, middle_start..middle_end);
        while let Some((_, block)) = blocks.read()? {
            self.dropped.add(block);
        }
        let end = read_range(&self.file, middle_end..self.settled)?;
        self.start_backlog(&end);
        self.next_flush = Some(Instant::now() + FLOOD_LAG);
        Ok(())
    }

    /// The first line break past [`HEAD_BYTES`], or failing that the first whole character.
    fn head_end(&self) -> io::Result<u64> {
        let text = read_range(&self.file, HEAD_BYTES..HEAD_BYTES + 4096)?;
        let end = text.find_byte(b'\n').unwrap_or(character_start(&text, 4));
        Ok(HEAD_BYTES + end as u64)
    }

    /// Sends further output to the backlog, after `earlier` and what the screen holds.
    fn start_backlog(&mut self, earlier: &[u8]) {
        self.note_screen_losses();
        let on_screen = std::mem::take(&mut self.screen).contents();
        let backlog = self.backlog.get_or_insert_default();
        for piece in earlier.chunks(BLOCK_BYTES) {
            backlog.push(piece, &mut self.dropped);
        }
        backlog.push(&on_screen, &mut self.dropped);
    }

    /// Replaces all that follows the head by a notice and the backlog, if there is one.
    fn save_backlog(&mut self) -> io::Result<()> {
        if self.backlog.is_none() {
            return Ok(());
        }
        let DroppedOutput { bytes, errors, .. } = &self.dropped;
        let kept = if errors.is_empty() {
            ""
        } else {
            "; the first error lines among them follow"
        };
        let notice =
            format!("\n[log capped: {bytes} bytes dropped here{kept}]\n{errors}[log resumes]\n");
        let head_end = self.head_end()?;
        self.file.write_all_at(notice.as_bytes(), head_end)?;
        self.settled = head_end + notice.len() as u64;
        self.tail_start = Some(self.settled);
        let backlog = self.backlog.take().unwrap_or_default();
        for piece in backlog.pieces() {
            self.write(piece);
        }
        Ok(())
    }
}
