//! The columns of a line that are shown.

use crate::content::span::Span;

/// The characters shown of one line, unless the caller asks for more.
pub const LINE_WIDTH: u64 = 2000;

/// Picks the shown characters out of one line that comes in pieces.
#[derive(Default)]
pub struct ColumnWindow {
    to_skip: u64,
    to_show: u64,
    /// How many more are wanted than can be shown.
    to_count: u64,
    /// How many of those the line has had so far.
    pub omitted: u64,
}

impl ColumnWindow {
    /// For a line of which `columns` are wanted, and at most `width` of those are shown.
    pub fn new(columns: Span, width: u64) -> Self {
        let to_skip = columns.first - 1;
        let wanted = columns.last - to_skip;
        let to_show = wanted.min(width);
        Self {
            to_skip,
            to_show,
            to_count: wanted - to_show,
            omitted: 0,
        }
    }

    /// What is shown of the line's next piece.
    pub fn clip<'t>(&mut self, piece: &'t str) -> &'t str {
        let (_, wanted) = take_chars(piece, &mut self.to_skip);
        let (shown, beyond) = take_chars(wanted, &mut self.to_show);
        let before = self.to_count;
        take_chars(beyond, &mut self.to_count);
        self.omitted += before - self.to_count;
        shown
    }
}

/// Splits `text` after at most `count` characters, and takes as many off `count`.
fn take_chars<'t>(text: &'t str, count: &mut u64) -> (&'t str, &'t str) {
    if *count == 0 {
        return ("", text);
    }
    let length = text.chars().count() as u64;
    let end = if length <= *count {
        text.len()
    } else {
        let next = text.char_indices().nth(*count as usize);
        next.map_or(text.len(), |(at, _)| at)
    };
    *count = count.saturating_sub(length);
    text.split_at(end)
}

/// What stands for the end of a line that is not shown.
pub fn cut_mark(omitted: u64) -> String {
    format!("…[+{omitted} chars]")
}
