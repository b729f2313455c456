//! One consistent change of indentation between a request and a file.

use crate::content::lines::{self, Line};

/// The widths that a tab may stand for, likeliest first.
const TAB_WIDTHS: [usize; 4] = [4, 8, 2, 3];
/// How many lines on each side of a place tell how the file indents.
const NEARBY: usize = 30;

/// For each line that has text, its indentation in the request and in the file.
pub type IndentPairs<'a> = Vec<(&'a [u8], &'a [u8])>;

/// The indentation of the lines of `old`, and of the lines of `found` that they matched.
pub fn indent_pairs<'a>(old: &[Line<'a>], found: &'a [u8]) -> IndentPairs<'a> {
    old.iter()
        .zip(lines::split(found))
        .filter(|(old, _)| !old.is_blank())
        .map(|(old, found)| (old.indent(), found.indent()))
        .collect()
}

/// Whether all lines of `old` are the same number of columns away from those of `found`.
pub fn is_one_shift(old: &[Line], found: &[u8]) -> bool {
    !Offset::all_for(&indent_pairs(old, found)).is_empty()
}

/// How many columns more the file indents than the request, if tabs are this wide.
#[derive(Clone, Copy, Debug)]
struct Offset {
    tab_width: usize,
    columns: isize,
}

impl Offset {
    /// Those that explain every pair.
    fn all_for(pairs: &IndentPairs) -> Vec<Self> {
        let mut offsets = Vec::new();
        for tab_width in TAB_WIDTHS {
            let mut moves = pairs.iter().map(|(old, found)| {
                width(found, tab_width) as isize - width(old, tab_width) as isize
            });
            if let Some(columns) = moves.next()
                && moves.all(|other| other == columns)
            {
                offsets.push(Self { tab_width, columns });
            }
        }
        offsets
    }
}

/// Turns the request's indentation into the file's.
pub(super) struct Reindent<'a> {
    pairs: IndentPairs<'a>,
    offset: Offset,
    file_uses_tabs: bool,
    request_uses_tabs: bool,
}

impl<'a> Reindent<'a> {
    /// For the lines `new`, which go to `start` in `text`. `None` if `pairs` show no one shift.
    pub fn new(pairs: IndentPairs<'a>, new: &[Line], text: &[u8], start: usize) -> Option<Self> {
        let first_nearby = lines::above(text, start, NEARBY).unwrap_or(0);
        let nearby = indents(lines::split(&text[first_nearby..]).take(2 * NEARBY));
        let mut requested: Vec<&[u8]> = pairs.iter().map(|(old, _)| *old).collect();
        requested.extend(indents(new.iter().copied()));
        let found: Vec<&[u8]> = pairs.iter().map(|(_, found)| *found).collect();
        let request_uses_tabs = requested.iter().any(|indent| indent.starts_with(b"\t"));
        let file_uses_tabs = mostly_tabs(&found)
            .or_else(|| mostly_tabs(&nearby))
            .unwrap_or(request_uses_tabs);
        // A tab stands for one level of whichever side indents with spaces.
        let level = level(if file_uses_tabs { &requested } else { &nearby });
        let offset = Offset::all_for(&pairs)
            .into_iter()
            .min_by_key(|offset| (Some(offset.tab_width) != level, offset.columns != 0))?;
        Some(Self {
            pairs,
            offset,
            file_uses_tabs,
            request_uses_tabs,
        })
    }

    /// `line` as the file would indent it. `None` if it would start left of the margin.
    pub fn apply(&self, line: Line) -> Option<Vec<u8>> {
        if line.is_blank() {
            return Some(Vec::new());
        }
        let indent = match self.by_example(line.indent()) {
            Some(indent) => indent,
            None => self.by_columns(line.indent())?,
        };
        Some([&indent, line.unindented()].concat())
    }

    /// The indentation that a matched line shows. What goes beyond it, such as alignment, stays.
    fn by_example(&self, indent: &[u8]) -> Option<Vec<u8>> {
        let examples = self.pairs.iter().filter(|(old, _)| indent.starts_with(old));
        let (old, found) = examples.rev().max_by_key(|(old, _)| old.len())?;
        let beyond = &indent[old.len()..];
        if !beyond.is_empty() && self.file_uses_tabs != self.request_uses_tabs {
            return None;
        }
        Some([found, beyond].concat())
    }

    fn by_columns(&self, indent: &[u8]) -> Option<Vec<u8>> {
        let Offset { tab_width, columns } = self.offset;
        let columns = width(indent, tab_width).checked_add_signed(columns)?;
        let tabs = if self.file_uses_tabs {
            columns / tab_width
        } else {
            0
        };
        Some([b"\t".repeat(tabs), b" ".repeat(columns - tabs * tab_width)].concat())
    }
}

fn indents<'a>(lines: impl Iterator<Item = Line<'a>>) -> Vec<&'a [u8]> {
    let with_text = lines.filter(|line| !line.is_blank());
    with_text.map(Line::indent).collect()
}

/// `None` if nothing is indented. One space, as before the `*` of a comment, is no indentation.
fn mostly_tabs(indents: &[&[u8]]) -> Option<bool> {
    let count = |start: &[u8]| indents.iter().filter(|i| i.starts_with(start)).count();
    let (tabs, spaces) = (count(b"\t"), count(b"  "));
    if tabs + spaces == 0 {
        return None;
    }
    Some(tabs >= spaces)
}

fn width(indent: &[u8], tab_width: usize) -> usize {
    let mut column = 0;
    for &byte in indent {
        column += if byte == b'\t' {
            tab_width - column % tab_width
        } else {
            1
        };
    }
    column
}

/// The commonest step between the indentation of neighbouring lines that use spaces.
fn level(indents: &[&[u8]]) -> Option<usize> {
    let widths: Vec<usize> = indents
        .iter()
        .filter(|indent| !indent.contains(&b'\t'))
        .map(|indent| indent.len())
        .collect();
    let uses = |level: usize| {
        let steps = widths.windows(2).map(|pair| pair[0].abs_diff(pair[1]));
        steps.filter(|&step| step == level).count()
    };
    TAB_WIDTHS
        .into_iter()
        .rev()
        .filter(|&level| uses(level) > 0)
        .max_by_key(|&level| uses(level))
}
