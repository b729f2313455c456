//! Edits by line number. All numbers refer to the file as it was, so these go first, together.

use std::ops::Range;

use crate::change::matching::{adds_lines_again, explain};
use crate::change::text::{Draft, LineSplice, splices_for_lines};
use crate::content::lines::{self, Numbering};
use crate::content::span::Span;
use crate::content::text::Tag;
use crate::error::{Code, Error, Result};
use crate::phrase;
use crate::phrase::arg;

/// Puts lines in the place of others, or between them.
#[derive(Clone, Debug)]
pub struct LineEdit {
    pub(super) target: LineTarget,
    pub(super) new: Vec<u8>,
}

/// Where the lines of a [`LineEdit`] go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LineTarget {
    Replace(Span),
    /// 0 is the start of the file.
    After(usize),
    End,
}

/// Reads the one range that an edit replaces.
pub fn parse_lines(text: &str) -> Result<Span, String> {
    if let Some((first, last)) = text.split_once(',') {
        return Err(format!(
            "`{text}` is a range to sed, and single lines to `at read`; write the range as {first}-{last}"
        ));
    }
    text.parse()
}

impl LineTarget {
    fn range(self, text: &[u8], numbering: &mut Numbering) -> Result<Range<usize>> {
        match self {
            Self::Replace(span) => numbering.span(span),
            Self::After(line) => match numbering.offset(line.saturating_add(1)) {
                Some(offset) => Ok(offset..offset),
                None => Err(numbering.no_line(line)),
            },
            Self::End => Ok(text.len()..text.len()),
        }
    }
}

impl LineEdit {
    pub(super) fn is_append(&self) -> bool {
        self.target == LineTarget::End
    }
}

/// `tag_required`, with the lines that `edits` mean in `text`, and the `tag` that vouches for them.
pub(super) fn tag_required(text: &[u8], tag: Tag, edits: &[&LineEdit]) -> Error {
    let mut numbering = Numbering::new(text);
    let mut message =
        format!("line numbers need the file's tag, which is now {tag}. The lines meant:");
    for edit in edits.iter().filter(|edit| !edit.is_append()) {
        let mut range = match edit.target.range(text, &mut numbering) {
            Ok(range) => range,
            Err(out_of_range) => return out_of_range,
        };
        if range.is_empty() {
            range = lines::start(text, range.start.saturating_sub(1))..lines::end(text, range.end);
        }
        message += &explain::quote(text, range.clone(), numbering.number(range.start));
    }
    let hint = phrase![
        "if these are the right lines, repeat with ",
        arg("tag", tag)
    ];
    Code::TagRequired
        .error(message)
        .hint(hint)
        .detail("tag", tag.to_string())
}

/// Applies `edits` together. `force` lets lines be added twice.
pub(super) fn apply(draft: &mut Draft, edits: &[&LineEdit], force: bool) -> Result<()> {
    let text = draft.text();
    let mut numbering = Numbering::new(text);
    let mut splices = Vec::new();
    for edit in edits {
        let splice = LineSplice {
            range: edit.target.range(text, &mut numbering)?,
            text: edit.new.clone(),
        };
        if !force && !edit.is_append() && is_applied(text, &splice) {
            return Err(explain::already_applied(text, &splice.range));
        }
        splices.push(splice);
    }
    splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
    for [earlier, later] in splices.array_windows() {
        if later.range.start < earlier.range.end {
            let line = numbering.number(later.range.start);
            return Err(Code::InvalidInput.error(format!("two edits overlap at line {line}")));
        }
    }
    draft.splice_lines(&splices);
    Ok(())
}

fn is_applied(text: &[u8], splice: &LineSplice) -> bool {
    let splices = splices_for_lines(text, std::slice::from_ref(splice));
    adds_lines_again(text, &splice.range, &splices)
}
