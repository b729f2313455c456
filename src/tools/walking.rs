//! The flags and notices that every tool that walks a folder shares.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::Args;

use super::context::Context;
use super::json::JsonArg;
use super::tool::RARE;
use crate::error::Result;
use crate::output::Output;
use crate::phrase::counted;
use crate::search::{Filter, Gaps, ListingStart, Start, Walk, WalkOptions, find_start};
use crate::workspace::Place;

// The flags that choose what is walked. A doc comment here would become the tools' own help.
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
        for glob in &self.exclude {
            filter.exclude(glob)?;
        }
        Ok(WalkOptions {
            no_hidden: self.no_hidden,
            no_ignore: self.no_ignore,
            follow: self.follow,
            filter,
            ..WalkOptions::default()
        })
    }
}

impl Context<'_> {
    /// A walk that ends when this call is cancelled.
    pub fn walk<'w>(&'w self, options: &'w WalkOptions) -> Walk<'w> {
        Walk::new(self.workspace, options, &self.cancelled)
    }

    /// Where a walk starts: at `paths`, or with none at the current folder. Bad paths are reported,
    /// and a path given twice counts once.
    pub fn starts(&self, paths: &[PathBuf], out: &mut Output) -> Vec<Start> {
        let find = |path: &Path| find_start(self.workspace, path);
        find_each(paths, find, |(place, _)| place, out)
    }

    /// Like [`starts`](Self::starts), for a tool to which an archive is a folder.
    pub fn listing_starts(&self, paths: &[PathBuf], out: &mut Output) -> Vec<ListingStart> {
        let find = |path: &Path| ListingStart::find(self.workspace, path);
        find_each(paths, find, |start| &start.place, out)
    }
}

fn find_each<S>(
    paths: &[PathBuf],
    find: impl Fn(&Path) -> Result<S>,
    place_of: fn(&S) -> &Place,
    out: &mut Output,
) -> Vec<S> {
    let here = [PathBuf::from(".")];
    let paths = if paths.is_empty() { &here } else { paths };
    let mut seen = HashSet::new();
    let mut starts = Vec::new();
    for path in paths {
        match find(path) {
            Ok(start) => {
                if seen.insert(place_of(&start).path().to_owned()) {
                    starts.push(start);
                }
            }
            Err(error) => out.fail(error),
        }
    }
    starts
}

/// Says what a walk could not reach and, if it `found_nothing`, what it left out by rule.
pub fn report_gaps(gaps: Gaps, found_nothing: bool, out: &mut Output) {
    let unnamed = gaps.unreadable.count - gaps.unreadable.first.len();
    if unnamed > 0 {
        out.note(format!(
            "{} could not be read",
            counted(unnamed, "more path")
        ));
    }
    for notice in gaps.notices(found_nothing) {
        out.note(notice);
    }
    for error in gaps.unreadable.first {
        out.fail(error);
    }
}
