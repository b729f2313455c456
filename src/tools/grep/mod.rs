//! `at grep`.
//!
//! The flags in [`args`] become a [`request`]. The search engine hands each file to [`collect`] on a
//! worker thread, and the findings arrive in order at [`results`], which pages them.

mod args;
mod builder;
mod collect;
mod hit;
mod request;
mod results;
mod run;
mod scope;

use std::ffi::OsString;

pub use self::args::Grep;
use self::request::GrepRequest;
use super::words::bare_number;
use super::{Context, JsonArgs, Tool};
use crate::error::{Code, Result};
use crate::output::Output;

impl Tool for Grep {
    const NAME: &'static str = "grep";
    const EXAMPLES: &'static str = "\
at grep 'fn \\w+_test' src
at grep -i todo -g '*.py' -C 2
at grep -lF 'parse(' | head
cargo test 2>&1 | at grep FAILED";

    const FOREIGN_FLAGS: &[(&str, &str)] = &[
        (
            "--column --vimgrep -b --byte-offset",
            "--no-heading gives PATH:LINE:TEXT, and -o the matching parts",
        ),
        (
            "-M --max-columns --trim",
            "a long line is already cut to a window round the match",
        ),
        (
            "--max-filesize",
            "choose the files with `at find --size`, or leave some out with --exclude",
        ),
        (
            "--replace",
            "use `at edit PATH --old OLD --new NEW --all`, with --dry-run to look first",
        ),
        (
            "--max --max-results --max-matches --head --head-limit --top",
            "--limit N shows at most N results",
        ),
        (
            "--regex --pattern --query",
            "give the pattern first, or after -e",
        ),
        (
            "--path --dir --directory --in",
            "give the paths after the pattern",
        ),
        (
            "--ext --extension --lang --language",
            "-t TYPE takes a language or an extension",
        ),
        ("--invert --not", "-v shows the lines that do not match"),
        ("--files-only --name-only --list", "-l lists the files"),
        ("--depth", "--max-depth N limits the folders entered"),
        (
            "--no-ignore-vcs --all",
            "--no-ignore includes ignored files",
        ),
        ("--null-data", "-U matches across lines"),
        ("--stats", "-c counts exactly"),
    ];

    fn rewrite_words(words: Vec<OsString>) -> Result<Vec<OsString>> {
        if words.first().is_some_and(|word| word == "--files") {
            return Err(Code::Usage
                .error("grep does not list files")
                .hint("use at glob '**/*', or at find --type f"));
        }
        // To GNU grep `-h` means "no file names", and to ripgrep "help". Alone it can only be the second.
        if words == ["-h"] {
            return Ok(vec!["--help".into()]);
        }
        Ok(bare_number::<Self>(words, "context"))
    }

    fn rewrite_json(arguments: &mut JsonArgs) -> Result<()> {
        let Some(mode) = arguments.take("output_mode") else {
            return Ok(());
        };
        match mode.as_str() {
            Some("content") => Ok(()),
            Some(switch @ ("files_with_matches" | "count")) => arguments.set(switch, true),
            _ => Err(Code::Usage.error("output_mode is content, files_with_matches or count")),
        }
    }

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        run::run(&GrepRequest::new(self, cx)?, cx, out)
    }
}
