//! A file that is held whole, and what its structure says about its matches.

use std::io;
use std::ops::ControlFlow::Continue;
use std::ops::Range;
use std::path::Path;

use bstr::ByteSlice;

use super::declaration::{Declaration, DeclarationStyle, starts_with_keyword};
use super::search::Search;
use super::skeleton::outline_round;
use super::subject::Subject;
use crate::content::lines::count_newlines;
use crate::content::syntax::{CodeMap, Outline, Symbol, Syntax, parsable};
use crate::content::text::Tag;
use crate::error::Result;
use crate::search::pattern::{Case, Matcher};
use crate::search::scan::{OpenText, Scanner};

/// A matching line. A match across lines is one.
#[derive(Clone, Debug)]
pub struct MatchedLine {
    pub number: usize,
    /// Where it is in the text, with its ending.
    pub bytes: Range<usize>,
}

/// The text of a file, with its lines that match.
#[derive(Debug)]
pub struct MatchedText {
    /// As UTF-8, apart from any bytes that are invalid in a UTF-8 file.
    pub text: Vec<u8>,
    /// `None` for an unpacked text, which no change can reach.
    pub tag: Option<Tag>,
    /// Those that count, in order.
    pub lines: Vec<MatchedLine>,
    /// Has the definitions round `lines`, and the members of those that start on one. Only their
    /// names, lines and columns are those of `text`.
    pub outline: Option<Outline>,
    pub(super) code: Option<CodeMap>,
}

impl MatchedText {
    /// Scans a whole text. `None` if it has no match.
    pub(super) fn scan(
        scanner: &mut Scanner,
        text: &mut OpenText,
        subject: &Subject,
    ) -> io::Result<Option<Self>> {
        let mut places = Vec::new();
        scanner.scan(text, &mut |line| {
            if line.is_match {
                places.push(line.offset..line.offset + line.bytes.len());
            }
            Continue(())
        })?;
        if places.is_empty() {
            return Ok(None);
        }
        let mut matched = Self {
            text: text.decoded().into_owned(),
            tag: if subject.is_unpacked {
                None
            } else {
                Some(Tag::of(text.start()))
            },
            lines: Vec::new(),
            outline: None,
            code: None,
        };
        let mut number = 1;
        let mut counted = 0;
        for bytes in places {
            number += count_newlines(&matched.text[counted..bytes.start]);
            counted = bytes.start;
            if subject.lines.is_none_or(|spans| spans.contains(number)) {
                let number = number as usize;
                matched.lines.push(MatchedLine { number, bytes });
            }
        }
        Ok(Some(matched))
    }

    pub fn bytes_of(&self, line: &MatchedLine) -> &[u8] {
        &self.text[line.bytes.clone()]
    }

    pub(super) fn has_line(&self, number: u64) -> bool {
        let found = self
            .lines
            .binary_search_by_key(&number, |line| line.number as u64);
        found.is_ok()
    }

    /// Parses the text, at most once, and drops the lines that the search does not want.
    pub(super) fn sift(
        &mut self,
        name: &Path,
        search: &Search,
        matcher: &Matcher,
        wants_outline: bool,
    ) -> Result<()> {
        let only = search.only;
        if only.definitions && !search.scan.invert {
            self.keep_likely_definitions(name, search, matcher);
        }
        if self.lines.is_empty() {
            return Ok(());
        }
        let source = parsable(&self.text);
        match (only.code, wants_outline || only.definitions) {
            (true, true) => {
                let syntax = Syntax::parse(name, &source)?;
                self.code = syntax.code();
                self.outline = Some(syntax.into_outline());
            }
            (true, false) => self.code = Some(CodeMap::of(name, &source)?),
            (false, true) => self.outline = Some(outline_round(name, &source, &self.numbers())?),
            (false, false) => {}
        }
        self.keep_code(matcher);
        if only.definitions {
            self.keep_definitions(search, matcher);
        }
        Ok(())
    }

    /// The number of every line that a match is on.
    pub fn numbers(&self) -> Vec<usize> {
        let numbers_of =
            |line: &MatchedLine| line.number..line.number + self.bytes_of(line).lines().count();
        self.lines.iter().flat_map(numbers_of).collect()
    }

    /// Drops what cannot be a definition by the look of its line, which spares most files a parse.
    fn keep_likely_definitions(&mut self, name: &Path, search: &Search, matcher: &Matcher) {
        if search.pattern.options.multiline {
            return;
        }
        let style = DeclarationStyle::of(name, &self.text);
        self.lines.retain(|line| {
            let bytes = &self.text[line.bytes.clone()];
            style.judge(bytes, matcher.matches(bytes)) != Declaration::No
        });
    }

    fn keep_code(&mut self, matcher: &Matcher) {
        let Some(code) = &self.code else { return };
        self.lines.retain(|line| {
            let bytes = &self.text[line.bytes.clone()];
            let in_file =
                |part: Range<usize>| line.bytes.start + part.start..line.bytes.start + part.end;
            let mut parts = matcher.matches(bytes).peekable();
            if parts.peek().is_none() {
                // An inverted or empty match is where its line starts.
                let indent = bytes.len() - bytes.trim_ascii_start().len();
                let first = indent.min(bytes.len().saturating_sub(1));
                return code.is_code(in_file(first..first + 1));
            }
            parts.any(|part| code.is_code(in_file(part)))
        });
    }

    fn keep_definitions(&mut self, search: &Search, matcher: &Matcher) {
        let Some(outline) = &self.outline else { return };
        let mut symbols: Vec<&Symbol> = outline.definitions().collect();
        let (names, case) = (search.only.names, search.pattern.options.case);
        if !names.is_empty() {
            symbols.retain(|symbol| names.iter().any(|name| has_name(symbol, name, case)));
        }
        symbols.sort_by_key(|symbol| (symbol.line, symbol.name_columns.start));
        self.lines.retain(|line| {
            let bytes = &self.text[line.bytes.clone()];
            let names = names_in(bytes, line.number, &symbols);
            !names.is_empty() && is_about_a_name(bytes, matcher, &names)
        });
    }
}

fn has_name(symbol: &Symbol, name: &str, case: Case) -> bool {
    let ignores_case = match case {
        Case::Sensitive => false,
        Case::Insensitive => true,
        Case::Smart => !name.contains(char::is_uppercase),
    };
    if !ignores_case {
        return symbol.is_named(name);
    }
    let mut lowercase = symbol.clone();
    lowercase.name = symbol.name.to_lowercase();
    lowercase.qualified_name = symbol.qualified_name.to_lowercase();
    lowercase.is_named(&name.to_lowercase())
}

/// Where in `passage`, which starts at line `first`, the names of `symbols` stand. Those are in order.
fn names_in(passage: &[u8], first: usize, symbols: &[&Symbol]) -> Vec<Range<usize>> {
    let mut names = Vec::new();
    let mut line_start = 0;
    for (number, line) in (first..).zip(passage.lines_with_terminator()) {
        let from_here = &symbols[symbols.partition_point(|symbol| symbol.line < number)..];
        for symbol in from_here.iter().take_while(|symbol| symbol.line == number) {
            let columns = &symbol.name_columns;
            names.push(line_start + columns.start..line_start + columns.end);
        }
        line_start += line.len();
    }
    names
}

/// Whether the pattern is about one of the `names` that `passage` defines, and not a parameter or a type.
pub fn is_about_a_name(passage: &[u8], matcher: &Matcher, names: &[Range<usize>]) -> bool {
    let mut parts = matcher.matches(passage).peekable();
    parts.peek().is_none()
        || parts.any(|part| {
            let next_name = names.get(names.partition_point(|name| name.end <= part.start));
            next_name.is_some_and(|name| {
                part.end > name.start || starts_with_keyword(&passage[part.clone()])
            })
        })
}
