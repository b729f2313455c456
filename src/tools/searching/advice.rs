//! What a search left out, and why it may have found nothing.

use std::fmt::Display;
use std::io;
use std::ops::ControlFlow::{Break, Continue};

use encoding_rs::UTF_8;

use super::patterns::PatternRequest;
use crate::content::document::binary_kind;
use crate::content::text::not_valid;
use crate::name::Name;
use crate::output::Output;
use crate::phrase;
use crate::phrase::{Phrase, arg, counted, flag, shell_word, some_of};
use crate::search::{
    Case, Collector, Dialect, Emit, Only, ScanOptions, Search, SearchOutcome, SearchedFile,
    Targets, Walk,
};
use crate::tools::report_gaps;
use crate::workspace::Kind;

/// The bytes that are searched again after a miss. More would double its cost.
const RETRIED_BYTES: u64 = 64 << 20;

/// Opening a file costs about as much as searching so many bytes of it.
const OPENING_COST: u64 = 4096;

/// How many files a notice names.
pub const MOST_NAMED: usize = 3;

/// Says what a search with the conditions `only` left out. If it `missed`, that includes what was
/// left out by rule.
pub fn report_outcome(outcome: SearchOutcome, only: Only, missed: bool, out: &mut Output) {
    report_gaps(outcome.gaps, missed, out);
    for error in outcome.failures {
        out.fail(error);
    }
    if outcome.more_failures > 0 {
        out.note(format!(
            "{} could not be read",
            counted(outcome.more_failures, "more document")
        ));
    }
    let condition = flag(if only.definitions { "defs" } else { "code" });
    if missed && outcome.dropped_matches {
        let none = if only.definitions {
            "a definition"
        } else {
            "in code"
        };
        let problem = format!("there are matches, but none is {none}; search without ");
        out.note(phrase![problem, condition.clone()]);
    }
    if !outcome.unparsed.is_empty() {
        let count = counted(outcome.unparsed.len(), "file");
        let names = first_of(&outcome.unparsed);
        out.note(if only.needs_grammar() {
            phrase![
                condition,
                format!(" left out matches in {count} with no grammar: {names}")
            ]
        } else {
            format!("too large or too deeply nested to tell definitions in: {names}").into()
        });
    }
    if !missed || outcome.dropped_matches {
        return;
    }
    if !outcome.skipped_documents.is_empty() {
        let count = counted(outcome.skipped_documents.len(), "packed file");
        let names = first_of(&outcome.skipped_documents);
        out.note(phrase![
            format!("{count} not searched: {names}; "),
            flag("search_zip"),
            " (-z) looks inside"
        ]);
    }
    if outcome.skipped_binaries {
        out.note(phrase![
            "binary files were skipped; grep's ",
            flag("text"),
            " searches them"
        ]);
    }
}

/// `a, b, c and 4 more`
pub fn first_of(all: impl IntoIterator<Item: Display>) -> String {
    let mut all = all.into_iter();
    let first = all.by_ref().take(MOST_NAMED).map(|each| each.to_string());
    let first: Vec<String> = first.collect();
    some_of(&first, first.len() + all.count())
}

/// Says that these secret `files` match.
pub fn withheld_notice(files: &str) -> String {
    format!("text withheld in secret files: {files}; name such a file to see it")
}

/// A search that found nothing in any reading.
pub struct Miss<'a> {
    pub request: &'a PatternRequest,
    /// As it was last tried.
    pub search: Search<'a>,
    pub walk: Walk<'a>,
    pub targets: &'a Targets,
}

impl Miss<'_> {
    /// Says so, with what was left out and the likely causes.
    pub fn explain(&self, outcome: SearchOutcome, out: &mut Output) {
        out.note("no matches");
        let is_explained = outcome.dropped_matches;
        let is_slow = outcome.unpacked_files;
        report_outcome(outcome, self.search.only, true, out);
        if is_explained {
            return;
        }
        if let Some(notice) = self.slip_in_pattern() {
            out.note(notice);
        }
        if let Some(notice) = self.second_search(is_slow) {
            out.note(notice);
        }
    }

    /// A slip of habit that shows in the pattern itself.
    fn slip_in_pattern(&self) -> Option<Phrase> {
        let pattern = self.request.typed.first()?;
        if let Some(regex) = pattern.strip_prefix("re:") {
            let regex = shell_word(regex);
            return Some(
                format!("every pattern is a regex, with no re: before it: try {regex}").into(),
            );
        }
        if self.request.dialect == Some(Dialect::Extended) && pattern.contains(r"\|") {
            let plain = shell_word(&pattern.replace(r"\|", "|"));
            return Some(format!(r"\| is the character itself; for 'or', try {plain}").into());
        }
        // GNU's reading has taken the other operators as text.
        let was_retried = self.request.attempts.len() > 1;
        let operators: &[char] = if was_retried {
            &['[']
        } else {
            &['(', '[', '$', '+', '?']
        };
        let was_text =
            self.request.dialect == Some(Dialect::Fixed) || self.request.invalid.is_some();
        if was_text || pattern.contains('\\') || !pattern.contains(operators) {
            return None;
        }
        Some(phrase![
            "the pattern was read as a regex; for the text as it is, add ",
            flag("fixed_strings")
        ])
    }

    /// Searches again, for a match in another letter case and for text in another encoding. Where that
    /// `is_slow`, it only says what might be the cause.
    fn second_search(&self, is_slow: bool) -> Option<Phrase> {
        let Search { pattern, scan, .. } = self.search;
        let typed = &self.request.typed;
        let has = |test: fn(char) -> bool| typed.iter().any(|pattern| pattern.contains(test));
        let only_files = self
            .targets
            .starts()
            .iter()
            .all(|(_, meta)| meta.kind == Kind::File);
        let minds_case = pattern.options.case != Case::Insensitive && has(char::is_alphabetic);
        let minds_encoding = scan.encoding.is_none() && (has(|c| !c.is_ascii()) || only_files);
        if scan.invert || self.search.max_count == Some(0) || !(minds_case || minds_encoding) {
            return None;
        }

        let mut unchecked = None;
        if minds_case {
            unchecked = Some(phrase![
                "letter case counts, unless you add ",
                flag("ignore_case")
            ]);
        }
        if is_slow {
            return unchecked;
        }

        let attempts = self.request.attempts.iter();
        let regexes: Vec<String> = attempts
            .flat_map(|each| each.pattern.regexes.clone())
            .collect();
        let any_case = pattern.in_any_case(&regexes).ok()?;
        let search = Search {
            pattern: &any_case,
            scan: ScanOptions {
                encoding: scan.encoding,
                max_bytes: Some(RETRIED_BYTES),
                ..ScanOptions::default()
            },
            binaries: false,
            uses_index: false,
            ..self.search
        };

        let mut advice = None;
        let mut cost = 0;
        search.run(
            self.walk,
            self.targets,
            &CauseFinder { minds_encoding },
            |(scanned, cause)| {
                cost += scanned + OPENING_COST;
                advice = cause;
                if advice.is_some() || cost > RETRIED_BYTES {
                    Break(())
                } else {
                    Continue(())
                }
            },
        );
        if advice.is_none() && cost > RETRIED_BYTES {
            return unchecked;
        }
        advice
    }
}

/// Looks in one file for the cause of a miss.
struct CauseFinder {
    minds_encoding: bool,
}

impl Collector for CauseFinder {
    /// The bytes scanned, and what there is to say.
    type Item = (u64, Option<Phrase>);

    fn wants_misses(&self) -> bool {
        true
    }

    fn collect(&self, file: SearchedFile, emit: Emit<Self::Item>) -> io::Result<()> {
        let path = Name(file.subject.shown);
        if file.is_binary() {
            let cause = match binary_kind(file.facts().start()) {
                Some(kind) => {
                    format!("{path} is {kind}, of which only the bytes were searched").into()
                }
                None => phrase![
                    format!("{path} is binary; if it is UTF-16 text, add "),
                    arg("encoding", "utf-16le")
                ],
            };
            let _ = emit((0, Some(cause)), 0);
            return Ok(());
        }
        let mut cause = None;
        if self.minds_encoding && file.is_malformed() {
            cause = Some(not_valid(path, UTF_8));
        }
        let known = file.bytes_read();
        let scanned = file.lines(|line| {
            if !line.is_match {
                return Continue(());
            }
            let problem = format!("{path} matches in another letter case; add ");
            cause = Some(phrase![problem, flag("ignore_case")]);
            Break(())
        })?;
        let _ = emit((scanned.max(known), cause), 0);
        Ok(())
    }
}
