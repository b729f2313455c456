//! The arguments of `look`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;

use crate::tools::searching::{AreaFlags, PatternFlags};
use crate::tools::{JsonArg, Paging};

/// Search, and show the code round the best matches
#[derive(Args, Debug)]
pub struct Look {
    /// Regex, as in grep
    #[arg(required_unless_present_any = ["regexp", "file", "about"], add = JsonArg::aliases(&["query", "regex"]))]
    pub(super) pattern: Option<OsString>,
    /// Files or folders
    ///
    /// PATH:10-50 and PATH:NAME search only those lines or that definition.
    #[arg(value_name = "PATH")]
    pub(super) paths: Vec<PathBuf>,
    /// Plain words or a bug report, in place of a pattern
    ///
    /// All positionals are then paths. With `-`, the words are read from stdin.
    #[arg(long, value_name = "WORDS")]
    pub(super) about: Option<OsString>,
    /// Only list files, best first
    #[arg(short = 'l', long)]
    pub(super) files_with_matches: bool,
    #[command(flatten)]
    pub(super) patterns: PatternFlags,
    #[command(flatten)]
    pub(super) area: AreaFlags,
    #[command(flatten)]
    pub(super) paging: Paging,
    /// Lines are numbered anyway.
    #[arg(short = 'n', long, hide = true)]
    line_number: bool,
}
