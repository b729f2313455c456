//! Divides text into passages: paragraphs with their labels and examples, and the rows of tables.

use std::ops::Range;

/// A longer paragraph, list, table or listing is ranked in pieces. In bytes.
const MAX_PASSAGE: usize = 1000;
/// A shorter paragraph that is no sentence is a label for the next, as an option is for its meaning.
pub const MAX_LABEL: usize = 120;

/// A part of a document that is ranked and quoted as one. All ranges are bytes of the document's text.
#[derive(Default)]
pub struct WebPassage {
    pub range: Range<usize>,
    /// The index of the innermost section round it.
    pub section: Option<usize>,
    /// For a piece that starts inside a listing or a table: the opening fence, or the header.
    pub lead: Option<Range<usize>>,
    /// For a piece that ends inside a listing: the backticks that would close it.
    pub open_fence: Option<Range<usize>>,
    /// For a piece that ends inside a table: its header.
    pub table_header: Option<Range<usize>>,
}

/// The passages of a stretch of `text` that holds no heading.
pub fn divide(text: &str, stretch: Range<usize>, section: Option<usize>) -> Vec<WebPassage> {
    let mut divider = PassageDivider {
        text,
        section,
        passages: Vec::new(),
        current: None,
        fence_line: None,
        table_header: None,
        last_line: stretch.start..stretch.start,
    };
    let mut start = stretch.start;
    while start < stretch.end {
        let end = start + first_line_length(&text[start..stretch.end]);
        divider.add_line(start..end);
        start = end;
    }
    divider.end_passage();
    divider.passages
}

/// A line that is longer than a passage is cut, after a sentence or a word if its second half has one.
fn first_line_length(text: &str) -> usize {
    let window = &text[..text.floor_char_boundary(MAX_PASSAGE)];
    if let Some(newline) = window.find('\n') {
        return newline + 1;
    }
    if window.len() == text.len() {
        return text.len();
    }
    let after_sentence = window.rfind(". ").map(|stop| stop + 1);
    let after_word = window.rfind([' ', ',']);
    let mut breaks = after_sentence.into_iter().chain(after_word);
    match breaks.find(|&position| position > MAX_PASSAGE / 2) {
        Some(position) => position + 1,
        None => window.len(),
    }
}

/// Gathers lines into passages.
struct PassageDivider<'d> {
    text: &'d str,
    section: Option<usize>,
    passages: Vec<WebPassage>,
    current: Option<WebPassage>,
    /// The line that opened the listing which the last line is in.
    fence_line: Option<Range<usize>>,
    /// The first two lines of the table which the last line is in.
    table_header: Option<Range<usize>>,
    /// The last line that was not blank.
    last_line: Range<usize>,
}

impl PassageDivider<'_> {
    fn add_line(&mut self, range: Range<usize>) {
        let line = self.text[range.clone()].trim();
        if line.is_empty() {
            return;
        }
        let starts_a_line = self.text[self.last_line.clone()].ends_with('\n');
        if starts_a_line && !line.starts_with('|') {
            self.table_header = None;
        }
        if self.starts_a_passage(line, &range) {
            self.end_passage();
        }
        let current = self.current.get_or_insert_with(|| WebPassage {
            range: range.clone(),
            section: self.section,
            lead: self.fence_line.clone().or(self.table_header.clone()),
            ..WebPassage::default()
        });
        current.range.end = range.end;

        if self.fence_line.is_some() {
            if self.closes_the_listing(line) {
                self.fence_line = None;
            }
        } else if fence_of(line).is_some() {
            self.fence_line = Some(range.clone());
        } else if self.table_header.is_none() && is_delimiter_row(line) {
            self.table_header = Some(self.last_line.start..range.end);
        }
        self.last_line = range;
    }

    fn starts_a_passage(&self, line: &str, range: &Range<usize>) -> bool {
        let Some(current) = &self.current else {
            return true;
        };
        let is_too_long = range.end - current.range.start > MAX_PASSAGE
            && current.range.len() > MAX_LABEL
            && !self.closes_the_listing(line);
        // Each row stands alone, but for the first, which stays with the header.
        let is_a_further_row = self
            .table_header
            .as_ref()
            .is_some_and(|header| header.end < range.start);
        let follows_a_blank = range.start > self.last_line.end && self.fence_line.is_none();
        let is_introduced =
            fence_of(line).is_some() || introduces(self.text[self.last_line.clone()].trim());
        is_too_long || is_a_further_row || (follows_a_blank && !is_introduced)
    }

    /// The backticks that opened the current listing, with what indents them.
    fn open_fence(&self) -> Option<Range<usize>> {
        let range = self.fence_line.clone()?;
        let line = &self.text[range.clone()];
        let after_fence = line.trim_start().trim_start_matches('`');
        Some(range.start..range.end - after_fence.len())
    }

    fn closes_the_listing(&self, line: &str) -> bool {
        self.open_fence().is_some_and(|opening| {
            fence_of(line) == Some(line) && line.starts_with(self.text[opening].trim_start())
        })
    }

    fn end_passage(&mut self) {
        if let Some(mut passage) = self.current.take() {
            passage.open_fence = self.open_fence();
            passage.table_header = self.table_header.clone();
            self.passages.push(passage);
        }
    }
}

/// The backticks with which a line opens or closes a listing.
fn fence_of(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches('`');
    if !line.starts_with("```") || rest.contains('`') {
        return None;
    }
    line.strip_suffix(rest)
}

/// Whether `line` is the `| --- |` under a table's header.
fn is_delimiter_row(line: &str) -> bool {
    line.starts_with('|') && line.contains('-') && line.bytes().all(|byte| b"|-: ".contains(&byte))
}

/// Whether a paragraph that ends with `line` leads up to the next one.
fn introduces(line: &str) -> bool {
    let is_label = line.len() < MAX_LABEL
        && !line.ends_with(['.', '!', '。', '|'])
        && fence_of(line).is_none();
    is_label || line.ends_with(':')
}
