//! `at approve` and `at reject`: a person's answer to what waits under `approve = true`.

use std::io::{BufRead, BufReader, Write};

use clap::Args;
use serde::{Deserialize, Serialize};

use super::changing::Changing;
use super::context::Context;
use super::paging::Paging;
use super::run::CommandRequest;
use super::tool::{Effects, Reach, Tool};
use crate::change::approval::{self, WaitingRequest};
use crate::change::journal::ChangeHeader;
use crate::change::{ChangeRequest, Transaction, past, render_diff};
use crate::error::{About, Code, Result};
use crate::name::Name;
use crate::output::{Output, Render, Settings, Text, style};
use crate::units;
use crate::workspace::open_terminal;

/// Look at a waiting change or command on the terminal, and let it go ahead
#[derive(Args, Debug)]
pub struct Approve {
    /// The id from the waiting call's error; without it, list what waits
    id: Option<String>,
}

/// Drop a waiting change or command
#[derive(Args, Debug)]
pub struct Reject {
    /// The id from the waiting call's error
    id: String,
}

impl Tool for Approve {
    const NAME: &'static str = "approve";
    const EXAMPLES: &'static str = "at approve\nat approve 5f3a9c21";
    const EFFECTS: Effects = Effects::WRITES;
    const REACH: Reach = Reach::CommandLine;

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        let Some(id) = self.id else {
            list(cx, out);
            return Ok(());
        };
        cx.workspace.policy().require_writable()?;
        let waiting = WaitingRequest::open(cx.workspace, &id)?;
        let header = &waiting.record.header;
        if let Some(arguments) = &header.command {
            let command =
                CommandRequest::deserialize(arguments).about(format_args!("the request {id}"))?;
            ask(header, &format!("{}\n", header.summary), out.settings())?;
            waiting.claim()?;
            return command.carry_out(cx, out);
        }
        // The lock is not held while the person reads, so the change is checked against the files twice.
        ask(header, &preview(cx, &waiting)?, out.settings())?;
        let changing = Changing {
            quiet: true,
            ..Changing::default()
        };
        changing.carry_out(Self::NAME, cx, out, |plan| {
            past::resume(plan, &waiting.record)?;
            waiting.claim()
        })
    }
}

/// All that the waiting change would do if it went ahead now.
fn preview(cx: &Context, waiting: &WaitingRequest) -> Result<String> {
    let request = ChangeRequest {
        tool: Approve::NAME,
        agent: &cx.agent,
        cancelled: &cx.cancelled,
        dry_run: true,
        quiet: false,
        is_json: false,
        no_limit: true,
        tags: &[],
        room: usize::MAX,
    };
    let mut transaction = Transaction::begin(cx.workspace, request)?;
    past::resume(&mut transaction, &waiting.record)?;
    Ok(transaction.commit()?.describe())
}

/// Shows `what` on the terminal, and fails unless the person there says yes.
fn ask(header: &ChangeHeader, what: &str, settings: Settings) -> Result<()> {
    let mut terminal = open_terminal().map_err(|_| {
        Code::Denied.error("approval is given by a person at a terminal, and there is none")
    })?;
    let mut question = Vec::new();
    // What waits was written by the caller, who must not be able to redraw the screen.
    let mut text = Text::new(
        &mut question,
        Settings {
            terminal: true,
            ..settings
        },
    );
    render_diff(&mut text, what);
    let by = if header.agent.is_empty() {
        String::new()
    } else {
        format!(" by {}", Name(header.agent.as_bytes()))
    };
    text.styled(
        style::STRONG,
        format_args!("Approve this {}{by}? [y/N] ", header.tool),
    );
    let mut answer = String::new();
    terminal.write_all(&question).about("the terminal")?;
    BufReader::new(terminal)
        .read_line(&mut answer)
        .about("the terminal")?;
    match answer.trim().to_lowercase().as_str() {
        "y" | "yes" => Ok(()),
        _ => Err(Code::Denied.error("not approved").hint(format!(
            "it still waits; `at reject {}` drops it",
            header.id
        ))),
    }
}

/// One request that waits.
#[derive(Serialize)]
struct WaitingRow<'a> {
    id: &'a str,
    tool: &'a str,
    summary: &'a str,
    #[serde(skip)]
    age: String,
}

impl<'a> WaitingRow<'a> {
    fn of(header: &'a ChangeHeader) -> Self {
        Self {
            id: &header.id,
            tool: &header.tool,
            summary: &header.summary,
            age: units::age(header.time()),
        }
    }
}

impl Render for WaitingRow<'_> {
    fn render(&self, text: &mut Text) {
        text.styled(style::LINE_NUMBER, self.id)
            .plain(format_args!(" {} ago: {} ", self.age, self.tool));
        text.name(style::PLAIN, Name(self.summary.as_bytes()))
            .newline();
    }
}

/// Replies with the requests that wait.
fn list(cx: &Context, out: &mut Output) {
    let waiting = approval::waiting(cx.workspace);
    let mut page = Paging::default().open(out, "waiting", "request", usize::MAX);
    for header in &waiting {
        page.offer(out, &WaitingRow::of(header));
    }
    page.close(out);
    if waiting.is_empty() {
        out.note("nothing waits for approval");
    }
}

impl Tool for Reject {
    const NAME: &'static str = "reject";
    const EXAMPLES: &'static str = "at reject 5f3a9c21";
    const EFFECTS: Effects = Effects::REMEMBERS;
    const REACH: Reach = Reach::CommandLine;

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        let waiting = WaitingRequest::open(cx.workspace, &self.id)?;
        waiting.claim()?;
        out.text(|text| {
            text.plain("rejected ");
        });
        out.record(&WaitingRow::of(&waiting.record.header));
        Ok(())
    }
}
