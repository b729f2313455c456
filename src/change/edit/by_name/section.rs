//! Replacing and deleting a section of Markdown, and inserting beside one. Nothing is shifted there.

use std::ops::Range;

use bstr::ByteSlice;

use super::layout::{TextLayout, without_blank_ends};
use super::named_edit::{NamedAction, NamedChange};
use crate::content::lines;
use crate::content::syntax::{Outline, Symbol};
use crate::error::Result;

/// Does `action` to the section under the heading `symbol`, its subsections included.
pub(super) fn change(
    layout: TextLayout,
    outline: &Outline,
    symbol: &Symbol,
    action: &NamedAction,
) -> Result<NamedChange> {
    let own = lines::covering(layout.text, &(symbol.extent.start..symbol.extent.end));
    match action {
        NamedAction::Replace(new) => {
            layout.require_no_conflict(&own)?;
            Ok(replace(layout, own, whole_lines(new)))
        }
        NamedAction::Delete => {
            layout.require_no_conflict(&own)?;
            Ok(layout.remove_lines(&own).into())
        }
        NamedAction::Insert(side, new) => {
            let gap = layout
                .gap_to_sibling(outline, symbol, &own, *side)
                .unwrap_or(1);
            Ok(layout.insert(&own, *side, gap, &whole_lines(new))?.into())
        }
    }
}

/// The heading stays, unless `new` starts with one.
fn replace(layout: TextLayout, own: Range<usize>, new: Vec<u8>) -> NamedChange {
    let outline = Outline::of_markdown(&new.to_str_lossy());
    if outline
        .all()
        .first()
        .is_some_and(|heading| heading.line == 1)
    {
        return layout.put_lines(own, new).into();
    }
    let heading_end = heading_end(layout.text, &own);
    let splices = if heading_end == own.end {
        layout.put_lines(own.end..own.end, [b"\n", &new[..]].concat())
    } else {
        layout.put_lines(layout.blank_lines_below(heading_end).end..own.end, new)
    };
    let mut change = NamedChange::from(splices);
    change.note("the new text has no heading, so the section keeps its own");
    change
}

/// Where the line after the heading starts. A heading without hashes ends with its underline.
fn heading_end(text: &[u8], section: &Range<usize>) -> usize {
    for (start, line) in lines::located(&text[..section.end], section.start) {
        let has_hashes = start == section.start && line.unindented().starts_with(b"#");
        let is_underline = line
            .body
            .trim_ascii()
            .iter()
            .all(|byte| b"=-".contains(byte));
        if has_hashes || is_underline {
            return start + line.size();
        }
    }
    section.end
}

/// `new` without the blank lines at its ends. Blanks that end its last line stay, since they mean a break.
fn whole_lines(new: &[u8]) -> Vec<u8> {
    let end = new.trim_ascii_end().len();
    let trailing = lines::Line::new(&new[end..lines::end(new, end)]).body;
    [without_blank_ends(new), trailing, b"\n"].concat()
}
