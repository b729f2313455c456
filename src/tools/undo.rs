//! `at undo`.

use std::path::PathBuf;

use clap::Args;

use super::changing::Changing;
use super::context::Context;
use super::tool::{Effects, RARE, Tool};
use crate::change::Overwrite;
use crate::change::past::{self, ChosenPath, UndoRequest};
use crate::error::Result;
use crate::output::Output;

/// Take back your latest change, or the one with this id
#[derive(Args, Debug)]
pub struct Undo {
    /// From history; an undo can be undone too
    id: Option<String>,
    /// Only this file or folder
    #[arg(long, value_name = "PATH")]
    path: Vec<PathBuf>,
    /// Even over later changes that conflict
    #[arg(short, long)]
    force: bool,
    /// Keep nothing for undoing this undo, as what is above 1 GiB requires
    #[arg(long, help_heading = RARE)]
    permanent: bool,
    #[command(flatten, next_help_heading = RARE)]
    changing: Changing,
}

impl Tool for Undo {
    const NAME: &'static str = "undo";
    const EXAMPLES: &'static str = "at undo\nat undo 12 --dry-run\nat undo 12 --path src/app.py";
    const EFFECTS: Effects = Effects::WRITES;
    const FOREIGN_FLAGS: &[(&str, &str)] = &[
        ("--list", "`at history` lists the changes"),
        (
            "--all -n",
            "each call takes back one change; repeat it for the one before",
        ),
    ];

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        let paths = ChosenPath::resolve_all(cx.workspace, &self.path)?;
        let request = UndoRequest {
            id: self.id.as_deref(),
            paths: &paths,
            overwrite: Overwrite {
                allowed: self.force,
                permanent: self.permanent,
            },
        };
        self.changing
            .carry_out(Self::NAME, cx, out, |plan| past::undo(plan, &request))
    }
}
