//! Why a search may have found nothing.

use std::io;
use std::ops::ControlFlow::{Break, Continue};

use encoding_rs::UTF_8;

use crate::content::text::not_valid;
use crate::phrase;
use crate::phrase::{Phrase, arg, flag, shell_word};
use crate::search::{
    Case, Entry, Origin, Pattern, PatternOptions, ScanOptions, Scanned, Scanner, Sink, Start,
    Visitor, Walk,
};
use crate::workspace::Kind;

/// The bytes that are searched again. More would double the cost of a miss.
const RETRIED_BYTES: u64 = 64 << 20;

/// Slips of habit that show in the pattern itself.
pub fn about_pattern(patterns: &[String], options: PatternOptions) -> Option<Phrase> {
    let pattern = patterns.first()?;
    if let Some(regex) = pattern.strip_prefix("re:") {
        Some(
            format!(
                "every pattern is a regex, with no re: before it: try {}",
                shell_word(regex)
            )
            .into(),
        )
    } else if options.fixed {
        None
    } else if pattern.contains(r"\|") {
        let plain = pattern.replace(r"\|", "|");
        Some(
            format!(
                r"\| is the character itself; for 'or', try {}",
                shell_word(&plain)
            )
            .into(),
        )
    } else if pattern.contains(['(', '[', '$', '+', '?']) && !pattern.contains('\\') {
        Some(phrase![
            "the pattern was read as a regex; for the text as it is, add ",
            flag("fixed_strings")
        ])
    } else {
        None
    }
}

/// Searches again, for a match in another letter case and for text in another encoding.
pub fn from_retry(
    walk: Walk,
    starts: &[Start],
    pattern: &Pattern,
    scan: ScanOptions,
) -> Option<Phrase> {
    let has = |test: fn(char) -> bool| pattern.regexes.iter().any(|regex| regex.contains(test));
    let minds_case = pattern.options.case != Case::Insensitive && has(char::is_alphabetic);
    let minds_encoding = scan.encoding.is_none()
        && (has(|c| !c.is_ascii()) || starts.iter().all(|(_, meta)| meta.kind == Kind::File));
    if scan.invert || scan.max_count == Some(0) || !(minds_case || minds_encoding) {
        return None;
    }
    let any_case = PatternOptions {
        case: Case::Insensitive,
        fixed: false,
        ..pattern.options
    };
    let pattern = Pattern::new(&pattern.regexes, any_case).ok()?;
    let scan = ScanOptions {
        encoding: scan.encoding,
        checks_utf8: minds_encoding,
        ..ScanOptions::default()
    };
    let (mut advice, mut bytes) = (None, 0);
    walk.run(starts, &Retry { pattern, scan }, |(size, finding)| {
        // Opening a file costs about as much as searching a few pages of it.
        bytes += size + 4096;
        let gives_up = || phrase!["letter case counts, unless you add ", flag("ignore_case")];
        advice = finding.or_else(|| (bytes > RETRIED_BYTES && minds_case).then(gives_up));
        if advice.is_some() || bytes > RETRIED_BYTES {
            Break(())
        } else {
            Continue(())
        }
    });
    advice
}

struct Retry {
    pattern: Pattern,
    scan: ScanOptions,
}

impl Visitor for Retry {
    /// A file's size, and what there is to say about it.
    type Item = (u64, Option<Phrase>);
    type Scratch = Scanner;
    const BATCH: usize = 32;

    fn scratch(&self) -> Scanner {
        Scanner::new(&self.pattern, self.scan)
    }

    fn visit(
        &self,
        scanner: &mut Scanner,
        entry: &Entry,
        sink: &mut Sink<Self::Item>,
    ) -> io::Result<()> {
        if entry.kind == Kind::File {
            let (mut file, mut finding) = (io::Read::take(entry.open()?, RETRIED_BYTES), None);
            let scanned = scanner.scan(&mut file, entry.file_name(), Origin::Walked, |_, _| {
                finding = Some(phrase![
                    format!("{} matches in another letter case; add ", entry.path()),
                    flag("ignore_case")
                ]);
                Break(())
            })?;
            let finding = finding.or_else(|| match scanned {
                Scanned::Malformed => Some(not_valid(entry.path(), UTF_8)),
                Scanned::Skipped if entry.is_named() => Some(phrase![
                    format!("{} is binary; if it is UTF-16 text, add ", entry.path()),
                    arg("encoding", "utf-16le")
                ]),
                _ => None,
            });
            let _ = sink.emit((RETRIED_BYTES - file.limit(), finding), 0);
        }
        Ok(())
    }
}
