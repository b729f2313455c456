//! Which lines of a file are wanted.

use super::view::View;
use crate::content::span::{Span, Spans};

/// The lines shown on either side of `PATH:LINE`.
const SURROUNDINGS: u64 = 20;

/// The wanted lines, as far as they can be told without the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LineSelection {
    Lines(Spans),
    /// A line that must exist, with its surroundings.
    Around(u64),
    /// So many lines at the end.
    Last(u64),
}

impl LineSelection {
    pub fn all() -> Self {
        Self::Lines(Spans::all())
    }

    /// Whether this is all of the file, and `view` takes nothing off it.
    pub fn is_whole_in(&self, view: View) -> bool {
        *self == Self::all() && view.offset.is_none() && view.limit.is_none()
    }

    /// The first `count` of these lines.
    pub fn head(&self, count: u64) -> Self {
        match self {
            Self::Last(_) => self.clone(),
            _ => Self::Lines(self.spans(0).head(count)),
        }
    }

    /// The last `count` of these lines, in a file of `total` lines if that is known.
    pub fn tail(&self, count: u64, total: Option<u64>) -> Self {
        match (self, total.or(self.last_line())) {
            (&Self::Last(own), _) => Self::Last(own.min(count)),
            (_, Some(total)) => Self::Lines(self.spans(total).tail(count, total)),
            (_, None) => Self::Last(count),
        }
    }

    /// The line after which nothing is wanted, if there is one.
    pub fn last_line(&self) -> Option<u64> {
        match self.spans(0).iter().next_back() {
            Some(span) if span.is_open() => None,
            Some(span) => Some(span.last),
            None => Some(0),
        }
    }

    /// The lines meant in a file of `total` lines. Only [`LineSelection::Last`] needs the total.
    pub fn spans(&self, total: u64) -> Spans {
        match self {
            Self::Lines(spans) => spans.clone(),
            Self::Around(line) => Spans::one(Span {
                first: line.saturating_sub(SURROUNDINGS),
                last: line.saturating_add(SURROUNDINGS),
            }),
            Self::Last(count) => Spans::all().tail(*count, total),
        }
    }
}
