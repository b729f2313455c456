//! What is known of a searched text, apart from its content.

use std::io;
use std::path::Path;

use crate::content::span::Spans;
use crate::search::walk::{Entry, Start};
use crate::workspace::is_secret;

/// A file or stdin.
#[derive(Clone, Copy, Debug)]
pub struct Subject<'a> {
    /// The path to print.
    pub shown: &'a [u8],
    /// The name that tells its language.
    pub name: &'a Path,
    /// `None` for stdin.
    pub entry: Option<&'a Entry<'a>>,
    /// The caller named it, rather than a folder that holds it.
    pub is_named: bool,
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
            lines_before: 0,
        }
    }

    pub(super) fn stdin(lines_before: u64) -> Self {
        Self {
            shown: b"-",
            name: Path::new(""),
            entry: None,
            is_named: true,
            lines: None,
            lines_before,
        }
    }

    /// A start from which a later search reaches just this text.
    pub fn as_start(&self) -> io::Result<Start> {
        let entry = self.entry.ok_or(io::ErrorKind::Unsupported)?;
        Ok((entry.place(), entry.stat()?))
    }

    /// A link counts by its own name and by its target's.
    pub(super) fn has_secret_name(&self) -> bool {
        is_secret(self.name)
            || self
                .entry
                .is_some_and(|entry| is_secret(entry.place().path()))
    }
}
