//! A command that is ready to run, now or once a person has approved it.

use std::ffi::OsString;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::live::{is_live, see_through};
use super::reply::{note_losses, note_status, show_jobs};
use crate::change::approval;
use crate::error::{About, Result};
use crate::name::Name;
use crate::output::Output;
use crate::process::{Invocation, Job, JobStore, Launch, RunningCommand};
use crate::tools::context::{Caller, Context};

/// How long a call waits for a command, unless it says otherwise.
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(120);

/// A command with all that it takes to run it. One that waits for approval is stored in this form.
#[derive(Debug, Deserialize, Serialize)]
pub struct CommandRequest {
    pub(super) launch: Launch,
    /// What it is for, shown in the job list.
    pub(super) summary: Option<String>,
}

impl CommandRequest {
    /// A request to run `program` in the caller's folder and under the caller's label.
    pub(super) fn new(cx: &Context, program: Invocation, background: bool) -> Self {
        let launch = Launch {
            program,
            directory: cx.workspace.cwd().into(),
            environment: Vec::new(),
            input: None,
            timeout: None,
            sandbox: None,
            background,
            tethered: false,
        };
        let mut request = Self {
            launch,
            summary: None,
        };
        if !cx.agent.is_empty() {
            request.set_variable("AT_AGENT", &cx.agent);
        }
        request
    }

    /// Sets a variable in the command's environment. A later value wins.
    pub(super) fn set_variable(&mut self, name: &str, value: impl Into<OsString>) {
        self.launch
            .environment
            .push((name.to_owned(), value.into()));
    }

    /// A background job has only the timeout that is asked for. Zero is none, as for timeout(1).
    pub(super) fn set_timeout(&mut self, asked: Option<Duration>, default: Duration) {
        self.launch.timeout = match asked {
            Some(Duration::ZERO) => None,
            Some(timeout) => Some(timeout),
            None if self.launch.background => None,
            None => Some(default),
        };
    }

    /// Carries the request out, unless the configuration makes it wait for a person's approval.
    pub(super) fn submit(self, tool: &str, cx: &Context, out: &mut Output) -> Result<()> {
        self.hold_if_required(tool, cx)?;
        self.carry_out(cx, out)
    }

    /// Where commands need approval, stores the request and fails with the error that says so.
    pub(super) fn hold_if_required(&self, tool: &str, cx: &Context) -> Result<()> {
        if !cx.workspace.policy().approve() {
            return Ok(());
        }
        let directory = Name::of(&self.launch.directory);
        let mut description = format!("{}\nin {directory}", self.launch.program);
        if let Some(input) = &self.launch.input {
            description.push_str(&format!("\nwith the input: {input}"));
        }
        let stored = serde_json::to_value(self).about("the command")?;
        Err(approval::hold_command(
            cx.workspace,
            tool,
            &cx.agent,
            description,
            stored,
        ))
    }

    /// Starts the command, and replies with its result or, for a background job, its id.
    pub fn carry_out(self, cx: &Context, out: &mut Output) -> Result<()> {
        let (job, running) = self.start(cx)?;
        if job.header.background {
            running.detach();
            announce(&job, out);
            return Ok(());
        }
        let summary = see_through(&job, running, cx, out)?;
        if !is_live(cx, out) {
            return show_jobs(&[summary], cx, out);
        }
        note_losses(&summary, out);
        note_status(&summary, cx, out);
        Ok(())
    }

    pub(super) fn start(mut self, cx: &Context) -> Result<(Job, RunningCommand)> {
        self.launch.tethered = cx.caller == Caller::Mcp;
        JobStore::open(cx.workspace.state())?.start(&self.launch, self.summary)
    }
}

/// Replies with the id of a job that has just started.
fn announce(job: &Job, out: &mut Output) {
    let id = job.id;
    out.field("id", id);
    out.field("log", Name::of(&job.log_path));
    out.text(|text| {
        text.plain(id).newline();
    });
    out.note(format!(
        "job {id} has started; `job wait {id}` gives its result, `job kill {id}` ends it"
    ));
}
