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
    pub fn condition(self) -> Condition {
        Condition::Kind(match self {
            Self::F => Kind::File,
            Self::D => Kind::Dir,
            Self::L => Kind::Symlink,
        })
    }
}

/// One of GNU find's tests, or several joined.
pub enum Condition {
    Name(Glob),
    /// On the path as GNU find would print it.
    Path(Glob),
    Kind(Kind),
    Size(Bounds),
    Age(Bounds),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

/// What is known of an entry so far.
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

impl Condition {
    /// Holds for every entry.
    pub const TRUE: Self = Self::All(Vec::new());

    /// Whether the entry passes, or still could once all is known about it.
    pub fn may_hold(&self, facts: &EntryFacts) -> bool {
        self.holds(facts) != Some(false)
    }

    /// `None` if that depends on a fact that is not known.
    fn holds(&self, facts: &EntryFacts) -> Option<bool> {
        match self {
            Self::Name(glob) => Some(glob.is_match(facts.name)),
            Self::Path(glob) => Some(glob.is_match(facts.path?)),
            Self::Kind(kind) => Some(facts.kind == *kind),
            Self::Size(bounds) => Some(bounds.contains(facts.size?)),
            Self::Age(bounds) => Some(bounds.contains(facts.age?)),
            Self::Not(inner) => Some(!inner.holds(facts)?),
            Self::All(parts) => Some(!any_gives(false, parts, facts)?),
            Self::Any(parts) => any_gives(true, parts, facts),
        }
    }

    /// Whether it asks about a size or an age.
    pub fn needs_stat(&self) -> bool {
        self.has_part(|part| matches!(part, Self::Size(_) | Self::Age(_)))
    }

    pub fn needs_path(&self) -> bool {
        self.has_part(|part| matches!(part, Self::Path(_)))
    }

    fn has_part(&self, is_wanted: fn(&Self) -> bool) -> bool {
        match self {
            Self::Not(inner) => inner.has_part(is_wanted),
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().any(|part| part.has_part(is_wanted))
            }
            single => is_wanted(single),
        }
    }
}

/// Whether any of `parts` gives the answer `wanted`; `None` if that is not known yet.
fn any_gives(wanted: bool, parts: &[Condition], facts: &EntryFacts) -> Option<bool> {
    let mut found = Some(false);
    for part in parts {
        match part.holds(facts) {
            Some(answer) if answer == wanted => return Some(true),
            Some(_) => {}
            None => found = None,
        }
    }
    found
}
