//! Choosing the lines by which a passage is shown.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use bstr::ByteSlice;

use super::file::LookedFile;
use super::ranking::Passage;
use crate::content::syntax::Symbol;
use crate::tools::searching::WINDOW;

/// The lines on either side of a match: outside any definition, and in one that is too long to show.
const LOOSE_CONTEXT: usize = 3;
const CONTEXT: usize = 10;

/// How many matches of a long definition get their lines shown.
const MOST_WINDOWS: usize = 6;

/// The most bytes shown of the start of a long definition.
const LARGEST_HEAD: usize = 3500;

/// The most lines that a signature is taken to have.
const LONGEST_SIGNATURE: usize = 12;

/// A doc comment of more lines is always folded: one above a definition, and one at the start of its body.
const LONGEST_COMMENT: usize = 20;
const LONGEST_DOCSTRING: usize = 50;

/// How many lines of a folded comment stay, and the fewest that are worth folding.
const KEPT_OF_COMMENT: usize = 4;
const FEWEST_FOLDED: usize = 4;

/// What a line's number and tab, or a member's range, add to its text.
const MARGIN: usize = 5;
const MEMBER_MARGIN: usize = 11;

/// The part of a passage that is shown.
#[derive(Clone, Debug)]
pub struct LookExcerpt {
    /// The definition's position in its file's outline.
    pub symbol: Option<usize>,
    /// All the lines of the passage, shown or not.
    pub extent: RangeInclusive<usize>,
    pub lines: BTreeSet<usize>,
    /// The positions of the members that are listed in place of their lines.
    pub members: Vec<usize>,
}

impl LookExcerpt {
    /// As much of `passage` as makes sense in about `limit` bytes.
    pub fn of(file: &LookedFile, passage: &Passage, limit: usize) -> Self {
        let Some(position) = passage.symbol else {
            return Self::loose(file, passage, limit);
        };
        let symbol = file.symbol(position);
        let mut excerpt = Self {
            symbol: Some(position),
            extent: symbol.lines(),
            lines: BTreeSet::new(),
            members: Vec::new(),
        };
        let comments = DocComments::of(file, symbol);
        let is_hit = |number: &usize| {
            passage
                .focus
                .iter()
                .take(MOST_WINDOWS)
                .any(|hit| hit == number)
        };
        for folded in [comments.folded_if_long(), comments.folded()] {
            let is_shown = |number: &usize| {
                !folded.iter().any(|lines| lines.contains(number)) || is_hit(number)
            };
            excerpt.lines.clear();
            if excerpt.extend(file, symbol.lines().filter(is_shown), limit) {
                return excerpt;
            }
        }

        let folded = comments.folded();
        let unfolded = |lines: RangeInclusive<usize>| {
            lines.filter(|number| !folded.iter().any(|fold| fold.contains(number)))
        };
        excerpt.lines = (symbol.line..=comments.signature_end).collect();
        if passage.is_definition {
            excerpt.extend(file, unfolded(symbol.lines()), LARGEST_HEAD.min(limit / 2));
            excerpt.list_members(file, position, limit);
        }
        excerpt.add_windows(file, passage, CONTEXT, limit);
        excerpt
    }

    fn loose(file: &LookedFile, passage: &Passage, limit: usize) -> Self {
        let mut excerpt = Self {
            symbol: None,
            extent: 1..=file.last_line(),
            lines: BTreeSet::new(),
            members: Vec::new(),
        };
        excerpt.add_windows(file, passage, LOOSE_CONTEXT, limit);
        // The context must not reach into the definitions on either side, or begin or end with a blank line.
        let is_stray = |number: &usize| {
            let is_idle = file.line(*number).trim_ascii().is_empty()
                || file.outline.enclosing(*number).is_some();
            is_idle && !passage.focus.contains(number)
        };
        while excerpt.lines.first().is_some_and(is_stray) {
            excerpt.lines.pop_first();
        }
        while excerpt.lines.last().is_some_and(is_stray) {
            excerpt.lines.pop_last();
        }
        if let (Some(&first), Some(&last)) = (excerpt.lines.first(), excerpt.lines.last()) {
            excerpt.extent = first..=last;
        }
        excerpt
    }

    /// About how many bytes it takes as text.
    pub fn size(&self, file: &LookedFile) -> usize {
        let lines = self.lines.iter().map(|number| line_size(file, *number));
        let members = self.members.iter().map(|member| member_size(file, *member));
        lines.chain(members).sum()
    }

    /// Adds `numbers` until the size would pass `limit`, and says whether all went in.
    fn extend(
        &mut self,
        file: &LookedFile,
        numbers: impl Iterator<Item = usize>,
        limit: usize,
    ) -> bool {
        let mut size = self.size(file);
        for number in numbers {
            if self.lines.contains(&number) {
                continue;
            }
            size += line_size(file, number);
            if size > limit {
                return false;
            }
            self.lines.insert(number);
        }
        true
    }

    /// Adds the best matches, then a line at a time on either side of each, up to `context`.
    fn add_windows(&mut self, file: &LookedFile, passage: &Passage, context: usize, limit: usize) {
        let hits = &passage.focus[..passage.focus.len().min(MOST_WINDOWS)];
        self.lines.extend(hits.first());
        // Lines that stand alone say little, so a tight limit goes to fewer matches.
        let mut reached = Vec::new();
        for &hit in hits {
            let near = hit.saturating_sub(LOOSE_CONTEXT)..=hit + LOOSE_CONTEXT;
            let extent = self.extent.clone();
            if !self.extend(file, near.filter(|number| extent.contains(number)), limit) {
                return;
            }
            reached.push(hit);
        }
        for distance in LOOSE_CONTEXT + 1..=context {
            let extent = self.extent.clone();
            let ring = reached
                .iter()
                .flat_map(|hit| [hit.saturating_sub(distance), hit + distance]);
            if !self.extend(file, ring.filter(|number| extent.contains(number)), limit) {
                return;
            }
        }
    }

    /// Lists the members after the lines shown so far.
    fn list_members(&mut self, file: &LookedFile, owner: usize, limit: usize) {
        let is_member = |position: &usize| {
            let symbol = file.symbol(*position);
            symbol.parent == Some(owner) && symbol.is_major()
        };
        let members: Vec<usize> = (owner + 1..file.outline.all().len())
            .filter(is_member)
            .collect();
        let head_end = self.lines.last().copied().unwrap_or_default();
        let first_listed =
            members.partition_point(|member| file.symbol(*member).end_line <= head_end);
        let mut size = self.size(file);
        for &member in &members[first_listed..] {
            size += member_size(file, member);
            if size > limit {
                break;
            }
            self.members.push(member);
        }
    }

    /// The runs of neighbouring lines.
    pub fn runs(&self) -> Vec<RangeInclusive<usize>> {
        let mut runs: Vec<RangeInclusive<usize>> = Vec::new();
        for &number in &self.lines {
            match runs.last_mut() {
                Some(run) if run.end() + 1 == number => *run = *run.start()..=number,
                _ => runs.push(number..=number),
            }
        }
        runs
    }
}

pub fn line_size(file: &LookedFile, number: usize) -> usize {
    file.line(number).len().min(WINDOW) + MARGIN
}

fn member_size(file: &LookedFile, position: usize) -> usize {
    file.symbol(position).signature.len() + MEMBER_MARGIN
}

/// Where the documentation of a definition is.
struct DocComments {
    above: Option<RangeInclusive<usize>>,
    docstring: Option<RangeInclusive<usize>>,
    signature_end: usize,
}

impl DocComments {
    fn of(file: &LookedFile, symbol: &Symbol) -> Self {
        let is_comment = |line: &[u8]| {
            let line = line.trim_ascii_start();
            line.first().is_some_and(|first| b"/*#".contains(first)) && !line.starts_with(b"#[")
        };
        let leading = file.lines(symbol.start_line..=symbol.line - 1);
        let above = leading.take_while(|(_, line)| is_comment(line)).last();

        let ends_signature = |(_, line): &(usize, &[u8])| {
            line.trim_ascii_end()
                .last()
                .is_some_and(|last| b":{;".contains(last))
        };
        let mut head = file
            .lines(symbol.line..=symbol.end_line)
            .take(LONGEST_SIGNATURE);
        let signature_end = match head.find(ends_signature) {
            Some((number, _)) if file.style.is_code() => number,
            _ => symbol.line,
        };
        Self {
            above: above.map(|(last, _)| symbol.start_line..=last),
            docstring: docstring(file, signature_end + 1..=symbol.end_line),
            signature_end,
        }
    }

    /// The lines that are left out of comments too long to read in passing.
    fn folded_if_long(&self) -> Vec<RangeInclusive<usize>> {
        [
            fold(&self.above, LONGEST_COMMENT),
            fold(&self.docstring, LONGEST_DOCSTRING),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    /// The lines that are left out where room is short.
    fn folded(&self) -> Vec<RangeInclusive<usize>> {
        let longest = KEPT_OF_COMMENT + FEWEST_FOLDED;
        [fold(&self.above, longest), fold(&self.docstring, longest)]
            .into_iter()
            .flatten()
            .collect()
    }
}

/// The middle of `comment`, if that has more than `longest` lines. Its last line stays, to close it.
fn fold(comment: &Option<RangeInclusive<usize>>, longest: usize) -> Option<RangeInclusive<usize>> {
    let comment = comment
        .as_ref()
        .filter(|lines| lines.end() - lines.start() >= longest)?;
    Some(comment.start() + KEPT_OF_COMMENT..=comment.end() - 1)
}

/// The string of several lines with which `body` starts.
fn docstring(file: &LookedFile, body: RangeInclusive<usize>) -> Option<RangeInclusive<usize>> {
    let mut lines = file.lines(body);
    let (first, opening) = lines.next()?;
    let opening = opening
        .trim_ascii_start()
        .trim_start_with(|prefix| "rRuU".contains(prefix));
    let quotes = ["\"\"\"", "'''"]
        .into_iter()
        .find(|quotes| opening.starts_with_str(quotes))?;
    if opening[quotes.len()..].contains_str(quotes) {
        return None;
    }
    let (last, _) = lines.find(|(_, line)| line.contains_str(quotes))?;
    Some(first..=last)
}
