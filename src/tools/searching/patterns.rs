//! The flags that give a search its patterns and say how to read them.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};

use clap::Args;

use super::area::SearchArea;
use super::qualified::QualifiedNames;
use crate::error::{About, Code, Error, Result};
use crate::name::Name;
use crate::phrase;
use crate::phrase::Phrase;
use crate::search::{Case, Dialect, Only, Pattern, PatternOptions, Readings, Search};
use crate::tools::{Context, JsonArg, RARE};

const LARGEST_PATTERN_FILE: u64 = 16 << 20;
const CASES: [&str; 3] = ["ignore_case", "smart_case", "case_sensitive"];

// A doc comment here would become the help of each tool that has these flags.
#[derive(Args, Debug, Default, PartialEq, Eq)]
#[command(group = clap::ArgGroup::new("dialect"))]
pub struct PatternFlags {
    /// Plain text, no regex
    #[arg(short = 'F', long, group = "dialect", aliases = ["literal", "fixed", "fixed-string"])]
    fixed_strings: bool,
    /// Any case
    #[arg(short, long, overrides_with_all = CASES, alias = "case-insensitive")]
    ignore_case: bool,
    /// Whole words
    #[arg(short, long, alias = "word")]
    word_regexp: bool,
    /// Only definitions
    #[arg(long)]
    defs: bool,
    /// Not in comments or strings
    #[arg(long)]
    code: bool,
    /// A pattern; all positionals are then paths
    #[arg(short = 'e', long, value_name = "PATTERN", help_heading = RARE)]
    regexp: Vec<String>,
    /// A file of patterns, one to a line
    #[arg(short, long, value_name = "PATH", help_heading = RARE)]
    file: Vec<PathBuf>,
    /// Only ripgrep's reading of the pattern
    #[arg(short = 'E', long, group = "dialect", help_heading = RARE)]
    extended_regexp: bool,
    /// Only GNU grep's reading: \| is "or", and ( a character
    #[arg(short = 'G', long, group = "dialect", help_heading = RARE)]
    basic_regexp: bool,
    /// PCRE2, with look-around and back-references
    #[arg(short = 'P', long, group = "dialect", alias = "pcre2", help_heading = RARE)]
    pub perl_regexp: bool,
    /// Any case, unless the pattern has a capital
    #[arg(short = 'S', long, overrides_with_all = CASES, help_heading = RARE)]
    smart_case: bool,
    /// Exact case, as by default
    #[arg(long, overrides_with_all = CASES, alias = "no-ignore-case", help_heading = RARE, add = JsonArg::PLAIN.opposite_of("ignore_case"))]
    case_sensitive: bool,
    /// To ripgrep `--case-sensitive`, and to GNU grep `--no-messages`. So it cancels only ripgrep's `-S`.
    #[arg(short = 's', hide = true, overrides_with = "smart_case")]
    sensitive_or_silent: bool,
    /// Whole lines
    #[arg(short = 'x', long, help_heading = RARE)]
    line_regexp: bool,
    /// Let a match span lines
    #[arg(short = 'U', long, help_heading = RARE)]
    multiline: bool,
    #[arg(long, hide = true)]
    multiline_dotall: bool,
}

/// One reading of the patterns, ready to search with.
#[derive(Debug)]
pub struct Attempt {
    pub pattern: Pattern,
    /// What the caller must be told if this reading finds something.
    pub notice: Option<Phrase>,
    /// The pattern has the last part of each of these names.
    names: Vec<String>,
    code: bool,
    definitions: bool,
}

/// What a caller wants matched.
#[derive(Debug)]
pub struct PatternRequest {
    pub typed: Vec<String>,
    pub dialect: Option<Dialect>,
    /// To be made in order, until one finds something. Never empty.
    pub attempts: Vec<Attempt>,
    /// The outcome if none does, for a pattern that is no valid regex.
    pub invalid: Option<Error>,
}

impl PatternFlags {
    pub fn reads_stdin(&self) -> bool {
        self.file.iter().any(|path| path.as_os_str() == "-")
    }

    /// On the command line, a flag that gives a pattern makes the first positional a path.
    pub fn sort_positionals(
        &self,
        cx: &Context,
        pattern: &mut Option<OsString>,
        paths: &mut Vec<PathBuf>,
    ) {
        let has_pattern = !self.regexp.is_empty() || !self.file.is_empty();
        if has_pattern
            && cx.is_command_line()
            && let Some(path) = pattern.take()
        {
            paths.insert(0, path.into());
        }
    }

    /// Gathers and compiles the patterns. Where `miss_is_answer`, there is only one attempt.
    pub fn validate(
        &self,
        cx: &Context,
        positional: Option<OsString>,
        miss_is_answer: bool,
    ) -> Result<PatternRequest> {
        let typed = self.gather(cx, positional)?;
        let dialect = self.dialect();
        let readings = match dialect {
            Some(dialect) => Readings::chosen(&typed, dialect),
            None if miss_is_answer => Readings::beyond_doubt(&typed)?,
            None => Readings::all(&typed),
        };
        let mut attempts = Vec::new();
        if self.defs
            && let Some(names) = QualifiedNames::of(&typed)
        {
            attempts.push(self.definitions_of(&names)?);
        }
        for reading in readings.list {
            attempts.push(self.attempt(reading.compile(self.options())?, reading.notice));
        }
        if miss_is_answer {
            attempts.truncate(1);
        }
        Ok(PatternRequest {
            typed,
            dialect,
            attempts,
            invalid: readings.invalid,
        })
    }

    /// What else `look` tries when even the `last` reading has found nothing, as far as the flags allow.
    pub fn second_guesses(&self, request: &PatternRequest, last: &Attempt) -> Result<Vec<Attempt>> {
        let mut guesses = Vec::new();
        if !self.defs
            && request.dialect.is_none()
            && let Some(names) = QualifiedNames::of(&request.typed)
        {
            guesses.push(Attempt {
                notice: Some(
                    "no text matched, so the pattern was taken for a qualified name".into(),
                ),
                ..self.definitions_of(&names)?
            });
        }
        // A name is often a guess, and its capitals are the least certain part of it.
        if !(self.ignore_case || self.smart_case || self.case_sensitive || self.sensitive_or_silent)
        {
            guesses.extend(last.in_any_case());
        }
        Ok(guesses)
    }

    /// The reading that finds the definitions of `names`, and nothing else.
    fn definitions_of(&self, names: &QualifiedNames) -> Result<Attempt> {
        let options = PatternOptions {
            case: self.options().case,
            word: true,
            ..PatternOptions::default()
        };
        Ok(Attempt {
            names: names.all().to_vec(),
            definitions: true,
            ..self.attempt(Pattern::new(&names.regexes(), options)?, None)
        })
    }

    fn attempt(&self, pattern: Pattern, notice: Option<Phrase>) -> Attempt {
        Attempt {
            pattern,
            notice,
            names: Vec::new(),
            code: self.code,
            definitions: self.defs,
        }
    }

    fn dialect(&self) -> Option<Dialect> {
        let flags = [
            (self.fixed_strings, Dialect::Fixed),
            (self.extended_regexp, Dialect::Extended),
            (self.basic_regexp, Dialect::Basic),
            (self.perl_regexp, Dialect::Perl),
        ];
        let (_, dialect) = flags.into_iter().find(|(is_given, _)| *is_given)?;
        Some(dialect)
    }

    fn options(&self) -> PatternOptions {
        let case = if self.ignore_case {
            Case::Insensitive
        } else if self.smart_case {
            Case::Smart
        } else {
            Case::Sensitive
        };
        PatternOptions {
            case,
            word: self.word_regexp && !self.line_regexp,
            whole_line: self.line_regexp,
            multiline: self.multiline,
            dot_all: self.multiline_dotall,
        }
    }

    /// The patterns from the positional, `-e` and `-f`.
    fn gather(&self, cx: &Context, positional: Option<OsString>) -> Result<Vec<String>> {
        let mut given = self.regexp.clone();
        if let Some(pattern) = positional {
            given.push(pattern.into_string().map_err(|_| {
                Code::InvalidPattern
                    .error("the pattern is not valid UTF-8")
                    .hint(r"match other bytes as (?-u:\xE9)")
            })?);
        }
        let mut patterns = Vec::new();
        for pattern in given {
            if self.multiline {
                patterns.push(pattern);
            } else if pattern.lines().all(str::is_empty) {
                patterns.push(String::new());
            } else {
                // As in grep, each line of a pattern is a pattern.
                let lines = pattern.lines().filter(|line| !line.is_empty());
                patterns.extend(lines.map(str::to_owned));
            }
        }
        for path in &self.file {
            patterns.extend(read_patterns(cx, path)?.lines().map(str::to_owned));
        }
        Ok(patterns)
    }
}

impl Attempt {
    /// This reading with letter case ignored, unless that makes it too large to compile.
    fn in_any_case(&self) -> Option<Self> {
        let notice = match &self.notice {
            Some(notice) => phrase![notice.clone(), ", with letter case ignored"],
            None => "nothing matched until letter case was ignored".into(),
        };
        Some(Self {
            pattern: self.pattern.in_any_case(&self.pattern.regexes).ok()?,
            notice: Some(notice),
            names: self.names.clone(),
            ..*self
        })
    }

    /// The search of `area` with this reading.
    pub fn search(&self, area: &SearchArea) -> Search<'_> {
        Search {
            only: Only {
                code: self.code,
                definitions: self.definitions,
                names: &self.names,
            },
            ..area.search(&self.pattern)
        }
    }
}

fn read_patterns(cx: &Context, path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    if path.as_os_str() == "-" {
        let mut stdin = cx.stdin()?.take(LARGEST_PATTERN_FILE + 1);
        if stdin.read_to_end(&mut bytes).about("stdin")? as u64 > LARGEST_PATTERN_FILE {
            let limit = crate::units::size(LARGEST_PATTERN_FILE);
            return Err(Code::TooLarge.error(format!("the patterns on stdin are above {limit}")));
        }
    } else {
        let (place, _) = cx.workspace.existing(path)?;
        (bytes, _) = place.read(LARGEST_PATTERN_FILE)?;
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed {
        let problem = format!("the patterns in {} are not valid UTF-8", Name::of(path));
        return Err(Code::Encoding.error(problem));
    }
    Ok(text.into_owned())
}
