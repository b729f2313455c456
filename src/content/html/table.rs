//! Tables: as a grid where Markdown can hold one, otherwise cell after cell.

use html5ever::{LocalName, local_name};

use super::render::Renderer;
use super::tree::Node;
use super::writer::{Flow, Gap};

/// No span reaches across more columns than this.
const MAX_SPAN: usize = 100;
/// A cell with more bytes of text than this is a column of the page.
const MAX_CELL_TEXT: u32 = 4000;

impl<'t> Renderer<'_, 't> {
    pub fn table(&mut self, table: Node<'t>) {
        for caption in table.children().filter(|child| child.name() == "caption") {
            self.anchored(caption, Self::block);
        }
        let rows: Vec<_> = rows(table).filter(|row| !self.is_left_out(*row)).collect();
        self.out.gap(Gap::Paragraph);
        if self.out.flow() == Flow::Lines && self.fits_a_grid(table, &rows) {
            self.grid(&rows);
        } else {
            self.cell_after_cell(&rows);
        }
        self.out.gap(Gap::Paragraph);
    }

    /// A grid's cell is one line, so it cannot hold a listing, a heading or another table.
    fn fits_a_grid(&self, table: Node<'t>, rows: &[Node<'t>]) -> bool {
        let fits = |cell: Node<'t>| {
            let weight = self.survey.weight(cell);
            let has_structure = weight.has_table
                || weight.has_code_block
                || (weight.has_heading && cell.name() != "th");
            !has_structure && weight.text <= MAX_CELL_TEXT
        };
        let all_cells = || rows.iter().flat_map(|row| cells(*row));
        let has_content = self.survey.weight(table).text > 0 && all_cells().nth(1).is_some();
        table.role() != "presentation" && has_content && all_cells().all(fits)
    }

    fn grid(&mut self, rows: &[Node<'t>]) {
        let mut layout = Layout::default();
        let width = rows
            .iter()
            .filter_map(|row| layout.place(*row).last().map(|(column, _)| column + 1))
            .max();
        let width = width.unwrap_or(1);
        let mut layout = Layout::default();
        let mut is_first = true;
        for &row in rows {
            let placed = layout.place(row);
            if placed.is_empty() || self.out.is_full() {
                continue;
            }
            self.anchored(row, |this, _| {
                this.row(&placed, if is_first { width } else { width.min(MAX_SPAN) })
            });
            if std::mem::take(&mut is_first) {
                self.out.gap(Gap::Line);
                self.out.markup(&format!("|{}", " --- |".repeat(width)));
            }
        }
    }

    fn row(&mut self, placed: &[(usize, Node<'t>)], width: usize) {
        let width = placed
            .last()
            .map_or(width, |(column, _)| width.max(column + 1));
        let mut placed = placed.iter().peekable();
        self.out.start_row();
        for column in 0..width {
            self.out.start_cell();
            if let Some(&(_, cell)) = placed.next_if(|(start, _)| *start == column) {
                self.anchored(cell, Self::children);
            }
            self.out.end_cell();
        }
        self.out.end_row();
    }

    /// Each cell as blocks, after the name of its column if the table gives those.
    fn cell_after_cell(&mut self, rows: &[Node<'t>]) {
        let is_header = |row: &&Node<'t>| {
            cells(**row).nth(1).is_some() && cells(**row).all(|cell| cell.name() == "th")
        };
        let mut layout = Layout::default();
        let header = rows.first().filter(is_header).filter(|_| rows.len() > 1);
        let names: Vec<_> = header
            .iter()
            .flat_map(|row| layout.place(**row))
            .map(|(at, th)| (at, th.words()))
            .collect();
        for &row in &rows[usize::from(header.is_some())..] {
            self.anchored(row, |this, row| {
                for (column, cell) in layout.place(row) {
                    if this.is_left_out(cell) || this.out.is_full() {
                        continue;
                    }
                    let name = names
                        .binary_search_by_key(&column, |(at, _)| *at)
                        .map_or("", |found| &names[found].1);
                    this.out.gap(Gap::Paragraph);
                    if !name.is_empty() {
                        this.out.prose(&format!("**{name}:** "));
                    }
                    this.anchored(cell, Self::children);
                }
            });
        }
    }
}

/// Gives each cell its column, past those that a cell from a row above still covers.
#[derive(Default)]
struct Layout {
    row: usize,
    /// For each column, the first row that is free again.
    covered_until: Vec<usize>,
}

impl Layout {
    fn place<'t>(&mut self, row: Node<'t>) -> Vec<(usize, Node<'t>)> {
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
            placed.push((column, cell));
            let end = column
                + span(cell, local_name!("colspan")).min(MAX_SPAN.saturating_sub(column).max(1));
            if column < MAX_SPAN {
                self.covered_until
                    .resize(self.covered_until.len().max(end), 0);
                self.covered_until[column..end].fill(self.row + span(cell, local_name!("rowspan")));
            }
            column = end;
        }
        self.row += 1;
        placed
    }
}

fn span(cell: Node<'_>, attribute: LocalName) -> usize {
    cell.attribute(attribute)
        .and_then(|count| count.trim().parse::<u16>().ok())
        .map_or(1, usize::from)
        .max(1)
}

/// The parser puts every row into a `<thead>`, `<tbody>` or `<tfoot>`.
fn rows(table: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    table
        .children()
        .flat_map(Node::children)
        .filter(|row| row.name() == "tr")
}

fn cells(row: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    row.children()
        .filter(|cell| matches!(cell.name(), "td" | "th"))
}
