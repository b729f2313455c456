//! What goes in a matched place. Lines that OLD and NEW share keep the file's own bytes.

use std::borrow::Cow;
use std::ops::Range;

use similar::{DiffOp, DiffTag};

use super::indent::Indents;
use super::ladder::{Blanks, Found};
use crate::change::text::lines::{self, Line};
use crate::change::text::{LineSplice, Splice};
use crate::error::{Code, Result};

pub enum Replacement<'a> {
    Parts(Vec<Splice<'a>>),
    Lines(Vec<LineSplice>),
}

impl Found<'_> {
    /// Replaces all the places.
    pub fn replacement(&self, text: &[u8]) -> Result<Replacement<'static>> {
        if self.whole_lines {
            let splices: Result<Vec<_>> = self
                .places
                .iter()
                .map(|place| self.line_splices(text, place))
                .collect();
            return Ok(Replacement::Lines(splices?.concat()));
        }
        let mut replacer = Replacer::new(text);
        let splice = |place: &Range<usize>| {
            replacer.splice(place.clone(), &self.old, self.new.to_vec().into())
        };
        Ok(Replacement::Parts(self.places.iter().map(splice).collect()))
    }

    /// One splice for each run of lines that differs between OLD and NEW, at a match of whole lines.
    pub fn line_splices(&self, text: &[u8], place: &Range<usize>) -> Result<Vec<LineSplice>> {
        let old: Vec<Line> = lines::split(&self.old).collect();
        // If OLD stops short of its line ending, that ending stays and closes NEW's last piece.
        let new = if self.old.ends_with(b"\n") {
            lines::split(&self.new).collect()
        } else {
            lines::pieces(&self.new)
        };
        let bodies = match self.rung.blanks {
            Blanks::Indentation => {
                let indents = Indents::new(&old, lines::split(&text[place.clone()]));
                indents.carry_over(&new, text, place.start).ok_or_else(|| {
                    let line = lines::newlines(&text[..place.start]) + 1;
                    let problem = "the old text is there with less indentation, which the new text has no room for";
                    Code::NoMatch.error(format!("line {line}: {problem}")).hint("indent both as the file does")
                })?
            }
            _ => new.iter().map(|line| line.body.to_vec()).collect(),
        };
        let starts = lines::starts(text, place.clone());
        let splice = |op: &DiffOp| LineSplice {
            range: starts[op.old_range().start]..starts[op.old_range().end],
            text: bstr::concat(
                bodies[op.new_range()]
                    .iter()
                    .flat_map(|body| [body, &b"\n"[..]]),
            ),
        };
        Ok(lines::compare(&old, &new)
            .iter()
            .filter(|op| op.tag() != DiffTag::Equal)
            .map(splice)
            .collect())
    }
}

/// Makes the splices for places in one text, which it is given in order.
pub struct Replacer<'t> {
    text: &'t [u8],
    /// The ending of the last place's line, and where that line ends. One long line may hold very many places.
    line: Option<(Option<&'static [u8]>, usize)>,
}

impl<'t> Replacer<'t> {
    pub fn new(text: &'t [u8]) -> Self {
        Self { text, line: None }
    }

    fn ending_at(&mut self, offset: usize) -> Option<&'static [u8]> {
        self.line.take_if(|(_, end)| offset >= *end);
        self.line
            .get_or_insert_with(|| {
                (
                    lines::ending_near(self.text, offset),
                    lines::end(self.text, offset),
                )
            })
            .0
    }

    /// Puts `new` at `place`, which holds `old` apart from line endings and look-alikes.
    pub fn splice<'a>(
        &mut self,
        place: Range<usize>,
        old: &[u8],
        new: Cow<'a, [u8]>,
    ) -> Splice<'a> {
        if !new.contains(&b'\n') && !old.contains(&b'\n') {
            return Splice {
                range: place,
                text: new,
            };
        }
        let (found, old, pieces) = (
            lines::pieces(&self.text[place.clone()]),
            lines::pieces(old),
            lines::pieces(&new),
        );
        let last_ending = self.ending_at(place.end);
        let ending_of = |index: usize| {
            found
                .get(index)
                .map(|line| line.ending)
                .filter(|e| !e.is_empty())
                .or(last_ending)
        };
        let mut result = Vec::with_capacity(new.len());
        for op in lines::compare(&old, &pieces) {
            let (tag, replaced, added) = op.as_tag_tuple();
            for (step, index) in added.enumerate() {
                let neighbour = (replaced.start + step).min(replaced.end.saturating_sub(1));
                let kept = found.get(neighbour).filter(|_| tag == DiffTag::Equal);
                result.extend_from_slice(kept.unwrap_or(&pieces[index]).body);
                if index + 1 < pieces.len() {
                    result.extend_from_slice(ending_of(neighbour).unwrap_or(pieces[index].ending));
                }
            }
        }
        Splice {
            range: place,
            text: result.into(),
        }
    }
}
