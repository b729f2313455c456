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
    pub kind: PassageKind,
    /// The positions of the pattern's alternatives that are its whole name.
    pub named_by: Vec<usize>,
    pub score: f32,
}

/// What a passage has to do with the question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PassageKind {
    /// It defines what was asked for, so its start matters most.
    Definition,
    Mention,
    /// It only imports it, so the lines round the match say nothing.
    Import,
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
    /// The pattern asks for several things, as `a|b` does.
    pub has_alternatives: bool,
    pub files: Vec<RankedFile>,
    pub opened: Vec<OpenedFile>,
}

/// A passage of the file at this position among the opened ones.
#[derive(Clone, Copy)]
pub struct RankedPassage<'a> {
    pub opened: usize,
    pub passage: &'a Passage,
}

impl Ranking {
    /// How many lines match in all the files.
    pub fn matches(&self) -> usize {
        self.files.iter().map(|file| file.matches).sum()
    }

    /// Whether one of the passages is the definition called `name`.
    pub fn has_definition_of(&self, name: &str) -> bool {
        self.opened.iter().any(|opened| {
            let mut symbols = opened.passages.iter().filter_map(|passage| passage.symbol);
            symbols.any(|symbol| opened.file.symbol(symbol).is_named(name))
        })
    }

    /// The passages of all the opened files, best first.
    pub fn passages(&self) -> Vec<RankedPassage<'_>> {
        let mut passages = Vec::new();
        for (opened, file) in self.opened.iter().enumerate() {
            for passage in &file.passages {
                passages.push(RankedPassage { opened, passage });
            }
        }
        passages.sort_by(|first, second| second.passage.score.total_cmp(&first.passage.score));
        passages
    }
}

/// What a match counts for in the definition at `symbol`, or outside any.
pub fn place_weight(file: &LookedFile, symbol: Option<usize>) -> f32 {
    const OUTSIDE_DEFINITIONS: f32 = 0.4;
    let weight = role_weight(file.role_of(symbol));
    if symbol.is_none() && file.is_parsed_code() {
        return OUTSIDE_DEFINITIONS * weight;
    }
    weight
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
