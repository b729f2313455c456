//! What both ways of ranking produce: files in order, and the passages of the best few.

use super::file::LookedFile;
use crate::search::{FileRole, Target};

/// A file that has something of what was asked for.
pub struct RankedFile {
    pub path: Box<[u8]>,
    /// `None` for a secret or binary file, which is listed and never shown.
    pub target: Option<Target>,
    pub is_secret: bool,
    /// Its matching lines; 0 in a ranking by words.
    pub matches: usize,
}

/// A definition, or some lines outside any, that could be shown.
#[derive(Clone, Debug)]
pub struct Passage {
    /// The definition's position in its file's outline.
    pub symbol: Option<usize>,
    /// The lines that must be shown if not all can be, the best first. Never empty.
    pub focus: Vec<usize>,
    /// It is the definition of what was asked for, so its start matters most.
    pub is_definition: bool,
    pub score: f32,
}

/// A file that was opened, with its passages.
pub struct OpenedFile {
    /// Its position among the ranked files.
    pub rank: usize,
    pub file: LookedFile,
    pub passages: Vec<Passage>,
}

/// What was ranked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RankedBy {
    Pattern,
    Words,
}

/// The outcome of a search, best first.
pub struct Ranking {
    pub by: RankedBy,
    pub files: Vec<RankedFile>,
    pub opened: Vec<OpenedFile>,
}

/// What a match counts for in a file of this role.
pub fn role_weight(role: FileRole) -> f32 {
    match role {
        FileRole::Source => 1.0,
        FileRole::Test | FileRole::Other => 0.3,
        FileRole::Docs => 0.15,
        FileRole::Generated => 0.03,
    }
}
