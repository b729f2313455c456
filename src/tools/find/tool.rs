//! Running `at find`.

use std::ffi::OsString;
use std::ops::ControlFlow::{Break, Continue};

use serde::Serialize;

use super::advice::why_nothing;
use super::args::Find;
use super::criteria::Criteria;
use super::gnu;
use crate::error::Result;
use crate::name::Name;
use crate::output::{Output, Page, PathLine, Render, Text};
use crate::phrase;
use crate::phrase::{flag, some_of};
use crate::search::{Filter, Gaps, ListingStart, Walk, WalkOptions};
use crate::tools::context::Context;
use crate::tools::listed::{LIMIT_FLAGS, Listed};
use crate::tools::sorting::TopK;
use crate::tools::tool::Tool;
use crate::tools::walking::report_gaps;

const PAGE: usize = 200;

/// How many of the hits in a parent folder a notice names.
const NAMED_HITS: usize = 5;

impl Tool for Find {
    const NAME: &'static str = "find";
    const EXAMPLES: &'static str = "\
at find readme
at find '*.test.ts' src
at find --size +10M --mtime -7 --sort size
at find . -name '*.py' -type f -maxdepth 2";

    const FOREIGN_FLAGS: &[(&str, &str)] = &[
        LIMIT_FLAGS,
        ("-1", "--limit 1 shows only the first result"),
        (
            "-F --fixed-strings --literal --iname --include",
            "give it as NAME, which is a part of the name or a glob, in any case",
        ),
        ("--regex", "give NAME as 're:REGEX'"),
        (
            "-p --full-path",
            "a NAME with a slash in it is matched against the path",
        ),
        (
            "--path --dir --search-path --base-directory",
            "the folders to look in come after NAME",
        ),
        (
            "-x -X --exec --exec-batch",
            "pipe the paths on: at find … -0 | xargs -0 COMMAND",
        ),
        (
            "-l --list-details",
            "pipe the paths on: at find … -0 | xargs -0 at stat",
        ),
        ("--exact-depth", "give both --min-depth and --max-depth"),
    ];

    fn rewrite_words(words: Vec<OsString>) -> Result<Vec<OsString>> {
        gnu::gather(words)
    }

    fn run(mut self, cx: &Context, out: &mut Output) -> Result<()> {
        if self.list.null {
            out.for_program();
        }
        self.take_name_from_paths(cx, out);
        let starts = cx.listing_starts(&self.paths, out);
        let criteria = Criteria::new(&self, &starts)?;
        let options = WalkOptions {
            max_depth: criteria.max_depth,
            show_starts: !self.gnu.is_empty(),
            ..self.list.walking.options(Filter::default())?
        };
        let may_fit = |name: &[u8], kind| criteria.may_fit(name, kind);
        let index = self.list.index(cx, &may_fit);
        let finder = EntryFinder {
            walk: cx.walk(&options).narrowed(index.as_ref()),
            criteria: &criteria,
            null: self.list.null,
        };

        let mut page = self.list.paging.open(out, "entries", "entry", PAGE);
        let gaps = finder.fill_page(&starts, &mut page, out);
        if page.seen() == 0 && self.paths.is_empty() && !starts.is_empty() {
            if self.smart {
                finder.fill_page_from_parents(&mut page, out);
            } else {
                finder.name_hits_in_parents(out);
            }
        }
        let found_nothing = page.seen() == 0;
        page.close(out);
        if found_nothing && !starts.is_empty() {
            out.set_status(1);
            out.note(why_nothing(&self, cx));
        }
        report_gaps(gaps, found_nothing, out);
        if let Some(index) = &index {
            index.refresh_if_stale();
        }
        Ok(())
    }
}

/// Looks for the entries that fit, from whatever starts.
struct EntryFinder<'a> {
    walk: Walk<'a>,
    criteria: &'a Criteria,
    /// Paths end with NUL.
    null: bool,
}

impl EntryFinder<'_> {
    fn fill_page(&self, starts: &[ListingStart], page: &mut Page, out: &mut Output) -> Gaps {
        let null = self.null;
        let sorting = self.criteria.sorting;
        let mut best = TopK::new(sorting, page);
        let gaps = self.walk.list(starts, self.criteria, |(listed, key)| {
            if sorting.is_walk_order() {
                page.offer(out, &FoundEntry { listed, null });
            } else {
                best.add(key, &listed.path, listed.kind);
            }
            if out.is_closed() {
                Break(())
            } else {
                Continue(())
            }
        });
        best.empty_onto(page, |page, path, &kind| {
            let listed = Listed::at(path, kind);
            page.offer(out, &FoundEntry { listed, null });
        });
        gaps
    }

    /// The folders above the current one, as far as the root.
    fn parents(&self) -> impl Iterator<Item = ListingStart> {
        let workspace = self.walk.workspace;
        let parents = workspace.cwd().ancestors().skip(1);
        parents
            .map_while(|parent| workspace.probe(parent))
            .map(ListingStart::on_disk)
    }

    /// Shows the hits in the nearest parent that has any.
    fn fill_page_from_parents(&self, page: &mut Page, out: &mut Output) {
        for parent in self.parents() {
            self.fill_page(std::slice::from_ref(&parent), page, out);
            if page.seen() > 0 {
                out.note(format!("nothing here; these are in {}", parent.place));
                return;
            }
        }
    }

    /// Names, in a notice, the hits in the nearest parent that has any.
    fn name_hits_in_parents(&self, out: &mut Output) {
        for parent in self.parents() {
            let mut named = Vec::new();
            let mut count = 0;
            self.walk.list(&[parent], self.criteria, |(listed, _)| {
                count += 1;
                if count <= NAMED_HITS {
                    named.push(Name(&listed.path).to_string());
                }
                Continue(())
            });
            if count > 0 {
                let hits = format!("further up: {}; ", some_of(&named, count));
                out.note(phrase![hits, flag("smart"), " makes them results"]);
                return;
            }
        }
    }
}

/// One result of `find`.
#[derive(Serialize)]
#[serde(transparent)]
struct FoundEntry {
    listed: Listed,
    #[serde(skip)]
    null: bool,
}

impl Render for FoundEntry {
    fn render(&self, text: &mut Text) {
        let path = Name(&self.listed.path);
        if self.null {
            PathLine { path, null: true }.render(text);
        } else {
            self.listed.render_as(path, text);
            text.newline();
        }
    }
}
