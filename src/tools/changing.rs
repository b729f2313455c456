//! The flags that every changing tool shares, and its way to a plan.

use clap::Args;

use super::context::Context;
use crate::change::{ChangeRequest, ExpectedTag, Plan, Report, Transaction};
use crate::error::Result;
use crate::output::Output;

// A doc comment here would become the help of every tool that takes these flags.
#[derive(Args, Clone, Debug, Default)]
pub struct Changing {
    /// Only show the diff
    #[arg(long, alias = "preview")]
    pub dry_run: bool,
    /// Require this tag from read, or PATH=TAG
    #[arg(long, value_name = "TAG")]
    pub tag: Vec<ExpectedTag>,
    /// Omit the diff
    #[arg(short, long)]
    pub quiet: bool,
}

impl Changing {
    /// For [`Tool::FOREIGN_FLAGS`](super::Tool::FOREIGN_FLAGS).
    pub const NEVER_ASKS: (&str, &str) = (
        "-i -I --interactive",
        "nothing is asked: --dry-run shows what would happen, and `at undo` takes it back",
    );

    /// Starts a transaction with an empty plan for `tool`. It holds the workspace's lock, so read stdin first.
    pub fn begin<'a>(
        &'a self,
        tool: &'a str,
        cx: &'a Context,
        out: &Output,
    ) -> Result<Transaction<'a>> {
        let request = ChangeRequest {
            tool,
            agent: &cx.agent,
            cancelled: &cx.cancelled,
            dry_run: self.dry_run,
            quiet: self.quiet,
            is_json: out.is_json(),
            no_limit: out.settings().no_limit,
            tags: &self.tag,
            room: out.room(),
        };
        Transaction::begin(cx.workspace, request)
    }

    /// Lets `build` fill a plan, commits it and reports it.
    pub fn carry_out(
        &self,
        tool: &str,
        cx: &Context,
        out: &mut Output,
        build: impl FnOnce(&mut Plan) -> Result<()>,
    ) -> Result<()> {
        self.commit(tool, cx, out, build)?.show(out);
        Ok(())
    }

    /// Lets `build` fill a plan and commits it. The lock is free again when this returns.
    pub fn commit(
        &self,
        tool: &str,
        cx: &Context,
        out: &Output,
        build: impl FnOnce(&mut Plan) -> Result<()>,
    ) -> Result<Report> {
        let mut transaction = self.begin(tool, cx, out)?;
        build(&mut transaction)?;
        transaction.commit()
    }
}
