//! Choosing the rows of a tree that does not fit: level by level, and within a level a row from
//! each folder in turn.

use std::collections::BTreeMap;

use super::row::{Drawing, Row};
use crate::output::{Output, Page, Total};
use crate::phrase::Phrase;
use crate::workspace::Kind;

/// Depth, then position among siblings, then position in the walk. The least is shown first.
type Rank = (usize, usize, usize);

pub struct Tree {
    /// The best rows so far, up to the end of the page.
    chosen: BTreeMap<Rank, Node>,
    most: usize,
    /// The folders that the walk is in.
    open: Vec<Open>,
    top_level: usize,
    seen: usize,
    results: usize,
}

struct Node {
    row: Row,
    parent: Option<Rank>,
}

struct Open {
    rank: Rank,
    holds: usize,
}

impl Tree {
    pub fn new(page: &Page, out: &Output) -> Self {
        // No row takes less than two bytes.
        let most = page
            .end()
            .min(page.offset().saturating_add(out.room() / 2 + 1));
        Self {
            chosen: BTreeMap::new(),
            most,
            open: Vec::new(),
            top_level: 0,
            seen: 0,
            results: 0,
        }
    }

    /// Takes the rows in the order of the walk.
    pub fn add(&mut self, row: Row) {
        self.leave_until(row.depth.saturating_sub(1));
        let parent = self.open.last().map(|open| open.rank);
        let siblings = self
            .open
            .last_mut()
            .map_or(&mut self.top_level, |open| &mut open.holds);
        *siblings += 1;
        self.seen += 1;
        let rank = (row.depth, *siblings, self.seen);
        if row.listed.kind == Kind::Dir && !row.listed.ignored {
            self.open.push(Open { rank, holds: 0 });
        }
        if row.is_result {
            self.results += 1;
            if self.chosen.len() < self.most
                || self
                    .chosen
                    .last_key_value()
                    .is_some_and(|(worst, _)| rank < *worst)
            {
                self.chosen.insert(rank, Node { row, parent });
            }
            if self.chosen.len() > self.most {
                self.chosen.pop_last();
            }
        }
    }

    fn leave_until(&mut self, depth: usize) {
        for open in self.open.drain(depth.min(self.open.len())..) {
            if let Some(node) = self.chosen.get_mut(&open.rank) {
                node.row.holds = Some(open.holds);
            }
        }
    }

    pub fn show(mut self, mut page: Page, drawing: Drawing, out: &mut Output) {
        self.leave_until(0);
        let mut ranks: Vec<Rank> = self.chosen.keys().skip(page.offset()).copied().collect();
        (0..page.offset().min(self.results)).for_each(|_| page.pass());
        // The rows are drawn in another order than they are chosen in, so the budget cannot just cut the end.
        while ranks.len() > 1
            && !out
                .rehearse(|out| self.draw(&ranks, &mut page.clone(), drawing.clone(), out))
                .0
        {
            ranks.truncate(ranks.len() - ranks.len().div_ceil(16));
        }
        self.draw(&ranks, &mut page, drawing, out);
        page.close_with(
            out,
            Total::Exact(self.results),
            Phrase::from(", or list one folder"),
        );
    }

    /// Says whether all the rows were shown.
    fn draw(
        &mut self,
        ranks: &[Rank],
        page: &mut Page,
        mut drawing: Drawing,
        out: &mut Output,
    ) -> bool {
        self.chosen.values_mut().for_each(|node| node.row.shown = 0);
        for rank in ranks {
            if let Some(parent) = self.chosen[rank]
                .parent
                .and_then(|parent| self.chosen.get_mut(&parent))
            {
                parent.row.shown += 1;
            }
        }
        let mut in_walk_order = ranks.to_vec();
        in_walk_order.sort_by_key(|&(_, _, position)| position);
        in_walk_order
            .iter()
            .all(|rank| drawing.offer(&self.chosen[rank].row, page, out))
    }
}
