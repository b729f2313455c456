//! `at glob`.

use std::cmp::Ordering;
use std::io;
use std::ops::ControlFlow::Continue;
use std::ops::Range;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::{Context, Paging, RARE, Tool, Walking, report_gaps};
use crate::error::{Code, Result};
use crate::output::{Name, Output, PathLine, Total};
use crate::phrase::{Phrase, shell_word};
use crate::search::{Entry, Exists, Filter, Guide, PathPattern, Sink, Start, Visitor};
use crate::workspace::Kind;

const PAGE: usize = 100;

/// List files that match a glob, newest first
#[derive(Args, Debug)]
pub struct Glob {
    /// * stays in a folder, ** crosses folders, {a,b} is either
    pattern: String,
    /// Folder to start in
    #[arg(value_name = "DIR")]
    paths: Vec<PathBuf>,
    /// Newest first, by path, or largest first
    #[arg(long, value_name = "BY", default_value = "modified", help_heading = RARE)]
    sort: Order,
    /// End each path with NUL
    #[arg(short = '0', long, help_heading = RARE)]
    null: bool,
    /// Use neither the index nor its watcher
    #[arg(long, help_heading = RARE)]
    no_index: bool,
    #[command(flatten)]
    paging: Paging,
    #[command(flatten)]
    walking: Walking,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Order {
    #[value(alias = "mtime", alias = "newest")]
    Modified,
    #[value(alias = "name")]
    Path,
    Size,
}

impl Tool for Glob {
    const NAME: &'static str = "glob";
    const EXAMPLES: &'static str = "\
at glob '**/*.rs'
at glob '*.{ts,tsx}' src
at glob '**/*' --sort size --limit 10
at glob '**/*.py' --no-limit -0 | xargs -0 wc -l";

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        let options = self.walking.options(Filter::default())?;
        let exists = |path: &Path| cx.workspace.probe(path).is_some();
        let (starts, patterns) = self.starts(cx, &exists, out)?;
        let mut page = self.paging.open(out, "files", "file", PAGE);
        let mut best = Best { most: page.end(), ..Best::default() };
        let globber = Globber { patterns, order: self.sort };
        let may_match =
            |name: &[u8], kind| kind != Kind::Dir && globber.patterns.iter().any(|pattern| pattern.may_match(name));
        let guide = (!self.no_index).then(|| Guide::for_names(cx.workspace, &may_match)).flatten();
        let gaps = cx.walk(&options).guided(guide.as_ref()).run(&starts, &globber, |(path, rank)| {
            best.add(&path, rank);
            Continue(())
        });
        best.settle();
        for file in &best.files {
            page.offer(out, &PathLine { path: Name(&best.paths[file.path()]), null: self.null });
        }
        page.close_with(out, Total::Exact(best.total), Phrase::default());
        if best.total == 0 {
            out.set_status(1);
            out.note(self.why_nothing());
        }
        report_gaps(gaps, best.total == 0, out);
        Ok(())
    }
}

impl Glob {
    /// The folders at which the pattern's literal starts lead, and what is left to match in each.
    fn starts<'a>(
        &self,
        cx: &Context,
        exists: Exists<'a>,
        out: &mut Output,
    ) -> Result<(Vec<Start>, Vec<PathPattern<'a>>)> {
        let stat =
            |path: &Path| cx.workspace.resolve(path).and_then(|place| Ok(place.stat()?.map(|meta| (place, meta))));
        let mut found = Vec::new();
        for (folder, meta) in cx.starts(&self.paths, out) {
            if meta.kind != Kind::Dir {
                let hint = "quote the pattern, or else the shell expands it";
                return Err(Code::Usage.error(format!("{folder} is not a folder")).hint(hint));
            }
            for pattern in PathPattern::parse(&self.pattern, folder.shown(), exists)? {
                match stat(&pattern.base)? {
                    Some(start) if start.1.kind == Kind::Dir || pattern.names_base() => found.push((start, pattern)),
                    Some(_) => {}
                    None => out.note(missing(cx, &pattern.base)),
                }
            }
        }
        Ok(found.into_iter().unzip())
    }

    fn why_nothing(&self) -> String {
        let pattern = &self.pattern;
        let (folder, name) =
            pattern.rsplit_once('/').map_or((String::new(), &**pattern), |(folder, name)| (format!("{folder}/"), name));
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
    let Err(error) = cx.workspace.existing(path) else { return Phrase::default() };
    error.hints.into_iter().fold(error.message, |notice, hint| notice.and("; ").and(hint))
}

struct Globber<'a> {
    /// One for each start.
    patterns: Vec<PathPattern<'a>>,
    order: Order,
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
    type Item = (Box<[u8]>, i64);
    type Scratch = ();

    fn scratch(&self) {}

    fn visit(&self, (): &mut (), entry: &Entry, sink: &mut Sink<Self::Item>) -> io::Result<()> {
        if matches!(entry.kind, Kind::File | Kind::Symlink) && self.matches(entry) {
            let rank = match self.order {
                Order::Modified => entry.stat()?.mtime_ns,
                Order::Size => entry.stat()?.size.cast_signed(),
                Order::Path => 0,
            };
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

/// The `most` files of highest rank, packed tightly enough for a million.
#[derive(Default)]
struct Best {
    most: usize,
    total: usize,
    files: Vec<Packed>,
    paths: Vec<u8>,
    /// No file of a lower rank can still make it.
    lowest: Option<i64>,
}

struct Packed {
    rank: i64,
    start: u32,
    len: u32,
}

impl Packed {
    fn path(&self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

impl Best {
    fn add(&mut self, path: &[u8], rank: i64) {
        self.total += 1;
        if self.lowest.is_none_or(|lowest| rank >= lowest) {
            self.files.push(Packed { rank, start: self.paths.len() as u32, len: path.len() as u32 });
            self.paths.extend_from_slice(path);
        }
        if self.files.len() / 2 > self.most.max(256) {
            self.settle();
            let old = std::mem::take(&mut self.paths);
            for file in &mut self.files {
                let start = self.paths.len() as u32;
                self.paths.extend_from_slice(&old[file.path()]);
                file.start = start;
            }
            self.lowest = self.files.last().map(|file| file.rank);
        }
    }

    fn settle(&mut self) {
        let paths = &self.paths;
        self.files.sort_by(|a, b| b.rank.cmp(&a.rank).then_with(|| path_order(&paths[a.path()], &paths[b.path()])));
        self.files.truncate(self.most);
    }
}

/// The walk's order, in which a folder's end sorts before any character.
fn path_order(a: &[u8], b: &[u8]) -> Ordering {
    let shared = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let next = |path: &[u8]| path.get(shared).map(|&byte| if byte == b'/' { 0 } else { byte });
    next(a).cmp(&next(b))
}
