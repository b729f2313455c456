//! Turns what a command prints into the text that a terminal would be left showing.

use bstr::ByteSlice;

const ESCAPE: u8 = 0x1b;
/// A longer escape sequence is taken for binary noise, so that it cannot swallow real output.
const LONGEST_SEQUENCE: usize = 4096;
/// How many bytes back a command can still redraw.
pub(super) const REACH: usize = 16 * 1024;
const REPLACEMENT: &[u8] = "\u{fffd}".as_bytes();

/// Valid UTF-8 without escape codes or overwritten frames, from bytes that arrive in any pieces.
#[derive(Default)]
pub struct Screen {
    /// Up to the end of the cursor's line.
    text: Vec<u8>,
    /// The lines under the cursor, nearest last.
    below: Vec<Vec<u8>>,
    /// The cursor went back to the margin: what comes next replaces its line.
    returned: bool,
    /// A character or an escape sequence that the last piece ended in the middle of.
    unfinished: Vec<u8>,
    binary: bool,
}

impl Screen {
    /// The whole text of `bytes`.
    pub fn clean(bytes: &[u8]) -> Vec<u8> {
        let mut screen = Self::default();
        screen.feed(bytes);
        screen.finish();
        screen.showing()
    }

    pub fn feed(&mut self, bytes: &[u8]) {
        let mut joined = std::mem::take(&mut self.unfinished);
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

    /// No more will come.
    pub fn finish(&mut self) {
        if std::mem::take(&mut self.unfinished)
            .first()
            .is_some_and(|&byte| byte != ESCAPE)
        {
            self.replace();
        }
    }

    /// Whether some bytes were not text, and were replaced.
    pub fn saw_binary(&self) -> bool {
        self.binary
    }

    /// The text that can no longer be redrawn.
    pub fn settled(&self) -> &[u8] {
        let reach = self.text.len().saturating_sub(REACH);
        let end = match self.text[..reach].rfind_byte(b'\n') {
            Some(newline) => newline + 1,
            None if reach > REACH => character_start(&self.text, reach),
            None => 0,
        };
        &self.text[..end]
    }

    pub fn forget_settled(&mut self) {
        self.text.drain(..self.settled().len());
    }

    /// All that has not been forgotten, as it stands.
    pub fn showing(&self) -> Vec<u8> {
        let mut text = self.text.clone();
        let blank = self.below.iter().take_while(|line| line.is_empty()).count();
        for line in self.below[blank.saturating_sub(1)..].iter().rev() {
            text.push(b'\n');
            text.extend_from_slice(line);
        }
        text
    }

    /// Acts on the start of `bytes` and says how many that took; `None` if it needs more.
    fn step(&mut self, bytes: &[u8]) -> Option<usize> {
        match *bytes.first()? {
            ESCAPE => return self.escape(bytes),
            b'\n' | 0x0b | 0x0c => self.line_feed(),
            b'\r' => self.returned = true,
            0x08 => self.back(1),
            // The bell, and switches of character set.
            0x07 | 0x0e | 0x0f => {}
            byte if is_control(byte) => {
                self.replace();
                return Some(run_length(bytes, |next| next == byte));
            }
            _ if self.below.is_empty() => {
                return self.print(bytes, run_length(bytes, |byte| !is_control(byte)));
            }
            _ => {
                return self.print(
                    bytes,
                    run_length(bytes, |byte| !is_control(byte) && byte != b'\n'),
                );
            }
        }
        Some(1)
    }

    /// Prints the first `length` of `bytes`, short of a character that the next piece may complete.
    fn print(&mut self, bytes: &[u8], length: usize) -> Option<usize> {
        let mut rest = &bytes[..length];
        loop {
            let Err(fault) = str::from_utf8(rest) else {
                self.put(rest);
                return Some(length);
            };
            let (valid, invalid) = rest.split_at(fault.valid_up_to());
            self.put(valid);
            if fault.error_len().is_none() && length == bytes.len() {
                return Some(length - invalid.len()).filter(|&used| used > 0);
            }
            self.replace();
            rest = &invalid[fault.error_len().unwrap_or(invalid.len())..];
        }
    }

    fn put(&mut self, text: &[u8]) {
        if !text.is_empty() && std::mem::take(&mut self.returned) {
            self.erase_line();
        }
        self.text.extend_from_slice(text);
    }

    /// One mark stands for a whole run of bytes that are not text.
    fn replace(&mut self) {
        self.binary = true;
        if self.returned || !self.text.ends_with(REPLACEMENT) {
            self.put(REPLACEMENT);
        }
    }

    fn escape(&mut self, bytes: &[u8]) -> Option<usize> {
        let window = &bytes[..bytes.len().min(LONGEST_SEQUENCE)];
        let Some(length) = sequence_length(window) else {
            return (window.len() == LONGEST_SEQUENCE).then_some(1);
        };
        if let [_, b'[', parameter @ .., action @ b'A'..=b'K'] = &bytes[..length] {
            self.control(
                *action,
                parameter
                    .to_str()
                    .ok()
                    .and_then(|digits| digits.parse().ok())
                    .unwrap_or(0),
            );
        }
        Some(length)
    }

    /// The cursor movements and erasures of ECMA-48 that progress displays use.
    fn control(&mut self, action: u8, parameter: u8) {
        let count = parameter.max(1);
        match (action, parameter) {
            (b'A' | b'F', _) => (0..count).for_each(|_| self.up()),
            (b'B' | b'E', _) => {
                (0..self.below.len().min(count.into())).for_each(|_| self.line_feed())
            }
            (b'D', _) => self.back(count),
            (b'G', 0 | 1) => self.returned = true,
            (b'K', 1 | 2) => self.erase_line(),
            (b'K', 0) if self.returned => self.erase_line(),
            (b'J', 0) => {
                self.below.clear();
                self.control(b'K', 0);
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

    fn line_feed(&mut self) {
        self.text.push(b'\n');
        let next = self.below.pop();
        self.returned = next.is_some();
        self.text.extend(next.unwrap_or_default());
    }

    fn up(&mut self) {
        let start = self.line_start();
        if start > 0 && self.below.len() < usize::from(u8::MAX) {
            self.below.push(self.text.split_off(start));
            self.text.pop();
            self.returned = true;
        }
    }

    fn back(&mut self, characters: u8) {
        for _ in 0..characters {
            if self.text.last().is_some_and(|&byte| byte != b'\n') {
                self.text
                    .truncate(character_start(&self.text, self.text.len() - 1));
            }
        }
    }
}

/// The start of the UTF-8 character that holds `text[at]`.
pub(super) fn character_start(text: &[u8], at: usize) -> usize {
    (0..=at)
        .rev()
        .take(4)
        .find(|&index| text.get(index).is_none_or(|byte| byte & 0xc0 != 0x80))
        .unwrap_or(at)
}

#[inline]
fn is_control(byte: u8) -> bool {
    (byte < b' ') & (byte != b'\n') & (byte != b'\t')
}

/// How many leading bytes pass `test`. Whole blocks go first, in a form that compiles to vector code.
fn run_length(bytes: &[u8], test: impl Fn(u8) -> bool) -> usize {
    let passes = |block: &&[u8; 32]| block.iter().fold(true, |all, &byte| all & test(byte));
    let start = bytes.as_chunks().0.iter().take_while(passes).count() * 32;
    start
        + bytes[start..]
            .iter()
            .take_while(|&&byte| test(byte))
            .count()
}

/// The length of the escape sequence that `bytes` starts with, if it ends there. A byte that has
/// no place in the sequence ends it and is not part of it.
fn sequence_length(bytes: &[u8]) -> Option<usize> {
    let ends_after = |start: usize, inner: std::ops::RangeInclusive<u8>| {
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

    use super::*;

    #[test]
    fn shows_what_a_terminal_would() {
        let cases: &[(&[u8], &str)] = &[
            (b"a\r\nb\r\r\n", "a\nb\n"),
            (b"10%\r100%\r", "100%"),
            (b"\x1b[1;31mred\x1b(B\x1b[m\x1b[K!\n", "red!\n"),
            (b"\x1b]8;;http://x\x1b\\link\x1b]8;;\x07\n", "link\n"),
            (b"building\r\x1b[Kdone\n", "done\n"),
            (b"wait |\x08/\x08ok\n", "wait ok\n"),
            (b"a 1\nb 1\n\x1b[2Aa 2\nb 2\nend\n", "a 2\nb 2\nend\n"),
            (b"a 1\nb 1\n\x1b[2A\x1b[2Ka 2\r\x1b[2B", "a 2\nb 1\n"),
            (b"keep\nx\ny\n\x1b[2A\x1b[Jz\n", "keep\nz\n"),
            (b"a\0\0\xff\xfeb\xc3", "a\u{fffd}b\u{fffd}"),
            (b"\x1b]never ends\nerror\n", "\nerror\n"),
        ];
        for (printed, shown) in cases {
            assert_eq!(
                Screen::clean(printed).as_bstr(),
                shown,
                "{:?}",
                printed.as_bstr()
            );
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_split_gives_the_same_clean_text(
            bytes in prop::collection::vec(prop::sample::select(&b"ab\n\r\x08\x1b[]2AKJm\0\xc3\xa9\xe2"[..]), 0..80),
            size in 1..9usize,
        ) {
            let mut screen = Screen::default();
            bytes.chunks(size).for_each(|piece| screen.feed(piece));
            screen.finish();
            let text = screen.showing();
            prop_assert!(text.is_utf8() && !text.iter().copied().any(is_control));
            prop_assert_eq!(text, Screen::clean(&bytes));
        }
    }
}
