//! Decides, line by line, what is shifted and what is spared.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use super::indent::{IndentPairs, Reindent};
use super::literals::{Literal, LiteralDialect};
use super::{dialects, makefile};
use crate::content::lines::{self, Line};
use crate::error::{Code, Error, Result};

/// A new line as it goes into the file.
pub struct ShiftedLine {
    pub body: Vec<u8>,
    /// It is inside a string, and so is as it was given.
    pub is_verbatim: bool,
}

/// What a line in a string of the new text is to the lines that it replaces.
///
/// Those lines show whether the caller has moved the string together with its code.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LineOrigin {
    /// The file has it as it would be shifted.
    Moved,
    /// The file has it as it was given.
    Stayed,
    /// The file has it as it was given, but it had no room to move with the code.
    TooFarLeft,
    /// The file has it both ways, or not at all.
    Unknown,
}

impl LineOrigin {
    fn of(given: Line, shifted: Option<&[u8]>, replaced: &HashSet<&[u8]>) -> Self {
        let is_known_shifted = shifted.is_some_and(|body| replaced.contains(body));
        let shift = shifted.map_or(0, |body| body.len().saturating_sub(given.body.len()));
        match (replaced.contains(given.body), is_known_shifted) {
            (false, true) => Self::Moved,
            (true, false) if given.indent().len() < shift => Self::TooFarLeft,
            (true, false) => Self::Stayed,
            _ => Self::Unknown,
        }
    }
}

/// Shifts new text to places in one file.
pub struct Shifter<'t> {
    text: &'t [u8],
    path: &'t Path,
    /// The file's own literals. Most new text has none, and then they are not needed.
    literals: OnceCell<Vec<Literal>>,
}

impl<'t> Shifter<'t> {
    pub fn new(text: &'t [u8], path: &'t Path) -> Self {
        Self {
            text,
            path,
            literals: OnceCell::new(),
        }
    }

    /// The lines of `new` for `place`, which starts a line, shifted as `pairs` show.
    pub fn shift(
        &self,
        pairs: IndentPairs,
        place: &Range<usize>,
        new: &[Line],
    ) -> Result<Vec<ShiftedLine>> {
        let reindent =
            Reindent::new(pairs, new, self.text, place.start).ok_or_else(|| self.no_room(place))?;
        let mut bodies: Vec<_> = new.iter().map(|line| reindent.apply(*line)).collect();
        if makefile::is_makefile(self.path) {
            makefile::keep_rules(new, &mut bodies);
        }
        let spared = self.spared_lines(place, new, &bodies)?;
        let mut shifted = Vec::with_capacity(new.len());
        for ((line, body), is_verbatim) in new.iter().zip(bodies).zip(spared) {
            let body = if is_verbatim {
                line.body.to_vec()
            } else {
                body.ok_or_else(|| self.no_room(place))?
            };
            shifted.push(ShiftedLine { body, is_verbatim });
        }
        Ok(shifted)
    }

    /// For each line of `new`, whether it is inside a string that `new` itself brings.
    fn spared_lines(
        &self,
        place: &Range<usize>,
        new: &[Line],
        shifted: &[Option<Vec<u8>>],
    ) -> Result<Vec<bool>> {
        let mut spared = vec![false; new.len()];
        let joined = bstr::join("\n", new.iter().map(|line| line.body));
        let Some(dialect) = dialects::for_file(self.path, self.text) else {
            return Ok(spared);
        };
        if dialect.literals(&joined).is_empty() {
            return Ok(spared);
        }
        // What looks like an opening may close a string that the place lies in.
        let context = &self.text[self.context_start(dialect, place.start)..place.start];
        let in_context = [context, &joined].concat();
        let mut numbering = lines::Numbering::new(&in_context);
        let first_number = numbering.number(context.len());
        let replaced = self.lines_inside_literals(dialect, place);
        for literal in dialect.literals(&in_context) {
            if literal.range.start < context.len() || !literal.keeps_indentation {
                continue;
            }
            let opening = numbering.number(literal.range.start) - first_number;
            let closing = numbering.number(literal.range.end) - first_number;
            let inside = opening + 1..closing + 1;
            let runs_on = !literal.is_closed && self.literal_round(dialect, place.end).is_some();
            if runs_on {
                continue;
            }
            let origins: Vec<LineOrigin> = inside
                .clone()
                .map(|index| LineOrigin::of(new[index], shifted[index].as_deref(), &replaced))
                .collect();
            let count = |wanted| origins.iter().filter(|&&origin| origin == wanted).count();
            if count(LineOrigin::Moved) > count(LineOrigin::Stayed) {
                for (index, origin) in inside.zip(origins) {
                    spared[index] = origin == LineOrigin::TooFarLeft;
                }
                continue;
            }
            let would_move = |index: usize| shifted[index].as_deref() != Some(new[index].body);
            if !literal.is_closed && inside.clone().any(would_move) {
                return Err(self.unclear_end(place, opening));
            }
            spared[inside].fill(true);
        }
        Ok(spared)
    }

    /// A point outside any literal from which to read up to `offset`, with a line of code before that.
    fn context_start(&self, dialect: &LiteralDialect, offset: usize) -> usize {
        let before = self.text[..offset].trim_ascii_end();
        let start = lines::start(self.text, before.len());
        self.literal_round(dialect, start)
            .map_or(start, |literal| literal.range.start)
    }

    /// The lines with text at `place` that start inside a literal.
    fn lines_inside_literals(
        &self,
        dialect: &LiteralDialect,
        place: &Range<usize>,
    ) -> HashSet<&'t [u8]> {
        lines::located(&self.text[..place.end], place.start)
            .filter(|(start, line)| {
                !line.is_blank() && self.literal_round(dialect, *start).is_some()
            })
            .map(|(_, line)| line.body)
            .collect()
    }

    /// The file's literal that `offset` is strictly inside.
    fn literal_round(&self, dialect: &LiteralDialect, offset: usize) -> Option<&Literal> {
        let literals = self.literals.get_or_init(|| dialect.literals(self.text));
        let begun = literals.partition_point(|literal| literal.range.start < offset);
        let last = literals[..begun].last();
        last.filter(|literal| offset < literal.range.end)
    }

    fn no_room(&self, place: &Range<usize>) -> Error {
        let line = lines::number(self.text, place.start);
        let problem =
            "the new text must move left to fit here, and has a line with no room for that";
        Code::NoMatch
            .error(format!("line {line}: {problem}"))
            .hint("indent the text as the file does")
    }

    /// `opening` is the index of the new line that opens the string.
    fn unclear_end(&self, place: &Range<usize>, opening: usize) -> Error {
        let line = lines::number(self.text, place.start);
        Code::InvalidInput
            .error(format!(
                "the new text must be re-indented for line {line}, but its line {} opens a string or here-document whose end is unclear",
                opening + 1
            ))
            .hint("close it, or indent the text as the file does")
    }
}
