//! Carrying out a request: each reading of the pattern in turn, until one finds something.
//!
//! A reading is one way to understand the pattern, such as ripgrep's, GNU grep's or plain text.
//! An [`Attempt`] is a reading that has been compiled.

use std::fs::File;
use std::io::Read;
use std::time::Duration;

use super::builder::LineStyle;
use super::collect::GrepCollector;
use super::hit::GrepLayout;
use super::request::{GrepReport, GrepRequest, PathPlacement, StdinUse};
use super::results::GrepResults;
use crate::content::pipe::stays_silent;
use crate::error::{About, Result};
use crate::output::Output;
use crate::search::{SearchOutcome, StreamStart, Targets, choose_reading};
use crate::tools::Context;
use crate::tools::searching::{Attempt, Miss, report_outcome, resolve_targets};

/// How long a pipe may be silent before the caller is told what is being waited for.
const STDIN_PATIENCE: Duration = Duration::from_secs(1);

/// Searches stdin and then the files, and reports the results or why there are none.
pub fn run(request: &GrepRequest, cx: &Context, out: &mut Output) -> Result<()> {
    if request.null {
        out.for_program();
    }
    let stdin = match request.stdin {
        StdinUse::Named => Some(cx.stdin()?),
        StdinUse::IfPiped => cx.piped_stdin(),
        StdinUse::Never => None,
    };
    let targets = if stdin.is_some() && request.paths.is_empty() {
        Targets::default()
    } else {
        resolve_targets(cx, &request.paths, &request.area, out)
    };
    let is_stdin_unasked = request.stdin == StdinUse::IfPiped;
    if let Some(stdin) = &stdin
        && is_stdin_unasked
        && stays_silent(stdin, STDIN_PATIENCE)
    {
        out.note_now("waiting for stdin; to search the files instead, give . as the path");
    }

    let mut call = GrepCall::open(request, cx, &targets, out);
    let mut attempts = request.patterns.attempts.as_slice();
    let mut stdin_was_empty = false;
    if let Some(stdin) = stdin {
        let start = call.read_stdin_start(&stdin)?;
        let chosen = start.reading.unwrap_or(0);
        let bytes_read = call.search_stdin(stdin, &start, &attempts[chosen], out)?;
        stdin_was_empty = bytes_read == 0;
        attempts = &attempts[chosen..];
    }
    for attempt in attempts {
        call.search_files(attempt, out);
        if call.results.has_any() {
            break;
        }
    }
    let has_found = call.close(out);
    if is_stdin_unasked && stdin_was_empty {
        out.note("stdin was searched, and it was empty; to search the files, give . as the path");
    }
    match &request.patterns.invalid {
        Some(error) if !has_found => Err(error.clone()),
        _ => Ok(()),
    }
}

/// One call, from its first result to its last notice.
struct GrepCall<'a> {
    request: &'a GrepRequest,
    cx: &'a Context<'a>,
    targets: &'a Targets,
    collector: GrepCollector,
    results: GrepResults,
    /// The reading that was tried last.
    attempt: &'a Attempt,
    outcome: SearchOutcome,
}

impl<'a> GrepCall<'a> {
    fn open(
        request: &'a GrepRequest,
        cx: &'a Context,
        targets: &'a Targets,
        out: &mut Output,
    ) -> Self {
        let settings = out.settings();
        let placement = request.placement.unwrap_or(if settings.for_program {
            PathPlacement::OnEachLine
        } else {
            PathPlacement::AsHeadings
        });
        let mut with_context = false;
        if let GrepReport::Lines(options) = request.report {
            with_context = options.before > 0 || options.after > 0;
            if placement == PathPlacement::AsHeadings && !settings.for_program {
                out.for_reading();
            }
        }
        let layout = GrepLayout {
            paths: if targets.is_empty() {
                PathPlacement::Never
            } else {
                placement
            },
            numbers: request.numbers_lines,
            null: request.null,
            with_context,
        };
        let results = GrepResults::open(request, layout, out);
        let collector = GrepCollector {
            report: request.report,
            style: LineStyle {
                is_whole: settings.no_limit,
                has_color: settings.color,
            },
            page_is_full: results.full_signal(),
        };
        Self {
            request,
            cx,
            targets,
            collector,
            results,
            attempt: &request.patterns.attempts[0],
            outcome: SearchOutcome::default(),
        }
    }

    /// Reads as much of stdin as it takes to choose a reading.
    fn read_stdin_start(&self, stdin: &File) -> Result<StreamStart> {
        let attempts = &self.request.patterns.attempts;
        if attempts.len() == 1 {
            return Ok(StreamStart::default());
        }
        let patterns: Vec<_> = attempts.iter().map(|attempt| &attempt.pattern).collect();
        choose_reading(stdin, &patterns, self.request.area.encoding).about("stdin")
    }

    /// Searches the `start` that was read already, and the rest. Returns how many bytes that was.
    fn search_stdin(
        &mut self,
        stdin: File,
        start: &StreamStart,
        attempt: &Attempt,
        out: &mut Output,
    ) -> Result<u64> {
        // The limit is never reached. What is left of it tells how much was read.
        let mut stream = start.held.as_slice().chain(stdin).take(u64::MAX);
        let search = self.request.search(attempt);
        let walk = self.cx.walk(&self.request.area.walk);
        let outcome = search.run_on_stream(
            walk,
            &mut stream,
            start.lines_before,
            &self.collector,
            |finding| self.results.add(finding, out),
        );
        self.outcome = outcome.about("stdin")?;
        Ok(u64::MAX - stream.limit())
    }

    fn search_files(&mut self, attempt: &'a Attempt, out: &mut Output) {
        self.attempt = attempt;
        if self.targets.is_empty() {
            return;
        }
        let walk = self.cx.walk(&self.request.area.walk);
        let search = self.request.search(attempt);
        let outcome = search.run(walk, self.targets, &self.collector, |finding| {
            self.results.add(finding, out)
        });
        self.outcome.follow_with(outcome);
    }

    /// Ends the results with their notices, and says whether there were any.
    fn close(self, out: &mut Output) -> bool {
        let request = self.request;
        let has_found = self.results.has_any();
        self.results.close(out);
        if request.is_quiet {
            out.field("matched", has_found);
        }
        out.set_status(u8::from(!has_found));
        let missed = !has_found
            && !request.is_quiet
            && request.report != GrepReport::FilesWithout
            && !self.targets.is_empty();
        let search = request.search(self.attempt);
        if missed {
            let miss = Miss {
                request: &request.patterns,
                search,
                walk: self.cx.walk(&request.area.walk),
                targets: self.targets,
            };
            miss.explain(self.outcome, out);
        } else {
            report_outcome(self.outcome, search.only, false, out);
        }
        if has_found {
            if let Some(notice) = &self.attempt.notice {
                out.note(notice.clone());
            }
            if let Some(notice) = &request.unused_flag_notice {
                out.note(notice.clone());
            }
        }
        has_found
    }
}
