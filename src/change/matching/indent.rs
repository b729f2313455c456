//! One consistent change of indentation between a request and a file.

use crate::change::text::lines::{self, Line};

const TAB_WIDTHS: [usize; 4] = [4, 8, 2, 3];

/// Turns the request's indentation into the file's: so many columns more, with tabs this wide.
#[derive(Clone, Copy, Debug)]
struct Shift {
    tab_width: usize,
    columns: isize,
}

fn width(indent: &[u8], tab_width: usize) -> usize {
    indent.iter().fold(0, |at, &byte| {
        if byte == b'\t' {
            at + tab_width - at % tab_width
        } else {
            at + 1
        }
    })
}

/// The indentation of each line that has text, in the request and in the file.
pub struct Indents<'a>(Vec<(&'a [u8], &'a [u8])>);

impl<'a> Indents<'a> {
    pub fn new(old: &[Line<'a>], found: impl Iterator<Item = Line<'a>>) -> Self {
        Self(
            old.iter()
                .zip(found)
                .filter(|(old, _)| !old.is_blank())
                .map(|(a, b)| (a.indent(), b.indent()))
                .collect(),
        )
    }

    /// The shifts that explain every line.
    fn shifts(&self) -> impl Iterator<Item = Shift> {
        TAB_WIDTHS.into_iter().filter_map(|tab_width| {
            let mut moves = self.0.iter().map(|(old, found)| {
                width(found, tab_width) as isize - width(old, tab_width) as isize
            });
            let columns = moves.next()?;
            moves
                .all(|other| other == columns)
                .then_some(Shift { tab_width, columns })
        })
    }

    pub fn are_consistent(&self) -> bool {
        self.shifts().next().is_some()
    }

    /// The lines of `new`, indented as the file is round `offset`. `None` if one would start left of the margin.
    pub fn carry_over(&self, new: &[Line], text: &[u8], offset: usize) -> Option<Vec<Vec<u8>>> {
        let written = || {
            new.iter()
                .filter(|line| !line.is_blank())
                .map(|line| line.indent())
        };
        let first = lines::above(text, offset, 30).unwrap_or(0);
        let nearby = || {
            lines::split(&text[first..])
                .take(60)
                .filter(|line| !line.is_blank())
                .map(Line::indent)
        };
        let mut telling = self
            .0
            .iter()
            .map(|pair| pair.1)
            .chain(nearby())
            .chain(written());
        let tabs = telling
            .find(|indent| !indent.is_empty())
            .is_some_and(|indent| indent.starts_with(b"\t"));
        // A tab stands for one level of whichever side indents with spaces.
        let level = if tabs {
            level(self.0.iter().map(|pair| pair.0).chain(written()))
        } else {
            level(nearby())
        };
        let shift = self
            .shifts()
            .min_by_key(|shift| (Some(shift.tab_width) != level, shift.columns != 0))?;
        let reindent = |line: &Line| {
            let indent = line.indent();
            let moved = match self.0.iter().find(|(old, _)| *old == indent) {
                _ if line.is_blank() => Vec::new(),
                Some((_, found)) => found.to_vec(),
                None => {
                    let columns =
                        width(indent, shift.tab_width).checked_add_signed(shift.columns)?;
                    let tab_count = if tabs { columns / shift.tab_width } else { 0 };
                    [
                        b"\t".repeat(tab_count),
                        b" ".repeat(columns - tab_count * shift.tab_width),
                    ]
                    .concat()
                }
            };
            Some([&moved, &line.body[indent.len()..]].concat())
        };
        new.iter().map(reindent).collect()
    }
}

/// The commonest step between the indentation of neighbouring lines that use spaces.
fn level<'a>(indents: impl Iterator<Item = &'a [u8]>) -> Option<usize> {
    let widths: Vec<usize> = indents
        .filter(|indent| !indent.contains(&b'\t'))
        .map(<[u8]>::len)
        .collect();
    let uses = |level: usize| {
        widths
            .windows(2)
            .filter(|pair| pair[0].abs_diff(pair[1]) == level)
            .count()
    };
    TAB_WIDTHS
        .into_iter()
        .rev()
        .filter(|&level| uses(level) > 0)
        .max_by_key(|&level| uses(level))
}
