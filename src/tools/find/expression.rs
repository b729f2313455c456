//! Parsing an expression of GNU find. What it accepts means what it means there.

use clap::ValueEnum;

use super::bounds::Bounds;
use super::entry_test::{EntryTest, EntryType};
use crate::error::{Code, Error, Result};
use crate::glob::{Glob, GlobOptions};

/// The parser recurses at each.
const MOST_PARENTHESES: usize = 100;

/// A parsed expression.
pub struct GnuExpression {
    pub test: EntryTest,
    /// The depths are written like tests, but hold for the whole expression.
    pub min_depth: Option<usize>,
    pub max_depth: Option<usize>,
}

impl GnuExpression {
    /// With no words, every entry passes.
    pub fn parse(words: &[String]) -> Result<Self> {
        if words.iter().filter(|word| *word == "(").count() > MOST_PARENTHESES {
            return Err(Code::Usage.error(format!(
                "there are more than {MOST_PARENTHESES} parentheses"
            )));
        }
        let mut parser = ExpressionParser {
            words,
            min_depth: None,
            max_depth: None,
            ends_with_print: false,
        };
        let alternatives = parser.alternatives()?;
        if !parser.words.is_empty() {
            return Err(Code::Usage.error("a `)` has no `(`"));
        }
        if parser.ends_with_print && alternatives.len() > 1 {
            return Err(partial_print());
        }
        Ok(Self {
            test: EntryTest::Any(alternatives),
            min_depth: parser.min_depth,
            max_depth: parser.max_depth,
        })
    }
}

/// Takes words off the front of an expression.
struct ExpressionParser<'a> {
    words: &'a [String],
    min_depth: Option<usize>,
    max_depth: Option<usize>,
    ends_with_print: bool,
}

impl<'a> ExpressionParser<'a> {
    fn peek(&self) -> Option<&'a str> {
        self.words.first().map(String::as_str)
    }

    fn take(&mut self) -> Option<&'a str> {
        self.words.split_off_first().map(String::as_str)
    }

    /// The runs of tests that `-o` joins, up to a `)` or the end.
    fn alternatives(&mut self) -> Result<Vec<EntryTest>> {
        let mut alternatives = Vec::new();
        loop {
            let tests = self.run_of_tests()?;
            let has_more = matches!(self.peek(), Some("-o" | "-or"));
            if tests.is_empty() && (has_more || !alternatives.is_empty()) {
                return Err(Code::Usage.error("-o needs a test on either side"));
            }
            alternatives.push(EntryTest::All(tests));
            if !has_more {
                return Ok(alternatives);
            }
            self.take();
        }
    }

    /// The tests up to a `-o`, a `)` or the end, all of which must hold.
    fn run_of_tests(&mut self) -> Result<Vec<EntryTest>> {
        let mut tests = Vec::new();
        while !matches!(self.peek(), Some("-o" | "-or" | ")"))
            && let Some(word) = self.take()
        {
            match word {
                "-a" | "-and" => {}
                "-print" if self.words.is_empty() => self.ends_with_print = true,
                "-print" => return Err(partial_print()),
                "(" => {
                    tests.push(EntryTest::Any(self.alternatives()?));
                    if self.take().is_none() {
                        return Err(Code::Usage.error("a `(` has no `)`"));
                    }
                }
                "-mindepth" => self.min_depth = Some(self.depth(word)?),
                "-maxdepth" => self.max_depth = Some(self.depth(word)?),
                _ => tests.push(parse_test(word, self.value(word)?)?),
            }
        }
        Ok(tests)
    }

    /// The word that follows `word`.
    fn value(&mut self, word: &str) -> Result<&'a str> {
        self.take()
            .ok_or_else(|| Code::Usage.error(format!("{word} needs a value")))
    }

    fn depth(&mut self, word: &str) -> Result<usize> {
        let value = self.value(word)?;
        value
            .parse()
            .map_err(|_| invalid(word, value, "a depth is a whole number"))
    }
}

fn parse_test(word: &str, value: &str) -> Result<EntryTest> {
    let glob_options = GlobOptions {
        ignore_case: matches!(word, "-iname" | "-ipath"),
        crosses_folders: true,
        literal_braces: true,
    };
    let invalid = |problem: &str| invalid(word, value, problem);
    match word {
        "-name" | "-iname" => Glob::with(value, glob_options).map(EntryTest::Name),
        "-path" | "-ipath" => Glob::with(value, glob_options).map(EntryTest::Path),
        "-size" => Bounds::of_gnu_size(value)
            .map(EntryTest::Size)
            .map_err(invalid),
        "-mtime" => Bounds::of_gnu_age(value)
            .map(EntryTest::Age)
            .map_err(invalid),
        "-type" => {
            let mut kinds = Vec::new();
            for letter in value.split(',') {
                let kind = EntryType::from_str(letter, false);
                kinds.push(kind.map_err(|_| invalid("a type is f, d or l"))?.test());
            }
            Ok(EntryTest::Any(kinds))
        }
        _ => Err(invalid("no such test")),
    }
}

fn invalid(word: &str, value: &str, problem: &str) -> Error {
    Code::Usage.error(format!("{word} {value}: {problem}"))
}

fn partial_print() -> Error {
    Code::Usage
        .error("here GNU find's -print would hold for only a part of the expression")
        .hint("leave it out: every entry that passes is printed")
}
