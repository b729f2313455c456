//! Why a search may have found nothing.

use std::io;
use std::ops::ControlFlow::{Break, Continue};

use crate::output::Name;
use crate::phrase;
use crate::phrase::{Phrase, flag, shell_word};
use crate::search::{Case, Entry, Origin, Pattern, PatternOptions, ScanOptions, Scanner, Sink, Visitor, Walk};
use crate::workspace::{Kind, Meta, Place};

/// The bytes that are searched again in another letter case. More would double the cost of a miss.
const RETRIED_BYTES: u64 = 48 << 20;

/// Slips of habit that show in the pattern itself.
pub fn about_pattern(patterns: &[String], options: PatternOptions) -> Option<Phrase> {
    let pattern = patterns.first()?;
    if let Some(regex) = pattern.strip_prefix("re:") {
        Some(format!("every pattern is a regex, with no re: before it: try {}", shell_word(regex)).into())
    } else if options.fixed {
        None
    } else if pattern.contains(r"\|") {
        let plain = pattern.replace(r"\|", "|");
        Some(format!(r"\| is the character itself; for 'or', try {}", shell_word(&plain)).into())
    } else if pattern.contains(['(', '[', '$', '+', '?', '*']) && !pattern.contains('\\') {
        Some(phrase!["the pattern was read as a regex; for the text as it is, add ", flag("fixed_strings")])
    } else {
        None
    }
}

/// Looks for a match in another letter case.
pub fn about_case(walk: Walk, starts: &[(Place, Meta)], pattern: &Pattern, scan: ScanOptions) -> Option<Phrase> {
    let has_letters = pattern.regexes.iter().any(|regex| regex.contains(char::is_alphabetic));
    if pattern.options.case == Case::Insensitive || scan.invert || !has_letters || starts.is_empty() {
        return None;
    }
    let pattern =
        Pattern::new(&pattern.regexes, PatternOptions { case: Case::Insensitive, fixed: false, ..pattern.options })
            .ok()?;
    let scan = ScanOptions { encoding: scan.encoding, ..ScanOptions::default() };
    let (mut advice, mut bytes) = (None, 0);
    walk.run(starts, &Retry { pattern, scan }, |(size, matched)| {
        // Opening a file costs about as much as searching a few pages of it.
        bytes += size + 8192;
        advice = match matched {
            Some(path) => Some(phrase![format!("{path} matches in another letter case; add "), flag("ignore_case")]),
            None => {
                (bytes > RETRIED_BYTES).then(|| phrase!["letter case counts, unless you add ", flag("ignore_case")])
            }
        };
        if advice.is_some() { Break(()) } else { Continue(()) }
    });
    advice
}

struct Retry {
    pattern: Pattern,
    scan: ScanOptions,
}

impl Visitor for Retry {
    /// A file's size, and its path if it matches.
    type Item = (u64, Option<String>);
    type Scratch = Scanner;
    const BATCH: usize = 32;

    fn scratch(&self) -> Scanner {
        Scanner::new(&self.pattern, self.scan)
    }

    fn visit(&self, scanner: &mut Scanner, entry: &Entry, sink: &mut Sink<Self::Item>) -> io::Result<()> {
        if entry.kind == Kind::File {
            let (mut file, mut matched) = (io::Read::take(entry.open()?, RETRIED_BYTES), None);
            scanner.scan(&mut file, entry.file_name(), Origin::Walked, |_, _| {
                matched = Some(Name(entry.shown).to_string());
                Break(())
            })?;
            let _ = sink.emit((RETRIED_BYTES - file.limit(), matched), 0);
        }
        Ok(())
    }
}
