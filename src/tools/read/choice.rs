//! The pages or cells that a call asks for, and the way on when they do not all fit.

use super::view::{PagingUnit, Unshown, View};
use crate::content::span::Spans;
use crate::error::{Code, Result};
use crate::name::Name;
use crate::phrase::counted;

/// A choice among a document's pages or cells.
pub struct UnitChoice {
    /// Those within the call's limit, from 1.
    pub numbers: Vec<usize>,
    first_beyond_limit: Option<usize>,
    spans: Spans,
    total: usize,
    unit: PagingUnit,
    /// The characters of the first that an earlier call has shown.
    skipped: usize,
}

impl UnitChoice {
    /// The document at `path` has `total` pages or cells.
    pub fn new(
        path: Name,
        unit: PagingUnit,
        spans: &Spans,
        view: View,
        total: usize,
    ) -> Result<Self> {
        let spans = spans.from(view.offset_or(1));
        if let Some(beyond) = spans.iter().find(|span| span.first > total.max(1) as u64) {
            let noun = unit.noun();
            let extent = counted(total, noun);
            let message = format!(
                "{path} has {extent}, so there is no {noun} {}",
                beyond.first
            );
            let error = Code::OutOfRange.error(message);
            return Err(error.detail(&format!("total_{noun}s"), total));
        }
        let mut numbers = Vec::new();
        for span in spans.iter() {
            numbers.extend(span.first as usize..=span.last.min(total as u64) as usize);
        }
        let limit = view.most_items();
        let first_beyond_limit = numbers.get(limit).copied();
        numbers.truncate(limit);
        Ok(Self {
            numbers,
            first_beyond_limit,
            spans,
            total,
            unit,
            skipped: view.skip,
        })
    }

    /// What no earlier call has shown of the text of the first.
    pub fn rest_of_first<'t>(&self, text: &'t str) -> &'t str {
        match text.char_indices().nth(self.skipped) {
            Some((start, _)) => &text[start..],
            None => "",
        }
    }

    /// What is left once the first `count` are shown.
    pub fn after(&self, count: usize) -> Option<Unshown> {
        let within_limit = self.numbers.get(count).copied();
        let next = within_limit.or(self.first_beyond_limit)?;
        Some(Unshown {
            offset: next as i64,
            spans: self.spans.from(next as u64),
            total: Some(self.total as u64),
            unit: self.unit,
            skip: 0,
        })
    }

    /// What is left once `part` of the first is shown.
    pub fn after_part(&self, part: &str) -> Option<Unshown> {
        let mut unshown = self.after(0)?;
        unshown.skip = self.skipped + part.chars().count();
        Some(unshown)
    }
}
