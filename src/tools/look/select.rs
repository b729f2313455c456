//! Choosing what a reply holds: code first, then single lines, then the names of files.

use super::choices::{Choice, choices};
use super::excerpt::{LookExcerpt, line_size, runs_of};
use super::file::LookedHit;
use super::ranking::{RankedBy, RankedPassage, Ranking};

/// The share of a reply that code may take.
const CODE_SHARE: f32 = 0.95;

/// What the lines above an excerpt and above a file add to their size, beside the path.
const LABEL_SIZE: usize = 25;
const HEADER_SIZE: usize = 15;

/// The fewest lines that are left out in one place.
const SMALLEST_GAP: usize = 3;

/// How many further matches are listed as single lines, unless there are only `FEW_LINES` in all.
const SINGLE_LINES: usize = 6;
const FEW_LINES: usize = 12;

/// How many of those lines one file gets, where other files match too.
const SINGLE_LINES_OF_FILE: usize = 3;

/// How many further files are listed, unless there are only `FEW_FILES` in all.
const OTHER_FILES: usize = 5;
const FEW_FILES: usize = 7;

/// How much a reply may hold.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    pub size: usize,
    pub excerpts: usize,
    /// The lists after the code are not cut.
    pub lists_all: bool,
}

/// An excerpt of the file at this position among the opened ones.
#[derive(Clone)]
pub struct ChosenExcerpt {
    pub opened: usize,
    pub excerpt: LookExcerpt,
}

/// A line that is shown by itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct SingleLine {
    pub opened: usize,
    pub line: usize,
}

/// What a reply holds, each list best first.
#[derive(Default)]
pub struct Selection {
    /// No two have a line in common.
    pub excerpts: Vec<ChosenExcerpt>,
    pub lines: Vec<SingleLine>,
    /// By their position among the ranked ones.
    pub files: Vec<usize>,
}

impl Selection {
    pub fn of(ranking: &Ranking, allowance: Allowance) -> Self {
        let passages = ranking.passages();
        let code_room = (allowance.size as f32 * CODE_SHARE) as usize;
        let mut selection = Self::default();
        for choice in choices(ranking, &passages, code_room) {
            if selection.excerpts.len() == allowance.excerpts {
                break;
            }
            let Some(grown) = selection.with_excerpt(choice) else {
                continue;
            };
            if selection.excerpts.is_empty() || grown.code_size(ranking) <= code_room {
                selection = grown;
            }
        }
        selection.close_small_gaps();
        selection.add_lines(ranking, &passages, allowance);
        selection.files = selection.files_not_shown(ranking);
        if selection.files.len() > FEW_FILES && !allowance.lists_all {
            selection.files.truncate(OTHER_FILES);
        }
        selection
    }

    /// These excerpts and one more; `None` if it has no new line. It takes the place of those that it
    /// holds whole, such as its own methods.
    fn with_excerpt(&self, choice: Choice) -> Option<Self> {
        let Choice {
            opened,
            mut excerpt,
            ..
        } = choice;
        if excerpt.lines.iter().all(|at| self.shows_code(opened, *at)) {
            return None;
        }
        let is_held = |earlier: &ChosenExcerpt| {
            earlier.opened == opened && earlier.excerpt.lines.is_subset(&excerpt.lines)
        };
        let first_held = self.excerpts.iter().position(is_held);
        let mut grown = Self::default();
        for earlier in &self.excerpts {
            if !is_held(earlier) {
                grown.excerpts.push(earlier.clone());
            }
        }
        excerpt.lines.retain(|at| !grown.shows_code(opened, *at));
        let position = first_held.unwrap_or(grown.excerpts.len());
        let chosen = ChosenExcerpt { opened, excerpt };
        grown.excerpts.insert(position, chosen);
        Some(grown)
    }

    /// Shows the lines that would take hardly more room than saying that they are left out.
    fn close_small_gaps(&mut self) {
        for position in 0..self.excerpts.len() {
            let ChosenExcerpt { opened, excerpt } = &self.excerpts[position];
            let extent = excerpt.extent.clone();
            for gap in runs_of(extent.filter(|line| !self.shows_code(*opened, *line))) {
                if gap.clone().count() < SMALLEST_GAP {
                    self.excerpts[position].excerpt.lines.extend(gap);
                }
            }
        }
    }

    /// About how many bytes the code takes.
    fn code_size(&self, ranking: &Ranking) -> usize {
        let mut size = 0;
        let mut headed = Vec::new();
        for ChosenExcerpt { opened, excerpt } in &self.excerpts {
            let file = &ranking.opened[*opened].file;
            size += excerpt.size(file) + LABEL_SIZE * excerpt.run_count();
            if !headed.contains(opened) {
                headed.push(*opened);
                size += file.path.len() + HEADER_SIZE;
            }
        }
        size
    }

    fn shows_code(&self, opened: usize, line: usize) -> bool {
        let mut excerpts = self.excerpts.iter();
        excerpts.any(|chosen| chosen.opened == opened && chosen.excerpt.lines.contains(&line))
    }

    /// How many of the matches are not shown, in an excerpt or by themselves.
    pub fn matches_left(&self, ranking: &Ranking) -> usize {
        let mut shown = self.lines.len();
        for ChosenExcerpt { opened, excerpt } in &self.excerpts {
            let hits = &ranking.opened[*opened].file.hits;
            let is_shown = |hit: &&LookedHit| excerpt.lines.contains(&hit.line);
            shown += hits.iter().filter(is_shown).count();
        }
        ranking.matches().saturating_sub(shown)
    }

    /// Lists the best of the `passages` that have no excerpt, each by one line.
    fn add_lines(&mut self, ranking: &Ranking, passages: &[RankedPassage], allowance: Allowance) {
        let lists_every_match = ranking.by == RankedBy::Pattern
            && (allowance.lists_all || self.matches_left(ranking) <= FEW_LINES);
        let spreads = !lists_every_match && !allowance.lists_all && ranking.files.len() > 1;
        let mut size = self.code_size(ranking);
        for &RankedPassage { opened, passage } in passages {
            let file = &ranking.opened[opened].file;
            let lines = match (ranking.by, passage.symbol) {
                (RankedBy::Words, Some(symbol)) => std::slice::from_ref(&file.symbol(symbol).line),
                _ if lists_every_match => &passage.focus,
                _ => &passage.focus[..1],
            };
            for &line in lines {
                let of_file = self.lines.iter().filter(|single| single.opened == opened);
                let has_its_share = spreads && of_file.count() == SINGLE_LINES_OF_FILE;
                if has_its_share || self.shows_code(opened, line) {
                    continue;
                }
                size += line_size(file, line) + file.path.len();
                let has_enough = !lists_every_match && self.lines.len() == SINGLE_LINES;
                if (has_enough || size > allowance.size) && !allowance.lists_all {
                    return;
                }
                self.lines.push(SingleLine { opened, line });
            }
        }
    }

    /// The ranks of the files of which no line is shown.
    pub fn files_not_shown(&self, ranking: &Ranking) -> Vec<usize> {
        let mut is_shown = vec![false; ranking.files.len()];
        let with_code = self.excerpts.iter().map(|chosen| chosen.opened);
        for opened in with_code.chain(self.lines.iter().map(|single| single.opened)) {
            is_shown[ranking.opened[opened].rank] = true;
        }
        (0..is_shown.len()).filter(|at| !is_shown[*at]).collect()
    }

    /// How many excerpts, lines and files it has together.
    pub fn len(&self) -> usize {
        self.excerpts.len() + self.lines.len() + self.files.len()
    }

    /// The first `count` of its excerpts, lines and files, in that order.
    pub fn first(&self, count: usize) -> Self {
        let after_excerpts = count.saturating_sub(self.excerpts.len());
        let after_lines = after_excerpts.saturating_sub(self.lines.len());
        Self {
            excerpts: self.excerpts.iter().take(count).cloned().collect(),
            lines: self.lines.iter().take(after_excerpts).copied().collect(),
            files: self.files.iter().take(after_lines).copied().collect(),
        }
    }
}
