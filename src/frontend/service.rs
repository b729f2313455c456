//! What `at call`, `at mcp` and `at schema` share: the tools that are served, and one call to them.

use std::io::Write;
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use clap::{ArgMatches, Args, FromArgMatches};
use serde_json::{Map, Value};

use super::bridge::Signature;
use super::globals::Globals;
use crate::error::{Code, Error, Result};
use crate::output::{Ending, Format, Name, Output, Settings};
use crate::tools::{Caller, Context, Entry, JsonArg, RARE, Reach, TOOLS, fresh_label};
use crate::workspace::{Policy, Workspace};

#[derive(Args, Clone, Copy, Debug)]
pub struct Offer {
    /// Offer run, job and task too; the workspace is then no security boundary
    #[arg(long)]
    pub shell: bool,
}

// The global flags that a single call may have. None of them can widen anything.
#[derive(Args, Debug)]
#[command(next_help_heading = RARE)]
struct Common {
    #[arg(long, add = JsonArg::aliases(&["workdir"]))]
    cwd: Option<PathBuf>,
    #[arg(long)]
    max_bytes: Option<NonZeroUsize>,
    #[arg(long)]
    no_limit: bool,
}

pub struct Request {
    pub tool: String,
    pub arguments: Map<String, Value>,
    pub cancelled: Arc<AtomicBool>,
}

pub struct Service {
    /// `cd` replaces it.
    workspace: Mutex<Workspace>,
    offer: Offer,
    caller: Caller,
    agent: String,
    settings: Settings,
    /// A call may choose its budget, but not above one that the owner has set.
    ceiling: Option<usize>,
    /// In the order of [`TOOLS`], each made when it is first called.
    signatures: Vec<OnceLock<Signature>>,
}

impl Offer {
    /// The tools that a tool list shows.
    pub fn listed(self, policy: &Policy) -> impl Iterator<Item = &'static Entry> {
        let is_asked_for = policy.tool_lists().next().is_some();
        TOOLS.iter().filter(move |tool| {
            let only_changes = tool.effects.runs || (tool.effects.writes && !tool.effects.network);
            self.check(tool)
                .and_then(|()| tool.check_permitted(policy))
                .is_ok()
                && (tool.reach != Reach::Unlisted || is_asked_for)
                && !(only_changes && policy.read_only())
        })
    }

    fn check(self, tool: &Entry) -> Result<()> {
        match tool.reach {
            Reach::CommandLine => {
                Err(Code::Usage.error(format!("{} is only for the command line", tool.name)))
            }
            Reach::Shell if !self.shell => Err(Code::Denied.error(format!(
                "{} is served only if `at` was started with --shell",
                tool.name
            ))),
            _ => Ok(()),
        }
    }

    /// The position in [`TOOLS`] of the tool `name`, if it is served.
    pub fn find(self, name: &str, policy: &Policy) -> Result<usize> {
        let index = TOOLS
            .iter()
            .position(|tool| tool.name == name)
            .ok_or_else(|| {
                let names: Vec<_> = self.listed(policy).map(|tool| tool.name).collect();
                Code::Usage
                    .error(format!("there is no tool {name}"))
                    .hint(format!("the tools are: {}", names.join(", ")))
            })?;
        self.check(&TOOLS[index])?;
        TOOLS[index].check_permitted(policy).map(|()| index)
    }
}

pub fn signature(tool: &'static Entry) -> Signature {
    Signature::of(tool, Common::augment_args)
}

impl Service {
    pub fn open(globals: &Globals, offer: Offer, caller: Caller) -> Result<Self> {
        let workspace = globals.open_workspace()?;
        if globals.workspace.is_none() && workspace.holds_home() {
            let root = Name::of(workspace.root().path());
            return Err(Code::Denied
                .error(format!(
                    "{root} is not served unless it is asked for by name"
                ))
                .hint(
                    "start in a project's folder, or name the folder to serve with --workspace",
                ));
        }
        let (format, agent) = match caller {
            Caller::Mcp => (Format::Text, fresh_label("mcp")),
            _ => (Format::Json, Context::new(&workspace, caller).agent),
        };
        let owners = globals.settings(Some(&workspace));
        let (settings, ceiling) = (owners.embedded(format), owners.firm_budget);
        let signatures = TOOLS.iter().map(|_| OnceLock::new()).collect();
        Ok(Self {
            workspace: Mutex::new(workspace),
            offer,
            caller,
            agent,
            settings,
            ceiling,
            signatures,
        })
    }

    pub fn workspace(&self) -> Workspace {
        self.workspace
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    pub fn offer(&self) -> Offer {
        self.offer
    }

    /// Replies to `request` on `sink`, whatever goes wrong.
    pub fn call(&self, request: Request, sink: &mut dyn Write) -> Ending {
        let workspace = self.workspace();
        let (tool, mut matches, common) =
            match self.parse(&request.tool, request.arguments, workspace.policy()) {
                Ok(parsed) => parsed,
                Err(error) => return self.refuse(error, sink),
            };
        let mut out = Output::new(self.settings_for(&common), sink);
        let outcome = contain_panic(|| {
            let workspace = common
                .cwd
                .map_or(Ok(workspace.clone()), |folder| workspace.enter(&folder))?;
            let (caller, agent, cancelled) = (self.caller, self.agent.clone(), request.cancelled);
            let mut cx = Context {
                agent,
                cancelled,
                may_run_commands: self.offer.shell,
                ..Context::new(&workspace, caller)
            };
            tool.run(&mut matches, &cx, &mut out)?;
            if let Some(moved) = cx.moved.take() {
                *self
                    .workspace
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner) = moved;
            }
            Ok(())
        });
        out.finish(outcome)
    }

    /// Replies with `error` alone.
    pub fn refuse(&self, error: Error, sink: &mut dyn Write) -> Ending {
        Output::new(self.settings, sink).finish(Err(error))
    }

    fn parse(
        &self,
        name: &str,
        arguments: Map<String, Value>,
        policy: &Policy,
    ) -> Result<(&'static Entry, ArgMatches, Common)> {
        let index = self.offer.find(name, policy)?;
        let matches = self.signatures[index]
            .get_or_init(|| signature(&TOOLS[index]))
            .parse(arguments)?;
        let common = Common::from_arg_matches(&matches)
            .map_err(|error| Code::Usage.error(error.to_string()))?;
        Ok((&TOOLS[index], matches, common))
    }

    fn settings_for(&self, common: &Common) -> Settings {
        let asked = common
            .max_bytes
            .map(usize::from)
            .or(self.settings.budget.filter(|_| !common.no_limit));
        let budget = asked.into_iter().chain(self.ceiling).min();
        Settings {
            budget,
            asked_budget: super::globals::smaller(
                common.max_bytes.map(usize::from),
                self.settings.asked_budget,
            ),
            firm_budget: budget,
            no_limit: self.settings.no_limit || common.no_limit,
            ..self.settings
        }
    }
}

/// A fault in one call must not take the others with it. Calls share nothing that one could leave half done.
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
        assert_eq!(
            contain_panic(|| panic!("a bug")).unwrap_err().code,
            Code::Io
        );
    }
}
