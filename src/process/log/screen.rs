//! Turns what a command prints into plain lines, acting on the codes that redraw a terminal.

use std::mem;
use std::ops::RangeInclusive;

use bstr::ByteSlice;

use super::blocks::character_start;
use super::frames::{COUNTER_ROWS, FRAME_END, Overwritten, is_frame, looks_like_progress};

const BELL: u8 = 0x07;
const BACKSPACE: u8 = 0x08;
const VERTICAL_TAB: u8 = 0x0b;
const FORM_FEED: u8 = 0x0c;
const SHIFT_OUT: u8 = 0x0e;
const SHIFT_IN: u8 = 0x0f;
const ESCAPE: u8 = 0x1b;
const REPLACEMENT: &[u8] = "\u{fffd}".as_bytes();

/// A longer escape sequence is taken for binary noise, so that it cannot swallow real output.
const LONGEST_SEQUENCE: usize = 4096;
/// How many bytes back a command can still redraw.
pub const REDRAW_BYTES: usize = 16 * 1024;
/// How many lines up the cursor can go.
const REDRAW_LINES: usize = 255;

/// Where on its line the next text goes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum CursorState {
    #[default]
    AtEnd,
    /// At the margin, by a carriage return. The line may be a frame or a row, so it is kept.
    Returned,
    /// At the margin, by an escape code. Only a display does that, so the line is replaced.
    Redrawing,
}

/// Makes valid UTF-8 without escape codes from bytes that arrive in any pieces.
#[derive(Default)]
pub struct VirtualScreen {
    /// Up to the end of the cursor's line.
    text: Vec<u8>,
    /// The lines under the cursor, nearest last.
    below: Vec<Vec<u8>>,
    cursor: CursorState,
    overwritten: Overwritten,
    /// A character or an escape sequence that the last piece ended in the middle of.
    unfinished: Vec<u8>,
    saw_binary: bool,
    saw_doubtful_frame: bool,
}

impl VirtualScreen {
    /// The whole text of `bytes`.
    pub fn clean(bytes: &[u8]) -> Vec<u8> {
        let mut screen = Self::default();
        screen.feed(bytes);
        screen.finish();
        screen.contents()
    }

    /// Takes the next piece of output.
    pub fn feed(&mut self, bytes: &[u8]) {
        let mut joined = mem::take(&mut self.unfinished);
        let mut rest = bytes;
        if !joined.is_empty() {
            joined.extend_from_slice(bytes);
            rest = &joined;
        }
        while let Some(used) = self.step(rest) {
            rest = &rest[used..];
        }
        self.unfinished = rest.to_vec();
    }

    /// Ends the output, so that half a character no longer waits for its other half.
    pub fn finish(&mut self) {
        let unfinished = mem::take(&mut self.unfinished);
        if unfinished.first().is_some_and(|&byte| byte != ESCAPE) {
            self.put_replacement();
        }
    }

    /// Whether some bytes were not text, and were replaced.
    pub fn saw_binary(&self) -> bool {
        self.saw_binary
    }

    /// Whether a line was taken for a frame though it showed no sign of progress.
    pub fn saw_doubtful_frame(&self) -> bool {
        self.saw_doubtful_frame
    }

    /// The text that can no longer be redrawn.
    pub fn settled(&self) -> &[u8] {
        let out_of_reach = self.text.len().saturating_sub(REDRAW_BYTES);
        let end = match self.text[..out_of_reach].rfind_byte(b'\n') {
            Some(newline) => newline + 1,
            None if out_of_reach > REDRAW_BYTES => character_start(&self.text, out_of_reach),
            None => 0,
        };
        &self.text[..end]
    }

    /// Drops the settled text, once it has been saved.
    pub fn forget_settled(&mut self) {
        self.text.drain(..self.settled().len());
    }

    /// All that has not been forgotten, as it stands.
    pub fn contents(&self) -> Vec<u8> {
        let mut text = self.text.clone();
        // Of the empty lines at the bottom, one stays: it ends the line above it.
        let empty_at_bottom = self.below.iter().take_while(|line| line.is_empty()).count();
        for line in self.below[empty_at_bottom.saturating_sub(1)..].iter().rev() {
            text.push(b'\n');
            text.extend_from_slice(line);
        }
        text
    }

    /// Acts on the start of `bytes` and says how many that took; `None` if it needs more.
    fn step(&mut self, bytes: &[u8]) -> Option<usize> {
        match *bytes.first()? {
            ESCAPE => return self.escape(bytes),
            b'\n' | VERTICAL_TAB | FORM_FEED => self.line_feed(),
            b'\r' => self.carriage_return(),
            BACKSPACE => self.erase_characters(1),
            BELL | SHIFT_OUT | SHIFT_IN => {}
            byte if is_control(byte) => {
                self.put_replacement();
                return Some(run_length(bytes, |next| next == byte));
            }
            _ => return self.print(bytes),
        }
        Some(1)
    }

    /// Prints the text that `bytes` starts with, short of a character that the next piece may complete.
    fn print(&mut self, bytes: &[u8]) -> Option<usize> {
        // Where a line feed does nothing but end a line, many lines are taken at once.
        let is_plain_output = self.below.is_empty()
            && self.cursor == CursorState::AtEnd
            && self.overwritten == Overwritten::Nothing;
        let length = if is_plain_output {
            run_length(bytes, |byte| !is_control(byte))
        } else {
            run_length(bytes, |byte| !is_control(byte) && byte != b'\n')
        };

        let mut rest = &bytes[..length];
        while let Err(fault) = str::from_utf8(rest) {
            let (valid, invalid) = rest.split_at(fault.valid_up_to());
            self.put(valid);
            let may_be_completed = fault.error_len().is_none() && length == bytes.len();
            if may_be_completed {
                let used = length - invalid.len();
                return if used > 0 { Some(used) } else { None };
            }
            self.put_replacement();
            rest = &invalid[fault.error_len().unwrap_or(invalid.len())..];
        }
        self.put(rest);
        Some(length)
    }

    fn put(&mut self, text: &[u8]) {
        if text.is_empty() {
            return;
        }
        match mem::take(&mut self.cursor) {
            CursorState::AtEnd => {}
            CursorState::Returned => self.keep_overwritten_line(),
            CursorState::Redrawing => self.erase_line(),
        }
        self.text.extend_from_slice(text);
    }

    /// One mark stands for a whole run of bytes that are not text.
    fn put_replacement(&mut self) {
        self.saw_binary = true;
        if self.cursor != CursorState::AtEnd || !self.text.ends_with(REPLACEMENT) {
            self.put(REPLACEMENT);
        }
    }

    /// Ends the cursor's line, which is about to be written over, as a frame or as a row.
    fn keep_overwritten_line(&mut self) {
        let line = &self.text[self.line_start()..];
        self.overwritten = self.overwritten.and(line);
        match self.overwritten {
            Overwritten::Frames if line.trim_ascii().is_empty() => self.erase_line(),
            Overwritten::Frames => {
                self.saw_doubtful_frame |= !looks_like_progress(line);
                self.text.extend_from_slice(FRAME_END);
            }
            Overwritten::Counter => {
                self.saw_doubtful_frame = true;
                self.text.push(b'\n');
                self.turn_rows_into_frames(COUNTER_ROWS + 1);
            }
            _ => self.text.push(b'\n'),
        }
    }

    /// Changes the line ends of the last `count` lines.
    fn turn_rows_into_frames(&mut self, count: usize) {
        let line_ends: Vec<usize> = memchr::memrchr_iter(b'\n', &self.text)
            .take(count)
            .collect();
        for line_end in line_ends {
            self.text
                .splice(line_end..=line_end, FRAME_END.iter().copied());
        }
    }

    /// Acts on the escape sequence that `bytes` starts with; `None` if its end has yet to come.
    fn escape(&mut self, bytes: &[u8]) -> Option<usize> {
        let window = &bytes[..bytes.len().min(LONGEST_SEQUENCE)];
        let length = match sequence_length(window) {
            Some(length) => length,
            None if window.len() == LONGEST_SEQUENCE => 1,
            None => return None,
        };
        if let [ESCAPE, b'[', digits @ .., action @ b'A'..=b'K'] = &bytes[..length] {
            let parameter = digits.to_str_lossy().parse().unwrap_or(0);
            self.control(*action, parameter);
        }
        Some(length)
    }

    /// The cursor movements and erasures of ECMA-48 that progress displays use.
    fn control(&mut self, action: u8, parameter: u8) {
        let count = usize::from(parameter.max(1));
        match (action, parameter) {
            (b'A' | b'F', _) => {
                for _ in 0..count {
                    self.move_up();
                }
            }
            (b'B' | b'E', _) => {
                for _ in 0..count.min(self.below.len()) {
                    self.line_feed();
                }
            }
            (b'D', _) => self.erase_characters(count),
            (b'G', 0 | 1) => self.cursor = CursorState::Redrawing,
            (b'K', 0) => self.erase_rest_of_line(),
            (b'K', 1 | 2) => self.erase_line(),
            (b'J', 0) => {
                self.below.clear();
                self.erase_rest_of_line();
            }
            _ => {}
        }
    }

    fn line_start(&self) -> usize {
        self.text.rfind_byte(b'\n').map_or(0, |newline| newline + 1)
    }

    fn erase_line(&mut self) {
        self.text.truncate(self.line_start());
    }

    fn erase_rest_of_line(&mut self) {
        if self.cursor != CursorState::AtEnd {
            self.erase_line();
        }
    }

    fn erase_characters(&mut self, count: usize) {
        for _ in 0..count {
            if self.text.last().is_some_and(|&byte| byte != b'\n') {
                let last_character = character_start(&self.text, self.text.len() - 1);
                self.text.truncate(last_character);
            }
        }
    }

    fn carriage_return(&mut self) {
        if !self.below.is_empty() {
            self.cursor = CursorState::Redrawing;
        } else if self.cursor == CursorState::AtEnd {
            self.cursor = CursorState::Returned;
        }
    }

    fn line_feed(&mut self) {
        self.text.push(b'\n');
        self.overwritten = Overwritten::Nothing;
        self.cursor = CursorState::AtEnd;
        if let Some(next_line) = self.below.pop() {
            self.text.extend(next_line);
            self.cursor = CursorState::Redrawing;
        }
    }

    fn move_up(&mut self) {
        let line = self.text.split_off(self.line_start());
        // On a terminal, the frames of this line took no lines of their own.
        while is_frame(&self.text) {
            self.text.truncate(self.text.len() - FRAME_END.len());
            self.erase_line();
        }
        if self.text.is_empty() || self.below.len() == REDRAW_LINES {
            self.text.extend(line);
            return;
        }
        self.text.pop();
        self.below.push(line);
        self.cursor = CursorState::Redrawing;
    }
}

/// Written without branches, for [`run_length`].
#[inline]
fn is_control(byte: u8) -> bool {
    (byte < b' ') & (byte != b'\n') & (byte != b'\t')
}

/// How many leading bytes pass `test`. Whole chunks go first, in a form that compiles to vector code.
fn run_length(bytes: &[u8], test: impl Fn(u8) -> bool) -> usize {
    const CHUNK: usize = 32;
    let all_pass = |chunk: &&[u8; CHUNK]| chunk.iter().fold(true, |all, &byte| all & test(byte));
    let in_chunks = bytes.as_chunks().0.iter().take_while(all_pass).count() * CHUNK;
    let after_chunks = bytes[in_chunks..].iter().take_while(|&&byte| test(byte));
    in_chunks + after_chunks.count()
}

/// The length of the escape sequence that `bytes` starts with, if it ends there. A byte that has
/// no place in the sequence ends it and is not part of it.
fn sequence_length(bytes: &[u8]) -> Option<usize> {
    let ends_after = |start: usize, inner: RangeInclusive<u8>| {
        let last = start
            + bytes[start..]
                .iter()
                .position(|byte| !inner.contains(byte))?;
        Some(last + usize::from(bytes[last].is_ascii_graphic()))
    };
    match bytes.get(1)? {
        b'[' => ends_after(2, 0x20..=0x3f),
        // A title, link or other string. What ends it, a bell or a further escape, prints nothing.
        b']' | b'P' | b'X' | b'^' | b'_' => {
            Some(2 + bytes[2..].iter().position(|&byte| byte < b' ')?)
        }
        _ => ends_after(1, 0x20..=0x2f),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::frames::without_frames;
    use super::*;

    #[test]
    fn shows_what_a_terminal_would() {
        #[rustfmt::skip]
        let cases: &[(&str, &[u8], &str)] = &[
            ("CRLF", b"a\r\nb\r\r\n", "a\nb\n"),
            ("a percentage", b"10%\r100%\r", "100%"),
            ("colours", b"\x1b[1;31mred\x1b(B\x1b[m\x1b[K!\n", "red!\n"),
            ("a link", b"\x1b]8;;http://x\x1b\\link\x1b]8;;\x07\n", "link\n"),
            ("an erased line", b"building\r\x1b[Kdone\n", "done\n"),
            ("backspaces", b"wait |\x08/\x08ok\n", "wait ok\n"),
            ("two redrawn lines", b"a 1\nb 1\n\x1b[2Aa 2\nb 2\nend\n", "a 2\nb 2\nend\n"),
            ("up and down again", b"a 1\nb 1\n\x1b[2A\x1b[2Ka 2\r\x1b[2B", "a 2\nb 1\n"),
            ("up past frames", b"a 1\n\rb 1\rb 2\x1b[Aa 2\n", "a 2\nb 2"),
            ("an erased rest", b"keep\nx\ny\n\x1b[2A\x1b[Jz\n", "keep\nz\n"),
            ("binary", b"a\0\0\xff\xfeb\xc3", "a\u{fffd}b\u{fffd}"),
            ("an endless title", b"\x1b]never ends\nerror\n", "\nerror\n"),
        ];
        for (name, printed, shown) in cases {
            let log = VirtualScreen::clean(printed);
            assert_eq!(without_frames(&log).as_bstr(), shown, "{name}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_split_gives_the_same_clean_text(
            bytes in prop::collection::vec(prop::sample::select(&b"ab\n\r\x08\x1b[]2AKJm\0\xc3\xa9\xe2"[..]), 0..80),
            size in 1..9usize,
        ) {
            let mut screen = VirtualScreen::default();
            for piece in bytes.chunks(size) {
                screen.feed(piece);
            }
            screen.finish();
            let text = screen.contents();
            prop_assert!(text.is_utf8() && !without_frames(&text).iter().copied().any(is_control));
            prop_assert_eq!(text, VirtualScreen::clean(&bytes));
        }
    }
}
