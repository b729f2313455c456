//! The arguments of `at ls` and `at tree`, and running them.

use std::ffi::OsString;
use std::ops::ControlFlow::{Break, Continue};
use std::path::PathBuf;

use clap::Args;

use super::lister::Lister;
use super::row::Drawing;
use super::tree::TreeRows;
use crate::error::{Code, Result};
use crate::output::{Output, Page};
use crate::phrase;
use crate::phrase::arg;
use crate::search::{Filter, Gaps, ListingStart, NamePattern, Walk, WalkOptions};
use crate::tools::context::Context;
use crate::tools::json::{JsonArg, JsonArgs};
use crate::tools::listed::LIMIT_FLAGS;
use crate::tools::paging::Paging;
use crate::tools::sorting::{SortBy, Sorting, TopK};
use crate::tools::tool::{RARE, Reach, Tool};
use crate::tools::walking::{Walking, report_gaps};

/// List a folder, or draw a tree of it
#[derive(Args, Debug)]
#[command(mut_arg("no_ignore", |arg| arg.help_heading(RARE)), mut_arg("reverse", |arg| arg.short('r')))]
pub struct Ls {
    /// Folders
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Add size and age
    #[arg(short, long)]
    long: bool,
    /// Draw a tree this deep
    #[arg(long, short_alias = 'L', aliases = ["max-depth", "level"], value_name = "N")]
    depth: Option<usize>,
    /// Draw the whole tree
    #[arg(short = 'R', long, help_heading = RARE)]
    recursive: bool,
    /// Only names with this part, glob or re:REGEX
    #[arg(long, short_alias = 'P', value_name = "NAME", add = JsonArg::aliases(&["query", "regex"]))]
    pattern: Option<String>,
    #[command(flatten)]
    sorting: Sorting,
    #[command(flatten)]
    paging: Paging,
    #[command(flatten)]
    walking: Walking,
    /// Habits from ls that ask for what is so anyway.
    #[arg(short, long, short_aliases = ['A', '1', 'F', 'p'], aliases = ["almost-all", "classify", "human-readable"], hide = true)]
    all: bool,
    #[arg(short = 't', hide = true, overrides_with = "by_size")]
    by_time: bool,
    #[arg(short = 'S', hide = true)]
    by_size: bool,
    #[arg(skip)]
    folders_only: bool,
}

impl Tool for Ls {
    const NAME: &'static str = "ls";
    const EXAMPLES: &'static str = "at ls\nat ls -lt src    # newest first; -S for the largest\nat ls --depth 2\nat ls tests --pattern '*.py'";

    const FOREIGN_FLAGS: &[(&str, &str)] = &[
        LIMIT_FLAGS,
        (
            "-d --directory --group-directories-first",
            "`at stat` describes a folder itself, and `at find --type d` lists folders",
        ),
        ("-I --ignore --hide", "--exclude GLOB leaves names out"),
        (
            "-0 --null --zero",
            "`at find --max-depth 1 -0` ends each path with NUL",
        ),
    ];

    fn rewrite_words(mut words: Vec<OsString>) -> Result<Vec<OsString>> {
        for word in words.iter_mut().take_while(|word| **word != "--") {
            // Sizes are always readable, so the `h` of `-lah` asks for nothing, least of all for help.
            // What follows `-I`, `-L` or `-P` is a value.
            if let Some(flags) = word.to_str().and_then(|word| word.strip_prefix('-'))
                && flags.len() > 1
                && flags
                    .chars()
                    .all(|flag| flag.is_ascii_alphanumeric() && !"ILP".contains(flag))
            {
                *word = format!("-{}", flags.replace('h', "")).into();
            }
        }
        Ok(words)
    }

    fn rewrite_json(arguments: &mut JsonArgs) -> Result<()> {
        if !arguments.has("exclude")
            && let Some(globs) = arguments.take("ignore")
        {
            arguments.0.insert("exclude".to_owned(), globs);
        }
        Ok(())
    }

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        out.for_reading();
        let is_tree = self.recursive || self.depth.is_some();
        let lister = self.lister()?;
        if is_tree && !lister.sorting.is_walk_order() {
            let hint = phrase![
                "`find` lists all levels in any order, as with ",
                arg("sort", "modified")
            ];
            return Err(Code::Usage
                .error("a tree is drawn in path order")
                .hint(hint));
        }
        let options = WalkOptions {
            show_ignored: true,
            // A tree looks one level further, to say how much its last folders hold.
            max_depth: Some(lister.depth.saturating_add(is_tree.into())),
            ..self.walking.options(Filter::default())?
        };
        let walk = cx.walk(&options);
        let starts = cx.listing_starts(&self.paths, out);
        let mut page = self.paging.open(out, "entries", "entry", Lister::PAGE);

        // A tree that has no bound at all is drawn as it is walked.
        let is_bounded =
            page.end() < usize::MAX || lister.depth < usize::MAX || out.settings().budget.is_some();
        let (gaps, found_nothing) = if is_tree && is_bounded {
            let mut tree = TreeRows::new(&page, out);
            let gaps = walk.list(&starts, &lister, |row| {
                tree.add(row);
                Continue(())
            });
            let is_empty = tree.is_empty();
            tree.show(page, &starts, out);
            (gaps, is_empty)
        } else {
            let gaps = list_rows(walk, &starts, &lister, &mut page, out);
            let is_empty = page.seen() == 0;
            page.close(out);
            (gaps, is_empty)
        };
        let found_nothing = found_nothing && !starts.is_empty();
        if found_nothing && self.pattern.is_some() {
            out.note("no name matches");
        } else if found_nothing {
            out.note(if self.folders_only {
                "no folders"
            } else {
                "empty"
            });
        }
        report_gaps(gaps, found_nothing, out);
        Ok(())
    }
}

impl Ls {
    fn lister(&self) -> Result<Lister> {
        let pattern = match &self.pattern {
            Some(pattern) => Some(NamePattern::new(pattern, true)?),
            None => None,
        };
        let depth = match self.depth {
            Some(depth) => depth.max(1),
            None if self.recursive => usize::MAX,
            None => 1,
        };
        let mut sorting = self.sorting;
        if self.by_time {
            sorting.sort.get_or_insert(SortBy::Modified);
        } else if self.by_size {
            sorting.sort.get_or_insert(SortBy::Size);
        }
        Ok(Lister {
            pattern,
            long: self.long,
            folders_only: self.folders_only,
            depth,
            sorting,
        })
    }
}

/// Puts the rows on the page as they come. Each folder is sorted by itself, and so is each run of named files.
fn list_rows(
    walk: Walk,
    starts: &[ListingStart],
    lister: &Lister,
    page: &mut Page,
    out: &mut Output,
) -> Gaps {
    let mut drawing = Drawing::new(starts);
    // In `for name in $(at ls)`, a remark would pass for a name.
    drawing.names_only = out.settings().for_program && lister.depth == 1 && !lister.long;
    let mut best = TopK::new(lister.sorting, page);
    // The start whose entries are being gathered; `None` for named files.
    let mut group = None;
    let gaps = walk.list(starts, lister, |row| {
        let own_group = if row.depth > 0 { Some(row.start) } else { None };
        if own_group != group {
            group = own_group;
            best.empty_onto(page, |page, _, row| drawing.offer(row, page, out));
        }
        if row.is_result && lister.sorting.is_walk_order() {
            drawing.offer(&row, page, out);
        } else if row.is_result {
            best.add(row.key, &row.listed.path.clone(), row);
        }
        if out.is_closed() {
            Break(())
        } else {
            Continue(())
        }
    });
    best.empty_onto(page, |page, _, row| drawing.offer(row, page, out));
    gaps
}

/// Draw a tree of a folder, top levels first
#[derive(Args, Debug)]
pub struct TreeTool {
    #[command(flatten)]
    ls: Ls,
    /// Only folders
    #[arg(short, long)]
    dirs: bool,
    /// As tree has it: `a|b`.
    #[arg(short = 'I', hide = true, value_delimiter = '|')]
    ignore: Vec<String>,
    /// Habits from tree that ask for what is so anyway.
    #[arg(long, alias = "noreport", hide = true)]
    gitignore: bool,
}

impl Tool for TreeTool {
    const NAME: &'static str = "tree";
    const EXAMPLES: &'static str = "at tree\nat tree src --depth 2\nat tree --pattern '*.md'";
    const REACH: Reach = Reach::Unlisted;

    const FOREIGN_FLAGS: &[(&str, &str)] = &[
        LIMIT_FLAGS,
        (
            "--dirsfirst",
            "a tree is always in path order; --dirs shows the folders alone",
        ),
        ("-f -i", "`at find` lists whole paths"),
        ("-s -D --du", "--long adds each file's size and age"),
    ];

    fn rewrite_words(words: Vec<OsString>) -> Result<Vec<OsString>> {
        Ls::rewrite_words(words)
    }

    fn run(mut self, cx: &Context, out: &mut Output) -> Result<()> {
        self.ls.walking.exclude.append(&mut self.ignore);
        Ls {
            recursive: true,
            folders_only: self.dirs,
            ..self.ls
        }
        .run(cx, out)
    }
}
