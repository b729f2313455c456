//! `at read`, and `at head` and `at tail`, which are two of its selections.

mod cells;
mod cursor;
mod ends;
mod excerpt;
mod outline;
mod pages;
mod picture;
mod request;
mod select;
mod several;
mod structure;
mod text;
mod view;
mod wanted;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;
use encoding_rs::Encoding;

pub use ends::{Head, Tail};
use select::Selection;
use structure::Structure;
use view::View;

use super::{Context, RARE, Tool};
use crate::content::address::Part;
use crate::content::span::{Span, Spans};
use crate::content::text::encoding_for;
use crate::error::{Code, Result};
use crate::output::Output;
use crate::tools::JsonArg;
use crate::tools::JsonArgs;
use crate::workspace::Kind;

/// Read text as numbered lines, PDFs, notebooks, images or folders
#[derive(Args, Debug, Default)]
pub struct Read {
    /// Files, each maybe with a range or a symbol: PATH:10-50, PATH:NAME
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// First line, from 1
    #[arg(long, value_name = "LINE")]
    offset: Option<i64>,
    /// Most lines
    #[arg(long, short_alias = 'n', value_name = "N", value_parser = clap::value_parser!(u64).range(1..), add = JsonArg::aliases(&["max_results", "head_limit"]))]
    limit: Option<u64>,
    /// List definitions or headings with their lines
    #[arg(long, conflicts_with_all = ["symbol", "raw"])]
    outline: bool,
    /// Only this definition or heading: Class.method
    #[arg(long, value_name = "NAME", conflicts_with_all = ["lines", "head", "tail"])]
    symbol: Option<String>,
    #[command(flatten)]
    structure: Structure,
    /// Only these lines: 10-50, 10-, 10-20,90-99
    #[arg(long, value_name = "RANGES", help_heading = RARE, conflicts_with_all = ["head", "tail"])]
    lines: Option<Spans>,
    /// Only the first N lines
    #[arg(long, value_name = "N", help_heading = RARE, conflicts_with = "tail")]
    head: Option<u64>,
    /// Only the last N lines
    #[arg(long, value_name = "N")]
    tail: Option<u64>,
    /// Only these characters of each line
    #[arg(long, value_name = "A-B", help_heading = RARE)]
    columns: Option<Span>,
    /// The bytes exactly, with no header, numbers or default bound
    #[arg(long, help_heading = RARE, conflicts_with = "columns")]
    raw: bool,
    /// For a file that is not UTF-8 and has no BOM
    #[arg(long, value_name = "LABEL", value_parser = encoding_for, help_heading = RARE)]
    encoding: Option<&'static Encoding>,
    /// The path, counted from 1, and the line at which a cut call goes on
    #[arg(long, value_name = "N:LINE", help_heading = RARE)]
    resume: Option<several::Resume>,
    /// Characters to pass over in the first page or cell, to go on after a cut
    #[arg(long, value_name = "N", help_heading = RARE)]
    skip: Option<usize>,
    #[arg(long, hide = true, conflicts_with_all = ["lines", "head", "tail"])]
    start_line: Option<u64>,
    #[arg(long, hide = true, conflicts_with_all = ["lines", "head", "tail"])]
    end_line: Option<u64>,
}

impl Tool for Read {
    const NAME: &'static str = "read";
    const EXAMPLES: &'static str = "\
at read src/main.rs
at read src/main.rs:10-50 README.md
at read src/main.rs:120    # that line, with 20 on either side
at read src/cart.rs --outline
at read src/cart.rs:Cart::total
at read paper.pdf --pages 1,3-5
at read data.csv:2- --raw | sort";

    /// Lines are always numbered, so the `-n` of `cat -n` asks for nothing.
    fn habits(mut words: Vec<OsString>) -> Result<Vec<OsString>> {
        let is_number = |word: &OsString| {
            word.to_str()
                .is_some_and(|word| word.parse::<u64>().is_ok())
        };
        if let Some(index) = words
            .iter()
            .take_while(|word| *word != "--")
            .position(|word| word == "-n")
            && !words.get(index + 1).is_some_and(is_number)
        {
            words.remove(index);
        }
        Ok(words)
    }

    fn json_habits(arguments: &mut JsonArgs) -> Result<()> {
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
        let view = View {
            offset: self.offset,
            limit: self.limit,
            columns: self.columns.map(Span::counted_from_one),
            raw: self.raw,
            skip: self.skip.or(Some(0)),
        };
        if self.raw {
            out.lift_budget();
        } else {
            out.for_reading();
        }

        if self.outline
            && self
                .paths
                .iter()
                .any(|path| cx.workspace.leads_to(path, Kind::Dir))
        {
            outline::show_folders(cx, &self.paths, view, self.encoding, out);
            return Ok(());
        }
        let selection = self.selection()?;
        several::show_all(
            &self.paths,
            self.resume,
            |path| request::Request::open(cx, path, &self, &selection),
            cx,
            view,
            out,
        )
    }
}

impl Read {
    /// Reads `PATH 10-20` and `PATH 10 20` as `PATH:10-20`, unless files have those names.
    fn take_loose_range(&mut self, cx: &Context) {
        let Some((_, words @ ([_] | [_, _]))) = self.paths.split_first() else {
            return;
        };
        let range = words
            .iter()
            .map(|word| word.to_string_lossy())
            .collect::<Vec<_>>()
            .join("-");
        let is_range = Part::parse(&range).is_ok_and(|part| part.spans(0).is_some());
        if is_range && words.iter().all(|word| cx.workspace.probe(word).is_none()) {
            self.paths.truncate(1);
            self.paths[0].as_mut_os_string().push(format!(":{range}"));
        }
    }

    /// The lines wanted of a path that has no range of its own.
    fn selection(&self) -> Result<Selection> {
        let span = Span {
            first: self.start_line.unwrap_or(1).max(1),
            last: self.end_line.unwrap_or(u64::MAX),
        };
        if span.first > span.last {
            return Err(Code::Usage.error(format!("the range {span} ends before it starts")));
        }
        let from_end = self
            .offset
            .filter(|offset| *offset < 0)
            .map(i64::unsigned_abs);
        Ok(match (&self.lines, self.head, self.tail.or(from_end)) {
            (Some(spans), ..) => Selection::Lines(spans.clone()),
            (_, Some(count), _) => Selection::all().head(count),
            (.., Some(count)) => Selection::Last(count),
            _ => Selection::Lines(Spans::one(span)),
        })
    }
}
