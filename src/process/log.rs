//! Writes a command's output to its log: cleaned, readable while it grows, and inside a cap.
//!
//! A log that outgrows the cap keeps its start and its end. A notice and the first error lines
//! stand in for the middle.

use std::collections::{HashSet, VecDeque};
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use super::blocks::{self, Blocks};
use super::screen::{Screen, character_start};
use super::trouble;

const CAP: u64 = 64 << 20;
/// No byte before this offset is ever dropped.
pub(super) const HEAD: u64 = 40 << 20;
const TAIL: usize = 4 << 20;
/// Room under the cap for the lines that the command may still redraw.
const MARGIN: u64 = 1 << 20;
const RESCUED_BYTES: usize = 64 << 10;
const UNSAVED_BYTES: usize = 2000;
/// How far the file may lag behind the command, and how far in a flood that has passed the cap.
const LAG: Duration = Duration::from_millis(10);
const FLOOD_LAG: Duration = Duration::from_millis(500);

/// How the log differs from what the command printed.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Losses {
    /// Bytes dropped from the middle.
    pub dropped: u64,
    /// Some bytes were not text.
    pub binary: bool,
    /// Why the log could not be written to its end.
    pub failure: Option<String>,
    /// After a failure, the last of the output.
    pub unsaved: String,
}

pub struct Log {
    file: File,
    screen: Screen,
    /// The length of the part of the file that will not be redrawn.
    settled: u64,
    length: u64,
    /// Where the end begins, once the middle has been dropped.
    resumes: Option<u64>,
    /// In a flood, the latest output waits here uncleaned: most of it is about to be dropped.
    backlog: Option<Backlog>,
    rescued: Rescued,
    losses: Losses,
    due: Option<Instant>,
}

#[derive(Default)]
struct Backlog {
    pieces: VecDeque<Vec<u8>>,
    bytes: usize,
}

/// Error lines from the dropped middle, one of each shape.
#[derive(Default)]
struct Rescued {
    text: String,
    shapes: HashSet<u64>,
    seen: usize,
}

impl Log {
    /// `file` is empty, and open for reading too.
    pub fn new(file: File) -> Self {
        let (screen, rescued, losses) = Default::default();
        Self {
            file,
            screen,
            settled: 0,
            length: 0,
            resumes: None,
            backlog: None,
            rescued,
            losses,
            due: None,
        }
    }

    /// Never fails: a command is not held up by a full disk.
    pub fn write(&mut self, bytes: &[u8]) {
        if self.backlog.is_some() {
            self.hold(bytes);
        } else {
            self.due.get_or_insert_with(|| Instant::now() + LAG);
            self.screen.feed(bytes);
            let outcome = self.save_settled();
            self.check(outcome);
        }
    }

    /// When [`flush`](Self::flush) should next be called.
    pub fn due(&self) -> Option<Instant> {
        self.due.filter(|_| self.losses.failure.is_none())
    }

    /// Brings the file up to date.
    pub fn flush(&mut self) {
        if self.due.take().is_some() && self.losses.failure.is_none() {
            let outcome = self.resume().and_then(|()| self.save_showing());
            self.check(outcome);
        }
    }

    /// Writes out everything, now that the command has ended.
    pub fn finish(&mut self) -> Losses {
        self.flush();
        self.write(&[]);
        self.screen.finish();
        self.flush();
        let mut losses = Losses {
            binary: self.losses.binary || self.screen.saw_binary(),
            ..self.losses.clone()
        };
        if let Some(backlog) = &self.backlog {
            let end = Screen::clean(&bstr::concat(&backlog.pieces));
            losses.unsaved = end[character_start(&end, end.len().saturating_sub(UNSAVED_BYTES))..]
                .as_bstr()
                .to_string();
        }
        losses
    }

    fn check(&mut self, outcome: io::Result<()>) {
        if let Err(cause) = outcome {
            self.losses.failure = Some(cause.to_string());
            self.start_backlog(&[]);
        }
    }

    fn save_settled(&mut self) -> io::Result<()> {
        let text = self.screen.settled();
        let end = self.settled + text.len() as u64;
        if end > CAP - MARGIN {
            return self.overflow();
        }
        self.file.write_all_at(text, self.settled)?;
        self.screen.forget_settled();
        (self.settled, self.length) = (end, self.length.max(end));
        Ok(())
    }

    fn save_showing(&mut self) -> io::Result<()> {
        let text = self.screen.showing();
        let text = &text[..text
            .len()
            .min(usize::try_from(CAP - self.settled).unwrap_or(usize::MAX))];
        let end = self.settled + text.len() as u64;
        self.file.write_all_at(text, self.settled)?;
        if end < self.length {
            self.file.set_len(end)?;
        }
        self.length = end;
        Ok(())
    }

    /// Gives up the middle of the file and takes its end back into memory.
    fn overflow(&mut self) -> io::Result<()> {
        let middle = match self.resumes {
            Some(offset) => offset,
            None => self.head_end()?,
        };
        let tail = self.settled.saturating_sub(TAIL as u64).max(middle);
        let mut blocks = Blocks::new(&self.file, middle..tail);
        while let Some((_, block)) = blocks.read()? {
            self.rescued.search(block);
        }
        self.losses.dropped += tail - middle;
        let end = blocks::read(&self.file, tail..self.settled)?;
        self.start_backlog(&end);
        self.due = Some(Instant::now() + FLOOD_LAG);
        Ok(())
    }

    /// The first line break past [`HEAD`], or failing that the first whole character.
    fn head_end(&self) -> io::Result<u64> {
        let text = blocks::read(&self.file, HEAD..HEAD + 4096)?;
        Ok(HEAD
            + text
                .find_byte(b'\n')
                .unwrap_or_else(|| character_start(&text, 4)) as u64)
    }

    fn start_backlog(&mut self, earlier: &[u8]) {
        let screen = std::mem::take(&mut self.screen);
        self.losses.binary |= screen.saw_binary();
        self.backlog.get_or_insert_default();
        for piece in earlier.chunks(blocks::SIZE) {
            self.hold(piece);
        }
        self.hold(&screen.showing());
    }

    fn hold(&mut self, bytes: &[u8]) {
        let Some(Backlog {
            pieces,
            bytes: held,
        }) = &mut self.backlog
        else {
            return;
        };
        *held += bytes.len();
        match pieces.back_mut() {
            Some(last) if last.len() + bytes.len() <= last.capacity() => {
                last.extend_from_slice(bytes)
            }
            _ => {
                // Pieces end with whole lines, so that no error is split between two.
                let (end, start) =
                    bytes.split_at(bytes.find_byte(b'\n').map_or(0, |newline| newline + 1));
                let mut piece = Vec::with_capacity(blocks::SIZE.max(bytes.len()) + 4096);
                pieces
                    .back_mut()
                    .unwrap_or(&mut piece)
                    .extend_from_slice(end);
                piece.extend_from_slice(start);
                pieces.push_back(piece);
            }
        }
        while let Some(oldest) = pieces.pop_front_if(|oldest| *held - oldest.len() >= TAIL) {
            *held -= oldest.len();
            self.losses.dropped += oldest.len() as u64;
            self.rescued.search(&oldest);
        }
    }

    /// Replaces all that follows the head by the notice and the backlog.
    fn resume(&mut self) -> io::Result<()> {
        if self.backlog.is_none() {
            return Ok(());
        }
        let head_end = self.head_end()?;
        let Rescued { text: errors, .. } = &self.rescued;
        let kept = if errors.is_empty() {
            ""
        } else {
            "; the first error lines among them follow"
        };
        let notice = format!(
            "\n[log capped: {} bytes dropped here{kept}]\n{errors}[log resumes]\n",
            self.losses.dropped
        );
        self.file.write_all_at(notice.as_bytes(), head_end)?;
        self.settled = head_end + notice.len() as u64;
        self.resumes = Some(self.settled);
        for piece in self.backlog.take().unwrap_or_default().pieces {
            self.write(&piece);
        }
        Ok(())
    }
}

impl Rescued {
    fn search(&mut self, text: &[u8]) {
        // Output that speaks of errors on every line must not slow the command down for ever.
        const ENOUGH: usize = 200_000;
        if self.text.len() >= RESCUED_BYTES {
            return;
        }
        for trouble in trouble::skim(text)
            .take(ENOUGH - self.seen)
            .inspect(|_| self.seen += 1)
            .flatten()
        {
            let room = if trouble.form.is_some() {
                RESCUED_BYTES
            } else {
                RESCUED_BYTES / 4
            };
            if self.text.len() < room && self.shapes.insert(trouble.shape()) {
                self.text.extend([&trouble.text, "\n"]);
            }
        }
    }
}
