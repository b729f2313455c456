//! The `*** Begin Patch` format.

use std::cell::LazyCell;

use bstr::ByteSlice;

use super::hunk::Hunk;
use super::markers::EnvelopeMarker;
use super::names::path;
use super::prose::Prose;
use super::reader::{Reader, malformed};
use super::section::{Action, Section};
use crate::error::Result;
use crate::workspace::Workspace;

/// The largest file that is looked into for lines that look like markers.
const LARGEST_CONSULTED: u64 = 16 << 20;

pub(super) fn parse(mut reader: Reader, workspace: Option<&Workspace>) -> Result<Vec<Section>> {
    let mut sections = Vec::new();
    let mut prose = Prose::default();
    let mut inside = false;
    while let Some(line) = reader.peek() {
        let file = match EnvelopeMarker::of(line) {
            Some(EnvelopeMarker::Add(name)) => Some((name, Action::Add)),
            Some(EnvelopeMarker::Delete(name)) => Some((name, Action::Delete)),
            Some(EnvelopeMarker::Update(name)) => Some((name, Action::Update)),
            _ => None,
        };
        if let Some((name, action)) = file {
            sections.push(section(&mut reader, name, action, workspace)?);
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
    mut action: Action,
    workspace: Option<&Workspace>,
) -> Result<Section> {
    let header_line = reader.number();
    if name.is_empty() {
        return Err(malformed(header_line, "the file has no name"));
    }
    reader.advance();
    if action == Action::Update
        && let Some(EnvelopeMarker::MoveTo(to)) = marker_at(reader)
    {
        action = Action::MoveTo(path(to));
        reader.advance();
    }

    let is_new_file = action == Action::Add;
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
    if action == Action::Update && hunks.is_empty() && marker_at(reader).is_some() {
        return Err(malformed(header_line, "the update has no hunk"));
    }
    Ok(Section {
        names: vec![path(name)],
        action,
        hunks,
        ..Section::default()
    })
}

fn marker_at<'a>(reader: &Reader<'a>) -> Option<EnvelopeMarker<'a>> {
    EnvelopeMarker::of(reader.peek()?)
}

fn content_of(name: &[u8], workspace: Option<&Workspace>) -> Option<Vec<u8>> {
    let (place, _) = workspace?.probe(path(name))?;
    let (content, _) = place.read(LARGEST_CONSULTED).ok()?;
    Some(content)
}
