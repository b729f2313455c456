//! The terms of a question, and counting them in a text.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

use bstr::ByteSlice;
use rust_stemmers::{Algorithm, Stemmer};
use xxhash_rust::xxh3::xxh3_64;

use super::tally::Tally;
use super::words::{words, words_of_markdown};

/// What two words side by side add to the words themselves.
const PAIR_WEIGHT: f32 = 0.5;

/// What a term counts for in the first line of a report.
const TITLE_WEIGHT: f32 = 2.5;

/// Further words are ignored: of a question, and of a report.
const MOST_WORDS: usize = 64;
const MOST_REPORT_WORDS: usize = 1000;

/// A number of so many digits in the first line of a report is taken for a code, such as 404.
const SHORTEST_CODE: usize = 3;

/// How many spellings are remembered, so that they are stemmed only once.
const CACHED_WORDS: usize = 1 << 15;

/// In order, for a binary search.
const STOP_WORDS: &str = "a about an and any are as at be been by can could did do does for from had has have how i \
    if in into is it its me my of on or our s should so than that the their them then there these they this to us was \
    we were what when where which who why will with would you your";

/// What a word of a text is to a question.
#[derive(Clone, Copy, PartialEq, Eq)]
enum WordClass {
    Stop,
    Unknown,
    Term(u16),
}

/// The stems of a question and its pairs of neighbouring stems, which together are its terms.
pub struct Question {
    stemmer: Stemmer,
    stop_words: Vec<&'static str>,
    /// Each with its position among the terms.
    stems: BTreeMap<String, u16>,
    pairs: BTreeMap<(u16, u16), u16>,
    /// For each term.
    weights: Vec<f32>,
    is_cut: bool,
    cache: WordCache,
}

impl Question {
    /// A few words, of which each counts the same.
    pub fn new(text: &str) -> Self {
        let all: Vec<&[u8]> = words_of_markdown(text).collect();
        let mut question = Self::empty(&all);
        let mentions = question.add_terms(&all, MOST_WORDS);
        question.weights = vec![0.0; question.stems.len() + question.pairs.len()];
        for (term, weight) in mentions {
            question.weights[usize::from(term)] = weight;
        }
        question
    }

    /// A bug report, or plain words about code. Its first line counts most, and so do its repeated words.
    pub fn of_report(text: &str) -> Self {
        let report = text.trim_start();
        let (title, body) = report.split_once('\n').unwrap_or((report, ""));
        let mut all: Vec<&[u8]> = words(title.as_bytes()).collect();
        all.retain(|word| is_telling(word) || word.len() >= SHORTEST_CODE);
        let title_length = all.len();
        all.extend(words(body.as_bytes()).filter(|word| is_telling(word)));

        let mut question = Self::empty(&all);
        let mentions = question.add_terms(&all, MOST_REPORT_WORDS);
        let in_title = question.add_terms(&all[..title_length], MOST_REPORT_WORDS);
        let mut counts = vec![0.0; question.stems.len() + question.pairs.len()];
        question.weights = counts.clone();
        for (term, weight) in mentions {
            let count = &mut counts[usize::from(term)];
            *count += 1.0;
            question.weights[usize::from(term)] = weight * repeated(*count);
        }
        for term in BTreeMap::from_iter(in_title).into_keys() {
            question.weights[usize::from(term)] *= TITLE_WEIGHT;
        }
        question
    }

    /// A question with no terms yet, that is going to have `words`.
    fn empty(words: &[&[u8]]) -> Self {
        let mut stop_words: Vec<&str> = STOP_WORDS.split_whitespace().collect();
        // In a search for `with` or `for`, they are keywords.
        if words
            .iter()
            .all(|word| stop_words.contains(&lowercase(word).as_str()))
        {
            stop_words.clear();
        }
        Self {
            stemmer: Stemmer::create(Algorithm::English),
            stop_words,
            stems: BTreeMap::new(),
            pairs: BTreeMap::new(),
            weights: Vec::new(),
            is_cut: false,
            cache: WordCache::new(),
        }
    }

    /// Makes terms of the first `most` words that are no stop words. Returns each mention of a term,
    /// with the weight of its kind.
    fn add_terms(&mut self, words: &[&[u8]], most: usize) -> Vec<(u16, f32)> {
        let mut mentions = Vec::new();
        let mut previous = None;
        let mut taken = 0;
        for word in words.iter().map(|word| lowercase(word)) {
            if self.is_stop_word(&word) {
                continue;
            }
            if taken == most {
                self.is_cut = true;
                break;
            }
            taken += 1;
            let next = self.next_position();
            let stem = *self
                .stems
                .entry(self.stemmer.stem(&word).into_owned())
                .or_insert(next);
            mentions.push((stem, 1.0));
            if let Some(previous) = previous.replace(stem) {
                let next = self.next_position();
                mentions.push((
                    *self.pairs.entry((previous, stem)).or_insert(next),
                    PAIR_WEIGHT,
                ));
            }
        }
        mentions
    }

    fn next_position(&self) -> u16 {
        (self.stems.len() + self.pairs.len()) as u16
    }

    fn is_stop_word(&self, word: &str) -> bool {
        self.stop_words.binary_search(&word).is_ok()
    }

    /// Whether the question has no word to search for.
    pub fn is_empty(&self) -> bool {
        self.stems.is_empty()
    }

    /// How many of its words count, if the question has more.
    pub fn cut_after(&self) -> Option<usize> {
        if self.is_cut {
            Some(MOST_REPORT_WORDS)
        } else {
            None
        }
    }

    pub(super) fn weights(&self) -> &[f32] {
        &self.weights
    }

    /// What `markdown` holds of the question, apart from the targets of its links.
    pub fn tally(&self, markdown: &str) -> Tally {
        self.tally_words(words_of_markdown(markdown))
    }

    /// What any text holds of the question.
    pub fn tally_bytes(&self, text: &[u8]) -> Tally {
        self.tally_words(words(text))
    }

    fn tally_words<'a>(&self, words: impl Iterator<Item = &'a [u8]>) -> Tally {
        let mut counts = vec![0_u32; self.weights.len()];
        let mut length = 0_u32;
        let mut known_words = 0_u32;
        let mut previous = None;
        for word in words {
            match self.cache.get_or_insert(word, || self.classify(word)) {
                WordClass::Stop => continue,
                WordClass::Unknown => previous = None,
                WordClass::Term(stem) => {
                    known_words += 1;
                    counts[usize::from(stem)] += 1;
                    if let Some(previous) = previous.replace(stem)
                        && let Some(pair) = self.pairs.get(&(previous, stem))
                    {
                        counts[usize::from(*pair)] += 1;
                    }
                }
            }
            length += 1;
        }
        let counted = (0..).zip(counts).filter(|(_, count)| *count > 0);
        let mut counts: Vec<_> = counted.map(|(term, count)| (term, count as f32)).collect();
        counts.shrink_to_fit();
        Tally {
            counts,
            length: length as f32,
            known_words: known_words as f32,
        }
    }

    fn classify(&self, word: &[u8]) -> WordClass {
        let word = lowercase(word);
        if self.is_stop_word(&word) {
            return WordClass::Stop;
        }
        // Stemming is the slow part, and it leaves the start of all but the shortest words alone.
        let start = &word[..word.ceil_char_boundary(if word.len() > 5 { 2 } else { 1 })];
        let from_start = (std::ops::Bound::Included(start), std::ops::Bound::Unbounded);
        let mut candidates = self.stems.range::<str, _>(from_start);
        if !candidates
            .next()
            .is_some_and(|(stem, _)| stem.starts_with(start))
        {
            return WordClass::Unknown;
        }
        match self.stems.get(&*self.stemmer.stem(&word)) {
            Some(stem) => WordClass::Term(*stem),
            None => WordClass::Unknown,
        }
    }
}

/// The numbers and one-letter names of an example or a traceback say nothing about where to look.
fn is_telling(word: &[u8]) -> bool {
    word.len() > 1 && !word.iter().all(u8::is_ascii_digit)
}

/// What a term counts for that a report has so many times: 1 for once, and never more than 4.
fn repeated(count: f32) -> f32 {
    4.0 * count / (count + 3.0)
}

fn lowercase(word: &[u8]) -> String {
    word.to_str_lossy().to_lowercase()
}

/// The classes of the words met lately, shared by all threads. A slot holds the high 48 bits of a
/// word's hash, and its class in the rest. 0 is an empty slot.
struct WordCache(Vec<AtomicU64>);

impl WordCache {
    const STOP: u16 = u16::MAX;
    const UNKNOWN: u16 = u16::MAX - 1;

    fn new() -> Self {
        Self(
            std::iter::repeat_with(AtomicU64::default)
                .take(CACHED_WORDS)
                .collect(),
        )
    }

    #[inline]
    fn get_or_insert(&self, word: &[u8], classify: impl FnOnce() -> WordClass) -> WordClass {
        let hash = xxh3_64(word);
        let slot = &self.0[hash as usize % CACHED_WORDS];
        let cached = slot.load(Ordering::Relaxed);
        if cached >> 16 == hash >> 16 {
            return match cached as u16 {
                Self::STOP => WordClass::Stop,
                Self::UNKNOWN => WordClass::Unknown,
                stem => WordClass::Term(stem),
            };
        }
        let class = classify();
        let code = match class {
            WordClass::Stop => Self::STOP,
            WordClass::Unknown => Self::UNKNOWN,
            WordClass::Term(stem) => stem,
        };
        slot.store(hash >> 16 << 16 | u64::from(code), Ordering::Relaxed);
        class
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stop_words_are_sorted_for_the_binary_search() {
        assert!(STOP_WORDS.split_whitespace().is_sorted());
    }
}
