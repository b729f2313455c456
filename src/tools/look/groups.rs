//! Making passages of the matches in one parsed file.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::evidence::{DEFINITION, Evidence, MINOR_DEFINITION, first_matches, score};
use super::file::LookedFile;
use super::open::PassageFinder;
use super::ranking::{Passage, PassageKind, place_weight, role_weight};
use crate::content::syntax::{Outline, Symbol, SymbolKind, parsable};
use crate::search::{MatchedText, Matcher, is_about_a_name, outline_round};

/// Matches outside any definition are one passage if they lie within so many lines.
const LOOSE_PASSAGE: usize = 12;

/// A class is read about half as often as a function that matches as well.
const CLASS_WEIGHT: f32 = 0.5;

/// Groups the matches of a file by the definitions that hold them.
pub struct MatchGrouper<'a> {
    pub alternatives: &'a [Matcher],
    /// What a weight of 1 is worth, for each alternative.
    pub votes: &'a [f32],
}

/// The matches of one passage.
struct MatchGroup {
    lines: Vec<usize>,
    /// For each alternative.
    evidence: Vec<Evidence>,
    is_definition: bool,
}

/// What the matches of a group have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum GroupKey {
    /// The definition at this position in the outline.
    Symbol(usize),
    /// No definition. They start at this line.
    Loose(usize),
}

impl PassageFinder for MatchGrouper<'_> {
    fn outline(&self, name: &Path, matched: &MatchedText) -> Option<Outline> {
        match &matched.outline {
            Some(outline) => Some(outline.clone()),
            None => outline_round(name, &parsable(&matched.text), &matched.numbers()).ok(),
        }
    }

    fn passages(&self, file: &LookedFile) -> Vec<Passage> {
        let mut namesakes = HashMap::<&str, f32>::new();
        let mut passages = Vec::new();
        for (key, group) in self.groups(file) {
            let symbol = match key {
                GroupKey::Symbol(position) => Some(position),
                GroupKey::Loose(_) => None,
            };
            // A variable of one line is a definition, though it holds no lines as a function does.
            let place = if group.evidence.iter().any(|each| each.has_definition()) {
                role_weight(file.role_of(symbol))
            } else {
                place_weight(file, symbol)
            };
            let mut score = place * score(self.votes, &group.evidence, Evidence::weight_of_passage);
            if symbol.is_some_and(|position| file.symbol(position).kind == SymbolKind::Class) {
                score *= CLASS_WEIGHT;
            }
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
            let is_its_name = |alternative: &usize| {
                group.is_definition && group.evidence[*alternative].has_exact_definition()
            };
            let named_by = (0..self.alternatives.len()).filter(is_its_name).collect();
            passages.push(Passage {
                symbol,
                focus: group.lines,
                kind,
                named_by,
                score,
            });
        }
        passages
    }
}

impl MatchGrouper<'_> {
    fn groups(&self, file: &LookedFile) -> BTreeMap<GroupKey, MatchGroup> {
        let symbols = file.outline.all();
        let mut named_on = HashMap::<usize, Vec<&Symbol>>::new();
        for symbol in symbols {
            if symbol.kind != SymbolKind::Prototype {
                named_on.entry(symbol.line).or_default().push(symbol);
            }
        }
        let mut groups = BTreeMap::new();
        let mut loose_start = None;
        for hit in &file.hits {
            let enclosing = file.outline.enclosing(hit.line);
            let key = match enclosing.and_then(|symbol| symbols.element_offset(symbol)) {
                Some(position) => GroupKey::Symbol(position),
                None => {
                    if loose_start.is_some_and(|start| hit.line - start >= LOOSE_PASSAGE) {
                        loose_start = None;
                    }
                    GroupKey::Loose(*loose_start.get_or_insert(hit.line))
                }
            };
            let group = groups.entry(key).or_insert_with(|| MatchGroup {
                lines: Vec::new(),
                evidence: vec![Evidence::default(); self.alternatives.len()],
                is_definition: false,
            });
            let named = named_on.get(&hit.line).map_or(&[][..], Vec::as_slice);
            self.add_line(group, file, hit.line, named);
        }
        groups
    }

    /// Adds a matching line, on which stand the names of the symbols `named`.
    fn add_line(
        &self,
        group: &mut MatchGroup,
        file: &LookedFile,
        number: usize,
        named: &[&Symbol],
    ) {
        group.lines.push(number);
        let line = file.line(number);
        for (position, found) in first_matches(self.alternatives, line) {
            let defined = named.iter().copied().find(|symbol| {
                let name = std::slice::from_ref(&symbol.name_columns);
                is_about_a_name(line, &self.alternatives[position], name)
            });
            group.is_definition |= defined.is_some_and(Symbol::is_major);
            let weight = defined.map(definition_weight);
            group.evidence[position].add(line, found, weight, file.style);
        }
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
