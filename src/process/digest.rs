//! Fits a log into a budget: its start, its end, and the errors in between.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;
use std::fs::File;
use std::io;
use std::ops::Range;

use bstr::ByteSlice;

use super::blocks::{self, Blocks};
use super::trouble::{self, Trouble};
use crate::content::lines::count_newlines;

/// The most that the mark of one gap can cost.
const GAP: usize = 44;
/// Lines shown round an error: its place and cause are often on the next ones.
const BEFORE: usize = 2;
const AFTER: usize = 6;
const CONTEXT_BYTES: u64 = 800;
/// How many errors get their context before further errors get a place.
const EXPLAINED: usize = 6;

/// What a piece of text takes of the budget: at least its length.
pub type Cost<'a> = &'a dyn Fn(&str) -> usize;

pub struct Digest {
    pub text: String,
    /// If something was left out, the first line that is not shown whole, and the number of lines.
    pub cut: Option<(u64, u64)>,
}

struct ErrorLine {
    number: u64,
    offset: u64,
    text: String,
}

/// The error lines of the middle, by how much they tell.
#[derive(Default)]
struct Errors {
    /// The first report of each form, so that a long list of failed tests leaves room for the reason.
    firsts: Vec<ErrorLine>,
    reports: Vec<ErrorLine>,
    mentions: Vec<ErrorLine>,
    /// Like an earlier one, but for its numbers.
    repeated_reports: Vec<ErrorLine>,
    repeated_mentions: Vec<ErrorLine>,
}

/// The lines picked from the middle, by number.
struct Picks<'a> {
    lines: BTreeMap<u64, String>,
    room: usize,
    cost: Cost<'a>,
}

/// All of `log` if that costs at most `budget`, and otherwise what tells the most.
pub fn digest(log: &File, budget: usize, cost: Cost) -> io::Result<Digest> {
    let length = log.metadata()?.len();
    if length <= budget as u64 {
        let text = text_of(log, 0..length)?;
        if cost(&text) <= budget {
            return Ok(Digest { text, cut: None });
        }
    }
    let budget = budget.saturating_sub(2 * GAP).max(GAP);
    let head = start_within(log, budget / 5, cost)?;
    let least_tail = end_within(log, head.len() as u64..length, budget * 3 / 10, cost)?;
    let middle = head.len() as u64..length.saturating_sub(least_tail.len() as u64);
    let first_cut = count_newlines(head.as_bytes()) + 1;
    let (errors, after_middle) = survey(log, middle.clone(), first_cut, budget / GAP)?;

    let room = budget.saturating_sub(cost(&head) + cost(&least_tail));
    let mut picks = Picks {
        lines: BTreeMap::new(),
        room,
        cost,
    };
    picks.choose(log, &errors, &middle)?;
    let tail = end_within(
        log,
        middle.start..length,
        cost(&least_tail) + picks.room,
        cost,
    )?;
    let last = after_middle + count_newlines(least_tail.as_bytes());
    let resumes = last.saturating_sub(count_newlines(tail.as_bytes()));

    let total = last - u64::from(tail.ends_with('\n'));
    let splits_a_line = blocks::read(log, length.saturating_sub(tail.len() as u64 + 1)..length)?
        .first()
        != Some(&b'\n');
    picks
        .lines
        .retain(|&number, _| number < resumes + u64::from(splits_a_line));
    let mut text = head;
    let mut next = first_cut;
    for (&number, line) in &picks.lines {
        mark_gap(&mut text, next..number);
        text.extend([line, "\n"]);
        next = number + 1;
    }
    mark_gap(&mut text, next..resumes);
    if splits_a_line {
        end_line(&mut text);
        text.push('…');
    }
    Ok(Digest {
        text: text + &tail,
        cut: Some((first_cut, total)),
    })
}

fn text_of(log: &File, range: Range<u64>) -> io::Result<String> {
    Ok(blocks::read(log, range)?.to_str_lossy().into_owned())
}

/// Ends a line that was cut short.
fn end_line(text: &mut String) {
    if !text.is_empty() && !text.ends_with('\n') {
        text.push_str("…\n");
    }
}

fn mark_gap(text: &mut String, lines: Range<u64>) {
    end_line(text);
    // Writing to a `String` cannot fail.
    let _ = match lines.end.saturating_sub(lines.start) {
        0 => Ok(()),
        1 => writeln!(text, "[line {} left out]", lines.start),
        _ => writeln!(text, "[lines {}-{} left out]", lines.start, lines.end - 1),
    };
}

/// The first whole lines that fit `room`, or the start of the very first.
fn start_within(log: &File, room: usize, cost: Cost) -> io::Result<String> {
    let text = text_of(log, 0..room as u64)?;
    let mut text = text.trim_end_matches(char::REPLACEMENT_CHARACTER);
    while cost(text) > room && !text.is_empty() {
        text = &text[..text.floor_char_boundary(text.len() * 9 / 10)];
    }
    Ok(text
        .rfind('\n')
        .map_or(text, |newline| &text[..=newline])
        .to_owned())
}

/// The last whole lines of `range` that fit `room`, or the end of the very last.
fn end_within(log: &File, range: Range<u64>, room: usize, cost: Cost) -> io::Result<String> {
    let text = text_of(
        log,
        range.start.max(range.end.saturating_sub(room as u64))..range.end,
    )?;
    let mut text = text.trim_start_matches(char::REPLACEMENT_CHARACTER);
    while cost(text) > room && !text.is_empty() {
        text = &text[text.ceil_char_boundary(text.len().div_ceil(10))..];
    }
    // Where a long line fills most of the room, part of it says more than the little after it.
    let whole_lines = text
        .split_once('\n')
        .map(|(_, rest)| rest)
        .filter(|rest| rest.len() > text.len() / 2);
    Ok(whole_lines.unwrap_or(text).to_owned())
}

/// The error lines in `range`, which starts on line `number`, and the line that it ends on.
fn survey(
    log: &File,
    range: Range<u64>,
    mut number: u64,
    most: usize,
) -> io::Result<(Errors, u64)> {
    let mut errors = Errors::default();
    let (mut forms, mut shapes) = (HashSet::new(), HashSet::new());
    let mut blocks = Blocks::new(log, range);
    while let Some((offset, block)) = blocks.read()? {
        let mut counted = 0;
        for trouble in trouble::find(block) {
            let shape = trouble.shape();
            let Trouble { start, text, form } = trouble;
            let rank = match (form, shapes.contains(&shape)) {
                (Some(form), _) if errors.firsts.len() < EXPLAINED && forms.insert(form) => {
                    &mut errors.firsts
                }
                (Some(_), false) => &mut errors.reports,
                (None, false) => &mut errors.mentions,
                (Some(_), true) => &mut errors.repeated_reports,
                (None, true) => &mut errors.repeated_mentions,
            };
            if rank.len() <= most {
                number += count_newlines(&block[counted..start]);
                counted = start;
                shapes.insert(shape);
                rank.push(ErrorLine {
                    number,
                    offset: offset + start as u64,
                    text,
                });
            }
        }
        number += count_newlines(&block[counted..]);
    }
    Ok((errors, number))
}

impl Picks<'_> {
    fn choose(&mut self, log: &File, errors: &Errors, middle: &Range<u64>) -> io::Result<()> {
        let Errors {
            firsts,
            reports,
            mentions,
            repeated_reports,
            repeated_mentions,
        } = errors;
        for ranks in [
            &[firsts][..],
            &[reports, mentions, repeated_reports],
            &[repeated_mentions],
        ] {
            for error in ranks.iter().copied().flatten() {
                self.add(error.number, &error.text);
            }
            for error in ranks.iter().copied().flatten() {
                self.add_context(log, error, middle)?;
            }
        }
        Ok(())
    }

    /// Whether the line is now among the picks.
    fn add(&mut self, number: u64, text: &str) -> bool {
        if self.lines.contains_key(&number) {
            return true;
        }
        let adjoins =
            self.lines.contains_key(&(number - 1)) || self.lines.contains_key(&(number + 1));
        let price = (self.cost)(text) + (self.cost)("\n") + if adjoins { 0 } else { GAP };
        let Some(room) = self.room.checked_sub(price) else {
            return false;
        };
        self.room = room;
        self.lines.insert(number, text.to_owned());
        true
    }

    fn add_context(
        &mut self,
        log: &File,
        error: &ErrorLine,
        middle: &Range<u64>,
    ) -> io::Result<()> {
        if !self.lines.contains_key(&error.number) {
            return Ok(());
        }
        let after = text_of(
            log,
            error.offset..middle.end.min(error.offset + CONTEXT_BYTES),
        )?;
        let whole_lines = after
            .split_inclusive('\n')
            .skip(1)
            .map_while(|line| line.strip_suffix('\n'));
        self.add_run((error.number + 1..).zip(whole_lines.take(AFTER)));
        let before = text_of(
            log,
            middle.start.max(error.offset.saturating_sub(CONTEXT_BYTES))..error.offset,
        )?;
        let whole_lines = before.split_once('\n').unwrap_or_default().1.lines();
        self.add_run((1..error.number).rev().zip(whole_lines.rev().take(BEFORE)));
        Ok(())
    }

    fn add_run<'t>(&mut self, mut lines: impl Iterator<Item = (u64, &'t str)>) {
        lines.all(|(number, text)| self.add(number, text));
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use proptest::prelude::*;

    use super::*;

    fn digest_of(text: &str, budget: usize) -> Digest {
        let mut log = tempfile::tempfile().unwrap();
        log.write_all(text.as_bytes()).unwrap();
        digest(&log, budget, &str::len).unwrap()
    }

    #[test]
    fn a_repeated_complaint_does_not_crowd_out_the_error() {
        let noise: String = (0..5000).map(|n| format!("ERROR retry {n}\n")).collect();
        let text = digest_of(&format!("{noise}error: boom\n  --> a.rs:3\n{noise}"), 2000).text;
        assert!(text.contains("error: boom\n  --> a.rs:3\n"), "{text}");
    }

    #[test]
    fn a_long_list_of_failures_leaves_room_for_the_reason() {
        let failures: String = ('\u{100}'..'\u{500}')
            .map(|name| format!("test {name} ... FAILED\n"))
            .collect();
        let text = digest_of(
            &format!("{failures}thread panicked at a.rs:1:\nthe reason\n{failures}"),
            2000,
        )
        .text;
        assert!(text.contains("a.rs:1:\nthe reason\n"), "{text}");
    }

    #[test]
    fn one_endless_line_shows_both_ends() {
        let Digest { text, cut } = digest_of(&format!("start{}end", "é".repeat(400_000)), 1000);
        assert!(
            text.starts_with("starté") && text.ends_with("éend") && text.len() <= 1000,
            "{text}"
        );
        assert_eq!(cut, Some((1, 1)));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn lines_and_gaps_add_up_to_the_log(errors in prop::collection::vec(prop::bool::weighted(0.05), 1..600), budget in 400..3000usize) {
            let lines: Vec<_> = errors.iter().zip(1..).map(|(&bad, n)| format!("{n} {}", if bad { "error: é" } else { "é" })).collect();
            let text = digest_of(&(lines.join("\n") + "\n"), budget).text;
            prop_assert!(text.len() <= budget);
            let mut next = 1;
            for line in text.lines() {
                if line.starts_with('[') {
                    let numbers: Vec<usize> = line.split([' ', '-']).filter_map(|word| word.parse().ok()).collect();
                    prop_assert_eq!(numbers[0], next);
                    next = numbers[numbers.len() - 1];
                } else {
                    prop_assert_eq!(line, &lines[next - 1]);
                }
                next += 1;
            }
            prop_assert_eq!(next, lines.len() + 1);
        }
    }
}
