//! Links named after the tools: making them, and recognising them.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::error::{About, Code, Result};
use crate::name::Name;
use crate::output::{Output, Page};
use crate::phrase;
use crate::phrase::flag;
use crate::tools::{self, Reach, TOOLS, ToolEntry};
use crate::workspace::ambient;

/// The name under which some models expect `at patch`.
const APPLY_PATCH: &str = "apply_patch";

/// The tool that a program name such as `at-grep` or `grep` stands for.
pub fn tool_behind(program: &Path) -> Option<&'static ToolEntry> {
    match program.file_name()?.to_str()? {
        APPLY_PATCH => tools::named("patch"),
        name => tools::named(name.strip_prefix("at-").unwrap_or(name)),
    }
}

/// Make links named after the tools: at-read, at-grep and so on
#[derive(Args, Debug)]
pub struct LinksCommand {
    /// Where to put them, such as ~/.local/bin
    dir: PathBuf,
    /// Remove them instead
    #[arg(long)]
    remove: bool,
    /// Use plain names (read, grep, apply_patch)
    #[arg(long)]
    bare: bool,
    /// Also make the plain names that would shadow a program on PATH
    #[arg(long)]
    force: bool,
}

impl LinksCommand {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let dir = ambient::install_folder(&self.dir)?;
        let program = ambient::own_program()?;
        let mut page = Page::open(out, "links", "link", 0, usize::MAX);
        let mut shadowing = Vec::new();
        for name in self.names() {
            let is_ours = dir.read_link(&name).is_ok_and(|target| target == program);
            let done = if self.remove {
                if !is_ours {
                    continue;
                }
                dir.remove_file(&name)
            } else if is_ours {
                Ok(())
            } else if self.would_shadow(&name) {
                shadowing.push(name);
                continue;
            } else {
                rustix::fs::symlinkat(&program, &dir, &name).map_err(Into::into)
            };
            let path = self.dir.join(&name);
            match done.about(Name::of(&path)) {
                Ok(()) => {
                    page.offer(out, &Name::of(&path));
                }
                Err(error) if error.code == Code::Exists => {
                    out.fail(error.hint("at did not make it, so it stays"));
                }
                Err(error) => out.fail(error),
            }
        }
        page.close(out);
        if !shadowing.is_empty() {
            let names = shadowing.join(", ");
            let not_made = format!("not made, as they would shadow programs on PATH: {names}; ");
            out.note(phrase![not_made, flag("force"), " makes them"]);
        }
        Ok(())
    }

    /// The links to make or remove. Removing takes both kinds, unless only the bare ones are meant.
    fn names(&self) -> Vec<String> {
        let mut names = Vec::new();
        if !self.bare {
            names.extend(TOOLS.iter().map(|tool| format!("at-{}", tool.name)));
        }
        if self.bare || self.remove {
            let for_agents = TOOLS.iter().filter(|tool| tool.reach != Reach::CommandLine);
            names.extend(for_agents.map(|tool| tool.name.to_owned()));
            names.push(APPLY_PATCH.to_owned());
        }
        names
    }

    fn would_shadow(&self, name: &str) -> bool {
        self.bare && !self.force && ambient::other_program(name).is_some()
    }
}
