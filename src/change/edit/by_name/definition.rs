//! Replacing and deleting a definition in source code, and inserting beside one.

use std::ops::Range;

use bstr::ByteSlice;

use super::layout::{TextLayout, ends_with_mark, is_trailer, without_blank_ends};
use super::named_edit::{InsertSide, NamedAction, NamedChange};
use super::preamble::NewDefinition;
use crate::change::text::Splice;
use crate::content::lines::{self, Line};
use crate::content::syntax::{self, Extent, Outline, Symbol};
use crate::error::{Code, Result};
use crate::phrase;
use crate::phrase::arg_name;

/// A definition, and the file round it.
#[derive(Clone, Copy)]
pub(super) struct Definition<'a> {
    pub layout: TextLayout<'a>,
    pub outline: &'a Outline,
    pub symbol: &'a Symbol,
}

/// Does `action` to `symbol`.
pub(super) fn change(
    layout: TextLayout,
    outline: &Outline,
    symbol: &Symbol,
    action: &NamedAction,
) -> Result<NamedChange> {
    let definition = Definition {
        layout,
        outline,
        symbol,
    };
    if !layout.force && !matches!(action, NamedAction::Insert(InsertSide::Before, _)) {
        layout.require_no_conflict(&definition.whole())?;
        definition.require_clear_end()?;
    }
    let splices = match action {
        NamedAction::Replace(new) => definition.replace(without_blank_ends(new))?,
        NamedAction::Delete => definition.delete()?,
        NamedAction::Insert(side, new) => definition.insert(*side, without_blank_ends(new))?,
    };
    Ok(splices.into())
}

impl<'a> Definition<'a> {
    /// Its bytes, with its comment and decorators.
    pub(super) fn whole(self) -> Range<usize> {
        self.symbol.extent.comment_start..self.symbol.extent.end
    }

    pub(super) fn decorators(self) -> &'a [u8] {
        &self.layout.text[self.symbol.extent.decorators_start..self.symbol.extent.start]
    }

    /// The comment and the decorators each stay, unless `new` has its own.
    fn replace(self, new: &[u8]) -> Result<Vec<Splice<'static>>> {
        let Self { layout, symbol, .. } = self;
        let Extent {
            comment_start,
            decorators_start,
            start,
            end,
            ..
        } = symbol.extent;
        let given = NewDefinition::split(new, &layout.text[comment_start..decorators_start]);
        let has_comment = !given.comment.is_empty();
        let has_decorators = given.has_decorators() || given.opens_like(self.decorators());
        let keeps_decorators = decorators_start < start && !has_decorators;
        if keeps_decorators || comment_start < decorators_start && !has_comment {
            self.require_same_subject(&given)?;
        }
        if !keeps_decorators {
            if !given.opens_like(self.decorators()) {
                self.require_clear_start()?;
            }
            let from = if has_comment {
                comment_start
            } else {
                decorators_start
            };
            return self.replace_span(from..end, new);
        }
        let mut splices = Vec::new();
        if has_comment {
            let old_comment = lines::start(layout.text, comment_start)
                ..lines::start(layout.text, decorators_start);
            let comment = layout.shifted(
                &old_comment,
                layout.indent_at(decorators_start),
                given.comment,
            )?;
            splices = layout.put_lines(old_comment, comment);
        }
        splices.extend(self.replace_span(start..end, given.code)?);
        Ok(splices)
    }

    /// `new` may be given as whole lines, with the code that shares them.
    fn replace_span(self, mut span: Range<usize>, new: &[u8]) -> Result<Vec<Splice<'static>>> {
        let layout = self.layout;
        let indent = layout.indent_at(span.start);
        let line_start = lines::start(layout.text, span.start) + indent.len();
        let before = &layout.text[line_start.min(span.start)..span.start];
        let after = layout.rest_of_line(span.end).trim_ascii_end();
        let repeats_before = !before.is_empty() && new.trim_ascii_start().starts_with(before);
        if repeats_before {
            span.start = line_start;
        }
        // A lone bracket after it is too easily taken for the new text's own.
        let is_telling = repeats_before || after.trim_ascii().len() > 1;
        if is_telling && new.ends_with(after) {
            span.end += after.len();
        }
        // The semicolon of `a = 1, b = 2;` is the statement's, and not that of `b`.
        if layout.text[span.clone()].ends_with(b";")
            && !new.trim_ascii_end().ends_with(b";")
            && self.follows_comma()
        {
            span.end -= 1;
        }
        if !repeats_before {
            self.require_own_declaration(new)?;
        }
        self.require_no_tail(span.end, new)?;
        self.require_whole_conditionals(&span, new)?;
        if lacks_only_first_indent(new, &layout.text[span.clone()], indent) {
            return layout.replace(&span, indent, &[indent, new].concat());
        }
        layout.replace(&span, indent, new)
    }

    fn delete(self) -> Result<Vec<Splice<'static>>> {
        let layout = self.layout;
        self.require_own_declaration(b"")?;
        let whole = self.whole();
        self.require_clear_start()?;
        self.require_no_tail(whole.end, b"")?;
        self.require_whole_conditionals(&whole, b"")?;
        // The last of `a = 1, b = 2;` takes the comma before it, and leaves the semicolon.
        let before = layout.text[..whole.start].trim_ascii_end();
        if layout.text[whole.clone()].ends_with(b";") && self.follows_comma() {
            return Ok(vec![layout.put(before.len() - 1..whole.end - 1, "")]);
        }
        let Some(own) = layout.own_lines(&whole) else {
            self.require_no_lead()?;
            return Ok(vec![layout.remove_in_line(&whole)]);
        };
        if is_all_of_a_python_block(layout, &own) {
            let filler = [layout.indent_at(own.start), b"pass"].concat();
            return Ok(layout.put_lines(own, filler));
        }
        Ok(layout.remove_lines(&own))
    }

    fn insert(self, side: InsertSide, new: &[u8]) -> Result<Vec<Splice<'static>>> {
        let Self { layout, symbol, .. } = self;
        let whole = self.whole();
        let Some(own) = layout.own_lines(&whole) else {
            let name = &symbol.qualified_name;
            let hint = phrase![
                "add the text with ",
                arg_name("old"),
                " and ",
                arg_name("new")
            ];
            return Err(Code::Unsupported
                .error(format!("{name} shares its line with other code"))
                .hint(hint));
        };
        if side == InsertSide::Before {
            self.require_clear_start()?;
        }
        let mut splices = Vec::new();
        let mut new = new.to_vec();
        let has_comma = layout
            .rest_of_line(whole.end)
            .trim_ascii()
            .starts_with(b",");
        let is_last_in_list = !has_comma && self.follows_comma();
        if is_last_in_list && side == InsertSide::After {
            splices.push(layout.put(whole.end..whole.end, ","));
        } else if (has_comma || is_last_in_list) && !ends_with_mark(&new, b',') {
            new.push(b',');
        }
        let at = own.start..own.start;
        let shifted = layout.shifted(&at, layout.indent_at(own.start), &new)?;
        splices.extend(layout.insert(&own, side, self.gap(&own, side, &new), &shifted)?);
        Ok(splices)
    }

    /// How many blank lines go between the definition, on `own` lines, and the text `new`.
    fn gap(self, own: &Range<usize>, side: InsertSide, new: &[u8]) -> usize {
        let Self { layout, symbol, .. } = self;
        let is_at_top_of_python = is_python(layout) && layout.indent_at(own.start).is_empty();
        let usual = if is_at_top_of_python { 2 } else { 1 };
        let is_one_line = symbol.line == symbol.end_line;
        let new_is_one_line = lines::count(new) == 1;
        match layout.gap_to_sibling(self.outline, symbol, own, side) {
            // Fields and constants stand close together, which says nothing of a function among them.
            Some(0) if is_one_line && !new_is_one_line && !is_one_field(new) => usual,
            Some(gap) => gap,
            None if is_one_line && new_is_one_line => 0,
            None => usual,
        }
    }

    /// Whether it comes after a comma, as a later item of a list does. A comment's comma is none.
    fn follows_comma(self) -> bool {
        let start = self.whole().start;
        let siblings = self.outline.all().iter();
        let earlier = siblings
            .filter(|other| other.parent == self.symbol.parent && other.extent.end <= start);
        let Some(previous_end) = earlier.map(|other| other.extent.end).max() else {
            return false;
        };
        self.layout.text[previous_end..start].trim_ascii() == b","
    }
}

/// Whether `new` starts at the margin, while its body is as deep as that of `old`, which is at `indent`.
fn lacks_only_first_indent(new: &[u8], old: &[u8], indent: &[u8]) -> bool {
    let body_depth = |text: &[u8]| {
        let body = lines::split(text).skip(1).filter(|line| !line.is_blank());
        body.map(|line| line.indent().len()).min()
    };
    Line::new(new).indent().is_empty()
        && body_depth(new) > Some(indent.len())
        && body_depth(new) == body_depth(old)
}

/// Whether `new` is one line of code, under a comment or decorators.
fn is_one_field(new: &[u8]) -> bool {
    let code = NewDefinition::split(new, b"").code;
    let is_decorator = |line: &Line| NewDefinition::split(line.body, b"").has_decorators();
    lines::split(code)
        .filter(|line| !is_decorator(line))
        .count()
        == 1
}

fn is_python(layout: TextLayout) -> bool {
    syntax::is_python(layout.path, &lines::at(layout.text, 0).body.to_str_lossy())
}

/// Whether the `own` lines are all the code under a line that ends in a colon. Such a block may not be empty.
fn is_all_of_a_python_block(layout: TextLayout, own: &Range<usize>) -> bool {
    let is_code = |line: &Line| !line.is_blank() && !line.unindented().starts_with(b"#");
    let opens_block = |line: Line| {
        let mut colons = line.body.find_iter(":");
        colons.any(|colon| is_trailer(&line.body[colon + 1..]))
    };
    let depth = layout.indent_at(own.start).len();
    let above = lines::split(&layout.text[..own.start]).rfind(is_code);
    let below = lines::split(&layout.text[own.end..]).find(is_code);
    is_python(layout)
        && depth > 0
        && above.is_some_and(opens_block)
        && below.is_none_or(|line| line.indent().len() < depth)
}
