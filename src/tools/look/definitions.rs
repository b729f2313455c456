//! Scoring the definitions of one file by the words of a question.

use std::ops::RangeInclusive;
use std::path::Path;

use super::file::LookedFile;
use super::open::PassageFinder;
use super::ranking::{Passage, PassageKind, place_weight};
use crate::content::ranking::{Bm25, Question, Tally};
use crate::content::syntax::{Outline, Symbol, SymbolKind, parsable};
use crate::search::{MatchedText, outline_of_members};

/// The words in a usual definition, and how much a greater length counts against one.
const USUAL_LENGTH: f32 = 70.0;
const LENGTH_PENALTY: f32 = 0.5;

/// What a word adds if it is in a definition's name, or in those of its owners.
const NAME_WEIGHT: f32 = 0.6;

/// Lines outside any definition are scored in runs of this many.
const LOOSE_LINES: usize = 20;

/// In a function or key of fewer lines, inner definitions are not scored by themselves.
const LONGEST_ABSORBING: usize = 150;

/// How many passages of a file are kept, and how many lines of each are picked out.
const MOST_PASSAGES: usize = 12;
const MOST_FOCUS_LINES: usize = 4;

/// Finds the definitions that have the words of a question.
pub struct DefinitionScorer<'a> {
    question: &'a Question,
    formula: Bm25,
}

/// A definition without its members, or some lines outside any.
struct Unit {
    symbol: Option<usize>,
    lines: Vec<RangeInclusive<usize>>,
}

impl<'a> DefinitionScorer<'a> {
    /// How rare a word is comes from `of_files`.
    pub fn new(question: &'a Question, of_files: &Bm25) -> Self {
        let mut formula = of_files.clone();
        formula.usual_length = USUAL_LENGTH;
        formula.length_penalty = LENGTH_PENALTY;
        Self { question, formula }
    }

    fn presence(&self, text: &[u8]) -> f32 {
        self.formula.presence(&self.question.tally_bytes(text))
    }

    fn score(&self, file: &LookedFile, unit: &Unit) -> f32 {
        let mut tally = Tally::default();
        for lines in &unit.lines {
            tally.append(&self.question.tally_bytes(file.text_of(lines.clone())));
        }
        let text = self.formula.score(&tally);
        let Some(symbol) = unit.symbol.map(|position| file.symbol(position)) else {
            return text;
        };
        let owners = symbol
            .qualified_name
            .strip_suffix(&symbol.name)
            .unwrap_or_default();
        text + NAME_WEIGHT
            * (self.presence(symbol.name.as_bytes()) + self.presence(owners.as_bytes()))
    }

    /// The lines of `unit` that have most of the question.
    fn best_lines(&self, file: &LookedFile, unit: &Unit) -> Vec<usize> {
        let lines = unit
            .lines
            .iter()
            .flat_map(|lines| file.lines(lines.clone()));
        let mut scored: Vec<(f32, usize)> = lines
            .map(|(number, line)| (self.presence(line), number))
            .collect();
        scored.sort_by(|first, second| second.0.total_cmp(&first.0));
        let with_words = scored.iter().take_while(|(score, _)| *score > 0.0).count();
        scored.truncate(with_words.clamp(1, MOST_FOCUS_LINES));
        scored.into_iter().map(|(_, number)| number).collect()
    }
}

impl PassageFinder for DefinitionScorer<'_> {
    fn outline(&self, name: &Path, matched: &MatchedText) -> Option<Outline> {
        outline_of_members(name, &parsable(&matched.text)).ok()
    }

    fn passages(&self, file: &LookedFile) -> Vec<Passage> {
        let mut scored: Vec<(f32, Unit)> = units(file)
            .into_iter()
            .map(|unit| (self.score(file, &unit), unit))
            .collect();
        scored.retain(|(score, unit)| *score > 0.0 && !unit.lines.is_empty());
        scored.sort_by(|first, second| second.0.total_cmp(&first.0));
        scored.truncate(MOST_PASSAGES);
        let passage = |(score, unit): (f32, Unit)| Passage {
            symbol: unit.symbol,
            focus: self.best_lines(file, &unit),
            kind: PassageKind::Mention,
            named_by: Vec::new(),
            score: place_weight(file, unit.symbol) * score,
        };
        scored.into_iter().map(passage).collect()
    }
}

/// Parts the lines of a file, as far as they were asked for, among its definitions.
fn units(file: &LookedFile) -> Vec<Unit> {
    let mut units = Vec::new();
    // For each line, the position among `units` of the innermost definition that holds it.
    let mut owners = Vec::new();
    if !file.outline.all().is_empty() {
        owners.resize(file.last_line() + 1, None);
    }
    for (position, symbol) in file.outline.all().iter().enumerate() {
        if stands_alone(&file.outline, symbol)
            && let Some(lines) = owners.get_mut(symbol.lines())
        {
            lines.fill(Some(units.len()));
            units.push(Unit {
                symbol: Some(position),
                lines: Vec::new(),
            });
        }
    }

    // The unit that takes the lines outside any definition, and its first line.
    let mut loose: Option<(usize, usize)> = None;
    for (number, _) in file.lines(1..=usize::MAX) {
        if file
            .confined_to
            .as_ref()
            .is_some_and(|spans| !spans.contains(number as u64))
        {
            continue;
        }
        let owner = match (owners.get(number).copied().flatten(), loose) {
            (Some(owner), _) => {
                loose = None;
                owner
            }
            (None, Some((owner, first))) if number - first < LOOSE_LINES => owner,
            (None, _) => {
                loose = Some((units.len(), number));
                units.push(Unit {
                    symbol: None,
                    lines: Vec::new(),
                });
                units.len() - 1
            }
        };
        match units[owner].lines.last_mut() {
            Some(run) if run.end() + 1 == number => *run = *run.start()..=number,
            _ => units[owner].lines.push(number..=number),
        }
    }
    units
}

/// Whether a definition is read by itself, rather than as part of the function or key round it.
fn stands_alone(outline: &Outline, symbol: &Symbol) -> bool {
    use SymbolKind::{Function, Key, Method, Property};
    let mut owners =
        std::iter::successors(outline.parent_of(symbol), |inner| outline.parent_of(inner));
    // A long function is often a module in all but name.
    let absorbs = |owner: &Symbol| {
        matches!(owner.kind, Function | Method | Property | Key)
            && owner.end_line - owner.start_line < LONGEST_ABSORBING
    };
    symbol.is_major() && !owners.any(absorbs)
}
