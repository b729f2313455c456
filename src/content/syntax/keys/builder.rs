//! Making symbols of keys, as a reader of any of the formats comes upon them.

use std::ops::Range;

use crate::content::lines::count_newlines;
use crate::content::syntax::key_path;
use crate::content::syntax::outline::Outline;
use crate::content::syntax::signature::{clip, one_line};
use crate::content::syntax::symbol::{
    Extent, Key, KeyStep, KeyValue, MAX_DEPTH, Symbol, SymbolKind, ValueKind,
};

/// The most keys in one outline, which then takes about 100 MB.
pub const MAX_KEYS: usize = 250_000;

/// Takes the starts and ends of keys in the order of the text.
pub struct KeyBuilder<'s> {
    source: &'s str,
    outline: Outline,
    /// The keys whose values have not ended yet, outermost first.
    open: Vec<usize>,
    /// The last byte that was reported, with its line and that line's first byte.
    position: usize,
    line: usize,
    line_start: usize,
}

impl<'s> KeyBuilder<'s> {
    pub fn new(source: &'s str) -> Self {
        Self {
            source,
            outline: Outline::default(),
            open: Vec::new(),
            position: 0,
            line: 1,
            line_start: 0,
        }
    }

    /// Whether keys inside the current one still become symbols.
    pub fn takes_members(&self) -> bool {
        self.open.len() < MAX_DEPTH && !self.is_full()
    }

    pub fn is_full(&self) -> bool {
        self.outline.symbols.len() + self.outline.roots.len() > MAX_KEYS
    }

    /// Begins a key that is written at `written`. For a list item that is its dash, or is empty.
    pub fn open(&mut self, steps: Vec<KeyStep>, written: Range<usize>) {
        let written = written.start..self.end_of_text(written.end).max(written.start);
        let previous_end = self.position;
        self.advance(written.start);
        let comment_start = self.comment_above(previous_end, written.start);
        let comment_lines = count_newlines(&self.source.as_bytes()[comment_start..written.start]);

        let parent = self.open.last().copied();
        let symbols = &mut self.outline.symbols;
        let mut name = String::new();
        let mut path = parent.map_or_else(String::new, |at| symbols[at].qualified_name.clone());
        for step in &steps {
            key_path::push(&mut name, step);
            key_path::push(&mut path, step);
        }
        let has_index = steps.iter().any(|step| matches!(step, KeyStep::Index(_)));
        let signature = match &self.source[written.clone()] {
            header if header.starts_with('[') && !has_index => one_line(header),
            _ => one_line(&name),
        };
        let column = written.start - self.line_start;
        self.open.push(symbols.len());
        symbols.push(Symbol {
            is_further_name: false,
            name: clip(&name).to_owned(),
            kind: SymbolKind::Key,
            start_line: self.line - comment_lines as usize,
            end_line: self.line,
            line: self.line,
            qualified_name: clip(&path).to_owned(),
            signature,
            depth: self.open.len() - 1,
            parent,
            name_columns: column..column + written.len(),
            name_bytes: written.clone(),
            extent: Extent {
                comment_start,
                decorators_start: written.start,
                start: written.start,
                end: written.end,
                has_doubtful_decorators: false,
            },
            key: Some(Key {
                steps,
                value: absent(written.end),
            }),
        });
        self.advance(written.end);
    }

    /// Ends the innermost open key.
    pub fn close(&mut self, mut value: KeyValue) {
        let end = self.end_of_text(value.bytes.end);
        value.bytes = value.bytes.start.min(end)..end;
        self.advance(end);
        let Some(index) = self.open.pop() else {
            return;
        };
        let symbol = &mut self.outline.symbols[index];
        symbol.end_line = self.line;
        symbol.extent.end = self.position;
        if let Some(key) = &mut symbol.key {
            key.value = value;
        }
    }

    pub fn add_root(&mut self, value: KeyValue) {
        self.outline.roots.push(value);
    }

    /// `None` if there were too many keys.
    pub fn finish(mut self) -> Option<Outline> {
        if self.is_full() {
            return None;
        }
        if self.outline.roots.is_empty() {
            self.add_root(absent(self.source.len()));
        }
        Some(self.outline)
    }

    /// Moves on to the byte at `offset`, so that no comment is sought before it.
    pub fn advance(&mut self, offset: usize) {
        let Some(passed) = self.source.as_bytes().get(self.position..offset) else {
            return;
        };
        if let Some(newline) = memchr::memrchr(b'\n', passed) {
            self.line += count_newlines(passed) as usize;
            self.line_start = self.position + newline + 1;
        }
        self.position = offset;
    }

    /// `end` without the blanks before it, which a key or value takes in where a file is broken.
    fn end_of_text(&self, end: usize) -> usize {
        let text = self.source.get(..end);
        text.map_or(end, |text| text.trim_end().len())
    }

    /// Where the comment lines directly above `start` begin, or `start`. Only punctuation and
    /// comments lie between `previous_end` and there.
    fn comment_above(&self, previous_end: usize, start: usize) -> usize {
        let gap = self.source.get(previous_end..start).unwrap_or_default();
        let Some(mut above) = gap.trim_end_matches([' ', '\t']).strip_suffix('\n') else {
            return start;
        };
        let mut comment_start = start;
        loop {
            let (earlier, line) = match above.rsplit_once('\n') {
                Some(parts) => parts,
                None if previous_end == 0 => ("", above),
                // This is the end of the previous value's line.
                None => return comment_start,
            };
            let text = line.trim_start();
            if !text.starts_with(['#', '/', '*']) {
                return comment_start;
            }
            comment_start = previous_end + above.len() - text.len();
            above = earlier;
        }
    }
}

/// The value of a key after which nothing is written.
pub fn absent(offset: usize) -> KeyValue {
    KeyValue {
        bytes: offset..offset,
        kind: ValueKind::Scalar,
    }
}

/// A key without its quotes. The escapes in double quotes are much the same in all three formats.
pub fn unquoted(written: &str) -> String {
    let inside = |quote| written.strip_prefix(quote)?.strip_suffix(quote);
    if let Some(text) = inside('"') {
        return serde_json::from_str(written).unwrap_or_else(|_| text.to_owned());
    }
    match inside('\'') {
        Some(text) => text.replace("''", "'"),
        None => written.to_owned(),
    }
}
