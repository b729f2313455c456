//! One file or folder per tool, and the one list of them.

mod changing;
mod context;
mod duration;
mod json;
mod label;
mod listed;
mod numbered;
mod paging;
mod searching;
mod slash;
mod sorting;
mod tool;
mod walking;
pub mod words;

mod approve;
mod cd;
mod config;
mod diff;
mod edit;
mod fetch;
mod find;
mod glob;
mod grep;
mod history;
mod index;
mod look;
mod ls;
mod mkdir;
mod notebook;
mod patch;
pub mod read;
mod refs;
mod rm;
mod run;
mod search;

mod stat;
mod then;
mod todo;
mod transfer;
mod undo;
mod write;

pub use changing::Changing;
pub use context::{Caller, Context, fresh_label};
pub use json::{JsonArg, JsonArgs, PATH_ALIASES, is_blank};
pub use paging::Paging;
pub use run::{CommandRequest, FollowUp};
pub use tool::{Effects, Entry, RARE, Reach, Tool};
pub use walking::{Walking, report_gaps};

/// Every tool, in the order that help and tool lists show them.
pub const TOOLS: &[Entry] = &[
    // Reading
    Entry::of::<read::Read>(),
    Entry::of::<read::Head>(),
    Entry::of::<read::Tail>(),
    Entry::of::<stat::Stat>(),
    Entry::of::<cd::Pwd>(),
    Entry::of::<cd::Cd>(),
    // Finding
    Entry::of::<grep::Grep>(),
    Entry::of::<look::Look>(),
    Entry::of::<refs::Refs>(),
    Entry::of::<glob::GlobTool>(),
    Entry::of::<find::Find>(),
    Entry::of::<ls::Ls>(),
    Entry::of::<ls::TreeTool>(),
    Entry::of::<index::Index>(),
    // Changing
    Entry::of::<edit::EditTool>(),
    Entry::of::<patch::Patch>(),
    Entry::of::<write::Write>(),
    Entry::of::<notebook::NotebookTool>(),
    Entry::of::<mkdir::Mkdir>(),
    Entry::of::<rm::Rm>(),
    Entry::of::<transfer::Mv>(),
    Entry::of::<transfer::Cp>(),
    Entry::of::<undo::Undo>(),
    Entry::of::<diff::DiffTool>(),
    Entry::of::<history::History>(),
    // Working
    Entry::of::<todo::Todo>(),
    Entry::of::<run::RunTool>(),
    Entry::of::<run::JobTool>(),
    Entry::of::<run::TaskTool>(),
    // The web
    Entry::of::<fetch::Fetch>(),
    Entry::of::<search::SearchTool>(),
    // For the person at the terminal
    Entry::of::<approve::Approve>(),
    Entry::of::<approve::Reject>(),
    Entry::of::<config::Config>(),
];

pub fn named(name: &str) -> Option<&'static Entry> {
    TOOLS.iter().find(|tool| tool.name == name)
}
