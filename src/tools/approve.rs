//! `at approve` and `at reject`: a person's answer to what waits under `approve = true`.

use std::io::{BufRead, BufReader, Write};

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{Changing, Context, Effects, Order, Paging, Reach, Tool};
use crate::change::approval::{self, Waiting};
use crate::change::{Header, Request, Transaction, render_diff};
use crate::error::{About, Code, Result};
use crate::output::{Name, Output, Render, Settings, Text, style, units};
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
        let waiting = Waiting::open(cx.workspace, &id)?;
        let header = &waiting.record.header;
        if let Some(arguments) = &header.command {
            let order = Order::deserialize(arguments).about(format_args!("the request {id}"))?;
            ask(header, &format!("{}\n", header.summary), out.settings())?;
            waiting.claim()?;
            return order.carry_out(cx, out);
        }
        // The lock is not held while the person reads, so the change is checked against the files twice.
        let (tool, agent, cancelled) = (Self::NAME, &cx.agent, &cx.cancelled);
        let preview = Request {
            tool,
            agent,
            cancelled,
            dry_run: true,
            quiet: false,
            is_json: false,
            no_limit: true,
            tags: &[],
            room: usize::MAX,
        };
        let mut plan = Transaction::begin(cx.workspace, preview)?;
        plan.resume(&waiting.record)?;
        ask(header, &plan.commit()?.describe(), out.settings())?;
        Changing {
            quiet: true,
            ..Changing::default()
        }
        .carry_out(Self::NAME, cx, out, |plan| {
            plan.resume(&waiting.record)?;
            waiting.claim()
        })
    }
}

/// Shows `what` on the terminal, and fails unless the person there says yes.
fn ask(header: &Header, what: &str, settings: Settings) -> Result<()> {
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
    terminal
        .write_all(&question)
        .and_then(|()| BufReader::new(terminal).read_line(&mut answer))
        .about("the terminal")?;
    match answer.trim().to_lowercase().as_str() {
        "y" | "yes" => Ok(()),
        _ => Err(Code::Denied.error("not approved").hint(format!(
            "it still waits; `at reject {}` drops it",
            header.id
        ))),
    }
}

#[derive(Serialize)]
struct Listed<'a> {
    id: &'a str,
    tool: &'a str,
    summary: &'a str,
    #[serde(skip)]
    age: String,
}

impl<'a> Listed<'a> {
    fn of(header: &'a Header) -> Self {
        Self {
            id: &header.id,
            tool: &header.tool,
            summary: &header.summary,
            age: units::age(header.time()),
        }
    }
}

impl Render for Listed<'_> {
    fn render(&self, text: &mut Text) {
        text.styled(style::LINE_NUMBER, self.id)
            .plain(format_args!(" {} ago: {} ", self.age, self.tool));
        text.name(style::PLAIN, Name(self.summary.as_bytes()))
            .newline();
    }
}

fn list(cx: &Context, out: &mut Output) {
    let waiting = approval::waiting(cx.workspace);
    let mut page = Paging::default().open(out, "waiting", "request", usize::MAX);
    waiting
        .iter()
        .for_each(|header| _ = page.offer(out, &Listed::of(header)));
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
        let waiting = Waiting::open(cx.workspace, &self.id)?;
        waiting.claim()?;
        out.text(|text| _ = text.plain("rejected "));
        out.record(&Listed::of(&waiting.record.header));
        Ok(())
    }
}
