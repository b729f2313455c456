//! The lines most like a text that matched nowhere, and how they differ from it.

use std::fmt::Write;
use std::ops::Range;

use bstr::ByteSlice;
use similar::DiffTag;

use super::closest::{best_part, closest, likeness};
use super::explain::{QUOTED_LINES, QUOTED_WIDTH, excerpt, quote};
use crate::change::text::lines::{self, Line};
use crate::phrase::counted;

const DIFFERENCES: usize = 5;
/// How many lines OLD may lack, or have too many, at either end.
const SLACK: usize = 8;

pub struct Passage {
    range: Range<usize>,
    pub first_number: usize,
    /// From the first line that has a counterpart in OLD to the last.
    pub core: Range<usize>,
    /// The offset of the first line that differs.
    focus: usize,
    differences: Vec<String>,
}

impl Passage {
    pub fn closest(text: &[u8], old: &[u8]) -> Option<Self> {
        let old: Vec<Line> = lines::split(old).collect();
        let guess = closest(text, &old)?;
        let slack = if old.len() == 1 { 0 } else { SLACK };
        let from = lines::above(text, guess, slack).unwrap_or(0);
        let lead = lines::newlines(&text[from..guess]);
        let found: Vec<Line> = lines::split(&text[from..])
            .take(lead + old.len() + 2 * slack)
            .collect();
        let starts = lines::starts(
            text,
            from..from + found.iter().map(|line| line.size()).sum::<usize>(),
        );
        let pairs = counterparts(&old, &found);
        let (head, tail) = pairs
            .first()
            .copied()
            .zip(pairs.last().copied())
            .unwrap_or(((0, lead), (0, lead)));
        let (first, end) = (
            head.1.saturating_sub(head.0),
            (tail.1 + old.len() - tail.0).min(found.len()),
        );
        let first_number = lines::newlines(&text[..starts[first]]) + 1;
        let pairs: Vec<_> = pairs
            .iter()
            .map(|&(wanted, there)| (wanted, there - first))
            .collect();
        let differences = differences(&old, &found[first..end], &pairs, first_number);
        Some(Self {
            range: starts[first]..starts[end],
            first_number,
            core: starts[head.1]..*starts.get(tail.1 + 1)?,
            focus: starts[first + differences.first().map_or(0, |(index, _)| *index)],
            differences: differences.into_iter().map(|(_, words)| words).collect(),
        })
    }

    pub fn describe(&self, text: &[u8]) -> String {
        let long = lines::count(&text[self.range.clone()]) > QUOTED_LINES;
        let start = lines::above(text, self.focus, 10)
            .filter(|_| long)
            .unwrap_or(0)
            .max(self.range.start);
        let number = self.first_number + lines::newlines(&text[self.range.start..start]);
        let mut words = quote(text, start..self.range.end, number);
        for difference in self.differences.iter().take(DIFFERENCES) {
            let _ = write!(words, "\n{difference}");
        }
        if let Some(more @ 1..) = self.differences.len().checked_sub(DIFFERENCES) {
            let _ = write!(words, "\n… and {}", counted(more, "more difference"));
        }
        words
    }
}

/// The indices of the lines of `old` and `found` that are the same but for their indentation, or much alike.
fn counterparts(old: &[Line], found: &[Line]) -> Vec<(usize, usize)> {
    fn bare<'a>(lines: &[Line<'a>]) -> Vec<&'a [u8]> {
        lines.iter().map(|line| line.body.trim_ascii()).collect()
    }
    let (old, found) = (bare(old), bare(found));
    let mut pairs = Vec::new();
    for (tag, wanted, mut there) in lines::differences(&old, &found)
        .iter()
        .map(|op| op.as_tag_tuple())
    {
        if tag == DiffTag::Equal {
            pairs.extend(wanted.zip(there));
            continue;
        }
        for index in wanted.take(QUOTED_LINES) {
            let rated = there
                .clone()
                .take(3 * SLACK)
                .rev()
                .map(|other| (likeness(found[other], old[index]), other));
            if let Some((_, best)) = rated
                .filter(|(likeness, _)| *likeness >= 0.5)
                .max_by(|a, b| a.0.total_cmp(&b.0))
            {
                pairs.push((index, best));
                there.start = best + 1;
            }
        }
    }
    pairs
}

/// A sentence for each difference, with the index of its line in `found`.
fn differences(
    old: &[Line],
    found: &[Line],
    pairs: &[(usize, usize)],
    first_number: usize,
) -> Vec<(usize, String)> {
    let (mut all, mut next) = (Vec::new(), (0, 0));
    let mut tell = |index: usize, wanted: Option<&Line>, there: Option<&Line>| {
        let words = match (
            wanted.map(|line| line.body.trim_ascii()),
            there.map(|line| line.body.trim_ascii()),
        ) {
            (wanted, there) if wanted == there => return,
            (Some(wanted), Some(there)) if old.len() == 1 && there.len() <= QUOTED_WIDTH => {
                contrast(
                    Some(best_part(there, wanted))
                        .filter(|part| *part != wanted)
                        .unwrap_or(there),
                    wanted,
                )
            }
            (Some(wanted), Some(there)) => contrast(there, wanted),
            (Some(wanted), None) => {
                format!("lacks, above it, the old text's line {}", shown(wanted))
            }
            (None, _) => "is missing from the old text".to_owned(),
        };
        all.push((index, format!("line {} {words}", first_number + index)));
    };
    for &(wanted, there) in pairs.iter().chain([&(old.len(), found.len())]) {
        let (old_gap, found_gap) = (&old[next.0..wanted], &found[next.1..there]);
        for step in 0..old_gap.len().max(found_gap.len()) {
            tell(
                (next.1 + step).min(there),
                old_gap.get(step),
                found_gap.get(step),
            );
        }
        tell(there, old.get(wanted), found.get(there));
        next = (wanted + 1, there + 1);
    }
    if all.is_empty() {
        let pairs = found
            .iter()
            .zip(old)
            .enumerate()
            .filter(|(_, (line, wanted))| line.indent() != wanted.indent());
        all.extend(pairs.map(|(index, (line, wanted))| {
            let (number, there, asked) = (
                first_number + index,
                blanks(line.indent()),
                blanks(wanted.indent()),
            );
            (
                index,
                format!("line {number} is indented by {there}, and in the old text by {asked}"),
            )
        }));
    }
    all
}

fn blanks(indent: &[u8]) -> String {
    let tabs = indent.iter().filter(|&&byte| byte == b'\t').count();
    match (tabs, indent.len() - tabs) {
        (0, spaces) => counted(spaces, "space"),
        (tabs, 0) => counted(tabs, "tab"),
        (tabs, spaces) => format!("{} and {}", counted(tabs, "tab"), counted(spaces, "space")),
    }
}

/// Names the words in which two lines differ.
fn contrast(found: &[u8], wanted: &[u8]) -> String {
    if found.len() > QUOTED_WIDTH && wanted.len() < found.len() / 2 {
        let focus = wanted
            .chunks(8)
            .find_map(|piece| found.find(piece))
            .unwrap_or(0);
        return format!("is long; the closest part is `{}`", excerpt(found, focus));
    }
    let in_word = |byte: &&u8| !byte.is_ascii_whitespace() && !b"()[]{},;".contains(byte);
    let same = found.iter().zip(wanted).take_while(|(a, b)| a == b).count();
    let head = same
        - found[..same]
            .iter()
            .rev()
            .take_while(in_word)
            .take(40)
            .count();
    let same = found[same..]
        .iter()
        .rev()
        .zip(wanted[same..].iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let tail = same
        - found[found.len() - same..]
            .iter()
            .take_while(in_word)
            .take(40)
            .count();
    let (there, asked) = (
        shown(&found[head..found.len() - tail]),
        shown(&wanted[head..wanted.len() - tail]),
    );
    format!("has {there} where the old text has {asked}")
}

/// A piece of a line in backticks, with what cannot be seen spelled out.
fn shown(piece: &[u8]) -> String {
    let spell = |c: char| {
        if "\\'\"".contains(c) {
            c.to_string()
        } else {
            c.escape_debug().to_string()
        }
    };
    format!(
        "`{}`",
        excerpt(piece, 0).chars().map(spell).collect::<String>()
    )
}
