//! `at job`.

use std::time::{Duration, Instant};

use clap::{Args, ValueEnum};
use serde::Serialize;

use super::reply::show_jobs;
use super::request::DEFAULT_TIMEOUT;
use super::summary::JobSummary;
use super::wait::wait;
use crate::error::{Code, Result};
use crate::name::Name;
use crate::output::{Output, Render, Text, style};
use crate::phrase::arg_name;
use crate::process::{Job, JobStatus, JobStore};
use crate::tools::context::Context;
use crate::tools::duration;
use crate::tools::json::{JsonArg, JsonArgs};
use crate::tools::paging::Paging;
use crate::tools::tool::{Effects, RARE, Reach, Tool};
use crate::{phrase, units};

/// Longer than a supervisor tries to end its processes.
const KILL_TIMEOUT: Duration = Duration::from_secs(6);
const JOBS_PER_PAGE: usize = 50;
/// How much of a job's command the list shows, in bytes.
const PURPOSE_BYTES: usize = 200;

/// List background jobs, show their output, wait for them or end them
#[derive(Args, Debug)]
pub struct JobTool {
    /// What to do
    #[arg(value_enum, default_value = "list")]
    action: JobAction,
    /// Job ids
    #[arg(value_name = "ID", required_if_eq_any = [("action", "log"), ("action", "wait"), ("action", "kill")], add = JsonArg::aliases(&["job_id"]))]
    ids: Vec<u64>,
    /// Wait only until the output matches this regex
    #[arg(long, value_name = "REGEX")]
    until: Option<String>,
    /// How long to wait, 120s unless given; the job goes on
    #[arg(long, value_name = "TIME", value_parser = duration::parse)]
    timeout: Option<Duration>,
    #[command(flatten, next_help_heading = RARE)]
    paging: Paging,
}

/// What `at job` can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum JobAction {
    #[value(alias = "ls", alias = "status")]
    List,
    #[value(alias = "logs", alias = "output")]
    Log,
    Wait,
    #[value(alias = "stop")]
    Kill,
}

impl Tool for JobTool {
    const NAME: &'static str = "job";
    const EXAMPLES: &'static str = "at job wait 3 --until 'listening on' --timeout 30s\nat job list\nat job wait 4 5\nat job log 3\nat job kill 3";
    const EFFECTS: Effects = Effects::RUNS;
    const REACH: Reach = Reach::Shell;

    fn effects(&self) -> Effects {
        if self.action == JobAction::Kill {
            Effects::RUNS
        } else {
            Effects::READS
        }
    }

    fn rewrite_json(arguments: &mut JsonArgs) -> Result<()> {
        arguments.timeout_from_milliseconds()
    }

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        self.refuse_unused_arguments()?;
        let store = JobStore::open(cx.workspace.state())?;
        let jobs: Vec<Job> = self
            .ids
            .iter()
            .map(|&id| store.get(id))
            .collect::<Result<_>>()?;
        match self.action {
            JobAction::List if jobs.is_empty() => {
                let all = store.ids().into_iter().filter_map(|id| store.get(id).ok());
                let listed = all.filter(|job| job.header.background || job.is_alive());
                list(listed, self.paging, out);
            }
            JobAction::List => list(jobs, self.paging, out),
            JobAction::Log => {
                self.refuse_paging(&jobs)?;
                let summaries: Vec<_> = jobs.iter().map(JobSummary::now).collect();
                show_jobs(&summaries, cx, out)?;
            }
            JobAction::Wait => {
                self.refuse_paging(&jobs)?;
                let timeout = self.timeout.unwrap_or(DEFAULT_TIMEOUT);
                wait(&jobs, self.until.as_deref(), timeout, cx, out)?;
            }
            JobAction::Kill => {
                kill(&jobs, out);
                list(jobs, self.paging, out);
            }
        }
        Ok(())
    }
}

impl JobTool {
    fn refuse_unused_arguments(&self) -> Result<()> {
        let unused = match self.action {
            JobAction::Wait => return Ok(()),
            _ if self.until.is_some() => "until",
            _ if self.timeout.is_some() => "timeout",
            _ => return Ok(()),
        };
        Err(Code::Usage.error(phrase![arg_name(unused), " goes with the action `wait`"]))
    }

    fn refuse_paging(&self, jobs: &[Job]) -> Result<()> {
        let is_paged = self.paging.offset.is_some() || self.paging.limit.is_some();
        match jobs.first() {
            Some(job) if is_paged => Err(Code::Usage
                .error("only the list of jobs has pages")
                .hint(format!(
                    "`read`, `tail` and `grep` take its log, {}",
                    Name::of(&job.log_path)
                ))),
            _ => Ok(()),
        }
    }
}

/// Ends the processes of `jobs`, and returns when they have gone.
fn kill(jobs: &[Job], out: &mut Output) {
    for job in jobs {
        job.stop();
    }
    let deadline = Instant::now() + KILL_TIMEOUT;
    for job in jobs {
        job.wait_until_gone(deadline);
        if job.is_alive() {
            let message = format!("job {} was told to end, but has not yet", job.id);
            out.fail(Code::Timeout.error(message));
        }
    }
}

fn list(jobs: impl IntoIterator<Item = Job>, paging: Paging, out: &mut Output) {
    let mut page = paging.open(out, "jobs", "job", JOBS_PER_PAGE);
    for job in jobs {
        let row = JobRow {
            summary: JobSummary::now(&job),
            command: &job.header.command,
            started_ms: job.header.started_ms,
        };
        page.offer(out, &row);
    }
    if page.seen() == 0 {
        out.note("there are no jobs");
    }
    page.close(out);
}

/// A job in the list.
#[derive(Serialize)]
struct JobRow<'a> {
    #[serde(flatten)]
    summary: JobSummary<'a>,
    command: &'a str,
    started_ms: u64,
}

impl Render for JobRow<'_> {
    fn render(&self, text: &mut Text) {
        let job = self.summary.job;
        let (colour, remark) = match &self.summary.status {
            JobStatus::Running => (style::NOTICE, ""),
            JobStatus::Ended(ended) if ended.lingering => (style::NOTICE, ", left processes"),
            JobStatus::Ended(ended) if ended.exit_status() == 0 => (style::ADDED, ""),
            JobStatus::Ended(_) | JobStatus::Lost => (style::REMOVED, ""),
        };
        let status = self.summary.in_words() + remark;
        let age = units::age(job.header.started());
        let purpose = job.header.summary.as_deref().unwrap_or(self.command);
        let shown = &purpose[..purpose.floor_char_boundary(PURPOSE_BYTES)];

        text.styled(style::STRONG, job.id).plain("  ");
        text.styled(colour, format_args!("{status:7}"));
        text.styled(style::FAINT, format_args!("  {age:>3} ago  "));
        text.name(style::PLAIN, Name::of(shown));
        if shown != purpose {
            text.plain("…");
        }
        text.newline();
    }
}
