//! The subcommands that are about the program itself, and so are no tools.

use clap::{Command, Subcommand};

use super::completions::Completions;
use super::globals::Globals;
use super::links::LinksCommand;
use super::man_pages::Man;
use super::schema::Schema;
use super::serve_options::ServeOptions;
use super::service::Service;
use super::{call, help, mcp, streams};
use crate::error::Result;
use crate::tools::Caller;

/// A subcommand that only the command line has.
#[derive(Debug, Subcommand)]
pub enum Builtin {
    /// Serve the tools as JSON lines: {"tool":"read","args":{"paths":["a.rs"]}}
    Call(ServeOptions),
    /// Serve the tools over MCP on stdio
    Mcp(ServeOptions),
    /// Print the tools' definitions for a model API
    Schema(Schema),
    /// Print a short guide for an AGENTS.md
    Guide,
    Links(LinksCommand),
    Completions(Completions),
    Man(Man),
}

/// The whole program. Building it builds every tool's flags, which a plain call does without.
pub fn program() -> Command {
    help::program(Builtin::augment_subcommands)
}

impl Builtin {
    /// Returns the exit status.
    pub fn run(self, globals: &Globals) -> Result<u8> {
        let settings = globals.settings(None);
        match self {
            Self::Call(options) => call::serve(&Service::open(globals, options, Caller::Call)?)?,
            Self::Mcp(options) => mcp::serve(Service::open(globals, options, Caller::Mcp)?)?,
            Self::Schema(schema) => {
                let definitions = schema.definitions(globals.open_workspace()?.policy())?;
                streams::print(format!("{definitions}\n"))?;
            }
            Self::Guide => streams::print(include_str!("guide.md"))?,
            Self::Completions(completions) => streams::print(completions.script(program()))?,
            Self::Links(links) => return Ok(streams::reply(settings, |out| links.run(out))),
            Self::Man(man) => return Ok(streams::reply(settings, |out| man.run(program(), out))),
        }
        Ok(0)
    }
}
