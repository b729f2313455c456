//! A condition on an entry, which can be asked before all is known about the entry.

use clap::ValueEnum;

use super::bounds::Bounds;
use crate::glob::Glob;
use crate::workspace::Kind;

/// The kinds of entry that can be asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum EntryType {
    #[value(alias = "file")]
    F,
    #[value(aliases = ["dir", "directory", "folder"])]
    D,
    #[value(aliases = ["symlink", "link"])]
    L,
}

impl EntryType {
    pub fn test(self) -> EntryTest {
        EntryTest::Kind(match self {
            Self::F => Kind::File,
            Self::D => Kind::Dir,
            Self::L => Kind::Symlink,
        })
    }
}

/// One of GNU find's tests, or several joined.
pub enum EntryTest {
    Name(Glob),
    /// On the path as GNU find would print it.
    Path(Glob),
    Kind(Kind),
    Size(Bounds),
    Age(Bounds),
    All(Vec<EntryTest>),
    Any(Vec<EntryTest>),
}

/// What is known of an entry. A test of anything else passes, so that asking early only ever rules out.
#[derive(Clone, Copy)]
pub struct EntryFacts<'a> {
    pub name: &'a [u8],
    pub kind: Kind,
    pub path: Option<&'a [u8]>,
    /// In bytes.
    pub size: Option<u64>,
    /// In seconds.
    pub age: Option<u64>,
}

impl<'a> EntryFacts<'a> {
    /// What a folder's listing tells.
    pub fn new(name: &'a [u8], kind: Kind) -> Self {
        Self {
            name,
            kind,
            path: None,
            size: None,
            age: None,
        }
    }
}

impl EntryTest {
    pub fn passes(&self, facts: &EntryFacts) -> bool {
        match self {
            Self::Name(glob) => glob.is_match(facts.name),
            Self::Path(glob) => facts.path.is_none_or(|path| glob.is_match(path)),
            Self::Kind(kind) => facts.kind == *kind,
            Self::Size(bounds) => facts.size.is_none_or(|size| bounds.contains(size)),
            Self::Age(bounds) => facts.age.is_none_or(|age| bounds.contains(age)),
            Self::All(tests) => tests.iter().all(|test| test.passes(facts)),
            Self::Any(tests) => tests.iter().any(|test| test.passes(facts)),
        }
    }

    /// Whether it asks about a size or an age.
    pub fn needs_stat(&self) -> bool {
        self.has_part(|test| matches!(test, Self::Size(_) | Self::Age(_)))
    }

    pub fn needs_path(&self) -> bool {
        self.has_part(|test| matches!(test, Self::Path(_)))
    }

    fn has_part(&self, is_wanted: fn(&Self) -> bool) -> bool {
        match self {
            Self::All(tests) | Self::Any(tests) => {
                tests.iter().any(|test| test.has_part(is_wanted))
            }
            single => is_wanted(single),
        }
    }
}
