//! The passages of a document, each in its place among the sections.

use std::ops::Range;

use super::divide::{WebPassage, divide};
use crate::web::sections::WebSection;

/// A document's text as sections and passages. Both are known by their indexes.
pub struct PassageList<'d> {
    pub(super) text: &'d str,
    pub(super) sections: &'d [WebSection],
    /// For each section, the one round it.
    parents: Vec<Option<usize>>,
    /// In the document's order.
    pub(super) passages: Vec<WebPassage>,
}

impl<'d> PassageList<'d> {
    /// The passages of `text` that lie in one of the ranges `within`, which are in order.
    pub fn new(text: &'d str, sections: &'d [WebSection], within: &[Range<usize>]) -> Self {
        let mut list = Self {
            text,
            sections,
            parents: Vec::new(),
            passages: Vec::new(),
        };
        // The sections round `position`, outermost first.
        let mut open: Vec<usize> = Vec::new();
        let mut position = 0;
        for (index, section) in sections.iter().enumerate() {
            position = list.add_up_to(position, section.range.start, &mut open);
            list.parents.push(open.last().copied());
            open.push(index);
            position = position.max(section.body);
        }
        list.add_up_to(position, text.len(), &mut open);

        list.passages.retain(|passage| {
            let begun = within.partition_point(|range| range.start <= passage.range.start);
            within[..begun]
                .last()
                .is_some_and(|range| passage.range.end <= range.end)
        });
        list
    }

    /// Adds the passages from `position` to `end`, and closes the sections that end there. Returns the new position.
    fn add_up_to(&mut self, mut position: usize, end: usize, open: &mut Vec<usize>) -> usize {
        while let Some(closed) = open.pop_if(|section| self.sections[*section].range.end <= end) {
            let section_end = self.sections[closed].range.end;
            self.add_stretch(position..section_end, Some(closed));
            position = position.max(section_end);
        }
        self.add_stretch(position..end, open.last().copied());
        position.max(end)
    }

    /// Adds the passages of a stretch that holds no heading.
    fn add_stretch(&mut self, stretch: Range<usize>, section: Option<usize>) {
        let passages = divide(self.text, stretch.clone(), section);
        let follows_heading =
            section.is_some_and(|index| self.sections[index].body == stretch.start);
        // A signature with nothing under it may be the very answer.
        if passages.is_empty() && follows_heading {
            self.passages.push(WebPassage {
                range: stretch.start..stretch.start,
                section,
                ..WebPassage::default()
            });
        }
        self.passages.extend(passages);
    }

    /// The sections round a passage, innermost first.
    pub(super) fn sections_round(&self, passage: &WebPassage) -> impl Iterator<Item = usize> {
        std::iter::successors(passage.section, |&inner| self.parents[inner])
    }

    /// Whether the passage at `index` has a next one, with no heading between them.
    pub(super) fn has_sequel(&self, index: usize) -> bool {
        let next = self.passages.get(index + 1);
        next.is_some_and(|next| next.section == self.passages[index].section)
    }
}
