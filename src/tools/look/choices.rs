//! Deciding which passages are worth their room.

use super::excerpt::LookExcerpt;
use super::ranking::{PassageKind, RankedBy, RankedPassage, Ranking};

/// The bytes of a reply, unless the caller gives a number.
pub const USUAL_SIZE: usize = 8200;

/// How many passages are considered.
const MOST_PASSAGES: usize = 100;

/// A passage that was not asked for by name is shown only if its score for its cost is this much.
/// That is what makes a small question get a small answer.
const LEAST_WORTH: f32 = 0.051;

/// What it costs to turn to one more excerpt, in bytes.
const COST_OF_EXCERPT: usize = 250;

/// What is kept free for the path, the label and the gaps of an excerpt that shares the room.
const FRAME_SIZE: usize = 120;

/// The most bytes of a definition that cannot be shown whole, where other alternatives want room too.
const LARGEST_ABRIDGED: usize = 3000;

/// A ranking by words is less sure of itself, so it shows less of more passages: at most one part in
/// so many of the reply for the best, and for each other.
const PARTS_FOR_BEST: usize = 3;
const PARTS_FOR_OTHER: usize = 7;

/// A passage as it would be shown.
pub struct Choice {
    pub opened: usize,
    pub excerpt: LookExcerpt,
    /// About how many bytes the excerpt takes.
    size: usize,
}

impl Choice {
    /// As much of the passage as makes sense in `limit` bytes.
    fn of(ranking: &Ranking, ranked: RankedPassage, limit: usize) -> Self {
        let file = &ranking.opened[ranked.opened].file;
        let abridged_limit = if ranking.has_alternatives {
            limit.min(LARGEST_ABRIDGED)
        } else {
            limit
        };
        let excerpt = LookExcerpt::whole(file, ranked.passage, limit)
            .unwrap_or_else(|| LookExcerpt::abridged(file, ranked.passage, abridged_limit));
        Self {
            opened: ranked.opened,
            size: excerpt.size(file),
            excerpt,
        }
    }
}

/// The `passages`, which come best first, that are worth showing in `room` bytes, in the order in
/// which they get them.
pub fn choices(ranking: &Ranking, passages: &[RankedPassage], room: usize) -> Vec<Choice> {
    let Some((&best, others)) = passages.split_first() else {
        return Vec::new();
    };
    let others = others
        .iter()
        .filter(|other| other.passage.kind != PassageKind::Import)
        .take(MOST_PASSAGES);
    if ranking.by == RankedBy::Words {
        let mut choices = vec![Choice::of(ranking, best, room / PARTS_FOR_BEST)];
        choices.extend(others.map(|&other| Choice::of(ranking, other, room / PARTS_FOR_OTHER)));
        return choices;
    }

    // Who names a definition wants to see it, so the best one of each name is always shown.
    let mut asked_for = vec![best];
    let mut answered = best.passage.named_by.clone();
    let mut optional = Vec::new();
    for &other in others {
        let named_by = &other.passage.named_by;
        if named_by.iter().all(|name| answered.contains(name)) {
            optional.push(other);
        } else {
            asked_for.push(other);
            answered.extend(named_by);
        }
    }

    // A pattern of many alternatives asks for more, though not in proportion. So does more room.
    let total: f32 = passages.iter().map(|each| each.passage.score).sum();
    let least = LEAST_WORTH * total.sqrt() * USUAL_SIZE as f32 / room.max(USUAL_SIZE) as f32;
    let mut choices = sharing_room(ranking, &asked_for, room);
    choices.extend(worth_at_least(ranking, &optional, room, least));
    choices
}

/// All the `passages`, fitted into `room` together. The short ones stay whole, and the long ones get
/// equal shares of the rest.
fn sharing_room(ranking: &Ranking, passages: &[RankedPassage], room: usize) -> Vec<Choice> {
    let alone = |&passage| Choice::of(ranking, passage, room);
    let mut choices: Vec<Choice> = passages.iter().map(alone).collect();
    if choices.len() == 1 {
        return choices;
    }
    let mut shortest_first: Vec<usize> = (0..choices.len()).collect();
    shortest_first.sort_by_key(|position| choices[*position].size);
    let mut left = room.saturating_sub(FRAME_SIZE * choices.len());
    for (served, position) in shortest_first.into_iter().enumerate() {
        let share = left / (choices.len() - served);
        if choices[position].size > share {
            choices[position] = Choice::of(ranking, passages[position], share);
        }
        left = left.saturating_sub(choices[position].size);
    }
    choices
}

/// The `passages` that score `least` or more for each kilobyte that they cost, the worthiest first.
fn worth_at_least(
    ranking: &Ranking,
    passages: &[RankedPassage],
    room: usize,
    least: f32,
) -> Vec<Choice> {
    let mut worthy = Vec::new();
    for &ranked in passages {
        let is_definition = ranked.passage.kind == PassageKind::Definition;
        let choice = Choice::of(ranking, ranked, if is_definition { room } else { room / 2 });
        let kilobytes = (choice.size + COST_OF_EXCERPT) as f32 / 1000.0;
        let worth = ranked.passage.score / kilobytes;
        if worth >= least {
            worthy.push((worth, choice));
        }
    }
    worthy.sort_by(|first, second| second.0.total_cmp(&first.0));
    worthy.into_iter().map(|(_, choice)| choice).collect()
}
