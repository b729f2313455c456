//! A file's line endings, and which of them new text gets: those of its neighbours.

use std::fmt::Display;

use crate::content::lines::{self, Line};
use crate::content::text::{SNIFF_LENGTH, ends_lines_in_cr};
use crate::error::{Code, Result};

/// `new`, with the line endings that it takes in the place of `old`.
///
/// A line that stays or changes keeps its ending, and an added line takes that of the line above it.
/// Where `old` has none to give, `fallback` is used; without one, `new` keeps its own.
pub fn adopt(old: &[u8], new: &[u8], fallback: Option<&'static [u8]>) -> Vec<u8> {
    let mut endings = lines::split(old)
        .map(|line| line.ending)
        .filter(|ending| !ending.is_empty());
    let first = endings.next();
    if endings.any(|ending| Some(ending) != first) {
        return adopt_mixed(old, new);
    }
    let mut text = Vec::with_capacity(new.len());
    for line in lines::split(new) {
        push_line(&mut text, line, first.or(fallback));
    }
    text
}

fn adopt_mixed(old: &[u8], new: &[u8]) -> Vec<u8> {
    let old_lines: Vec<Line> = lines::split(old).collect();
    let new_lines: Vec<Line> = lines::split(new).collect();
    let mut text = Vec::with_capacity(new.len());
    for op in lines::compare(&old_lines, &new_lines) {
        let (_, replaced, added) = op.as_tag_tuple();
        for (step, line) in new_lines[added].iter().enumerate() {
            let neighbour = (replaced.start + step).min(replaced.end.saturating_sub(1));
            // The very last line may have no ending to give.
            let ending = old_lines[..=neighbour]
                .iter()
                .map(|line| line.ending)
                .rfind(|ending| !ending.is_empty());
            push_line(&mut text, *line, ending);
        }
    }
    text
}

fn push_line(text: &mut Vec<u8>, line: Line, ending: Option<&'static [u8]>) {
    text.extend_from_slice(line.body);
    if !line.ending.is_empty() {
        text.extend_from_slice(ending.unwrap_or(line.ending));
    }
}

/// The ending to close the unfinished last line of `text` with.
pub(super) fn for_last_line(text: &[u8]) -> &'static [u8] {
    // After a stray CR, a bare LF would be taken for the second half of a CRLF.
    if text.ends_with(b"\r") {
        return b"\r\n";
    }
    lines::ending_near(text, text.len()).unwrap_or(b"\n")
}

/// Fails if the lines of `text` end in CR alone. `read` tells them apart, but to a change they are one.
pub fn require_line_feeds(file: impl Display, text: &[u8]) -> Result<()> {
    let start = &text[..text.len().min(SNIFF_LENGTH)];
    if start.contains(&b'\n') || !start.trim_ascii_end().contains(&b'\r') {
        return Ok(());
    }
    let error = Code::Unsupported.error(ends_lines_in_cr(file));
    Err(error.hint("give the text to replace, not its lines or its name"))
}
