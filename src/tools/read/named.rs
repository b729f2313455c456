//! Where in a file the definitions, headings or keys of a name are.

use std::path::Path;

use bstr::ByteSlice;

use super::window::LINE_WIDTH;
use crate::content::source::Source;
use crate::content::span::{Span, Spans};
use crate::content::syntax::{Outline, Symbol, parsable};
use crate::error::Result;
use crate::name::Name;

/// The text that some names stand for.
pub struct NamedText {
    pub lines: Spans,
    /// Their exact places, if each lies within one long line, as in minified code. Otherwise empty.
    pub fragments: Vec<Fragment>,
}

/// A part of one line.
pub struct Fragment {
    pub line: u64,
    pub columns: Span,
}

/// `shown` is the file's path as the caller knows it.
pub fn find(source: &Source, shown: &Path, names: &str) -> Result<NamedText> {
    let bytes = source.text_for_lookup(shown)?;
    let outline = Outline::for_name(source.telling_path(shown), &parsable(&bytes), names)?;
    let symbols = outline.find_loosely(names, Name::of(shown))?;
    let spans = symbols.iter().map(|symbol| Span {
        first: symbol.start_line as u64,
        last: symbol.end_line as u64,
    });
    let mut found = NamedText {
        lines: Spans::new(spans.collect()),
        fragments: Vec::new(),
    };
    if symbols
        .iter()
        .all(|symbol| is_within_long_line(symbol, &bytes))
    {
        found.fragments = fragments(&symbols, &bytes);
    }
    Ok(found)
}

fn line_start(symbol: &Symbol) -> usize {
    symbol.name_bytes.start - symbol.name_columns.start
}

fn is_within_long_line(symbol: &Symbol, text: &[u8]) -> bool {
    let start = line_start(symbol);
    let usual_line = text.get(start..=start + LINE_WIDTH as usize);
    symbol.start_line == symbol.end_line && usual_line.is_some_and(|line| !line.contains(&b'\n'))
}

/// The columns of `symbols`, which are in order.
fn fragments(symbols: &[&Symbol], text: &[u8]) -> Vec<Fragment> {
    let width = |from: usize, to: usize| {
        let part = text.get(from..to).unwrap_or_default();
        part.to_str_lossy().chars().count() as u64
    };
    let mut fragments = Vec::new();
    // A byte and its column, so that a line with many symbols is counted once.
    let mut position = 0;
    let mut column = 1;
    for symbol in symbols {
        let start = symbol.extent.comment_start;
        if position < line_start(symbol) {
            position = line_start(symbol);
            column = 1;
        }
        column += width(position, start);
        position = start;
        fragments.push(Fragment {
            line: symbol.line as u64,
            columns: Span {
                first: column,
                last: column + width(start, symbol.extent.end).saturating_sub(1),
            },
        });
    }
    fragments
}
