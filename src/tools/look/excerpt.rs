//! Choosing the lines by which a passage is shown.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::doc_comments::DocComments;
use super::file::LookedFile;
use super::ranking::{Passage, PassageKind};
use crate::content::syntax::SymbolKind;
use crate::tools::searching::WINDOW;

/// The lines on either side of a match: outside any definition, among the members of a class that is
/// too long to show, and in any other such definition.
const LOOSE_CONTEXT: usize = 3;
const CLASS_CONTEXT: usize = 6;
const CONTEXT: usize = 20;

/// How many matches of a long definition get their lines shown.
const MOST_WINDOWS: usize = 6;

/// The most bytes shown of the start of a long definition.
const LARGEST_HEAD: usize = 3500;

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
    /// The definition at `position`, with no line yet.
    fn empty(file: &LookedFile, position: usize) -> Self {
        Self {
            symbol: Some(position),
            extent: file.symbol(position).lines(),
            lines: BTreeSet::new(),
            members: Vec::new(),
        }
    }

    /// All the code of `passage`, if it is a definition that fits `limit` bytes. Its doc comments are
    /// folded where they are long, or in the way.
    pub fn whole(file: &LookedFile, passage: &Passage, limit: usize) -> Option<Self> {
        let position = passage.symbol?;
        let symbol = file.symbol(position);
        let comments = DocComments::of(file, symbol);
        for folds in [comments.folded_if_long(), comments.folded()] {
            let mut excerpt = Self::empty(file, position);
            if excerpt.extend(file, unfolded(passage, symbol.lines(), &folds), limit) {
                return Some(excerpt);
            }
        }
        None
    }

    /// The most telling parts of `passage`, in about `limit` bytes.
    pub fn abridged(file: &LookedFile, passage: &Passage, limit: usize) -> Self {
        let Some(position) = passage.symbol else {
            return Self::loose(file, passage, limit);
        };
        let symbol = file.symbol(position);
        let comments = DocComments::of(file, symbol);
        let folds = comments.folded();
        let mut excerpt = Self::empty(file, position);
        excerpt.lines.extend(symbol.line..=comments.signature_end);
        let above = unfolded(passage, symbol.start_line..=symbol.line, &folds);
        excerpt.extend(file, above, limit / 2);
        if passage.kind == PassageKind::Definition {
            let head = unfolded(passage, symbol.lines(), &folds);
            excerpt.extend(file, head, LARGEST_HEAD.min(limit / 2));
            excerpt.list_members(file, position, limit);
        }
        let context = match symbol.kind {
            SymbolKind::Class => CLASS_CONTEXT,
            _ => CONTEXT,
        };
        excerpt.add_windows(file, passage, context, limit);
        excerpt
    }

    /// The lines round the matches of a passage that is in no definition.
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
        numbers: impl IntoIterator<Item = usize>,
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

    /// Into how many runs of neighbouring lines it falls.
    pub fn run_count(&self) -> usize {
        runs_of(self.lines.iter().copied()).len()
    }
}

/// The `lines` that are in none of the `folds`. The best match of `passage` is never folded away.
fn unfolded(
    passage: &Passage,
    lines: RangeInclusive<usize>,
    folds: &[RangeInclusive<usize>],
) -> impl Iterator<Item = usize> {
    let is_folded = |number: &usize| folds.iter().any(|fold| fold.contains(number));
    lines.filter(move |number| !is_folded(number) || *number == passage.focus[0])
}

/// The runs of neighbours among `numbers`, which are in order.
pub fn runs_of(numbers: impl Iterator<Item = usize>) -> Vec<RangeInclusive<usize>> {
    let mut runs: Vec<RangeInclusive<usize>> = Vec::new();
    for number in numbers {
        match runs.last_mut() {
            Some(run) if run.end() + 1 == number => *run = *run.start()..=number,
            _ => runs.push(number..=number),
        }
    }
    runs
}

/// About how many bytes a line takes as text.
pub fn line_size(file: &LookedFile, number: usize) -> usize {
    file.line(number).len().min(WINDOW) + MARGIN
}

fn member_size(file: &LookedFile, position: usize) -> usize {
    file.symbol(position).signature.len() + MEMBER_MARGIN
}
