//! The outline of a folder, filled breadth first so that it reaches every file.
//!
//! The reply has the most detail that fits for all files at once: every level of their outlines,
//! or the outer levels, or one line of top-level names each, or the first few of those names. Only
//! if not even one name each fits is the list of files paged.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::ops::ControlFlow::Continue;
use std::path::PathBuf;

use serde::Serialize;

use super::options::ReadOptions;
use super::outline::{FileOutline, SymbolListing};
use super::select::LineSelection;
use super::text_file::TextFile;
use crate::content::source::Source;
use crate::content::syntax::{Family, Symbol, SymbolKind};
use crate::error::{About, Code, Error, Result};
use crate::name::Name;
use crate::output::{Output, Page, Render, Text, style};
use crate::phrase;
use crate::phrase::{counted, flag};
use crate::search::WalkOptions;
use crate::search::ordered::{self, Items, Work};
use crate::tools::{Context, report_gaps};
use crate::workspace::Place;

/// How many files are parsed between two looks at whether the reply is full.
const BATCH: usize = 64;

/// A file of the folder, parsed.
struct OutlinedFile<'p> {
    place: &'p Place,
    outline: FileOutline,
    /// Why it has no outline.
    problem: Option<Error>,
    /// The depth of its top-level names: above it there are only namespaces.
    top_depth: usize,
    /// The indices of its top-level symbols, one for each name, the most telling first.
    top_names: Vec<usize>,
}

/// The work of parsing files, one to a job.
struct Outlining<'p> {
    options: &'p ReadOptions,
}

/// A file with its first top-level names, on one line.
#[derive(Serialize)]
struct NameListing<'a> {
    path: Name<'a>,
    symbols: Vec<BriefSymbol<'a>>,
    /// How many further top-level names it has.
    #[serde(skip_serializing_if = "Option::is_none")]
    more: Option<NonZeroUsize>,
}

/// A symbol where there is room only for names.
#[derive(Serialize)]
struct BriefSymbol<'a> {
    name: &'a str,
    line: usize,
}

/// Several items, to learn whether they fit together.
#[derive(Serialize)]
struct Together<T>(Vec<T>);

/// Outlines every file under `paths` that has a known extension. A page of the list counts files.
pub fn show(cx: &Context, paths: &[PathBuf], options: &ReadOptions, out: &mut Output) {
    if options.selection != LineSelection::all() {
        out.note("the outline of a folder covers whole files, so no lines can be chosen");
    }
    let places = outlined_places(cx, paths, out);
    let offset = options.view.offset_or(0) as usize;
    let limit = options.view.most_items();
    let from_offset = places.get(offset..).unwrap_or_default();
    let wanted = &from_offset[..from_offset.len().min(limit)];

    let mut page = Page::open(out, "files", "file", offset, limit);
    for _ in &places[..offset.min(places.len())] {
        page.pass();
    }
    if out.settings().budget.is_some() {
        let files = parse_what_fits(cx, wanted, options, out);
        show_in_most_detail(&files, &mut page, out);
    } else {
        for batch in wanted.chunks(BATCH) {
            if cx.is_cancelled() || out.is_closed() {
                break;
            }
            show_in_most_detail(&parse_all(batch, options), &mut page, out);
        }
    }
    while page.seen() < places.len() {
        page.pass();
    }
    page.close(out);
}

/// The files that have outlines, data after all others.
fn outlined_places(cx: &Context, paths: &[PathBuf], out: &mut Output) -> Vec<Place> {
    let options = WalkOptions::default();
    let (mut places, gaps) = cx.walk(&options).files(&cx.starts(paths, out));
    let found = places.len();
    places.retain(|place| Family::of(place.path(), "").is_some());
    if places.len() < found {
        let others = counted(found - places.len(), "file");
        out.note(format!("left out {others} of a kind that has no outline"));
    }
    report_gaps(gaps, places.is_empty(), out);
    places.sort_by_cached_key(is_data);
    places
}

fn is_data(place: &Place) -> bool {
    Family::of(place.path(), "") == Some(Family::Data)
}

/// Parses the first of `places`, as many as have room for a name each. Data that follows source
/// files must leave room for all of their names.
fn parse_what_fits<'p>(
    cx: &Context,
    places: &'p [Place],
    options: &'p ReadOptions,
    out: &Output,
) -> Vec<OutlinedFile<'p>> {
    let (sources, data) = places.split_at(places.partition_point(|place| !is_data(place)));
    let names_beside_data = if sources.is_empty() { 1 } else { usize::MAX };
    let mut files = Vec::new();
    for (group, names_each) in [(sources, 1), (data, names_beside_data)] {
        let kept = files.len().max(1);
        for batch in group.chunks(BATCH) {
            if cx.is_cancelled() || !out.fits(&name_listings(&files, names_each)) {
                return files;
            }
            files.extend(parse_all(batch, options));
            let fitting = out.most_that_fit(files.len(), |count| {
                name_listings(&files[..count], names_each)
            });
            if fitting < files.len() {
                files.truncate(fitting.max(kept));
                return files;
            }
        }
    }
    files
}

/// Parses `places` on all processors, and gives them in order.
fn parse_all<'p>(places: &'p [Place], options: &'p ReadOptions) -> Vec<OutlinedFile<'p>> {
    let mut files = Vec::new();
    ordered::run(
        &Outlining { options },
        places.iter().collect(),
        &mut |file| {
            files.push(file);
            Continue(())
        },
    );
    files
}

impl<'p> Work for Outlining<'p> {
    type Job = &'p Place;
    type Item = OutlinedFile<'p>;
    type Scratch = ();

    fn scratch(&self) {}

    fn run(&self, _: &mut (), place: &'p Place, items: &mut Items<Self::Item>) -> Vec<Self::Job> {
        // A batch is held whole anyway, and a job has nothing more to emit.
        let _ = items.emit(OutlinedFile::of(place, self.options), 0);
        Vec::new()
    }
}

/// Offers `files` to the page with as much of each as fits for all, and says what was left out.
fn show_in_most_detail(files: &[OutlinedFile], page: &mut Page, out: &mut Output) {
    let deepest = files.iter().map(OutlinedFile::levels).max().unwrap_or(1);
    let steps = out.most_that_fit(deepest * files.len(), |steps| symbol_listings(files, steps));
    let extent = if steps < files.len() {
        let longest = files.iter().map(|file| file.top_names.len()).max();
        let names_each =
            out.most_that_fit(longest.unwrap_or(0), |count| name_listings(files, count));
        for listing in name_listings(files, names_each.max(1)).0 {
            page.offer(out, &listing);
        }
        Some("only top-level names fit".to_owned())
    } else {
        let all: usize = files.iter().map(|file| file.outline.symbols.len()).sum();
        let mut shown = 0;
        for listing in symbol_listings(files, steps).0 {
            shown += listing.symbols.len();
            page.offer(out, &listing);
        }
        if shown < all {
            Some(format!("{shown} of {all} symbols, outer ones first"))
        } else {
            None
        }
    };
    for problem in files.iter().filter_map(|file| file.problem.as_ref()) {
        out.note(problem.message.clone());
    }
    let mut doubted = files
        .iter()
        .filter_map(|file| Some((file.place, file.outline.doubt?)));
    if let Some((place, doubt)) = doubted.next() {
        out.note(match doubted.count() {
            0 => format!("{place}: {doubt}"),
            others => format!(
                "{place}: {doubt}; likewise {}",
                counted(others, "other file")
            ),
        });
    }
    if let Some(extent) = extent {
        out.cut(phrase![
            extent,
            "; for more, use ",
            flag("outline"),
            " on a file or a smaller folder"
        ]);
    }
}

/// The outlines after so many `steps`. Each step gives the next file in turn one more level.
fn symbol_listings<'f>(files: &'f [OutlinedFile], steps: usize) -> Together<SymbolListing<'f>> {
    let mut listings = Vec::new();
    for (index, file) in files.iter().enumerate() {
        let levels = steps / files.len() + usize::from(index < steps % files.len());
        let is_shown = |symbol: &&Symbol| symbol.depth < file.top_depth + levels;
        let symbols = file.outline.symbols.iter().filter(is_shown).collect();
        listings.push(file.outline.listing(file.place.name(), symbols));
    }
    Together(listings)
}

fn name_listings<'f>(files: &'f [OutlinedFile], names_each: usize) -> Together<NameListing<'f>> {
    Together(files.iter().map(|file| file.names(names_each)).collect())
}

impl<'p> OutlinedFile<'p> {
    fn of(place: &'p Place, options: &ReadOptions) -> Self {
        let (outline, problem) = match outline_of(place, options) {
            Ok(outline) => (outline, None),
            Err(error) => (FileOutline::unknown(), Some(error)),
        };
        let symbols = &outline.symbols;
        let members = symbols
            .iter()
            .filter(|symbol| symbol.kind != SymbolKind::Module);
        let top_depth = members.map(|symbol| symbol.depth).min().unwrap_or(0);
        let mut ranked: Vec<_> = symbols.iter().enumerate().collect();
        ranked.sort_by_key(|(_, symbol)| rank(symbol.kind));
        let mut top_names = Vec::new();
        let mut seen = HashSet::new();
        for (index, symbol) in ranked {
            if symbol.depth == top_depth && seen.insert(&symbol.name) {
                top_names.push(index);
            }
        }
        Self {
            place,
            outline,
            problem,
            top_depth,
            top_names,
        }
    }

    /// How many levels its outline has, from the top-level names down.
    fn levels(&self) -> usize {
        let deepest = self.outline.symbols.iter().map(|symbol| symbol.depth).max();
        deepest.unwrap_or(0) - self.top_depth + 1
    }

    fn names(&self, most: usize) -> NameListing<'_> {
        let brief = |index: &usize| {
            let Symbol { name, line, .. } = &self.outline.symbols[*index];
            BriefSymbol { name, line: *line }
        };
        NameListing {
            path: self.place.name(),
            symbols: self.top_names.iter().take(most).map(brief).collect(),
            more: NonZeroUsize::new(self.top_names.len().saturating_sub(most)),
        }
    }
}

/// Types say the most about a file, and constants the least.
fn rank(kind: SymbolKind) -> u8 {
    use SymbolKind::*;
    match kind {
        Class | Struct | Union | Enum | Interface | Trait => 0,
        Function | Method | Prototype | Impl | Type | Heading | Key | Test => 1,
        Module | Macro | Constant | Property | Variable => 2,
    }
}

fn outline_of(place: &Place, options: &ReadOptions) -> Result<FileOutline> {
    let source = Source::open(place, options.encoding)?;
    if place.holds_secrets(source.start()) {
        return Err(Code::Denied.error(format!(
            "{place} may hold secrets, so it is outlined only by itself"
        )));
    }
    let file = TextFile::new(source).about(place)?;
    FileOutline::of(
        place.shown(),
        &file,
        options.outline_depth.unwrap_or(usize::MAX),
    )
}

impl Render for NameListing<'_> {
    fn render(&self, text: &mut Text) {
        text.name(style::PATH, self.path);
        for (index, symbol) in self.symbols.iter().enumerate() {
            text.plain(if index == 0 { ": " } else { ", " });
            text.name(style::PLAIN, Name(symbol.name.as_bytes()));
        }
        if let Some(more) = self.more {
            text.styled(style::FAINT, format_args!(" +{more}"));
        }
        text.newline();
    }
}

impl<T: Render> Render for Together<T> {
    fn render(&self, text: &mut Text) {
        for item in &self.0 {
            item.render(text);
        }
    }
}
