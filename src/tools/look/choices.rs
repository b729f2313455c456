//! Deciding which passages are worth their room.

use super::excerpt::LookExcerpt;
use super::ranking::{Passage, PassageKind, RankedBy, RankedPassage, Ranking};
use crate::content::syntax::SymbolKind;

/// The bytes of a reply, unless the caller gives a number.
pub const USUAL_SIZE: usize = 8200;

/// How many passages are considered.
const MOST_PASSAGES: usize = 100;

/// After the best passage, one is shown only if its score for its cost is this much. That is what
/// makes a small question get a small answer.
const LEAST_WORTH: f32 = 0.048;

/// What it costs to turn to one more excerpt, in bytes.
const COST_OF_EXCERPT: usize = 250;

/// A class is read about half as often as a function that matches as well.
const CLASS_WORTH: f32 = 0.5;

/// A ranking by words is less sure of itself, so it shows less of more passages: at most one part in
/// so many of the reply for the best, and for each other.
const PARTS_FOR_BEST: usize = 3;
const PARTS_FOR_OTHER: usize = 7;

/// A passage as it would be shown.
pub struct Choice {
    pub opened: usize,
    pub excerpt: LookExcerpt,
}

/// The `passages`, which come best first, that are worth showing in `room` bytes, in the order in
/// which they get them.
pub fn choices(ranking: &Ranking, passages: &[RankedPassage], room: usize) -> Vec<Choice> {
    let Some((best, others)) = passages.split_first() else {
        return Vec::new();
    };
    let choose = |&RankedPassage { opened, passage }: &RankedPassage, is_best| {
        let limit = limit_of(passage, ranking.by, is_best, room);
        let excerpt = LookExcerpt::of(&ranking.opened[opened].file, passage, limit);
        Choice { opened, excerpt }
    };
    let others = others
        .iter()
        .filter(|other| other.passage.kind != PassageKind::Import)
        .take(MOST_PASSAGES);
    let mut choices = vec![choose(best, true)];
    if ranking.by == RankedBy::Words {
        choices.extend(others.map(|other| choose(other, false)));
        return choices;
    }

    // A pattern of many alternatives asks for more, though not in proportion. So does more room.
    let total: f32 = passages.iter().map(|each| each.passage.score).sum();
    let least = LEAST_WORTH * total.sqrt() * USUAL_SIZE as f32 / room.max(USUAL_SIZE) as f32;
    let mut answered = best.passage.named_by.clone();
    let mut worthy = Vec::new();
    for other in others {
        let choice = choose(other, false);
        let named_by = &other.passage.named_by;
        let is_first_of_its_name = named_by.iter().any(|name| !answered.contains(name));
        answered.extend(named_by);
        let worth = worth_of(ranking, other.passage, &choice);
        // Who names a function wants to see it, however long it is.
        if is_first_of_its_name && !is_class(ranking, &choice) {
            choices.push(choice);
        } else if worth >= least {
            worthy.push((worth, choice));
        }
    }
    worthy.sort_by(|first, second| second.0.total_cmp(&first.0));
    choices.extend(worthy.into_iter().map(|(_, choice)| choice));
    choices
}

/// How much of `room` the excerpt of `passage` may take.
fn limit_of(passage: &Passage, by: RankedBy, is_best: bool, room: usize) -> usize {
    match by {
        RankedBy::Pattern if is_best || passage.kind == PassageKind::Definition => room,
        RankedBy::Pattern => room / 2,
        RankedBy::Words if is_best => room / PARTS_FOR_BEST,
        RankedBy::Words => room / PARTS_FOR_OTHER,
    }
}

/// The score of `passage` for each kilobyte that it costs.
fn worth_of(ranking: &Ranking, passage: &Passage, choice: &Choice) -> f32 {
    let file = &ranking.opened[choice.opened].file;
    let kilobytes = (choice.excerpt.size(file) + COST_OF_EXCERPT) as f32 / 1000.0;
    if is_class(ranking, choice) {
        return CLASS_WORTH * passage.score / kilobytes;
    }
    passage.score / kilobytes
}

fn is_class(ranking: &Ranking, choice: &Choice) -> bool {
    let file = &ranking.opened[choice.opened].file;
    let symbol = choice.excerpt.symbol.map(|position| file.symbol(position));
    symbol.is_some_and(|symbol| symbol.kind == SymbolKind::Class)
}
