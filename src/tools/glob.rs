//! `at glob`.

use std::io;
use std::ops::ControlFlow;
use std::ops::ControlFlow::{Break, Continue};
use std::path::{Path, PathBuf};

use clap::Args;

use super::listed::PathList;
use super::sorting::{Leaders, Order, Rank, Sorting};
use super::{Context, Tool, report_gaps};
use crate::error::{Code, Result};
use crate::output::{Name, Output, PathLine};
use crate::phrase::{Phrase, shell_word};
use crate::search::{Entry, Exists, Filter, Gaps, PathPattern, Sink, Start, Visitor};
use crate::tools::JsonArg;
use crate::workspace::Kind;

const PAGE: usize = 100;

/// List files that match a glob, newest first
#[derive(Args, Debug)]
pub struct Glob {
    /// * stays in a folder, ** crosses folders, {a,b} is either
    #[arg(add = JsonArg::aliases(&["query", "regex"]))]
    pattern: String,
    /// Folder to start in
    #[arg(value_name = "DIR")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    list: PathList,
}

impl Tool for Glob {
    const NAME: &'static str = "glob";
    const EXAMPLES: &'static str = "\
at glob '**/*.rs'
at glob '*.{ts,tsx}' src
at glob '**/*' --sort size --limit 10
at glob '**/*.py' --no-limit -0 | xargs -0 wc -l";

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        let folders = cx.starts(&self.paths, out);
        let sorting = Sorting {
            sort: self.list.sorting.sort.or(Some(Order::Modified)),
            ..self.list.sorting
        };
        let mut page = self.list.paging.open(out, "files", "file", PAGE);
        let mut leaders = Leaders::new(sorting, &page);
        let gaps = self.search(cx, &folders, false, sorting, out, |(path, rank)| {
            leaders.add(rank, &path, ());
            Continue(())
        })?;
        leaders.empty_onto(&mut page, |page, path, ()| {
            _ = page.offer(
                out,
                &PathLine {
                    path: Name(path),
                    null: self.list.null,
                },
            )
        });
        let found_nothing = page.seen() == 0;
        page.close(out);
        if found_nothing {
            out.set_status(1);
            out.note(self.why_nothing());
            let mut other_case = None;
            self.search(cx, &folders, true, Sorting::default(), out, |(path, _)| {
                other_case = Some(path);
                Break(())
            })?;
            other_case.into_iter().for_each(|path| {
                out.note(format!("{} matches in another letter case", Name(&path)))
            });
        }
        report_gaps(gaps, found_nothing, out);
        Ok(())
    }
}

impl Glob {
    fn search(
        &self,
        cx: &Context,
        folders: &[Start],
        ignore_case: bool,
        sorting: Sorting,
        out: &mut Output,
        deliver: impl FnMut((Box<[u8]>, Rank)) -> ControlFlow<()>,
    ) -> Result<Gaps> {
        let options = self.list.walking.options(Filter::default())?;
        let exists = |path: &Path| cx.workspace.probe(path).is_some();
        let (starts, patterns) = self.starts(cx, folders, ignore_case, &exists, out)?;
        let globber = Globber { patterns, sorting };
        let may_match = |name: &[u8], kind| {
            kind != Kind::Dir
                && globber
                    .patterns
                    .iter()
                    .any(|pattern| pattern.may_match(name))
        };
        let guide = self.list.guide(cx, &may_match);
        Ok(cx
            .walk(&options)
            .guided(guide.as_ref())
            .run(&starts, &globber, deliver))
    }

    /// The folders at which the pattern's literal starts lead, and what is left to match in each.
    fn starts<'a>(
        &self,
        cx: &Context,
        folders: &[Start],
        ignore_case: bool,
        exists: Exists<'a>,
        out: &mut Output,
    ) -> Result<(Vec<Start>, Vec<PathPattern<'a>>)> {
        let stat = |path: &Path| {
            cx.workspace
                .resolve(path)
                .and_then(|place| Ok(place.stat()?.map(|meta| (place, meta))))
        };
        let mut found = Vec::new();
        for (folder, meta) in folders {
            if meta.kind != Kind::Dir {
                let hint = "quote the pattern, or else the shell expands it";
                return Err(Code::Usage
                    .error(format!("{folder} is not a folder"))
                    .hint(hint));
            }
            for pattern in PathPattern::parse(&self.pattern, ignore_case, folder.shown(), exists)? {
                match stat(&pattern.base)? {
                    Some(start) if start.1.kind == Kind::Dir || pattern.names_base() => {
                        found.push((start, pattern))
                    }
                    Some(_) => {}
                    None => out.note(missing(cx, &pattern.base)),
                }
            }
        }
        Ok(found.into_iter().unzip())
    }

    fn why_nothing(&self) -> String {
        let pattern = &self.pattern;
        let (folder, name) = pattern
            .rsplit_once('/')
            .map_or((String::new(), &**pattern), |(folder, name)| {
                (format!("{folder}/"), name)
            });
        if pattern.starts_with("re:") {
            "no files; glob takes no regex, but find does".to_owned()
        } else if folder.contains("**") || name == "**" {
            "no files".to_owned()
        } else {
            format!(
                "no files; to look in the folders below too, use {}",
                shell_word(&format!("{folder}**/{}", name.replace("**", "*")))
            )
        }
    }
}

fn missing(cx: &Context, path: &Path) -> Phrase {
    let Err(error) = cx.workspace.existing(path) else {
        return Phrase::default();
    };
    error
        .hints
        .into_iter()
        .fold(error.message, |notice, hint| notice.and("; ").and(hint))
}

struct Globber<'a> {
    /// One for each start.
    patterns: Vec<PathPattern<'a>>,
    sorting: Sorting,
}

impl Globber<'_> {
    fn matches(&self, entry: &Entry) -> bool {
        // Where starts lie inside each other, the first pattern that matches a file claims it.
        let claims = |pattern: &PathPattern| pattern.matches_shown(entry.shown, entry.name);
        (entry.is_named() || self.patterns[entry.start].matches(entry.below, entry.name))
            && !self.patterns[..entry.start].iter().any(claims)
    }
}

impl Visitor for Globber<'_> {
    type Item = (Box<[u8]>, Rank);
    type Scratch = ();

    fn scratch(&self) {}

    fn visit(&self, (): &mut (), entry: &Entry, sink: &mut Sink<Self::Item>) -> io::Result<()> {
        if matches!(entry.kind, Kind::File | Kind::Symlink) && self.matches(entry) {
            let rank = self.sorting.rank(entry)?;
            let _ = sink.emit((entry.shown.into(), rank), entry.shown.len());
        }
        Ok(())
    }

    fn cares_for(&self, entry: &Entry) -> bool {
        if entry.kind == Kind::Dir {
            self.patterns[entry.start].leads_through(entry.below)
        } else {
            self.matches(entry)
        }
    }
}
