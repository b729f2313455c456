//! The flags and notices that every tool that walks a folder shares.

use std::path::PathBuf;

use clap::Args;

use super::{Context, RARE};
use crate::error::{Code, Result};
use crate::output::Output;
use crate::phrase;
use crate::phrase::{counted, flag, some_of};
use crate::search::{Filter, Gaps, Walk, WalkOptions};
use crate::tools::JsonArg;
use crate::workspace::{Links, Meta, Place};

#[derive(Args, Clone, Debug, Default)]
pub struct Walking {
    /// Leave out what matches a glob
    #[arg(long, value_name = "GLOB", help_heading = RARE, add = JsonArg::PLAIN.may_be_encoded())]
    pub exclude: Vec<String>,
    /// Include ignored files
    #[arg(long)]
    pub no_ignore: bool,
    /// Leave out dotfiles
    #[arg(long, help_heading = RARE)]
    pub no_hidden: bool,
    /// Follow links that stay inside a root
    #[arg(long, help_heading = RARE)]
    pub follow: bool,
    #[arg(long, hide = true, overrides_with = "no_hidden", add = JsonArg::PLAIN.opposite_of("no_hidden"))]
    hidden: bool,
}

impl Walking {
    /// The options of a walk that also applies `filter`.
    pub fn options(&self, mut filter: Filter) -> Result<WalkOptions> {
        self.exclude
            .iter()
            .try_for_each(|glob| filter.exclude(glob))?;
        let Self {
            no_hidden,
            no_ignore,
            follow,
            ..
        } = *self;
        Ok(WalkOptions {
            no_hidden,
            no_ignore,
            follow,
            filter,
            ..WalkOptions::default()
        })
    }
}

impl Context<'_> {
    pub fn walk<'w>(&'w self, options: &'w WalkOptions) -> Walk<'w> {
        Walk {
            workspace: self.workspace,
            options,
            cancelled: &self.cancelled,
            guide: None,
        }
    }

    /// Where a walk starts: at `paths`, or with none at the current folder. Bad paths are reported,
    /// and a path given twice counts once.
    pub fn starts(&self, paths: &[PathBuf], out: &mut Output) -> Vec<(Place, Meta)> {
        let here = [PathBuf::from(".")];
        let mut seen = std::collections::HashSet::new();
        let found = if paths.is_empty() { &here } else { paths }
            .iter()
            .map(|path| {
                // A link to nothing is still an entry.
                self.workspace
                    .existing(path)
                    .or_else(|missing| match missing.code {
                        Code::NotFound => self.workspace.existing_with(path, Links::Keep),
                        _ => Err(missing),
                    })
            });
        let found = found.filter_map(|start| start.map_err(|error| out.fail(error)).ok());
        found
            .filter(|(place, _)| seen.insert(place.path().to_owned()))
            .collect()
    }
}

/// Says what a walk could not reach and, if it `found_nothing`, what it left out by rule.
pub fn report_gaps(gaps: Gaps, found_nothing: bool, out: &mut Output) {
    if gaps.unreadable_count > gaps.unreadable.len() {
        out.note(format!(
            "{} could not be read",
            counted(gaps.unreadable_count - gaps.unreadable.len(), "more path")
        ));
    }
    gaps.unreadable
        .into_iter()
        .for_each(|error| out.fail(error));
    if gaps.unfollowed_count > 0 {
        let links = some_of(&gaps.unfollowed, gaps.unfollowed_count);
        out.note(format!(
            "links not followed, as they lead outside, nowhere or back: {links}"
        ));
    }
    if found_nothing && gaps.may_deny {
        out.note("paths that the configuration denies are never shown");
    }
    if found_nothing && gaps.ignored_count > 0 {
        let ignored = some_of(&gaps.ignored, gaps.ignored_count);
        out.note(phrase![
            format!("left out as ignored: {ignored}; "),
            flag("no_ignore"),
            " includes them"
        ]);
    }
}
