//! The subcommands that are about the program itself, and so are no tools.

use clap::Subcommand;

use super::globals::Globals;
use super::{cli, links, manual};
use crate::error::Result;

#[derive(Debug, Subcommand)]
pub enum Builtin {
    Links(links::Links),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl Builtin {
    /// Returns the exit status.
    pub fn run(self, globals: &Globals) -> Result<u8> {
        match self {
            Self::Links(links) => Ok(cli::reply(globals.settings(None), |out| links.run(out))),
            Self::Completions(completions) => cli::print(&completions.script()),
            Self::Man(man) => Ok(cli::reply(globals.settings(None), |out| man.run(out))),
        }
    }
}
