//! What a text holds of a question.

/// How often a text has each term of a question, and how long it is.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// A term's position in the question, and its count.
    pub(super) counts: Vec<(u32, f32)>,
    /// In words, stop words aside.
    pub(super) length: f32,
    /// How many of those words are the question's.
    pub(super) known_words: f32,
}

impl Tally {
    /// Whether the text has no term of the question.
    pub fn is_empty(&self) -> bool {
        self.counts.is_empty()
    }

    /// Whether the text has words, and the question has them all.
    pub fn is_all_known(&self) -> bool {
        self.length > 0.0 && self.known_words == self.length
    }

    /// Counts the terms of `other` too, as of a heading above the text.
    pub fn include(&mut self, other: &Self, weight: f32) {
        for &(term, count) in &other.counts {
            match self.counts.iter_mut().find(|(known, _)| *known == term) {
                Some((_, sum)) => *sum += count * weight,
                None => self.counts.push((term, count * weight)),
            }
        }
    }

    /// Makes this the tally of both texts together.
    pub fn append(&mut self, other: &Self) {
        self.include(other, 1.0);
        self.length += other.length;
        self.known_words += other.known_words;
    }

    /// The heap that the tally owns.
    pub fn weight(&self) -> usize {
        size_of_val(self.counts.as_slice())
    }
}
