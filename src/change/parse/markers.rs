//! The lines that give a patch its structure, and that tell its format.

use bstr::ByteSlice;

use super::reader::Reader;
use crate::error::Result;

/// The formats of a patch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PatchFormat {
    /// A unified diff, plain or git's.
    Unified,
    /// `*** Begin Patch`
    Envelope,
    /// SEARCH/REPLACE blocks.
    Blocks,
}

impl PatchFormat {
    /// The format that `input` opens with, after any prose.
    pub fn of(input: &[u8]) -> Option<Self> {
        let mut reader = Reader::new(input);
        while reader.peek().is_some() {
            // A commit's message may speak of any format.
            if opens_commit(&reader) {
                return Some(Self::Unified);
            }
            if let Some(format) = Self::opened_at(&reader) {
                return Some(format);
            }
            reader.advance();
        }
        None
    }

    /// The format of the change that the next line opens, if it opens one.
    fn opened_at(reader: &Reader) -> Option<Self> {
        let line = reader.peek()?;
        match EnvelopeMarker::of(line) {
            Some(EnvelopeMarker::Begin) => return Some(Self::Envelope),
            Some(marker) if marker.opens_file() && line.starts_with(b"***") => {
                return Some(Self::Envelope);
            }
            _ => {}
        }
        if block_marker(line, b'<', "SEARCH").is_some() {
            Some(Self::Blocks)
        } else if opens_file(reader) || line.starts_with(b"@@") {
            Some(Self::Unified)
        } else {
            None
        }
    }
}

/// Fails if the line that a parser is about to pass over opens a change in another format.
pub(super) fn require_one_format(reader: &Reader) -> Result<()> {
    // Such as Ruby's `@@count`.
    let is_word =
        matches!(reader.peek(), Some([b'@', b'@', next, ..]) if next.is_ascii_alphabetic());
    if is_word || PatchFormat::opened_at(reader).is_none() {
        return Ok(());
    }
    Err(reader
        .error("a change in a second format")
        .hint("give all changes in one format, or make two calls"))
}

/// Whether the next lines are the `---` and `+++` of a unified diff.
pub(super) fn at_file_names(reader: &Reader) -> bool {
    reader.is_at("--- ")
        && reader
            .peek_at(1)
            .is_some_and(|line| line.starts_with(b"+++ "))
}

/// Whether the next lines are those two and then `@@`, which no changed lines are likely to be.
pub(super) fn opens_first_hunk(reader: &Reader) -> bool {
    at_file_names(reader)
        && reader
            .peek_at(2)
            .is_some_and(|line| line.starts_with(b"@@"))
}

/// Whether the next line starts a file's part of a unified diff.
pub(super) fn opens_file(reader: &Reader) -> bool {
    reader.is_at("diff --git ") || at_file_names(reader) || opens_combined_diff(reader)
}

/// Whether the next line belongs to git's diff of a merge against all of its parents.
pub(super) fn opens_combined_diff(reader: &Reader) -> bool {
    let is_hunk = reader.is_at("@@@")
        && reader
            .peek()
            .is_some_and(|line| line.trim_start_with(|c| c == '@').starts_with(b" -"));
    is_hunk || reader.is_at("diff --cc ") || reader.is_at("diff --combined ")
}

/// Whether the next line is all that a diff says of a binary file's change.
pub(super) fn stands_for_binary(reader: &Reader) -> bool {
    /// The start and the end of that line from diff and git, from Mercurial, and from svn.
    const LINES: [(&str, &str); 3] = [
        ("Binary files ", " differ"),
        ("Binary file ", " has changed"),
        ("Cannot display: ", " binary type."),
    ];
    let line = reader.peek().unwrap_or_default();
    LINES
        .iter()
        .any(|(start, end)| line.starts_with_str(start) && line.ends_with_str(end))
}

/// Whether the next line starts a commit in a mailbox or in the output of `git log`.
pub(super) fn opens_commit(reader: &Reader) -> bool {
    /// Git gives every mail the first date, and the archives of mailing lists the second.
    const DATES: [&str; 2] = [" Mon Sep 17 00:00:00 2001", " Thu Jan  1 00:00:00 1970"];
    if reader.is_at("From ") {
        let line = reader.peek().unwrap_or_default();
        return DATES.iter().any(|date| line.ends_with_str(date));
    }
    reader.is_at("commit ")
        && reader
            .peek_at(1)
            .is_some_and(|line| line.starts_with(b"Author:") || line.starts_with(b"Merge:"))
}

/// A `***` line of the Begin Patch format, with the name that follows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum EnvelopeMarker<'a> {
    Begin,
    End,
    Environment,
    Add(&'a [u8]),
    Delete(&'a [u8]),
    Update(&'a [u8]),
    MoveTo(&'a [u8]),
    EndOfFile,
}

impl<'a> EnvelopeMarker<'a> {
    /// The marker that `line` is, however it is indented.
    pub fn of(line: &'a [u8]) -> Option<Self> {
        let words = line.trim_ascii().strip_prefix(b"*** ")?;
        let Some((label, name)) = words.split_once_str(":") else {
            return match words {
                b"Begin Patch" => Some(Self::Begin),
                b"End Patch" => Some(Self::End),
                b"End of File" => Some(Self::EndOfFile),
                _ => None,
            };
        };
        let name = name.trim_ascii();
        match label {
            b"Environment ID" => Some(Self::Environment),
            b"Add File" => Some(Self::Add(name)),
            b"Delete File" => Some(Self::Delete(name)),
            b"Update File" => Some(Self::Update(name)),
            b"Move to" => Some(Self::MoveTo(name)),
            _ => None,
        }
    }

    fn opens_file(self) -> bool {
        matches!(self, Self::Add(_) | Self::Delete(_) | Self::Update(_))
    }
}

/// The length of the run of `sign` that starts a block's marker line, if only `word` follows it.
pub(super) fn block_marker(line: &[u8], sign: u8, word: &str) -> Option<usize> {
    const SHORTEST: usize = 5;
    let length = line.iter().take_while(|&&byte| byte == sign).count();
    if length < SHORTEST || line[length..].trim_ascii() != word.as_bytes() {
        return None;
    }
    Some(length)
}

/// A line that opens or closes a block of code in Markdown.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fence<'a> {
    /// The backticks or tildes.
    run: &'a [u8],
    /// What follows them, such as `diff`.
    label: &'a [u8],
}

impl<'a> Fence<'a> {
    pub fn of(line: &'a [u8]) -> Option<Self> {
        if !line.starts_with(b"```") && !line.starts_with(b"~~~") {
            return None;
        }
        let length = line.iter().take_while(|&&byte| byte == line[0]).count();
        let (run, label) = line.split_at(length);
        Some(Self {
            run,
            label: label.trim_ascii(),
        })
    }

    pub fn closes(self, opening: Self) -> bool {
        self.label.is_empty() && self.run.starts_with(opening.run)
    }

    pub fn announces_patch(self) -> bool {
        matches!(self.label, b"diff" | b"patch")
    }
}
