//! What a search is after.

use crate::search::pattern::Pattern;
use crate::search::scan::ScanOptions;

/// A pattern, and which of its matches count.
#[derive(Clone, Copy, Debug)]
pub struct Search<'a> {
    pub pattern: &'a Pattern,
    pub scan: ScanOptions,
    pub only: Only<'a>,
    /// The most matching lines in one file.
    pub max_count: Option<u64>,
    /// Binary files are searched in folders too, and not only where they are named.
    pub binaries: bool,
    pub documents: Documents,
    pub uses_index: bool,
}

impl<'a> Search<'a> {
    /// A search for every match in plain text files.
    pub fn new(pattern: &'a Pattern) -> Self {
        Self {
            pattern,
            scan: ScanOptions::default(),
            only: Only::default(),
            max_count: None,
            binaries: false,
            documents: Documents::Never,
            uses_index: true,
        }
    }
}

/// Conditions on a match that take a grammar to test. A file with no grammar has no such match.
#[derive(Clone, Copy, Debug, Default)]
pub struct Only<'a> {
    /// It is in no comment or string.
    pub code: bool,
    /// It is about the name that its line defines.
    pub definitions: bool,
    /// That definition has one of these names, such as `Cart.total`, if there are any.
    pub names: &'a [String],
}

impl Only<'_> {
    pub fn needs_grammar(self) -> bool {
        self.code || self.definitions
    }
}

/// Which PDFs, office files, archives and compressed files are searched as the text that they hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Documents {
    Never,
    Named,
    All,
}
