//! `at head` and `at tail`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;
use encoding_rs::Encoding;

use super::command::Read;
use super::reply::Resume;
use crate::content::text::encoding_for;
use crate::error::{Code, Result};
use crate::output::Output;
use crate::tools::words::bare_number;
use crate::tools::{Context, RARE, Reach, Tool};

// The arguments that the two tools share. A doc comment here would replace their own help.
#[derive(Args, Debug)]
struct EndArgs {
    /// Files; with none, a pipe on stdin
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How many lines
    #[arg(short = 'n', long, value_name = "N", default_value = "10")]
    lines: String,
    /// First line, to go on after a cut
    #[arg(long, value_name = "LINE", help_heading = RARE)]
    offset: Option<i64>,
    /// The path, counted from 1, and the line at which a cut call goes on
    #[arg(long, value_name = "N:LINE", help_heading = RARE)]
    resume: Option<Resume>,
    /// Most lines
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..), help_heading = RARE)]
    limit: Option<u64>,
    /// The bytes exactly, with no header, numbers or default bound
    #[arg(long, help_heading = RARE)]
    raw: bool,
    /// For a file that is not UTF-8 and has no BOM
    #[arg(long, value_name = "LABEL", value_parser = encoding_for, help_heading = RARE)]
    encoding: Option<&'static Encoding>,
}

const FOREIGN_FLAGS: &[(&str, &str)] = &[
    (
        "-c --bytes",
        "only lines are counted; `at read --columns 1-100` shows a part of each",
    ),
    (
        "-f -F --follow",
        "a call always ends; to wait for output, use `at run --background` and `at job wait --until`",
    ),
];

impl EndArgs {
    /// The number of lines, which may be led by `sign`.
    fn count(&self, sign: char) -> Result<u64> {
        let count = self.lines.strip_prefix(sign).unwrap_or(&self.lines).parse();
        count.map_err(|_| Code::Usage.error(format!("'{}' is no number of lines", self.lines)))
    }

    fn into_read(self, cx: &Context) -> Result<Read> {
        let mut paths = self.paths;
        if paths.is_empty() {
            if cx.piped_stdin().is_none() {
                return Err(Code::Usage.error("name a file to read"));
            }
            paths.push("-".into());
        }
        Ok(Read {
            paths,
            offset: self.offset,
            resume: self.resume,
            limit: self.limit,
            raw: self.raw,
            encoding: self.encoding,
            ..Read::default()
        })
    }
}

/// Read the first lines of files
#[derive(Args, Debug)]
pub struct Head {
    #[command(flatten)]
    end: EndArgs,
}

impl Tool for Head {
    const NAME: &'static str = "head";
    const EXAMPLES: &'static str = "at head README.md\nat head -40 src/*.rs";
    const REACH: Reach = Reach::Unlisted;
    const FOREIGN_FLAGS: &[(&str, &str)] = FOREIGN_FLAGS;

    fn rewrite_words(words: Vec<OsString>) -> Result<Vec<OsString>> {
        Ok(bare_number::<Self>(words, "lines"))
    }

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        let count = self.end.count('+')?;
        let mut read = self.end.into_read(cx)?;
        read.head = Some(count);
        read.run(cx, out)
    }
}

/// Read the last lines of files
#[derive(Args, Debug)]
pub struct Tail {
    #[command(flatten)]
    end: EndArgs,
}

impl Tool for Tail {
    const NAME: &'static str = "tail";
    const EXAMPLES: &'static str =
        "at tail build.log\nat tail -50 build.log\nat tail -n +2 data.csv    # from line 2 on";
    const REACH: Reach = Reach::Unlisted;
    const FOREIGN_FLAGS: &[(&str, &str)] = FOREIGN_FLAGS;

    fn rewrite_words(mut words: Vec<OsString>) -> Result<Vec<OsString>> {
        // The old form of `-n +2` is `+2`.
        let first = words.first().and_then(|word| word.to_str());
        let line = first.and_then(|word| word.strip_prefix('+'));
        if line.is_some_and(|line| line.parse::<u64>().is_ok()) {
            words.insert(0, "--lines".into());
        }
        Ok(bare_number::<Self>(words, "lines"))
    }

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        let count = self.end.count('-')?;
        let is_start_line = self.end.lines.starts_with('+');
        let mut read = self.end.into_read(cx)?;
        if is_start_line {
            read.start_line = Some(count);
        } else {
            read.tail = Some(count);
        }
        read.run(cx, out)
    }
}
