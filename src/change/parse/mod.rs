//! Reading a patch: three formats, parsed into one list of [`Section`]s.
//!
//! One rule keeps a change from being lost on the way: from the first header on, every line that
//! starts with `+` or `-` becomes part of a section, or the patch is refused. [`prose`] holds the
//! two exceptions to it.

mod blocks;
mod envelope;
mod header;
mod hunk;
mod markers;
mod names;
mod prose;
mod reader;
mod section;
mod unified;

use bstr::ByteSlice;

pub use self::hunk::{Hunk, Sign};
use self::markers::PatchFormat;
use self::reader::Reader;
pub use self::reader::malformed;
pub use self::section::{Operation, Section};
use crate::error::{Code, Error, Result};
use crate::workspace::Workspace;

/// What is known about a patch besides its text.
#[derive(Clone, Copy, Default)]
pub struct ParseOptions<'a> {
    /// How many leading folders to take off each name, as `-pN` says. Without it they are guessed.
    pub strip: Option<usize>,
    /// It came from a pipe or a file, so no shell has taken off its last newline.
    pub from_stream: bool,
    /// Where its files are. They tell an indented marker from a context line that looks like one.
    pub workspace: Option<&'a Workspace>,
}

/// Whether `input` holds the start of a patch in any format.
pub fn is_patch(input: &[u8]) -> bool {
    PatchFormat::of(input).is_some()
}

/// What the patch does to each file, in the order given. There is at least one section.
pub fn parse(input: &[u8], options: &ParseOptions) -> Result<Vec<Section>> {
    if input.contains(&b'\r') && !input.contains(&b'\n') {
        return Err(Code::InvalidInput
            .error("the lines of the input end in CR alone")
            .hint("end them with LF or CRLF"));
    }
    let reader = Reader::new(input);
    let sections = match PatchFormat::of(input) {
        None => Vec::new(),
        Some(PatchFormat::Unified) => unified::parse(reader, options.strip)?,
        Some(_) if options.strip.is_some_and(|parts| parts > 0) => {
            return Err(Code::Usage
                .error("-p takes folders off the names in a unified diff, and this is none")
                .hint("leave it out: the names in this format are used as they stand"));
        }
        Some(PatchFormat::Envelope) => envelope::parse(reader, options.workspace)?,
        Some(PatchFormat::Blocks) => blocks::parse(reader)?,
    };
    let Some(last) = sections.last() else {
        return Err(no_patch(input));
    };
    if options.from_stream {
        require_last_newline(last)?;
    }
    Ok(sections)
}

/// A program ends its diff with a newline, so one that stops inside an added line was cut off.
fn require_last_newline(section: &Section) -> Result<()> {
    match section.hunks.last() {
        Some(hunk) if section.generated && hunk.open_ended => Err(malformed(
            hunk.line + hunk.signs.len(),
            "the input stops inside an added line",
        )
        .hint("send the whole patch again; if it is whole, end it with a newline")),
        _ => Ok(()),
    }
}

/// The error for an input that holds no patch.
pub fn no_patch(input: &[u8]) -> Error {
    let problem = if input.trim_ascii().is_empty() {
        "the input is empty"
    } else if input.contains_str("\x1b[") {
        "the input has colour codes; make the diff with --color=never"
    } else if input.contains(&0) {
        "the input is binary, or UTF-16 without a byte order mark"
    } else if input.lines().any(is_indented_header) {
        "the patch is indented; its lines must start at the left edge"
    } else {
        "the input holds no change in a known format"
    };
    Code::InvalidInput.error(problem).hint(
        "give a unified diff (diff -u), a `*** Begin Patch` envelope, or `<<<<<<< SEARCH` blocks",
    )
}

fn is_indented_header(line: &[u8]) -> bool {
    let words = line.trim_ascii_start();
    words.len() < line.len() && (words.starts_with(b"@@ -") || words.starts_with(b"<<<<<<< SEARCH"))
}

/// The files that `diff -r` names without giving their content.
pub fn omitted_files(input: &[u8]) -> Vec<String> {
    // In git's output, such a line is part of a commit's message.
    if input.starts_with(b"diff --git ") || input.contains_str("\ndiff --git ") {
        return Vec::new();
    }
    input
        .lines()
        .filter_map(|line| line.strip_prefix(b"Only in ")?.split_once_str(": "))
        .map(|(folder, name)| format!("{}/{}", folder.as_bstr(), name.as_bstr()))
        .collect()
}
