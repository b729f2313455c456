//! The page of results, and the notices about what is not on it.

use std::collections::BTreeMap;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use bstr::ByteSlice;
use serde::Serialize;

use super::args::Mode;
use super::hit::{Hit, Layout, Paths, Shown, WINDOW};
use super::search::Found;
use super::structure::Scopes;
use crate::content::text::not_valid;
use crate::output::{Name, Output, Page, PathLine, Render, Text, Total, style};
use crate::phrase;
use crate::phrase::{Phrase, arg, counted, some_of};
use crate::tools::Paging;

const PAGE: usize = 100;

/// How far past the page counting goes on.
const COUNTED_BEYOND: usize = 1000;

const MOST_NAMED: usize = 3;

pub struct Results<'a> {
    mode: Mode,
    layout: Layout<'a>,
    scopes: Scopes<'a>,
    page: Page,
    previous: Option<Hit>,
    /// The files that hold the hits past the page, in order.
    beyond: Vec<(Arc<[u8]>, usize)>,
    stopped_counting: bool,
    sum_of_counts: u64,
    secrets: Named,
    binaries: Named,
    malformed: Named,
    first_long_line: Option<Phrase>,
}

/// Some files, each counted once, and the first few by name.
#[derive(Default)]
struct Named {
    first: Vec<String>,
    count: usize,
    last: Vec<u8>,
}

impl Named {
    fn add(&mut self, path: &[u8]) {
        if self.last == path {
            return;
        }
        path.clone_into(&mut self.last);
        self.count += 1;
        self.first
            .extend((self.count <= MOST_NAMED).then(|| Name(path).to_string()));
    }

    fn list(&self) -> Option<String> {
        (self.count > 0).then(|| some_of(&self.first, self.count))
    }
}

impl<'a> Results<'a> {
    pub fn open(
        mode: Mode,
        layout: Layout<'a>,
        scopes: Scopes<'a>,
        paging: Paging,
        out: &mut Output,
    ) -> Self {
        let page = match mode {
            Mode::Lines => paging.open(out, "matches", "match", PAGE),
            Mode::FilesWith | Mode::FilesWithout => paging.open(out, "files", "file", PAGE),
            Mode::CountLines | Mode::CountMatches => paging.open(out, "counts", "file", PAGE),
        };
        let (secrets, binaries, malformed) = Default::default();
        Self {
            mode,
            layout,
            scopes,
            page,
            previous: None,
            beyond: Vec::new(),
            stopped_counting: false,
            sum_of_counts: 0,
            secrets,
            binaries,
            malformed,
            first_long_line: None,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.page.seen() == 0
    }

    fn is_counting(&self) -> bool {
        matches!(self.mode, Mode::CountLines | Mode::CountMatches)
    }

    pub fn add(&mut self, found: Found, out: &mut Output) -> ControlFlow<()> {
        self.stopped_counting = self.page.beyond() >= COUNTED_BEYOND && !self.is_counting();
        if self.stopped_counting || out.is_closed() {
            return Break(());
        }
        match found {
            Found::Hit(hit) => self.add_hit(hit, out),
            Found::File(path, count) if self.is_counting() => {
                self.sum_of_counts += count;
                self.page.offer(
                    out,
                    &Count {
                        path: Name(&path),
                        count,
                        layout: self.layout,
                    },
                );
            }
            Found::File(path, _) => {
                _ = self.page.offer(
                    out,
                    &PathLine {
                        path: Name(&path),
                        null: self.layout.null,
                    },
                )
            }
        }
        Continue(())
    }

    fn add_hit(&mut self, mut hit: Hit, out: &mut Output) {
        hit.scope = self
            .page
            .wants_next()
            .then(|| self.scopes.of(&hit, out))
            .flatten();
        // The first hit is shown whatever its size, and it is the match that must survive.
        let overflows = |hit: &Hit, out: &Output| {
            out.size_of(&Shown {
                hit,
                previous: None,
                layout: self.layout,
            }) > out.room()
        };
        while self.previous.is_none()
            && self.page.wants_next()
            && overflows(&hit, out)
            && hit.shed_context()
        {
            out.cut(format!(
                "context cut to fit; read {}:{} for more",
                Name(&hit.path),
                hit.line
            ));
        }
        if !self.page.offer(
            out,
            &Shown {
                hit: &hit,
                previous: self.previous.as_ref(),
                layout: self.layout,
            },
        ) {
            match self.beyond.last_mut() {
                _ if self.page.beyond() == 0 => {}
                Some((path, count)) if Arc::ptr_eq(path, &hit.path) => *count += 1,
                _ => self.beyond.push((hit.path, 1)),
            }
            return;
        }
        if hit.secret {
            self.secrets.add(&hit.path);
        }
        if hit.binary {
            self.binaries.add(&hit.path);
        }
        if hit.malformed {
            self.malformed.add(&hit.path);
        }
        if let (None, Some(line)) = (
            &self.first_long_line,
            hit.column.map(|_| hit.line).or(hit.context_cut),
        ) {
            let (place, column) = (
                format!("{}:{line}-{line}", Name(&hit.path)),
                hit.column.unwrap_or(1),
            );
            let columns = arg(
                "columns",
                format_args!("{}-{}", column.saturating_sub(1000).max(1), column + 2000),
            );
            self.first_long_line = Some(phrase![
                format!("long lines show {WINDOW} characters; for more, read {place} "),
                columns
            ]);
        }
        self.previous = Some(hit);
    }

    pub fn close(self, out: &mut Output) {
        if let Some(secrets) = self.secrets.list() {
            out.note(format!(
                "text withheld in secret files: {secrets}; name such a file to see it"
            ));
        }
        if let Some(malformed) = self.malformed.list() {
            out.note(not_valid(malformed, encoding_rs::UTF_8));
        }
        if let Some(binaries) = self.binaries.list() {
            out.note(phrase![
                format!("binary files that match: {binaries}; "),
                phrase::flag("text"),
                " shows the lines"
            ]);
        }
        let (seen, is_counting) = (self.page.seen(), self.is_counting());
        let aside = if is_counting {
            format!("; {} in all", counted(self.sum_of_counts, "match"))
        } else {
            where_the_rest_is(&self.beyond)
        };
        if let Some(notice) = self.first_long_line {
            out.cut(notice);
        }
        self.page.close_with(
            out,
            if self.stopped_counting {
                Total::AtLeast(seen)
            } else {
                Total::Exact(seen)
            },
            aside.into(),
        );
        out.field("total_exact", !self.stopped_counting);
        if is_counting {
            out.field("total_matches", self.sum_of_counts);
        }
    }
}

/// The files that hold most of the hits past the page or, if those are spread thin, the folders.
fn where_the_rest_is(files: &[(Arc<[u8]>, usize)]) -> String {
    let total: usize = files.iter().map(|(_, count)| count).sum();
    let deepest = files
        .iter()
        .map(|(path, _)| path.find_iter("/").count())
        .max()
        .unwrap_or(0);
    let mut leaders = Vec::new();
    for depth in (0..=deepest).rev() {
        let mut groups = BTreeMap::<&[u8], usize>::new();
        for (path, count) in files {
            *groups
                .entry(
                    path.find_iter("/")
                        .nth(depth)
                        .map_or(path, |slash| &path[..=slash]),
                )
                .or_default() += count;
        }
        leaders = groups.into_iter().collect();
        leaders.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        leaders.truncate(MOST_NAMED);
        if leaders.iter().map(|(_, count)| count).sum::<usize>() * 2 > total {
            break;
        }
    }
    let named: Vec<_> = leaders
        .iter()
        .map(|(path, count)| format!("{} ({count})", Name(path)))
        .collect();
    if named.is_empty() {
        String::new()
    } else {
        format!("; most in {}", named.join(", "))
    }
}

#[derive(Serialize)]
struct Count<'a> {
    path: Name<'a>,
    count: u64,
    #[serde(skip)]
    layout: Layout<'a>,
}

impl Render for Count<'_> {
    fn render(&self, text: &mut Text) {
        match self.layout {
            Layout {
                paths: Paths::Never,
                ..
            } => &mut *text,
            Layout { null: true, .. } => text.raw(self.path.0).raw(b"\0"),
            _ => text.name(style::PATH, self.path).raw(b":"),
        };
        text.number(style::PLAIN, self.count).newline();
    }
}
