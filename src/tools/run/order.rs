//! A command that is ready to run, and the waiting for it.

use std::time::{Duration, Instant};

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use super::reply::{Shown, Standing, show};
use crate::change::approval;
use crate::error::{About, Code, Error, Result};
use crate::output::{Name, Output};
use crate::process::{Birth, Follower, Growth, Job, Jobs, Launch, Program, Running, Status, Watch};
use crate::tools::{Caller, Context};

/// How soon a cancelled call ends.
const HEED: Duration = Duration::from_millis(100);
/// Ending a watch on the log takes the kernel up to 10 ms, so a command that is over by then gets none.
const UNWATCHED: Duration = Duration::from_millis(20);

#[derive(Debug, Deserialize, Serialize)]
pub struct Order {
    pub launch: Launch,
    pub summary: Option<String>,
}

impl Order {
    pub(super) fn new(cx: &Context, program: Program, background: bool) -> Self {
        let label =
            (!cx.agent.is_empty()).then(|| ("AT_AGENT".to_owned(), cx.agent.as_str().into()));
        let launch = Launch {
            program,
            directory: cx.workspace.cwd().into(),
            environment: label.into_iter().collect(),
            input: None,
            timeout: None,
            sandbox: None,
            background,
            tethered: false,
        };
        Self {
            launch,
            summary: None,
        }
    }

    /// A background job has only the timeout that is asked for. Zero is none, as for timeout(1).
    pub(super) fn limit_time(&mut self, asked: Option<Duration>, usual: Duration) {
        self.launch.timeout = asked
            .or((!self.launch.background).then_some(usual))
            .filter(|time| !time.is_zero());
    }

    /// Carries the order out, unless the configuration makes it wait for a person's approval.
    pub(super) fn place(self, tool: &str, cx: &Context, out: &mut Output) -> Result<()> {
        if !cx.workspace.policy().approve() {
            return self.carry_out(cx, out);
        }
        let Launch {
            program,
            directory,
            input,
            ..
        } = &self.launch;
        let input = input
            .as_ref()
            .map(|input| format!("\nwith the input: {input}"))
            .unwrap_or_default();
        let summary = format!("{program}\nin {}{input}", Name::of(directory));
        let stored = serde_json::to_value(&self).about("the command")?;
        Err(approval::hold_command(
            cx.workspace,
            tool,
            &cx.agent,
            summary,
            stored,
        ))
    }

    /// Starts the command, and replies with its result or, for a background job, its id.
    pub fn carry_out(mut self, cx: &Context, out: &mut Output) -> Result<()> {
        self.launch.tethered = cx.caller == Caller::Mcp;
        let birth = if cx.is_command_line() {
            Birth::Fork
        } else {
            Birth::Spawn
        };
        let started = Jobs::open(cx.workspace.state())?.start(&self.launch, self.summary, birth);
        let (job, running) = started.map_err(|error| explain(error, &self.launch.program))?;
        if !self.launch.background {
            return attend(&job, running, cx, out);
        }
        running.leave();
        out.field("id", job.id);
        out.field("log", Name::of(&job.log_path));
        out.text(|text| _ = text.plain(job.id).newline());
        out.note(format!(
            "job {0} has started; `job wait {0}` gives its result, `job kill {0}` ends it",
            job.id
        ));
        Ok(())
    }
}

/// When a waiting call must next look whether it was cancelled.
pub(super) fn next_heed(cx: &Context) -> Option<Instant> {
    (!cx.is_command_line()).then(|| Instant::now() + HEED)
}

fn explain(error: Error, program: &Program) -> Error {
    match program {
        _ if error.to_string().ends_with("Argument list too long") => Code::TooLarge
            .error("the command is longer than the system allows")
            .hint("write it to a file, and run that"),
        Program::Direct(name, _) if error.code == Code::NotFound && name.as_encoded_bytes().contains(&b' ') => {
            error.hint("no shell splits this; give the whole command line as the one argument, without `--`")
        }
        Program::Direct(..) if error.code == Code::NotFound => {
            error.hint("the program is not installed, or not on PATH")
        }
        _ => error,
    }
}

fn attend(job: &Job, running: Running, cx: &Context, out: &mut Output) -> Result<()> {
    if cx.is_command_line() {
        running.catch_interruptions()?;
    }
    let live = cx.is_command_line()
        && !out.is_json()
        && (out.settings().terminal || out.settings().budget.is_none());
    let mut ended = live && running.sleep(None, Some(Instant::now() + UNWATCHED));
    let watch = (live && !ended).then(|| Watch::new(std::slice::from_ref(job), true));
    let (mut follower, mut unfinished) = (Follower::default(), Vec::new());
    loop {
        if live {
            follower
                .advance(&job.log, |growth| display(&growth, &mut unfinished, out))
                .about("the log")?;
        }
        if ended {
            break;
        }
        if cx.is_cancelled() || out.is_closed() {
            running.stop();
        }
        ended = running.sleep(watch.as_ref(), next_heed(cx));
    }
    out.text(|text| _ = text.content(&unfinished));
    let interruption = running.interruption();
    let standing = Standing::of(job, running.finish().map_or(Status::Lost, Status::Ended));
    out.set_status(interruption.map_or(standing.exit_status(), |signal| 128 + signal));
    standing
        .require_known()
        .unwrap_or_else(|error| out.fail(error));
    show(
        &[standing],
        if live { Shown::Already } else { Shown::NotYet },
        cx,
        out,
    )
}

/// A pipe cannot take back a line that the command redraws, so it gets whole lines only.
fn display(growth: &Growth, unfinished: &mut Vec<u8>, out: &mut Output) {
    const LONGEST_HELD: usize = 1 << 20;
    let terminal = out.settings().terminal;
    if growth.redrawn {
        unfinished.clear();
    }
    unfinished.extend_from_slice(&growth.text[growth.seen..]);
    let ready = match terminal || unfinished.len() > LONGEST_HELD {
        true => unfinished.len(),
        false => unfinished
            .rfind_byte(b'\n')
            .map_or(0, |newline| newline + 1),
    };
    out.outside_budget(|out| {
        out.text(|text| {
            if growth.redrawn && terminal {
                text.clear_line();
            }
            text.content(unfinished.drain(..ready));
        });
    });
    out.flush();
}
