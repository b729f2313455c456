//! One file or folder per tool, and what several tools share.

// What tools share
mod changing;
mod context;
mod duration;
mod json;
mod label;
mod list;
mod listed;
mod numbered;
mod paging;
mod searching;
mod slash;
mod sorting;
mod then;
mod tool;
mod walking;
pub mod words;

// The tools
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
mod read;
mod refs;
mod rm;
mod run;
mod search;
mod stat;
mod todo;
mod transfer;
mod undo;
mod write;

#[cfg(test)]
mod example;

pub use changing::Changing;
pub use context::{Caller, Context};
pub use json::{JsonArg, JsonArgs, PATH_ALIASES, is_blank};
pub use label::{fresh_label, label_from_environment};
pub use list::{TOOLS, named, permitted};
pub use paging::Paging;
pub use tool::{Effects, RARE, Reach, Tool, ToolEntry};
pub use walking::{Walking, report_gaps};
