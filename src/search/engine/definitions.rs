//! Finding a definition by its name, wherever it is.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io;
use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;

use bstr::ByteSlice;

use super::collector::{Collector, Emit, Need};
use super::declaration::{Declaration, DeclarationStyle, words};
use super::file::SearchedFile;
use super::role::FileRole;
use super::search::Search;
use super::targets::Targets;
use crate::content::span::{Span, Spans};
use crate::content::syntax::{MAX_SOURCE_BYTES, Symbol, SymbolKind, last_name};
use crate::error::{Code, Error, Result};
use crate::search::pattern::{Case, Pattern, PatternOptions};
use crate::search::walk::{Gaps, Start, Walk};

const SUGGESTIONS: usize = 5;

/// A search for near names gives up after this many bytes.
const MOST_SCANNED_FOR_NAMES: u64 = 256 << 20;

/// A file that defines a name.
#[derive(Debug)]
pub struct DefiningFile {
    pub start: Start,
    /// The lines of its definitions of the name.
    pub lines: Spans,
    /// They are only prototypes, fields or one-line variables.
    is_minor: bool,
}

/// Where a name is defined.
#[derive(Debug, Default)]
pub struct FoundDefinitions {
    /// Source before tests, docs and generated files. Never a secret file.
    pub files: Vec<DefiningFile>,
    /// How many further files may define it. They were not parsed, as enough had been found.
    pub untried: usize,
    /// The files that may define it, and are beyond the parser's limits.
    pub unparsed: Vec<String>,
    pub gaps: Gaps,
}

/// The files under `starts` that define `name`, such as `total` or `Cart.total`: the best `most` of them.
/// Keys and headings count unless `in_code_only`.
pub fn find_definitions(
    walk: Walk,
    starts: &[Start],
    name: &str,
    in_code_only: bool,
    most: usize,
) -> Result<FoundDefinitions> {
    let word = last_name(name);
    let pattern = Pattern::word(word, Case::Sensitive)?;
    let search = Search::new(&pattern);
    let qualifiers = name.rfind(word).map_or("", |end| &name[..end]);
    let screen = CandidateScreen {
        owner: words(qualifiers.as_bytes())
            .map(|owner| &qualifiers[owner])
            // No file spells out the index of a list's item.
            .filter(|owner| owner.parse::<usize>().is_err())
            .last(),
        in_code_only,
    };
    let mut candidates = Vec::new();
    let targets = starts.iter().cloned().collect();
    let outcome = search.run(walk, &targets, &screen, |candidate| {
        candidates.push(candidate);
        Continue(())
    });
    candidates.sort_by_key(|candidate| (candidate.role, Reverse(candidate.declaration)));

    let mut found = FoundDefinitions {
        gaps: outcome.gaps,
        ..FoundDefinitions::default()
    };
    let ranked: Targets = candidates
        .into_iter()
        .map(|candidate| candidate.start)
        .collect();
    let confirmed = search.run(walk, &ranked, &Confirm { name }, |(position, file)| {
        found.files.push(file);
        if found.files.len() < most {
            return Continue(());
        }
        found.untried = ranked.starts().len() - position - 1;
        Break(())
    });
    found.unparsed.extend(confirmed.unparsed);
    if found.files.iter().any(|file| !file.is_minor) {
        found.files.retain(|file| !file.is_minor);
    }
    Ok(found)
}

/// A file with a line that looks like a definition of the name.
struct Candidate {
    start: Start,
    role: FileRole,
    declaration: Declaration,
}

/// Finds the candidates, with no parse.
struct CandidateScreen<'a> {
    /// `Cart` for `Cart.total`. A file without this word cannot hold the definition.
    owner: Option<&'a str>,
    in_code_only: bool,
}

impl Collector for CandidateScreen<'_> {
    type Item = Candidate;

    fn need(&self, _: &Path) -> Need {
        match self.owner {
            Some(_) => Need::Text {
                up_to: MAX_SOURCE_BYTES,
            },
            None => Need::Lines,
        }
    }

    fn collect(&self, file: SearchedFile, emit: Emit<Candidate>) -> io::Result<()> {
        if let (Some(owner), Some(matched)) = (self.owner, file.matched)
            && !matched.text.contains_str(owner)
        {
            return Ok(());
        }
        let subject = file.subject;
        let facts = file.facts();
        let mut declaration = Declaration::No;
        let mut known_style = None;
        file.lines(|line| {
            let style = *known_style
                .get_or_insert_with(|| DeclarationStyle::of(subject.name, facts.start()));
            if self.in_code_only && !style.is_code() {
                return Break(());
            }
            declaration = declaration.max(style.judge(line.bytes, line.matches()));
            Continue(())
        })?;
        if declaration != Declaration::No && !facts.is_secret() {
            let candidate = Candidate {
                start: subject.as_target()?.start,
                role: facts.role(),
                declaration,
            };
            let _ = emit(candidate, 2 * subject.shown.len());
        }
        Ok(())
    }
}

/// Parses a candidate.
struct Confirm<'a> {
    name: &'a str,
}

impl Collector for Confirm<'_> {
    /// With the candidate's position.
    type Item = (usize, DefiningFile);

    fn need(&self, _: &Path) -> Need {
        Need::Outline
    }

    fn collect(&self, file: SearchedFile, emit: Emit<Self::Item>) -> io::Result<()> {
        let outline = file.matched.and_then(|matched| matched.outline.as_ref());
        let Some(Ok(symbols)) = outline.map(|outline| outline.find(self.name, "")) else {
            return Ok(());
        };
        let span_of = |symbol: &&Symbol| Span {
            first: symbol.start_line as u64,
            last: symbol.end_line as u64,
        };
        let is_minor =
            |symbol: &&Symbol| symbol.kind == SymbolKind::Prototype || !symbol.is_major();
        let defining = DefiningFile {
            start: file.subject.as_target()?.start,
            lines: Spans::new(symbols.iter().map(span_of).collect()),
            is_minor: symbols.iter().all(is_minor),
        };
        let position = file.subject.target();
        let _ = emit((position, defining), 2 * file.subject.shown.len());
        Ok(())
    }
}

/// The error for a `name` that nothing under `starts` defines, with the closest names as a hint.
pub fn no_such_definition(walk: Walk, starts: &[Start], name: &str) -> Error {
    let error = Code::NotFound.error(format!("no definition is named `{name}`"));
    match closest_names(walk, starts, name) {
        Ok(closest) if closest.is_empty() => error,
        Ok(closest) => error.hint(format!("closest: {}", closest.join(", "))),
        Err(failure) => failure,
    }
}

/// The names under `starts` that seem to be defined in code, and are spelt most like the last part of `name`.
pub fn closest_names(walk: Walk, starts: &[Start], name: &str) -> Result<Vec<String>> {
    // A slip of the pen leaves one half of a name whole.
    let wanted = last_name(name).to_lowercase();
    let letters: Vec<char> = wanted.chars().collect();
    let half = (letters.len() / 2).max(3).min(letters.len());
    let halves = [&letters[..half], &letters[letters.len() - half..]]
        .map(|half| regex_syntax::escape(&String::from_iter(half)));
    let options = PatternOptions {
        case: Case::Insensitive,
        ..PatternOptions::default()
    };
    let pattern = Pattern::new(&halves, options)?;

    let mut likeness = BTreeMap::new();
    let mut scanned = 0;
    let targets = starts.iter().cloned().collect();
    Search::new(&pattern).run(walk, &targets, &NearNames { wanted }, |(bytes, names)| {
        likeness.extend(names);
        scanned += bytes;
        if scanned > MOST_SCANNED_FOR_NAMES {
            Break(())
        } else {
            Continue(())
        }
    });
    let mut ranked: Vec<(String, f64)> = likeness.into_iter().collect();
    ranked.sort_by(|first, second| second.1.total_cmp(&first.1));
    Ok(ranked
        .into_iter()
        .take(SUGGESTIONS)
        .map(|(name, _)| name)
        .collect())
}

/// Gathers the defined names that resemble one.
struct NearNames {
    /// In lower case.
    wanted: String,
}

impl Collector for NearNames {
    /// The bytes scanned, and each name with its likeness.
    type Item = (u64, Vec<(String, f64)>);

    fn collect(&self, file: SearchedFile, emit: Emit<Self::Item>) -> io::Result<()> {
        const LEAST_LIKENESS: f64 = 0.6;
        let facts = file.facts();
        let style = DeclarationStyle::of(file.subject.name, facts.start());
        if !style.is_code() || facts.is_secret() {
            return Ok(());
        }
        let mut names = Vec::new();
        let scanned = file.lines(|line| {
            if style.judge(line.bytes, line.matches()) != Declaration::Likely {
                return Continue(());
            }
            for word in words(line.bytes) {
                let name = line.bytes[word.clone()].to_str_lossy();
                let likeness =
                    strsim::normalized_damerau_levenshtein(&self.wanted, &name.to_lowercase());
                if likeness >= LEAST_LIKENESS
                    && style.judge(line.bytes, std::iter::once(word)) == Declaration::Likely
                {
                    names.push((name.into_owned(), likeness));
                }
            }
            Continue(())
        })?;
        let weight = names.len() * self.wanted.len();
        let _ = emit((scanned, names), weight);
        Ok(())
    }
}
