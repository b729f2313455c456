//! Replacing and deleting a definition in source code, and inserting beside one.

use std::ops::Range;

use bstr::ByteSlice;

use super::conditionals;
use super::layout::{TextLayout, is_trailer, without_blank_ends};
use super::lookup::by_text_instead;
use super::named_edit::{InsertSide, NamedAction, NamedChange};
use super::preamble::NewDefinition;
use crate::change::text::Splice;
use crate::content::lines::{self, Line};
use crate::content::syntax::{self, Extent, Outline, Symbol, SymbolKind, Verdict};
use crate::error::{Code, Result};
use crate::phrase;
use crate::phrase::{arg, arg_name, flag};

/// The most bytes of code that an error quotes.
const LONGEST_QUOTED: usize = 60;

/// A definition, and the file round it.
#[derive(Clone, Copy)]
struct Definition<'a> {
    layout: TextLayout<'a>,
    outline: &'a Outline,
    symbol: &'a Symbol,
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

impl Definition<'_> {
    /// Its bytes, with its comment and decorators.
    fn whole(self) -> Range<usize> {
        self.symbol.extent.comment_start..self.symbol.extent.end
    }

    /// The comment and the decorators each stay, unless `new` has its own.
    fn replace(self, new: &[u8]) -> Result<Vec<Splice<'static>>> {
        let Self { layout, symbol, .. } = self;
        let Extent {
            comment_start,
            decorators_start,
            start,
            end,
        } = symbol.extent;
        let given = NewDefinition::split(new, &layout.text[comment_start..decorators_start]);
        let has_comment = !given.comment.is_empty();
        let keeps_decorators = decorators_start < start && !given.has_decorators();
        if keeps_decorators || comment_start < decorators_start && !has_comment {
            self.require_same_subject(&given)?;
        }
        if !keeps_decorators {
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
        let mut splices = Vec::new();
        let mut new = new.to_vec();
        let has_comma = layout
            .rest_of_line(whole.end)
            .trim_ascii()
            .starts_with(b",");
        let is_last_in_list = !has_comma && self.follows_comma();
        if is_last_in_list && side == InsertSide::After {
            splices.push(layout.put(whole.end..whole.end, ","));
        } else if (has_comma || is_last_in_list) && !ends_with_comma(&new) {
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

    /// Fails if what stays above the definition would end up above another that `given` opens with.
    fn require_same_subject(self, given: &NewDefinition) -> Result<()> {
        let name = &self.symbol.name;
        if self.layout.force || !given.leads_with_other_than(name) {
            return Ok(());
        }
        Err(Code::InvalidInput
            .error(format!(
                "the new text has other code before {name}, which would get the comment or decorators of {name}"
            ))
            .hint(phrase![format!("put {name} first, or add that code with "), arg("before", name)]))
    }

    /// Fails if one statement declares this and other names, as `int a, b;` does, and `new` lacks one.
    fn require_own_declaration(self, new: &[u8]) -> Result<()> {
        let Self { symbol, layout, .. } = self;
        let whole = self.whole();
        let is_lost = |other: &&Symbol| {
            other.depth == symbol.depth
                && other.name_bytes != symbol.name_bytes
                && whole.contains(&other.name_bytes.start)
                && !new.contains_str(&other.name)
        };
        match self.outline.all().iter().find(is_lost) {
            Some(other) if !layout.force => Err(Code::Ambiguous
                .error(format!(
                    "{} is declared in one statement with {}",
                    symbol.name, other.name
                ))
                .hint(by_text_instead())),
            _ => Ok(()),
        }
    }

    /// Fails if `span` holds only a part of an `#if`, and `new` does not hold the same part.
    fn require_whole_conditionals(self, span: &Range<usize>, new: &[u8]) -> Result<()> {
        let text = self.layout.text;
        if self.layout.force || !conditionals::is_split(text, &text[span.clone()], new) {
            return Ok(());
        }
        let name = &self.symbol.qualified_name;
        Err(Code::InvalidInput
            .error(format!(
                "this change of {name} would part an #if from its #else or #endif"
            ))
            .hint(by_text_instead()))
    }

    /// Fails if code on its line leads up to it and would be left behind, as in `private def f` or
    /// `memo(function f() {})`. The first of `let a = 1, b = 2` leaves its lead to the second.
    fn require_no_lead(self) -> Result<()> {
        let Self { symbol, layout, .. } = self;
        let whole = self.whole();
        let lead = layout.text[lines::start(layout.text, whole.start)..whole.start].trim_ascii();
        let is_in_list = layout
            .rest_of_line(whole.end)
            .trim_ascii()
            .starts_with(b",");
        let is_needed = match lead.last() {
            None | Some(b'{' | b'}' | b';' | b',' | b':') => false,
            Some(b'(') => !matches!(symbol.kind, SymbolKind::Variable | SymbolKind::Constant),
            Some(_) => !is_in_list,
        };
        if layout.force || !is_needed {
            return Ok(());
        }
        let name = &symbol.qualified_name;
        let lead = lead.rsplit_str(";").next().unwrap_or_default().trim_ascii();
        let lead = &lead[lead.len().saturating_sub(LONGEST_QUOTED)..];
        Err(Code::Ambiguous
            .error(format!(
                "deleting {name} would leave `{}` behind",
                lead.as_bstr()
            ))
            .hint(by_text_instead()))
    }

    /// After a syntax error, a definition may seem to stop short, or to run on into those below it.
    fn require_clear_end(self) -> Result<()> {
        let Self { symbol, layout, .. } = self;
        let Extent { start, end, .. } = symbol.extent;
        let indent = layout.indent_at(start);
        let closes = |line: &Line| {
            line.indent() == indent && matches!(line.body.trim_ascii(), b"}" | b"};" | b"end")
        };
        let before_last_line = &layout.text[..lines::start(layout.text, end).max(start)];
        let count = |brace| layout.text[start..end].find_iter(brace).count();
        let doubt = match lines::located(before_last_line, start).find(|(_, line)| closes(line)) {
            _ if symbol.kind == SymbolKind::Macro => return Ok(()),
            // The members of a namespace often have its own indentation.
            Some((offset, _)) if symbol.kind != SymbolKind::Module => {
                format!("at line {} or at", lines::number(layout.text, offset))
            }
            _ if count("{") > count("}") => "later than at".to_owned(),
            _ => return Ok(()),
        };
        let verdict = syntax::check(layout.path, "", &layout.text.to_str_lossy());
        if !matches!(verdict, Verdict::NewError { .. }) {
            return Ok(());
        }
        let (name, last) = (&symbol.qualified_name, symbol.end_line);
        Err(Code::Ambiguous
            .error(format!(
                "the file does not parse, and {name} may end {doubt} line {last}"
            ))
            .hint(phrase![
                "edit its lines; ",
                flag("force"),
                format!(" takes line {last} for its end")
            ]))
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

fn ends_with_comma(new: &[u8]) -> bool {
    let last_line = lines::at(new, new.len()).body;
    last_line
        .find_iter(",")
        .any(|comma| is_trailer(&last_line[comma..]))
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
