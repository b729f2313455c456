//! Ranking by a pattern.
//!
//! Each alternative of the pattern has one vote, which its matches share by their weights. So a rare
//! alternative counts for more than a common one, and a name's definition for more than its uses.
//! Files are ranked by the look of their lines alone, and only the best few are parsed.

use std::io;
use std::ops::ControlFlow::Continue;

use super::evidence::{DEFINITION, Evidence, first_matches, score};
use super::file::MOST_HITS;
use super::groups::MatchGrouper;
use super::open::open_best;
use super::ranking::{RankedBy, RankedFile, Ranking, role_weight};
use crate::search::{
    Collector, Declaration, DeclarationStyle, Emit, FileRole, Matcher, Search, SearchOutcome,
    SearchedFile, Targets, Walk,
};

/// How many files are parsed.
const OPENED_FILES: usize = 8;

/// What is left of a vote from one alternative to the next. People name first what they want most.
const LATER_ALTERNATIVE: f32 = 0.8;

/// Searches `targets`, and with `finds_passages` opens the best files too.
pub fn rank(
    search: Search,
    walk: Walk,
    targets: &Targets,
    finds_passages: bool,
) -> (Ranking, SearchOutcome) {
    let alternatives = &search.pattern.alternatives();
    let mut weighed = Vec::new();
    let outcome = search.run(walk, targets, &FileWeigher { alternatives }, |file| {
        weighed.push(file);
        Continue(())
    });

    let votes = &votes_per_weight(&weighed, alternatives.len());
    let mut scored = Vec::new();
    for file in weighed {
        let matches = score(votes, &file.evidence, Evidence::weight_of_file);
        scored.push((role_weight(file.role) * matches, file.ranked));
    }
    scored.sort_by(|first, second| second.0.total_cmp(&first.0));
    let files: Vec<RankedFile> = scored.into_iter().map(|(_, file)| file).collect();

    let grouper = MatchGrouper {
        alternatives,
        votes,
    };
    let most = if finds_passages { OPENED_FILES } else { 0 };
    let ranking = Ranking {
        by: RankedBy::Pattern,
        has_alternatives: alternatives.len() > 1,
        opened: open_best(search, walk, &files, most, &grouper),
        files,
    };
    (ranking, outcome)
}

/// What a weight of 1 is worth, for each of the `alternatives`.
fn votes_per_weight(files: &[WeighedFile], alternatives: usize) -> Vec<f32> {
    let mut votes = Vec::new();
    let mut vote = 1.0;
    for position in 0..alternatives {
        let in_file =
            |file: &WeighedFile| role_weight(file.role) * file.evidence[position].commonness();
        let total: f32 = files.iter().map(in_file).sum();
        votes.push(vote / total.max(f32::EPSILON));
        vote *= LATER_ALTERNATIVE;
    }
    votes
}

/// A file that has a match.
struct WeighedFile {
    ranked: RankedFile,
    role: FileRole,
    /// For each alternative.
    evidence: Vec<Evidence>,
}

/// Weighs a file's matches without a parse.
struct FileWeigher<'a> {
    alternatives: &'a [Matcher],
}

impl Collector for FileWeigher<'_> {
    type Item = WeighedFile;

    fn collect(&self, file: SearchedFile, emit: Emit<WeighedFile>) -> io::Result<()> {
        let subject = file.subject;
        let facts = file.facts();
        let is_binary = file.is_binary();
        // Most files have no match, so these two are filled in only at the first.
        let mut known_style = None;
        let mut evidence = Vec::new();
        let mut matches = 0;
        file.lines(|line| {
            matches += usize::from(line.is_match);
            if !line.is_match || matches > MOST_HITS {
                return Continue(());
            }
            let style = *known_style
                .get_or_insert_with(|| DeclarationStyle::of(subject.name, facts.start()));
            evidence.resize(self.alternatives.len(), Evidence::default());
            for (position, found) in first_matches(self.alternatives, line.bytes) {
                let definition = match style.judge(line.bytes, std::iter::once(found.clone())) {
                    Declaration::Likely => Some(DEFINITION),
                    _ => None,
                };
                evidence[position].add(line.bytes, found, definition, style);
            }
            Continue(())
        })?;
        if matches == 0 {
            return Ok(());
        }
        let is_secret = facts.is_secret();
        let ranked = RankedFile {
            path: subject.shown.into(),
            target: if is_secret || is_binary {
                None
            } else {
                Some(subject.as_target()?)
            },
            is_secret,
            matches,
        };
        let weighed = WeighedFile {
            ranked,
            role: facts.role(),
            evidence,
        };
        let _ = emit(weighed, 3 * subject.shown.len());
        Ok(())
    }
}
