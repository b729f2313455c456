//! One pass over a file for all of its hunks, so that many hunks do not each cost a search.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::Hunk;
use super::found::Found;
use crate::change::matching::Query;
use crate::change::text::lines;

/// With fewer hunks, a search for each is as quick.
pub const MANY_HUNKS: usize = 16;

/// Where the old lines of the hunks are in the text.
pub struct Landmarks<'a> {
    text: &'a [u8],
    hunks: &'a [Hunk],
    offsets: OnceCell<HashMap<&'a [u8], Vec<usize>>>,
}

impl<'a> Landmarks<'a> {
    pub fn new(text: &'a [u8], hunks: &'a [Hunk]) -> Self {
        Self {
            text,
            hunks,
            offsets: OnceCell::new(),
        }
    }

    fn survey(&self) -> HashMap<&'a [u8], Vec<usize>> {
        let wanted = self.hunks.iter().flat_map(|hunk| lines::split(&hunk.old));
        let mut offsets: HashMap<_, _> = wanted.map(|line| (line.body, Vec::new())).collect();
        for (offset, line) in lines::located(self.text, 0) {
            offsets
                .get_mut(line.body)
                .into_iter()
                .for_each(|known| known.push(offset));
        }
        offsets
    }

    /// All the places of a hunk on the ladder's first rung. `None` leaves the question open.
    pub fn find_exactly<'q>(&self, query: Query<'q>) -> Option<Found<'q>> {
        let offsets =
            (self.hunks.len() >= MANY_HUNKS).then(|| self.offsets.get_or_init(|| self.survey()))?;
        let known = lines::split(query.old)
            .enumerate()
            .filter_map(|(index, line)| Some((index, offsets.get(line.body)?)));
        let (index, rarest) = known.min_by_key(|(_, offsets)| offsets.len())?;
        let matches = rarest
            .iter()
            .filter_map(|&at| query.find_at(self.text, lines::above(self.text, at, index)?));
        matches
            .filter(|found| found.rung.overlooked().is_none())
            .reduce(|mut all, one| {
                all.places.extend(one.places);
                all
            })
    }
}
