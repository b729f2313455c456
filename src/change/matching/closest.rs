//! The passage most like a text that matched nowhere. It explains a miss and never places an edit.

use std::collections::BTreeSet;

use bstr::ByteSlice;

use crate::change::text::lines::{self, Line};

const TABLE_BITS: u32 = 14;
const FINALISTS: usize = 24;
/// Lines of OLD, and characters of a line, beyond which more tell nothing more.
const SAMPLE: usize = 120;

/// Hashes of each three bytes in a row, whatever their case.
fn trigrams(line: &[u8]) -> impl Iterator<Item = usize> {
    line.trim_ascii().windows(3).map(|bytes| {
        let packed = u32::from_le_bytes([bytes[0], bytes[1], bytes[2], 0]) | 0x20_2020;
        (packed.wrapping_mul(0x9e37_79b1) >> (32 - TABLE_BITS)) as usize
    })
}

/// For each line of `text`, how strongly the lines from there on look like `old`.
///
/// Every trigram that a line shares with line `i` of `old` votes for the start `i` lines above it.
fn votes(text: &[u8], old: &[Line]) -> Vec<u32> {
    // For each trigram, the line of `old` that has it; `SAMPLE` if none does.
    let mut owners = [SAMPLE as u8; 1 << TABLE_BITS];
    for (line, index) in old.iter().zip(0..) {
        trigrams(line.body).for_each(|trigram| owners[trigram] = index);
    }
    let mut last_voters = vec![0_u32; 1 << TABLE_BITS];
    // Led by room for starts above the first line. The loop has no branch that the text decides.
    let mut votes = vec![0_u32; SAMPLE + lines::count(text)];
    for (line, number) in text.lines().zip(1..) {
        for trigram in trigrams(line) {
            let (owner, repeated) = (
                usize::from(owners[trigram]),
                std::mem::replace(&mut last_voters[trigram], number) == number,
            );
            votes[SAMPLE + number as usize - 1 - owner] += u32::from((owner < SAMPLE) & !repeated);
        }
    }
    let above: u32 = votes.drain(..SAMPLE).sum();
    votes.iter_mut().take(1).for_each(|first| *first += above);
    votes
}

pub fn likeness(found: &[u8], wanted: &[u8]) -> f64 {
    let sample = |line: &[u8]| {
        line.trim_ascii()
            .chars()
            .take(SAMPLE)
            .collect::<String>()
            .to_lowercase()
    };
    strsim::normalized_levenshtein(&sample(found), &sample(wanted))
}

/// The run of whole words in `line` that is most like `wanted`, if the line is much longer; else all of it.
pub fn best_part<'a>(line: &'a [u8], wanted: &[u8]) -> &'a [u8] {
    const PIECE: usize = 4;
    const LONGEST_WORD: usize = 40;
    let wanted = wanted.trim_ascii();
    if line.trim_ascii().len() * 2 <= wanted.len() * 3 {
        return line;
    }
    let in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
    let part_from = |start: usize| {
        let end = (start + wanted.len()).min(line.len());
        let before = line[..=start]
            .iter()
            .rev()
            .take(LONGEST_WORD)
            .take_while(in_word)
            .count()
            .saturating_sub(1);
        let after = line[end - 1..]
            .iter()
            .take(LONGEST_WORD)
            .take_while(in_word)
            .count()
            .saturating_sub(1);
        &line[start - before..end + after]
    };
    // Each piece of `wanted` that the line has tells where the whole would start.
    let pieces = wanted
        .chunks_exact(PIECE)
        .take(SAMPLE / PIECE)
        .zip((0..).step_by(PIECE));
    let starts = pieces.flat_map(|(piece, at)| {
        line.find_iter(piece)
            .take(4)
            .map(move |found| found.saturating_sub(at))
    });
    let parts = BTreeSet::from_iter(starts)
        .into_iter()
        .map(part_from)
        .chain([line]);
    parts
        .map(|part| (likeness(part, wanted), part))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(line, |(_, part)| part)
}

/// The offset of the line where the passage most like `old` starts, unless nothing is much like it.
pub fn closest(text: &[u8], old: &[Line]) -> Option<usize> {
    let old = &old[..old.len().min(SAMPLE)];
    let votes = votes(text, old);
    let mut distinct: Vec<usize> = old.iter().flat_map(|line| trigrams(line.body)).collect();
    distinct.sort_unstable();
    distinct.dedup();
    let mut finalists: Vec<(u32, usize)> = Vec::new();
    for (&score, (offset, _)) in votes.iter().zip(lines::located(text, 0)) {
        let rank = finalists.partition_point(|&(other, _)| other >= score);
        if rank < FINALISTS && score as usize * 5 >= distinct.len().max(1) {
            finalists.insert(rank, (score, offset));
            finalists.truncate(FINALISTS);
        }
    }
    let rating = |&(score, offset): &(u32, usize)| {
        let pairs = lines::split(&text[offset..]).zip(old).take(20);
        let alike: f64 = pairs
            .map(|(found, wanted)| match old.len() {
                1 => likeness(best_part(found.body, wanted.body), wanted.body),
                _ => likeness(found.body, wanted.body),
            })
            .sum();
        (
            alike / old.len().min(20) as f64 + f64::from(score) / distinct.len() as f64,
            offset,
        )
    };
    finalists
        .iter()
        .rev()
        .map(rating)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, offset)| offset)
}
