//! Patches: three formats parsed into one shape, and that shape applied to a plan.

mod apply;
pub mod blocks;
mod envelope;
mod hunk;
mod landmarks;
mod names;
mod placement;
mod reader;
mod unified;

pub use apply::{apply, apply_hunks};
pub use hunk::Hunk;

use std::path::PathBuf;

use self::blocks::Block;
use self::reader::Reader;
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
    while let Some(line) = reader.peek() {
        if envelope::opens(line) {
            return Some(envelope::parse);
        } else if blocks::opens(line) {
            return Some(blocks::parse);
        } else if unified::opens(&reader) {
            return Some(unified::parse);
        }
        reader.advance();
    }
    None
}

pub fn is_patch(input: &[u8]) -> bool {
    parser_for(input).is_some()
}

/// Like [`parse`] for a pipe or a file, where nothing has taken off the newline that ends a program's diff.
pub fn parse_stream(input: &[u8]) -> Result<Vec<Section>> {
    let sections = parse(input)?;
    let last = sections.last().filter(|section| section.generated).and_then(|section| section.hunks.last());
    if let Some(hunk) = last.filter(|hunk| hunk.open_ended) {
        let error = reader::malformed(hunk.line + hunk.signs.len(), "the input stops inside an added line");
        return Err(error.hint("send the whole patch again; if it is whole, end it with a newline"));
    }
    Ok(sections)
}

pub fn parse(input: &[u8]) -> Result<Vec<Section>> {
    let sections = parser_for(input).map_or(Ok(Vec::new()), |parse| parse(Reader::new(input)))?;
    if sections.is_empty() {
        let problem = if input.trim_ascii().is_empty() { "the input is empty" } else { "the input holds no change" };
        let formats = "give a unified diff, a `*** Begin Patch` envelope, or `<<<<<<< SEARCH` blocks";
        return Err(Code::InvalidInput.error(problem).hint(formats));
    }
    Ok(sections)
}
