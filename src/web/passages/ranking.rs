//! How well a text answers a question: BM25 over word stems and pairs of neighbouring stems.

use rust_stemmers::{Algorithm, Stemmer};

/// BM25's usual constants: how soon repeats stop counting, and how much length counts against a text.
const SATURATION: f32 = 1.2;
const LENGTH_PENALTY: f32 = 0.75;
/// What two words side by side add to the words themselves.
const PAIR_WEIGHT: f32 = 0.5;
/// Words of a longer question are ignored.
const MAX_WORDS: usize = 64;

const STOP_WORDS: &str = "a about an and any are as at be been by can could did do does for from had has have how i \
    if in into is it its me my of on or our s should so than that the their them then there these they this to us was \
    we were what when where which who why will with would you your";

pub struct Question {
    stemmer: Stemmer,
    stems: Vec<String>,
    /// Indices into `stems`.
    pairs: Vec<(usize, usize)>,
    stop_words: Vec<&'static str>,
}

/// What a text holds of a question.
#[derive(Default)]
pub struct Tally {
    /// A term's index (the stems, then the pairs) and its count.
    counts: Vec<(usize, f32)>,
    length: f32,
}

impl Tally {
    fn count(&mut self, term: usize, weight: f32) {
        match self.counts.iter_mut().find(|(known, _)| *known == term) {
            Some((_, count)) => *count += weight,
            None => self.counts.push((term, weight)),
        }
    }

    /// Counts the terms of `other` too, as of a heading above the text.
    pub fn include(&mut self, other: &Self, weight: f32) {
        other
            .counts
            .iter()
            .for_each(|&(term, count)| self.count(term, count * weight));
    }

    /// Makes this the tally of both texts together.
    pub fn append(&mut self, other: &Self) {
        self.include(other, 1.0);
        self.length += other.length;
    }
}

impl Question {
    pub fn new(text: &str) -> Self {
        let stemmer = Stemmer::create(Algorithm::English);
        let mut words = Vec::new();
        for_each_word(text, |word| words.push(word.to_owned()));
        let mut stop_words: Vec<_> = STOP_WORDS.split_whitespace().collect();
        // In a search for `with` or `for`, they are keywords.
        if words.iter().all(|word| stop_words.contains(&&**word)) {
            stop_words.clear();
        }
        words.retain(|word| !stop_words.contains(&&**word));

        let (mut stems, mut order) = (Vec::new(), Vec::new());
        for stem in words.iter().take(MAX_WORDS).map(|word| stemmer.stem(word)) {
            order.push(
                stems
                    .iter()
                    .position(|known| *known == stem)
                    .unwrap_or(stems.len()),
            );
            if order.last() == Some(&stems.len()) {
                stems.push(stem.into_owned());
            }
        }
        let pairs = order
            .array_windows()
            .map(|&[first, second]| (first, second))
            .collect();
        Self {
            stemmer,
            stems,
            pairs,
            stop_words,
        }
    }

    pub fn tally(&self, text: &str) -> Tally {
        let mut tally = Tally::default();
        let mut previous = None;
        for_each_word(text, |word| {
            if self.stop_words.binary_search(&word).is_ok() {
                return;
            }
            tally.length += 1.0;
            let term = self.term(word);
            if let Some(term) = term {
                tally.count(term, 1.0);
                if let Some(pair) = self
                    .pairs
                    .iter()
                    .position(|&pair| Some(pair) == previous.zip(Some(term)))
                {
                    tally.count(self.stems.len() + pair, 1.0);
                }
            }
            previous = term;
        });
        tally
    }

    fn term(&self, word: &str) -> Option<usize> {
        // Stemming is the slow part, and it leaves a word's start alone.
        let start = |word: &str| word.bytes().next();
        self.stems.iter().find(|stem| start(stem) == start(word))?;
        let stem = self.stemmer.stem(word);
        self.stems.iter().position(|known| *known == stem)
    }

    /// Each text's score, where a term that few of them hold counts for more. The best scores 1.
    pub fn scores(&self, texts: &[Tally]) -> Vec<f32> {
        let mut holders = vec![0.0; self.stems.len() + self.pairs.len()];
        texts
            .iter()
            .flat_map(|text| &text.counts)
            .for_each(|&(term, _)| holders[term] += 1.0);
        let total = texts.len() as f32;
        let usual_length = (texts.iter().map(|text| text.length).sum::<f32>() / total).max(1.0);
        let score = |text: &Tally| {
            // A scrap of a few words is no better an answer for being short.
            let length = (text.length / usual_length).max(0.5);
            let damping = SATURATION * (1.0 - LENGTH_PENALTY + LENGTH_PENALTY * length);
            let of_term = |&(term, count): &(usize, f32)| {
                let rarity = ((total - holders[term] + 0.5) / (holders[term] + 0.5)).ln_1p();
                let weight = if term < self.stems.len() {
                    1.0
                } else {
                    PAIR_WEIGHT
                };
                weight * rarity * count / (count + damping)
            };
            text.counts.iter().map(of_term).sum::<f32>()
        };
        let scores: Vec<_> = texts.iter().map(score).collect();
        let best = scores.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        scores.into_iter().map(|score| score / best).collect()
    }
}

/// Visits the words of Markdown in lower case, apart from those in the targets of links.
/// `camelCase` is two words, and so are any two characters of a script that is written without spaces.
fn for_each_word(markdown: &str, mut visit: impl FnMut(&str)) {
    let mut word = String::new();
    let mut end_word = |word: &mut String| {
        if !word.is_empty() {
            visit(word);
            word.clear();
        }
    };
    for (index, piece) in markdown.split("](").enumerate() {
        let text = piece
            .split_once(')')
            .filter(|_| index > 0)
            .map_or(piece, |(_, after_target)| after_target);
        let mut previous = ' ';
        for c in text.chars() {
            let starts_anew = is_unspaced(c)
                || is_unspaced(previous)
                || (c.is_uppercase() && previous.is_lowercase());
            if starts_anew || !c.is_alphanumeric() {
                end_word(&mut word);
            }
            if c.is_alphanumeric() {
                word.extend(c.to_lowercase());
            }
            previous = c;
        }
        end_word(&mut word);
    }
}

/// Thai, kana, Han and Hangul, whose words take endings without a space.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{e7f}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stop_words_are_sorted_for_the_binary_search() {
        assert!(STOP_WORDS.split_whitespace().is_sorted());
    }

    #[test]
    fn words_are_found_in_identifiers_but_not_in_link_targets() {
        let mut words = Vec::new();
        for_each_word(
            "See [maxAge](https://example.org/x), max_size 重试",
            |word| words.push(word.to_owned()),
        );
        assert_eq!(words, ["see", "max", "age", "max", "size", "重", "试"]);
    }
}
