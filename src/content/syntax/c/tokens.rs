//! Just enough of a C and C++ lexer to tell code from comments, literals and directives.

use std::ops::Range;

use crate::content::syntax::names::is_word_char;
use crate::content::syntax::prose::{Prose, ProseKind};

const RAW_STRING_OPENINGS: [&str; 5] = ["R\"", "LR\"", "uR\"", "UR\"", "u8R\""];

/// A word, a number, a literal, one punctuation mark, or a whole preprocessor directive.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub start: usize,
    pub text: &'a str,
    /// Nothing comes before it on its line.
    pub is_at_margin: bool,
}

/// Whether a preprocessor directive is one token, or is made of tokens like any other line.
#[derive(Clone, Copy, PartialEq)]
enum Directives {
    Whole,
    Split,
}

/// The tokens of a text, comments included.
struct Lexer<'a> {
    source: &'a str,
    rest: &'a str,
    directives: Directives,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// The bytes after the name and the parameters, if this is a `#define`.
    pub fn macro_body(&self) -> Option<Range<usize>> {
        let directive = self.text.strip_prefix('#')?.trim_start();
        let from_name = directive.strip_prefix("define")?.trim_start();
        let mut body = from_name.trim_start_matches(is_word_char);
        if body.starts_with('(') {
            (_, body) = body.split_once(')')?;
        }
        Some(self.end() - body.len()..self.end())
    }

    fn is_comment(&self) -> bool {
        self.text.starts_with("//") || self.text.starts_with("/*")
    }

    fn is_literal(&self) -> bool {
        self.text.starts_with(['"', '\'']) || self.text.ends_with('"')
    }
}

/// The tokens of `source`, without its comments.
pub fn tokens(source: &str) -> impl Iterator<Item = Token<'_>> {
    Lexer::new(source, Directives::Whole).filter(|token| !token.is_comment())
}

/// The comments and literals of `source`, also those in macros and in every branch of a conditional.
pub fn prose(source: &str) -> Vec<Prose> {
    let mut prose = Vec::new();
    for token in Lexer::new(source, Directives::Split) {
        let kind = if token.is_comment() {
            ProseKind::Comment
        } else if token.is_literal() {
            ProseKind::String
        } else {
            continue;
        };
        let bytes = token.start..token.start + token.text.trim_end().len();
        prose.push(Prose { bytes, kind });
    }
    prose
}

impl<'a> Lexer<'a> {
    fn new(source: &'a str, directives: Directives) -> Self {
        Self {
            source,
            rest: source,
            directives,
        }
    }

    /// The length of the next token; `None` at the end.
    fn next_length(&self) -> Option<usize> {
        let rest = self.rest;
        let through = |from: usize, end: &str| match rest[from..].find(end) {
            Some(at) => from + at + end.len(),
            None => rest.len(),
        };
        let run_of = |fits: fn(char) -> bool| rest.len() - rest.trim_start_matches(fits).len();
        Some(match rest.chars().next()? {
            '/' if rest.starts_with("//") => through(2, "\n"),
            '/' if rest.starts_with("/*") => through(2, "*/"),
            '#' if self.directives == Directives::Whole => directive_length(rest),
            'R' | 'L' | 'u' | 'U' if let Some(opening) = raw_string_opening(rest) => {
                let text_start = through(opening.len(), "(");
                let delimiter = rest[opening.len()..text_start].trim_end_matches('(');
                through(text_start, &format!("){delimiter}\""))
            }
            '"' | '\'' => literal_length(rest.as_bytes()),
            // A number may hold `'` between its digits.
            '0'..='9' => run_of(|c| c.is_alphanumeric() || c == '\''),
            first if first.is_alphabetic() || first == '_' => run_of(is_word_char),
            mark => mark.len_utf8(),
        })
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        self.rest = self.rest.trim_start();
        let start = self.source.len() - self.rest.len();
        let (text, after) = self.rest.split_at_checked(self.next_length()?)?;
        self.rest = after;
        Some(Token {
            start,
            text,
            is_at_margin: self.source[..start].ends_with('\n'),
        })
    }
}

fn raw_string_opening(text: &str) -> Option<&'static str> {
    let mut openings = RAW_STRING_OPENINGS.into_iter();
    openings.find(|opening| text.starts_with(opening))
}

/// The length of the directive that `rest` starts with. It runs to the end of its line, unless a
/// backslash or a comment carries it on.
pub fn directive_length(rest: &str) -> usize {
    let mut length = 0;
    let mut is_continued = false;
    for token in Lexer::new(rest, Directives::Split) {
        let line_breaks = rest[length..token.start].matches('\n').count();
        if line_breaks > usize::from(is_continued) {
            break;
        }
        let text = token.text.trim_end();
        length = token.start + text.len();
        is_continued = text.ends_with('\\');
    }
    length
}

/// An unclosed literal ends with its line.
fn literal_length(rest: &[u8]) -> usize {
    let quote = rest[0];
    let mut is_escaped = false;
    for (index, &byte) in rest.iter().enumerate().skip(1) {
        if !is_escaped && (byte == quote || byte == b'\n') {
            return index + 1;
        }
        // A backslash before CRLF escapes both bytes.
        is_escaped = if is_escaped {
            byte == b'\r'
        } else {
            byte == b'\\'
        };
    }
    rest.len()
}
