//! `at ls` and `at tree`.

mod row;
mod tree;

use std::ffi::OsString;
use std::io;
use std::ops::ControlFlow::{Break, Continue};
use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use self::row::{Drawing, Row};
use super::listed::{Details, Listed};
use super::sorting::{Leaders, Order, Sorting};
use super::{Context, Paging, RARE, Reach, Tool, Walking, report_gaps};
use crate::error::{Code, Result};
use crate::output::{Output, Page, Render, Text, style};
use crate::phrase;
use crate::phrase::{arg, counted, shell_word};
use crate::search::{Entry, Filter, Gaps, NamePattern, Sink, Start, Visitor, Walk, WalkOptions};
use crate::tools::JsonArg;
use crate::workspace::{Kind, Meta, Place};

const PAGE: usize = 200;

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
    #[arg(long, short_alias = 'L', alias = "max-depth", value_name = "N")]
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
    #[arg(short, long, short_aliases = ['A', '1', 'F', 'p'], hide = true)]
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

    const FOREIGN_FLAGS: &[(&str, &str)] = &[(
        "-d --directory",
        "`at stat` describes a folder itself, and `at find --type d` lists folders",
    )];

    fn habits(mut words: Vec<OsString>) -> Result<Vec<OsString>> {
        let is_cluster = |word: &&str| {
            word.strip_prefix('-')
                .is_some_and(|flags| flags.chars().all(|c| "laAhRF1tSr".contains(c)))
        };
        for word in &mut words {
            // Sizes are always readable, so the `h` of `-lah` asks for nothing, least of all for help.
            if let Some(flags) = word
                .to_str()
                .filter(is_cluster)
                .filter(|flags| flags.len() > 2)
            {
                *word = flags.replace('h', "").into();
            }
        }
        Ok(words)
    }

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        out.for_reading();
        let depth = self
            .depth
            .unwrap_or(if self.recursive { usize::MAX } else { 1 })
            .max(1);
        let is_tree = self.recursive || self.depth.is_some();
        let sorting = self.sorting();
        if is_tree && !sorting.is_walk_order() {
            let hint = phrase![
                "`find` lists all levels in any order, as with ",
                arg("sort", "modified")
            ];
            return Err(Code::Usage
                .error("a tree is drawn in path order")
                .hint(hint));
        }
        let pattern = self
            .pattern
            .as_deref()
            .map(|pattern| NamePattern::new(pattern, true))
            .transpose()?;
        // A tree looks one level further, to say how much its last folders hold.
        let max_depth = Some(depth.saturating_add(is_tree.into()));
        let options = WalkOptions {
            show_ignored: true,
            max_depth,
            ..self.walking.options(Filter::default())?
        };
        let (starts, lister) = (
            cx.starts(&self.paths, out),
            Lister {
                pattern,
                long: self.long,
                folders_only: self.folders_only,
                depth,
                sorting,
            },
        );
        let mut page = self.paging.open(out, "entries", "entry", PAGE);

        let mut found_nothing = false;
        let gaps = if is_tree
            && (page.end() < usize::MAX || depth < usize::MAX || out.settings().budget.is_some())
        {
            let mut tree = tree::Tree::new(&page, out);
            let gaps = cx.walk(&options).run(&starts, &lister, |row| {
                tree.add(row);
                Continue(())
            });
            tree.show(page, Drawing::new(&starts), out);
            gaps
        } else {
            let gaps = lister.list(cx.walk(&options), &starts, &mut page, out);
            found_nothing = page.seen() == 0 && !starts.is_empty();
            if found_nothing {
                out.note(if self.pattern.is_some() {
                    "no name matches"
                } else {
                    "empty"
                });
            }
            page.close(out);
            gaps
        };
        report_gaps(gaps, found_nothing, out);
        Ok(())
    }
}

impl Ls {
    fn sorting(&self) -> Sorting {
        let by_letter = self
            .by_time
            .then_some(Order::Modified)
            .or(self.by_size.then_some(Order::Size));
        Sorting {
            sort: self.sorting.sort.or(by_letter),
            ..self.sorting
        }
    }
}

/// Draw a tree of a folder, top levels first
#[derive(Args, Debug)]
pub struct Tree {
    #[command(flatten)]
    ls: Ls,
    /// Only folders
    #[arg(short, long)]
    dirs: bool,
    /// As tree has it: `a|b`.
    #[arg(short = 'I', hide = true, value_delimiter = '|')]
    ignore: Vec<String>,
    #[arg(long, hide = true)]
    gitignore: bool,
}

impl Tool for Tree {
    const NAME: &'static str = "tree";
    const EXAMPLES: &'static str = "at tree\nat tree src --depth 2\nat tree --pattern '*.md'";
    const REACH: Reach = Reach::Unlisted;

    const FOREIGN_FLAGS: &[(&str, &str)] = &[(
        "--dirsfirst",
        "a tree is always in path order; --dirs shows the folders alone",
    )];

    fn habits(words: Vec<OsString>) -> Result<Vec<OsString>> {
        Ls::habits(words)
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

struct Lister {
    pattern: Option<NamePattern>,
    long: bool,
    folders_only: bool,
    depth: usize,
    sorting: Sorting,
}

impl Lister {
    /// Each folder is sorted by itself, and so is each run of named files.
    fn list(&self, walk: Walk, starts: &[Start], page: &mut Page, out: &mut Output) -> Gaps {
        let (mut drawing, mut leaders, mut group) =
            (Drawing::new(starts), Leaders::new(self.sorting, page), None);
        let gaps = walk.run(starts, self, |row| {
            let folder = (row.depth > 0).then_some(row.start);
            if std::mem::replace(&mut group, folder) != folder {
                leaders.empty_onto(page, |page, _, row| _ = drawing.offer(row, page, out));
            }
            match (row.is_result, self.sorting.is_walk_order()) {
                (true, true) => _ = drawing.offer(&row, page, out),
                (true, false) => leaders.add(row.rank, &row.listed.path.clone(), row),
                (false, _) => {}
            }
            if out.is_closed() {
                Break(())
            } else {
                Continue(())
            }
        });
        leaders.empty_onto(page, |page, _, row| _ = drawing.offer(row, page, out));
        gaps
    }
}

impl Visitor for Lister {
    type Item = Row;
    type Scratch = Vec<u8>;

    fn scratch(&self) -> Vec<u8> {
        Vec::new()
    }

    fn visit(&self, buffer: &mut Vec<u8>, entry: &Entry, sink: &mut Sink<Row>) -> io::Result<()> {
        let is_result = entry.depth <= self.depth
            && (!self.folders_only || entry.kind == Kind::Dir)
            && self
                .pattern
                .as_ref()
                .is_none_or(|pattern| pattern.matches(entry, buffer));
        let mut listed = Listed::new(entry);
        if is_result && (self.long || entry.kind == Kind::Symlink) {
            let target = (entry.kind == Kind::Symlink)
                .then(|| entry.link_target())
                .transpose()?;
            listed.details = Some(
                Details {
                    meta: self.long.then(|| entry.stat()).transpose()?,
                    target,
                }
                .into(),
            );
        }
        let rank = self.sorting.rank(entry)?;
        let _ = sink.emit(
            Row {
                listed,
                rank,
                depth: entry.depth,
                start: entry.start,
                is_result,
                holds: None,
                shown: 0,
            },
            entry.shown.len(),
        );
        Ok(())
    }
}

/// Adds a folder's listing to the open list as one item: what `read` gives for a folder.
pub fn show_folder(cx: &Context, place: &Place, meta: Meta, out: &mut Output) -> Result<()> {
    let options = WalkOptions {
        show_ignored: true,
        max_depth: Some(1),
        ..WalkOptions::default()
    };
    let mut listing = Listing {
        path: place,
        kind: Kind::Dir,
        entries: Vec::new(),
        total: 0,
    };
    let mut room = out.room().saturating_sub(out.size_of(&listing) + 16);
    let most = if out.settings().no_limit {
        usize::MAX
    } else {
        PAGE
    };
    let gaps = cx.walk(&options).run(
        &[(place.clone(), meta)],
        &Lister {
            pattern: None,
            long: false,
            folders_only: false,
            depth: 1,
            sorting: Sorting::default(),
        },
        |row| {
            listing.total += 1;
            if listing.entries.len() < most {
                room = room.saturating_sub(out.size_of(&row) + 1);
                listing.entries.extend((room > 0).then_some(row));
            }
            Continue(())
        },
    );
    let shown = if out.push(&listing) {
        listing.entries.len()
    } else {
        0
    };
    if shown < listing.total {
        out.cut(format!(
            "{shown} of {}; ls {} pages through them",
            counted(listing.total, "entry"),
            shell_word(&place.to_string())
        ));
    }
    report_gaps(gaps, listing.total == 0, out);
    Ok(())
}

#[derive(Serialize)]
struct Listing<'a> {
    path: &'a Place,
    kind: Kind,
    entries: Vec<Row>,
    total: usize,
}

impl Render for Listing<'_> {
    fn render(&self, text: &mut Text) {
        text.name(style::PATH, self.path.name())
            .styled(
                style::FAINT,
                format_args!("/ {}", counted(self.total, "entry")),
            )
            .newline();
        self.entries.iter().for_each(|row| row.render(text));
    }
}
