//! Ranking by plain words, or by a bug report.
//!
//! Files are ranked by BM25 over the words of their identifiers, comments and paths. The best few are
//! parsed, and their definitions ranked likewise. Each ranking then corrects the other.

use std::collections::HashSet;

use bstr::ByteSlice;

use super::definitions::DefinitionScorer;
use super::open::open_best;
use super::ranking::{OpenedFile, RankedBy, RankedFile, Ranking, role_weight};
use super::word_counts::CountedFile;
use crate::content::ranking::{Bm25, Question};
use crate::search::{Search, Walk};

/// How many files are parsed.
const OPENED_FILES: usize = 18;

/// A report has many words by the way, and its few rare ones tell the place.
const RARITY_POWER: f32 = 1.25;

/// A long file is more often the answer than BM25's usual penalty supposes.
const LENGTH_PENALTY: f32 = 0.55;

/// What a file's name counts for if the question has all of it, where some of it has 1.
const WHOLE_NAME: f32 = 1.75;

/// What a file's score is multiplied by if the question gives its path.
const MENTIONED: f32 = 1.4;

/// What its best definition adds to a file's score, and what each of the next two adds.
const BEST_DEFINITIONS: [f32; 3] = [0.5, 0.15, 0.15];

/// What its file's score adds to that of a definition.
const FILE_WEIGHT: f32 = 1.5;

/// A definition that scores below this share of the best is not worth reading.
const LEAST_SHARE: f32 = 0.45;

/// The names of the file that stands for its folder.
const INDEX_NAMES: [&str; 3] = ["__init__", "index", "mod"];

/// Ranks the `counted` files for `question`, which was made of `text`. `search` must match every line.
pub fn rank(
    text: &str,
    question: &Question,
    counted: Vec<CountedFile>,
    search: Search,
    walk: Walk,
) -> Ranking {
    let mut formula = Bm25::new(
        question,
        counted.iter().map(|file| &file.tally),
        RARITY_POWER,
    );
    formula.length_penalty = LENGTH_PENALTY;

    let mentions = Mentions::of(text);
    let mut scored = Vec::new();
    for file in counted {
        if let Some(ranked) = file.ranked {
            let path = ranked.path.to_str_lossy();
            let words = formula.score(&file.tally) + path_score(&path, question, &formula);
            let mention = if mentions.has(&path) { MENTIONED } else { 1.0 };
            scored.push((words * mention * role_weight(file.role), ranked));
        }
    }
    scored.sort_by(|first, second| second.0.total_cmp(&first.0));
    let (scores, files): (Vec<f32>, Vec<RankedFile>) = scored.into_iter().unzip();

    let scorer = DefinitionScorer::new(question, &formula);
    let opened = open_best(search, walk, &files, OPENED_FILES, &scorer);
    combine(files, scores, opened)
}

/// What the words of a file's name and folders add to those of its text.
fn path_score(path: &str, question: &Question, formula: &Bm25) -> f32 {
    let (folders, stem, _) = parts_of(path);
    let name = question.tally_bytes(stem.as_bytes());
    let wholeness = if name.is_all_known() { WHOLE_NAME } else { 1.0 };
    wholeness * formula.presence(&name)
        + formula.presence(&question.tally_bytes(folders.as_bytes()))
}

/// The folders, the name without its extension, and the extension.
fn parts_of(path: &str) -> (&str, &str, &str) {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    (folders, stem, extension)
}

/// Lets the scores of files and of their definitions correct each other, and sorts the files again.
fn combine(files: Vec<RankedFile>, mut scores: Vec<f32>, mut opened: Vec<OpenedFile>) -> Ranking {
    let best_file = scores
        .first()
        .copied()
        .unwrap_or_default()
        .max(f32::EPSILON);
    for score in &mut scores {
        *score /= best_file;
    }
    let passages = opened.iter().flat_map(|file| &file.passages);
    let best_passage = passages
        .map(|passage| passage.score)
        .fold(f32::EPSILON, f32::max);
    for file in &mut opened {
        file.passages
            .sort_by(|first, second| second.score.total_cmp(&first.score));
        for (passage, weight) in file.passages.iter().zip(BEST_DEFINITIONS) {
            scores[file.rank] += weight * passage.score / best_passage;
        }
        file.passages
            .retain(|passage| passage.score >= LEAST_SHARE * best_passage);
        for passage in &mut file.passages {
            passage.score = passage.score / best_passage + FILE_WEIGHT * scores[file.rank];
        }
    }

    let mut reordered: Vec<(usize, RankedFile)> = files.into_iter().enumerate().collect();
    reordered.sort_by(|first, second| scores[second.0].total_cmp(&scores[first.0]));
    for file in &mut opened {
        file.rank = reordered
            .iter()
            .position(|(old, _)| *old == file.rank)
            .unwrap_or(file.rank);
    }
    Ranking {
        by: RankedBy::Words,
        has_alternatives: false,
        files: reordered.into_iter().map(|(_, file)| file).collect(),
        opened,
    }
}

/// The neighbouring parts of all that looks like a path in a text: `db/models.py`, `db.models`, `db::models`.
struct Mentions<'a>(HashSet<(&'a str, &'a str)>);

impl<'a> Mentions<'a> {
    fn of(text: &'a str) -> Self {
        let is_separator = |c: char| "/\\.:".contains(c);
        let mut pairs = HashSet::new();
        for path in
            text.split(|c: char| !(c.is_alphanumeric() || "_-".contains(c) || is_separator(c)))
        {
            let parts: Vec<&str> = path
                .split(is_separator)
                .filter(|part| !part.is_empty())
                .collect();
            pairs.extend(
                parts
                    .array_windows()
                    .map(|&[first, second]| (first, second)),
            );
        }
        Self(pairs)
    }

    /// Whether the text has the file's name with its extension, or behind its folder's.
    fn has(&self, path: &str) -> bool {
        let (folders, stem, extension) = parts_of(path);
        let mut outward = folders.rsplit('/');
        let folder = outward.next().unwrap_or_default();
        let module = if INDEX_NAMES.contains(&stem) {
            (outward.next().unwrap_or_default(), folder)
        } else {
            (folder, stem)
        };
        self.0.contains(&module) || self.0.contains(&(stem, extension))
    }
}
