//! Finds the strings, here-documents and comments that span lines.
//!
//! New text is a fragment, which no grammar parses, and its indentation is still to be settled. So
//! this reads only quotes and comments, by the rules of a [`LiteralDialect`].

use std::ops::Range;

use bstr::ByteSlice;

use crate::content::lines;

/// Strings inside the interpolations of strings are followed this deep.
const DEEPEST: usize = 16;

/// A string, a here-document or a comment.
#[derive(Clone, Debug)]
pub(super) struct Literal {
    /// With its delimiters. One that is not closed reaches to the end of the text.
    pub range: Range<usize>,
    pub is_closed: bool,
    /// The indentation of its lines is part of its value.
    pub keeps_indentation: bool,
}

/// One way to write a string or a comment.
#[derive(Clone, Copy)]
pub(super) struct Quote {
    pub open: &'static str,
    pub close: &'static str,
    /// A backslash takes the next character out of play.
    pub escapes: bool,
    pub spans_lines: bool,
    /// What opens code inside it. The last character is a bracket, whose partner ends the code.
    pub interpolation: Option<&'static str>,
    pub role: QuoteRole,
}

/// What the text between two quotes is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum QuoteRole {
    Value,
    Comment,
    /// A value, or documentation where it is a statement of its own.
    ValueOrDocstring,
    /// A value in which a backslash at the end of a line drops the next line's indentation.
    ValueWithJoins,
}

/// Reads the literal at an offset that no [`Quote`] describes.
pub(super) type LiteralScanner = fn(&[u8], usize) -> Option<Literal>;

/// How a language writes its literals.
pub(super) struct LiteralDialect {
    pub line_comments: &'static [&'static str],
    /// Longer openings come before those that they start with.
    pub quotes: &'static [Quote],
    pub scanners: &'static [LiteralScanner],
}

impl LiteralDialect {
    /// The literals of `text` that span lines, in order.
    pub fn literals(&self, text: &[u8]) -> Vec<Literal> {
        let mut literals = Vec::new();
        let mut offset = 0;
        while offset < text.len() {
            let Some(literal) = self.literal_at(text, offset, 0) else {
                offset += 1;
                continue;
            };
            offset = literal.range.end;
            if text[literal.range.clone()].contains(&b'\n') {
                literals.push(literal);
            }
        }
        literals
    }

    fn literal_at(&self, text: &[u8], start: usize, depth: usize) -> Option<Literal> {
        let opens = |opening: &str| text[start..].starts_with(opening.as_bytes());
        if let Some(literal) = self.scanners.iter().find_map(|scan| scan(text, start)) {
            return Some(literal);
        }
        if let Some(quote) = self.quotes.iter().find(|quote| opens(quote.open)) {
            return self.quoted(text, start, quote, depth);
        }
        // In the middle of a word, as in `$#`, a hash opens no comment.
        let is_in_word = opens("#") && start > 0 && !text[start - 1].is_ascii_whitespace();
        if self.line_comments.iter().any(|opening| opens(opening)) && !is_in_word {
            return Some(Literal::skipped(start..end_of_body(text, start)));
        }
        None
    }

    /// `None` for a quote that its line does not close and must, such as an apostrophe.
    fn quoted(&self, text: &[u8], start: usize, quote: &Quote, depth: usize) -> Option<Literal> {
        let mut offset = start + quote.open.len();
        let mut is_closed = false;
        while offset < text.len() && !is_closed {
            let rest = &text[offset..];
            if rest.starts_with(quote.close.as_bytes()) {
                offset += quote.close.len();
                is_closed = true;
            } else if quote.escapes && rest[0] == b'\\' {
                offset += if rest.starts_with(b"\\\r\n") { 3 } else { 2 };
            } else if let Some(opening) = quote.interpolation
                && rest.starts_with(opening.as_bytes())
                && depth < DEEPEST
            {
                offset = self.end_of_brackets(text, offset + opening.len() - 1, depth + 1);
            } else if rest[0] == b'\n' && !quote.spans_lines {
                return None;
            } else {
                offset += 1;
            }
        }
        let range = start..offset.min(text.len());
        let keeps_indentation = match quote.role {
            QuoteRole::Value => true,
            QuoteRole::Comment => false,
            QuoteRole::ValueOrDocstring => !is_statement(text, start),
            QuoteRole::ValueWithJoins => !joins_every_line(&text[range.clone()]),
        };
        Some(Literal {
            range,
            is_closed,
            keeps_indentation,
        })
    }

    /// The offset after the bracket that closes the one at `start`.
    fn end_of_brackets(&self, text: &[u8], start: usize, depth: usize) -> usize {
        let opening = text[start];
        let closing = if opening == b'(' { b')' } else { b'}' };
        let mut open = 1;
        let mut offset = start + 1;
        while offset < text.len() && open > 0 {
            if let Some(literal) = self.literal_at(text, offset, depth) {
                offset = literal.range.end;
                continue;
            }
            if text[offset] == opening {
                open += 1;
            } else if text[offset] == closing {
                open -= 1;
            }
            offset += 1;
        }
        offset
    }
}

impl Literal {
    /// Text that matters only because a quote in it opens nothing.
    pub fn skipped(range: Range<usize>) -> Self {
        Self {
            range,
            is_closed: true,
            keeps_indentation: false,
        }
    }

    /// A value from `start` to `end`, or one that is never closed.
    pub fn value(text: &[u8], start: usize, end: Option<usize>) -> Self {
        Self {
            range: start..end.unwrap_or(text.len()),
            is_closed: end.is_some(),
            keeps_indentation: true,
        }
    }
}

/// The offset of the next newline, or of the end of the text.
pub(super) fn end_of_body(text: &[u8], offset: usize) -> usize {
    let length = text[offset..].find_byte(b'\n');
    length.map_or(text.len(), |length| offset + length)
}

/// Whether the Python string at `start` is first on its line, and continues no expression.
fn is_statement(text: &[u8], start: usize) -> bool {
    let before_prefix = text[..start].trim_end_with(|c| "rRuU".contains(c));
    let Some(line_start) = lines::start_before_blanks(text, before_prefix.len()) else {
        return false;
    };
    let above = text[..line_start].trim_ascii_end();
    let is_comment = lines::at(above, above.len()).unindented().starts_with(b"#");
    is_comment || above.last().is_none_or(|last| !b"([{,=+%\\".contains(last))
}

fn joins_every_line(literal: &[u8]) -> bool {
    lines::split(literal).all(|line| line.ending.is_empty() || line.body.ends_with(b"\\"))
}
