//! Ranges of lines, columns, pages or cells, as callers write them.

use std::fmt::{self, Display};
use std::str::FromStr;

const FORMS: &str = "a range is 10-50, 10- or 10";

/// The positions from `first` to `last`, both included. They count from 1.
///
/// Parsing keeps a 0, so that a change can refuse it. [`Spans`] reads it as 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub first: u64,
    /// `u64::MAX` for "to the end".
    pub last: u64,
}

impl Span {
    pub const ALL: Self = Self {
        first: 1,
        last: u64::MAX,
    };

    /// The span of one position.
    pub fn line(line: u64) -> Self {
        Self {
            first: line,
            last: line,
        }
    }

    /// Whether the span runs to the end, however far that is.
    pub fn is_open(self) -> bool {
        self.last == u64::MAX
    }

    pub fn contains(self, position: u64) -> bool {
        (self.first..=self.last).contains(&position)
    }

    /// This span with any 0 read as 1.
    #[must_use]
    pub fn counted_from_one(self) -> Self {
        Self {
            first: self.first.max(1),
            last: self.last.max(1),
        }
    }

    /// The spans of a list such as `10-20,90`, in the order written.
    pub fn parse_list(text: &str) -> Result<Vec<Self>, String> {
        text.split(',').map(str::parse).collect()
    }
}

impl FromStr for Span {
    type Err = String;

    /// Takes `10`, `10-50`, `10..50`, `L10-L50`, `10-`, `10-$`, `-50` and `10+5`.
    fn from_str(text: &str) -> Result<Self, String> {
        if !text.contains(|c: char| c.is_ascii_digit()) {
            return Err(FORMS.to_owned());
        }
        let number = |word: &str, absent: u64| match word.trim().trim_start_matches('L') {
            "" | "$" => Ok(absent),
            digits => digits
                .parse()
                .map_err(|_| format!("'{word}' is no number; {FORMS}")),
        };
        if let Some((first, more)) = text.split_once('+') {
            let first = number(first, 1)?;
            let last = first.saturating_add(number(more, 0)?);
            return Ok(Self { first, last });
        }
        let ends = text.split_once('-').or_else(|| text.split_once(".."));
        let (first, last) = ends.unwrap_or((text, text));
        let first = number(first, 1)?;
        let last = number(last, u64::MAX)?;
        if first > last {
            return Err(format!("the range {text} ends before it starts"));
        }
        Ok(Self { first, last })
    }
}

impl Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_open() {
            write!(f, "{}-", self.first)
        } else {
            write!(f, "{}-{}", self.first, self.last)
        }
    }
}

/// A set of positions: spans in order, none touching the next.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Spans(Vec<Span>);

impl Spans {
    pub fn new(mut spans: Vec<Span>) -> Self {
        spans.sort_by_key(|span| span.first);
        let mut merged: Vec<Span> = Vec::with_capacity(spans.len());
        for span in spans.into_iter().map(Span::counted_from_one) {
            match merged.last_mut() {
                Some(previous) if span.first <= previous.last.saturating_add(1) => {
                    previous.last = previous.last.max(span.last);
                }
                _ => merged.push(span),
            }
        }
        Self(merged)
    }

    pub fn one(span: Span) -> Self {
        Self(vec![span.counted_from_one()])
    }

    pub fn all() -> Self {
        Self::one(Span::ALL)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Span> + '_ {
        self.0.iter().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, position: u64) -> bool {
        let index = self.0.partition_point(|span| span.last < position);
        self.0
            .get(index)
            .is_some_and(|span| span.contains(position))
    }

    /// What is left from `first` on.
    #[must_use]
    pub fn from(&self, first: u64) -> Self {
        let left = self.iter().filter(|span| span.last >= first);
        let shortened = left.map(|span| Span {
            first: span.first.max(first),
            last: span.last,
        });
        Self(shortened.collect())
    }

    /// The first `count` positions.
    #[must_use]
    pub fn head(&self, mut count: u64) -> Self {
        let mut kept = Vec::new();
        for Span { first, last } in self.iter() {
            if count == 0 {
                break;
            }
            let last = last.min(first.saturating_add(count - 1));
            count -= last - first + 1;
            kept.push(Span { first, last });
        }
        Self(kept)
    }

    /// The last `count` positions, where none lies beyond `total`.
    #[must_use]
    pub fn tail(&self, mut count: u64, total: u64) -> Self {
        if count == 0 {
            return Self::default();
        }
        for span in self.iter().rev().filter(|span| span.first <= total) {
            let last = span.last.min(total);
            let length = last - span.first + 1;
            if length >= count {
                return self.from(last - count + 1);
            }
            count -= length;
        }
        self.clone()
    }
}

impl FromStr for Spans {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Span::parse_list(text).map(Self::new)
    }
}

impl Display for Spans {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spans: Vec<_> = self.0.iter().map(Span::to_string).collect();
        f.write_str(&spans.join(","))
    }
}
