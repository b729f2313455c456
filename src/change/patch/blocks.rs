//! SEARCH/REPLACE blocks. A block's markers are as long as its first, so it can hold shorter ones.

use std::path::PathBuf;

use bstr::ByteSlice;

use super::Section;
use super::names::path;
use super::reader::{Reader, is_fence, malformed};
use crate::error::Result;

const SHORTEST_MARKER: usize = 5;

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub old: Vec<u8>,
    pub new: Vec<u8>,
}

/// The length of the run of `sign` that starts `line`, if only `word` follows it.
fn marker(line: &[u8], sign: u8, word: &str) -> Option<usize> {
    let run = line.iter().take_while(|&&byte| byte == sign).count();
    (run >= SHORTEST_MARKER && line[run..].trim_ascii() == word.as_bytes()).then_some(run)
}

pub(super) fn opens(line: &[u8]) -> bool {
    marker(line, b'<', "SEARCH").is_some()
}

/// Groups the blocks by the line above them, which names their file. A block with none continues the last file.
pub(super) fn parse(mut reader: Reader) -> Result<Vec<Section>> {
    let mut sections: Vec<Section> = Vec::new();
    let mut name = None;
    while let Some(line) = reader.peek() {
        if let Some(run) = marker(line, b'<', "SEARCH") {
            let block = block(&mut reader, run)?;
            match sections.last_mut() {
                Some(last) if name.is_none() || name.as_ref() == last.names.first() => {
                    last.blocks.push(block)
                }
                _ => sections.push(Section {
                    names: Vec::from_iter(name.take()),
                    blocks: vec![block],
                    ..Section::default()
                }),
            }
            continue;
        }
        super::require_prose(&reader)?;
        let cut_marker = line.starts_with(b"<")
            && reader.peek_at(1).is_none()
            && line.iter().all(|&byte| byte == b'<');
        if cut_marker
            || line.trim_ascii().starts_with(b"<<<<")
            || line.trim_ascii().starts_with(b">>>>")
        {
            return Err(reader
                .error("a marker outside any block")
                .hint("a block opens with `<<<<<<< SEARCH`, unindented"));
        }
        if !is_fence(line) && !line.trim_ascii().is_empty() {
            name = Some(file_name(line));
        }
        reader.advance();
    }
    Ok(sections)
}

/// A file's name without the Markdown round it, or a label before it.
fn file_name(line: &[u8]) -> PathBuf {
    let line = line.trim_ascii();
    let heading = line.trim_start_with(|c| c == '#').strip_prefix(b" ");
    let is_mark = |c| "`* ".contains(c);
    let name = heading
        .unwrap_or(line)
        .trim_end_with(|c| c == ':')
        .trim_with(is_mark);
    let is_label = |label: &[u8]| {
        ["file", "filename", "path", "new file"]
            .iter()
            .any(|word| label.eq_ignore_ascii_case(word.as_bytes()))
    };
    path(
        name.split_once_str(":")
            .filter(|(label, _)| is_label(label))
            .map_or(name, |(_, name)| name.trim_with(is_mark)),
    )
}

fn block(reader: &mut Reader, run: usize) -> Result<Block> {
    let first = reader.number();
    let longer = format!(
        "to have such a line in the text, make all three markers of the block longer than {run}"
    );
    let (mut block, mut divided) = (Block::default(), false);
    reader.advance();
    while let Some(line) = reader.line() {
        let is = |sign, word| marker(line.body, sign, word) == Some(run);
        if is(b'>', "REPLACE") {
            reader.advance();
            let undivided = || {
                malformed(
                    first,
                    &format!("the block has no `{}` line", "=".repeat(run)),
                )
            };
            return divided.then_some(block).ok_or_else(undivided);
        } else if is(b'<', "SEARCH") {
            return Err(reader
                .error(&format!("the block from line {first} is still open"))
                .hint(longer));
        } else if is(b'=', "") {
            if std::mem::replace(&mut divided, true) {
                return Err(reader.error("a second divider in one block").hint(longer));
            }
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
    let closer = ">".repeat(run);
    Err(reader
        .error(&format!(
            "the input stops inside the block from line {first}"
        ))
        .hint(format!("end it with `{closer} REPLACE`")))
}
