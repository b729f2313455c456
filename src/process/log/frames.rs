//! Tells the frames of a progress display from rows that end in a carriage return.
//!
//! Both are text that the next text writes over, and no rule can always tell them apart. So the log
//! keeps both, each on a line of its own. A frame's line ends in CRLF, which no other line of a log
//! does, and replies leave such lines out.

use std::borrow::Cow;

use bstr::ByteSlice;

use super::forms::shape_of;

/// What ends a frame's line in the log.
pub const FRAME_END: &[u8] = b"\r\n";

/// This many rows that differ only in their numbers are a counter, not data.
pub const COUNTER_ROWS: usize = 20;

/// Whether a line of the log, with its line end, is a frame.
pub fn is_frame(line: &[u8]) -> bool {
    line.ends_with(FRAME_END)
}

/// Lines of the log, less those that are frames.
pub fn without_frames(lines: &[u8]) -> Cow<'_, [u8]> {
    if lines.find_byte(b'\r').is_none() {
        return Cow::Borrowed(lines);
    }
    let shown = lines.lines_with_terminator().filter(|line| !is_frame(line));
    Cow::Owned(bstr::concat(shown))
}

/// What the texts are that have been written over since the last line feed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Overwritten {
    #[default]
    Nothing,
    Frames,
    Rows,
    /// Rows so far, but all of one shape.
    LikeRows {
        shape: u64,
        count: usize,
    },
    /// Frames, as the latest has just shown. Those before it were taken for rows.
    Counter,
}

impl Overwritten {
    /// The verdict once `text` has been written over too. The first text decides, unless it starts a counter.
    pub fn and(self, text: &[u8]) -> Self {
        match self {
            Self::Frames | Self::Counter => Self::Frames,
            Self::Rows => Self::Rows,
            // Many displays print the carriage return ahead of each frame.
            Self::Nothing if text.is_empty() || looks_like_progress(text) => Self::Frames,
            Self::Nothing if has_fields(text) => Self::Rows,
            Self::Nothing => Self::LikeRows {
                shape: shape_of(text),
                count: 1,
            },
            Self::LikeRows { shape, .. } if shape != shape_of(text) => Self::Rows,
            Self::LikeRows { count, .. } if count == COUNTER_ROWS => Self::Counter,
            Self::LikeRows { shape, count } => Self::LikeRows {
                shape,
                count: count + 1,
            },
        }
    }
}

/// Whether `text` has a percentage, a count such as `3/40`, a spinner, or the padding that covers a longer frame.
pub fn looks_like_progress(text: &[u8]) -> bool {
    if has_fields(text) {
        return false;
    }
    let has_percentage = text
        .windows(2)
        .any(|pair| matches!(pair, [b'0'..=b'9', b'%']));
    let is_braille = |c: char| ('\u{2800}'..='\u{28ff}').contains(&c);
    has_percentage
        || text.fields().any(is_count)
        || text.chars().any(is_braille)
        || text.ends_with(b" ")
        || text.ends_with(b"...")
}

/// Whether `text` is a row of a CSV or TSV file. In a sentence, a space follows each comma.
fn has_fields(text: &[u8]) -> bool {
    let is_separator = |pair: &[u8]| matches!(pair, [b',' | b';', next] if *next != b' ');
    text.contains(&b'\t') || text.windows(2).any(is_separator)
}

/// Whether `word` is like `3/40` or `[3/40]`. A date has one more slash.
fn is_count(word: &[u8]) -> bool {
    let is_number = |part: &[u8]| !part.is_empty() && part.iter().all(u8::is_ascii_digit);
    word.trim_with(|c| "[]():".contains(c))
        .split_once_str("/")
        .is_some_and(|(done, total)| is_number(done) && is_number(total))
}
