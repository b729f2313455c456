//! GNU find's tests, and the expression that joins them.

use std::iter::Peekable;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use clap::ValueEnum;

use super::Type;
use super::bounds::Bounds;
use super::gnu::WITH_VALUE;
use crate::error::{Code, Result};
use crate::search::{Entry, Glob, Start, from_posix_syntax};
use crate::workspace::Kind;

const MOST_PARENTHESES: usize = 100;
/// These are written like tests, but hold for the whole expression.
const DEPTHS: [&str; 2] = ["-mindepth", "-maxdepth"];

pub enum Test {
    Name(Glob),
    Path(Glob),
    Kind(Kind),
    Size(Bounds),
    Age(Bounds),
    All(Vec<Test>),
    Any(Vec<Test>),
}

pub struct Expression {
    test: Test,
    /// For each start, what GNU find would print before the paths below it.
    prefixes: Vec<Vec<u8>>,
    pub min_depth: Option<usize>,
    pub max_depth: Option<usize>,
}

/// What is known of an entry. A test of anything else passes, so that asking early only ever rules out.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    pub name: &'a [u8],
    pub kind: Kind,
    pub entry: Option<&'a Entry<'a>>,
    /// Bytes and seconds.
    pub size_and_age: Option<(u64, u64)>,
}

impl Expression {
    pub fn parse(words: &[String], given: &[PathBuf], starts: &[Start]) -> Result<Self> {
        if words.iter().filter(|word| *word == "(").count() > MOST_PARENTHESES {
            return Err(Code::Usage.error(format!(
                "there are more than {MOST_PARENTHESES} parentheses"
            )));
        }
        let prefix = |index: usize| match given.get(index).filter(|_| given.len() == starts.len()) {
            Some(path) => path.join(""),
            None => starts[index].0.shown().join(""),
        };
        let prefixes = (0..starts.len())
            .map(|index| prefix(index).as_os_str().as_bytes().to_vec())
            .collect();
        let mut expression = Self {
            test: Test::All(Vec::new()),
            prefixes,
            min_depth: None,
            max_depth: None,
        };
        let mut words = with_names_joined(words).into_iter().peekable();
        expression.test = expression.alternatives(&mut words)?;
        words.next().map_or(Ok(expression), |_| {
            Err(Code::Usage.error("a `)` has no `(`"))
        })
    }

    fn alternatives<'w>(
        &mut self,
        words: &mut Peekable<impl Iterator<Item = &'w str>>,
    ) -> Result<Test> {
        let mut alternatives = Vec::new();
        loop {
            let mut tests = Vec::new();
            while let Some(word) = words.next_if(|word| !["-o", "-or", ")"].contains(word)) {
                match word {
                    "-a" | "-and" | "-print" => {}
                    "(" => {
                        tests.push(self.alternatives(words)?);
                        words
                            .next()
                            .ok_or_else(|| Code::Usage.error("a `(` has no `)`"))?;
                    }
                    _ => {
                        let value = words
                            .next()
                            .ok_or_else(|| Code::Usage.error(format!("{word} needs a value")))?;
                        tests.extend(self.test(word, value)?);
                    }
                }
            }
            let has_more = words.next_if(|word| *word != ")").is_some();
            if tests.is_empty() && (has_more || !alternatives.is_empty()) {
                return Err(Code::Usage.error("-o needs a test on either side"));
            }
            alternatives.push(Test::All(tests));
            if !has_more {
                return Ok(Test::Any(alternatives));
            }
        }
    }

    /// `None` for a depth, which holds for the whole expression.
    fn test(&mut self, word: &str, value: &str) -> Result<Option<Test>> {
        let invalid = |problem: &str| Code::Usage.error(format!("{word} {value}: {problem}"));
        // GNU has no `{a,b}`, but people expect it.
        let globs = |test: fn(Glob) -> Test, within_folder| {
            let glob =
                |text: &str| Glob::with(text, word.starts_with("-i"), within_folder).map(test);
            let with_braces = value.contains(',').then(|| glob(value).ok()).flatten();
            Result::<_>::Ok(Test::Any(
                with_braces
                    .into_iter()
                    .chain([glob(&from_posix_syntax(value))?])
                    .collect(),
            ))
        };
        Ok(Some(match word {
            "-name" | "-iname" => globs(Test::Name, true)?,
            "-path" | "-ipath" => globs(Test::Path, false)?,
            "-type" => {
                let kinds = value
                    .split(',')
                    .map(|letter| Some(Test::Kind(Type::from_str(letter, false).ok()?.kind())));
                Test::Any(
                    kinds
                        .collect::<Option<_>>()
                        .ok_or_else(|| invalid("a type is f, d or l"))?,
                )
            }
            "-size" => Test::Size(Bounds::of_gnu_size(value).map_err(|problem| invalid(&problem))?),
            "-mtime" => Test::Age(Bounds::of_gnu_age(value).map_err(|problem| invalid(&problem))?),
            _ if DEPTHS.contains(&word) => {
                let depth = if word == "-mindepth" {
                    &mut self.min_depth
                } else {
                    &mut self.max_depth
                };
                *depth = Some(
                    value
                        .parse()
                        .map_err(|_| invalid("a depth is a whole number"))?,
                );
                return Ok(None);
            }
            _ => return Err(invalid("no such test")),
        }))
    }

    /// This expression, for only the entries that also pass all of `tests`.
    pub fn and(self, tests: impl IntoIterator<Item = Test>) -> Self {
        Self {
            test: Test::All(tests.into_iter().chain([self.test]).collect()),
            ..self
        }
    }

    pub fn needs_stat(&self) -> bool {
        self.test.needs_stat()
    }

    /// `buffer` is reused from call to call.
    pub fn admits(&self, known: Known, buffer: &mut Vec<u8>) -> bool {
        self.passes(&self.test, known, buffer)
    }

    fn passes(&self, test: &Test, known: Known, buffer: &mut Vec<u8>) -> bool {
        match test {
            Test::Name(glob) => glob.is_match(known.name),
            Test::Path(glob) => known.entry.is_none_or(|entry| {
                buffer.clone_from(&self.prefixes[entry.start]);
                buffer.extend_from_slice(entry.below);
                (!entry.is_named() && glob.is_match(buffer)) || glob.is_match(entry.shown)
            }),
            Test::Kind(kind) => known.kind == *kind,
            Test::Size(bounds) => known
                .size_and_age
                .is_none_or(|(size, _)| bounds.contains(size)),
            Test::Age(bounds) => known
                .size_and_age
                .is_none_or(|(_, age)| bounds.contains(age)),
            Test::All(tests) => tests.iter().all(|test| self.passes(test, known, buffer)),
            Test::Any(tests) => tests.iter().any(|test| self.passes(test, known, buffer)),
        }
    }
}

/// In `-type f -name a -o -name b`, people mean the type for both names, so these get parentheses. Where
/// there are some already, or tests on both sides of the names, the writer knows GNU's precedence.
fn with_names_joined(words: &[String]) -> Vec<&str> {
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    let is_or = |word: &&str| ["-o", "-or"].contains(word);
    let span = words
        .iter()
        .position(is_or)
        .and_then(|first| first.checked_sub(2))
        .zip(words.iter().rposition(is_or));
    let Some((start, end)) = span
        .map(|(start, last)| (start, last + 3))
        .filter(|(_, end)| *end <= words.len())
    else {
        return words;
    };
    let (before, names, after) = (&words[..start], &words[start..end], &words[end..]);
    let are_names = names
        .split(is_or)
        .all(|test| matches!(test, ["-name" | "-iname", _]));
    let has_test = |side: &[&str]| {
        side.iter()
            .any(|word| WITH_VALUE.contains(word) && !DEPTHS.contains(word))
    };
    if !are_names || words.contains(&"(") || has_test(before) && has_test(after) {
        return words;
    }
    [before, &["("], names, &[")"], after].concat()
}

impl Test {
    fn needs_stat(&self) -> bool {
        match self {
            Self::Size(_) | Self::Age(_) => true,
            Self::All(tests) | Self::Any(tests) => tests.iter().any(Self::needs_stat),
            _ => false,
        }
    }
}
