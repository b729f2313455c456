//! The flags that every tool takes, before or after its name.

use std::ffi::OsString;
use std::io::{IsTerminal, stderr, stdout};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anstream::AutoStream;
use clap::{Args, ColorChoice};

use crate::error::Result;
use crate::output::{DEFAULT_BUDGET, Format, Settings};
use crate::phrase::Spelling;
use crate::tools::TOOLS;
use crate::workspace::{Options, Workspace};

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
    /// How to report a fault in words that may not parse.
    pub fn glimpse(words: &[OsString]) -> Self {
        let words: Vec<_> = words
            .iter()
            .take_while(|word| *word != "--")
            .filter_map(|word| word.to_str())
            .collect();
        let max_bytes = words.iter().enumerate().rev().find_map(|(index, word)| {
            match word.strip_prefix("--max-bytes")? {
                "" => words.get(index + 1)?.parse().ok(),
                joined => joined.strip_prefix('=')?.parse().ok(),
            }
        });
        Self {
            json: words.contains(&"--json"),
            max_bytes,
            ..Self::default()
        }
    }

    pub fn open_workspace(&self) -> Result<Workspace> {
        Workspace::open(&Options {
            workspace: self.workspace.clone(),
            allow: self.allow.clone(),
            cwd: self.cwd.clone(),
            read_only: self.read_only,
            tools: self.tools.clone(),
            known_tools: TOOLS.iter().map(|tool| tool.name).collect(),
        })
    }

    /// The output settings. A `max_bytes` in the configuration is a ceiling that no flag raises.
    pub fn settings(&self, workspace: Option<&Workspace>) -> Settings {
        let ceiling = workspace.and_then(|workspace| workspace.policy().max_bytes());
        let firm_budget = self
            .max_bytes
            .map(usize::from)
            .into_iter()
            .chain(ceiling)
            .min();
        let from_env = std::env::var("AT_MAX_BYTES")
            .ok()
            .and_then(|bytes| bytes.trim().parse::<NonZeroUsize>().ok());
        let budget = match from_env.map(usize::from) {
            _ if self.no_limit || self.max_bytes.is_some() => firm_budget,
            Some(bytes) => Some(bytes.min(ceiling.unwrap_or(bytes))),
            None => ceiling.or(Some(DEFAULT_BUDGET)),
        };
        let colored = |automatic: anstream::ColorChoice| match self.color {
            _ if self.json => false,
            ColorChoice::Auto => automatic != anstream::ColorChoice::Never,
            choice => choice == ColorChoice::Always,
        };
        Settings {
            format: if self.json {
                Format::Json
            } else {
                Format::Text
            },
            spelling: Spelling::Flags,
            budget,
            firm_budget,
            no_limit: self.no_limit,
            color: colored(AutoStream::choice(&stdout())),
            color_errors: colored(AutoStream::choice(&stderr())),
            terminal: stdout().is_terminal(),
        }
    }
}
