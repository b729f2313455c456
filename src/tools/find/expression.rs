//! Parsing an expression of GNU find. What it accepts means what it means there.

use clap::ValueEnum;

use super::bounds::Bounds;
use super::condition::{Condition, EntryType};
use crate::error::{Code, Error, Result};
use crate::glob::{Glob, GlobOptions};

/// The most parentheses and negations. The parser recurses at each.
const MOST_NESTING: usize = 100;

/// A parsed expression.
pub struct GnuExpression {
    pub condition: Condition,
    /// The depths are written like tests, but hold for the whole expression.
    pub min_depth: Option<usize>,
    pub max_depth: Option<usize>,
}

impl GnuExpression {
    /// With no words, every entry passes.
    pub fn parse(words: &[String]) -> Result<Self> {
        let nests = |word: &&String| matches!(word.as_str(), "(" | "!" | "-not");
        if words.iter().filter(nests).count() > MOST_NESTING {
            return Err(Code::Usage.error(format!(
                "there are more than {MOST_NESTING} parentheses and negations"
            )));
        }
        let mut parser = ExpressionParser {
            words,
            min_depth: None,
            max_depth: None,
            ends_with_print: false,
        };
        let alternatives = if words.is_empty() {
            vec![Condition::TRUE]
        } else {
            parser.alternatives()?
        };
        if !parser.words.is_empty() {
            return Err(Code::Usage.error("a `)` has no `(`"));
        }
        if parser.ends_with_print && alternatives.len() > 1 {
            return Err(partial_print());
        }
        Ok(Self {
            condition: Condition::Any(alternatives),
            min_depth: parser.min_depth,
            max_depth: parser.max_depth,
        })
    }
}

/// Takes words off the front of an expression. `-not` binds most tightly, then `-a`, then `-o`.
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

    /// The runs of terms that `-o` joins, up to a `)` or the end.
    fn alternatives(&mut self) -> Result<Vec<Condition>> {
        let mut alternatives = vec![self.run_of_terms()?];
        while matches!(self.peek(), Some("-o" | "-or")) {
            self.take();
            alternatives.push(self.run_of_terms()?);
        }
        Ok(alternatives)
    }

    /// The terms up to a `-o`, a `)` or the end, all of which must hold. A `-a` between them is optional.
    fn run_of_terms(&mut self) -> Result<Condition> {
        let mut terms = vec![self.term()?];
        while !matches!(self.peek(), None | Some("-o" | "-or" | ")")) {
            if matches!(self.peek(), Some("-a" | "-and")) {
                self.take();
            }
            terms.push(self.term()?);
        }
        Ok(Condition::All(terms))
    }

    /// One test, a negated term, or an expression in parentheses.
    fn term(&mut self) -> Result<Condition> {
        let Some(word) = self.take() else {
            return Err(Code::Usage.error("the expression ends where a test should be"));
        };
        match word {
            "-o" | "-or" | "-a" | "-and" | ")" => {
                Err(Code::Usage.error(format!("`{word}` stands where a test should be")))
            }
            "!" | "-not" => {
                let negated = self.term()?;
                if self.ends_with_print {
                    return Err(partial_print());
                }
                Ok(Condition::Not(Box::new(negated)))
            }
            "(" => {
                let alternatives = self.alternatives()?;
                if self.take().is_none() {
                    return Err(Code::Usage.error("a `(` has no `)`"));
                }
                Ok(Condition::Any(alternatives))
            }
            "-print" if self.words.is_empty() => {
                self.ends_with_print = true;
                Ok(Condition::TRUE)
            }
            "-print" => Err(partial_print()),
            "-mindepth" => {
                self.min_depth = Some(self.depth(word)?);
                Ok(Condition::TRUE)
            }
            "-maxdepth" => {
                self.max_depth = Some(self.depth(word)?);
                Ok(Condition::TRUE)
            }
            _ => parse_test(word, self.value(word)?),
        }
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

fn parse_test(word: &str, value: &str) -> Result<Condition> {
    let glob_options = GlobOptions {
        ignore_case: matches!(word, "-iname" | "-ipath"),
        crosses_folders: true,
        literal_braces: true,
    };
    let invalid = |problem: &str| invalid(word, value, problem);
    match word {
        "-name" | "-iname" => Glob::with(value, glob_options).map(Condition::Name),
        "-path" | "-ipath" => Glob::with(value, glob_options).map(Condition::Path),
        "-size" => Bounds::of_gnu_size(value)
            .map(Condition::Size)
            .map_err(invalid),
        "-mtime" => Bounds::of_gnu_days(value)
            .map(Condition::Age)
            .map_err(invalid),
        "-mmin" => Bounds::of_gnu_minutes(value)
            .map(Condition::Age)
            .map_err(invalid),
        "-type" => {
            let mut kinds = Vec::new();
            for letter in value.split(',') {
                let kind = EntryType::from_str(letter, false);
                kinds.push(
                    kind.map_err(|_| invalid("a type is f, d or l"))?
                        .condition(),
                );
            }
            Ok(Condition::Any(kinds))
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
