//! Lines of a file as an error shows them.

use std::ops::Range;

use bstr::ByteSlice;

use crate::content::lines;
use crate::phrase::counted;

/// The most lines that one quotation shows.
pub(super) const QUOTED_LINES: usize = 60;
/// The most bytes of one line that are shown.
pub(super) const QUOTED_WIDTH: usize = 400;

/// The lines in `range`, numbered as `at read` prints them. Each comes after a newline.
pub fn quote(text: &[u8], range: Range<usize>, first_number: usize) -> String {
    let passage = &text[range];
    let mut quoted = String::new();
    for (line, number) in lines::split(passage).take(QUOTED_LINES).zip(first_number..) {
        quoted += &format!("\n{number}\t{}", excerpt(line.body, 0));
    }
    let more = lines::count(passage).saturating_sub(QUOTED_LINES);
    if more > 0 {
        quoted += &format!("\n… and {}", counted(more, "more line"));
    }
    quoted
}

/// Line `number` between its two neighbours.
pub fn quote_round(text: &[u8], number: usize) -> String {
    let first = number.saturating_sub(1).max(1);
    let start = lines::below(text, 0, first - 1).unwrap_or(text.len());
    let end = lines::below(text, start, number + 2 - first).unwrap_or(text.len());
    quote(text, start..end, first)
}

/// `line`, or the part of a long one round `focus`.
pub(super) fn excerpt(line: &[u8], focus: usize) -> String {
    if line.len() <= QUOTED_WIDTH {
        return line.to_str_lossy().into_owned();
    }
    let start = next_boundary(line, focus.saturating_sub(QUOTED_WIDTH / 2));
    let end = next_boundary(line, start + QUOTED_WIDTH);
    let before = if start > 0 { "…" } else { "" };
    let after = if end < line.len() { "…" } else { "" };
    format!("{before}{}{after}", line[start..end].to_str_lossy())
}

/// The first offset from `offset` on that is not inside a character.
fn next_boundary(line: &[u8], offset: usize) -> usize {
    let offset = offset.min(line.len());
    let following = line[offset..].iter().take(3);
    offset + following.take_while(|&&byte| byte & 0xc0 == 0x80).count()
}
