//! The latest output of a command whose log is full, and the errors in what was dropped before it.

use std::collections::{HashSet, VecDeque};

use bstr::ByteSlice;

use super::blocks::BLOCK_BYTES;
use super::error_lines::{ErrorScanner, ErrorSign};
use super::forms::{FormLearner, LineForm};

/// How much of the end of the output is kept, at least.
pub const TAIL_BYTES: usize = 4 << 20;
/// How many bytes of error lines are kept from what is dropped.
const ERROR_BYTES: usize = 64 << 10;
/// Output that speaks of errors on every line must not slow the command down for ever.
const MOST_LINES_JUDGED: usize = 200_000;
/// Room in a piece for the end of its last line.
const LINE_ROOM: usize = 4096;

/// Output that waits uncleaned, since most of it is about to be dropped.
#[derive(Default)]
pub struct Backlog {
    /// Oldest first. Each ends with a whole line where it can, so that no error is split between two.
    pieces: VecDeque<Vec<u8>>,
    bytes: usize,
}

impl Backlog {
    /// Adds the latest output, and moves what is no longer part of the end to `dropped`.
    pub fn push(&mut self, bytes: &[u8], dropped: &mut DroppedOutput) {
        self.bytes += bytes.len();
        let mut rest = bytes;
        if let Some(last) = self.pieces.back_mut() {
            let fits = last.len() + bytes.len() <= last.capacity();
            let line_end = bytes.find_byte(b'\n').map_or(0, |newline| newline + 1);
            let (joining, after) = bytes.split_at(if fits { bytes.len() } else { line_end });
            last.extend_from_slice(joining);
            rest = after;
        }
        if !rest.is_empty() {
            let mut piece = Vec::with_capacity(BLOCK_BYTES.max(rest.len()) + LINE_ROOM);
            piece.extend_from_slice(rest);
            self.pieces.push_back(piece);
        }

        while let Some(oldest) = self
            .pieces
            .pop_front_if(|oldest| self.bytes - oldest.len() >= TAIL_BYTES)
        {
            self.bytes -= oldest.len();
            dropped.add(&oldest);
        }
    }

    /// The output, oldest first.
    pub fn pieces(&self) -> &VecDeque<Vec<u8>> {
        &self.pieces
    }
}

/// What is known of the output that was dropped from the middle of a log.
#[derive(Default)]
pub struct DroppedOutput {
    pub bytes: u64,
    /// The first error line of each form.
    pub errors: String,
    /// Made when it is first needed, which for most commands is never.
    scanner: Option<ErrorScanner>,
    learner: FormLearner,
    forms: HashSet<LineForm>,
}

impl DroppedOutput {
    pub fn add(&mut self, output: &[u8]) {
        self.bytes += output.len() as u64;
        let scanner = self.scanner.get_or_insert_with(ErrorScanner::quick);
        if self.errors.len() >= ERROR_BYTES || scanner.lines_judged() >= MOST_LINES_JUDGED {
            return;
        }
        for error in scanner.scan(output) {
            let room = match error.sign {
                ErrorSign::Mention => ERROR_BYTES / 4,
                _ => ERROR_BYTES,
            };
            if self.errors.len() < room && self.forms.insert(self.learner.form_of(&error.text)) {
                self.errors.extend([&error.text, "\n"]);
            }
        }
    }
}
