//! What a front end lends to a tool for one call.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{IsTerminal, Read};
use std::os::fd::AsFd;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use super::label::label_from_environment;
use crate::error::{About, Code, Result};
use crate::units;
use crate::workspace::{Kind, Meta, Workspace};

/// Stdin is read whole up to this size, which is that of the largest file that a change may make.
const LARGEST_STDIN: u64 = 1 << 30;

/// The front end through which a call came.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caller {
    /// A shell: the caller owns stdin, and chose the roots and the policy itself.
    CommandLine,
    /// `at call`
    Call,
    /// `at mcp`, which can carry images.
    Mcp,
}

/// All that a tool knows of its call, besides its arguments.
#[derive(Debug)]
pub struct Context<'a> {
    pub workspace: &'a Workspace,
    pub caller: Caller,
    /// The label on this caller's changes.
    pub agent: String,
    /// The tools that the policy lets an agent call.
    pub permitted_tools: Vec<&'static str>,
    /// False under `call` and `mcp` without `--shell`.
    pub may_run_commands: bool,
    /// Set by the front end when the caller no longer wants the reply.
    pub cancelled: Arc<AtomicBool>,
    /// Set by `cd`: the workspace for the calls that follow.
    pub moved: OnceLock<Workspace>,
}

impl<'a> Context<'a> {
    pub fn new(
        workspace: &'a Workspace,
        caller: Caller,
        permitted_tools: Vec<&'static str>,
    ) -> Self {
        Self {
            workspace,
            caller,
            agent: label_from_environment(),
            permitted_tools,
            may_run_commands: true,
            cancelled: Arc::default(),
            moved: OnceLock::new(),
        }
    }

    pub fn is_command_line(&self) -> bool {
        self.caller == Caller::CommandLine
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// Stdin, for a caller who asked for it with the path `-`.
    pub fn stdin(&self) -> Result<File> {
        if !self.is_command_line() {
            return Err(Code::Usage.error("`-` means stdin, which a JSON call does not have"));
        }
        let handle = std::io::stdin().as_fd().try_clone_to_owned();
        Ok(File::from(handle.about("stdin")?))
    }

    /// Stdin, if it is a pipe or a file. Agent hosts leave idle sockets and devices there.
    pub fn piped_stdin(&self) -> Option<File> {
        let stdin = self.stdin().ok()?;
        match Meta::of(&stdin).ok()?.kind {
            Kind::Fifo | Kind::File => Some(stdin),
            _ => None,
        }
    }

    /// What is piped in, if `value` is `-`. With nothing piped in, the dash is itself the text.
    pub fn stdin_for_dash(&self, value: Option<&OsStr>) -> Result<Option<Vec<u8>>> {
        if value.is_none_or(|value| value != "-") || self.piped_stdin().is_none() {
            return Ok(None);
        }
        Ok(self.read_stdin()?.filter(|piped| !piped.is_empty()))
    }

    /// All of stdin; `None` where it is a terminal or not the caller's.
    pub fn read_stdin(&self) -> Result<Option<Vec<u8>>> {
        if !self.is_command_line() || std::io::stdin().is_terminal() {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        let mut stdin = self.stdin()?.take(LARGEST_STDIN + 1);
        stdin.read_to_end(&mut bytes).about("stdin")?;
        if bytes.len() as u64 > LARGEST_STDIN {
            let limit = units::size(LARGEST_STDIN);
            return Err(Code::TooLarge.error(format!("stdin is above the limit of {limit}")));
        }
        Ok(Some(bytes))
    }
}
