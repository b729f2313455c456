//! The scoring formula.

use super::question::Question;
use super::tally::Tally;

/// How soon the repeats of a term stop counting.
const SATURATION: f32 = 1.2;

/// Scores texts for one question. A term that few texts hold counts for more.
#[derive(Clone, Debug)]
pub struct Bm25 {
    /// For each term: its weight in the question, times its rarity.
    weights: Vec<f32>,
    /// In words.
    pub usual_length: f32,
    /// How much its length counts against a text, from 0 to 1.
    pub length_penalty: f32,
}

impl Bm25 {
    /// Learns from all the `texts` to be ranked, those with no term included. A `rarity_power` above
    /// BM25's own 1 favours rare terms further.
    pub fn new<'a>(
        question: &Question,
        texts: impl Iterator<Item = &'a Tally>,
        rarity_power: f32,
    ) -> Self {
        let mut holders = vec![0.0; question.weights().len()];
        let mut total = 0.0_f32;
        let mut length = 0.0;
        for text in texts {
            total += 1.0;
            length += text.length;
            for &(term, _) in &text.counts {
                holders[term as usize] += 1.0;
            }
        }
        let rarity = |holders: f32| ((total - holders + 0.5) / (holders + 0.5)).ln_1p();
        let weights = question.weights().iter().zip(holders);
        Self {
            weights: weights
                .map(|(weight, holders)| weight * rarity(holders).powf(rarity_power))
                .collect(),
            usual_length: (length / total).max(1.0),
            length_penalty: 0.75,
        }
    }

    /// The score of each of `texts` among them all. The best scores 1.
    pub fn scores(question: &Question, texts: &[Tally]) -> Vec<f32> {
        let formula = Self::new(question, texts.iter(), 1.0);
        let scores: Vec<f32> = texts.iter().map(|text| formula.score(text)).collect();
        let best = scores.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        scores.into_iter().map(|score| score / best).collect()
    }

    pub fn score(&self, text: &Tally) -> f32 {
        // A scrap of a few words is no better an answer for being short.
        let length = (text.length / self.usual_length).max(0.5);
        let damping = SATURATION * (1.0 - self.length_penalty + self.length_penalty * length);
        let of_term =
            |&(term, count): &(u32, f32)| self.weights[term as usize] * count / (count + damping);
        text.counts.iter().map(of_term).sum()
    }

    /// The score of a name or a line, where each term counts in full, and once.
    pub fn presence(&self, text: &Tally) -> f32 {
        text.counts
            .iter()
            .map(|&(term, _)| self.weights[term as usize])
            .sum()
    }
}
