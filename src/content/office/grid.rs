//! The cells of a sheet as one table, in which each cell's address can be worked out.

use std::io;
use std::ops::RangeInclusive;

use super::markdown::Markdown;
use super::package::Package;
use crate::phrase::some_of;

/// More empty rows or columns than this, side by side, are left out of the table.
const LONGEST_GAP: u32 = 3;
/// How many gaps or merged ranges a remark names.
pub(super) const NAMED_RANGES: usize = 100;

/// A row and a column, from 0.
pub(super) type Position = (u32, u32);

/// Adds a table of the cells that are not empty, after a remark on where they lie.
pub(super) fn add_grid(
    package: &Package,
    mut cells: Vec<(Position, String)>,
    out: &mut Markdown,
) -> io::Result<()> {
    cells.sort_by_key(|(position, _)| *position);
    let rows = Axis::covering(cells.iter().map(|((row, _), _)| *row));
    let columns = Axis::covering(cells.iter().map(|((_, column), _)| *column));
    let (Some(first), Some(last)) = (
        rows.shown.first().zip(columns.shown.first()),
        rows.shown.last().zip(columns.shown.last()),
    ) else {
        out.remark("no cells");
        return Ok(());
    };
    let width = columns.shown.len();
    package.spend(rows.shown.len() * width * "| ".len())?;

    let range = range_name((*first.0, *first.1), (*last.0, *last.1));
    let empty_rows = rows.describe_gaps("rows", row_name);
    let empty_columns = columns.describe_gaps("columns", column_name);
    out.remark(&format!("cells {range}{empty_rows}{empty_columns}"));

    let mut cells = cells.into_iter().peekable();
    for (index, row) in rows.shown.iter().enumerate() {
        let mut texts = vec![String::new(); width];
        while let Some(((_, column), text)) = cells.next_if(|(at, _)| at.0 == *row) {
            if let Ok(index) = columns.shown.binary_search(&column) {
                texts[index] = text;
            }
        }
        if index == 0 {
            out.table_head(&texts, width);
        } else {
            out.table_row(&texts, width);
        }
    }
    Ok(())
}

/// The rows or the columns of a table.
#[derive(Default)]
struct Axis {
    shown: Vec<u32>,
    gaps: Vec<RangeInclusive<u32>>,
}

impl Axis {
    fn covering(used: impl Iterator<Item = u32>) -> Self {
        let mut used: Vec<u32> = used.collect();
        used.sort_unstable();
        used.dedup();
        let mut axis = Self::default();
        for index in used {
            let next = axis.shown.last().map_or(index, |last| last + 1);
            if index - next > LONGEST_GAP {
                axis.gaps.push(next..=index - 1);
                axis.shown.push(index);
            } else {
                axis.shown.extend(next..=index);
            }
        }
        axis
    }

    /// Such as "; the empty rows 4:90 are left out".
    fn describe_gaps(&self, noun: &str, name: fn(u32) -> String) -> String {
        if self.gaps.is_empty() {
            return String::new();
        }
        let mut names = Vec::new();
        for gap in self.gaps.iter().take(NAMED_RANGES) {
            names.push(format!("{}:{}", name(*gap.start()), name(*gap.end())));
        }
        let names = some_of(&names, self.gaps.len());
        format!("; the empty {noun} {names} are left out")
    }
}

/// Such as `A1:C4`, or `A1` for one cell.
pub(super) fn range_name(first: Position, last: Position) -> String {
    let cell_name = |(row, column): Position| column_name(column) + &row_name(row);
    if first == last {
        return cell_name(first);
    }
    format!("{}:{}", cell_name(first), cell_name(last))
}

fn row_name(row: u32) -> String {
    (u64::from(row) + 1).to_string()
}

fn column_name(column: u32) -> String {
    let mut name = String::new();
    let mut rest = u64::from(column) + 1;
    while rest > 0 {
        name.insert(0, char::from(b'A' + ((rest - 1) % 26) as u8));
        rest = (rest - 1) / 26;
    }
    name
}
