//! Gathers the errors of a log, counts the like ones, and orders the rest by how much they tell.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io;

use super::error_lines::{ErrorScanner, ErrorSign};
use super::forms::{FormLearner, LineForm, SteadyNumbers};
use super::lines::{LogLine, LogPosition, lines_near};

/// Errors of one form are shown once, with their count, if there are more than this.
const MOST_REPEATS: u64 = 20;
/// No more errors than this are kept, besides those that the start and the end of a digest may show.
const MOST_ERRORS: usize = 20_000;
/// How many errors get their context before further errors get a place.
const EXPLAINED_FIRST: usize = 8;
/// The lines shown above and below an error: its place and cause are often on the next ones.
const LINES_ABOVE: u64 = 2;
const LINES_BELOW: u64 = 6;

/// An error line, and how it stands among its like.
pub struct LoggedError {
    pub start: LogPosition,
    pub text: String,
    pub sign: ErrorSign,
    form: LineForm,
    /// Whether an earlier line has its form.
    is_repeat: bool,
    /// How many lines have its form.
    count: u64,
}

impl LoggedError {
    /// Whether its form is so common that only the first line of it is shown.
    fn is_common(&self) -> bool {
        self.count > MOST_REPEATS
    }

    /// Whether it is left out, because the first line of its common form stands for it.
    pub fn is_folded(&self) -> bool {
        self.is_common() && self.is_repeat
    }

    /// What follows the line in a digest, if it stands for others.
    pub fn count_mark(&self) -> Option<String> {
        if !self.is_common() || self.is_repeat {
            return None;
        }
        Some(format!(
            " [one of {} like it; … stands for others]",
            self.count
        ))
    }

    /// The lines round it, most telling first.
    fn context(&self, log: &File) -> io::Result<Vec<LogLine>> {
        let (above, below) = match self.sign {
            ErrorSign::AfterTraceback(lines) => (lines.min(LINES_BELOW), LINES_ABOVE),
            _ => (LINES_ABOVE, LINES_BELOW),
        };
        let own = self.start.line;
        let mut lines = lines_near(log, self.start, own.saturating_sub(above)..own + below + 1)?;
        lines.retain(|line| line.start.line != own);
        lines.sort_by_key(|line| line.start.line.abs_diff(own));
        Ok(lines)
    }
}

/// Gathers the errors of a log, block by block.
pub struct ErrorCollector {
    scanner: ErrorScanner,
    learner: FormLearner,
    numbers: SteadyNumbers,
    counts: HashMap<LineForm, u64>,
    errors: Vec<LoggedError>,
}

impl ErrorCollector {
    pub fn new() -> Self {
        Self {
            scanner: ErrorScanner::thorough(),
            learner: FormLearner::default(),
            numbers: SteadyNumbers::default(),
            counts: HashMap::new(),
            errors: Vec::new(),
        }
    }

    /// Counts the errors of the block at `position`, and keeps the first few of each form, or all.
    pub fn add_block(&mut self, block: &[u8], mut position: LogPosition, keep_all: bool) {
        let mut passed = 0;
        for error in self.scanner.scan(block) {
            if self.counts.len() >= MOST_ERRORS && !keep_all {
                return;
            }
            position = position.after(&block[passed..error.start]);
            passed = error.start;
            let mut form = self.learner.form_of(&error.text);
            let earlier = self.counts.get(&form).copied().unwrap_or(0);
            if self.numbers.observe(&error.text, form, earlier) {
                form = LineForm::exactly(&error.text);
            }
            let count = self.counts.entry(form).or_default();
            *count += 1;
            let may_be_shown = *count <= MOST_REPEATS && self.errors.len() < MOST_ERRORS;
            if *count == 1 || may_be_shown || keep_all {
                self.errors.push(LoggedError {
                    start: position,
                    text: error.text,
                    sign: error.sign,
                    form,
                    is_repeat: false,
                    count: 0,
                });
            }
        }
    }

    /// The errors that were kept, in order, each with the count of its form.
    pub fn finish(mut self) -> Vec<LoggedError> {
        // Early lines got their forms before it was known which words vary. Forms now join.
        let mut totals: HashMap<LineForm, u64> = HashMap::new();
        let mut joined = HashMap::new();
        for error in &mut self.errors {
            let early_form = error.form;
            if early_form != LineForm::exactly(&error.text) {
                let final_form = || self.learner.form_of(&error.text);
                error.form = *joined.entry(early_form).or_insert_with(final_form);
            }
            error.is_repeat = totals.contains_key(&error.form);
            *totals.entry(error.form).or_default() += self.counts.remove(&early_form).unwrap_or(0);
        }
        for error in &mut self.errors {
            error.count = totals[&error.form];
        }
        self.errors
    }
}

/// The groups in which errors get their place in a digest, in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ErrorRank {
    /// So that a long list of failed tests leaves room for the reason.
    FirstWithItsMarker,
    Report,
    Mention,
    RepeatedReport,
    RepeatedMention,
}

/// The lines of `errors` and their context, most telling first, up to about `enough` bytes.
pub fn rank(log: &File, errors: &[LoggedError], enough: usize) -> io::Result<Vec<LogLine>> {
    let mut markers = HashSet::new();
    let mut ranked = Vec::new();
    for error in errors {
        let rank = match (error.sign, error.is_repeat) {
            _ if error.is_folded() => continue,
            (ErrorSign::Mention, true) => ErrorRank::RepeatedMention,
            (ErrorSign::Mention, false) => ErrorRank::Mention,
            (_, true) => ErrorRank::RepeatedReport,
            (sign, false) if markers.len() < EXPLAINED_FIRST && !markers.contains(&sign) => {
                markers.insert(sign);
                ErrorRank::FirstWithItsMarker
            }
            (_, false) => ErrorRank::Report,
        };
        ranked.push((rank, error));
    }
    ranked.sort_by_key(|&(rank, _)| rank);

    // Each round adds its error lines, and then their context.
    let rounds = [
        ErrorRank::FirstWithItsMarker..=ErrorRank::FirstWithItsMarker,
        ErrorRank::Report..=ErrorRank::RepeatedReport,
        ErrorRank::RepeatedMention..=ErrorRank::RepeatedMention,
    ];
    let mut lines = Vec::new();
    let mut bytes = 0;
    for ranks in rounds {
        let round = ranked.iter().filter(|(rank, _)| ranks.contains(rank));
        for (_, error) in round.clone() {
            bytes += error.text.len();
            lines.push(LogLine {
                start: error.start,
                text: format!("{}\n", error.text),
            });
        }
        for (_, error) in round {
            if bytes >= enough {
                break;
            }
            for line in error.context(log)? {
                bytes += line.text.len();
                lines.push(line);
            }
        }
    }
    Ok(lines)
}
