//! The arguments of `at read`.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use encoding_rs::Encoding;

use super::folder_outline;
use super::options::ReadOptions;
use super::reply::{self, Resume};
use super::select::LineSelection;
use super::structure::Structure;
use super::target::{self, ReadTarget};
use super::view::View;
use crate::content::address::Part;
use crate::content::span::{Span, Spans};
use crate::content::text::encoding_for;
use crate::error::{Code, Result};
use crate::output::Output;
use crate::tools::{Context, JsonArg, JsonArgs, RARE, Tool};
use crate::workspace::Kind;

/// The arguments that an outline has no use for.
const NOT_WITH_OUTLINE: [&str; 7] = [
    "symbol", "raw", "columns", "pages", "cells", "base64", "skip",
];

/// Read text as numbered lines, PDFs, notebooks, images or folders
#[derive(Args, Debug, Default)]
pub struct Read {
    /// Files, each maybe with a range or a symbol: PATH:10-50, PATH:NAME
    ///
    /// NAME is a definition, a heading, a test or a key. DIR:NAME and :NAME find it wherever it is.
    #[arg(required = true, value_name = "PATH")]
    pub(super) paths: Vec<PathBuf>,
    /// First line, from 1
    #[arg(long, value_name = "LINE")]
    pub(super) offset: Option<i64>,
    /// Most lines
    #[arg(
        long,
        short_alias = 'n',
        value_name = "N",
        value_parser = clap::value_parser!(u64).range(1..),
        add = JsonArg::aliases(&["max_results", "head_limit"]),
    )]
    pub(super) limit: Option<u64>,
    /// List definitions or headings with their lines
    #[arg(long, conflicts_with_all = NOT_WITH_OUTLINE)]
    pub(super) outline: bool,
    /// Only this definition or heading: Class.method
    #[arg(long, value_name = "NAME", conflicts_with_all = ["lines", "head", "tail"])]
    pub(super) symbol: Option<String>,
    #[command(flatten)]
    pub(super) structure: Structure,
    /// An outline of only this many levels
    #[arg(long, value_name = "N", help_heading = RARE, conflicts_with_all = NOT_WITH_OUTLINE)]
    pub(super) depth: Option<NonZeroUsize>,
    /// Only these lines: 10-50, 10-, 10-20,90-99
    #[arg(long, value_name = "RANGES", help_heading = RARE, conflicts_with_all = ["head", "tail"])]
    pub(super) lines: Option<Spans>,
    /// Only the first N lines
    #[arg(long, value_name = "N", help_heading = RARE, conflicts_with = "tail")]
    pub(super) head: Option<u64>,
    /// Only the last N lines
    #[arg(long, value_name = "N")]
    pub(super) tail: Option<u64>,
    /// Only these characters of each line
    #[arg(long, value_name = "A-B", help_heading = RARE)]
    pub(super) columns: Option<Span>,
    /// The bytes exactly, with no header, numbers or default bound
    #[arg(long, help_heading = RARE, conflicts_with = "columns")]
    pub(super) raw: bool,
    /// For a file that is not UTF-8 and has no BOM
    #[arg(long, value_name = "LABEL", value_parser = encoding_for, help_heading = RARE)]
    pub(super) encoding: Option<&'static Encoding>,
    /// The path, counted from 1, and the line at which a cut call goes on
    #[arg(long, value_name = "N:LINE", help_heading = RARE)]
    pub(super) resume: Option<Resume>,
    /// Characters to pass over in the first page or cell, to go on after a cut
    #[arg(long, value_name = "N", help_heading = RARE)]
    pub(super) skip: Option<usize>,
    #[arg(long, hide = true, conflicts_with_all = ["lines", "head", "tail"])]
    pub(super) start_line: Option<u64>,
    #[arg(long, hide = true, conflicts_with_all = ["lines", "head", "tail"])]
    pub(super) end_line: Option<u64>,
}

impl Tool for Read {
    const NAME: &'static str = "read";
    const EXAMPLES: &'static str = "\
at read src/main.rs
at read src/main.rs:10-50 README.md
at read src/main.rs:120    # that line, with 20 on either side
at read src --outline
at read src/cart.rs:Cart::total
at read Cart.total    # wherever it is defined
at read package.json:scripts.test
at read paper.pdf --pages 1,3-5
at read data.csv:2- --raw | sort";

    /// Lines are always numbered, so the `-n` of `cat -n` asks for nothing.
    fn rewrite_words(mut words: Vec<OsString>) -> Result<Vec<OsString>> {
        let is_number = |word: &OsString| word.to_string_lossy().parse::<u64>().is_ok();
        let mut flags = words.iter().take_while(|word| *word != "--");
        if let Some(index) = flags.position(|word| word == "-n")
            && !words.get(index + 1).is_some_and(is_number)
        {
            words.remove(index);
        }
        Ok(words)
    }

    fn rewrite_json(arguments: &mut JsonArgs) -> Result<()> {
        if let Some(range) = arguments.take("view_range") {
            let Some([first, last]) = range.as_array().map(Vec::as_slice) else {
                return Err(Code::Usage.error("view_range is [first line, last line]"));
            };
            arguments.set("start_line", first.clone())?;
            arguments.set("end_line", last.clone())?;
        }
        // Other tools mean the last line by it.
        if arguments.0.get("end_line").is_some_and(|line| line == -1) {
            arguments.take("end_line");
        }
        Ok(())
    }

    fn run(mut self, cx: &Context, out: &mut Output) -> Result<()> {
        self.take_loose_range(cx);
        let options = self.options()?;
        if self.raw {
            out.lift_budget();
        } else {
            out.for_reading();
        }
        let is_folder = |path| cx.workspace.leads_to(path, Kind::Dir);
        if options.outline_depth.is_some() && self.paths.iter().any(is_folder) {
            folder_outline::show(cx, &self.paths, &options, out);
            return Ok(());
        }
        let mut targets = Vec::new();
        for path in &self.paths {
            targets.extend(target::find(cx, path, &options, out));
        }
        let chooses_part = self.lines.is_some()
            || self.start_line.or(self.end_line).is_some()
            || options.symbol.is_some();
        if chooses_part && targets.iter().all(ReadTarget::has_own_part) {
            out.note("what follows a path's colon comes first, so the call's own lines or symbol are not used");
        }
        reply::show_all(cx, &targets, self.resume, &options, out)
    }
}

impl Read {
    /// Reads `PATH 10-20` and `PATH 10 20` as `PATH:10-20`, unless files have those names.
    fn take_loose_range(&mut self, cx: &Context) {
        let [_, words @ ..] = &self.paths[..] else {
            return;
        };
        let range = match words {
            [range] => range.display().to_string(),
            [first, last] => format!("{}-{}", first.display(), last.display()),
            _ => return,
        };
        let is_range = Part::parse(&range).is_ok_and(|part| part.spans(0).is_some());
        if is_range && words.iter().all(|word| cx.workspace.probe(word).is_none()) {
            self.paths.truncate(1);
            self.paths[0].as_mut_os_string().push(format!(":{range}"));
        }
    }

    fn options(&self) -> Result<ReadOptions> {
        let outline_depth = match self.depth {
            Some(depth) => Some(depth.get()),
            None if self.outline => Some(usize::MAX),
            None => None,
        };
        Ok(ReadOptions {
            selection: self.selection()?,
            head: self.head,
            tail: self.tail,
            symbol: self.symbol.clone().filter(|name| !name.is_empty()),
            outline_depth,
            structure: self.structure.clone(),
            encoding: self.encoding,
            view: View {
                offset: self.offset,
                limit: self.limit,
                columns: self.columns.map(Span::counted_from_one),
                raw: self.raw,
                skip: self.skip.unwrap_or(0),
                may_split: true,
            },
        })
    }

    fn selection(&self) -> Result<LineSelection> {
        if let Some(spans) = &self.lines {
            return Ok(LineSelection::Lines(spans.clone()));
        }
        if let Some(count) = self.head {
            return Ok(LineSelection::all().head(count));
        }
        let from_end = self.offset.filter(|offset| *offset < 0);
        if let Some(count) = self.tail.or(from_end.map(i64::unsigned_abs)) {
            return Ok(LineSelection::Last(count));
        }
        let span = Span {
            first: self.start_line.unwrap_or(1).max(1),
            last: self.end_line.unwrap_or(u64::MAX),
        };
        if span.first > span.last {
            return Err(Code::Usage.error(format!("the range {span} ends before it starts")));
        }
        Ok(LineSelection::Lines(Spans::one(span)))
    }
}
