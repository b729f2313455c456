//! `at history`.

use clap::Args;
use serde::Serialize;

use super::context::Context;
use super::paging::Paging;
use super::tool::{RARE, Tool};
use crate::change::journal::{Journal, PastChange, Phase};
use crate::change::past::{ChangeSize, changes_of};
use crate::error::Result;
use crate::name::Name;
use crate::output::{Output, Render, Text, style};
use crate::phrase::some_of;
use crate::units;

/// How many of a change's definitions its row names, as text and as JSON.
const SYMBOLS_IN_TEXT: usize = 3;
const SYMBOLS_IN_JSON: usize = 20;

/// List past changes, newest first
#[derive(Args, Debug)]
pub struct History {
    #[command(flatten, next_help_heading = RARE)]
    paging: Paging,
}

impl Tool for History {
    const NAME: &'static str = "history";
    const EXAMPLES: &'static str = "at history\nat history --limit 5";
    const FOREIGN_FLAGS: &[(&str, &str)] = &[
        ("-n --max-count", "--limit N lists the newest N"),
        (
            "-p --patch --stat",
            "`at diff --change ID` shows one change",
        ),
    ];

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        let mut page = self.paging.open(out, "changes", "change", 20);
        if let Some(journal) = Journal::existing(cx.workspace)? {
            for past in journal.history() {
                match past {
                    Ok(past) if page.wants_next() => {
                        page.offer(out, &HistoryRow::of(&journal, &past, &cx.agent));
                    }
                    Ok(_) => page.pass(),
                    Err(error) => out.note(error.message),
                }
            }
        }
        if page.seen() == 0 {
            out.note("no changes yet");
        }
        page.close(out);
        Ok(())
    }
}

/// One past change.
#[derive(Serialize)]
struct HistoryRow<'a> {
    id: &'a str,
    time_ms: u64,
    agent: &'a str,
    tool: &'a str,
    summary: &'a str,
    files: usize,
    /// In lines, as is `removed`; `None` where they were not counted.
    added: Option<usize>,
    removed: Option<usize>,
    bytes: u64,
    /// The first few of `symbol_count`.
    symbols: Vec<String>,
    symbol_count: usize,
    undoes: Option<&'a str>,
    undone: bool,
    permanent: bool,
    /// Why `undo` would not simply take it back, besides `undone` and `permanent`.
    #[serde(skip_serializing_if = "Option::is_none")]
    remark: Option<&'static str>,
    #[serde(skip)]
    age: String,
    /// It has the caller's label.
    #[serde(skip)]
    is_own: bool,
}

impl<'a> HistoryRow<'a> {
    fn of(journal: &Journal, past: &'a PastChange, caller: &str) -> Self {
        let header = &past.header;
        let size = match journal.record(&header.id) {
            Ok(record) => ChangeSize::of(&changes_of(journal, &record)),
            Err(_) => ChangeSize::default(),
        };
        let (added, removed) = size.lines.unzip();
        Self {
            id: &header.id,
            time_ms: header.time_ms,
            agent: &header.agent,
            tool: &header.tool,
            summary: &header.summary,
            files: header.files,
            added,
            removed,
            bytes: size.bytes,
            symbol_count: size.symbols.len(),
            symbols: size.symbols.into_iter().take(SYMBOLS_IN_JSON).collect(),
            undoes: header.undoes.as_deref(),
            undone: past.undone,
            permanent: header.permanent,
            remark: remark(past),
            age: units::age(header.time()),
            is_own: header.agent == caller,
        }
    }

    /// What follows the row in brackets.
    fn asides(&self) -> Vec<String> {
        let mut asides = Vec::new();
        if let Some(id) = self.undoes {
            asides.push(format!("undoes {id}"));
        }
        if !self.is_own && self.agent.is_empty() {
            asides.push("no label".to_owned());
        } else if !self.is_own {
            asides.push(format!("by {}", Name(self.agent.as_bytes())));
        }
        if self.undone {
            asides.push("undone".to_owned());
        }
        if self.permanent {
            asides.push("permanent".to_owned());
        }
        asides.extend(self.remark.map(str::to_owned));
        asides
    }
}

/// See [`HistoryRow::remark`].
fn remark(past: &PastChange) -> Option<&'static str> {
    if past.is_foreign {
        Some("in an earlier folder at this path")
    } else if past.phase == Phase::SetAside {
        Some("interrupted")
    } else if past.phase == Phase::Emptied {
        Some("content dropped")
    } else if !past.undone && !past.undone_paths.is_empty() {
        Some("partly undone")
    } else {
        None
    }
}

impl Render for HistoryRow<'_> {
    fn render(&self, text: &mut Text) {
        text.styled(style::LINE_NUMBER, self.id);
        text.plain(format_args!(" {} ago: {} ", self.age, self.tool));
        text.name(style::PATH, Name(self.summary.as_bytes()));
        match (self.added, self.removed) {
            (Some(added), Some(removed)) if added + removed > 0 => {
                text.plain(format_args!(" +{added} -{removed}"));
            }
            _ if self.bytes > 0 => {
                text.plain(format_args!(" {}", units::size(self.bytes)));
            }
            _ => {}
        }
        if !self.symbols.is_empty() {
            let named = &self.symbols[..self.symbols.len().min(SYMBOLS_IN_TEXT)];
            text.plain(" in ")
                .content(some_of(named, self.symbol_count));
        }
        for aside in self.asides() {
            text.styled(style::FAINT, format_args!(" ({aside})"));
        }
        text.newline();
    }
}
