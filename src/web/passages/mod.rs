//! The passages of a document that best answer a question, word for word under their headings.

mod divide;
mod ranking;

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use self::divide::{MAX_LABEL, Passage, divide};
use self::ranking::{Question, Tally};
use super::sections::Section;

/// The size of an answer, in characters.
pub const ANSWER_LENGTH: usize = 4000;
/// What a word counts for in a passage's own heading, and in those further up.
const HEADING_WEIGHT: f32 = 1.5;
const OUTER_HEADING_WEIGHT: f32 = 0.3;
/// What the rest of its section adds to a passage's score.
const SECTION_WEIGHT: f32 = 0.3;
/// A passage that scores below this share of the best is not worth reading.
const LEAST_SHARE: f32 = 0.25;
/// How many passages go ahead of the one that follows the best.
const SEQUEL_RANK: usize = 3;
/// The blank lines or the mark of a gap round a part of the answer.
const SEPARATOR_COST: usize = 5;

pub struct Passages<'d> {
    text: &'d str,
    sections: &'d [Section],
    /// For each section, the one round it.
    parents: Vec<Option<usize>>,
    all: Vec<Passage>,
}

impl<'d> Passages<'d> {
    /// The passages of `text` that start in one of the ranges `within`, which are in order.
    pub fn new(text: &'d str, sections: &'d [Section], within: &[Range<usize>]) -> Self {
        let mut this = Self {
            text,
            sections,
            parents: Vec::new(),
            all: Vec::new(),
        };
        let mut open: Vec<usize> = Vec::new();
        let mut position = 0;
        for index in 0..=sections.len() {
            let start = sections
                .get(index)
                .map_or(text.len(), |section| section.range.start);
            while let Some(closed) = open.pop_if(|outer| sections[*outer].range.end <= start) {
                position = this.add(position..sections[closed].range.end, Some(closed));
            }
            position = this.add(position..start, open.last().copied());
            if let Some(section) = sections.get(index) {
                this.parents.push(open.last().copied());
                open.push(index);
                position = position.max(section.body);
            }
        }
        this.all.retain(|passage| {
            let begun =
                &within[..within.partition_point(|range| range.start <= passage.range.start)];
            begun
                .last()
                .is_some_and(|range| passage.range.end <= range.end)
        });
        this
    }

    /// Adds the passages of a stretch that holds no heading, and returns its end.
    fn add(&mut self, stretch: Range<usize>, section: Option<usize>) -> usize {
        let known = self.all.len();
        self.all.extend(divide(self.text, stretch.clone(), section));
        // A signature with nothing under it may be the very answer.
        if self.all.len() == known
            && section.is_some_and(|index| self.sections[index].body == stretch.start)
        {
            self.all.push(Passage {
                range: stretch.start..stretch.start,
                section,
                ..Passage::default()
            });
        }
        stretch.end.max(stretch.start)
    }

    /// A section and those round it, innermost first.
    fn lineage(&self, section: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(section, |&inner| self.parents[inner])
    }

    /// The best passages in the document's order, within `length` characters. `None` if none bears on it.
    pub fn answer(&self, question: &str, length: usize) -> Option<String> {
        let scores = self.scores(&Question::new(question));
        let mut ranked: Vec<_> = (0..scores.len())
            .filter(|&index| scores[index] > 0.0)
            .collect();
        ranked.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        let least = scores[*ranked.first()?] * LEAST_SHARE;

        ranked.retain(|&index| scores[index] >= least);
        // What follows the best passage is often its example or its conclusion.
        if let Some(sequel) = ranked
            .first()
            .map(|best| best + 1)
            .filter(|&next| self.continues(next))
        {
            ranked.insert(ranked.len().min(SEQUEL_RANK), sequel);
        }

        let (mut chosen, mut spent) = (BTreeSet::new(), 0);
        // Headings and headers are paid for once, and a note that a reference repeats is quoted once.
        let mut quoted = HashSet::new();
        for index in ranked {
            let passage = &self.all[index];
            let own = self.text[passage.range.clone()].trim();
            let headings = self
                .lineage(passage.section)
                .map(|section| &self.sections[section]);
            let frame = headings.map(|section| (section.range.start, &*section.signature));
            let frame = frame.chain([(passage.lead.start, &self.text[passage.lead.clone()])]);
            let parts: Vec<_> = frame
                .filter(|part| !quoted.contains(part))
                .chain([(0, own)])
                .collect();
            let cost: usize = parts
                .iter()
                .map(|(_, part)| part.chars().count() + SEPARATOR_COST)
                .sum();
            let is_repeated = own.len() > MAX_LABEL && quoted.contains(&(0, own));
            if !is_repeated && (chosen.is_empty() || spent + cost <= length) && chosen.insert(index)
            {
                spent += cost;
                quoted.extend(parts);
            }
        }
        Some(self.quote(&chosen))
    }

    /// Whether a passage follows on from the one before it, with no heading between.
    fn continues(&self, index: usize) -> bool {
        index > 0
            && self
                .all
                .get(index)
                .is_some_and(|passage| passage.section == self.all[index - 1].section)
    }

    fn scores(&self, question: &Question) -> Vec<f32> {
        let headings: Vec<_> = self
            .sections
            .iter()
            .map(|section| question.tally(&section.signature))
            .collect();
        // The last stands for the text ahead of every heading.
        let mut sections: Vec<_> = (0..=self.sections.len())
            .map(|_| Tally::default())
            .collect();
        let slot = |passage: &Passage| passage.section.unwrap_or(self.sections.len());
        let mut tallies = Vec::with_capacity(self.all.len());
        for passage in &self.all {
            let mut tally = question.tally(&self.text[passage.range.clone()]);
            for (distance, section) in self.lineage(passage.section).enumerate() {
                tally.include(
                    &headings[section],
                    if distance == 0 {
                        HEADING_WEIGHT
                    } else {
                        OUTER_HEADING_WEIGHT
                    },
                );
            }
            sections[slot(passage)].append(&tally);
            tallies.push(tally);
        }
        let context = question.scores(&sections);
        let with_context = |(own, passage)| {
            if own > 0.0 {
                own + SECTION_WEIGHT * context[slot(passage)]
            } else {
                0.0
            }
        };
        question
            .scores(&tallies)
            .into_iter()
            .zip(&self.all)
            .map(with_context)
            .collect()
    }

    fn quote(&self, chosen: &BTreeSet<usize>) -> String {
        let mut answer = String::new();
        let mut above: Vec<usize> = Vec::new();
        let mut header = 0..0;
        for &index in chosen {
            let passage = &self.all[index];
            if self.continues(index) && chosen.contains(&(index - 1)) {
                answer.push_str(&self.text[self.all[index - 1].range.end..passage.range.start]);
            } else if !header.is_empty() && header == passage.lead {
                answer.push_str("\n| […] |\n");
            } else {
                let path: Vec<_> = self.lineage(passage.section).collect();
                if !answer.is_empty() {
                    answer.push_str(if path == above {
                        "\n\n[…]\n\n"
                    } else {
                        "\n\n"
                    });
                }
                for &section in path.iter().rev().filter(|section| !above.contains(section)) {
                    answer.extend([&self.sections[section].signature, "\n\n"]);
                }
                answer.push_str(&self.text[passage.lead.clone()]);
                above = path;
            }
            answer.push_str(&self.text[passage.range.clone()]);
            header = passage.header.clone();
            if !(self.continues(index + 1) && chosen.contains(&(index + 1))) {
                answer.truncate(answer.trim_end().len());
                if !passage.open_fence.is_empty() {
                    answer.extend(["\n", &self.text[passage.open_fence.clone()]]);
                }
            }
        }
        answer + "\n"
    }
}
