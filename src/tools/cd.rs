//! `at pwd` and `at cd`.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use super::{Context, Reach, Tool};
use crate::error::Result;
use crate::name::Name;
use crate::output::{Output, Render, Text};
use crate::workspace::Workspace;

/// Show the folder at which relative paths start
#[derive(Args, Debug)]
pub struct Pwd {}

impl Tool for Pwd {
    const NAME: &'static str = "pwd";
    const EXAMPLES: &'static str = "at pwd\nat pwd --json    # with the workspace's root";
    const REACH: Reach = Reach::Unlisted;

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        out.record(&WorkingFolder::of(cx.workspace));
        Ok(())
    }
}

/// Set the folder for later calls
///
/// It holds under `at call` and `at mcp`. On the command line it only checks and prints the folder.
#[derive(Args, Debug)]
pub struct Cd {
    /// Folder; the root if absent
    path: Option<PathBuf>,
}

impl Tool for Cd {
    const NAME: &'static str = "cd";
    const EXAMPLES: &'static str = "at cd src\ncd \"$(at cd)\"    # to the workspace's root";
    const EFFECTS: super::Effects = super::Effects::REMEMBERS;

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        let root = cx.workspace.root().path();
        let moved = cx.workspace.enter(self.path.as_deref().unwrap_or(root))?;
        let moved = cx.moved.get_or_init(|| moved);
        out.record(&WorkingFolder::of(moved));
        Ok(())
    }
}

/// Where relative paths start, and the main root.
#[derive(Serialize)]
struct WorkingFolder<'a> {
    path: Name<'a>,
    workspace: Name<'a>,
}

impl<'a> WorkingFolder<'a> {
    fn of(workspace: &'a Workspace) -> Self {
        Self {
            path: Name::of(workspace.cwd()),
            workspace: Name::of(workspace.root().path()),
        }
    }
}

impl Render for WorkingFolder<'_> {
    fn render(&self, text: &mut Text) {
        self.path.render(text);
    }
}
