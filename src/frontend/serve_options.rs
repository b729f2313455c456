//! Which tools JSON callers get.

use clap::Args;

use crate::error::{Code, Result};
use crate::tools::{self, Reach, TOOLS, ToolEntry};
use crate::workspace::Policy;

/// The flags of `call`, `mcp` and `schema`.
#[derive(Args, Clone, Copy, Debug)]
#[command(about = None, long_about = None)]
pub struct ServeOptions {
    /// Serve run, job, task and --then too; the workspace is then no security boundary
    #[arg(long)]
    pub shell: bool,
}

impl ServeOptions {
    /// The tools that a tool list shows.
    pub fn listed(self, policy: &Policy) -> Vec<&'static ToolEntry> {
        let tools_are_named = policy.tool_lists().next().is_some();
        let mut listed = Vec::new();
        for tool in TOOLS {
            let is_wanted = tool.reach != Reach::Unlisted || tools_are_named;
            let is_useless = policy.read_only() && !tool.effects.works_read_only();
            if is_wanted && !is_useless && self.check_served(tool, policy).is_ok() {
                listed.push(tool);
            }
        }
        listed
    }

    /// The tool `name`, if it is served.
    pub fn find(self, name: &str, policy: &Policy) -> Result<&'static ToolEntry> {
        let Some(tool) = tools::named(name) else {
            let names: Vec<_> = self.listed(policy).iter().map(|tool| tool.name).collect();
            return Err(Code::Usage
                .error(format!("there is no tool {name}"))
                .hint(format!("the tools are: {}", names.join(", "))));
        };
        self.check_served(tool, policy)?;
        Ok(tool)
    }

    fn check_served(self, tool: &ToolEntry, policy: &Policy) -> Result<()> {
        let name = tool.name;
        if tool.reach == Reach::CommandLine {
            return Err(Code::Usage.error(format!("{name} is only for the command line")));
        }
        if tool.reach == Reach::Shell && !self.shell {
            let message = format!("{name} is served only if `at` was started with --shell");
            return Err(Code::Denied.error(message));
        }
        tool.check_permitted(policy)
    }
}
