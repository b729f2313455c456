//! What the matches of a pattern count for.

use std::ops::Range;

use crate::search::{DeclarationStyle, Matcher, is_import, is_word_byte};

/// The weights of a match, where one in ordinary code has 1.
pub const DEFINITION: f32 = 8.0;
/// That of a field, a key, a heading or a test.
pub const MINOR_DEFINITION: f32 = 2.0;
const COMMENT_OR_IMPORT: f32 = 0.25;

/// What is left of a weight if the match is only a part of a word.
const PART_OF_WORD: f32 = 0.25;

/// The powers by which further uses count for less: in a file, and in a passage.
const USES_IN_FILE: f32 = 0.75;
const USES_IN_PASSAGE: f32 = 0.3;

/// The most that a file's other matches add to its best definition. With a definition of a longer
/// name, that is still less than one of the name itself.
const MOST_FROM_OTHERS: f32 = DEFINITION * (1.0 - PART_OF_WORD);

/// The summed weights of one alternative's matches.
#[derive(Clone, Copy, Default)]
pub struct Evidence {
    best_definition: f32,
    definitions: f32,
    uses: f32,
}

impl Evidence {
    /// Adds the match at `found` in `line`. `definition` is the weight of what it defines, if anything.
    pub fn add(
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
        if let Some(weight) = definition {
            self.definitions += wholeness * weight;
            self.best_definition = self.best_definition.max(wholeness * weight);
        } else if style.is_comment(start) || is_import(start) {
            self.uses += wholeness * COMMENT_OR_IMPORT;
        } else {
            self.uses += wholeness;
        }
    }

    pub fn has_definition(self) -> bool {
        self.definitions > 0.0
    }

    /// Whether a match is the whole name of a definition that is not a minor one.
    pub fn has_exact_definition(self) -> bool {
        self.best_definition >= DEFINITION
    }

    /// What a file's matches add to how common the alternative is.
    pub fn commonness(self) -> f32 {
        self.weight(USES_IN_FILE)
    }

    /// What they count for in ranking the file. No number of uses outweighs a definition.
    pub fn weight_of_file(self) -> f32 {
        let others = self.commonness() - self.best_definition;
        self.best_definition + MOST_FROM_OTHERS * others / (others + MOST_FROM_OTHERS - 1.0)
    }

    pub fn weight_of_passage(self) -> f32 {
        self.weight(USES_IN_PASSAGE)
    }

    fn weight(self, power_of_uses: f32) -> f32 {
        self.definitions + self.uses.min(self.uses.powf(power_of_uses))
    }
}

/// The sum over the alternatives of what `weigh` makes of their `evidence`, each times its vote.
pub fn score(votes: &[f32], evidence: &[Evidence], weigh: fn(Evidence) -> f32) -> f32 {
    let pairs = votes.iter().zip(evidence);
    pairs.map(|(vote, each)| vote * weigh(*each)).sum()
}

/// Each alternative that matches in `line`, by its position, with its first match.
/// A match that is empty or spans lines is put down to the first.
pub fn first_matches(alternatives: &[Matcher], line: &[u8]) -> Vec<(usize, Range<usize>)> {
    let mut found = Vec::new();
    for (position, matcher) in alternatives.iter().enumerate() {
        if let Some(first) = matcher.matches(line).next() {
            found.push((position, first));
        }
    }
    if found.is_empty() {
        found.push((0, 0..0));
    }
    found
}
