//! What is shown of a matching line.

use std::ops::Range;

use bstr::ByteSlice;

use crate::output::{Text, style};

/// The characters shown of a long line.
pub const WINDOW: usize = 300;

/// How many of them come before the match.
const LEAD: usize = 100;

/// A line without its ending, or if it is long the part round its first match.
#[derive(Clone, Debug, Default)]
pub struct LineWindow {
    pub text: String,
    /// The column at which `text` starts, if the line was too long to show whole.
    pub column: Option<usize>,
    /// The places in `text` that match.
    highlights: Vec<Range<usize>>,
}

impl LineWindow {
    /// All of `line`, with `matches` marked.
    pub fn whole(line: &[u8], matches: &[Range<usize>]) -> Self {
        let mut window = Self::default();
        window.push(line, 0..line.len(), matches);
        window
    }

    /// At most [`WINDOW`] characters of `line` round the byte that `focus` gives, with `matches` marked.
    pub fn round(line: &[u8], focus: impl FnOnce() -> usize, matches: &[Range<usize>]) -> Self {
        if line.len() <= WINDOW || line.chars().nth(WINDOW).is_none() {
            return Self::whole(line, matches);
        }
        let lead_start = characters_back(line, focus().min(line.len()), LEAD);
        let start = lead_start.min(characters_back(line, line.len(), WINDOW));
        let end = match line[start..].char_indices().nth(WINDOW) {
            Some((length, _, _)) => start + length,
            None => line.len(),
        };
        let mut window = Self {
            column: Some(line[..start].chars().count() + 1),
            ..Self::default()
        };
        if start > 0 {
            window.text.push('…');
        }
        window.push(line, start..end, matches);
        if end < line.len() {
            window.text.push('…');
        }
        window
    }

    /// Adds `part` of `line`, and marks the `matches` in it.
    fn push(&mut self, line: &[u8], part: Range<usize>, matches: &[Range<usize>]) {
        let mut copied = part.start;
        for found in matches.iter().take_while(|found| found.start < part.end) {
            let found = found.start.max(copied)..found.end.min(part.end);
            if found.is_empty() {
                continue;
            }
            self.text
                .push_str(&line[copied..found.start].to_str_lossy());
            let start = self.text.len();
            copied = found.end;
            self.text.push_str(&line[found].to_str_lossy());
            self.highlights.push(start..self.text.len());
        }
        self.text.push_str(&line[copied..part.end].to_str_lossy());
    }

    pub fn render(&self, text: &mut Text) {
        let mut written = 0;
        for part in &self.highlights {
            text.content(&self.text[written..part.start]);
            text.painted(style::MATCH, |text| text.content(&self.text[part.clone()]));
            written = part.end;
        }
        text.content(&self.text[written..]);
    }
}

/// The byte that lies `count` characters before `end`, or the first.
fn characters_back(line: &[u8], end: usize, count: usize) -> usize {
    let earliest = line[..end].char_indices().rev().take(count).last();
    earliest.map_or(0, |(start, _, _)| start)
}
