//! The one list of tools.

use super::tool::{Entry, Reach};
use super::{
    approve, cd, config, diff, edit, fetch, find, glob, grep, history, index, look, ls, mkdir,
    notebook, patch, read, refs, rm, run, search, stat, todo, transfer, undo, write,
};
use crate::workspace::Policy;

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

/// The tool with this name.
pub fn named(name: &str) -> Option<&'static Entry> {
    TOOLS.iter().find(|tool| tool.name == name)
}

/// The names of the tools that `policy` lets an agent call.
pub fn permitted(policy: &Policy) -> Vec<&'static str> {
    let mut names = Vec::new();
    for tool in TOOLS {
        if tool.reach != Reach::CommandLine && tool.check_permitted(policy).is_ok() {
            names.push(tool.name);
        }
    }
    names
}
