//! The command that `--then` runs after a change.

use std::ffi::OsStr;

use super::live::{is_live, see_through};
use super::reply::{JobResult, note_losses};
use super::request::{CommandRequest, DEFAULT_TIMEOUT};
use super::shell::RunTool;
use crate::error::{Code, Result};
use crate::output::Output;
use crate::phrase;
use crate::phrase::arg_name;
use crate::process::Invocation;
use crate::tools::context::Context;
use crate::tools::tool::ToolEntry;

/// A command that the caller may run, and that is to run once a change has landed.
pub struct FollowUp(CommandRequest);

impl FollowUp {
    /// Makes the checks that `at run` would. It comes before the change, so that a refusal changes nothing.
    pub fn new(command: &OsStr, cx: &Context) -> Result<Self> {
        if !cx.may_run_commands {
            return Err(Code::Denied.error(phrase![
                arg_name("then"),
                " works only if `at` was started with --shell"
            ]));
        }
        ToolEntry::of::<RunTool>().check_permitted(cx.workspace.policy())?;
        cx.workspace.policy().require_writable()?;
        let mut request = CommandRequest::new(cx, Invocation::script(command)?, false);
        request.set_timeout(None, DEFAULT_TIMEOUT);
        Ok(Self(request))
    }

    /// Runs the command, and adds its result and its exit status to the reply.
    pub fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        // A change that changed nothing has passed no approval, so the command needs its own.
        self.0.hold_if_required("run", cx)?;
        let (job, running) = self.0.start(cx)?;
        let summary = see_through(&job, running, cx, out)?;
        note_losses(&summary, out);
        // Silence would leave open whether the command ran at all.
        if !out.is_json() {
            out.note(format!("then: {}", summary.in_words()));
        }
        if !is_live(cx, out) {
            let result = JobResult::fitted(&summary, out)?;
            out.record_as("then", &result);
        }
        Ok(())
    }
}
