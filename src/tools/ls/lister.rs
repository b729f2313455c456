//! Turning the entries of a walk into rows.

use std::io;

use super::row::ListingRow;
use crate::search::{Entry, NamePattern, Sink, Visitor};
use crate::tools::listed::{Listed, ListedDetails};
use crate::tools::sorting::Sorting;
use crate::workspace::Kind;

/// Which entries are results, and what is said about each.
pub struct Lister {
    pub pattern: Option<NamePattern>,
    /// Sizes and ages are wanted.
    pub long: bool,
    pub folders_only: bool,
    /// The depth of the deepest results.
    pub depth: usize,
    pub sorting: Sorting,
}

impl Lister {
    /// The rows that a listing shows unless the caller says otherwise.
    pub const PAGE: usize = 200;

    /// The names of a folder's own entries, in path order.
    pub fn plain() -> Self {
        Self {
            pattern: None,
            long: false,
            folders_only: false,
            depth: 1,
            sorting: Sorting::default(),
        }
    }

    fn is_result(&self, entry: &Entry, buffer: &mut Vec<u8>) -> bool {
        if entry.depth > self.depth || (self.folders_only && entry.kind != Kind::Dir) {
            return false;
        }
        let pattern = self.pattern.as_ref();
        pattern.is_none_or(|pattern| pattern.matches(entry.shown, entry.name, buffer))
    }

    fn details(&self, entry: &Entry) -> io::Result<ListedDetails> {
        let mut details = ListedDetails::default();
        if entry.kind == Kind::Symlink {
            details.target = Some(entry.link_target()?);
        }
        if self.long {
            details.meta = Some(entry.stat()?);
        }
        Ok(details)
    }
}

impl Visitor for Lister {
    type Item = ListingRow;
    /// Room for a folded name.
    type Scratch = Vec<u8>;

    fn scratch(&self) -> Vec<u8> {
        Vec::new()
    }

    fn visit(
        &self,
        buffer: &mut Vec<u8>,
        entry: &Entry,
        sink: &mut Sink<ListingRow>,
    ) -> io::Result<()> {
        let is_result = self.is_result(entry, buffer);
        let mut listed = Listed::new(entry);
        if is_result && (self.long || entry.kind == Kind::Symlink) {
            listed.details = Some(self.details(entry)?.into());
        }
        let row = ListingRow {
            listed,
            holds: None,
            shown: 0,
            key: self.sorting.key_of(entry)?,
            depth: entry.depth,
            start: entry.start,
            is_result,
        };
        let _ = sink.emit(row, entry.shown.len());
        Ok(())
    }
}
