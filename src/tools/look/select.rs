//! Choosing what a reply holds: code first, then single lines, then the names of files.

use super::excerpt::{LookExcerpt, line_size};
use super::ranking::{Passage, RankedBy, Ranking};

/// The bytes of a reply, unless the caller gives a number.
pub const USUAL_SIZE: usize = 8200;

/// The share of those that code may take.
const CODE_SHARE: f32 = 0.92;

/// How many passages are considered.
const MOST_PASSAGES: usize = 100;

/// After the best passage, one is shown only if its worth for its size is this much. That is what
/// makes a small question get a small answer.
const LEAST_WORTH: f32 = 0.06;

/// A ranking by words is less sure of itself, so it shows less of more passages: at most one part in
/// so many of the reply for the best, and for each other.
const PARTS_FOR_BEST: usize = 3;
const PARTS_FOR_OTHER: usize = 7;

/// What the lines above an excerpt and above a file add to their size, beside the path.
const LABEL_SIZE: usize = 25;
const HEADER_SIZE: usize = 15;

/// If no more matches or files are left than the first number, all are listed. Otherwise the second number are.
const SINGLE_LINES: (usize, usize) = (12, 6);
const OTHER_FILES: (usize, usize) = (7, 5);

/// How much a reply may hold.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    pub size: usize,
    pub excerpts: usize,
    /// The lists after the code are not cut.
    pub lists_all: bool,
}

/// What a reply holds, each list best first. Files go by their position among the opened ones.
#[derive(Default)]
pub struct Selection {
    pub excerpts: Vec<(usize, LookExcerpt)>,
    /// With the number of the line.
    pub lines: Vec<(usize, usize)>,
    /// By their position among the ranked ones.
    pub files: Vec<usize>,
}

/// A passage with the excerpt that would show it.
struct Choice<'a> {
    opened: usize,
    passage: &'a Passage,
    excerpt: LookExcerpt,
    worth: f32,
}

impl Selection {
    pub fn of(ranking: &Ranking, allowance: Allowance) -> Self {
        let mut passages = Vec::new();
        for (opened, file) in ranking.opened.iter().enumerate() {
            passages.extend(file.passages.iter().map(|passage| (opened, passage)));
        }
        passages.sort_by(|first, second| second.1.score.total_cmp(&first.1.score));

        let mut selection = Self::default();
        let code_room = (allowance.size as f32 * CODE_SHARE) as usize;
        for choice in choices(ranking, &passages, code_room, allowance.size) {
            if selection.excerpts.len() < allowance.excerpts {
                selection.try_excerpt(ranking, choice, code_room);
            }
        }
        selection.add_lines(ranking, &passages, allowance);
        selection.add_files(ranking, allowance);
        selection
    }

    /// About how many bytes the code takes.
    fn code_size(&self, ranking: &Ranking) -> usize {
        let mut size = 0;
        for (position, (opened, excerpt)) in self.excerpts.iter().enumerate() {
            let file = &ranking.opened[*opened].file;
            size += excerpt.size(file) + LABEL_SIZE * excerpt.runs().len();
            if self.excerpts[..position]
                .iter()
                .all(|(earlier, _)| earlier != opened)
            {
                size += file.path.len() + HEADER_SIZE;
            }
        }
        size
    }

    fn shows_code(&self, opened: usize, line: usize) -> bool {
        self.excerpts
            .iter()
            .any(|(file, excerpt)| *file == opened && excerpt.lines.contains(&line))
    }

    /// Whether a line is shown, in an excerpt or by itself.
    pub fn shows(&self, opened: usize, line: usize) -> bool {
        self.shows_code(opened, line) || self.lines.contains(&(opened, line))
    }

    /// Adds the excerpt if it fits. It takes the place of those that it holds whole, such as its own methods.
    fn try_excerpt(&mut self, ranking: &Ranking, choice: Choice, room: usize) {
        let Choice {
            opened,
            mut excerpt,
            ..
        } = choice;
        if choice
            .passage
            .focus
            .iter()
            .all(|line| self.shows_code(opened, *line))
            && excerpt
                .lines
                .iter()
                .all(|line| self.shows_code(opened, *line))
        {
            return;
        }
        let before = self.excerpts.clone();
        let is_held = |(file, earlier): &(usize, LookExcerpt)| {
            *file == opened && earlier.lines.is_subset(&excerpt.lines)
        };
        let position = self
            .excerpts
            .iter()
            .position(is_held)
            .unwrap_or(self.excerpts.len());
        self.excerpts.retain(|earlier| !is_held(earlier));
        excerpt.lines.retain(|line| !self.shows_code(opened, *line));
        let is_empty = excerpt.lines.is_empty();
        self.excerpts.insert(position, (opened, excerpt));
        if is_empty || (!before.is_empty() && self.code_size(ranking) > room) {
            self.excerpts = before;
        }
    }

    /// How many of the matches are not shown.
    pub fn matches_left(&self, ranking: &Ranking) -> usize {
        let mut left: usize = ranking.files.iter().map(|file| file.matches).sum();
        for (opened, file) in ranking.opened.iter().enumerate() {
            let shown = file
                .file
                .hits
                .iter()
                .filter(|(line, _)| self.shows(opened, *line));
            left = left.saturating_sub(shown.count());
        }
        left
    }

    fn add_lines(
        &mut self,
        ranking: &Ranking,
        passages: &[(usize, &Passage)],
        allowance: Allowance,
    ) {
        let lists_all = allowance.lists_all || self.matches_left(ranking) <= SINGLE_LINES.0;
        let lists_every_match = lists_all && ranking.by == RankedBy::Pattern;
        let mut size = self.code_size(ranking);
        for &(opened, passage) in passages {
            let file = &ranking.opened[opened].file;
            let lines = match (ranking.by, passage.symbol) {
                (RankedBy::Words, Some(symbol)) => std::slice::from_ref(&file.symbol(symbol).line),
                _ if lists_every_match => &passage.focus,
                _ => &passage.focus[..1],
            };
            for &line in lines {
                if self.shows_code(opened, line) {
                    continue;
                }
                size += line_size(file, line) + file.path.len();
                let is_full = size > allowance.size
                    || (!lists_every_match && self.lines.len() == SINGLE_LINES.1);
                if is_full && !allowance.lists_all {
                    return;
                }
                self.lines.push((opened, line));
            }
        }
    }

    fn add_files(&mut self, ranking: &Ranking, allowance: Allowance) {
        let named = self
            .excerpts
            .iter()
            .map(|(opened, _)| opened)
            .chain(self.lines.iter().map(|(opened, _)| opened));
        let named: Vec<usize> = named.map(|opened| ranking.opened[*opened].rank).collect();
        self.files = (0..ranking.files.len())
            .filter(|rank| !named.contains(rank))
            .collect();
        if self.files.len() > OTHER_FILES.0 && !allowance.lists_all {
            self.files.truncate(OTHER_FILES.1);
        }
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

/// The `passages`, which come best first, that are worth their room, in the order in which they get it.
fn choices<'a>(
    ranking: &'a Ranking,
    passages: &[(usize, &'a Passage)],
    room: usize,
    size: usize,
) -> Vec<Choice<'a>> {
    let total: f32 = passages.iter().map(|(_, passage)| passage.score).sum();
    let mut choices = Vec::new();
    for &(opened, passage) in passages.iter().take(MOST_PASSAGES) {
        let file = &ranking.opened[opened].file;
        let limit = match ranking.by {
            RankedBy::Pattern => room,
            RankedBy::Words if choices.is_empty() => room / PARTS_FOR_BEST,
            RankedBy::Words => room / PARTS_FOR_OTHER,
        };
        let excerpt = LookExcerpt::of(file, passage, limit);
        // A pattern of many alternatives asks for more, though not in proportion.
        let share = passage.score / total.sqrt();
        let kilobytes = (excerpt.size(file) + 4 * LABEL_SIZE) as f32 / 1000.0;
        choices.push(Choice {
            opened,
            passage,
            excerpt,
            worth: share / kilobytes.powf(0.75),
        });
    }
    if ranking.by == RankedBy::Pattern && !choices.is_empty() {
        let least = LEAST_WORTH * USUAL_SIZE as f32 / size.max(USUAL_SIZE) as f32;
        choices[1..].sort_by(|first, second| second.worth.total_cmp(&first.worth));
        let worthy = choices[1..].partition_point(|choice| choice.worth >= least);
        choices.truncate(1 + worthy);
    }
    choices
}
