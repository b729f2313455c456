//! Writing a page's lines as text.

use super::hyphens::join_parted_words;
use super::lines::TextLine;
use super::tables::{rejoin_rows, table_at};

/// The widest that a cell is padded to, in characters.
const WIDEST_CELL: usize = 60;

pub(super) fn text_of(lines: Vec<TextLine>) -> String {
    let lines = rejoin_rows(lines);
    let mut text = String::new();
    let mut rest = lines.as_slice();
    while let Some(first) = rest.first() {
        if first.starts_paragraph && !text.is_empty() {
            text.push('\n');
        }
        let table = table_at(rest);
        let count = table.as_ref().map_or(1, Vec::len);
        match table {
            Some(rows) if has_hole(&rows) => write_table(rows, first.is_leftwards, &mut text),
            _ => write_prose(&rest[..count], &mut text),
        }
        rest = &rest[count..];
    }
    join_parted_words(&text)
}

/// Whether a cell is empty, so that counting a row's cells does not tell their columns.
fn has_hole(rows: &[Vec<&str>]) -> bool {
    rows.iter().flatten().any(|cell| cell.is_empty())
}

fn write_prose(lines: &[TextLine], text: &mut String) {
    for (index, line) in lines.iter().enumerate() {
        if index > 0 && line.starts_paragraph {
            text.push('\n');
        }
        let mut segments: Vec<&str> = line.segments.iter().map(|part| &*part.text).collect();
        if line.is_leftwards {
            segments.reverse();
        }
        text.push_str(&segments.join(" "));
        text.push('\n');
    }
}

/// Bars part the cells of what is surely a table. Code and formulas also stand in columns, and a bar
/// would be a false character in them, so anything else is only aligned.
fn write_table(mut rows: Vec<Vec<&str>>, is_leftwards: bool, text: &mut String) {
    if is_leftwards {
        for row in &mut rows {
            row.reverse();
        }
    }
    let is_word =
        |cell: &&str| cell.contains(char::is_alphabetic) && !cell.contains(['=', '#', ';']);
    let has_head = rows[0].len() >= 3 && rows[0].iter().all(is_word);
    let mut widths = vec![0; rows[0].len()];
    for row in &rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.chars().count().clamp(*width, WIDEST_CELL);
        }
    }
    for row in &rows {
        let mut line = String::new();
        for (cell, width) in row.iter().zip(&widths) {
            if !has_head {
                line += &format!("{cell:width$}  ");
            } else if cell.is_empty() {
                line += "| ";
            } else {
                line += &format!("| {cell} ");
            }
        }
        if has_head {
            line.push('|');
        }
        text.push_str(line.trim_end());
        text.push('\n');
    }
}
