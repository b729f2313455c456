//! Which lines and columns of a file are wanted.

use std::fmt::{self, Display};
use std::str::FromStr;

/// Leads a count of lines from the end after a path's colon.
pub const LAST_SUFFIX: &str = "last=";
/// The lines shown on either side of `PATH:LINE`.
const SURROUNDINGS: u64 = 20;

/// Positions from `first` to `last`, counted from 1.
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
}

impl FromStr for Span {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |text: &str, absent: u64| match text.trim().trim_start_matches('L') {
            "" | "$" => Ok(absent),
            digits => digits
                .parse()
                .map_err(|_| format!("'{text}' is no number; a range is 10-50, 10- or 10")),
        };
        let (first, last) = text
            .split_once('-')
            .or_else(|| text.split_once(".."))
            .unwrap_or((text, text));
        let span = match text.split_once('+') {
            Some((first, more)) => {
                let first = number(first, 1)?.max(1);
                Self {
                    first,
                    last: first.saturating_add(number(more, 0)?),
                }
            }
            None => Self {
                first: number(first, 1)?.max(1),
                last: number(last, u64::MAX)?.max(1),
            },
        };
        match span {
            _ if !text.contains(|c: char| c.is_ascii_digit()) => {
                Err("a range is 10-50, 10- or 10".to_owned())
            }
            Self { first, last } if first > last => {
                Err(format!("the range {text} ends before it starts"))
            }
            span => Ok(span),
        }
    }
}

impl Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.last {
            u64::MAX => write!(f, "{}-", self.first),
            last => write!(f, "{}-{last}", self.first),
        }
    }
}

/// Spans in order, none touching the next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spans(pub Vec<Span>);

impl Spans {
    pub fn new(mut spans: Vec<Span>) -> Self {
        spans.sort_by_key(|span| span.first);
        spans.dedup_by(|next, kept| {
            let joins = next.first <= kept.last.saturating_add(1);
            kept.last = if joins {
                kept.last.max(next.last)
            } else {
                kept.last
            };
            joins
        });
        Self(spans)
    }

    /// The first `count` positions.
    fn head(&self, mut count: u64) -> Self {
        let shorten = |span: &Span| {
            let last = span
                .last
                .min(span.first.saturating_add(count.checked_sub(1)?));
            count -= last - span.first + 1;
            Some(Span { last, ..*span })
        };
        Self(self.0.iter().map_while(shorten).collect())
    }

    /// The last `count` positions, of those up to `total`.
    fn tail(&self, count: u64, total: u64) -> Self {
        let lengths = self
            .0
            .iter()
            .map(|span| (span.last.min(total) + 1).saturating_sub(span.first));
        let dropped = self.head(lengths.sum::<u64>().saturating_sub(count));
        self.from(dropped.0.last().map_or(1, |span| span.last + 1))
    }

    /// What is left from `first` on.
    #[must_use]
    pub fn from(&self, first: u64) -> Self {
        let left = self.0.iter().filter(|span| span.last >= first);
        Self(
            left.map(|span| Span {
                first: span.first.max(first),
                ..*span
            })
            .collect(),
        )
    }
}

impl FromStr for Spans {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.split(',')
            .map(str::parse)
            .collect::<Result<_, _>>()
            .map(Self::new)
    }
}

impl Display for Spans {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            &self
                .0
                .iter()
                .map(Span::to_string)
                .collect::<Vec<_>>()
                .join(","),
        )
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Selection {
    Lines(Spans),
    /// A line that must exist, with its surroundings.
    Around(u64),
    Last(u64),
}

impl Selection {
    pub fn all() -> Self {
        Self::Lines(Spans(vec![Span::ALL]))
    }

    pub fn first(count: u64) -> Self {
        Self::Lines(Spans(if count == 0 {
            Vec::new()
        } else {
            vec![Span {
                first: 1,
                last: count,
            }]
        }))
    }

    /// What follows the colon of `PATH:…`; `None` if it is not about lines.
    pub fn from_suffix(suffix: &str) -> Option<Result<Self, String>> {
        if let Some(count) = suffix.strip_prefix(LAST_SUFFIX) {
            return count.parse().ok().map(|count| Ok(Self::Last(count)));
        }
        // As sed has it.
        let suffix = &suffix
            .strip_suffix('p')
            .map_or_else(|| suffix.to_owned(), |range| range.replacen(',', "-", 1));
        let is_version = suffix.replace("..", "-").contains('.');
        if !suffix
            .bytes()
            .all(|byte| b"0123456789,-+:.L$".contains(&byte))
            || !suffix.contains(|c: char| c.is_ascii_digit())
            || is_version
        {
            return None;
        }
        // Compilers add a column, and grep a last colon.
        let line = suffix.split(':').next().and_then(|line| line.parse().ok());
        Some(line.map_or_else(
            || suffix.trim_end_matches(':').parse().map(Self::Lines),
            |line| Ok(Self::Around(line)),
        ))
    }

    /// The first `count` of these lines.
    pub fn head(&self, count: u64) -> Self {
        if let Self::Last(_) = self {
            self.clone()
        } else {
            Self::Lines(self.spans(0).head(count))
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
        Some(self.spans(0).0.last().map_or(0, |span| span.last)).filter(|last| *last < u64::MAX)
    }

    /// The lines meant in a file of `total` lines. Only [`Selection::Last`] needs the total.
    pub fn spans(&self, total: u64) -> Spans {
        match *self {
            Self::Lines(ref spans) => spans.clone(),
            Self::Around(line) => Spans(vec![Span {
                first: line.saturating_sub(SURROUNDINGS).max(1),
                last: line.saturating_add(SURROUNDINGS),
            }]),
            Self::Last(0) => Spans(Vec::new()),
            Self::Last(count) => Spans(vec![Span {
                first: total.saturating_sub(count) + 1,
                last: u64::MAX,
            }]),
        }
    }
}
