//! `at diff`.

use std::path::PathBuf;

use clap::Args;

use super::context::Context;
use super::tool::Tool;
use crate::change::ReportStyle;
use crate::change::past::{self, ChosenPath, ReviewRequest};
use crate::error::Result;
use crate::output::Output;

/// Show what your changes add up to; needs no git
#[derive(Args, Debug)]
pub struct DiffTool {
    /// Only these files or folders
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only a line for each file
    #[arg(long)]
    stat: bool,
    /// Only the change with this id from history
    #[arg(long, value_name = "ID")]
    change: Option<String>,
}

impl Tool for DiffTool {
    const NAME: &'static str = "diff";
    const EXAMPLES: &'static str = "at diff\nat diff src --stat\nat diff --change 12";
    const FOREIGN_FLAGS: &[(&str, &str)] = &[
        (
            "--name-only --name-status --numstat --shortstat",
            "--stat gives a line for each file",
        ),
        (
            "--cached --staged --no-index -u -r",
            "at diff shows the changes that were made with at; for other comparisons, run git diff or diff",
        ),
    ];

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        let paths = ChosenPath::resolve_all(cx.workspace, &self.paths)?;
        let request = ReviewRequest {
            agent: &cx.agent,
            id: self.change.as_deref(),
            paths: &paths,
            style: ReportStyle {
                quiet: self.stat,
                is_preview: true,
                is_json: out.is_json(),
                folds: false,
                room: out.room(),
            },
        };
        past::review(cx.workspace, &request)?.show(out);
        Ok(())
    }
}
