//! `at find`.

mod bounds;
mod criteria;
mod expression;
mod gnu;

use std::ffi::OsString;
use std::ops::ControlFlow::{Break, Continue};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde::Serialize;

use self::bounds::Bounds;
use self::criteria::Criteria;
use super::listed::{Listed, PathList};
use super::sorting::Leaders;
use super::{Context, RARE, Tool, report_gaps};
use crate::error::Result;
use crate::output::{Name, Output, Page, PathLine, Render, Text};
use crate::phrase;
use crate::phrase::{Phrase, flag, shell_word, some_of};
use crate::search::{Filter, Gaps, Walk, WalkOptions};
use crate::tools::JsonArg;
use crate::workspace::{Kind, Meta, Place};

const PAGE: usize = 200;

/// Find files and folders by name, type, size or age
///
/// GNU find's -name, -iname, -path, -type, -maxdepth, -mindepth, -size and -mtime work too.
#[derive(Args, Debug)]
#[command(override_usage = "at find [OPTIONS] [NAME] [PATH]...")]
#[command(mut_arg("no_ignore", |arg| arg.short_aliases(['I', 'u'])), mut_arg("exclude", |arg| arg.short_alias('E')))]
pub struct Find {
    /// Folders to look in
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Part of the name, glob or re:REGEX; any case
    #[arg(long, value_name = "NAME", add = JsonArg::aliases(&["pattern"]))]
    name: Vec<String>,
    /// File, folder or link
    #[arg(short, long, value_name = "TYPE", value_delimiter = ',')]
    r#type: Vec<Type>,
    /// Children are depth 1
    #[arg(short = 'd', long, value_name = "N")]
    max_depth: Option<usize>,
    /// Skip shallower entries
    #[arg(long, value_name = "N", help_heading = RARE)]
    min_depth: Option<usize>,
    /// Only paths that match a glob
    #[arg(long, value_name = "GLOB", help_heading = RARE)]
    path_glob: Vec<String>,
    /// +100M, -1k
    #[arg(long, value_name = "SIZE", value_parser = Bounds::of_size)]
    size: Vec<Bounds>,
    /// Age: -7 (days), +30, -2h
    #[arg(long, value_name = "AGE", value_parser = Bounds::of_age)]
    mtime: Vec<Bounds>,
    /// Mind the case of NAME
    #[arg(short = 's', long, help_heading = RARE)]
    case_sensitive: bool,
    /// With no hit here, give those in the nearest parent that has any
    #[arg(long, help_heading = RARE)]
    smart: bool,
    #[command(flatten)]
    list: PathList,
    #[arg(short, long, hide = true)]
    extension: Vec<String>,
    /// Habits from fd that ask for what is so anyway.
    #[arg(short, long, hide = true, short_aliases = ['H', 'i'], alias = "ignore-case")]
    glob: bool,
    /// The words of a GNU expression.
    #[arg(long, hide = true)]
    gnu: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Type {
    #[value(alias = "file")]
    F,
    #[value(aliases = ["dir", "directory", "folder"])]
    D,
    #[value(aliases = ["symlink", "link"])]
    L,
}

impl Type {
    fn kind(self) -> Kind {
        match self {
            Self::F => Kind::File,
            Self::D => Kind::Dir,
            Self::L => Kind::Symlink,
        }
    }
}

impl Tool for Find {
    const NAME: &'static str = "find";
    const EXAMPLES: &'static str = "\
at find readme
at find '*.test.ts' src
at find --size +10M --mtime -7 --sort size
at find . -name '*.py' -type f -maxdepth 2";

    fn habits(words: Vec<OsString>) -> Result<Vec<OsString>> {
        gnu::gather(words)
    }

    fn run(mut self, cx: &Context, out: &mut Output) -> Result<()> {
        self.take_name(cx);
        let starts = cx.starts(&self.paths, out);
        let criteria = Criteria::new(&self, &starts)?;
        let options = WalkOptions {
            max_depth: criteria.max_depth,
            show_starts: !self.gnu.is_empty(),
            ..self.list.walking.options(Filter::default())?
        };
        let may_fit = |name: &[u8], kind| criteria.may_fit(name, kind);
        let guide = self.list.guide(cx, &may_fit);
        let search = Search {
            walk: cx.walk(&options).guided(guide.as_ref()),
            criteria: &criteria,
            null: self.list.null,
        };
        let mut page = self.list.paging.open(out, "entries", "entry", PAGE);
        let gaps = search.run(&starts, &mut page, out);
        if page.seen() == 0 && self.paths.is_empty() {
            search.try_parents(self.smart, &mut page, out);
        }
        let found_nothing = page.seen() == 0;
        page.close(out);
        if found_nothing && !starts.is_empty() {
            out.set_status(1);
            out.note(self.why_nothing(cx));
        }
        report_gaps(gaps, found_nothing, out);
        Ok(())
    }
}

impl Find {
    /// On the command line the first positional is NAME, unless it can only be a folder.
    fn take_name(&mut self, cx: &Context) {
        let Some(first) = self
            .paths
            .first()
            .filter(|_| cx.is_command_line() && self.name.is_empty() && self.gnu.is_empty())
        else {
            return;
        };
        let word = first.to_string_lossy().into_owned();
        let is_folder = || cx.workspace.leads_to(first, Kind::Dir);
        if !(word == "."
            || first.starts_with("..")
            || first.is_absolute()
            || (word.contains('/') && is_folder()))
        {
            self.name.push(word);
            self.paths.remove(0);
        } else if word == "." && self.paths.len() > 1 {
            // To fd, `.` before a path is the pattern that matches everything.
            self.paths.remove(0);
        }
    }

    fn why_nothing(&self, cx: &Context) -> Phrase {
        let name = self.name.first().map_or("", String::as_str);
        match name.strip_prefix("re:") {
            Some(rest) if rest.contains(r"\|") => {
                r"nothing found; in a regex, | means 'or' and \| is the character".into()
            }
            Some(rest) if rest.starts_with('*') => format!(
                "nothing found; a glob needs no re: so try {}",
                shell_word(rest)
            )
            .into(),
            None if self.paths.is_empty() && cx.workspace.leads_to(name, Kind::Dir) => format!(
                "nothing found by the name {name}; to look inside that folder, write {}",
                shell_word(&format!("{name}/"))
            )
            .into(),
            None if name.contains(['^', '$', '|', '\\'])
                || name.contains(".*") && !name.ends_with(".*") =>
            {
                format!(
                    "nothing found; for a regex, use {}",
                    shell_word(&format!("re:{name}"))
                )
                .into()
            }
            _ if self.case_sensitive => {
                phrase![
                    "nothing found; ",
                    flag("case_sensitive"),
                    " leaves out other letter cases"
                ]
            }
            _ if self.gnu.iter().any(|word| word == "-name") => {
                "nothing found; -name takes the whole name in its exact case, and -iname any case"
                    .into()
            }
            _ => "nothing found".into(),
        }
    }
}

struct Search<'a> {
    walk: Walk<'a>,
    criteria: &'a Criteria,
    null: bool,
}

impl Search<'_> {
    fn run(&self, starts: &[(Place, Meta)], page: &mut Page, out: &mut Output) -> Gaps {
        let sorting = self.criteria.sorting;
        let mut leaders = Leaders::new(sorting, page);
        let gaps = self.walk.run(starts, self.criteria, |(listed, rank)| {
            if sorting.is_walk_order() {
                page.offer(
                    out,
                    &Found {
                        listed,
                        null: self.null,
                    },
                );
            } else {
                leaders.add(rank, &listed.path, listed.kind);
            }
            if out.is_closed() {
                Break(())
            } else {
                Continue(())
            }
        });
        leaders.empty_onto(page, |page, path, &kind| {
            page.offer(
                out,
                &Found {
                    listed: Listed::at(path, kind),
                    null: self.null,
                },
            );
        });
        gaps
    }

    /// Looks in each folder above the current one, until one has hits.
    fn try_parents(&self, as_results: bool, page: &mut Page, out: &mut Output) {
        let workspace = self.walk.workspace;
        for start in workspace
            .cwd()
            .ancestors()
            .skip(1)
            .map_while(|parent| workspace.existing(parent).ok())
        {
            let (parent, mut named, mut count) = (start.0.clone(), Vec::new(), 0);
            if as_results {
                self.run(&[start], page, out);
                if page.seen() > 0 {
                    return out.note(format!("nothing here; these are in {parent}"));
                }
                continue;
            }
            self.walk.run(&[start], self.criteria, |(listed, _)| {
                count += 1;
                named.extend((count <= 5).then(|| Name(&listed.path).to_string()));
                Continue(())
            });
            if count > 0 {
                return out.note(phrase![
                    format!("further up: {}; ", some_of(&named, count)),
                    flag("smart"),
                    " makes them results"
                ]);
            }
        }
    }
}

#[derive(Serialize)]
#[serde(transparent)]
struct Found {
    listed: Listed,
    #[serde(skip)]
    null: bool,
}

impl Render for Found {
    fn render(&self, text: &mut Text) {
        let path = Name(&self.listed.path);
        if self.null {
            return PathLine { path, null: true }.render(text);
        }
        self.listed.render_as(path, text);
        text.newline();
    }
}
