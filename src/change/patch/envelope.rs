//! The `*** Begin Patch` format.

use super::names::path;
use super::reader::{Reader, malformed};
use super::{Action, Hunk, Section};
use crate::error::Result;

const BEGIN: &[u8] = b"*** Begin Patch";
const END: &[u8] = b"*** End Patch";
const HEADERS: [(&str, Action); 3] = [
    ("*** Add File:", Action::Add),
    ("*** Delete File:", Action::Delete),
    ("*** Update File:", Action::Update),
];

pub fn opens(line: &[u8]) -> bool {
    line.trim_ascii() == BEGIN
        || HEADERS
            .iter()
            .any(|(header, _)| line.starts_with(header.as_bytes()))
}

pub fn parse(mut reader: Reader) -> Result<Vec<Section>> {
    let mut sections = Vec::new();
    let mut inside = false;
    while let Some(line) = reader.peek() {
        let number = reader.number();
        if let Some((name, action)) = HEADERS
            .iter()
            .find_map(|(header, action)| Some((reader.take(header)?, action)))
        {
            if name.trim_ascii().is_empty() {
                return Err(malformed(number, "the file has no name"));
            }
            sections.push(section(&mut reader, name, action.clone())?);
            inside = true;
            continue;
        }
        match line.trim_ascii() {
            BEGIN if !inside => inside = true,
            END => inside = false,
            [] => {}
            _ if inside => {
                let expected = "each line starts with a space, `-`, `+`, `@@` or `*** `; in an added file, with `+`";
                return Err(reader.error("unexpected line").hint(expected));
            }
            _ => super::require_prose(&reader)?,
        }
        reader.advance();
    }
    if inside {
        return Err(reader
            .error("the patch stops before `*** End Patch`")
            .hint("send the whole patch again"));
    }
    Ok(sections)
}

fn section(reader: &mut Reader, name: &[u8], action: Action) -> Result<Section> {
    let header = reader.number() - 1;
    let mut section = Section {
        names: vec![path(name.trim_ascii())],
        action,
        ..Section::default()
    };
    if section.action == Action::Update
        && let Some(to) = reader.take("*** Move to:")
    {
        section.action = Action::MoveTo(path(to.trim_ascii()));
    }
    let adding = section.action == Action::Add;
    let ends = |reader: &Reader| {
        // An indented terminator is context, unless nothing follows it.
        let closes = |line: &[u8]| {
            line.trim_ascii() == END && reader.peek_at(1).is_none_or(<[u8]>::is_empty)
        };
        reader
            .peek()
            .is_some_and(|line| closes(line) || adding && matches!(line.first(), Some(b' ' | b'-')))
    };
    while reader
        .peek()
        .is_some_and(|line| line.starts_with(b"@@") || Hunk::can_hold(line))
        && !ends(reader)
    {
        let (mut hunk, _) = Hunk::open(reader);
        hunk.read_until(reader, ends);
        hunk.at_end = reader.take("*** End of File").is_some();
        if !hunk.signs.is_empty() {
            section.hunks.push(hunk);
        }
    }
    let finished = reader.peek().is_some_and(|line| line.starts_with(b"*** "));
    if section.action == Action::Update && section.hunks.is_empty() && finished {
        return Err(malformed(header, "the update has no hunk"));
    }
    Ok(section)
}
