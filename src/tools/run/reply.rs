//! The reply about one or more commands: how they stand, and what they printed.

use std::time::Duration;

use serde::Serialize;

use crate::error::{About, Code, Result};
use crate::output::{Name, Output, Render, Text, fair_shares, style, units};
use crate::process::{Blocks, Digest, Ending, Job, Status, digest};
use crate::tools::Context;

/// What a reply takes for each job, besides its output and the path of its log.
const OVERHEAD: usize = 250;
pub(super) const TIMED_OUT: u8 = 124;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shown {
    NotYet,
    /// The output was passed on as it came.
    Already,
}

/// A job at one moment.
#[derive(Serialize)]
pub(super) struct Standing<'a> {
    #[serde(skip)]
    pub job: &'a Job,
    #[serde(skip)]
    pub ending: Option<Ending>,
    id: u64,
    status: &'static str,
    exit_code: Option<i32>,
    signal: Option<i32>,
    pub timed_out: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    summary: Option<&'a str>,
    log: Name<'a>,
}

#[derive(Serialize)]
struct Answer<'a> {
    #[serde(flatten)]
    standing: &'a Standing<'a>,
    output: String,
    #[serde(skip)]
    headed: bool,
}

impl<'a> Standing<'a> {
    pub fn of(job: &'a Job, status: Status) -> Self {
        let (status, ending) = match status {
            Status::Running => ("running", None),
            Status::Lost => ("lost", None),
            Status::Ended(ending) if ending.timed_out => ("timed_out", Some(ending)),
            Status::Ended(ending) if ending.killed => ("killed", Some(ending)),
            Status::Ended(ending) => ("exited", Some(ending)),
        };
        Self {
            job,
            id: job.id,
            status,
            exit_code: ending.as_ref().and_then(|ending| ending.exit_code),
            signal: ending.as_ref().and_then(|ending| ending.signal),
            timed_out: ending.as_ref().is_some_and(|ending| ending.timed_out),
            summary: job.heading.summary.as_deref(),
            log: Name::of(&job.log_path),
            ending,
        }
    }

    pub fn is_running(&self) -> bool {
        self.status == "running"
    }

    pub fn exit_status(&self) -> u8 {
        self.ending.as_ref().map_or(TIMED_OUT, Ending::exit_status)
    }

    /// Fails for a job that was lost.
    pub fn require_known(&self) -> Result<()> {
        if self.ending.is_some() || self.is_running() {
            return Ok(());
        }
        let cause = "the machine stopped, its keeper process was killed, or the disk was full";
        Err(Code::Io.error(format!(
            "job {} is lost, so how it ended is not known: {cause}",
            self.id
        )))
    }

    /// `exit 2`, `running`, `signal 9 (SIGKILL)`
    pub fn in_words(&self) -> String {
        match (&self.ending, self.exit_code, self.signal) {
            (Some(ending), ..) if ending.timed_out => match ending.elapsed_ms {
                ..1000 => format!("timed out after {}ms", ending.elapsed_ms),
                _ => format!(
                    "timed out after {}",
                    units::duration(Duration::from_millis(ending.elapsed_ms))
                ),
            },
            (Some(ending), ..) if ending.killed => "killed".to_owned(),
            (_, Some(code), _) => format!("exit {code}"),
            (_, _, Some(signal)) => match signal_hook::low_level::signal_name(signal) {
                Some(name) => format!("signal {signal} ({name})"),
                None => format!("signal {signal}"),
            },
            _ => self.status.to_owned(),
        }
    }

    /// Says what the output itself cannot.
    fn annotate(&self, out: &mut Output) {
        let Some(Ending {
            losses, lingering, ..
        }) = &self.ending
        else {
            return;
        };
        if *lingering {
            out.note(format!(
                "it left processes running; `job log {0}` shows their output, `job kill {0}` ends them",
                self.id
            ));
        }
        if losses.binary {
            out.note("some output was binary or not UTF-8, and shows as \u{fffd}; redirect it to a file to keep it");
        }
        if losses.dropped > 0 {
            out.cut(format!(
                "the log is capped: {} from its middle is gone, but for error lines",
                units::size(losses.dropped)
            ));
        }
        if let Some(cause) = &losses.failure {
            out.cut(format!(
                "the log could not be written to its end, so output is missing: {cause}"
            ));
        }
    }

    fn output(&self, room: usize, out: &mut Output) -> Result<String> {
        let unsaved = self
            .ending
            .as_ref()
            .map_or("", |ending| &ending.losses.unsaved);
        let room = room.saturating_sub(out.cost(unsaved));
        let Digest { mut text, cut } =
            digest(&self.job.log, room, &|text| out.cost(text)).about(self.log)?;
        if let Some((first, total)) = cut {
            let log = self.log;
            out.cut(format!(
                "start, errors and end of {total} lines; read from line {first} or grep the whole in {log}"
            ));
        }
        if !unsaved.is_empty() {
            text.extend(["\n[output lost]\n", unsaved]);
        }
        // The notice that follows starts a line of its own.
        let is_annotated = self
            .ending
            .as_ref()
            .is_some_and(|ending| ending.lingering || ending.losses.binary);
        if !out.is_json()
            && (cut.is_some() || is_annotated || self.exit_status() != 0)
            && !text.is_empty()
            && !text.ends_with('\n')
        {
            text.push('\n');
        }
        Ok(text)
    }

    fn stream(&self, out: &mut Output) -> Result<()> {
        let mut blocks = Blocks::new(
            &self.job.log,
            0..self.job.log.metadata().about(self.log)?.len(),
        );
        while let Some((_, block)) = blocks.read().about(self.log)?.filter(|_| !out.is_closed()) {
            out.text(|text| _ = text.content(block));
        }
        Ok(())
    }
}

impl Render for Answer<'_> {
    fn render(&self, text: &mut Text) {
        if self.headed {
            text.styled(
                style::STRONG,
                format_args!("job {}: {}", self.standing.id, self.standing.in_words()),
            )
            .newline();
        }
        text.content(&self.output);
        if self.headed && !self.output.is_empty() && !self.output.ends_with('\n') {
            text.newline();
        }
    }
}

pub(super) fn show(
    standings: &[Standing],
    shown: Shown,
    cx: &Context,
    out: &mut Output,
) -> Result<()> {
    out.for_reading();
    standings.iter().for_each(|standing| standing.annotate(out));
    let [standing] = standings else {
        return show_several(standings, out);
    };
    // A shell has the status, and JSON its fields.
    if !out.is_json() && (standing.exit_status() != 0 || !cx.is_command_line()) {
        out.note(standing.in_words());
    }
    match out.room() {
        _ if shown == Shown::Already => {}
        usize::MAX if !out.is_json() => standing.stream(out)?,
        room => {
            let output = standing.output(room.saturating_sub(overhead(standing, out)), out)?;
            out.record(&Answer {
                standing,
                output,
                headed: false,
            });
        }
    }
    Ok(())
}

fn show_several(standings: &[Standing], out: &mut Output) -> Result<()> {
    let size = |standing: &Standing| {
        standing
            .job
            .log
            .metadata()
            .map_or(0, |log| log.len() as usize)
    };
    // Escaping for JSON at most doubles a log.
    let wants: Vec<_> = standings
        .iter()
        .map(|standing| 2 * size(standing) + OVERHEAD)
        .collect();
    let overheads: usize = standings
        .iter()
        .map(|standing| overhead(standing, out))
        .sum();
    let shares = fair_shares(&wants, out.room().saturating_sub(overheads));
    out.list("jobs");
    for (standing, share) in standings.iter().zip(shares) {
        let output = standing.output(share, out)?;
        if !out.push(&Answer {
            standing,
            output,
            headed: true,
        }) {
            out.cut(format!(
                "job {} and those after it did not fit; ask for them apart",
                standing.id
            ));
            break;
        }
    }
    Ok(())
}

/// The log's path is in the notice of a cut, which JSON has on both streams, and there in a field too.
fn overhead(standing: &Standing, out: &Output) -> usize {
    let path = standing.log.0.len();
    if out.is_json() {
        OVERHEAD + 3 * path + out.cost(standing.summary.unwrap_or_default())
    } else {
        OVERHEAD / 2 + path
    }
}
