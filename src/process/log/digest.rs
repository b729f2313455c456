//! Sums up a log that is too long to show: its start, its end, and the errors in between.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::File;
use std::io;
use std::ops::Range;

use bstr::ByteVec;

use super::blocks::{BLOCK_BYTES, LogBlocks};
use super::folding::folded_lines;
use super::frames::without_frames;
use super::lines::{LogLine, LogPosition, read_lines};
use super::ranking::{ErrorCollector, LoggedError, rank};

/// The tenths of a digest that are its start, and that are at least its end.
const START_TENTHS: usize = 2;
const END_TENTHS: usize = 3;

/// All of a log but its frames, unless that is more than `limit` bytes.
pub fn whole_text(log: &File, limit: usize) -> io::Result<Option<String>> {
    let mut text = Vec::new();
    let mut blocks = LogBlocks::new(log, 0..log.metadata()?.len());
    while let Some((_, block)) = blocks.read()? {
        text.extend_from_slice(&without_frames(block));
        if text.len() > limit {
            return Ok(None);
        }
    }
    Ok(Some(text.into_string_lossy()))
}

/// What tells the most of a log. It is read once, and can then be quoted at any size.
pub struct LogDigest {
    start: Vec<LogLine>,
    end: Vec<LogLine>,
    /// Error lines and their context, most telling first.
    errors: Vec<LogLine>,
    /// By line number, the count that follows the first error of a common form.
    count_marks: HashMap<u64, String>,
    /// The numbers of the lines that belong to the other errors of those forms.
    folded: HashSet<u64>,
}

impl LogDigest {
    /// Reads what a quotation of up to `largest` bytes needs.
    pub fn read(log: &File, largest: usize) -> io::Result<Self> {
        let length = log.metadata()?.len();
        let (errors, end_start) = scan(log, length, largest)?;
        let start = read_lines(log, LogPosition::START, length, largest)?;
        let end = read_lines(log, end_start, length, usize::MAX)?;
        // Errors that the start and the end show take no room of the middle's.
        let ranked = rank(log, &errors, largest.saturating_mul(4))?;
        let count_marks = errors
            .iter()
            .filter_map(|error| Some((error.start.line, error.count_mark()?)));
        Ok(Self {
            count_marks: count_marks.collect(),
            folded: folded_lines(&errors, start.iter().chain(&end).chain(&ranked)),
            start,
            end,
            errors: ranked,
        })
    }

    /// How many lines the log has.
    pub fn line_count(&self) -> u64 {
        self.end.last().map_or(0, |last| last.start.line)
    }

    /// Quotes about `size` bytes of the log, with a mark for each gap. Folded lines count as quoted.
    pub fn quote(&self, size: usize) -> String {
        let start = first_lines(&self.start, size / 10 * START_TENTHS);
        let after_start = start.last().map_or(LogPosition::START, LogLine::end);
        let in_start = self
            .end
            .partition_point(|line| line.end().offset <= after_start.offset);
        let rest = &self.end[in_start..];
        let offset_of = |end: &[LogLine]| end.first().map_or(u64::MAX, |line| line.start.offset);

        let least_end = last_lines(rest, size / 10 * END_TENTHS);
        let mut room = size.saturating_sub(bytes_in(&start) + bytes_in(&least_end));
        let errors = self.pick_errors(after_start.offset..offset_of(&least_end), &mut room);
        let end = last_lines(rest, bytes_in(&least_end) + room);

        let mut text = String::new();
        self.write_lines(&mut text, &start);
        let mut next_line = after_start.line;
        for line in errors.values() {
            if line.start.offset < offset_of(&end) {
                mark_gap(&mut text, next_line..line.start.line);
                self.write_lines(&mut text, std::slice::from_ref(line));
                next_line = line.start.line + 1;
            }
        }
        let resumes = end
            .first()
            .map_or(self.line_count() + 1, |line| line.start.line);
        mark_gap(&mut text, next_line..resumes);
        self.write_lines(&mut text, &end);
        text
    }

    /// The most telling lines between two offsets that fit `room`, by number. Takes their size off `room`.
    fn pick_errors(&self, between: Range<u64>, room: &mut usize) -> BTreeMap<u64, LogLine> {
        let mut picked = BTreeMap::new();
        for line in &self.errors {
            let number = line.start.line;
            let is_wanted = between.contains(&line.start.offset)
                && !picked.contains_key(&number)
                && !self.folded.contains(&number);
            if is_wanted && line.text.len() <= *room {
                *room -= line.text.len();
                picked.insert(number, line.clone());
            }
        }
        picked
    }

    /// Writes lines that follow each other, with one `…` for each run of folded ones.
    fn write_lines(&self, text: &mut String, lines: &[LogLine]) {
        let mut in_fold = false;
        for line in lines {
            let number = line.start.line;
            let is_folded = self.folded.contains(&number);
            if is_folded && !in_fold {
                text.push_str("…\n");
            }
            in_fold = is_folded;
            if is_folded {
                continue;
            }
            match (self.count_marks.get(&number), line.text.strip_suffix('\n')) {
                (Some(mark), Some(words)) => text.extend([words, mark, "\n"]),
                _ => text.push_str(&line.text),
            }
        }
    }
}

/// Reads the whole log for its errors, and for the place after which `largest` bytes are left to show.
fn scan(log: &File, length: u64, largest: usize) -> io::Result<(Vec<LoggedError>, LogPosition)> {
    let mut collector = ErrorCollector::new();
    // Each block's start, and its size without frames.
    let mut sizes = Vec::new();
    let mut position = LogPosition::START;
    let mut blocks = LogBlocks::new(log, 0..length);
    while let Some((offset, block)) = blocks.read()? {
        // To fold the errors of the start and the end, each of them must be known.
        let from_an_end = offset.min(length - offset);
        let keep_all = from_an_end <= largest.saturating_add(BLOCK_BYTES) as u64;
        collector.add_block(block, position, keep_all);
        sizes.push((position, without_frames(block).len()));
        position = position.after(block);
    }

    let mut end_bytes = 0;
    while end_bytes <= largest
        && let Some((block_start, size)) = sizes.pop()
    {
        position = block_start;
        end_bytes += size;
    }
    Ok((collector.finish(), position))
}

fn bytes_in(lines: &[LogLine]) -> usize {
    lines.iter().map(|line| line.text.len()).sum()
}

/// The first whole lines that fit `room`, or else the start of the very first.
fn first_lines(lines: &[LogLine], mut room: usize) -> Vec<LogLine> {
    let mut taken = Vec::new();
    for line in lines {
        if line.text.len() > room {
            if taken.is_empty() {
                taken.push(LogLine {
                    start: line.start,
                    text: line.text[..line.text.floor_char_boundary(room)].to_owned(),
                });
            }
            break;
        }
        room -= line.text.len();
        taken.push(line.clone());
    }
    taken
}

/// The last whole lines that fit `size`. If they leave half of it empty, the end of the line above too.
fn last_lines(lines: &[LogLine], size: usize) -> Vec<LogLine> {
    let mut taken = Vec::new();
    let mut room = size;
    for line in lines.iter().rev() {
        if line.text.len() > room {
            if room > size / 2 {
                let cut = line.text.ceil_char_boundary(line.text.len() - room);
                taken.push(LogLine {
                    start: line.start.after(&line.text.as_bytes()[..cut]),
                    text: format!("…{}", &line.text[cut..]),
                });
            }
            break;
        }
        room -= line.text.len();
        taken.push(line.clone());
    }
    taken.reverse();
    taken
}

/// Ends a line that was cut short, and says which lines are left out after it, if any.
fn mark_gap(text: &mut String, lines: Range<u64>) {
    if !text.is_empty() && !text.ends_with('\n') {
        text.push_str("…\n");
    }
    match lines.end.saturating_sub(lines.start) {
        0 => {}
        1 => text.push_str(&format!("[line {} left out]\n", lines.start)),
        _ => text.push_str(&format!(
            "[lines {}-{} left out]\n",
            lines.start,
            lines.end - 1
        )),
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use proptest::prelude::*;

    use super::*;

    fn digest_of(text: &str, size: usize) -> LogDigest {
        let mut log = tempfile::tempfile().unwrap();
        log.write_all(text.as_bytes()).unwrap();
        LogDigest::read(&log, size).unwrap()
    }

    #[test]
    fn a_repeated_complaint_does_not_crowd_out_the_error() {
        let noise: String = (0..5000).map(|n| format!("ERROR retry {n}\n")).collect();
        let log = format!("{noise}error: boom\n  --> a.rs:3\n{noise}");
        let text = digest_of(&log, 2000).quote(2000);
        assert!(text.contains("error: boom\n  --> a.rs:3\n"), "{text}");
    }

    #[test]
    fn a_long_list_of_failures_leaves_room_for_the_reason() {
        let failures: String = ('\u{100}'..'\u{500}')
            .map(|name| format!("test {name} {name} {name} ... FAILED\n"))
            .collect();
        let log = format!("{failures}thread panicked at a.rs:1:\nthe reason\n{failures}");
        let text = digest_of(&log, 2000).quote(2000);
        assert!(text.contains("a.rs:1:\nthe reason\n"), "{text}");
    }

    #[test]
    fn one_endless_line_shows_both_ends() {
        let digest = digest_of(&format!("start{}end", "é".repeat(400_000)), 1000);
        let text = digest.quote(900);
        assert!(
            text.starts_with("starté") && text.ends_with("éend"),
            "{text}"
        );
        assert!(text.len() <= 1000);
        assert_eq!(digest.line_count(), 1);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn lines_and_gaps_add_up_to_the_log(
            count in 1..600usize,
            errors in prop::collection::hash_set(1..600usize, 0..20),
            size in 400..3000usize,
        ) {
            let line = |n: usize| format!("{n} {}é", if errors.contains(&n) { "error: " } else { "" });
            let log: String = (1..=count).map(|n| line(n) + "\n").collect();
            let text = digest_of(&log, size).quote(size);
            let mut next = 1;
            let mut quoted_bytes = 0;
            for shown in text.lines() {
                if shown.starts_with('[') {
                    let numbers: Vec<usize> = shown.split([' ', '-']).filter_map(|word| word.parse().ok()).collect();
                    prop_assert_eq!(numbers[0], next);
                    next = numbers[numbers.len() - 1];
                } else {
                    prop_assert_eq!(shown, line(next));
                    quoted_bytes += shown.len() + 1;
                }
                next += 1;
            }
            prop_assert_eq!(next, count + 1);
            prop_assert!(quoted_bytes <= size);
        }
    }
}
