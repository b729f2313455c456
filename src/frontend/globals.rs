//! The flags that every tool takes, before or after its name.

use std::ffi::OsString;
use std::io::{IsTerminal, stderr, stdout};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anstream::AutoStream;
use clap::{Args, ColorChoice};

use crate::error::Result;
use crate::output::{DEFAULT_BUDGET, ReplyFormat, Settings};
use crate::phrase::Spelling;
use crate::tools::TOOLS;
use crate::workspace::{Workspace, WorkspaceOptions};

// Clap would show a doc comment here as the description of each tool.
#[derive(Args, Debug, Default)]
#[command(next_help_heading = "Global options")]
pub struct Globals {
    /// Reply with one JSON object
    #[arg(long, global = true)]
    pub json: bool,
    /// The root [default: $AGENT_WORKSPACE, else the nearest folder with .git or .at.toml]
    #[arg(long, global = true, value_name = "DIR")]
    pub workspace: Option<PathBuf>,
    /// A further root
    #[arg(long, global = true, value_name = "DIR")]
    pub allow: Vec<PathBuf>,
    /// Start relative paths here
    #[arg(long, global = true, value_name = "DIR")]
    pub cwd: Option<PathBuf>,
    /// Refuse changes and commands
    #[arg(long, global = true)]
    pub read_only: bool,
    /// Permit only these tools
    #[arg(long, global = true, value_name = "A,B", value_delimiter = ',')]
    pub tools: Option<Vec<String>>,
    /// Budget for stdout and stderr together [default: $AT_MAX_BYTES, else 24000]
    #[arg(long, global = true, value_name = "N")]
    pub max_bytes: Option<NonZeroUsize>,
    /// Lift the default bounds and stream
    #[arg(long, global = true)]
    pub no_limit: bool,
    /// When to use colour
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        hide_default_value = true
    )]
    pub color: ColorChoice,
}

impl Globals {
    /// The flags that decide how to report a fault in `words`, which may not parse.
    pub fn for_errors(words: &[OsString]) -> Self {
        let mut globals = Self::default();
        let mut words = words.iter().map(|word| word.to_string_lossy());
        while let Some(word) = words.next() {
            if word == "--" {
                break;
            } else if word == "--json" {
                globals.json = true;
            } else if word == "--max-bytes" {
                globals.max_bytes = words.next().and_then(|bytes| bytes.parse().ok());
            } else if let Some(bytes) = word.strip_prefix("--max-bytes=") {
                globals.max_bytes = bytes.parse().ok();
            }
        }
        globals
    }

    pub fn open_workspace(&self) -> Result<Workspace> {
        Workspace::open(&WorkspaceOptions {
            workspace: self.workspace.clone(),
            allow: self.allow.clone(),
            cwd: self.cwd.clone(),
            read_only: self.read_only,
            tools: self.tools.clone(),
            known_tools: TOOLS.iter().map(|tool| tool.name).collect(),
        })
    }

    /// The output settings for a reader. A `max_bytes` in the configuration is a ceiling that no
    /// flag raises.
    pub fn settings(&self, workspace: Option<&Workspace>) -> Settings {
        let ceiling = workspace.and_then(|workspace| workspace.policy().max_bytes());
        let firm_budget = smaller(self.max_bytes.map(usize::from), ceiling);
        let asked_budget = if self.no_limit || self.max_bytes.is_some() {
            firm_budget
        } else {
            smaller(budget_from_environment(), ceiling)
        };
        let budget = if self.no_limit {
            asked_budget
        } else {
            asked_budget.or(Some(DEFAULT_BUDGET))
        };
        Settings {
            format: if self.json {
                ReplyFormat::Json
            } else {
                ReplyFormat::Text
            },
            spelling: Spelling::Flags,
            budget,
            asked_budget,
            firm_budget,
            no_limit: self.no_limit,
            for_program: false,
            color: self.wants_color(AutoStream::choice(&stdout())),
            color_errors: self.wants_color(AutoStream::choice(&stderr())),
            terminal: stdout().is_terminal(),
        }
    }

    /// Whether to colour a stream for which the environment suggests `automatic`.
    fn wants_color(&self, automatic: anstream::ColorChoice) -> bool {
        let wanted = match self.color {
            ColorChoice::Auto => automatic != anstream::ColorChoice::Never,
            ColorChoice::Always => true,
            ColorChoice::Never => false,
        };
        wanted && !self.json
    }
}

fn budget_from_environment() -> Option<usize> {
    let bytes = std::env::var("AT_MAX_BYTES").ok()?;
    bytes.trim().parse::<NonZeroUsize>().ok().map(usize::from)
}

/// The smaller of two budgets, of which `None` is the unlimited one.
pub fn smaller(one: Option<usize>, other: Option<usize>) -> Option<usize> {
    one.into_iter().chain(other).min()
}
