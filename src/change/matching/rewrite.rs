//! What goes in a matched place. What the old and the new text share keeps the file's own bytes.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use similar::DiffTag;

use super::characters::Characters;
use super::ladder::{Match, Query};
use super::repeat::adds_lines_again;
use super::shift::{IndentPairs, Shifter, indent_pairs};
use super::{numbered, spelling};
use crate::change::text::{LineSplice, Splice, endings, splices_for_lines};
use crate::content::lines::{self, Line};
use crate::error::{Code, Result};

impl Query<'_> {
    /// One splice for each run of lines that changes, at a match of whole lines in the file at `path`.
    pub fn line_splices(self, text: &[u8], found: &Match, path: &Path) -> Result<Vec<LineSplice>> {
        Rewriter::new(text, path).line_splices(self, found)
    }

    /// Whether the new text only adds lines round a match of whole lines, and they are there already.
    pub fn is_applied_at(self, text: &[u8], found: &Match, path: &Path) -> bool {
        self.line_splices(text, found, path).is_ok_and(|splices| {
            adds_lines_again(text, &found.range, &splices_for_lines(text, &splices))
        })
    }
}

/// Makes the splices for places in one text.
pub struct Rewriter<'t> {
    text: &'t [u8],
    shifter: Shifter<'t>,
    /// The line of the last place, and its ending. One long line may hold very many places.
    last_line: Option<(Range<usize>, Option<&'static [u8]>)>,
}

impl<'t> Rewriter<'t> {
    /// `path` tells the language, whose strings are not shifted.
    pub fn new(text: &'t [u8], path: &'t Path) -> Self {
        Self {
            text,
            shifter: Shifter::new(text, path),
            last_line: None,
        }
    }

    /// The splices that put the query's new text at `found`.
    pub fn splices<'q>(&mut self, query: Query<'q>, found: &Match) -> Result<Vec<Splice<'q>>> {
        if found.is_whole_lines {
            let splices = self.line_splices(query, found)?;
            return Ok(splices_for_lines(self.text, &splices));
        }
        let query = query.as_part();
        let matched = &self.text[found.range.clone()];
        let mut old = Cow::Borrowed(query.old);
        let mut new = Cow::Borrowed(query.new);
        if found.rung.is_shifted() {
            let (old_line, found_line) = (Line::new(query.old), Line::new(matched));
            let indents = vec![(old_line.indent(), found_line.indent())];
            new = self.shifted_part(indents, &found.range, query.new)?.into();
            old = [found_line.indent(), old_line.unindented()].concat().into();
        } else {
            self.require_clear_indentation(query, &found.range)?;
        }
        if found.rung.characters != Characters::Exact {
            new = spelling::keep_in_part(matched, &old, &new).into();
        }
        Ok(vec![self.part(found.range.clone(), new)])
    }

    /// Puts `new` at `place` as it is, but for its line endings.
    pub fn part<'q>(&mut self, place: Range<usize>, new: Cow<'q, [u8]>) -> Splice<'q> {
        if !new.contains(&b'\n') {
            return Splice {
                range: place,
                text: new,
            };
        }
        let mut replaced = self.text[place.clone()].to_vec();
        if !replaced.ends_with(b"\n") {
            replaced.extend(self.ending_at(place.end).unwrap_or_default());
        }
        Splice {
            range: place,
            text: endings::adopt(&replaced, &new, None).into(),
        }
    }

    /// The lines that `new` becomes in the place of the whole lines at `place`, its first one at `indent`.
    pub fn shifted_block(
        &self,
        place: &Range<usize>,
        indent: &[u8],
        new: &[u8],
    ) -> Result<Vec<u8>> {
        let new: Vec<Line> = lines::split(new).collect();
        let first = new.iter().find(|line| !line.is_blank());
        let given_indent = first.map_or(indent, |line| line.indent());
        let shifted = self
            .shifter
            .shift(vec![(given_indent, indent)], place, &new)?;
        // The lines that are there, as the caller would have written them. Those stay as they are.
        let as_given = |line: Line| match line.body.strip_prefix(indent) {
            _ if line.is_blank() => Vec::new(),
            Some(rest) => [given_indent, rest].concat(),
            None => line.body.to_vec(),
        };
        let old: Vec<_> = lines::split(&self.text[place.clone()]).collect();
        let old_as_given: Vec<_> = old.iter().map(|line| as_given(*line)).collect();
        let old_keys: Vec<&[u8]> = old_as_given.iter().map(Vec::as_slice).collect();
        let new_keys: Vec<&[u8]> = new
            .iter()
            .map(|line| if line.is_blank() { b"" } else { line.body })
            .collect();
        let mut text = Vec::new();
        for op in lines::differences(&old_keys, &new_keys) {
            for (step, index) in op.new_range().enumerate() {
                if op.tag() == DiffTag::Equal && !shifted[index].is_verbatim {
                    text.extend_from_slice(old[op.old_range().start + step].body);
                } else {
                    text.extend_from_slice(&shifted[index].body);
                }
                text.push(b'\n');
            }
        }
        Ok(text)
    }

    fn line_splices(&self, query: Query, found: &Match) -> Result<Vec<LineSplice>> {
        let mut old: Vec<Line> = lines::split(query.old).collect();
        // If the old text stops short of its line ending, that ending stays and closes the last new piece.
        let mut new = if query.old.ends_with(b"\n") {
            lines::split(query.new).collect()
        } else {
            lines::pieces(query.new)
        };
        if found.rung.line_numbers {
            new = numbered::strip_new(&old, &new);
            old = numbered::strip_old(&old).unwrap_or(old);
        }
        let matched: Vec<Line> = lines::split(&self.text[found.range.clone()]).collect();
        let bodies = self.new_bodies(found, &old, &new)?;
        let starts = lines::starts(self.text, found.range.clone());
        let mut splices = Vec::new();
        for op in lines::compare(&old, &new) {
            let (tag, replaced, added) = op.as_tag_tuple();
            if tag == DiffTag::Equal {
                continue;
            }
            splices.push(LineSplice {
                range: starts[replaced.start]..starts[replaced.end],
                text: spelling::keep_in_lines(
                    found.rung,
                    &matched[replaced.clone()],
                    &old[replaced],
                    &bodies[added],
                ),
            });
        }
        Ok(splices)
    }

    /// The lines of `new`, indented as they will be in the file.
    fn new_bodies(&self, found: &Match, old: &[Line], new: &[Line]) -> Result<Vec<Vec<u8>>> {
        if !found.rung.is_shifted() {
            return Ok(new.iter().map(|line| line.body.to_vec()).collect());
        }
        let indents = indent_pairs(old, &self.text[found.range.clone()]);
        let shifted = self.shifter.shift(indents, &found.range, new)?;
        Ok(shifted.into_iter().map(|line| line.body).collect())
    }

    /// `new` for the start of a line. Its last piece leads the rest of that line, so blanks count there.
    fn shifted_part(
        &self,
        indents: IndentPairs,
        place: &Range<usize>,
        new: &[u8],
    ) -> Result<Vec<u8>> {
        const REST: &[u8] = b"_";
        let with_rest = [new, REST].concat();
        let new_lines: Vec<Line> = lines::split(&with_rest).collect();
        let shifted = self.shifter.shift(indents, place, &new_lines)?;
        let mut text = bstr::join("\n", shifted.iter().map(|line| &line.body));
        text.truncate(text.len() - REST.len());
        Ok(text)
    }

    /// Fails if lines are added after an old line that is indented less than the file's, while the
    /// old lines below it are not. The new lines could then be meant for either depth.
    fn require_clear_indentation(&self, query: Query, place: &Range<usize>) -> Result<()> {
        let second_line = |text| lines::split(text).nth(1).map(|line| line.body);
        if query.indentation_round(self.text, place).is_none()
            || lines::newlines(query.new) <= lines::newlines(query.old)
            || second_line(query.new) == second_line(query.old)
        {
            return Ok(());
        }
        let line = lines::number(self.text, place.start);
        Err(Code::NoMatch
            .error(format!(
                "line {line} is indented more than the old text's first line, and the lines below it are not"
            ))
            .hint("indent both texts as the file does"))
    }

    fn ending_at(&mut self, offset: usize) -> Option<&'static [u8]> {
        if let Some((line, ending)) = &self.last_line
            && line.contains(&offset)
        {
            return *ending;
        }
        let ending = lines::ending_near(self.text, offset);
        self.last_line = Some((offset..lines::end(self.text, offset), ending));
        ending
    }
}
