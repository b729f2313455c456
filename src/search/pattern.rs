//! From the patterns that a caller typed to a matcher.

use grep::regex::{ErrorKind, RegexMatcher, RegexMatcherBuilder};
use regex_syntax::ast::{self, Ast};

use crate::error::{Code, Error, Result};
use crate::phrase;
use crate::phrase::flag;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Case {
    #[default]
    Sensitive,
    Insensitive,
    /// Sensitive only if the pattern has a capital letter.
    Smart,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct PatternOptions {
    pub fixed: bool,
    pub case: Case,
    pub word: bool,
    pub whole_line: bool,
    pub multiline: bool,
    /// In a multiline search, `.` matches line endings too.
    pub dot_all: bool,
}

#[derive(Clone, Debug)]
pub struct Pattern {
    pub matcher: RegexMatcher,
    /// The alternatives as regexes, with plain text escaped.
    pub regexes: Vec<String>,
    pub options: PatternOptions,
    /// Why a pattern was no regex, and so was taken as plain text.
    pub fault: Option<String>,
}

impl Pattern {
    pub fn new(patterns: &[String], options: PatternOptions) -> Result<Self> {
        let mut fault = None;
        let mut as_regex = |pattern: &String| match (!options.fixed)
            .then(|| ast::parse::Parser::new().parse(pattern).err())
        {
            Some(None) => pattern.clone(),
            Some(Some(error)) => {
                fault = Some(format!("'{pattern}' is no valid regex ({})", error.kind()));
                regex_syntax::escape(pattern)
            }
            None => regex_syntax::escape(pattern),
        };
        let regexes: Vec<_> = match options.multiline {
            true => patterns
                .iter()
                .map(|pattern| with_any_ending(&as_regex(pattern)))
                .collect(),
            // As in grep, each line of a pattern is a pattern.
            false => patterns
                .iter()
                .flat_map(|pattern| lines_of(pattern))
                .map(|line| as_regex(&line))
                .collect(),
        };
        let mut builder = RegexMatcherBuilder::new();
        builder
            .multi_line(true)
            .crlf(true)
            .word(options.word)
            .whole_line(options.whole_line);
        builder
            .case_insensitive(options.case == Case::Insensitive)
            .case_smart(options.case == Case::Smart);
        // The library's own limit on each thread's cache is a gigabyte.
        builder.dfa_size_limit(16 << 20);
        if options.multiline {
            builder
                .line_terminator(None)
                .dot_matches_new_line(options.dot_all);
        }
        Ok(Self {
            matcher: builder.build_many(&regexes).map_err(explain)?,
            regexes,
            options,
            fault,
        })
    }
}

fn lines_of(pattern: &str) -> Vec<String> {
    let lines: Vec<_> = pattern
        .lines()
        .filter(|line| !line.is_empty())
        .map(str::to_owned)
        .collect();
    if lines.is_empty() {
        vec![String::new()]
    } else {
        lines
    }
}

fn explain(error: grep::regex::Error) -> Error {
    let literally = phrase![
        "to search for the text as it is, add ",
        flag("fixed_strings")
    ];
    match error.kind() {
        ErrorKind::NotAllowed(_) => Code::InvalidPattern
            .error("the pattern holds a line ending, but lines are matched one by one")
            .hint(phrase!["to match across lines, add ", flag("multiline")]),
        _ => Code::InvalidPattern.error(error.to_string()),
    }
    .hint(literally)
}

/// Lets each `\n` outside a class match CRLF too.
fn with_any_ending(regex: &str) -> String {
    struct Newlines(Vec<ast::Span>);
    impl ast::Visitor for Newlines {
        type Output = Vec<ast::Span>;
        type Err = ();
        fn visit_pre(&mut self, ast: &Ast) -> Result<(), ()> {
            if let Ast::Literal(literal) = ast {
                self.0.extend((literal.c == '\n').then_some(literal.span));
            }
            Ok(())
        }
        fn finish(self) -> Result<Self::Output, ()> {
            Ok(self.0)
        }
    }
    let spans = ast::parse::Parser::new()
        .parse(regex)
        .ok()
        .and_then(|ast| ast::visit(&ast, Newlines(Vec::new())).ok());
    let mut widened = regex.to_owned();
    for span in spans.iter().flatten().rev() {
        widened.replace_range(span.start.offset..span.end.offset, r"(?:\r?\n)");
    }
    widened
}
