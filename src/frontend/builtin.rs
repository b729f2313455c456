//! The subcommands that are about the program itself, and so are no tools.

use clap::Subcommand;

use super::globals::Globals;
use super::service::{Offer, Service};
use super::{call, cli, links, manual, mcp, schema};
use crate::error::Result;
use crate::tools::Caller;

#[derive(Debug, Subcommand)]
pub enum Builtin {
    /// Serve the tools as JSON lines: {"tool":"read","args":{"paths":["a.rs"]}}
    Call(Offer),
    /// Serve the tools over MCP on stdio
    Mcp(Offer),
    /// Print the tools' definitions for a model API
    Schema(schema::Schema),
    /// Print a short guide for an AGENTS.md
    Guide,
    Links(links::Links),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl Builtin {
    /// Returns the exit status.
    pub fn run(self, globals: &Globals) -> Result<u8> {
        match self {
            Self::Call(offer) => {
                call::serve(&Service::open(globals, offer, Caller::Call)?).map(|()| 0)
            }
            Self::Mcp(offer) => mcp::serve(Service::open(globals, offer, Caller::Mcp)?).map(|()| 0),
            Self::Schema(schema) => cli::print(
                format!(
                    "{}\n",
                    schema.definitions(globals.open_workspace()?.policy())?
                )
                .as_bytes(),
            ),
            Self::Guide => cli::print(include_bytes!("guide.md")),
            Self::Links(links) => Ok(cli::reply(globals.settings(None), |out| links.run(out))),
            Self::Completions(completions) => cli::print(&completions.script()),
            Self::Man(man) => Ok(cli::reply(globals.settings(None), |out| man.run(out))),
        }
    }
}
