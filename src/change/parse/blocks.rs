//! SEARCH/REPLACE blocks. A block's markers are as long as its first, so it can hold shorter ones.

use std::path::PathBuf;

use bstr::ByteSlice;

use super::markers::{Fence, block_marker, require_one_format};
use super::names::path;
use super::reader::{Reader, malformed};
use super::section::{ReplaceBlock, Section};
use crate::error::Result;

/// Groups the blocks by the line above them, which names their file.
///
/// A block with no such line continues the last file.
pub(super) fn parse(mut reader: Reader) -> Result<Vec<Section>> {
    let mut sections: Vec<Section> = Vec::new();
    let mut name = None;
    while let Some(line) = reader.peek() {
        let Some(length) = block_marker(line, b'<', "SEARCH") else {
            require_one_format(&reader)?;
            require_no_marker(&reader)?;
            if Fence::of(line).is_none() && !line.trim_ascii().is_empty() {
                name = Some(file_name(line));
            }
            reader.advance();
            continue;
        };
        let block = read_block(&mut reader, length)?;
        match sections.last_mut() {
            Some(last) if name.is_none() || name.as_ref() == last.names.first() => {
                last.blocks.push(block);
            }
            _ => sections.push(Section {
                names: Vec::from_iter(name.take()),
                blocks: vec![block],
                ..Section::default()
            }),
        }
    }
    Ok(sections)
}

/// Fails if the next line, which is outside every block, is a damaged marker or the start of one.
fn require_no_marker(reader: &Reader) -> Result<()> {
    let line = reader.peek().unwrap_or_default();
    let is_cut_marker = line.starts_with(b"<")
        && line.find_not_byteset("<").is_none()
        && reader.peek_at(1).is_none();
    let bare = line.trim_ascii();
    if is_cut_marker || bare.starts_with(b"<<<<") || bare.starts_with(b">>>>") {
        return Err(reader
            .error("a marker outside any block")
            .hint("a block opens with `<<<<<<< SEARCH`, unindented"));
    }
    Ok(())
}

/// A file's name without the Markdown round it, or a label before it.
fn file_name(line: &[u8]) -> PathBuf {
    const LABELS: [&str; 4] = ["file", "filename", "path", "new file"];
    let is_markup = |c| "`* ".contains(c);
    let line = line.trim_ascii();
    let heading = line.trim_start_with(|c| c == '#').strip_prefix(b" ");
    let name = heading.unwrap_or(line);
    let name = name.trim_end_with(|c| c == ':').trim_with(is_markup);
    if let Some((label, rest)) = name.split_once_str(":")
        && LABELS
            .iter()
            .any(|known| label.eq_ignore_ascii_case(known.as_bytes()))
    {
        return path(rest.trim_with(is_markup));
    }
    path(name)
}

/// Reads the block that the next line opens with a marker of `length` signs.
fn read_block(reader: &mut Reader, length: usize) -> Result<ReplaceBlock> {
    let first_line = reader.number();
    let longer_markers = format!(
        "to have such a line in the text, make all three markers of the block longer than {length}"
    );
    let mut block = ReplaceBlock::default();
    let mut divided = false;
    reader.advance();
    while let Some(line) = reader.line() {
        let is_marker = |sign, word| block_marker(line.body, sign, word) == Some(length);
        if is_marker(b'>', "REPLACE") {
            if !divided {
                let problem = format!("the block has no `{}` line", "=".repeat(length));
                return Err(malformed(first_line, &problem));
            }
            reader.advance();
            return Ok(block);
        }
        if is_marker(b'<', "SEARCH") {
            let problem = format!("the block from line {first_line} is still open");
            return Err(reader.error(&problem).hint(longer_markers));
        }
        if is_marker(b'=', "") {
            if divided {
                return Err(reader
                    .error("a second divider in one block")
                    .hint(longer_markers));
            }
            divided = true;
        } else {
            let side = if divided {
                &mut block.new
            } else {
                &mut block.old
            };
            side.extend_from_slice(line.body);
            side.extend_from_slice(line.ending);
        }
        reader.advance();
    }
    let problem = format!("the input stops inside the block from line {first_line}");
    Err(reader
        .error(&problem)
        .hint(format!("end it with `{} REPLACE`", ">".repeat(length))))
}
