//! The three-way merge by which an undo keeps later changes to the same file.

use std::ops::Range;
use std::path::Path;

use bstr::ByteSlice;
use similar::DiffTag;

use crate::content::lines;
use crate::content::text::Form;

/// Larger files are not merged.
pub const LARGEST_MERGED: u64 = 32 << 20;

/// What one side puts in the place of some lines of the base.
#[derive(Debug, PartialEq, Eq)]
struct LineChange<'a> {
    /// Indices of lines in the base. For an insertion the range is empty.
    replaced: Range<usize>,
    lines: &'a [&'a [u8]],
}

impl LineChange<'_> {
    /// Whether each line is replaced by one line, so that the lines around it keep their meaning.
    fn is_line_for_line(&self) -> bool {
        self.replaced.len() == self.lines.len()
    }

    /// Whether `next`, which starts no earlier, overlaps this change or touches it in a way that
    /// leaves their order or meaning open, as a line added to the end of a function that is removed.
    fn conflicts_with(&self, next: &Self) -> bool {
        let are_both_plain = self.is_line_for_line() && next.is_line_for_line();
        next.replaced.start < self.replaced.end
            || (next.replaced.start == self.replaced.end && !are_both_plain)
    }
}

/// `base` with the changes of both `one` and `other`; `None` if they conflict, or any is binary.
pub fn merge(path: &Path, base: &[u8], one: &[u8], other: &[u8]) -> Option<Vec<u8>> {
    let is_binary = |bytes: &[u8]| Form::of(bytes, None).is_binary(path, bytes);
    if is_binary(base) || is_binary(one) || is_binary(other) {
        return None;
    }
    let base: Vec<&[u8]> = base.lines_with_terminator().collect();
    let one: Vec<&[u8]> = one.lines_with_terminator().collect();
    let other: Vec<&[u8]> = other.lines_with_terminator().collect();
    let mut changes = line_changes(&base, &one);
    changes.extend(line_changes(&base, &other));
    changes.sort_by_key(|change| (change.replaced.start, change.replaced.end));
    // What both sides did alike is done once.
    changes.dedup();
    if changes
        .windows(2)
        .any(|pair| pair[0].conflicts_with(&pair[1]))
    {
        return None;
    }
    let mut merged: Vec<&[u8]> = Vec::new();
    let mut next_line = 0;
    for change in changes {
        merged.extend(&base[next_line..change.replaced.start]);
        merged.extend(change.lines);
        next_line = change.replaced.end;
    }
    merged.extend(&base[next_line..]);
    Some(merged.concat())
}

/// The runs of lines in which `side` differs from `base`. No two of them touch.
fn line_changes<'a>(base: &[&[u8]], side: &'a [&'a [u8]]) -> Vec<LineChange<'a>> {
    let mut runs: Vec<(Range<usize>, Range<usize>)> = Vec::new();
    let mut base_line = 0;
    let mut side_line = 0;
    for op in lines::differences(base, side) {
        let replaced = base_line..base_line + op.old_range().len();
        let added = side_line..side_line + op.new_range().len();
        base_line = replaced.end;
        side_line = added.end;
        if op.tag() == DiffTag::Equal {
            continue;
        }
        match runs.last_mut() {
            Some((last_replaced, last_added)) if last_replaced.end == replaced.start => {
                last_replaced.end = replaced.end;
                last_added.end = added.end;
            }
            _ => runs.push((replaced, added)),
        }
    }
    let change = |(replaced, added)| LineChange {
        replaced,
        lines: &side[added],
    };
    runs.into_iter().map(change).collect()
}
