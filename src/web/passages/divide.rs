//! Divides text into passages: paragraphs with their labels and examples, and the rows of tables.

use std::ops::Range;

/// A longer paragraph, list, table or listing is ranked in pieces. In bytes.
const MAX_PASSAGE: usize = 1000;
/// A shorter paragraph that is no sentence is a label for the next, as an option is for its meaning.
pub const MAX_LABEL: usize = 120;

#[derive(Default)]
pub struct Passage {
    pub range: Range<usize>,
    /// The innermost section round it.
    pub section: Option<usize>,
    /// For a piece that starts inside a listing or a table: the opening fence, or the header.
    pub lead: Range<usize>,
    /// For a piece that ends inside a listing: its fence.
    pub open_fence: Range<usize>,
    /// For a piece that ends inside a table: its header.
    pub header: Range<usize>,
}

/// The passages of a stretch of `text` that holds no heading.
pub fn divide(text: &str, stretch: Range<usize>, section: Option<usize>) -> Vec<Passage> {
    let mut divider = Divider::new(text, stretch.start);
    let mut passages: Vec<_> = lines(text, stretch)
        .filter_map(|line| divider.feed(line, section))
        .collect();
    passages.extend(divider.take(section));
    passages
}

/// The lines of a stretch. One that is longer than a passage comes in pieces, cut after a sentence
/// or a word if there is one.
fn lines(text: &str, stretch: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut start = stretch.start;
    std::iter::from_fn(move || {
        let rest = text
            .get(start..stretch.end)
            .filter(|rest| !rest.is_empty())?;
        let window = &rest[..rest.floor_char_boundary(MAX_PASSAGE)];
        let late = |found: Option<usize>| {
            found.filter(|&at| at > MAX_PASSAGE / 2 && window.len() < rest.len())
        };
        let last = window
            .find('\n')
            .or_else(|| late(window.rfind(". ").map(|stop| stop + 1)))
            .or_else(|| late(window.rfind([' ', ','])));
        let line = start..start + last.map_or(window.len(), |last| last + 1);
        start = line.end;
        Some(line)
    })
}

/// Gathers lines into passages.
struct Divider<'d> {
    text: &'d str,
    /// The passage so far, and its lead.
    range: Range<usize>,
    lead: Range<usize>,
    /// The line that opened the listing which the last line is in.
    fence: Range<usize>,
    /// The first two lines of the table which the last line is in.
    header: Range<usize>,
    last_line: Range<usize>,
}

impl<'d> Divider<'d> {
    fn new(text: &'d str, start: usize) -> Self {
        Self {
            text,
            range: start..start,
            lead: 0..0,
            fence: 0..0,
            header: 0..0,
            last_line: start..start,
        }
    }

    /// Takes the next line, and returns the passage that ended ahead of it.
    fn feed(&mut self, range: Range<usize>, section: Option<usize>) -> Option<Passage> {
        let line = self.text[range.clone()].trim();
        if line.is_empty() {
            return None;
        }
        let last_line = &self.text[self.last_line.clone()];
        let own_fence = fence_of(line);
        let opening = fence_of(self.text[self.fence.clone()].trim());
        let closes = !opening.is_empty() && own_fence == line && own_fence.starts_with(opening);
        let follows_a_blank = range.start > self.last_line.end;
        let is_introduced = !own_fence.is_empty() || introduces(last_line.trim());
        let is_too_long =
            range.end - self.range.start > MAX_PASSAGE && !closes && self.range.len() > MAX_LABEL;
        if !line.starts_with('|') && last_line.ends_with('\n') {
            self.header = 0..0;
        }

        // Each row stands alone, but for the first, which stays with the header.
        let is_a_further_row = !self.header.is_empty() && self.header.end < range.start;
        let ends = is_too_long
            || is_a_further_row
            || (follows_a_blank && opening.is_empty() && !is_introduced);
        let ended = if ends { self.take(section) } else { None };
        if ends || self.range.is_empty() {
            self.range.start = range.start;
            self.lead = if opening.is_empty() {
                self.header.clone()
            } else {
                self.fence.clone()
            };
        }
        if closes {
            self.fence = 0..0;
        } else if opening.is_empty() && !own_fence.is_empty() {
            self.fence = range.clone();
        } else if opening.is_empty() && self.header.is_empty() && is_delimiter_row(line) {
            self.header = self.last_line.start..range.end;
        }
        self.range.end = range.end;
        self.last_line = range;
        ended
    }

    fn take(&self, section: Option<usize>) -> Option<Passage> {
        let opening = &self.text[self.fence.clone()];
        let fence_end = self.fence.start
            + (opening.len() - opening.trim_start().len())
            + fence_of(opening.trim()).len();
        let passage = Passage {
            range: self.range.clone(),
            section,
            lead: self.lead.clone(),
            open_fence: self.fence.start..fence_end,
            header: self.header.clone(),
        };
        (!self.range.is_empty()).then_some(passage)
    }
}

/// The backticks with which a line opens or closes a listing, or nothing.
fn fence_of(line: &str) -> &str {
    let rest = line.trim_start_matches('`');
    if line.starts_with("```") && !rest.contains('`') {
        &line[..line.len() - rest.len()]
    } else {
        ""
    }
}

fn is_delimiter_row(line: &str) -> bool {
    line.starts_with('|') && line.contains('-') && line.bytes().all(|byte| b"|-: ".contains(&byte))
}

fn introduces(line: &str) -> bool {
    line.ends_with(':')
        || (line.len() < MAX_LABEL
            && !line.ends_with(['.', '!', '。', '|'])
            && fence_of(line).is_empty())
}
