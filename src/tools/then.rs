//! `--then`: a change and the command that checks it, in one call.

use std::ffi::OsString;

use clap::Args;

use super::changing::Changing;
use super::context::Context;
use super::json::JsonArg;
use super::run::FollowUp;
use crate::change::Plan;
use crate::error::{Code, Result};
use crate::output::Output;
use crate::phrase;
use crate::phrase::{Phrase, arg_name};

/// The flag, for the tools that change text.
#[derive(Args, Clone, Debug, Default)]
pub struct Then {
    /// Command to run afterwards
    ///
    /// It runs as with `at run`, only if the change lands, and gives the call its exit status.
    #[arg(long, value_name = "COMMAND", value_hint = clap::ValueHint::CommandString)]
    #[arg(add = JsonArg::PLAIN.runs_command())]
    then: Option<OsString>,
}

impl Then {
    /// Like [`Changing::carry_out`], followed by the command if there is one.
    pub fn carry_out(
        &self,
        changing: &Changing,
        tool: &str,
        cx: &Context,
        out: &mut Output,
        build: impl FnOnce(&mut Plan) -> Result<()>,
    ) -> Result<()> {
        let Some(command) = &self.then else {
            return changing.carry_out(tool, cx, out, build);
        };
        // A dry run is allowed where commands are not, since it runs none.
        if changing.dry_run && cx.workspace.policy().read_only() {
            out.note(not_run());
            return changing.carry_out(tool, cx, out, build);
        }
        let follow_up = FollowUp::new(command, cx)?;
        let report = match changing.commit(tool, cx, out, build) {
            Ok(report) => report,
            Err(error) if error.code == Code::ApprovalRequired => {
                return Err(error.hint(phrase![not_run(), ", and approval will not run it"]));
            }
            Err(error) => return Err(error),
        };
        if report.id().is_none() {
            out.note(not_run());
            report.show(out);
            return Ok(());
        }
        // What the command has to say is the news, so the diff gets the smaller part.
        out.in_fraction(3, |out| report.show(out));
        out.text(|text| {
            text.newline();
        });
        follow_up.run(cx, out)
    }
}

fn not_run() -> Phrase {
    phrase!["the command of ", arg_name("then"), " did not run"]
}
