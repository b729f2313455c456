//! Which lines a digest leaves out because they repeat an error that it shows once.

use std::collections::{HashMap, HashSet};

use super::error_lines::ErrorSign;
use super::lines::LogLine;
use super::ranking::LoggedError;

/// The numbers of the lines among `candidates` that are folded errors, with their tracebacks and details.
pub fn folded_lines<'a>(
    errors: &[LoggedError],
    candidates: impl Iterator<Item = &'a LogLine>,
) -> HashSet<u64> {
    let texts: HashMap<u64, &str> = candidates
        .map(|line| (line.start.line, &*line.text))
        .collect();
    let shown_errors: HashSet<u64> = errors
        .iter()
        .filter(|error| !error.is_folded())
        .map(|error| error.start.line)
        .collect();
    let mut folded = HashSet::new();
    for error in errors.iter().filter(|error| error.is_folded()) {
        let own = error.start.line;
        // Where the error is only a part of a long line, folding that would hide far more.
        let is_whole_line = texts
            .get(&own)
            .is_some_and(|line| line.trim_end() == error.text.trim_end());
        if !is_whole_line || !folded.insert(own) {
            continue;
        }
        if let ErrorSign::AfterTraceback(lines) = error.sign {
            folded.extend(own.saturating_sub(lines)..own);
        }
        let mut next = own + 1;
        while let Some(line) = texts.get(&next)
            && is_detail_of(&error.text, line)
            && !shown_errors.contains(&next)
        {
            folded.insert(next);
            next += 1;
        }
    }
    folded
}

/// Whether `line` goes on with the report `error`: it is blank, indented further, or source code such as `12 | x`.
fn is_detail_of(error: &str, line: &str) -> bool {
    let indentation = |text: &str| text.len() - text.trim_start().len();
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    line.trim().is_empty()
        || indentation(line) > indentation(error)
        || after_number.starts_with(" |")
}
