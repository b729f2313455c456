//! Compiling regexes with the options of a search.

use regex_syntax::ast::{self, Ast};

use super::matcher::Matcher;
use crate::error::{Code, Error, Result};
use crate::phrase;
use crate::phrase::flag;

/// The size of each thread's cache of states. The library's own limit is a gigabyte.
const DFA_CACHE: usize = 16 << 20;

/// PCRE2's default of 32 KiB fails on ordinary patterns in long lines.
const JIT_STACK: usize = 10 << 20;

/// Whether letter case counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Case {
    #[default]
    Sensitive,
    Insensitive,
    /// Sensitive only if the pattern has a capital letter.
    Smart,
}

/// How a regex is applied, whatever its dialect.
#[derive(Clone, Copy, Debug, Default)]
pub struct PatternOptions {
    pub case: Case,
    pub word: bool,
    pub whole_line: bool,
    pub multiline: bool,
    /// In a multiline search, `.` matches line endings too.
    pub dot_all: bool,
}

/// Regexes of which any may match, ready to search with.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub matcher: Matcher,
    /// The alternatives, in the syntax of the matcher's engine.
    pub regexes: Vec<String>,
    pub options: PatternOptions,
}

impl Pattern {
    /// Compiles regexes in the syntax of the `regex` crate.
    pub fn new(regexes: &[String], options: PatternOptions) -> Result<Self> {
        let mut builder = grep::regex::RegexMatcherBuilder::new();
        builder
            .multi_line(true)
            .crlf(true)
            .word(options.word)
            .whole_line(options.whole_line)
            .case_insensitive(options.case == Case::Insensitive)
            .case_smart(options.case == Case::Smart)
            .dfa_size_limit(DFA_CACHE);
        let mut regexes = regexes.to_vec();
        if options.multiline {
            builder
                .line_terminator(None)
                .dot_matches_new_line(options.dot_all);
            regexes = regexes.iter().map(|regex| with_any_ending(regex)).collect();
        }
        let matcher = builder.build_many(&regexes).map_err(explain)?;
        Ok(Self {
            matcher: Matcher::Rust(matcher),
            regexes,
            options,
        })
    }

    /// Compiles regexes in the syntax of PCRE2.
    pub fn perl(regexes: &[String], options: PatternOptions) -> Result<Self> {
        let matcher = grep::pcre2::RegexMatcherBuilder::new()
            .multi_line(true)
            .crlf(true)
            .utf(true)
            .ucp(true)
            .word(options.word)
            .whole_line(options.whole_line)
            .caseless(options.case == Case::Insensitive)
            .case_smart(options.case == Case::Smart)
            .dotall(options.multiline && options.dot_all)
            .jit_if_available(true)
            .max_jit_stack_size(Some(JIT_STACK))
            .build_many(regexes)
            .map_err(|error| Code::InvalidPattern.error(error.to_string()))?;
        Ok(Self {
            matcher: Matcher::Perl(matcher),
            regexes: regexes.to_vec(),
            options,
        })
    }

    /// Matches `text` as it is, where it is no part of a longer word.
    pub fn word(text: &str, case: Case) -> Result<Self> {
        let options = PatternOptions {
            case,
            word: true,
            ..PatternOptions::default()
        };
        Self::new(&[regex_syntax::escape(text)], options)
    }

    /// Other regexes, or other options, for the engine that this pattern has.
    pub fn variant(&self, regexes: &[String], options: PatternOptions) -> Result<Self> {
        match self.matcher {
            Matcher::Rust(_) => Self::new(regexes, options),
            Matcher::Perl(_) => Self::perl(regexes, options),
        }
    }

    /// `regexes` as this pattern would apply them, but with letter case ignored.
    pub fn in_any_case(&self, regexes: &[String]) -> Result<Self> {
        let options = PatternOptions {
            case: Case::Insensitive,
            ..self.options
        };
        self.variant(regexes, options)
    }
}

fn explain(error: grep::regex::Error) -> Error {
    let error = match error.kind() {
        grep::regex::ErrorKind::NotAllowed(_) => Code::InvalidPattern
            .error("the pattern holds a line ending, but lines are matched one by one")
            .hint(phrase!["to match across lines, add ", flag("multiline")]),
        _ => Code::InvalidPattern.error(error.to_string()),
    };
    error.hint(phrase![
        "to search for the text as it is, add ",
        flag("fixed_strings")
    ])
}

/// Lets each `\n` outside a class match CRLF too.
fn with_any_ending(regex: &str) -> String {
    let mut widened = regex.to_owned();
    if let Ok(ast) = ast::parse::Parser::new().parse(regex)
        && let Ok(newlines) = ast::visit(&ast, NewlineFinder::default())
    {
        for span in newlines.iter().rev() {
            widened.replace_range(span.start.offset..span.end.offset, r"(?:\r?\n)");
        }
    }
    widened
}

/// Gathers the places of the literal newlines in a regex.
#[derive(Default)]
struct NewlineFinder(Vec<ast::Span>);

impl ast::Visitor for NewlineFinder {
    type Output = Vec<ast::Span>;
    type Err = ();

    fn visit_pre(&mut self, ast: &Ast) -> Result<(), ()> {
        if let Ast::Literal(literal) = ast
            && literal.c == '\n'
        {
            self.0.push(literal.span);
        }
        Ok(())
    }

    fn finish(self) -> Result<Self::Output, ()> {
        Ok(self.0)
    }
}
