//! `at mkdir`.

use std::collections::HashSet;
use std::path::PathBuf;

use clap::Args;

use super::changing::Changing;
use super::context::Context;
use super::tool::{Effects, RARE, Tool};
use crate::error::{Code, Result};
use crate::output::Output;
use crate::phrase;
use crate::phrase::flag;
use crate::workspace::{Kind, Links};

/// Make folders
#[derive(Args, Debug)]
pub struct Mkdir {
    /// The new folders
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Make missing parents; an existing folder is fine
    #[arg(short, long)]
    parents: bool,
    /// Their mode in octal, such as 700
    #[arg(short, long, value_parser = octal_mode, help_heading = RARE)]
    mode: Option<u32>,
    #[arg(short, long, hide = true)]
    verbose: bool,
    #[command(flatten, next_help_heading = RARE)]
    changing: Changing,
}

impl Tool for Mkdir {
    const NAME: &'static str = "mkdir";
    const EXAMPLES: &'static str = "at mkdir docs\nat mkdir -p src/api/v2 tests/api";
    const EFFECTS: Effects = Effects::WRITES;

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        self.changing.carry_out(Self::NAME, cx, out, |plan| {
            let mut made: HashSet<PathBuf> = HashSet::new();
            for path in &self.paths {
                if self.parents && cx.workspace.leads_to(path, Kind::Dir) {
                    continue;
                }
                let place = cx.workspace.resolve_for_change(path, Links::Keep)?;
                if !plan.is_vacant(&place)? {
                    return Err(Code::Exists.error(format!("{place} exists")));
                }
                if !self.parents
                    && let Some(parent) = place.parent()
                    && !made.contains(parent.path())
                    && plan.is_vacant(&parent)?
                {
                    let hint = phrase![flag("parents"), " makes it too"];
                    return Err(cx.workspace.not_found(&parent).hint(hint));
                }
                plan.make_folder(&place, self.mode);
                made.insert(place.path().to_owned());
            }
            Ok(())
        })
    }
}

fn octal_mode(digits: &str) -> Result<u32, &'static str> {
    match u32::from_str_radix(digits, 8) {
        Ok(mode) if mode <= 0o7777 => Ok(mode),
        _ => Err("a mode is octal, such as 700"),
    }
}
