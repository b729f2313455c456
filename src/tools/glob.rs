//! `at glob`.

use std::io;
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::{Path, PathBuf};

use clap::Args;

use super::context::Context;
use super::json::JsonArg;
use super::listed::{LIMIT_FLAGS, PathList};
use super::sorting::{SortBy, SortKey, Sorting, TopK};
use super::tool::Tool;
use super::walking::report_gaps;
use crate::error::{Code, Error, Result};
use crate::glob::{Exists, PathPattern, has_wildcard, split_at_commas, split_literal_folders};
use crate::name::Name;
use crate::output::{Output, PathLine};
use crate::phrase;
use crate::phrase::{Phrase, arg, shell_word};
use crate::search::{Entry, Filter, Gaps, ListingStart, Sink, Visitor};
use crate::workspace::Kind;

const PAGE: usize = 100;

/// List files that match a glob, newest first
#[derive(Args, Debug)]
pub struct GlobTool {
    /// * stays in a folder, ** crosses folders, {a,b} is either
    #[arg(add = JsonArg::aliases(&["query", "regex"]))]
    pattern: String,
    /// Folder to start in
    #[arg(value_name = "DIR")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    list: PathList,
}

impl Tool for GlobTool {
    const NAME: &'static str = "glob";
    const EXAMPLES: &'static str = "\
at glob '**/*.rs'
at glob '*.{ts,tsx}' src
at glob '**/*' --sort size --limit 10
at glob '**/*.py' -0 | xargs -0 wc -l";

    const FOREIGN_FLAGS: &[(&str, &str)] = &[
        LIMIT_FLAGS,
        (
            "--path --dir",
            "the folder to start in comes after the pattern",
        ),
        (
            "-i --ignore-case -t --type -d --max-depth",
            "`at find` ignores case, and has --type and --max-depth",
        ),
    ];

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        let null = self.list.null;
        if null {
            out.for_program();
        }
        self.refuse_second_pattern(cx)?;
        let folders = cx.listing_starts(&self.paths, out);
        let sorting = Sorting {
            sort: self.list.sorting.sort.or(Some(SortBy::Modified)),
            ..self.list.sorting
        };
        let mut page = self.list.paging.open(out, "files", "file", PAGE);
        let mut best = TopK::new(sorting, &page);
        let gaps = self.search(cx, &folders, false, sorting, out, |file| {
            best.add(file.key, &file.path, ());
            Continue(())
        })?;
        best.empty_onto(&mut page, |page, path, ()| {
            let path = Name(path);
            page.offer(out, &PathLine { path, null });
        });
        let found_nothing = page.seen() == 0;
        page.close(out);
        if found_nothing {
            out.set_status(1);
            out.note(match self.likely_slip(cx, &folders) {
                Some(slip) => phrase!["no files; ", slip],
                None => "no files".into(),
            });
            if let Some(path) = self.match_in_other_case(cx, &folders, out)? {
                out.note(format!("{} matches in another letter case", Name(&path)));
            }
        }
        report_gaps(gaps, found_nothing, out);
        Ok(())
    }
}

impl GlobTool {
    fn refuse_second_pattern(&self, cx: &Context) -> Result<()> {
        for path in &self.paths {
            let text = path.to_string_lossy();
            if text.contains('*') && cx.workspace.probe(path).is_none() {
                let both = shell_word(&format!("{{{},{text}}}", self.pattern));
                return Err(Code::Usage
                    .error("glob takes one pattern, and then folders")
                    .hint(format!("for either pattern, use {both}")));
            }
        }
        Ok(())
    }

    /// Passes the files that match in `folders` to `deliver`, in path order.
    fn search(
        &self,
        cx: &Context,
        folders: &[ListingStart],
        ignore_case: bool,
        sorting: Sorting,
        out: &mut Output,
        deliver: impl FnMut(GlobMatch) -> ControlFlow<()>,
    ) -> Result<Gaps> {
        let options = self.list.walking.options(Filter::default())?;
        let exists = |path: &Path| cx.workspace.probe(path).is_some();
        let (starts, patterns) = self.starts(cx, folders, ignore_case, &exists, out)?;
        let globber = Globber { patterns, sorting };
        let may_match = |name: &[u8], kind| globber.may_match(name, kind);
        let index = self.list.index(cx, &may_match);
        let walk = cx.walk(&options).narrowed(index.as_ref());
        let gaps = walk.list(&starts, &globber, deliver);
        if let Some(index) = index {
            index.refresh_if_stale();
        }
        Ok(gaps)
    }

    /// Where the pattern's literal starts lead, and what is left to match in each.
    fn starts<'a>(
        &self,
        cx: &Context,
        folders: &[ListingStart],
        ignore_case: bool,
        exists: Exists<'a>,
        out: &mut Output,
    ) -> Result<(Vec<ListingStart>, Vec<PathPattern<'a>>)> {
        let mut starts = Vec::new();
        let mut patterns = Vec::new();
        for folder in folders {
            if folder.kind != Kind::Dir {
                return Err(Code::Usage
                    .error(format!("{} is not a folder", folder.place))
                    .hint("quote the pattern, or else the shell expands it"));
            }
            for pattern in
                PathPattern::parse(&self.pattern, ignore_case, folder.place.shown(), exists)?
            {
                match start_of(cx, &pattern) {
                    Ok(start) if start.kind == Kind::Dir || pattern.names_base() => {
                        starts.push(start);
                        patterns.push(pattern);
                    }
                    Ok(_) => {}
                    Err(error) if error.code == Code::NotFound => out.note(as_notice(error)),
                    Err(error) => return Err(error),
                }
            }
        }
        Ok((starts, patterns))
    }

    /// The first file that would match if letter case were ignored.
    fn match_in_other_case(
        &self,
        cx: &Context,
        folders: &[ListingStart],
        out: &mut Output,
    ) -> Result<Option<Box<[u8]>>> {
        let mut first = None;
        self.search(cx, folders, true, Sorting::default(), out, |file| {
            first = Some(file.path);
            Break(())
        })?;
        Ok(first)
    }

    /// What may have been meant by a pattern that matched nothing in `folders`.
    fn likely_slip(&self, cx: &Context, folders: &[ListingStart]) -> Option<Phrase> {
        let pattern = self.pattern.as_str();
        let advise = |purpose: &str, better: String| {
            Some(format!("{purpose}, use {}", shell_word(&better)).into())
        };
        let is_folder = |path: &str| {
            let start_in = |folder: &ListingStart| {
                ListingStart::find(cx.workspace, &folder.place.shown().join(path))
            };
            let mut starts = folders.iter().flat_map(start_in);
            starts.any(|start| start.kind == Kind::Dir)
        };
        if pattern.starts_with("re:") {
            return Some("glob takes no regex, but find does".into());
        }
        if let Some(unwanted) = pattern.strip_prefix('!') {
            return Some(phrase![
                "to leave files out, use ",
                arg("exclude", unwanted)
            ]);
        }
        if pattern.contains('|') {
            return Some("a choice is written {a,b}".into());
        }
        if split_at_commas(pattern).len() > 1 {
            return advise("for either pattern", format!("{{{pattern}}}"));
        }
        if !has_wildcard(pattern) && is_folder(pattern) {
            let inside = Path::new(pattern).join("**");
            return advise("for all in that folder", inside.display().to_string());
        }
        let name_start = pattern.rfind('/').map_or(0, |slash| slash + 1);
        let (folder, name) = pattern.split_at(name_start);
        let is_deep = folder.contains("**") || name == "**";
        if is_deep || !is_folder(split_literal_folders(pattern).0) {
            return None;
        }
        let deeper = format!("{folder}**/{}", name.replace("**", "*"));
        advise("to look in the folders below too", deeper)
    }
}

/// The base of a pattern. An archive is a folder only to a pattern that goes on inside it.
fn start_of(cx: &Context, pattern: &PathPattern) -> Result<ListingStart> {
    if pattern.names_base()
        && let Some(start) = cx.workspace.probe(&pattern.base)
    {
        return Ok(ListingStart::on_disk(start));
    }
    ListingStart::find(cx.workspace, &pattern.base)
}

/// An error's message and hints on one line.
fn as_notice(error: Error) -> Phrase {
    let mut notice = error.message;
    for hint in error.hints {
        notice = notice.and("; ").and(hint);
    }
    notice
}

/// A file that matches.
struct GlobMatch {
    path: Box<[u8]>,
    key: SortKey,
}

/// Picks the files that match out of a walk.
struct Globber<'a> {
    /// One for each start.
    patterns: Vec<PathPattern<'a>>,
    sorting: Sorting,
}

impl Globber<'_> {
    /// Whether an entry could match, in whatever folder.
    fn may_match(&self, name: &[u8], kind: Kind) -> bool {
        kind != Kind::Dir && self.patterns.iter().any(|pattern| pattern.may_match(name))
    }

    fn matches(&self, entry: &Entry) -> bool {
        // Where starts lie inside each other, the first pattern that matches a file claims it.
        let claims = |pattern: &PathPattern| pattern.matches_shown(entry.shown, entry.name);
        (entry.is_named() || self.patterns[entry.start].matches(entry.below, entry.name))
            && !self.patterns[..entry.start].iter().any(claims)
    }
}

impl Visitor for Globber<'_> {
    type Item = GlobMatch;
    type Scratch = ();

    fn scratch(&self) {}

    fn visit(&self, (): &mut (), entry: &Entry, sink: &mut Sink<GlobMatch>) -> io::Result<()> {
        if matches!(entry.kind, Kind::File | Kind::Symlink) && self.matches(entry) {
            let file = GlobMatch {
                path: entry.shown.into(),
                key: self.sorting.key_of(entry)?,
            };
            let _ = sink.emit(file, entry.shown.len());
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
