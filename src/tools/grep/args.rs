//! The arguments of `grep`: ripgrep's flags with ripgrep's meaning, and those of GNU grep that do not clash.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{ArgAction, Args};

use crate::tools::searching::{AreaFlags, PatternFlags};
use crate::tools::{JsonArg, Paging, RARE};

const REPORTS: [&str; 4] = [
    "files_with_matches",
    "files_without_match",
    "count",
    "count_matches",
];

/// Search file contents by regex
#[derive(Args, Debug)]
#[command(disable_help_flag = true)]
pub struct Grep {
    /// Regex, as in ripgrep
    #[arg(required_unless_present_any = ["regexp", "file"], add = JsonArg::aliases(&["query", "regex"]).keeps_blank().required())]
    pub(super) pattern: Option<OsString>,
    /// Files or folders
    ///
    /// PATH:10-50 and PATH:NAME search only those lines or that definition.
    #[arg(value_name = "PATH")]
    pub(super) paths: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) patterns: PatternFlags,
    #[command(flatten)]
    pub(super) area: AreaFlags,
    /// Lines round each match
    #[arg(short = 'C', long, value_name = "N")]
    pub(super) context: Option<usize>,
    /// Only list files
    #[arg(short = 'l', long, overrides_with_all = REPORTS)]
    pub(super) files_with_matches: bool,
    /// Only count per file
    #[arg(short, long, overrides_with_all = REPORTS)]
    pub(super) count: bool,
    /// Name the definition round each match
    #[arg(short = 'p', long)]
    pub(super) show_function: bool,
    #[command(flatten)]
    pub(super) paging: Paging,
    /// The lines that do not match
    #[arg(short = 'v', long, help_heading = RARE)]
    pub(super) invert_match: bool,
    /// Only the matching parts
    #[arg(short, long, help_heading = RARE)]
    pub(super) only_matching: bool,
    /// At most N matching lines per file
    #[arg(short, long, value_name = "N", help_heading = RARE)]
    pub(super) max_count: Option<u64>,
    /// Lines after each match
    #[arg(short = 'A', long, value_name = "N", alias = "after", help_heading = RARE)]
    pub(super) after_context: Option<usize>,
    /// Lines before each match
    #[arg(short = 'B', long, value_name = "N", alias = "before", help_heading = RARE)]
    pub(super) before_context: Option<usize>,
    /// Only list the files with no match
    #[arg(long, overrides_with_all = REPORTS, help_heading = RARE)]
    pub(super) files_without_match: bool,
    /// Count matches, not lines
    #[arg(long, overrides_with_all = REPORTS, help_heading = RARE)]
    pub(super) count_matches: bool,
    /// Only set the exit status
    #[arg(short, long, alias = "silent", help_heading = RARE)]
    pub(super) quiet: bool,
    /// Show matches in binary files as text
    #[arg(short = 'a', long, help_heading = RARE)]
    pub(super) text: bool,
    /// Put the path on each line, PATH:LINE:TEXT, as for a program
    #[arg(long, help_heading = RARE)]
    pub(super) no_heading: bool,
    /// Put each path above its lines, as for a reader
    #[arg(long, overrides_with = "no_heading", help_heading = RARE)]
    pub(super) heading: bool,
    /// Leave out paths and, without -n, line numbers
    #[arg(short = 'h', long, help_heading = RARE)]
    pub(super) no_filename: bool,
    /// Leave out line numbers
    #[arg(short = 'N', long, help_heading = RARE)]
    pub(super) no_line_number: bool,
    /// End each path with NUL
    #[arg(short = '0', short_alias = 'Z', long, help_heading = RARE)]
    pub(super) null: bool,
    #[arg(short = 'n', long, hide = true, overrides_with = "no_line_number")]
    pub(super) line_number: bool,
    /// To ripgrep `--follow`, and to GNU grep `--files-without-match`.
    #[arg(short = 'L', hide = true)]
    pub(super) follow_or_without: bool,
    /// Results are in this order anyway.
    #[arg(long, hide = true, value_parser = ["path"])]
    sort: Option<String>,
    /// Print help
    #[arg(long, action = ArgAction::Help)]
    help: Option<bool>,
}
