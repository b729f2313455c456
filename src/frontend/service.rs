//! What `at call` and `at mcp` share: one JSON call to a tool, from its arguments to its reply.

use std::collections::HashMap;
use std::io::Write;
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};

use clap::{ArgMatches, Args, FromArgMatches};
use serde_json::{Map, Value};

use super::bridge::Signature;
use super::globals::{Globals, smaller};
use super::serve_options::ServeOptions;
use crate::error::{Code, Error, Result};
use crate::name::Name;
use crate::output::{Ending, Output, ReplyFormat, Settings};
use crate::tools::{
    self, Caller, Context, JsonArg, RARE, ToolEntry, fresh_label, label_from_environment,
};
use crate::workspace::Workspace;

/// The global flags that a single call may have. None of them can widen anything.
#[derive(Args, Debug)]
#[command(next_help_heading = RARE)]
struct CallOptions {
    #[arg(long, add = JsonArg::aliases(&["workdir"]))]
    cwd: Option<PathBuf>,
    #[arg(long)]
    max_bytes: Option<NonZeroUsize>,
    #[arg(long)]
    no_limit: bool,
}

/// A call whose arguments are parsed.
pub struct Call {
    tool: &'static ToolEntry,
    matches: ArgMatches,
    options: CallOptions,
    /// Set when the caller no longer wants the reply.
    pub cancelled: Arc<AtomicBool>,
}

/// Serves the tools to one JSON caller, for as long as that stays.
pub struct Service {
    /// `cd` replaces it.
    workspace: Mutex<Workspace>,
    pub options: ServeOptions,
    caller: Caller,
    /// The label on this caller's changes.
    agent: String,
    settings: Settings,
    /// A call may choose its budget, but not above one that the owner has set.
    ceiling: Option<usize>,
    /// By the tool's name, each made when it is first called.
    signatures: Mutex<HashMap<&'static str, Signature>>,
}

/// The arguments of `tool`, with those that every call may have.
pub fn signature(tool: &'static ToolEntry) -> Signature {
    Signature::of(tool, CallOptions::augment_args)
}

impl Call {
    /// Whether the call spends its time on a command or the network, and changes nothing itself.
    pub fn only_waits(&self) -> bool {
        let tool = self.tool;
        tool.effects.runs || (tool.effects.network && !(tool.effects_of)(&self.matches).writes)
    }
}

impl Service {
    /// Opens the workspace. One that holds the home folder is served only if `--workspace` names it.
    pub fn open(globals: &Globals, options: ServeOptions, caller: Caller) -> Result<Self> {
        let workspace = globals.open_workspace()?;
        if globals.workspace.is_none() && workspace.holds_home() {
            let root = Name::of(workspace.root().path());
            let message = format!("{root} is not served unless it is asked for by name");
            let hint = "start in a project's folder, or name the folder to serve with --workspace";
            return Err(Code::Denied.error(message).hint(hint));
        }
        let (format, agent) = if caller == Caller::Mcp {
            (ReplyFormat::Text, fresh_label("mcp"))
        } else {
            (ReplyFormat::Json, label_from_environment())
        };
        let owners_settings = globals.settings(Some(&workspace));
        Ok(Self {
            workspace: Mutex::new(workspace),
            options,
            caller,
            agent,
            settings: owners_settings.embedded(format),
            ceiling: owners_settings.firm_budget,
            signatures: Mutex::default(),
        })
    }

    /// The workspace in which the next call starts.
    pub fn workspace(&self) -> Workspace {
        let current = self.workspace.lock();
        current.unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Parses a call of the tool `name`.
    pub fn parse(&self, name: &str, arguments: Map<String, Value>) -> Result<Call> {
        let tool = self.options.find(name, self.workspace().policy())?;
        let mut signatures = self
            .signatures
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let signature = signatures
            .entry(tool.name)
            .or_insert_with(|| signature(tool));
        let matches = signature.parse(arguments)?;
        Ok(Call {
            tool,
            options: CallOptions::from_arg_matches(&matches)?,
            matches,
            cancelled: Arc::default(),
        })
    }

    /// Runs `call` and replies on `sink`, whatever goes wrong.
    pub fn answer(&self, call: Call, sink: &mut dyn Write) -> Ending {
        let mut out = Output::new(self.settings_for(&call.options), sink);
        let outcome = contain_panic(|| self.run(call, &mut out));
        out.finish(outcome)
    }

    /// Replies with `error` alone.
    pub fn refuse(&self, error: Error, sink: &mut dyn Write) -> Ending {
        Output::new(self.settings, sink).finish(Err(error))
    }

    fn run(&self, mut call: Call, out: &mut Output) -> Result<()> {
        let mut workspace = self.workspace();
        if let Some(folder) = &call.options.cwd {
            workspace = workspace.enter(folder)?;
        }
        let mut cx = Context {
            agent: self.agent.clone(),
            cancelled: call.cancelled,
            may_run_commands: self.options.shell,
            ..Context::new(
                &workspace,
                self.caller,
                tools::permitted(workspace.policy()),
            )
        };
        call.tool.run(&mut call.matches, &cx, out)?;
        if let Some(moved) = cx.moved.take() {
            let current = self.workspace.lock();
            *current.unwrap_or_else(PoisonError::into_inner) = moved;
        }
        Ok(())
    }

    /// The output settings for one call, which may ask for a budget of its own.
    fn settings_for(&self, options: &CallOptions) -> Settings {
        let mut settings = self.settings;
        if options.no_limit || options.max_bytes.is_some() {
            settings.budget = smaller(options.max_bytes.map(usize::from), self.ceiling);
            settings.asked_budget = settings.budget;
            settings.firm_budget = settings.budget;
        }
        settings.no_limit |= options.no_limit;
        settings
    }
}

/// A fault in one call must not take the others with it. Calls share nothing that one could leave
/// half done.
fn contain_panic(call: impl FnOnce() -> Result<()>) -> Result<()> {
    catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|_| {
        Err(Code::Io.error("this call met a bug in at; the server's stderr has the details"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        let error = contain_panic(|| panic!("a bug")).unwrap_err();
        assert_eq!(error.code, Code::Io);
    }
}
