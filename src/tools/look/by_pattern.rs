//! Ranking by a pattern.
//!
//! Each alternative of the pattern has one vote, which its matches share by their weights. So a rare
//! alternative counts for more than a common one, and a name's definition for more than its uses.
//! Files are ranked by the look of their lines alone, and only the best few are parsed.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::ops::ControlFlow::Continue;
use std::ops::Range;
use std::path::Path;

use super::file::{LookedFile, MOST_HITS};
use super::open::{PassageFinder, open_best};
use super::ranking::{
    Passage, PassageKind, RankedBy, RankedFile, Ranking, place_weight, role_weight,
};
use crate::content::syntax::{Outline, Symbol, SymbolKind, parsable};
use crate::search::{
    Collector, Declaration, DeclarationStyle, Emit, MatchedText, Matcher, Search, SearchOutcome,
    SearchedFile, Targets, Walk, is_about_a_name, is_import, is_word_byte, outline_round,
};

/// How many files are parsed.
const OPENED_FILES: usize = 8;

/// The weights of a match, where one in ordinary code has 1.
const DEFINITION: f32 = 8.0;
/// That of a field, a key, a heading or a test.
const MINOR_DEFINITION: f32 = 2.0;
const COMMENT_OR_IMPORT: f32 = 0.25;
/// What is left of a weight if the match is only a part of a word.
const PART_OF_WORD: f32 = 0.25;

/// What is left of a vote from one alternative to the next. People name first what they want most.
const LATER_ALTERNATIVE: f32 = 0.8;

/// The powers by which further uses count for less: in a file, and in a passage.
const USES_IN_FILE: f32 = 0.75;
const USES_IN_PASSAGE: f32 = 0.3;

/// Matches outside any definition are one passage if they lie within so many lines.
const LOOSE_PASSAGE: usize = 12;

/// Searches `targets`, and with `finds_passages` opens the best files too.
pub fn rank(
    search: Search,
    walk: Walk,
    targets: &Targets,
    finds_passages: bool,
) -> (Ranking, SearchOutcome) {
    let alternatives = search.pattern.alternatives();
    let mut files = Vec::new();
    let outcome = search.run(
        walk,
        targets,
        &FileWeigher {
            alternatives: &alternatives,
        },
        |file| {
            files.push(file);
            Continue(())
        },
    );

    let mut totals = vec![0.0; alternatives.len()];
    for (_, weights) in &files {
        for (total, weight) in totals.iter_mut().zip(weights) {
            *total += weight;
        }
    }
    let vote_per_weight =
        |(total, position): (f32, i32)| LATER_ALTERNATIVE.powi(position) / total.max(f32::EPSILON);
    let votes: Vec<f32> = totals.into_iter().zip(0..).map(vote_per_weight).collect();
    let mut scored: Vec<(f32, RankedFile)> = files
        .into_iter()
        .map(|(file, weights)| (dot(&votes, weights), file))
        .collect();
    scored.sort_by(|first, second| second.0.total_cmp(&first.0));
    let files: Vec<RankedFile> = scored.into_iter().map(|(_, file)| file).collect();

    let finder = PatternPassages {
        alternatives: &alternatives,
        votes: &votes,
    };
    let most = if finds_passages { OPENED_FILES } else { 0 };
    let ranking = Ranking {
        by: RankedBy::Pattern,
        opened: open_best(search, walk, &files, most, &finder),
        files,
    };
    (ranking, outcome)
}

fn dot(votes: &[f32], weights: impl IntoIterator<Item = f32>) -> f32 {
    votes
        .iter()
        .zip(weights)
        .map(|(vote, weight)| vote * weight)
        .sum()
}

/// The summed weights of one alternative's matches.
#[derive(Clone, Copy, Default)]
struct Evidence {
    definitions: f32,
    uses: f32,
}

impl Evidence {
    /// Adds the match at `found` in `line`. `definition` is the weight of what it defines, if anything.
    fn add(
        &mut self,
        line: &[u8],
        found: Range<usize>,
        definition: Option<f32>,
        style: DeclarationStyle,
    ) {
        let splits_word = |at: usize| {
            at > 0 && at < line.len() && is_word_byte(line[at - 1]) && is_word_byte(line[at])
        };
        let wholeness = if splits_word(found.start) || splits_word(found.end) {
            PART_OF_WORD
        } else {
            1.0
        };
        let start = line.trim_ascii_start();
        match definition {
            Some(weight) => self.definitions += wholeness * weight,
            None if style.is_comment(start) || is_import(start) => {
                self.uses += wholeness * COMMENT_OR_IMPORT
            }
            None => self.uses += wholeness,
        }
    }

    fn weight(self, power_of_uses: f32) -> f32 {
        self.definitions + self.uses.min(self.uses.powf(power_of_uses))
    }
}

/// Each alternative that matches in `line`, by its position, with its first match.
/// A match that is empty or spans lines is put down to the first.
fn matching<'a>(
    alternatives: &'a [Matcher],
    line: &[u8],
) -> Vec<(usize, &'a Matcher, Range<usize>)> {
    let first_match = |(position, matcher): (usize, &'a Matcher)| {
        Some((position, matcher, matcher.matches(line).next()?))
    };
    let mut found: Vec<_> = alternatives
        .iter()
        .enumerate()
        .filter_map(first_match)
        .collect();
    if found.is_empty() {
        found.push((0, &alternatives[0], 0..0));
    }
    found
}

/// Weighs a file's matches without a parse.
struct FileWeigher<'a> {
    alternatives: &'a [Matcher],
}

impl Collector for FileWeigher<'_> {
    /// With its weight for each alternative.
    type Item = (RankedFile, Vec<f32>);

    fn collect(&self, file: SearchedFile, emit: Emit<Self::Item>) -> io::Result<()> {
        let subject = file.subject;
        let facts = file.facts();
        let is_binary = file.is_binary();
        let mut known_style = None;
        let mut evidence = Vec::new();
        let mut matches = 0;
        file.lines(|line| {
            matches += usize::from(line.is_match);
            if !line.is_match || matches > MOST_HITS {
                return Continue(());
            }
            let style = *known_style
                .get_or_insert_with(|| DeclarationStyle::of(subject.name, facts.start()));
            evidence.resize(self.alternatives.len(), Evidence::default());
            for (position, _, found) in matching(self.alternatives, line.bytes) {
                let definition = match style.judge(line.bytes, std::iter::once(found.clone())) {
                    Declaration::Likely => Some(DEFINITION),
                    _ => None,
                };
                evidence[position].add(line.bytes, found, definition, style);
            }
            Continue(())
        })?;
        if matches == 0 {
            return Ok(());
        }
        let is_secret = facts.is_secret();
        let ranked = RankedFile {
            path: subject.shown.into(),
            target: if is_secret || is_binary {
                None
            } else {
                Some(subject.as_target()?)
            },
            is_secret,
            matches,
        };
        let role = role_weight(facts.role());
        let weights = evidence
            .iter()
            .map(|evidence| role * evidence.weight(USES_IN_FILE));
        let _ = emit((ranked, weights.collect()), 3 * subject.shown.len());
        Ok(())
    }
}

/// Groups the matches of a parsed file by the definitions that hold them.
struct PatternPassages<'a> {
    alternatives: &'a [Matcher],
    /// What a weight of 1 is worth, for each alternative.
    votes: &'a [f32],
}

/// The matches of one passage.
struct Group {
    lines: Vec<usize>,
    evidence: Vec<Evidence>,
    is_definition: bool,
}

/// What the matches of a group have in common. Groups sort by it as they stand in the file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Holder {
    Symbol(usize),
    /// No definition. They start at this line.
    Loose(usize),
}

impl PassageFinder for PatternPassages<'_> {
    fn outline(&self, name: &Path, matched: &MatchedText) -> Option<Outline> {
        match &matched.outline {
            Some(outline) => Some(outline.clone()),
            None => outline_round(name, &parsable(&matched.text), &matched.numbers()).ok(),
        }
    }

    fn passages(&self, file: &LookedFile) -> Vec<Passage> {
        let mut namesakes = HashMap::<&str, f32>::new();
        let mut passages = Vec::new();
        for (holder, group) in self.groups(file) {
            let weights = group
                .evidence
                .iter()
                .map(|evidence| evidence.weight(USES_IN_PASSAGE));
            let symbol = match holder {
                Holder::Symbol(position) => Some(position),
                Holder::Loose(_) => None,
            };
            // A variable of one line is a definition, though it holds no lines as a function does.
            let place = if group.evidence.iter().any(|each| each.definitions > 0.0) {
                role_weight(file.role_of(symbol))
            } else {
                place_weight(file, symbol)
            };
            let mut score = place * dot(self.votes, weights);
            // The first definition of a name in a file is commonly the one that the later ones override.
            if let Some(position) = symbol
                && group.is_definition
            {
                let count = namesakes.entry(&file.symbol(position).name).or_default();
                *count += 1.0;
                score /= count.sqrt();
            }
            let kind = if group.is_definition {
                PassageKind::Definition
            } else if group.lines.iter().all(|line| file.is_in_import(*line)) {
                PassageKind::Import
            } else {
                PassageKind::Mention
            };
            passages.push(Passage {
                symbol,
                focus: group.lines,
                kind,
                score,
            });
        }
        passages
    }
}

impl PatternPassages<'_> {
    fn groups(&self, file: &LookedFile) -> BTreeMap<Holder, Group> {
        let symbols = file.outline.all();
        let mut named_on = HashMap::<usize, Vec<&Symbol>>::new();
        for symbol in symbols
            .iter()
            .filter(|symbol| symbol.kind != SymbolKind::Prototype)
        {
            named_on.entry(symbol.line).or_default().push(symbol);
        }
        let mut groups = BTreeMap::new();
        let mut loose_start = None;
        for hit in &file.hits {
            let number = hit.line;
            let line = file.line(number);
            let enclosing = file.outline.enclosing(number);
            let holder = match enclosing.and_then(|symbol| symbols.element_offset(symbol)) {
                Some(position) => Holder::Symbol(position),
                None => {
                    loose_start.take_if(|start| number - *start >= LOOSE_PASSAGE);
                    Holder::Loose(*loose_start.get_or_insert(number))
                }
            };
            let group = groups.entry(holder).or_insert_with(|| Group {
                lines: Vec::new(),
                evidence: vec![Evidence::default(); self.alternatives.len()],
                is_definition: false,
            });
            group.lines.push(number);
            for (position, matcher, found) in matching(self.alternatives, line) {
                let is_meant = |symbol: &&Symbol| {
                    is_about_a_name(line, matcher, std::slice::from_ref(&symbol.name_columns))
                };
                let defined = named_on
                    .get(&number)
                    .and_then(|named| named.iter().copied().find(is_meant));
                group.is_definition |= defined.is_some_and(Symbol::is_major);
                group.evidence[position].add(
                    line,
                    found,
                    defined.map(definition_weight),
                    file.style,
                );
            }
        }
        groups
    }
}

fn definition_weight(symbol: &Symbol) -> f32 {
    match symbol.kind {
        SymbolKind::Key | SymbolKind::Heading | SymbolKind::Test | SymbolKind::Impl => {
            MINOR_DEFINITION
        }
        SymbolKind::Variable if symbol.depth > 0 => MINOR_DEFINITION,
        _ => DEFINITION,
    }
}
