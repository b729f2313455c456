//! Choosing the rows of a tree that does not fit: level by level, and within a level a row from
//! each folder in turn.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::row::{Drawing, ListingRow};
use crate::output::{Output, Page, Render, Text, Total};
use crate::phrase::Phrase;
use crate::search::ListingStart;
use crate::workspace::Kind;

/// Decides which rows are shown: the least first. The fields compare in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct RowRank {
    depth: usize,
    among_siblings: usize,
    in_walk: usize,
}

/// Keeps the best rows of a walk, up to the end of a page.
pub struct TreeRows {
    chosen: BTreeMap<RowRank, ChosenRow>,
    most: usize,
    /// The folders that the walk is in, the innermost last.
    open: Vec<OpenFolder>,
    /// The number of rows in no folder, of all rows, and of those that are results.
    top_level: usize,
    seen: usize,
    results: usize,
}

/// A row, and the rank of the folder that holds it.
struct ChosenRow {
    row: ListingRow,
    parent: Option<RowRank>,
}

/// A folder, and the number of its entries so far.
struct OpenFolder {
    rank: RowRank,
    holds: usize,
}

impl TreeRows {
    pub fn new(page: &Page, out: &Output) -> Self {
        // No more rows than bytes can be shown, but one always is.
        let most_shown = out.room().max(1);
        Self {
            chosen: BTreeMap::new(),
            most: page.end().min(page.offset().saturating_add(most_shown)),
            open: Vec::new(),
            top_level: 0,
            seen: 0,
            results: 0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.results == 0
    }

    /// Takes the rows in the order of the walk.
    pub fn add(&mut self, row: ListingRow) {
        self.close_folders(row.depth.saturating_sub(1));
        let parent = self.open.last().map(|folder| folder.rank);
        let siblings = match self.open.last_mut() {
            Some(folder) => &mut folder.holds,
            None => &mut self.top_level,
        };
        *siblings += 1;
        self.seen += 1;
        let rank = RowRank {
            depth: row.depth,
            among_siblings: *siblings,
            in_walk: self.seen,
        };
        if row.listed.kind == Kind::Dir && !row.listed.ignored {
            self.open.push(OpenFolder { rank, holds: 0 });
        }
        if row.is_result {
            self.results += 1;
            self.chosen.insert(rank, ChosenRow { row, parent });
            if self.chosen.len() > self.most {
                self.chosen.pop_last();
            }
        }
    }

    /// Closes all but the outermost `depth` folders, whose counts are then final.
    fn close_folders(&mut self, depth: usize) {
        for folder in self.open.drain(depth.min(self.open.len())..) {
            if let Some(chosen) = self.chosen.get_mut(&folder.rank) {
                chosen.row.holds = Some(folder.holds);
            }
        }
    }

    /// Draws as many rows as fit, and closes the page.
    pub fn show(mut self, mut page: Page, starts: &[ListingStart], out: &mut Output) {
        self.close_folders(0);
        for _ in 0..page.offset().min(self.results) {
            page.pass();
        }
        let ranks: Vec<RowRank> = self.chosen.keys().skip(page.offset()).copied().collect();
        // The rows are drawn in another order than they are chosen in, so the budget cannot just cut the end.
        let fitting = out.most_that_fit(ranks.len(), |count| DrawnTree {
            rows: self.in_walk_order(&ranks[..count]),
            starts,
        });
        let mut drawing = Drawing::new(starts);
        for row in self.in_walk_order(&ranks[..fitting.max(1).min(ranks.len())]) {
            drawing.offer(&row, &mut page, out);
        }
        page.close_with(
            out,
            Total::Exact(self.results),
            Phrase::from(", or list one folder"),
        );
    }

    /// The rows with `ranks`. Each folder knows how many of its entries are among them.
    fn in_walk_order(&self, ranks: &[RowRank]) -> Vec<ListingRow> {
        let mut shown_in: HashMap<RowRank, usize> = HashMap::new();
        for parent in ranks.iter().filter_map(|rank| self.chosen[rank].parent) {
            *shown_in.entry(parent).or_default() += 1;
        }
        let mut ranks = ranks.to_vec();
        ranks.sort_unstable_by_key(|rank| rank.in_walk);
        let row_of = |rank| ListingRow {
            shown: shown_in.get(rank).copied().unwrap_or(0),
            ..self.chosen[rank].row.clone()
        };
        ranks.iter().map(row_of).collect()
    }
}

/// A whole page of a tree, to find out whether it fits.
#[derive(Serialize)]
#[serde(transparent)]
struct DrawnTree<'a> {
    rows: Vec<ListingRow>,
    #[serde(skip)]
    starts: &'a [ListingStart],
}

impl Render for DrawnTree<'_> {
    fn render(&self, text: &mut Text) {
        let mut drawing = Drawing::new(self.starts);
        for row in &self.rows {
            drawing.write(row, text);
            drawing.move_below(row);
        }
    }
}
