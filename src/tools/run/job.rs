//! `at job`.

use std::time::{Duration, Instant};

use bstr::ByteSlice;
use clap::{Args, ValueEnum};
use regex::bytes::{Regex, RegexBuilder};
use serde::Serialize;

use super::USUAL_TIMEOUT;
use super::order::next_heed;
use super::reply::{Shown, Standing, TIMED_OUT, show};
use crate::error::{About, Code, Result};
use crate::output::{Name, Output, Render, Text, style, units};
use crate::phrase;
use crate::phrase::arg_name;
use crate::process::{Follower, Job, Jobs, Status, Watch};
use crate::tools::JsonArg;
use crate::tools::JsonArgs;
use crate::tools::{Context, Effects, Paging, RARE, Reach, Tool, duration};

/// Longer than a keeper tries.
const KILL_TIME: Duration = Duration::from_secs(6);
const LINE_WIDTH: usize = 200;

/// List background jobs, show their output, wait for them or end them
#[derive(Args, Debug)]
pub struct JobTool {
    /// What to do
    #[arg(value_enum, default_value = "list")]
    action: Action,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Action {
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
        if self.action == Action::Kill {
            Effects::RUNS
        } else {
            Effects::READS
        }
    }

    fn json_habits(arguments: &mut JsonArgs) -> Result<()> {
        arguments.timeout_from_milliseconds()
    }

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        if self.action != Action::Wait && self.until.is_some() {
            return Err(
                Code::Usage.error(phrase![arg_name("until"), " goes with the action `wait`"])
            );
        }
        let store = Jobs::open(cx.workspace.state())?;
        let jobs: Vec<Job> = self
            .ids
            .iter()
            .map(|&id| store.get(id))
            .collect::<Result<_>>()?;
        match self.action {
            Action::List if jobs.is_empty() => {
                let all = store.ids().into_iter().filter_map(|id| store.get(id).ok());
                list(
                    all.filter(|job| job.heading.background || job.is_alive()),
                    self.paging,
                    out,
                );
            }
            Action::List => list(jobs.into_iter(), self.paging, out),
            Action::Log
                if let ([job, ..], Some(_)) =
                    (&jobs[..], self.paging.offset.or(self.paging.limit)) =>
            {
                let hint = format!(
                    "`read`, `tail` and `grep` take its log, {}",
                    Name::of(&job.log_path)
                );
                return Err(Code::Usage
                    .error("only the list of jobs has pages")
                    .hint(hint));
            }
            Action::Log => show(&standings(&jobs), Shown::NotYet, cx, out)?,
            Action::Wait => self.wait(&jobs, cx, out)?,
            Action::Kill => {
                jobs.iter().for_each(Job::stop);
                let deadline = Instant::now() + KILL_TIME;
                jobs.iter().for_each(|job| job.await_death(deadline));
                for job in jobs.iter().filter(|job| job.is_alive()) {
                    out.fail(
                        Code::Timeout
                            .error(format!("job {} was told to end, but has not yet", job.id)),
                    );
                }
                list(jobs.into_iter(), self.paging, out);
            }
        }
        Ok(())
    }
}

impl JobTool {
    fn wait(&self, jobs: &[Job], cx: &Context, out: &mut Output) -> Result<()> {
        let until = self.until.as_deref().map(pattern).transpose()?;
        let deadline = Instant::now().checked_add(self.timeout.unwrap_or(USUAL_TIMEOUT));
        let matching_line = sleep_until(jobs, until.as_ref(), deadline, cx)?;
        let matched = matching_line.is_some();
        let mut standings = standings(jobs);
        let failure = standings
            .iter()
            .map(Standing::exit_status)
            .find(|&status| status != 0);
        out.set_status(if matched {
            0
        } else {
            failure.unwrap_or(u8::from(until.is_some()))
        });
        for standing in standings.iter_mut().filter(|_| !matched) {
            standing
                .require_known()
                .unwrap_or_else(|error| out.fail(error));
            if standing.is_running() {
                standing.timed_out = true;
                out.set_status(TIMED_OUT);
                out.note(format!("the wait for job {} timed out", standing.job.id));
            }
        }
        if let Some(until) = until {
            out.field("matched", matched);
            out.field("matching_line", &matching_line);
            let is_long = |job: &Job| {
                job.log
                    .metadata()
                    .is_ok_and(|log| log.len() as usize > out.room() / 2 / jobs.len())
            };
            match matching_line {
                None => out.note(format!("no output matched {until}")),
                Some(line) if jobs.iter().any(is_long) && !out.is_json() => {
                    out.note(format!("matched: {line}"))
                }
                Some(_) => {}
            }
        }
        show(&standings, Shown::NotYet, cx, out)
    }
}

fn standings(jobs: &[Job]) -> Vec<Standing<'_>> {
    jobs.iter()
        .map(|job| Standing::of(job, job.status()))
        .collect()
}

fn pattern(source: &str) -> Result<Regex> {
    RegexBuilder::new(source)
        .multi_line(true)
        .build()
        .map_err(|cause| {
            Code::InvalidPattern.error(cause.to_string()).hint(format!(
                "as plain text, it is written {}",
                regex::escape(source)
            ))
        })
}

/// The first match in `text`, with what is near it on its line.
fn matching_line(until: &Regex, text: &[u8]) -> Option<String> {
    let found = until.find(text)?.start();
    let near = found.saturating_sub(LINE_WIDTH);
    let start = text[near..found]
        .rfind_byte(b'\n')
        .map_or(near, |newline| near + newline + 1);
    Some(
        text[start..text.len().min(found + LINE_WIDTH)]
            .lines()
            .next()
            .unwrap_or_default()
            .to_str_lossy()
            .into_owned(),
    )
}

/// Sleeps until all of `jobs` have ended, or the output of one matches, whose line it gives.
fn sleep_until(
    jobs: &[Job],
    until: Option<&Regex>,
    deadline: Option<Instant>,
    cx: &Context,
) -> Result<Option<String>> {
    let watch = Watch::new(jobs, until.is_some());
    let mut followers: Vec<_> = jobs.iter().map(|job| (job, Follower::default())).collect();
    loop {
        // The logs are read second, so that nothing printed before the end is missed.
        let running = jobs
            .iter()
            .any(|job| matches!(job.status(), Status::Running));
        let mut matched = None;
        if let Some(until) = until {
            for (job, follower) in &mut followers {
                let read = follower.advance(&job.log, |growth| {
                    matched = matched.take().or_else(|| matching_line(until, growth.text))
                });
                read.about(Name::of(&job.log_path))?;
            }
        }
        // What a command left running may yet print the match.
        let expected = running || (until.is_some() && jobs.iter().any(Job::is_alive));
        if matched.is_some()
            || !expected
            || cx.is_cancelled()
            || deadline.is_some_and(|deadline| deadline <= Instant::now())
        {
            return Ok(matched);
        }
        watch.sleep(deadline.into_iter().chain(next_heed(cx)).min());
    }
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    standing: Standing<'a>,
    command: &'a str,
    started_ms: u64,
}

impl Render for Row<'_> {
    fn render(&self, text: &mut Text) {
        let Standing { job, ending, .. } = &self.standing;
        let (colour, remark) = match ending {
            Some(ending) if ending.lingering => (style::NOTICE, ", left processes"),
            None if self.standing.is_running() => (style::NOTICE, ""),
            Some(ending) if ending.exit_status() == 0 => (style::ADDED, ""),
            _ => (style::REMOVED, ""),
        };
        let purpose = job.heading.summary.as_deref().unwrap_or(self.command);
        text.styled(style::STRONG, job.id).plain("  ");
        text.styled(
            colour,
            format_args!("{:7}", self.standing.in_words() + remark),
        );
        text.styled(
            style::FAINT,
            format_args!("  {:>3} ago  ", units::age(job.heading.started())),
        );
        text.name(
            style::PLAIN,
            Name::of(&purpose[..purpose.floor_char_boundary(LINE_WIDTH)]),
        );
        text.plain(if purpose.len() > LINE_WIDTH {
            "…\n"
        } else {
            "\n"
        });
    }
}

fn list(jobs: impl Iterator<Item = Job>, paging: Paging, out: &mut Output) {
    let mut page = paging.open(out, "jobs", "job", 50);
    for job in jobs {
        let standing = Standing::of(&job, job.status());
        page.offer(
            out,
            &Row {
                standing,
                command: &job.heading.command,
                started_ms: job.heading.started_ms,
            },
        );
    }
    if page.seen() == 0 {
        out.note("there are no jobs");
    }
    page.close(out);
}
