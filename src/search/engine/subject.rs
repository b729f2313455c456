//! What is known of a searched text, apart from its content.

use std::ffi::OsStr;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::targets::{FilePart, Target};
use crate::content::document::PageStarts;
use crate::content::span::Spans;
use crate::name::Name;
use crate::search::walk::Entry;
use crate::workspace::{is_private_key, is_secret};

/// A file, a text that is packed in one, or stdin.
#[derive(Clone, Copy, Debug)]
pub struct Subject<'a> {
    /// The path to print.
    pub shown: &'a [u8],
    /// The name that tells its language.
    pub name: &'a Path,
    /// The file on the disk; `None` for stdin.
    pub entry: Option<&'a Entry<'a>>,
    /// The caller named it, rather than a folder or an archive that holds it.
    pub is_named: bool,
    /// It comes out of an archive, a compressed file or a document.
    pub is_unpacked: bool,
    pub pages: Option<&'a PageStarts>,
    /// The lines to which the search is confined.
    pub lines: Option<&'a Spans>,
    /// How many lines of a stream went by before the search began.
    pub(super) lines_before: u64,
}

impl<'a> Subject<'a> {
    pub(super) fn of(entry: &'a Entry<'a>, lines: Option<&'a Spans>) -> Self {
        Self {
            shown: entry.shown,
            name: entry.file_name(),
            entry: Some(entry),
            is_named: entry.is_named(),
            lines,
            ..Self::stdin(0)
        }
    }

    pub(super) fn stdin(lines_before: u64) -> Self {
        Self {
            shown: b"-",
            name: Path::new(""),
            entry: None,
            is_named: true,
            is_unpacked: false,
            pages: None,
            lines: None,
            lines_before,
        }
    }

    /// A text that is packed in this file.
    pub(super) fn unpacked(
        self,
        shown: &'a Path,
        name: &'a Path,
        is_member: bool,
        pages: &'a PageStarts,
    ) -> Self {
        Self {
            shown: Name::of(shown).0,
            name,
            is_named: self.is_named && !is_member,
            is_unpacked: true,
            pages: Some(pages),
            ..self
        }
    }

    /// The position of the target under which it was found.
    pub fn target(&self) -> usize {
        self.entry.map_or(0, |entry| entry.start)
    }

    /// The target with which a later search reaches just this text.
    pub fn as_target(&self) -> io::Result<Target> {
        let entry = self.entry.ok_or(io::ErrorKind::Unsupported)?;
        let shown = Path::new(OsStr::from_bytes(self.shown));
        let inside = shown.strip_prefix(OsStr::from_bytes(entry.shown));
        Ok(Target {
            start: (entry.place(), entry.stat()?),
            part: FilePart {
                inside: inside.map(Path::to_owned).unwrap_or_default(),
                lines: self.lines.cloned(),
            },
        })
    }

    /// Whether the text, which begins with `start`, holds credentials.
    pub(super) fn holds_secrets(&self, start: &[u8]) -> bool {
        is_secret(self.name)
            || is_private_key(start)
            || self
                .entry
                .is_some_and(|entry| entry.place().holds_secrets(start))
    }
}
