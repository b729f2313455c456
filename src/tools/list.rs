//! The one list of tools.

use super::tool::{Reach, ToolEntry};
use super::{
    approve, cd, config, diff, edit, fetch, find, glob, grep, history, index, look, ls, mkdir,
    notebook, patch, read, refs, rm, run, search, stat, todo, transfer, undo, write,
};
use crate::workspace::Policy;

/// Every tool, in the order that help and tool lists show them.
pub const TOOLS: &[ToolEntry] = &[
    // Reading
    ToolEntry::of::<read::Read>(),
    ToolEntry::of::<read::Head>(),
    ToolEntry::of::<read::Tail>(),
    ToolEntry::of::<stat::Stat>(),
    ToolEntry::of::<cd::Pwd>(),
    ToolEntry::of::<cd::Cd>(),
    // Finding
    ToolEntry::of::<grep::Grep>(),
    ToolEntry::of::<look::Look>(),
    ToolEntry::of::<refs::Refs>(),
    ToolEntry::of::<glob::GlobTool>(),
    ToolEntry::of::<find::Find>(),
    ToolEntry::of::<ls::Ls>(),
    ToolEntry::of::<ls::TreeTool>(),
    ToolEntry::of::<index::Index>(),
    // Changing
    ToolEntry::of::<edit::EditTool>(),
    ToolEntry::of::<patch::Patch>(),
    ToolEntry::of::<write::Write>(),
    ToolEntry::of::<notebook::NotebookTool>(),
    ToolEntry::of::<mkdir::Mkdir>(),
    ToolEntry::of::<rm::Rm>(),
    ToolEntry::of::<transfer::Mv>(),
    ToolEntry::of::<transfer::Cp>(),
    ToolEntry::of::<undo::Undo>(),
    ToolEntry::of::<diff::DiffTool>(),
    ToolEntry::of::<history::History>(),
    // Working
    ToolEntry::of::<todo::Todo>(),
    ToolEntry::of::<run::RunTool>(),
    ToolEntry::of::<run::JobTool>(),
    ToolEntry::of::<run::TaskTool>(),
    // The web
    ToolEntry::of::<fetch::Fetch>(),
    ToolEntry::of::<search::SearchTool>(),
    // For the person at the terminal
    ToolEntry::of::<approve::Approve>(),
    ToolEntry::of::<approve::Reject>(),
    ToolEntry::of::<config::Config>(),
];

/// The tool with this name.
pub fn named(name: &str) -> Option<&'static ToolEntry> {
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
