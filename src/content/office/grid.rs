//! The cells of a sheet as one table, in which each cell's address can be worked out.

use std::io;
use std::ops::{Range, RangeInclusive};

use super::markdown::Markdown;
use super::package::Package;
use crate::phrase::some_of;

/// More empty rows or columns than this, side by side, are left out of the table.
const LONGEST_GAP: u32 = 3;
/// How many gaps or merged ranges a remark names.
pub(super) const NAMED_RANGES: usize = 100;

/// A row and a column, from 0.
pub(super) type Position = (u32, u32);

/// The cells of a sheet that are not empty. There can be millions, so their texts share one string.
#[derive(Default)]
pub(super) struct Cells {
    texts: String,
    spans: Vec<(Position, Range<u32>)>,
}

impl Cells {
    /// All texts together are shorter than 4 GiB.
    pub fn push(&mut self, position: Position, text: &str) {
        let start = self.texts.len() as u32;
        self.texts.push_str(text);
        self.spans.push((position, start..self.texts.len() as u32));
    }
}

/// Adds a table of the cells, after a remark on where they lie.
pub(super) fn add_grid(package: &Package, cells: Cells, out: &mut Markdown) -> io::Result<()> {
    let Cells { texts, mut spans } = cells;
    spans.sort_unstable_by_key(|(position, span)| (*position, span.start));
    let rows = Axis::covering(spans.iter().map(|((row, _), _)| *row));
    let columns = Axis::covering(spans.iter().map(|((_, column), _)| *column));
    let (Some(first), Some(last)) = (
        rows.shown.first().zip(columns.shown.first()),
        rows.shown.last().zip(columns.shown.last()),
    ) else {
        out.remark("no cells");
        return Ok(());
    };
    let width = columns.shown.len();
    package.count_text(rows.shown.len() * width * "| ".len())?;

    let range = range_name((*first.0, *first.1), (*last.0, *last.1));
    let empty_rows = rows.describe_gaps("rows", row_name);
    let empty_columns = columns.describe_gaps("columns", column_name);
    out.remark(&format!("cells {range}{empty_rows}{empty_columns}"));

    let mut spans = spans.into_iter().peekable();
    for (index, row) in rows.shown.iter().enumerate() {
        let mut in_row = vec![""; width];
        while let Some(((_, column), span)) = spans.next_if(|(at, _)| at.0 == *row) {
            if let Ok(index) = columns.shown.binary_search(&column) {
                in_row[index] = &texts[span.start as usize..span.end as usize];
            }
        }
        if index == 0 {
            out.table_head(&in_row, width);
        } else {
            out.table_row(&in_row, width);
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

/// Where a range such as `B2:C4`, or the one cell `B2`, begins.
pub(super) fn first_position(range: &str) -> Option<Position> {
    let cell = range.split(':').next()?.replace('$', "");
    let (letters, digits) = cell.split_at(cell.find(|c: char| !c.is_ascii_uppercase())?);
    let mut column: u32 = 0;
    for letter in letters.bytes() {
        column = column
            .checked_mul(26)?
            .checked_add(u32::from(letter - b'A') + 1)?;
    }
    let row: u32 = digits.parse().ok()?;
    Some((row.checked_sub(1)?, column.checked_sub(1)?))
}

/// Such as `A1:C4`, or `A1` for one cell.
fn range_name(first: Position, last: Position) -> String {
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
