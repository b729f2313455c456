//! Putting text into a file, and taking it out, so that indentation and blank lines come out right.

use std::ops::Range;
use std::path::Path;

use bstr::ByteSlice;

use super::named_edit::InsertSide;
use crate::change::matching::{Rewriter, explain};
use crate::change::text::{LineSplice, Splice, splices_for_lines};
use crate::content::lines::{self, Line};
use crate::content::syntax::{Outline, Symbol};
use crate::error::{Code, Result};

/// The text of a file under an edit by name.
#[derive(Clone, Copy)]
pub(super) struct TextLayout<'a> {
    pub text: &'a [u8],
    pub path: &'a Path,
    /// The guards are lifted.
    pub force: bool,
}

impl<'a> TextLayout<'a> {
    /// The indentation of the line that holds `offset`.
    pub fn indent_at(self, offset: usize) -> &'a [u8] {
        lines::at(self.text, offset).indent()
    }

    /// What follows `offset` on its line.
    pub fn rest_of_line(self, offset: usize) -> &'a [u8] {
        Line::new(&self.text[offset..lines::end(self.text, offset)]).body
    }

    /// The whole lines of `span`, if they hold nothing else but a comma or a comment after it.
    pub fn own_lines(self, span: &Range<usize>) -> Option<Range<usize>> {
        let start = lines::start_before_blanks(self.text, span.start)?;
        if !is_trailer(self.rest_of_line(span.end)) {
            return None;
        }
        Some(start..lines::end(self.text, span.end))
    }

    /// Puts `new` at `place` as it is, but for its line endings.
    pub fn put(self, place: Range<usize>, new: impl Into<Vec<u8>>) -> Splice<'static> {
        Rewriter::new(self.text, self.path).part(place, new.into().into())
    }

    /// Puts `new` in the place of `span`, with its further lines shifted to `indent`.
    ///
    /// What shares a line with `span` stays.
    pub fn replace(
        self,
        span: &Range<usize>,
        indent: &[u8],
        new: &[u8],
    ) -> Result<Vec<Splice<'static>>> {
        let whole = lines::covering(self.text, span);
        let mut new = with_first_line_indented(without_blank_ends(new), indent);
        let after = self.rest_of_line(span.end);
        new.extend_from_slice(unless_repeated(after, &new));
        let mut text = Rewriter::new(self.text, self.path).shifted_block(&whole, indent, &new)?;
        let before = &self.text[whole.start..span.start];
        if !before.trim_ascii().is_empty() && text.starts_with(indent) {
            text.splice(..indent.len(), before.iter().copied());
        }
        Ok(self.put_lines(whole, text))
    }

    /// The lines of `new` as they would replace the lines at `place`, the first one at `indent`.
    pub fn shifted(self, place: &Range<usize>, indent: &[u8], new: &[u8]) -> Result<Vec<u8>> {
        Rewriter::new(self.text, self.path).shifted_block(place, indent, without_blank_ends(new))
    }

    /// Puts whole lines in the place of the whole lines in `range`.
    pub fn put_lines(self, range: Range<usize>, text: Vec<u8>) -> Vec<Splice<'static>> {
        splices_for_lines(self.text, &[LineSplice { range, text }])
    }

    /// Puts the lines `new` beside the lines `anchor`, with `gap` blank lines between.
    pub fn insert(
        self,
        anchor: &Range<usize>,
        side: InsertSide,
        gap: usize,
        new: &[u8],
    ) -> Result<Vec<Splice<'static>>> {
        let blank_lines = b"\n".repeat(gap);
        let (offset, text) = match side {
            InsertSide::Before => (anchor.start, [new, &blank_lines].concat()),
            InsertSide::After => (anchor.end, [&blank_lines, new].concat()),
        };
        if !self.force && self.has_beside(offset, side, new) {
            return Err(explain::already_applied(self.text, &(offset..offset)));
        }
        Ok(self.put_lines(offset..offset, text))
    }

    /// Whether the lines of `new` are on that side of `offset` already, blanks and commas aside.
    fn has_beside(self, offset: usize, side: InsertSide, new: &[u8]) -> bool {
        fn bare<'l>(lines: impl Iterator<Item = Line<'l>>) -> impl Iterator<Item = &'l [u8]> {
            let with_text = lines.filter(|line| !line.is_blank());
            with_text.map(|line| line.body.trim_end_with(|c| c == ',' || c.is_whitespace()))
        }
        let count = bare(lines::split(new)).count();
        match side {
            InsertSide::Before => bare(lines::split(&self.text[..offset]).rev())
                .take(count)
                .eq(bare(lines::split(new).rev())),
            InsertSide::After => bare(lines::split(&self.text[offset..]))
                .take(count)
                .eq(bare(lines::split(new))),
        }
    }

    /// How many blank lines part `symbol`, on `own` lines, from a neighbour of its kind of place.
    ///
    /// The neighbour on `side` is asked first. `None` if it has none.
    pub fn gap_to_sibling(
        self,
        outline: &Outline,
        symbol: &Symbol,
        own: &Range<usize>,
        side: InsertSide,
    ) -> Option<usize> {
        let above = self.blank_lines_above(own.start);
        let below = self.blank_lines_below(own.end);
        let siblings = || {
            let all = outline.all().iter();
            all.filter(|other| other.parent == symbol.parent)
        };
        let has_above = siblings().any(|other| other.extent.end <= above.start);
        let has_below = siblings().any(|other| other.extent.comment_start >= below.end);
        let gap = match (has_above, has_below, side) {
            (true, true, InsertSide::Before) | (true, false, _) => above,
            (_, true, _) => below,
            (false, false, _) => return None,
        };
        Some(lines::count(&self.text[gap]))
    }

    /// Removes the whole lines in `range`, and the blank lines on one side of them.
    ///
    /// The gap that stays is the one that bounds the enclosing block, or else the larger.
    pub fn remove_lines(self, range: &Range<usize>) -> Vec<Splice<'static>> {
        let above = self.blank_lines_above(range.start);
        let below = self.blank_lines_below(range.end);
        let depth = self.indent_at(range.start).len();
        let is_first = above.start == 0 || self.indent_at(above.start - 1).len() < depth;
        let is_last = below.end == self.text.len() || self.indent_at(below.end).len() < depth;
        let has_larger_gap_below =
            lines::count(&self.text[below.clone()]) > lines::count(&self.text[above.clone()]);
        let removed = if is_last || has_larger_gap_below && !is_first {
            above.start..range.end
        } else {
            range.start..below.end
        };
        self.put_lines(removed, Vec::new())
    }

    /// Removes `span` from a line that it shares, with the comma or the blanks that part it from the rest.
    pub fn remove_in_line(self, span: &Range<usize>) -> Splice<'static> {
        let is_blank = |c| c == ' ' || c == '\t';
        let before = self.text[..span.start].trim_end_with(is_blank);
        let after = self.text[span.end..].trim_start_with(is_blank);
        let offset_of = |rest: &[u8]| self.text.len() - rest.len();
        let range = match after.strip_prefix(b",") {
            Some(rest) if lines::is_end(self.text, offset_of(rest)) => {
                before.len()..offset_of(rest)
            }
            Some(rest) => span.start..offset_of(rest.trim_start_with(is_blank)),
            None if before.ends_with(b",") => before.len() - 1..span.end,
            None if lines::is_start(self.text, before.len()) => span.start..offset_of(after),
            None => before.len()..span.end,
        };
        self.put(range, "")
    }

    /// The run of blank lines that ends at the line start `offset`.
    pub fn blank_lines_above(self, offset: usize) -> Range<usize> {
        let blank = lines::split(&self.text[..offset])
            .rev()
            .take_while(|line| line.is_blank());
        offset - blank.map(Line::size).sum::<usize>()..offset
    }

    /// The run of blank lines that starts at the line start `offset`.
    pub fn blank_lines_below(self, offset: usize) -> Range<usize> {
        let blank = lines::split(&self.text[offset..]).take_while(|line| line.is_blank());
        offset..offset + blank.map(Line::size).sum::<usize>()
    }

    /// Fails if `span` has a marker of a merge conflict, since its other markers may lie outside.
    pub fn require_no_conflict(self, span: &Range<usize>) -> Result<()> {
        let is_marker =
            |line: &Line| line.body.starts_with(b"<<<<<<< ") || line.body.starts_with(b">>>>>>> ");
        let mut located = lines::located(&self.text[..span.end], span.start);
        match located.find(|(_, line)| is_marker(line)) {
            Some((offset, _)) if !self.force => Err(Code::InvalidInput
                .error(format!(
                    "a merge conflict is in the way, at line {}",
                    lines::number(self.text, offset)
                ))
                .hint("resolve it first, by its text or its lines")),
            _ => Ok(()),
        }
    }
}

/// `text` without its blank first lines, and without any blanks at its end.
pub(super) fn without_blank_ends(text: &[u8]) -> &[u8] {
    let first = text.len() - text.trim_ascii_start().len();
    text[lines::start(text, first)..].trim_ascii_end()
}

/// Whether `rest`, the end of a line, has nothing but a comma and a comment.
pub(super) fn is_trailer(rest: &[u8]) -> bool {
    let rest = rest.trim_ascii();
    let comment = rest.strip_prefix(b",").unwrap_or(rest).trim_ascii();
    comment.is_empty()
        || comment.starts_with(b"//")
        || comment.starts_with(b"#")
        || comment.starts_with(b"/*") && comment.find("*/") == Some(comment.len() - 2)
}

/// Whether `code` ends with `mark`, before any comment.
pub(super) fn ends_with_mark(code: &[u8], mark: u8) -> bool {
    let last_line = lines::at(code, code.len()).body;
    last_line
        .find_iter(&[mark])
        .any(|place| is_trailer(&last_line[place + 1..]))
}

/// `after`, which follows the replaced text on its line, less what `new` ends with already.
fn unless_repeated<'t>(after: &'t [u8], new: &[u8]) -> &'t [u8] {
    let repeatable = after.trim_ascii_end();
    if is_trailer(after) && new.ends_with(repeatable) {
        return &after[repeatable.len()..];
    }
    match after.strip_prefix(b",") {
        Some(rest) if new.ends_with(b",") => rest,
        _ => after,
    }
}

/// Text that was copied from the middle of its first line has `indent` on all lines but that one.
///
/// This mends such text, where its brackets leave no doubt, and gives any other as it is.
fn with_first_line_indented(new: &[u8], indent: &[u8]) -> Vec<u8> {
    let with_text: Vec<Line> = lines::split(new).filter(|line| !line.is_blank()).collect();
    if let [first, inner @ .., last] = &with_text[..]
        && first.indent().is_empty()
        && matches!(first.body.trim_ascii_end().last(), Some(b'{' | b'['))
        && matches!(last.unindented().first(), Some(b'}' | b']'))
        && last.indent() == indent
        && inner.iter().all(|line| line.indent().len() > indent.len())
    {
        return [indent, new].concat();
    }
    new.to_vec()
}
