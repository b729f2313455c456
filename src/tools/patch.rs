//! `at patch`, also known as `apply_patch`.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

use clap::Args;
use encoding_rs::Encoding;

use super::changing::Changing;
use super::context::Context;
use super::json::JsonArg;
use super::then::Then;
use super::tool::{Effects, RARE, Tool};
use crate::change::{self, LARGEST_FILE, parse, patch};
use crate::content::text::{encoding_for, narrowed};
use crate::error::{Code, Result};
use crate::output::Output;
use crate::phrase::some_of;

/// Apply a patch to any number of files, all or nothing
///
/// Line numbers and counts need not be right. A hunk that could go to several places is refused.
#[derive(Args, Debug)]
pub struct Patch {
    /// A unified diff, `*** Begin Patch` text, or SEARCH/REPLACE blocks under file names
    ///
    /// Or the file that holds it. Without it, stdin.
    #[arg(value_hint = clap::ValueHint::FilePath, add = JsonArg::aliases(&["input"]))]
    patch: Option<OsString>,
    /// Overwrite a file, add lines that are there already, or write what looks like a mistake
    #[arg(short, long, help_heading = RARE)]
    force: bool,
    /// The files' encoding, such as latin1
    #[arg(long, value_name = "LABEL", value_parser = encoding_for, help_heading = RARE)]
    encoding: Option<&'static Encoding>,
    /// Take N leading folders off the names in a diff
    #[arg(short = 'p', long, value_name = "N", help_heading = RARE)]
    strip: Option<usize>,
    #[command(flatten)]
    changing: Changing,
    #[command(flatten)]
    then: Then,
}

impl Tool for Patch {
    const NAME: &'static str = "patch";
    const EXAMPLES: &'static str = "git diff main | at patch --dry-run
at patch fix.diff
at patch <<'AT_END'
*** Begin Patch
*** Update File: app.py
@@ def total():
-    return 0
+    return 1
*** End Patch
AT_END";
    const EFFECTS: Effects = Effects::WRITES;
    const FOREIGN_FLAGS: &[(&str, &str)] = &[
        ("--check --stat", "use --dry-run"),
        ("-R --reverse", "`at undo` takes back a patch"),
        ("-i --input", "give the patch's file as the one argument"),
    ];

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        let (input, from_stream) = match self.patch.as_deref() {
            Some(text) if is_text(text) => (text.as_bytes().to_vec(), false),
            Some(file) if file != "-" && file != "/dev/stdin" => (read_file(cx, file)?, true),
            _ => (read_stdin(cx)?, true),
        };
        let reading = parse::ParseOptions {
            strip: self.strip,
            from_stream,
            workspace: Some(cx.workspace),
        };
        let sections = parse::parse(&input, &reading)?;
        let omitted = parse::omitted_files(&input);
        let options = change::ChangeOptions {
            force: self.force,
            encoding: self.encoding,
        };
        self.then
            .carry_out(&self.changing, Self::NAME, cx, out, |plan| {
                plan.set_forced(self.force);
                if !omitted.is_empty() {
                    plan.note(omission_notice(&omitted));
                }
                patch::apply(plan, sections, options)
            })
    }
}

/// Whether the argument is the patch itself, and not the name of its file.
fn is_text(argument: &OsStr) -> bool {
    let bytes = argument.as_bytes();
    bytes.is_empty() || bytes.contains(&b'\n') || parse::is_patch(bytes)
}

fn read_file(cx: &Context, path: &OsStr) -> Result<Vec<u8>> {
    let (place, _) = cx
        .workspace
        .existing(path)
        .map_err(|error| error.hint("a patch can also come on stdin"))?;
    let (bytes, _) = place.read(LARGEST_FILE)?;
    let input = narrowed(bytes);
    if !parse::is_patch(&input) {
        // `patch FILE < fix.diff` is how the program of that name is used.
        return Err(parse::no_patch(&input).hint(format!(
            "{place} was read as the patch; for hunks on stdin, use `at edit {place}`"
        )));
    }
    Ok(input)
}

fn read_stdin(cx: &Context) -> Result<Vec<u8>> {
    match cx.read_stdin()? {
        Some(bytes) => Ok(narrowed(bytes)),
        None => Err(Code::Usage.error("no patch was given").hint(
            "give its text, or the file that holds it, or pipe it in as in `git diff | at patch`",
        )),
    }
}

fn omission_notice(omitted: &[String]) -> String {
    let named = some_of(&omitted[..omitted.len().min(3)], omitted.len());
    format!("not added or removed, as the diff lacks their content: {named}; `diff -N` includes it")
}
