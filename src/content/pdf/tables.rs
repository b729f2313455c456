//! Finding the lines whose segments stand in columns, so that an empty cell keeps its place.

use std::ops::Range;

use super::lines::{TextLine, TextSegment};

/// How far apart two rows may be, in ems. The parts of a formula are closer.
const ROW_GAPS: Range<f64> = 0.95..4.0;
/// Two segments on one baseline are at most this far above each other, in ems.
const SAME_BASELINE: f64 = 0.2;
/// A line with more characters is prose, and not a cell that was drawn apart from its row.
const LONGEST_STRAY_CELL: usize = 20;
const MAX_COLUMNS: usize = 64;
/// Matching lines by their baselines takes the square of their number.
const MAX_LINES_MATCHED: usize = 2000;

/// Puts cells back into their rows where a table was drawn column by column, as are the values on a
/// form that was filled and flattened.
pub(super) fn rejoin_rows(lines: Vec<TextLine>) -> Vec<TextLine> {
    if lines.len() > MAX_LINES_MATCHED {
        return lines;
    }
    let mut joined: Vec<TextLine> = Vec::new();
    for strip in strips(lines) {
        let rows: Option<Vec<usize>> = strip.iter().map(|line| row_of(line, &joined)).collect();
        match rows {
            Some(rows) => {
                for (line, row) in strip.into_iter().zip(rows) {
                    joined[row].segments.extend(line.segments);
                }
            }
            None => joined.extend(strip),
        }
    }
    joined
}

/// The lines in groups, each ending where the drawing goes back up the page.
fn strips(lines: Vec<TextLine>) -> Vec<Vec<TextLine>> {
    let mut strips: Vec<Vec<TextLine>> = Vec::new();
    for line in lines {
        let is_below = |above: &TextLine| above.placement.height_of(line.placement.origin) < 0.0;
        match strips.last_mut() {
            Some(strip) if strip.last().is_some_and(is_below) => strip.push(line),
            _ => strips.push(vec![line]),
        }
    }
    strips
}

/// The earlier line that `cell` continues to the right, if it is short enough to be a cell.
fn row_of(cell: &TextLine, earlier: &[TextLine]) -> Option<usize> {
    let is_short = |segment: &TextSegment| segment.text.chars().count() <= LONGEST_STRAY_CELL;
    if !cell.segments.iter().all(is_short) {
        return None;
    }
    let start = cell.segments.first()?.start;
    earlier.iter().rposition(|row| {
        row.placement.direction == cell.placement.direction
            && height_between(row, cell) < SAME_BASELINE
            && row.segments.last().is_some_and(|last| last.end < start)
    })
}

/// In ems.
fn height_between(one: &TextLine, other: &TextLine) -> f64 {
    let height = one.placement.height_of(other.placement.origin).abs();
    height / one.placement.size.max(other.placement.size)
}

/// The cells of a table that begins with the first of `lines`, by row and column from the left.
/// `None` where no table begins there.
pub(super) fn table_at(lines: &[TextLine]) -> Option<Vec<Vec<&str>>> {
    let first = lines.first()?;
    let mut columns = TableColumns::default();
    if first.segments.len() < 2 || !is_row(first) || !columns.take(first) {
        return None;
    }
    let mut row_count = 1;
    for (index, pair) in lines.windows(2).enumerate() {
        let line = &pair[1];
        let is_near = ROW_GAPS.contains(&height_between(&pair[0], line));
        if !is_near || !is_row(line) || !columns.take(line) {
            break;
        }
        // Short lines at the margin belong to the table only if more rows follow.
        if line.segments.iter().any(|cell| columns.index_of(cell) > 0) {
            row_count = index + 2;
        }
    }
    let mut rows = Vec::new();
    for line in &lines[..row_count] {
        let mut row = vec![""; columns.0.len()];
        for cell in &line.segments {
            *row.get_mut(columns.index_of(cell))? = &cell.text;
        }
        rows.push(row);
    }
    join_heads_with_their_values(&mut rows);
    Some(rows)
}

/// The large brackets and signs of a formula stand on lines of their own, with no word or number.
fn is_row(line: &TextLine) -> bool {
    let mut texts = line.segments.iter().map(|segment| &segment.text);
    texts.any(|text| text.contains(char::is_alphanumeric))
}

/// The stretches of the baseline that a table's cells take, from the left.
#[derive(Default)]
struct TableColumns(Vec<Range<f64>>);

impl TableColumns {
    /// Makes room for the cells of `line`, unless one spans two columns or two share one.
    fn take(&mut self, line: &TextLine) -> bool {
        let mut columns = self.0.clone();
        for cell in &line.segments {
            let index = columns.partition_point(|column| column.end < cell.start);
            let overlapped = columns[index..].partition_point(|column| column.start <= cell.end);
            match overlapped {
                // A line that stands alone between the columns is a caption, or a page number.
                0 if line.segments.len() > 1 && columns.len() < MAX_COLUMNS => {
                    columns.insert(index, cell.start..cell.end)
                }
                1 => {
                    let column = &mut columns[index];
                    *column = column.start.min(cell.start)..column.end.max(cell.end);
                }
                _ => return false,
            }
        }
        let widened = Self(columns);
        let mut taken: Vec<usize> = line
            .segments
            .iter()
            .map(|cell| widened.index_of(cell))
            .collect();
        taken.sort_unstable();
        taken.dedup();
        if taken.len() < line.segments.len() {
            return false;
        }
        *self = widened;
        true
    }

    fn index_of(&self, cell: &TextSegment) -> usize {
        self.0.partition_point(|column| column.end < cell.start)
    }
}

/// A head that is set to the left, over numbers that are set to the right, may miss them all.
fn join_heads_with_their_values(rows: &mut [Vec<&str>]) {
    let mut column = 0;
    while rows.first().is_some_and(|head| column + 1 < head.len()) {
        let is_lone_head = rows[0][column].starts_with(char::is_alphabetic)
            && rows[0][column + 1].is_empty()
            && rows[1..].iter().all(|row| row[column].is_empty());
        if is_lone_head {
            rows[0].swap(column, column + 1);
            for row in rows.iter_mut() {
                row.remove(column);
            }
        }
        column += 1;
    }
}
