//! Links named after the tools: making them, and recognising them.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::error::{About, Code, Result};
use crate::output::{Name, Output, Page};
use crate::phrase;
use crate::phrase::flag;
use crate::tools::{self, Entry, Reach, TOOLS};
use crate::workspace::{Dir, ambient};

/// The name under which some models expect `at patch`.
const APPLY_PATCH: &str = "apply_patch";

/// The tool that a program name such as `at-grep` or `grep` stands for.
pub fn tool_behind(program: &Path) -> Option<&'static Entry> {
    match program.file_name()?.to_str()? {
        APPLY_PATCH => tools::named("patch"),
        name => tools::named(name.strip_prefix("at-").unwrap_or(name)),
    }
}

/// Make links named after the tools: at-read, at-grep and so on
#[derive(Args, Debug)]
pub struct Links {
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

impl Links {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let (dir, program) = (ambient::install_folder(&self.dir)?, ambient::own_program()?);
        let mut page = Page::open(out, "links", "link", 0, usize::MAX);
        let mut shadowing = Vec::new();
        for name in self.names() {
            let path = self.dir.join(&name);
            let ours = leads_to(&dir, &name, &program);
            let done = match (self.remove, ours) {
                (true, true) => dir.remove_file(&name).about(Name::of(&path)),
                (true, false) => continue,
                (false, true) => Ok(()),
                (false, false)
                    if self.bare && !self.force && ambient::other_program(&name).is_some() =>
                {
                    shadowing.push(name);
                    continue;
                }
                (false, false) => {
                    rustix::fs::symlinkat(&program, &dir, &name).about(Name::of(&path))
                }
            };
            match done {
                Ok(()) => _ = page.offer(out, &Name::of(&path)),
                Err(error) if error.code == Code::Exists => {
                    out.fail(error.hint("at did not make it, so it stays"))
                }
                Err(error) => out.fail(error),
            }
        }
        page.close(out);
        if !shadowing.is_empty() {
            let names = shadowing.join(", ");
            out.note(phrase![
                format!("not made, as they would shadow programs on PATH: {names}; "),
                flag("force"),
                " makes them"
            ]);
        }
        Ok(())
    }

    fn names(&self) -> Vec<String> {
        let prefixed = TOOLS.iter().map(|tool| format!("at-{}", tool.name));
        let for_agents = TOOLS.iter().filter(|tool| tool.reach != Reach::CommandLine);
        let bare = for_agents
            .map(|tool| tool.name)
            .chain([APPLY_PATCH])
            .map(str::to_owned);
        match (self.remove, self.bare) {
            (_, true) => bare.collect(),
            (true, false) => prefixed.chain(bare).collect(),
            (false, false) => prefixed.collect(),
        }
    }
}

fn leads_to(dir: &Dir, name: &str, program: &Path) -> bool {
    dir.read_link(name).is_ok_and(|target| target == program)
}
