//! Chooses the best passages that fit a length, and quotes them in the document's order.

use std::collections::{BTreeSet, HashSet};

use super::collection::PassageList;
use super::divide::MAX_LABEL;
use super::scoring::scores;

/// The usual size of an answer, in characters.
pub const ANSWER_LENGTH: usize = 4000;
/// A passage that scores below this share of the best is not worth reading.
const LEAST_SHARE: f32 = 0.25;
/// How many passages go ahead of the one that follows the best.
const SEQUEL_RANK: usize = 3;
/// The characters of the blank lines, or of the mark of a gap, round each part of an answer.
const SEPARATOR_LENGTH: usize = 5;

/// The passages that bear on a question.
pub struct RankedPassages<'d> {
    list: PassageList<'d>,
    /// Their indexes, best first.
    ranking: Vec<usize>,
}

impl<'d> RankedPassages<'d> {
    /// `None` if no passage has a word of the question.
    pub fn new(list: PassageList<'d>, question: &str) -> Option<Self> {
        let scores = scores(&list, question);
        let mut ranking: Vec<_> = (0..scores.len())
            .filter(|&index| scores[index] > 0.0)
            .collect();
        ranking.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        let best = *ranking.first()?;
        ranking.retain(|&index| scores[index] >= scores[best] * LEAST_SHARE);
        // What follows the best passage is often its example or its conclusion.
        if list.has_sequel(best) {
            ranking.insert(ranking.len().min(SEQUEL_RANK), best + 1);
        }
        Some(Self { list, ranking })
    }

    /// The best passages that fit `length` characters, and at least the very best.
    pub fn answer(&self, length: usize) -> String {
        quote(&self.list, &self.choose(length))
    }

    fn choose(&self, length: usize) -> BTreeSet<usize> {
        let list = &self.list;
        let mut chosen = BTreeSet::new();
        let mut used = 0;
        // Headings and a table's header are counted once, by where they start.
        let mut frames = HashSet::new();
        // A note that a reference repeats is quoted once.
        let mut quoted = HashSet::new();
        for &index in &self.ranking {
            let passage = &list.passages[index];
            let words = list.text[passage.range.clone()].trim();
            if chosen.contains(&index) || (words.len() > MAX_LABEL && quoted.contains(words)) {
                continue;
            }
            let mut frame = Vec::new();
            for section in list.sections_round(passage) {
                let section = &list.sections[section];
                frame.push((section.range.start, section.signature.as_str()));
            }
            if let Some(lead) = &passage.lead {
                frame.push((lead.start, &list.text[lead.clone()]));
            }
            frame.retain(|part| !frames.contains(part));

            let parts = frame.iter().map(|&(_, text)| text).chain([words]);
            let needed: usize = parts
                .map(|text| text.chars().count() + SEPARATOR_LENGTH)
                .sum();
            if chosen.is_empty() || used + needed <= length {
                chosen.insert(index);
                used += needed;
                frames.extend(frame);
                quoted.insert(words);
            }
        }
        chosen
    }
}

/// The chosen passages under their headings, with a mark for each gap within a section.
fn quote(list: &PassageList<'_>, chosen: &BTreeSet<usize>) -> String {
    let runs_on = |index: usize| {
        chosen.contains(&index) && chosen.contains(&(index + 1)) && list.has_sequel(index)
    };
    let mut answer = String::new();
    let mut headings_above: Vec<usize> = Vec::new();
    let mut table_header = None;
    for &index in chosen {
        let passage = &list.passages[index];
        if index > 0 && runs_on(index - 1) {
            answer.push_str(&list.text[list.passages[index - 1].range.end..passage.range.start]);
        } else if table_header.is_some() && table_header == passage.lead {
            answer.push_str("\n| […] |\n");
        } else {
            let headings: Vec<_> = list.sections_round(passage).collect();
            if !answer.is_empty() {
                answer.push_str(if headings == headings_above {
                    "\n\n[…]\n\n"
                } else {
                    "\n\n"
                });
            }
            for section in headings.iter().rev() {
                if !headings_above.contains(section) {
                    answer.extend([&list.sections[*section].signature, "\n\n"]);
                }
            }
            answer.push_str(&list.text[passage.lead.clone().unwrap_or_default()]);
            headings_above = headings;
        }
        answer.push_str(&list.text[passage.range.clone()]);
        table_header = passage.table_header.clone();
        if !runs_on(index) {
            answer.truncate(answer.trim_end().len());
            if let Some(fence) = &passage.open_fence {
                answer.extend(["\n", &list.text[fence.clone()]]);
            }
        }
    }
    answer + "\n"
}
