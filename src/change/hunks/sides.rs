//! The two sides of a hunk, as the ladder takes them.

use crate::change::matching::{Grain, Query};
use crate::change::parse::{Hunk, Sign};
use crate::content::lines;

/// The old and the new lines of a hunk, each with an ending.
#[derive(Clone)]
pub(super) struct Sides {
    pub old: Vec<u8>,
    pub new: Vec<u8>,
}

/// Whether a side ends without a newline.
pub(super) fn is_open(side: &[u8]) -> bool {
    !lines::is_start(side, side.len())
}

impl Sides {
    pub fn of(hunk: &Hunk) -> Self {
        let closed = |side: &[u8]| {
            if is_open(side) {
                [side, b"\n"].concat()
            } else {
                side.to_vec()
            }
        };
        Self {
            old: closed(&hunk.old),
            new: closed(&hunk.new),
        }
    }

    /// The sides if the writer gave the context no sign, so that its first space is indentation.
    ///
    /// Read as signed, such context is one column short, and the ladder would shift the new lines
    /// by one too many. `None` if the added lines seem to be one column short as well.
    pub fn with_unsigned_context(hunk: &Hunk) -> Option<Self> {
        let new = with_spaces(hunk, &hunk.new, Sign::Removed);
        let has_odd_indentation = |wanted: Sign| {
            let signs = hunk.signs.iter().filter(|&&sign| sign != Sign::Removed);
            let (_, first) = signs
                .zip(lines::split(&new))
                .find(|(sign, line)| **sign == wanted && !line.is_blank())?;
            Some(first.indent().len() % 2 == 1)
        };
        let is_in_step = hunk.is_counted_right()
            || hunk.signs.contains(&Sign::Removed)
            || has_odd_indentation(Sign::Added) == has_odd_indentation(Sign::Context);
        if !is_in_step {
            return None;
        }
        Some(Self {
            old: with_spaces(hunk, &hunk.old, Sign::Added),
            new,
        })
    }

    pub fn query(&self) -> Query<'_> {
        Query {
            old: &self.old,
            new: &self.new,
            grain: Grain::Lines,
        }
    }
}

/// One `side` of `hunk`, which lacks the lines signed `absent`, with a space before its context.
fn with_spaces(hunk: &Hunk, side: &[u8], absent: Sign) -> Vec<u8> {
    let signs = hunk.signs.iter().filter(|&&sign| sign != absent);
    let mut spaced = Vec::with_capacity(side.len() + hunk.signs.len());
    for (&sign, line) in signs.zip(lines::split(side)) {
        if sign == Sign::Context && !line.is_blank() {
            spaced.push(b' ');
        }
        spaced.extend_from_slice(line.body);
        spaced.push(b'\n');
    }
    spaced
}
