//! `at head` and `at tail`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;
use encoding_rs::Encoding;

use super::Read;
use super::several::Resume;
use crate::content::text::encoding_for;
use crate::error::{Code, Result};
use crate::output::Output;
use crate::tools::words::bare_number;
use crate::tools::{Context, RARE, Reach, Tool};

#[derive(Args, Debug)]
struct End {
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
    #[arg(long, value_name = "N", help_heading = RARE)]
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

impl End {
    fn count(&self, sign: char) -> Result<u64> {
        let count = self.lines.strip_prefix(sign).unwrap_or(&self.lines).parse();
        count.map_err(|_| Code::Usage.error(format!("'{}' is no number of lines", self.lines)))
    }

    fn into_read(self, cx: &Context) -> Result<Read> {
        let Self {
            mut paths,
            offset,
            resume,
            limit,
            raw,
            encoding,
            ..
        } = self;
        if paths.is_empty() {
            cx.piped_stdin()
                .ok_or_else(|| Code::Usage.error("name a file to read"))?;
            paths.push("-".into());
        }
        Ok(Read {
            paths,
            offset,
            resume,
            limit,
            raw,
            encoding,
            ..Read::default()
        })
    }
}

/// Read the first lines of files
#[derive(Args, Debug)]
pub struct Head {
    #[command(flatten)]
    end: End,
}

impl Tool for Head {
    const NAME: &'static str = "head";
    const EXAMPLES: &'static str = "at head README.md\nat head -40 src/*.rs";
    const REACH: Reach = Reach::Unlisted;
    const FOREIGN_FLAGS: &[(&str, &str)] = FOREIGN_FLAGS;

    fn habits(words: Vec<OsString>) -> Result<Vec<OsString>> {
        Ok(bare_number::<Self>(words, "lines"))
    }

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        Read {
            head: Some(self.end.count('+')?),
            ..self.end.into_read(cx)?
        }
        .run(cx, out)
    }
}

/// Read the last lines of files
#[derive(Args, Debug)]
pub struct Tail {
    #[command(flatten)]
    end: End,
}

impl Tool for Tail {
    const NAME: &'static str = "tail";
    const EXAMPLES: &'static str =
        "at tail build.log\nat tail -50 build.log\nat tail -n +2 data.csv    # from line 2 on";
    const REACH: Reach = Reach::Unlisted;
    const FOREIGN_FLAGS: &[(&str, &str)] = FOREIGN_FLAGS;

    fn habits(mut words: Vec<OsString>) -> Result<Vec<OsString>> {
        let is_start = |word: &str| {
            word.strip_prefix('+')
                .is_some_and(|line| line.parse::<u64>().is_ok())
        };
        if words
            .first()
            .and_then(|word| word.to_str())
            .is_some_and(is_start)
        {
            words.insert(0, "--lines".into());
        }
        Ok(bare_number::<Self>(words, "lines"))
    }

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        let count = Some(self.end.count('-')?);
        let (start_line, tail) = if self.end.lines.starts_with('+') {
            (count, None)
        } else {
            (None, count)
        };
        Read {
            start_line,
            tail,
            ..self.end.into_read(cx)?
        }
        .run(cx, out)
    }
}
