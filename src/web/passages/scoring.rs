//! How well each passage answers a question, with the help of its headings and its section.

use super::collection::PassageList;
use crate::content::ranking::{Bm25, Question, Tally};

/// What a word counts for in a passage's own heading, and in those further up.
const HEADING_WEIGHT: f32 = 1.5;
const OUTER_HEADING_WEIGHT: f32 = 0.3;
/// What the rest of its section adds to a passage's score.
const SECTION_WEIGHT: f32 = 0.3;

/// The score of each passage. It is 0 where neither the passage nor its headings have a word of the question.
pub fn scores(list: &PassageList<'_>, question: &str) -> Vec<f32> {
    let question = Question::new(question);
    let sections = list.sections.iter();
    let of_headings: Vec<_> = sections
        .map(|section| question.tally(&section.signature))
        .collect();
    // One more section stands for the text ahead of every heading.
    let preamble = list.sections.len();
    let mut of_sections: Vec<_> = (0..=preamble).map(|_| Tally::default()).collect();
    let mut of_passages = Vec::with_capacity(list.passages.len());
    for passage in &list.passages {
        let mut tally = question.tally(&list.text[passage.range.clone()]);
        let mut weight = HEADING_WEIGHT;
        for section in list.sections_round(passage) {
            tally.include(&of_headings[section], weight);
            weight = OUTER_HEADING_WEIGHT;
        }
        of_sections[passage.section.unwrap_or(preamble)].append(&tally);
        of_passages.push(tally);
    }

    let section_scores = Bm25::scores(&question, &of_sections);
    let mut scores = Bm25::scores(&question, &of_passages);
    for (score, passage) in scores.iter_mut().zip(&list.passages) {
        if *score > 0.0 {
            *score += SECTION_WEIGHT * section_scores[passage.section.unwrap_or(preamble)];
        }
    }
    scores
}
