//! When a change of a definition may take too much of the file, or too little.

use std::ops::Range;

use bstr::ByteSlice;

use super::conditionals;
use super::definition::Definition;
use super::layout::ends_with_mark;
use super::lookup::by_text_instead;
use super::preamble::{NewDefinition, first_word};
use crate::content::lines::{self, Line};
use crate::content::syntax::{self, Extent, Symbol, SymbolKind, Verdict};
use crate::error::{Code, Error, Result};
use crate::phrase;
use crate::phrase::{arg, flag};

/// The most bytes of code that an error quotes.
const LONGEST_QUOTED: usize = 60;

impl Definition<'_> {
    /// Fails if what stays above the definition would end up above another that `given` opens with.
    pub(super) fn require_same_subject(self, given: &NewDefinition) -> Result<()> {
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
    pub(super) fn require_own_declaration(self, new: &[u8]) -> Result<()> {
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
    pub(super) fn require_whole_conditionals(self, span: &Range<usize>, new: &[u8]) -> Result<()> {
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
    pub(super) fn require_no_lead(self) -> Result<()> {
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
        let lead = lead.rsplit_str(";").next().unwrap_or_default().trim_ascii();
        Err(self.left_behind(&lead[lead.len().saturating_sub(LONGEST_QUOTED)..]))
    }

    /// Fails if its statement goes on after `end`, as `struct P {…} origin;` does, and `new` would end it.
    pub(super) fn require_no_tail(self, end: usize, new: &[u8]) -> Result<()> {
        let Self { symbol, layout, .. } = self;
        let goes_on = |outer: &Symbol| outer.depth == symbol.depth && outer.extent.end > end;
        let has_tail = self.outline.parent_of(symbol).is_some_and(goes_on);
        let ends_statement = new.is_empty() || ends_with_mark(new, b';');
        if layout.force || !has_tail || !ends_statement {
            return Ok(());
        }
        let tail = lines::at(layout.text[end..].trim_ascii_start(), 0).body;
        Err(self.left_behind(&tail[..tail.len().min(LONGEST_QUOTED)]))
    }

    fn left_behind(self, code: &[u8]) -> Error {
        let (name, code) = (&self.symbol.qualified_name, code.as_bstr());
        Code::Ambiguous
            .error(format!("this change of {name} would leave `{code}` behind"))
            .hint(by_text_instead())
    }

    /// Fails if a macro above it may or may not be a part of it.
    pub(super) fn require_clear_start(self) -> Result<()> {
        if self.layout.force || !self.symbol.extent.has_doubtful_decorators {
            return Ok(());
        }
        let word = first_word(self.decorators()).as_bstr();
        let name = &self.symbol.qualified_name;
        Err(Code::Ambiguous
            .error(format!(
                "the {word} above {name} may belong to it or stand alone"
            ))
            .hint(phrase![
                "edit its text; ",
                flag("force"),
                format!(" takes {word} for a part of {name}")
            ]))
    }

    /// After a syntax error, a definition may seem to stop short, or to run on into those below it.
    pub(super) fn require_clear_end(self) -> Result<()> {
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
