//! The rows of a table, the column of each cell, and whether Markdown's grid can hold them.

use html5ever::{LocalName, local_name};

use super::dom::DomNode;
use super::metrics::PageMetrics;

/// No span reaches across more columns than this.
pub const MAX_SPAN: usize = 100;
/// A cell with more bytes of text than this is a column of the page.
const MAX_CELL_TEXT: u32 = 4000;

/// A cell with the first column that it covers, counted from 0.
#[derive(Clone, Copy)]
pub struct PlacedCell<'t> {
    pub column: usize,
    pub cell: DomNode<'t>,
}

/// The parser puts every row into a `<thead>`, `<tbody>` or `<tfoot>`.
pub fn rows(table: DomNode<'_>) -> impl Iterator<Item = DomNode<'_>> {
    let in_groups = table.children().flat_map(DomNode::children);
    in_groups.filter(|row| row.name() == "tr")
}

fn cells(row: DomNode<'_>) -> impl Iterator<Item = DomNode<'_>> {
    row.children()
        .filter(|cell| matches!(cell.name(), "td" | "th"))
}

/// A grid's cell is one line, so it cannot hold a listing, a heading or another table.
pub fn fits_a_grid(table: DomNode<'_>, rows: &[DomNode<'_>], page: &PageMetrics<'_>) -> bool {
    let fits = |cell: DomNode<'_>| {
        let contents = page.contents(cell);
        let has_structure =
            contents.has_table || contents.has_pre || (contents.has_heading && cell.name() != "th");
        !has_structure && contents.text <= MAX_CELL_TEXT
    };
    let all_cells = || rows.iter().flat_map(|row| cells(*row));
    let has_content = page.contents(table).text > 0 && all_cells().nth(1).is_some();
    table.role() != "presentation" && has_content && all_cells().all(fits)
}

/// Whether a row names the columns.
pub fn is_header(row: DomNode<'_>) -> bool {
    cells(row).nth(1).is_some() && cells(row).all(|cell| cell.name() == "th")
}

/// The number of columns in which a cell starts.
pub fn column_count(rows: &[DomNode<'_>]) -> usize {
    let mut placer = CellPlacer::default();
    let mut count = 1;
    for &row in rows {
        if let Some(last) = placer.place(row).last() {
            count = count.max(last.column + 1);
        }
    }
    count
}

/// Gives each cell its column, past those that a cell from a row above still covers.
#[derive(Default)]
pub struct CellPlacer {
    row: usize,
    /// For each column, the first row that is free again.
    covered_until: Vec<usize>,
}

impl CellPlacer {
    /// The cells of the next row.
    pub fn place<'t>(&mut self, row: DomNode<'t>) -> Vec<PlacedCell<'t>> {
        let mut column = 0;
        let mut placed = Vec::new();
        for cell in cells(row) {
            while self
                .covered_until
                .get(column)
                .is_some_and(|&until| until > self.row)
            {
                column += 1;
            }
            placed.push(PlacedCell { column, cell });
            if column >= MAX_SPAN {
                column += 1;
                continue;
            }
            let end = MAX_SPAN.min(column + span(cell, local_name!("colspan")));
            if self.covered_until.len() < end {
                self.covered_until.resize(end, 0);
            }
            self.covered_until[column..end].fill(self.row + span(cell, local_name!("rowspan")));
            column = end;
        }
        self.row += 1;
        placed
    }
}

/// How many rows or columns a cell covers.
fn span(cell: DomNode<'_>, attribute: LocalName) -> usize {
    let count: u16 = cell
        .attribute(attribute)
        .map_or(1, |count| count.trim().parse().unwrap_or(1));
    usize::from(count.max(1))
}
