//! From the addresses that a caller typed to the files and lines of a search.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::area::Area;
use crate::content::address::{Address, Part, names};
use crate::content::source::Source;
use crate::content::span::{Span, Spans};
use crate::content::summary::TextSummary;
use crate::error::{About, Code, Result};
use crate::output::Output;
use crate::search::{Start, Targets, closest_names, find_definitions};
use crate::tools::Context;
use crate::workspace::{Kind, Place};

/// What `paths` point at, or with none the current folder. A bad one is reported and left out.
pub fn resolve_targets(cx: &Context, paths: &[PathBuf], area: &Area, out: &mut Output) -> Targets {
    if paths.is_empty() {
        return cx.starts(paths, out).into_iter().collect();
    }
    let mut targets = Targets::default();
    for path in paths {
        let added = if path.as_os_str().as_bytes().contains(&b':') {
            add_address(cx, path, area, &mut targets)
        } else {
            match cx.starts(std::slice::from_ref(path), out).pop() {
                Some(start) => add_whole(start, &mut targets),
                None => Ok(()),
            }
        };
        if let Err(error) = added {
            out.fail(error);
        }
    }
    targets
}

fn add_whole(start: Start, targets: &mut Targets) -> Result<()> {
    let (place, meta) = &start;
    if meta.kind != Kind::Dir {
        place.require_file(*meta)?;
    }
    targets.add(start, None);
    Ok(())
}

fn add_address(cx: &Context, path: &Path, area: &Area, targets: &mut Targets) -> Result<()> {
    let Address { place, meta, part } = Address::resolve(cx.workspace, path)?;
    match part {
        None => add_whole((place, meta), targets),
        Some(Part::Names(list)) if meta.kind == Kind::Dir => {
            let folder = [(place, meta)];
            for name in names(&list) {
                add_definitions(cx, &folder, name, area, targets)?;
            }
            Ok(())
        }
        Some(part) => {
            place.require_file(meta)?;
            let lines = lines_of(&place, &part, area)?;
            targets.add((place, meta), Some(lines));
            Ok(())
        }
    }
}

/// Adds each definition of `name` under `folder`.
fn add_definitions(
    cx: &Context,
    folder: &[Start],
    name: &str,
    area: &Area,
    targets: &mut Targets,
) -> Result<()> {
    let walk = cx.walk(&area.walk);
    let found = find_definitions(walk, folder, name, false, usize::MAX)?;
    if found.files.is_empty() {
        let error = Code::NotFound.error(format!("no definition is named `{name}`"));
        return Err(match closest_names(walk, folder, name)?.as_slice() {
            [] => error,
            closest => error.hint(format!("closest: {}", closest.join(", "))),
        });
    }
    for file in found.files {
        targets.add(file.start, Some(file.lines));
    }
    Ok(())
}

/// The lines that `part` means in the file at `place`.
fn lines_of(place: &Place, part: &Part, area: &Area) -> Result<Spans> {
    let open = || Source::open(place, area.encoding);
    let total = match part {
        Part::Names(list) => {
            let outline = open()?.outline(place.shown())?;
            let mut spans = Vec::new();
            for symbol in outline.find_loosely(list, place)? {
                spans.push(Span {
                    first: symbol.start_line as u64,
                    last: symbol.end_line as u64,
                });
            }
            return Ok(Spans::new(spans));
        }
        Part::Last(_) => match TextSummary::of(&open()?).about(place)? {
            Some(summary) => summary.lines,
            None => {
                return Err(Code::TooLarge
                    .error(format!("{place} is too large to count its lines first"))
                    .hint("pipe `at tail` into `at grep`"));
            }
        },
        _ => u64::MAX,
    };
    part.spans(total).ok_or_else(|| {
        Code::Usage
            .error(format!("{place}: a search takes lines or names, not cells"))
            .hint("search the whole notebook; each match names its cell")
    })
}
