//! `at undo` and `at history`.

use clap::Args;
use serde::Serialize;

use super::{Changing, Context, Effects, Paging, RARE, Tool};
use crate::change::Overwrite;
use crate::change::journal::{Journal, Past, nothing_to_undo};
use crate::error::Result;
use crate::output::{Name, Output, Render, Text, style, units};

/// Take back your latest change, or the one with this id
#[derive(Args, Debug)]
pub struct Undo {
    /// From history; an undo can be undone too
    id: Option<String>,
    /// Even over what has been changed since
    #[arg(short, long)]
    force: bool,
    /// Keep nothing for undoing this undo, as what is above 1 GiB requires
    #[arg(long, help_heading = RARE)]
    permanent: bool,
    #[command(flatten, next_help_heading = RARE)]
    changing: Changing,
}

impl Tool for Undo {
    const NAME: &'static str = "undo";
    const EXAMPLES: &'static str = "at undo\nat undo 12 --dry-run";
    const EFFECTS: Effects = Effects::WRITES;

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        self.changing.carry_out(Self::NAME, cx, out, |plan| {
            let record = Journal::existing(cx.workspace)?
                .ok_or_else(nothing_to_undo)?
                .to_undo(self.id.as_deref(), &cx.agent)?;
            plan.note(format!(
                "takes back change {}: {} {}",
                record.header.id, record.header.tool, record.header.summary
            ));
            plan.undo(
                record,
                Overwrite {
                    allowed: self.force,
                    permanent: self.permanent,
                },
            )
        })
    }
}

/// List past changes, newest first
#[derive(Args, Debug)]
pub struct History {
    #[command(flatten, next_help_heading = RARE)]
    paging: Paging,
}

impl Tool for History {
    const NAME: &'static str = "history";
    const EXAMPLES: &'static str = "at history\nat history --limit 5";

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        let journal = Journal::existing(cx.workspace)?;
        let mut page = self.paging.open(out, "changes", "change", 20);
        for past in journal.iter().flat_map(Journal::history) {
            match past {
                Ok(past) => _ = page.offer(out, &Listed::of(&past)),
                Err(error) => out.note(error.message),
            }
        }
        if page.seen() == 0 {
            out.note("no changes yet");
        }
        page.close(out);
        Ok(())
    }
}

#[derive(Serialize)]
struct Listed<'a> {
    id: &'a str,
    time_ms: u64,
    agent: &'a str,
    tool: &'a str,
    summary: &'a str,
    files: usize,
    undoes: Option<&'a str>,
    undone: bool,
    permanent: bool,
    #[serde(skip)]
    age: String,
}

impl<'a> Listed<'a> {
    fn of(Past { header, undone }: &'a Past) -> Self {
        Self {
            id: &header.id,
            time_ms: header.time_ms,
            agent: &header.agent,
            tool: &header.tool,
            summary: &header.summary,
            files: header.files,
            undoes: header.undoes.as_deref(),
            undone: *undone,
            permanent: header.permanent,
            age: units::age(header.time()),
        }
    }
}

impl Render for Listed<'_> {
    fn render(&self, text: &mut Text) {
        text.styled(style::LINE_NUMBER, self.id)
            .plain(format_args!(" {} ago: {} ", self.age, self.tool));
        text.name(style::PATH, Name(self.summary.as_bytes()));
        let remarks = [
            self.undoes.map(|id| format!("undoes {id}")),
            (!self.agent.is_empty()).then(|| format!("by {}", Name(self.agent.as_bytes()))),
            self.undone.then(|| "undone".to_owned()),
            self.permanent.then(|| "permanent".to_owned()),
        ];
        for remark in remarks.into_iter().flatten() {
            text.styled(style::FAINT, format_args!(" ({remark})"));
        }
        text.newline();
    }
}
