//! Finds the lines that are most like a text which matched nowhere.
//!
//! One quick pass picks a few finalists by the trigrams that they share with the text. Only those
//! are compared with it in earnest.

use std::collections::BTreeSet;

use bstr::ByteSlice;

use crate::content::lines::{self, Line};

/// Trigrams are hashed to this many bits.
const TABLE_BITS: u32 = 14;
const FINALISTS: usize = 24;
/// Lines of the old text, and characters of a line, beyond which more tell nothing more.
const SAMPLE: usize = 120;
/// How many of a finalist's lines are compared in earnest.
const RATED_LINES: usize = 20;

/// The offset of the line where the passage most like `old` starts, unless nothing is much like it.
pub(super) fn closest(text: &[u8], old: &[Line]) -> Option<usize> {
    let old = &old[..old.len().min(SAMPLE)];
    let distinct: BTreeSet<usize> = old.iter().flat_map(|line| trigrams(line.body)).collect();
    let mut finalists = Finalists {
        best: Vec::new(),
        fewest_votes: distinct.len().max(1).div_ceil(5),
    };
    count_votes(text, old, &mut finalists);
    let mut winner = None;
    let mut best_rating = f64::MIN;
    for finalist in finalists.best {
        let offset = lines::below(text, 0, finalist.line)?;
        let share_of_votes = finalist.votes as f64 / distinct.len() as f64;
        let rating = mean_likeness(&text[offset..], old) + share_of_votes;
        if rating > best_rating {
            winner = Some(offset);
            best_rating = rating;
        }
    }
    winner
}

/// A line where a passage like the old text may start.
struct Finalist {
    /// From 0.
    line: usize,
    votes: usize,
}

/// The starts with the most votes so far, best first.
struct Finalists {
    best: Vec<Finalist>,
    fewest_votes: usize,
}

impl Finalists {
    fn offer(&mut self, line: usize, votes: usize) {
        if votes < self.fewest_votes {
            return;
        }
        let rank = self.best.partition_point(|other| other.votes >= votes);
        if rank < FINALISTS {
            self.best.insert(rank, Finalist { line, votes });
            self.best.truncate(FINALISTS);
        }
    }
}

/// Every trigram that a line shares with line `i` of `old` votes for the start `i` lines above it.
fn count_votes(text: &[u8], old: &[Line], finalists: &mut Finalists) {
    // For each trigram, the index of a line of `old` that has it.
    let mut owners = vec![None; 1 << TABLE_BITS];
    for (index, line) in old.iter().enumerate() {
        for trigram in trigrams(line.body) {
            owners[trigram] = Some(index as u8);
        }
    }
    // A trigram votes once for each line that it is in.
    let mut last_voters = vec![usize::MAX; 1 << TABLE_BITS];
    // Only the last `SAMPLE` starts can still get votes, so their counts go round in a ring.
    let mut votes = [0; SAMPLE];
    let mut line_count = 0;
    for (index, line) in text.lines().enumerate() {
        if let Some(settled) = index.checked_sub(SAMPLE) {
            finalists.offer(settled, std::mem::take(&mut votes[settled % SAMPLE]));
        }
        for trigram in trigrams(line) {
            if let Some(owner) = owners[trigram]
                && last_voters[trigram] != index
            {
                last_voters[trigram] = index;
                votes[index.saturating_sub(usize::from(owner)) % SAMPLE] += 1;
            }
        }
        line_count = index + 1;
    }
    for start in line_count.saturating_sub(SAMPLE)..line_count {
        finalists.offer(start, votes[start % SAMPLE]);
    }
}

/// Hashes of each three bytes in a row, whatever their case.
fn trigrams(line: &[u8]) -> impl Iterator<Item = usize> {
    line.trim_ascii().windows(3).map(|bytes| {
        let packed = u32::from_le_bytes([bytes[0], bytes[1], bytes[2], 0]) | 0x20_2020;
        (packed.wrapping_mul(0x9e37_79b1) >> (32 - TABLE_BITS)) as usize
    })
}

/// How much the first lines of `text` are like those of `old`, from 0 to 1.
fn mean_likeness(text: &[u8], old: &[Line]) -> f64 {
    let mut sum = 0.0;
    for (found, wanted) in lines::split(text).zip(old).take(RATED_LINES) {
        // One line alone may be meant as a part of a longer one.
        let found = match old {
            [_] => best_part(found.body, wanted.body),
            _ => found.body,
        };
        sum += likeness(found, wanted.body);
    }
    sum / old.len().min(RATED_LINES) as f64
}

/// How much two lines are alike, from 0 to 1.
pub(super) fn likeness(found: &[u8], wanted: &[u8]) -> f64 {
    let sample = |line: &[u8]| {
        let start: String = line.trim_ascii().chars().take(SAMPLE).collect();
        start.to_lowercase()
    };
    strsim::normalized_levenshtein(&sample(found), &sample(wanted))
}

/// The run of whole words in `line` that is most like `wanted`, if the line is much longer; else all of it.
pub(super) fn best_part<'a>(line: &'a [u8], wanted: &[u8]) -> &'a [u8] {
    const PIECE: usize = 4;
    const HITS_PER_PIECE: usize = 4;
    let wanted = wanted.trim_ascii();
    if line.trim_ascii().len() * 2 <= wanted.len() * 3 {
        return line;
    }
    // Each piece of `wanted` that the line has tells where the whole would start.
    let mut starts = BTreeSet::new();
    for (index, piece) in wanted.chunks_exact(PIECE).take(SAMPLE / PIECE).enumerate() {
        for hit in line.find_iter(piece).take(HITS_PER_PIECE) {
            starts.insert(hit.saturating_sub(index * PIECE));
        }
    }
    let parts = starts
        .into_iter()
        .map(|start| whole_words(line, start, wanted.len()));
    let rated = parts
        .chain([line])
        .map(|part| (likeness(part, wanted), part));
    let best = rated.max_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or(line, |(_, part)| part)
}

/// `length` bytes of `line` from `start`, widened to take in the words that they cut.
fn whole_words(line: &[u8], start: usize, length: usize) -> &[u8] {
    const LONGEST_WORD: usize = 40;
    /// How many bytes after the first go on with its word.
    fn rest_of_word<'a>(bytes: impl Iterator<Item = &'a u8>) -> usize {
        let is_in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
        let word = bytes.take(LONGEST_WORD).take_while(is_in_word);
        word.count().saturating_sub(1)
    }
    let end = (start + length).min(line.len());
    let before = rest_of_word(line[..=start].iter().rev());
    let after = rest_of_word(line[end - 1..].iter());
    &line[start - before..end + after]
}
