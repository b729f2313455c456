//! A hunk's matches on the rung of the ladder that decides.

use std::ops::Range;

use crate::change::matching::{Accept, Query, Rung};

pub struct Found<'a> {
    pub query: Query<'a>,
    pub rung: Rung,
    pub places: Vec<Range<usize>>,
}

impl<'a> Query<'a> {
    pub fn find(self, text: &[u8], accept: Accept) -> Option<Found<'a>> {
        let matches: Vec<_> = self.best_matches(text, accept).collect();
        Some(Found {
            query: self,
            rung: matches.first()?.rung,
            places: matches.into_iter().map(|found| found.range).collect(),
        })
    }

    pub fn find_at(self, text: &[u8], start: usize) -> Option<Found<'a>> {
        let found = self.match_at(text, start)?;
        Some(Found {
            query: self,
            rung: found.rung,
            places: vec![found.range],
        })
    }
}
