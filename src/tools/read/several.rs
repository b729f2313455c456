//! Sharing the budget between the paths of one call, and saying how to go on.

use std::num::{NonZeroUsize, ParseIntError};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use bstr::ByteSlice;
use serde_json::Value;

use super::request::Request;
use super::view::{Unit, Unshown, View};
use crate::content::address::{CELLS_PREFIX, LAST_PREFIX};
use crate::error::Result;
use crate::output::{Output, fair_shares};
use crate::phrase;
use crate::phrase::{arg, arg_name, shell_word, some_of};
use crate::tools::Context;

/// With less room than this, a file would show little but its header.
const SMALLEST_SHARE: usize = 300;

/// The files that are open at a time.
const MOST_AT_ONCE: usize = 128;

/// Where to go on in a list of paths that is too long to name again.
#[derive(Clone, Copy, Debug)]
pub struct Resume {
    /// From 1.
    path: NonZeroUsize,
    offset: Option<i64>,
}

impl FromStr for Resume {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        let (path, offset) = text
            .split_once(':')
            .map_or((text, None), |(path, offset)| (path, Some(offset)));
        Ok(Self {
            path: path.parse()?,
            offset: offset.map(str::parse).transpose()?,
        })
    }
}

pub fn show_all(
    paths: &[PathBuf],
    resume: Option<Resume>,
    open: impl Fn(&Path) -> Result<Request>,
    cx: &Context,
    view: View,
    out: &mut Output,
) -> Result<()> {
    if let [path] = paths {
        return show_one(&open(path)?, cx, view, out);
    }
    // Among several paths, the way on names whole pages and cells.
    let view = View { skip: None, ..view };
    out.list("files");
    // The way on names each unfinished path again, so that needs room too.
    let names: usize = paths.iter().map(|path| path.as_os_str().len() + 12).sum();
    if resume.is_some() || names > out.room() / 2 {
        show_in_turn(paths, resume, open, cx, view, out);
        return Ok(());
    }
    let names = if out.is_json() { names } else { 0 };
    let (mut waiting, mut unfinished) = (paths, Vec::new());
    out.within(out.room() - names, |out| {
        while !waiting.is_empty()
            && unfinished.is_empty()
            && (waiting.len() == paths.len() || out.room() >= SMALLEST_SHARE)
        {
            let (group, rest) = waiting.split_at(
                (out.room() / SMALLEST_SHARE)
                    .clamp(1, MOST_AT_ONCE)
                    .min(waiting.len()),
            );
            let requests: Vec<_> = group
                .iter()
                .filter_map(|path| open(path).map_err(|error| out.fail(error)).ok())
                .collect();
            (waiting, unfinished) = (rest, show_fairly(&requests, cx, view, out));
        }
    });
    unfinished.extend(
        waiting
            .iter()
            .map(|path| path.to_string_lossy().into_owned()),
    );
    if !unfinished.is_empty() {
        announce(unfinished, out);
    }
    Ok(())
}

fn show_one(request: &Request, cx: &Context, view: View, out: &mut Output) -> Result<()> {
    out.list("files");
    let Some(Unshown {
        offset,
        spans,
        total,
        unit,
        skip,
    }) = request.show(cx, view, out)?
    else {
        return Ok(());
    };
    let (name, value): (_, Value) = match unit {
        Unit::Page if request.takes_ranges() => ("pages", spans.to_string().into()),
        Unit::Cell if request.takes_ranges() => ("cells", spans.to_string().into()),
        _ => ("offset", offset.into()),
    };
    let total = total
        .map(|total| format!(" of {total}"))
        .unwrap_or_default();
    let mut way_on = arg(
        name,
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned),
    );
    out.next(name, value);
    if skip > 0 || view.skip.is_some_and(|earlier| earlier > 0) {
        way_on = phrase![way_on, " ", arg("skip", skip)];
        out.next("skip", skip);
    }
    let place = if skip > 0 { "within" } else { "before" };
    out.cut(phrase![
        format!("cut {place} {} {offset}{total}; ", unit.noun()),
        way_on,
        " for more"
    ]);
    Ok(())
}

fn show_in_turn(
    paths: &[PathBuf],
    resume: Option<Resume>,
    open: impl Fn(&Path) -> Result<Request>,
    cx: &Context,
    view: View,
    out: &mut Output,
) {
    let first = resume.map_or(1, |resume| resume.path.get());
    for (number, path) in (1..).zip(paths).skip(first - 1) {
        let offset = resume
            .filter(|_| number == first)
            .and_then(|resume| resume.offset)
            .or(view.offset);
        let way_on = if number > first && out.room() < SMALLEST_SHARE {
            Some(number.to_string())
        } else {
            let shown =
                open(path).and_then(|request| request.show(cx, View { offset, ..view }, out));
            shown
                .map_err(|error| out.fail(error))
                .ok()
                .flatten()
                .map(|unshown| format!("{number}:{}", unshown.offset))
        };
        match way_on {
            // A file that ends at the caller's own limit leaves room for the next.
            Some(_) if view.limit.is_some() && out.room() >= SMALLEST_SHARE => {
                out.cut(phrase!["files are cut at the ", arg_name("limit")])
            }
            Some(way_on) => {
                out.cut(phrase![
                    format!("cut at path {number} of {}; ", paths.len()),
                    arg("resume", &way_on),
                    " for more"
                ]);
                return out.next("resume", way_on);
            }
            None => {}
        }
    }
}

/// Returns what is left, as `PATH:RANGES`.
fn show_fairly(requests: &[Request], cx: &Context, view: View, out: &mut Output) -> Vec<String> {
    let want = |request: &Request| match out.settings().budget.is_some() && request.can_rehearse() {
        // The slack covers the header's last line number, which is not known while lines are fitted.
        true => out.rehearse(|out| drop(request.show(cx, view, out))).1 + 16,
        false => usize::MAX,
    };
    let (wants, mut unfinished): (Vec<_>, _) = (requests.iter().map(want).collect(), Vec::new());
    for (index, request) in requests.iter().enumerate() {
        let others = fair_shares(&wants[index..], out.room())[1..]
            .iter()
            .sum::<usize>();
        match out.within(out.room() - others, |out| request.show(cx, view, out)) {
            // Lines that are numbered from the end make no range.
            Ok(Some(Unshown {
                offset: offset @ ..0,
                ..
            })) => {
                unfinished.push(format!(
                    "{}:{LAST_PREFIX}{}",
                    request.path().0.to_str_lossy(),
                    offset.unsigned_abs()
                ));
            }
            Ok(Some(Unshown { spans, unit, .. })) => {
                let lead = if unit == Unit::Cell { CELLS_PREFIX } else { "" };
                unfinished.push(format!("{}:{lead}{spans}", request.path().0.to_str_lossy()));
            }
            Ok(None) => {}
            Err(error) => out.fail(error),
        }
    }
    unfinished
}

fn announce(unfinished: Vec<String>, out: &mut Output) {
    let mut room = out
        .settings()
        .budget
        .map_or(usize::MAX, |budget| budget / 48);
    let fits = |path: &&String| {
        room.checked_sub(path.len() + 4)
            .inspect(|left| room = *left)
            .is_some()
    };
    let named = unfinished.iter().take_while(fits).count().max(1);
    let words: Vec<_> = unfinished[..named]
        .iter()
        .map(|path| shell_word(path))
        .collect();
    out.cut(format!(
        "cut; for more, read {}",
        some_of(&[words.join(" ")], unfinished.len() - named + 1)
    ));
    out.next("paths", unfinished);
}
