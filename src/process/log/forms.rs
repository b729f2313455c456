//! Finds the lines of a log that say the same thing about different subjects.

use std::collections::HashMap;

use bstr::ByteSlice;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// A place in a line where more than this many different words have stood holds a name or a value.
const MOST_FIXED_WORDS: usize = 8;
/// A number is steady while it has had at most so many values, and at least so many lines for each.
const MOST_STEADY_VALUES: usize = 3;
const LINES_PER_STEADY_VALUE: u64 = 10;

/// A hash that is equal for texts that differ only in their numbers.
pub fn shape_of(text: &[u8]) -> u64 {
    let mut letters = text.to_vec();
    letters.retain(|byte| !byte.is_ascii_digit());
    xxh3_64(&letters)
}

/// What like lines have in common: all their words but for numbers, names and values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LineForm(u64);

impl LineForm {
    /// The form of a line that is like no other.
    pub fn exactly(line: &str) -> Self {
        Self(xxh3_64(line.as_bytes()))
    }
}

/// Learns which words of a log's lines vary, from the lines that it is asked about.
///
/// After `timeout on a`, `timeout on b` and seven more, the word after `timeout on` is known to vary.
/// A word with only a few rivals, such as `refused` in place of `timeout`, still makes another form.
#[derive(Default)]
pub struct FormLearner {
    /// For each start of a line, the different words that came next.
    next_words: HashMap<u64, Vec<u64>>,
}

impl FormLearner {
    /// The form of `line`. That of an early line may change as more is learnt.
    pub fn form_of(&mut self, line: &str) -> LineForm {
        let words: Vec<u64> = line.as_bytes().fields().map(shape_of).collect();
        // Lines that differ in more than a third of their words are not alike.
        let mut may_vary = (words.len() + 1) / 3;
        let mut start = words.len() as u64;
        for word in words {
            let seen = self.next_words.entry(start).or_default();
            if seen.len() <= MOST_FIXED_WORDS && !seen.contains(&word) {
                seen.push(word);
            }
            if seen.len() > MOST_FIXED_WORDS && may_vary > 0 {
                may_vary -= 1;
                start = xxh3_64_with_seed(b"any word", start);
            } else {
                start = xxh3_64_with_seed(&word.to_le_bytes(), start);
            }
        }
        LineForm(start)
    }
}

/// Notices a line that differs from its like in a number that seldom changes, such as a status.
#[derive(Default)]
pub struct SteadyNumbers {
    /// For each form and each place in it that holds a number, the first few words seen there.
    values: HashMap<(LineForm, usize), Vec<u64>>,
}

impl SteadyNumbers {
    /// Takes in a line of `form`, of which `earlier` came before, and says whether it stands out.
    pub fn observe(&mut self, line: &str, form: LineForm, earlier: u64) -> bool {
        let mut stands_out = false;
        for (place, word) in line.as_bytes().fields().enumerate() {
            if !word.iter().any(u8::is_ascii_digit) {
                continue;
            }
            let seen = self.values.entry((form, place)).or_default();
            let value = xxh3_64(word);
            if seen.len() <= MOST_STEADY_VALUES && !seen.contains(&value) {
                stands_out |= earlier >= LINES_PER_STEADY_VALUE * seen.len().max(1) as u64;
                seen.push(value);
            }
        }
        stands_out
    }
}
