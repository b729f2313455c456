//! The `*** Begin Patch` format.

use std::cell::LazyCell;

use bstr::ByteSlice;

use super::hunk::Hunk;
use super::markers::{self, EnvelopeMarker};
use super::names::path;
use super::prose::ProseSkipper;
use super::reader::{Reader, malformed};
use super::section::{Operation, Section};
use crate::error::{Error, Result};
use crate::workspace::Workspace;

/// The largest file that is looked into for lines that look like markers.
const LARGEST_CONSULTED: u64 = 16 << 20;

pub(super) fn parse(mut reader: Reader, workspace: Option<&Workspace>) -> Result<Vec<Section>> {
    let mut sections = Vec::new();
    let mut prose = ProseSkipper::default();
    let mut inside = false;
    while let Some(line) = reader.peek() {
        let file = match EnvelopeMarker::of(line) {
            Some(EnvelopeMarker::Add(name)) => Some((name, Operation::Add)),
            Some(EnvelopeMarker::Delete(name)) => Some((name, Operation::Delete)),
            Some(EnvelopeMarker::Update(name)) => Some((name, Operation::Update)),
            _ => None,
        };
        if let Some((name, operation)) = file {
            sections.push(section(&mut reader, name, operation, workspace)?);
            inside = true;
            continue;
        }
        match EnvelopeMarker::of(line) {
            Some(EnvelopeMarker::Begin) if !inside => {
                inside = true;
                reader.advance();
            }
            Some(EnvelopeMarker::End) => {
                inside = false;
                reader.advance();
                prose.change_ended(&reader, false);
            }
            _ if !inside => prose.skip(&mut reader)?,
            Some(EnvelopeMarker::Environment) => reader.advance(),
            _ if line.trim_ascii().is_empty() => reader.advance(),
            _ if markers::opens_file(&reader) => return Err(diff_header(&reader)),
            _ => {
                let expected = "each line starts with a space, `-`, `+`, `@@` or `*** `; in an added file, with `+`";
                return Err(reader.error("unexpected line").hint(expected));
            }
        }
    }
    if inside {
        return Err(reader
            .error("the patch stops before `*** End Patch`")
            .hint("send the whole patch again"));
    }
    prose.finish()?;
    Ok(sections)
}

/// Reads one file's header, which is the next line, and its hunks.
fn section(
    reader: &mut Reader,
    name: &[u8],
    mut operation: Operation,
    workspace: Option<&Workspace>,
) -> Result<Section> {
    let header_line = reader.number();
    if name.is_empty() {
        return Err(malformed(header_line, "the file has no name"));
    }
    reader.advance();
    if operation == Operation::Update
        && let Some(EnvelopeMarker::MoveTo(to)) = marker_at(reader)
    {
        operation = Operation::MoveTo(path(to));
        reader.advance();
    }

    let is_new_file = operation == Operation::Add;
    let content = LazyCell::new(|| content_of(name, workspace).unwrap_or_default());
    let ends_hunk = |reader: &Reader| {
        let line = reader.peek().unwrap_or_default();
        if is_new_file {
            return line.starts_with(b" ") || line.starts_with(b"-");
        }
        // An indented marker is context if the file has such a line, as a page about patches does.
        EnvelopeMarker::of(line).is_some()
            && !content
                .lines()
                .any(|own| line.strip_prefix(b" ") == Some(own))
    };
    let mut hunks = Vec::new();
    loop {
        if markers::opens_first_hunk(reader) {
            return Err(diff_header(reader));
        }
        let start = reader.number();
        let mut hunk = Hunk::open(reader);
        hunk.in_envelope = true;
        hunk.read_until(reader, ends_hunk);
        reader.skip_empty_lines();
        if marker_at(reader) == Some(EnvelopeMarker::EndOfFile) {
            hunk.at_end = true;
            reader.advance();
        }
        if !hunk.signs.is_empty() {
            hunks.push(hunk);
        }
        if reader.number() == start {
            break;
        }
    }
    if operation == Operation::Update && hunks.is_empty() && marker_at(reader).is_some() {
        return Err(malformed(header_line, "the update has no hunk"));
    }
    Ok(Section {
        names: vec![path(name)],
        operation,
        hunks,
        ..Section::default()
    })
}

/// The error for the header of a unified diff, at the next line.
fn diff_header(reader: &Reader) -> Error {
    reader
        .error("a unified diff's header after `*** Begin Patch`")
        .hint("name each file by `*** Update File: PATH` alone, or leave out all `***` lines")
}

fn marker_at<'a>(reader: &Reader<'a>) -> Option<EnvelopeMarker<'a>> {
    EnvelopeMarker::of(reader.peek()?)
}

/// What the file called `name` holds, if it can be read.
fn content_of(name: &[u8], workspace: Option<&Workspace>) -> Option<Vec<u8>> {
    let (place, _) = workspace?.probe(path(name))?;
    let (content, _) = place.read(LARGEST_CONSULTED).ok()?;
    Some(content)
}
