//! Tables.

use std::collections::HashMap;

use super::PageRenderer;
use crate::content::html::dom::DomNode;
use crate::content::html::listing::is_listing;
use crate::content::html::table::{self, CellPlacer, PlacedCell};
use crate::content::html::writer::{LineFlow, Spacing};

impl<'t> PageRenderer<'_, 't> {
    /// A table as a grid where Markdown can hold one, and otherwise cell after cell.
    pub(super) fn table(&mut self, node: DomNode<'t>) {
        for caption in node.children().filter(|child| child.name() == "caption") {
            self.enter(caption, Self::block);
        }
        let rows: Vec<_> = table::rows(node)
            .filter(|&row| !self.is_left_out(row))
            .collect();
        self.out.space(Spacing::Paragraph);
        if self.out.flow() == LineFlow::Lines && table::fits_a_grid(node, &rows, self.page) {
            self.grid(&rows);
        } else {
            self.cell_after_cell(&rows);
        }
        self.out.space(Spacing::Paragraph);
    }

    fn grid(&mut self, rows: &[DomNode<'t>]) {
        let columns = table::column_count(rows);
        let mut placer = CellPlacer::default();
        let mut has_header = false;
        for &row in rows {
            let cells = placer.place(row);
            if cells.is_empty() || self.out.is_full() {
                continue;
            }
            if has_header {
                // One very wide row must not pad all the others.
                self.enter(row, |this, _| {
                    this.grid_row(&cells, columns.min(table::MAX_SPAN))
                });
            } else {
                self.enter(row, |this, _| this.grid_row(&cells, columns));
                self.out.space(Spacing::Line);
                self.out.markup(&format!("|{}", " --- |".repeat(columns)));
                has_header = true;
            }
        }
    }

    /// A row with empty cells where it has none, to make at least `columns`.
    fn grid_row(&mut self, cells: &[PlacedCell<'t>], columns: usize) {
        let own_columns = cells.last().map_or(0, |last| last.column + 1);
        let mut cells = cells.iter().peekable();
        self.out.start_row();
        for column in 0..columns.max(own_columns) {
            self.out.start_cell();
            if let Some(placed) = cells.next_if(|placed| placed.column == column) {
                self.enter(placed.cell, Self::cell);
            }
            self.out.end_cell();
        }
        self.out.end_row();
    }

    /// Each cell as blocks, after the name of its column if the table gives those.
    fn cell_after_cell(&mut self, mut rows: &[DomNode<'t>]) {
        let mut placer = CellPlacer::default();
        let mut names = HashMap::new();
        if let [header, body @ ..] = rows
            && !body.is_empty()
            && table::is_header(*header)
        {
            for placed in placer.place(*header) {
                names.insert(placed.column, placed.cell.words());
            }
            rows = body;
        }
        for &row in rows {
            self.enter(row, |this, row| {
                for placed in placer.place(row) {
                    this.named_cell(
                        placed.cell,
                        names.get(&placed.column).map_or("", |name| name),
                    );
                }
            });
        }
    }

    fn named_cell(&mut self, cell: DomNode<'t>, name: &str) {
        if self.is_left_out(cell) || self.out.is_full() {
            return;
        }
        self.out.space(Spacing::Paragraph);
        if !name.is_empty() {
            self.out.prose(&format!("**{name}:** "));
        }
        self.enter(cell, Self::cell);
    }

    fn cell(&mut self, cell: DomNode<'t>) {
        if is_listing(cell, self.page) {
            self.code_block(cell);
        } else {
            self.children(cell);
        }
    }
}
