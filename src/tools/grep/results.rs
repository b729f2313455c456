//! The page of results, and the notices about what is not on it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bstr::ByteSlice;
use serde::Serialize;

use super::builder::Finding;
use super::hit::{GrepHit, GrepLayout, ShownHit};
use super::request::{GrepReport, GrepRequest, PathPlacement};
use crate::name::Name;
use crate::output::{Output, Page, PathLine, Render, Text, Total, style};
use crate::phrase;
use crate::phrase::{Phrase, arg, counted, flag, shell_word, some_of};
use crate::tools::searching::{MOST_NAMED, TextFlaw, WINDOW, withheld_notice};

const PAGE: usize = 100;

/// How far past the page counting goes on.
const COUNTED_BEYOND: usize = 1000;

/// Takes the findings in order, and shows those on the page.
pub struct GrepResults {
    layout: GrepLayout,
    page: Page,
    /// Tells the workers that further findings are only counted.
    page_is_full: Arc<AtomicBool>,
    has_any: bool,
    /// The first finding is all that is needed, and it is not shown.
    is_quiet: bool,
    /// The findings are files with their counts.
    is_counting: bool,
    /// The last hit shown.
    previous: Option<GrepHit>,
    /// The files that hold the hits past the page, in order, with how many each holds.
    beyond: Vec<(Arc<[u8]>, usize)>,
    stopped_counting: bool,
    sum_of_counts: u64,
    secrets: NamedFiles,
    binaries: NamedFiles,
    flawed: BTreeMap<TextFlaw, NamedFiles>,
    /// How to see more of the first line that was cut.
    long_line_notice: Option<Phrase>,
}

impl GrepResults {
    pub fn open(request: &GrepRequest, layout: GrepLayout, out: &mut Output) -> Self {
        let report = request.report;
        let (list, noun) = match report {
            GrepReport::Lines(_) => ("matches", "match"),
            GrepReport::FilesWith | GrepReport::FilesWithout => ("files", "file"),
            GrepReport::CountLines | GrepReport::CountMatches => ("counts", "file"),
        };
        Self {
            layout,
            page: request.paging.open(out, list, noun, PAGE),
            page_is_full: Arc::default(),
            has_any: false,
            is_quiet: request.is_quiet,
            is_counting: matches!(report, GrepReport::CountLines | GrepReport::CountMatches),
            previous: None,
            beyond: Vec::new(),
            stopped_counting: false,
            sum_of_counts: 0,
            secrets: NamedFiles::default(),
            binaries: NamedFiles::default(),
            flawed: BTreeMap::new(),
            long_line_notice: None,
        }
    }

    pub fn has_any(&self) -> bool {
        self.has_any
    }

    /// A flag that is set once further findings are only counted.
    pub fn full_signal(&self) -> Arc<AtomicBool> {
        self.page_is_full.clone()
    }

    fn is_full(&self) -> bool {
        self.page.beyond() > 0
    }

    /// Shows or counts `finding`, and says whether more are wanted.
    pub fn add(&mut self, finding: Finding, out: &mut Output) -> ControlFlow<()> {
        self.has_any = true;
        self.stopped_counting = self.page.beyond() >= COUNTED_BEYOND && !self.is_counting;
        if self.is_quiet || self.stopped_counting || out.is_closed() {
            return Break(());
        }
        match finding {
            Finding::Hit(hit) => self.add_hit(hit, out),
            Finding::File(path, count) if self.is_counting => {
                self.sum_of_counts += count;
                let line = FileCount {
                    path: Name(&path),
                    count,
                    layout: self.layout,
                };
                self.page.offer(out, &line);
            }
            Finding::File(path, _) => {
                let line = PathLine {
                    path: Name(&path),
                    null: self.layout.null,
                };
                self.page.offer(out, &line);
            }
        }
        if self.is_full() {
            self.page_is_full.store(true, Ordering::Relaxed);
        }
        Continue(())
    }

    fn add_hit(&mut self, mut hit: GrepHit, out: &mut Output) {
        if self.previous.is_none() && self.page.wants_next() {
            self.shed_context(&mut hit, out);
        }
        let shown = ShownHit {
            hit: &hit,
            previous: self.previous.as_ref(),
            layout: self.layout,
        };
        if self.page.offer(out, &shown) {
            self.gather_notices(&hit);
            self.previous = Some(hit);
        } else if self.is_full() {
            match self.beyond.last_mut() {
                Some((path, count)) if Arc::ptr_eq(path, &hit.path) => *count += 1,
                _ => self.beyond.push((hit.path, 1)),
            }
        }
    }

    /// Drops context from the first hit until it fits. Clipped as a whole, it could lose its matching line.
    fn shed_context(&self, hit: &mut GrepHit, out: &mut Output) {
        loop {
            let alone = ShownHit {
                hit,
                previous: None,
                layout: self.layout,
            };
            if out.fits(&alone) || !hit.shed_context() {
                return;
            }
            let address = shell_word(&format!("{}:{}", Name(&hit.path), hit.line));
            out.cut(format!("context cut to fit; read {address} for more"));
        }
    }

    /// Remembers what must be said about a hit that was shown.
    fn gather_notices(&mut self, hit: &GrepHit) {
        if hit.secret {
            self.secrets.add(&hit.path);
        }
        if hit.binary {
            self.binaries.add(&hit.path);
        }
        if let Some(flaw) = hit.flaw {
            self.flawed.entry(flaw).or_default().add(&hit.path);
        }
        if self.long_line_notice.is_none() {
            self.long_line_notice = long_line_notice(hit);
        }
    }

    /// Closes the page, with its total and the notices that were gathered.
    pub fn close(self, out: &mut Output) {
        if let Some(secrets) = self.secrets.list() {
            out.note(withheld_notice(&secrets));
        }
        for (flaw, files) in &self.flawed {
            out.note(flaw.notice(some_of(&files.first, files.count)));
        }
        if let Some(binaries) = self.binaries.list() {
            let files = format!("binary files that match: {binaries}; ");
            out.note(phrase![files, flag("text"), " shows the lines"]);
        }
        if let Some(notice) = self.long_line_notice {
            out.cut(notice);
        }
        let total = if self.stopped_counting {
            Total::AtLeast(self.page.seen())
        } else {
            Total::Exact(self.page.seen())
        };
        let aside = if self.is_counting {
            format!("; {} in all", counted(self.sum_of_counts, "match"))
        } else {
            where_the_rest_is(&self.beyond)
        };
        self.page.close_with(out, total, aside.into());
        out.field("total_exact", !self.stopped_counting);
        if self.is_counting {
            out.field("total_matches", self.sum_of_counts);
        }
    }
}

fn long_line_notice(hit: &GrepHit) -> Option<Phrase> {
    let (line, column) = match hit.column {
        Some(column) => (hit.line, column),
        None => (hit.long_context_line?, 1),
    };
    let address = shell_word(&format!("{}:{line}-{line}", Name(&hit.path)));
    let columns = format!("{}-{}", column.saturating_sub(1000).max(1), column + 2000);
    Some(phrase![
        format!("long lines show {WINDOW} characters; for more, read {address} "),
        arg("columns", columns)
    ])
}

/// The files that hold most of the hits past the page or, if those are spread thin, the folders.
fn where_the_rest_is(files: &[(Arc<[u8]>, usize)]) -> String {
    let depths = files.iter().map(|(path, _)| path.find_iter("/").count());
    let Some(deepest) = depths.max() else {
        return String::new();
    };
    let total: usize = files.iter().map(|(_, count)| count).sum();
    let mut fullest = Vec::new();
    for depth in (0..=deepest).rev() {
        fullest = fullest_at(depth, files);
        if fullest.iter().map(|(_, count)| count).sum::<usize>() * 2 > total {
            break;
        }
    }
    let named: Vec<String> = fullest
        .iter()
        .map(|(path, count)| format!("{} ({count})", Name(path)))
        .collect();
    format!("; most in {}", named.join(", "))
}

/// The few files or folders with the most hits, among those that are `depth` folders down.
fn fullest_at(depth: usize, files: &[(Arc<[u8]>, usize)]) -> Vec<(&[u8], usize)> {
    let mut groups = BTreeMap::<&[u8], usize>::new();
    for (path, count) in files {
        let group = match path.find_iter("/").nth(depth) {
            Some(slash) => &path[..=slash],
            None => path,
        };
        *groups.entry(group).or_default() += count;
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_key(|(_, count)| Reverse(*count));
    groups.truncate(MOST_NAMED);
    groups
}

/// Some files, each counted once, and the first few by name.
#[derive(Default)]
struct NamedFiles {
    first: Vec<String>,
    count: usize,
    last: Vec<u8>,
}

impl NamedFiles {
    fn add(&mut self, path: &[u8]) {
        if self.last == path {
            return;
        }
        path.clone_into(&mut self.last);
        self.count += 1;
        if self.count <= MOST_NAMED {
            self.first.push(Name(path).to_string());
        }
    }

    fn list(&self) -> Option<String> {
        if self.count == 0 {
            return None;
        }
        Some(some_of(&self.first, self.count))
    }
}

/// One line of `--count`.
#[derive(Serialize)]
struct FileCount<'a> {
    path: Name<'a>,
    count: u64,
    #[serde(skip)]
    layout: GrepLayout,
}

impl Render for FileCount<'_> {
    fn render(&self, text: &mut Text) {
        if self.layout.paths != PathPlacement::Never {
            if self.layout.null {
                text.raw(self.path.0).raw(b"\0");
            } else {
                text.name(style::PATH, self.path).raw(b":");
            }
        }
        text.number(style::PLAIN, self.count).newline();
    }
}
