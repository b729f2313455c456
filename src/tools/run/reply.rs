//! The reply about one or more commands: how they stand, and what they printed.

use serde::Serialize;

use super::summary::JobSummary;
use crate::error::{About, Result};
use crate::name::Name;
use crate::output::{Output, Render, Text, style};
use crate::process::Job;
use crate::process::log::{LogBlocks, LogDigest, whole_text, without_frames};
use crate::tools::context::Context;
use crate::units;

/// A job, and as much of its output as the reply has room for.
#[derive(Serialize)]
pub struct JobResult<'a> {
    #[serde(flatten)]
    summary: &'a JobSummary<'a>,
    output: String,
    /// It is one of several, so its text opens with its id and status.
    #[serde(skip)]
    has_heading: bool,
    /// More text follows, which must start a line of its own.
    #[serde(skip)]
    ends_line: bool,
}

impl Render for JobResult<'_> {
    fn render(&self, text: &mut Text) {
        if self.has_heading {
            let heading = format!("job {}: {}", self.summary.job.id, self.summary.in_words());
            text.styled(style::STRONG, heading).newline();
        }
        text.content(&self.output);
        if self.ends_line && !self.output.is_empty() && !self.output.ends_with('\n') {
            text.newline();
        }
    }
}

impl<'a> JobResult<'a> {
    /// The result of a job that a reply is about alone.
    pub fn fitted(summary: &'a JobSummary<'a>, out: &mut Output) -> Result<Self> {
        Self::fit(summary, false, out)
    }

    /// The result with all of the output if that fits, and otherwise with a digest and a notice.
    fn fit(summary: &'a JobSummary<'a>, has_heading: bool, out: &mut Output) -> Result<Self> {
        let log = &summary.job.log;
        let path = Name::of(&summary.job.log_path);
        if let Some(output) = whole_text(log, out.room()).about(path)? {
            let whole = Self::new(summary, output, has_heading);
            // Without output there is nothing for a digest to leave out.
            if out.fits(&whole) || whole.output.is_empty() {
                return Ok(whole);
            }
        }
        let digest = LogDigest::read(log, out.room()).about(path)?;
        out.cut(format!(
            "start, errors and end of {} lines; read or grep the whole in {path}",
            digest.line_count()
        ));
        let of_size = |size| Self {
            ends_line: true,
            ..Self::new(summary, digest.quote(size), has_heading)
        };
        Ok(of_size(out.most_that_fit(out.room(), of_size)))
    }

    fn new(summary: &'a JobSummary<'a>, mut output: String, has_heading: bool) -> Self {
        let mut has_notice = summary.exit_status() != 0;
        if let Some(ended) = summary.termination() {
            has_notice |= ended.lingering || ended.losses.binary || ended.losses.doubtful_frames;
            if !ended.losses.unsaved.is_empty() {
                output.extend(["\n[output lost]\n", &ended.losses.unsaved]);
            }
        }
        Self {
            summary,
            output,
            has_heading,
            ends_line: has_heading || has_notice,
        }
    }
}

/// Replies with the status and the output of some jobs.
pub fn show_jobs(summaries: &[JobSummary], cx: &Context, out: &mut Output) -> Result<()> {
    for summary in summaries {
        note_losses(summary, out);
    }
    let [summary] = summaries else {
        return show_several(summaries, out);
    };
    note_status(summary, cx, out);
    if out.settings().budget.is_none() && !out.is_json() {
        return stream_log(summary.job, out);
    }
    let result = JobResult::fitted(summary, out)?;
    out.record(&result);
    Ok(())
}

fn show_several(summaries: &[JobSummary], out: &mut Output) -> Result<()> {
    out.list("jobs");
    let show = |summary: &JobSummary, out: &mut Output| {
        let result = JobResult::fit(summary, true, out)?;
        Ok(out.push(&result))
    };
    let outcomes: Vec<Result<bool>> = out.share(summaries, |_| true, show);
    let mut left_out = Vec::new();
    for (summary, was_shown) in summaries.iter().zip(outcomes) {
        if !was_shown? {
            left_out.push(summary.job.id.to_string());
        }
    }
    if !left_out.is_empty() {
        out.cut(format!(
            "these jobs did not fit: {}; ask for them apart",
            left_out.join(", ")
        ));
    }
    Ok(())
}

/// Passes on a whole log without holding it in memory.
fn stream_log(job: &Job, out: &mut Output) -> Result<()> {
    let path = Name::of(&job.log_path);
    let length = job.log.metadata().about(path)?.len();
    let mut blocks = LogBlocks::new(&job.log, 0..length);
    while !out.is_closed()
        && let Some((_, block)) = blocks.read().about(path)?
    {
        out.text(|text| {
            text.content(without_frames(block));
        });
    }
    Ok(())
}

/// Says how the job stands, unless the caller knows: a shell takes silence for success, and JSON has fields.
pub fn note_status(summary: &JobSummary, cx: &Context, out: &mut Output) {
    if !out.is_json() && (summary.exit_status() != 0 || !cx.is_command_line()) {
        out.note(summary.in_words());
    }
}

/// Says what the output itself cannot.
pub fn note_losses(summary: &JobSummary, out: &mut Output) {
    out.for_reading();
    let Some(ended) = summary.termination() else {
        return;
    };
    let id = summary.job.id;
    if ended.lingering {
        out.note(format!(
            "it left processes running; `job log {id}` shows their output, `job kill {id}` ends them"
        ));
    }
    if ended.losses.binary {
        out.note("some output was binary or not UTF-8, and shows as \u{fffd}; redirect it to a file to keep it");
    }
    if ended.losses.doubtful_frames {
        let log = Name::of(&summary.job.log_path);
        out.note(format!("lines that were written over are only in {log}"));
    }
    if ended.losses.dropped > 0 {
        out.omit(format!(
            "the log is capped: {} from its middle is gone, but for error lines",
            units::size(ended.losses.dropped)
        ));
    }
    if let Some(cause) = &ended.losses.failure {
        out.omit(format!(
            "the log could not be written to its end, so output is missing: {cause}"
        ));
    }
}
