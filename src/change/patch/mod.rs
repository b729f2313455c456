//! Patches: three formats parsed into one shape, and that shape applied to a plan.

mod apply;
pub mod blocks;
mod envelope;
mod found;
mod hunk;
mod landmarks;
mod names;
mod placement;
mod reader;
mod unified;

pub use apply::{apply, apply_hunks};
pub use hunk::Hunk;

use std::path::PathBuf;

use bstr::ByteSlice;

use self::blocks::Block;
use self::reader::Reader;
use super::report::some_names;
use crate::error::{Code, Result};

/// What a patch does to one file.
#[derive(Clone, Debug, Default)]
pub struct Section {
    /// What the file may be called, likeliest first: a plain diff does not say which name counts.
    /// Empty for hunks with no header.
    pub names: Vec<PathBuf>,
    pub action: Action,
    pub hunks: Vec<Hunk>,
    pub blocks: Vec<Block>,
    /// The new mode as git writes it, file type included.
    pub mode: Option<u32>,
    /// Under a `diff --git` header, so that git's rules hold.
    pub git: bool,
    /// Git's hash of the old side is that of an empty file.
    pub was_empty: bool,
    /// Its header has hashes or times, so a program wrote it.
    pub generated: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Action {
    #[default]
    Update,
    Add,
    Delete,
    MoveTo(PathBuf),
    CopyTo(PathBuf),
}

type Parser = fn(Reader) -> Result<Vec<Section>>;

/// The parser for the format that `input` opens with, after any prose.
fn parser_for(input: &[u8]) -> Option<Parser> {
    let mut reader = Reader::new(input);
    while reader.peek().is_some() {
        if let Some(parser) = parser_at(&reader) {
            return Some(parser);
        }
        reader.advance();
    }
    None
}

fn parser_at(reader: &Reader) -> Option<Parser> {
    match reader.peek()? {
        line if envelope::opens(line) => Some(envelope::parse),
        line if blocks::opens(line) => Some(blocks::parse),
        _ => unified::opens(reader).then_some(unified::parse),
    }
}

/// Fails if a line that one format's parser is about to pass over opens a change in another.
fn require_prose(reader: &Reader) -> Result<()> {
    let is_mention = |line: &[u8]| {
        line.strip_prefix(b"@@")
            .and_then(<[u8]>::first)
            .is_some_and(u8::is_ascii_alphabetic)
    };
    match parser_at(reader) {
        Some(_) if !reader.peek().is_some_and(is_mention) => Err(reader
            .error("a change in a second format")
            .hint("give all changes in one format, or make two calls")),
        _ => Ok(()),
    }
}

/// The notice for the files that `diff -r` names without their content.
pub fn omissions(input: &[u8]) -> Option<String> {
    let lines = input
        .lines()
        .filter_map(|line| line.strip_prefix(b"Only in ")?.split_once_str(": "));
    let paths: Vec<_> = lines
        .map(|(folder, name)| format!("{}/{}", folder.as_bstr(), name.as_bstr()))
        .collect();
    let named = some_names(paths.iter(), paths.len());
    // In git's output, such a line is part of a commit's message.
    (!paths.is_empty() && !input.contains_str("\ndiff --git ")).then(|| {
        format!(
            "not added or removed, as the diff lacks their content: {named}; `diff -N` includes it"
        )
    })
}

pub fn is_patch(input: &[u8]) -> bool {
    parser_for(input).is_some()
}

/// Like [`parse`] for a pipe or a file, where nothing has taken off the newline that ends a program's diff.
pub fn parse_stream(input: &[u8]) -> Result<Vec<Section>> {
    let sections = parse(input)?;
    let last = sections
        .last()
        .filter(|section| section.generated)
        .and_then(|section| section.hunks.last());
    if let Some(hunk) = last.filter(|hunk| hunk.open_ended) {
        let error = reader::malformed(
            hunk.line + hunk.signs.len(),
            "the input stops inside an added line",
        );
        return Err(error.hint("send the whole patch again; if it is whole, end it with a newline"));
    }
    Ok(sections)
}

pub fn parse(input: &[u8]) -> Result<Vec<Section>> {
    let sections = parser_for(input).map_or(Ok(Vec::new()), |parse| parse(Reader::new(input)))?;
    if sections.is_empty() {
        let problem = match input {
            _ if input.trim_ascii().is_empty() => "the input is empty",
            _ if input.contains_str("\x1b[") => {
                "the input has colour codes; make the diff with --color=never"
            }
            _ if input.contains(&0) => "the input is binary, or UTF-16 without a byte order mark",
            _ => "the input holds no change in a known format",
        };
        let formats = "give a unified diff (diff -u), a `*** Begin Patch` envelope, or `<<<<<<< SEARCH` blocks";
        return Err(Code::InvalidInput.error(problem).hint(formats));
    }
    Ok(sections)
}
