//! Parsing only what matters of a file.
//!
//! Nine tenths of a source file are the bodies of its functions. To learn which definitions hold a
//! few lines, all other bodies can be emptied first. They are found by their indentation, and one
//! that does not close every bracket, string and comment that it opens is left as it is.

use std::ops::RangeInclusive;
use std::path::Path;

use super::declaration::{DeclarationStyle, words};
use crate::content::syntax::Outline;
use crate::error::Result;

/// A smaller file is parsed whole.
const SMALLEST_ABRIDGED: usize = 2048;

/// Blocks with a deeper indentation are not looked at, which keeps the work linear.
const DEEPEST_INDENT: usize = 24;

/// The most lines that the head of a block is taken to have.
const LONGEST_HEAD: usize = 40;

/// A longer block may hold definitions, whatever its head says.
const LONGEST_PLAIN_BODY: usize = 150;

/// The words in the head of a block whose members are definitions.
const CONTAINER_WORDS: &[&str] = &[
    "class",
    "describe",
    "extension",
    "impl",
    "interface",
    "mod",
    "module",
    "namespace",
    "object",
    "trait",
];

/// The outline of a file, complete only for the definitions that hold one of the sorted `lines`,
/// and for the members of those that start on one.
pub fn outline_round(name: &Path, source: &str, lines: &[usize]) -> Result<Outline> {
    outline_keeping(name, source, |block| {
        let next = lines.get(lines.partition_point(|line| line < block.lines.start()));
        next.is_some_and(|line| block.lines.contains(line))
    })
}

/// The outline of a file, without most of what is defined inside its functions.
pub fn outline_of_members(name: &Path, source: &str) -> Result<Outline> {
    outline_keeping(name, source, |block| {
        let is_container = |word| CONTAINER_WORDS.contains(&&block.head[word]);
        block.lines.end() - block.lines.start() > LONGEST_PLAIN_BODY
            || words(block.head.as_bytes()).any(is_container)
    })
}

fn outline_keeping(name: &Path, source: &str, keep: impl Fn(&Block) -> bool) -> Result<Outline> {
    let style = DeclarationStyle::of(name, source.as_bytes());
    if source.len() < SMALLEST_ABRIDGED || !style.is_code() {
        return Outline::of(name, source);
    }
    let opener = if style == DeclarationStyle::Python {
        ':'
    } else {
        '{'
    };
    Outline::of(name, &Layout::of(source, opener).skeleton(keep))
}

/// A head, such as a function's signature, and the lines that are indented under it.
struct Block<'a> {
    /// The first line of the head.
    head: &'a str,
    /// Of the head and the body, counted from 1.
    lines: RangeInclusive<usize>,
    indent: usize,
}

/// A text as indented lines.
struct Layout<'a> {
    source: &'a str,
    rows: Vec<IndentedLine<'a>>,
    /// The character that ends the head of a block.
    opener: char,
}

/// One line, with its ending.
struct IndentedLine<'a> {
    start: usize,
    text: &'a str,
    indent: usize,
    /// It is blank, a comment or a directive, whose indentation says nothing.
    is_aside: bool,
}

impl<'a> Layout<'a> {
    fn of(source: &'a str, opener: char) -> Self {
        let mut rows = Vec::new();
        let mut start = 0;
        for text in source.split_inclusive('\n') {
            let code = text.trim_ascii_start();
            rows.push(IndentedLine {
                start,
                text,
                indent: text.len() - code.len(),
                is_aside: code.is_empty() || code.starts_with('#') || code.starts_with("//"),
            });
            start += text.len();
        }
        Self {
            source,
            rows,
            opener,
        }
    }

    /// The text with every line in its place, and the bodies that are not to be kept empty.
    fn skeleton(&self, keep: impl Fn(&Block) -> bool) -> String {
        let mut skeleton = String::new();
        let mut next = 0;
        while let Some(row) = self.rows.get(next) {
            skeleton.push_str(row.text);
            next += 1;
            let Some(block) = self.block_opened_by(next - 1) else {
                continue;
            };
            let body = &self.rows[next..*block.lines.end()];
            if !keep(&block) && is_self_contained(self.text_of(body)) {
                self.push_emptied(body, block.indent, &mut skeleton);
                next += body.len();
            }
        }
        skeleton
    }

    fn text_of(&self, rows: &[IndentedLine]) -> &'a str {
        match (rows.first(), rows.last()) {
            (Some(first), Some(last)) => &self.source[first.start..last.start + last.text.len()],
            _ => "",
        }
    }

    /// The block whose head ends with the row at `index`, if it has a body.
    fn block_opened_by(&self, index: usize) -> Option<Block<'a>> {
        let row = &self.rows[index];
        if row.is_aside || !row.text.trim_ascii_end().ends_with(self.opener) {
            return None;
        }
        let first = self.start_of_head(index)?;
        let head = &self.rows[first];
        if head.indent > DEEPEST_INDENT {
            return None;
        }
        let mut last = None;
        for (inner, row) in self.rows.iter().enumerate().skip(index + 1) {
            if row.is_aside {
                continue;
            }
            if row.indent <= head.indent {
                break;
            }
            last = Some(inner);
        }
        Some(Block {
            head: head.text,
            lines: first + 1..=last? + 1,
            indent: head.indent,
        })
    }

    /// The row at which the parentheses that close on the way to `last` were opened.
    fn start_of_head(&self, last: usize) -> Option<usize> {
        let mut unopened = 0_isize;
        for index in (0..=last).rev().take(LONGEST_HEAD) {
            let text = self.rows[index].text;
            unopened += count(text, b')') as isize - count(text, b'(') as isize;
            let is_lone_brace = index == last && text.trim_ascii() == "{";
            if unopened <= 0 && !is_lone_brace {
                // A brace on its own line sets the indentation, whatever came before it.
                let is_continued = self.rows[index].indent > self.rows[last].indent;
                return if is_continued { None } else { Some(index) };
            }
        }
        None
    }

    fn push_emptied(&self, body: &[IndentedLine], head_indent: usize, skeleton: &mut String) {
        for row in body {
            // An `#if` at the margin may end outside the body.
            let is_directive = row.indent <= head_indent && row.text.trim_start().starts_with("#");
            if is_directive && self.opener == '{' {
                skeleton.push_str(row.text.trim_end().trim_end_matches('\\'));
            }
            skeleton.push('\n');
        }
        // Where no brace ends a body, a statement on its last line must.
        if self.opener == ':'
            && let Some(first) = body.iter().find(|row| !row.is_aside)
        {
            skeleton.pop();
            skeleton.push_str(&first.text[..first.indent]);
            skeleton.push_str("0\n");
        }
    }
}

fn count(text: &str, byte: u8) -> usize {
    memchr::memchr_iter(byte, text.as_bytes()).count()
}

/// Whether `body` seems to close all that it opens, so that the rest parses the same without it.
fn is_self_contained(body: &str) -> bool {
    let occurrences = |mark: &str| memchr::memmem::find_iter(body.as_bytes(), mark).count();
    let brackets_pair = [b"()", b"[]", b"{}"]
        .iter()
        .all(|[open, close]| count(body, *open) == count(body, *close));
    let quotes_pair = ["\"", "`", "\"\"\"", "'''"]
        .iter()
        .all(|quote| occurrences(quote) % 2 == 0);
    let starts_here_document = body.match_indices("<<").any(|(at, _)| {
        body[at + 2..].starts_with(|c: char| c.is_ascii_uppercase() || "<-~'\"".contains(c))
    });
    brackets_pair && quotes_pair && occurrences("/*") == occurrences("*/") && !starts_here_document
}
