//! `at job wait`.

use std::time::{Duration, Instant};

use bstr::ByteSlice;
use regex::bytes::{Regex, RegexBuilder};

use super::live::next_cancel_check;
use super::reply::show_jobs;
use super::summary::JobSummary;
use crate::error::{About, Code, Result};
use crate::name::Name;
use crate::output::Output;
use crate::process::log::LogFollower;
use crate::process::{Job, JobStatus, JobWatcher, TIMEOUT_STATUS};
use crate::tools::context::Context;

/// How much of a matching line is quoted on either side of the match's start, in bytes.
const QUOTED_BYTES: usize = 200;
/// In a log of more bytes than this, a reader could not find the matching line at a glance.
const SHORT_LOG: u64 = 2000;

/// Waits until `jobs` have ended or the output of one matches `until`, and replies as `run` does.
pub fn wait(
    jobs: &[Job],
    until: Option<&str>,
    timeout: Duration,
    cx: &Context,
    out: &mut Output,
) -> Result<()> {
    let pattern = until.map(compile).transpose()?;
    let matching_line = sleep_until(jobs, pattern.as_ref(), Instant::now() + timeout, cx)?;
    let mut summaries: Vec<_> = jobs.iter().map(JobSummary::now).collect();
    if matching_line.is_none() {
        let mut statuses = summaries.iter().map(JobSummary::exit_status);
        let status_of_success = u8::from(until.is_some());
        out.set_status(
            statuses
                .find(|&status| status != 0)
                .unwrap_or(status_of_success),
        );
        for summary in &mut summaries {
            report_unfinished(summary, out);
        }
    }
    if let Some(until) = until {
        out.field("matched", matching_line.is_some());
        out.field("matching_line", &matching_line);
        let is_long = |job: &Job| job.log.metadata().is_ok_and(|log| log.len() > SHORT_LOG);
        match matching_line {
            None => out.note(format!("no output matched {until}")),
            Some(line) if !out.is_json() && jobs.iter().any(is_long) => {
                out.note(format!("matched: {line}"));
            }
            Some(_) => {}
        }
    }
    show_jobs(&summaries, cx, out)
}

/// Says so if the wait has not brought the job's end: because it is lost, or still runs.
fn report_unfinished(summary: &mut JobSummary, out: &mut Output) {
    if let Err(error) = summary.require_known() {
        out.fail(error);
    }
    if matches!(summary.status, JobStatus::Running) {
        summary.wait_timed_out = true;
        out.set_status(TIMEOUT_STATUS);
        out.note(format!("the wait for job {} timed out", summary.job.id));
    }
}

fn compile(pattern: &str) -> Result<Regex> {
    let compiled = RegexBuilder::new(pattern)
        .multi_line(true)
        .crlf(true)
        .build();
    compiled.map_err(|cause| {
        let hint = format!("as plain text, it is written {}", regex::escape(pattern));
        Code::InvalidPattern.error(cause.to_string()).hint(hint)
    })
}

/// Sleeps until all of `jobs` have ended, or the output of one matches, whose line it returns.
fn sleep_until(
    jobs: &[Job],
    pattern: Option<&Regex>,
    deadline: Instant,
    cx: &Context,
) -> Result<Option<String>> {
    let watcher = match pattern {
        Some(_) => JobWatcher::of_output(jobs),
        None => JobWatcher::of_endings(jobs),
    };
    let mut followers: Vec<_> = jobs.iter().map(|_| LogFollower::default()).collect();
    loop {
        // The logs are read second, so that nothing printed before the end is missed.
        let more_may_come = match pattern {
            // What a command left running may yet print the match.
            Some(_) => jobs.iter().any(Job::is_alive),
            None => jobs
                .iter()
                .any(|job| matches!(job.status(), JobStatus::Running)),
        };
        if let Some(pattern) = pattern {
            for (job, follower) in jobs.iter().zip(&mut followers) {
                if let Some(line) = search_new_output(job, follower, pattern)? {
                    return Ok(Some(line));
                }
            }
        }
        if !more_may_come || cx.is_cancelled() || deadline <= Instant::now() {
            return Ok(None);
        }
        let next_check = next_cancel_check(cx).unwrap_or(deadline);
        watcher.sleep(Some(deadline.min(next_check)));
    }
}

/// The first line that matches in what `job` has printed since the last look.
fn search_new_output(
    job: &Job,
    follower: &mut LogFollower,
    pattern: &Regex,
) -> Result<Option<String>> {
    let mut line = None;
    let read = follower.advance(&job.log, |new| {
        if line.is_none() {
            line = matching_line(pattern, new.text);
        }
    });
    read.about(Name::of(&job.log_path))?;
    Ok(line)
}

/// The first match in `text`, with what is near it on its line.
fn matching_line(pattern: &Regex, text: &[u8]) -> Option<String> {
    let found = pattern.find(text)?.start();
    let line_start = text[..found]
        .rfind_byte(b'\n')
        .map_or(0, |newline| newline + 1);
    let start = line_start.max(found.saturating_sub(QUOTED_BYTES));
    let near = &text[start..text.len().min(found + QUOTED_BYTES)];
    let line = near.lines().next().unwrap_or_default();
    Some(line.to_str_lossy().into_owned())
}
