//! Sharing the room between the targets of one call, and saying how to go on.
//!
//! What is left of a target is always an [`Unshown`]. How the caller asks for it depends only on
//! the number of targets: by `--offset` for one, by new addresses for several, and by `--resume`
//! for more than a reply could name.

use std::num::{NonZeroUsize, ParseIntError};
use std::str::FromStr;

use bstr::ByteSlice;
use serde::Serialize;

use super::options::ReadOptions;
use super::request::Request;
use super::target::ReadTarget;
use super::view::{PagingUnit, Unshown, View};
use crate::content::address::{CELLS_PREFIX, LAST_PREFIX};
use crate::error::{Code, Result};
use crate::output::{Output, Render, Text};
use crate::phrase;
use crate::phrase::{arg, arg_name, counted, shell_word, some_of};
use crate::tools::Context;

/// With fewer bytes than this, a file would show little but its header.
const SMALLEST_SHARE: usize = 300;

/// The files that are open at a time.
const MOST_AT_ONCE: usize = 128;

/// How many addresses the notice of a cut names. JSON has them all.
const MOST_NAMED: usize = 12;

/// Where to go on in a list of paths that is too long to name again.
#[derive(Clone, Copy, Debug)]
pub struct Resume {
    /// From 1.
    path: NonZeroUsize,
    offset: Option<i64>,
}

/// The addresses that a reply may have to name again.
#[derive(Serialize)]
struct AddressList(Vec<String>);

/// What all targets of one call are read with.
struct ReadCall<'a> {
    cx: &'a Context<'a>,
    options: &'a ReadOptions,
    view: View,
}

pub fn show_all(
    cx: &Context,
    targets: &[ReadTarget],
    resume: Option<Resume>,
    options: &ReadOptions,
    out: &mut Output,
) -> Result<()> {
    let mut call = ReadCall {
        cx,
        options,
        view: options.view,
    };
    if let ([target], None) = (targets, resume) {
        return call.show_one(target, out);
    }
    if let Some(resume) = resume
        && resume.path.get() > targets.len()
    {
        let paths = counted(targets.len(), "path");
        let problem = format!("the call has {paths}, so there is no path {}", resume.path);
        return Err(Code::OutOfRange.error(problem));
    }
    if options.view.skip > 0 {
        return Err(Code::Usage.error(phrase![arg_name("skip"), " goes with one path only"]));
    }
    // An address names whole pages and cells.
    call.view.may_split = false;
    out.list("files");
    let addresses = AddressList::at_its_longest(targets);
    if resume.is_some() || !out.in_fraction(2, |out| out.fits(&addresses)) {
        call.show_in_turn(targets, resume, out);
        return Ok(());
    }
    let unfinished = if out.is_json() {
        out.keeping_room_for(&addresses, |out| call.show_fairly(targets, out))
    } else {
        call.show_fairly(targets, out)
    };
    if !unfinished.is_empty() {
        let named = &unfinished[..unfinished.len().min(MOST_NAMED)];
        let words: Vec<_> = named.iter().map(|address| shell_word(address)).collect();
        let list = some_of(&[words.join(" ")], unfinished.len() - named.len() + 1);
        out.cut(format!("cut; for more, read {list}"));
        out.next("paths", unfinished);
    }
    Ok(())
}

impl ReadCall<'_> {
    fn open(&self, target: &ReadTarget, out: &Output) -> Result<Request> {
        Request::open(self.cx, target, self.options, out.settings())
    }

    fn show_one(&self, target: &ReadTarget, out: &mut Output) -> Result<()> {
        let request = self.open(target, out)?;
        out.list("files");
        let Some(unshown) = request.show(self.cx, self.view, out)? else {
            return Ok(());
        };
        let Unshown {
            offset, skip, unit, ..
        } = unshown;
        let range_flag = match unit {
            PagingUnit::Page if request.takes_ranges() => Some("pages"),
            PagingUnit::Cell if request.takes_ranges() => Some("cells"),
            _ => None,
        };
        let mut arguments = if let Some(name) = range_flag {
            out.next(name, unshown.spans.to_string());
            arg(name, &unshown.spans)
        } else {
            out.next("offset", offset);
            arg("offset", offset)
        };
        if skip > 0 || self.view.skip > 0 {
            out.next("skip", skip);
            arguments = phrase![arguments, " ", arg("skip", skip)];
        }
        let relation = if skip > 0 { "within" } else { "before" };
        let mut place = format!("{relation} {} {offset}", unit.noun());
        if let Some(total) = unshown.total {
            place += &format!(" of {total}");
        }
        out.cut(phrase![format!("cut {place}; "), arguments, " for more"]);
        Ok(())
    }

    /// Gives each target a fair share of the room, and returns the addresses of what is left.
    fn show_fairly(&self, targets: &[ReadTarget], out: &mut Output) -> Vec<String> {
        let mut unfinished = Vec::new();
        let mut waiting = targets;
        while !waiting.is_empty() && unfinished.is_empty() {
            let shares = out.shares_of(SMALLEST_SHARE);
            if shares == 0 && waiting.len() < targets.len() {
                break;
            }
            let group_size = shares.clamp(1, MOST_AT_ONCE).min(waiting.len());
            let (group, later) = waiting.split_at(group_size);
            waiting = later;
            let mut requests = Vec::new();
            for target in group {
                match self.open(target, out) {
                    Ok(request) => requests.push(request),
                    Err(error) => out.fail(error),
                }
            }
            let outcomes = out.share(&requests, Request::can_repeat, |request, out| {
                request.show(self.cx, self.view, out)
            });
            for (request, outcome) in requests.iter().zip(outcomes) {
                match outcome {
                    Ok(Some(unshown)) => unfinished.push(address_of(request, &unshown)),
                    Ok(None) => {}
                    Err(error) => out.fail(error),
                }
            }
        }
        for target in waiting {
            unfinished.push(target.address.to_string_lossy().into_owned());
        }
        unfinished
    }

    /// Shows one target after the other until the reply is full.
    fn show_in_turn(&self, targets: &[ReadTarget], resume: Option<Resume>, out: &mut Output) {
        let first = resume.map_or(1, |resume| resume.path.get());
        let mut resumed_offset = resume.and_then(|resume| resume.offset);
        let has_room = |out: &Output| out.shares_of(SMALLEST_SHARE) > 0;
        for (number, target) in (1..).zip(targets).skip(first - 1) {
            if number > first && !has_room(out) {
                return announce_resume(number.to_string(), number, targets.len(), out);
            }
            let view = View {
                offset: resumed_offset.take().or(self.view.offset),
                ..self.view
            };
            let request = self.open(target, out);
            match request.and_then(|request| request.show(self.cx, view, out)) {
                // A file that ends at the caller's own limit leaves room for the next.
                Ok(Some(_)) if view.limit.is_some() && has_room(out) => {
                    out.cut(phrase!["files are cut at the ", arg_name("limit")]);
                }
                Ok(Some(unshown)) => {
                    let place = format!("{number}:{}", unshown.offset);
                    return announce_resume(place, number, targets.len(), out);
                }
                Ok(None) => {}
                Err(error) => out.fail(error),
            }
        }
    }
}

fn announce_resume(place: String, number: usize, total: usize, out: &mut Output) {
    let cut = format!("cut at path {number} of {total}; ");
    out.cut(phrase![cut, arg("resume", &place), " for more"]);
    out.next("resume", place);
}

/// The address of what is left of `request`.
fn address_of(request: &Request, unshown: &Unshown) -> String {
    let path = request.path().0.to_str_lossy();
    match unshown.unit {
        // Lines that are numbered from the end make no range.
        _ if unshown.offset < 0 => format!("{path}:{LAST_PREFIX}{}", unshown.offset.unsigned_abs()),
        PagingUnit::Cell => format!("{path}:{CELLS_PREFIX}{}", unshown.spans),
        PagingUnit::Line | PagingUnit::Page => format!("{path}:{}", unshown.spans),
    }
}

impl AddressList {
    /// As it would be if every target were cut far into its file.
    fn at_its_longest(targets: &[ReadTarget]) -> Self {
        let with_range = |target: &ReadTarget| format!("{}:1000000-", target.address.display());
        Self(targets.iter().map(with_range).collect())
    }
}

impl Render for AddressList {
    fn render(&self, text: &mut Text) {
        text.content(self.0.join(" ")).newline();
    }
}

impl FromStr for Resume {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        let (path, offset) = match text.split_once(':') {
            Some((path, offset)) => (path, Some(offset.parse()?)),
            None => (text, None),
        };
        let path = path.parse()?;
        Ok(Self { path, offset })
    }
}
