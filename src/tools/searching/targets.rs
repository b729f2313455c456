//! From the addresses that a caller typed to the files and lines of a search.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::area::SearchArea;
use crate::content::address::{self, Address, Part, names};
use crate::content::document::{self, Format, Member, Opened, locate, shown_path};
use crate::content::span::{Span, Spans};
use crate::content::summary::TextSummary;
use crate::content::syntax::{Outline, parsable};
use crate::error::{About, Code, Result};
use crate::name::Name;
use crate::output::Output;
use crate::search::{FilePart, Start, Target, Targets, find_definitions, no_such_definition};
use crate::tools::Context;
use crate::workspace::Kind;

/// What `paths` point at, or with none the current folder. A bad one is reported and left out.
pub fn resolve_targets(
    cx: &Context,
    paths: &[PathBuf],
    area: &SearchArea,
    out: &mut Output,
) -> Targets {
    if paths.is_empty() {
        return cx.starts(paths, out).into_iter().collect();
    }
    let mut targets = Targets::default();
    for path in paths {
        let (target, part) = match find(cx, path, out) {
            Ok(Some(found)) => found,
            Ok(None) => continue,
            Err(error) => {
                out.fail(error);
                continue;
            }
        };
        if let Err(error) = add(cx, target, part, area, &mut targets) {
            out.fail(error);
        }
    }
    targets
}

/// What an address leads to, and what follows its colon. `None` once it has been reported as missing.
fn find(cx: &Context, path: &Path, out: &mut Output) -> Result<Option<(Target, Option<Part>)>> {
    let has_colon = |path: &Path| path.as_os_str().as_bytes().contains(&b':');
    let in_archive = |path: &Path| {
        let (place, meta, inside) = locate(cx.workspace, path)?;
        if has_colon(&inside) {
            Member::at(&place, &inside).ok()?;
        }
        Some(Target {
            start: (place, meta),
            part: FilePart {
                inside,
                lines: None,
            },
        })
    };
    if cx.workspace.probe(path).is_none()
        && let Some((member, suffix)) = address::split(path, in_archive)
    {
        let part = suffix.as_deref().map(Part::parse).transpose();
        let part =
            part.map_err(|problem| Code::Usage.error(format!("{}: {problem}", Name::of(path))))?;
        return Ok(Some((member, part)));
    }
    if has_colon(path) {
        let Address { place, meta, part } = Address::resolve(cx.workspace, path)?;
        return Ok(Some(((place, meta).into(), part)));
    }
    let start = cx.starts(&[path.to_owned()], out).pop();
    Ok(start.map(|start| (start.into(), None)))
}

fn add(
    cx: &Context,
    mut target: Target,
    part: Option<Part>,
    area: &SearchArea,
    targets: &mut Targets,
) -> Result<()> {
    let (place, meta) = &target.start;
    if meta.kind != Kind::Dir {
        place.require_file(*meta)?;
    }
    match part {
        None => {}
        Some(Part::Names(list)) if meta.kind == Kind::Dir => {
            let folder = [target.start];
            for name in names(&list) {
                add_definitions(cx, &folder, name, area, targets)?;
            }
            return Ok(());
        }
        Some(part) => target.part.lines = Some(lines_of(&target, &part, area)?),
    }
    targets.add(target);
    Ok(())
}

/// Adds each definition of `name` under `folder`.
fn add_definitions(
    cx: &Context,
    folder: &[Start],
    name: &str,
    area: &SearchArea,
    targets: &mut Targets,
) -> Result<()> {
    let walk = cx.walk(&area.walk);
    let found = find_definitions(walk, folder, name, false, usize::MAX)?;
    if found.files.is_empty() {
        return Err(no_such_definition(walk, folder, name));
    }
    for file in found.files {
        let mut target = Target::from(file.start);
        target.part.lines = Some(file.lines);
        targets.add(target);
    }
    Ok(())
}

/// The lines that `part` means in the text at `target`.
fn lines_of(target: &Target, part: &Part, area: &SearchArea) -> Result<Spans> {
    let place = &target.start.0;
    let shown = shown_path(place.shown(), &target.part.inside);
    let name = Name::of(&shown);
    let source = match document::open(place, &target.part.inside, area.encoding, false)? {
        Opened::File(source) if source.format() != Some(Format::Pdf) => source,
        _ => {
            return Err(Code::Usage
                .error(format!("{name} cannot be searched in part"))
                .hint("search all of it; each match names its page or member"));
        }
    };
    let total = match part {
        Part::Names(list) => {
            let text = source.text_for_lookup(&shown)?;
            let outline = Outline::for_name(source.telling_path(&shown), &parsable(&text), list)?;
            let mut spans = Vec::new();
            for symbol in outline.find_loosely(list, name)? {
                spans.push(Span {
                    first: symbol.start_line as u64,
                    last: symbol.end_line as u64,
                });
            }
            return Ok(Spans::new(spans));
        }
        Part::Last(_) => match TextSummary::of(&source).about(name)? {
            Some(summary) => summary.lines,
            None => {
                return Err(Code::TooLarge
                    .error(format!("{name} is too large to count its lines first"))
                    .hint("pipe `at tail` into `at grep`"));
            }
        },
        _ => u64::MAX,
    };
    part.spans(total).ok_or_else(|| {
        Code::Usage
            .error(format!("{name}: a search takes lines or names, not cells"))
            .hint("search the whole notebook; each match names its cell")
    })
}
