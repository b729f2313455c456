//! The places that hold an old text, as an error tells of them.

use std::ops::Range;
use std::path::Path;

use bstr::ByteSlice;

use super::quote::{QUOTED_WIDTH, excerpt, quote};
use crate::content::lines::{self, Numbering};
use crate::content::syntax::Outline;
use crate::error::Error;
use crate::phrase;
use crate::phrase::counted;

/// A syntax tree takes some forty times its file, which is too much to spend on naming places.
const LARGEST_PARSED: usize = 512 << 10;
/// How many lines are shown above a place, and at most below its first line.
const LINES_ABOVE: usize = 2;
const MOST_LINES_BELOW: usize = 6;

/// The first few of any number of places, and their count.
#[derive(Clone, Debug, Default)]
pub struct Places {
    first: Vec<Range<usize>>,
    count: usize,
}

impl Places {
    /// How many an error shows.
    pub const SHOWN: usize = 5;
    /// How many have their line in the error's `lines`.
    pub const LISTED: usize = 2000;

    pub fn push(&mut self, place: Range<usize>) {
        if self.first.len() < Self::LISTED {
            self.first.push(place);
        }
        self.count += 1;
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn first(&self) -> Option<&Range<usize>> {
        self.first.first()
    }

    /// The numbers of the lines of the first [`LISTED`](Self::LISTED).
    pub fn lines(&self, text: &[u8]) -> Vec<usize> {
        let mut numbering = Numbering::new(text);
        let starts = self.first.iter().map(|place| place.start);
        starts.map(|start| numbering.number(start)).collect()
    }

    /// Adds the places to `error`, each under its definition in the file at `path`.
    pub fn add_to(&self, error: Error, path: &Path, text: &[u8]) -> Error {
        let mut outline = None;
        if text.len() <= LARGEST_PARSED {
            outline = Outline::of(path, &text.to_str_lossy()).ok();
        }
        let enclosing = |place: &Range<usize>| {
            let symbol = outline
                .as_ref()?
                .enclosing(lines::number(text, place.start))?;
            Some(symbol.qualified_name.clone())
        };
        self.add_with_owners(error, text, &enclosing)
    }

    /// Adds the places to `error`, each under the name that `owner` gives it.
    pub fn add_with_owners(
        &self,
        error: Error,
        text: &[u8],
        owner: &dyn Fn(&Range<usize>) -> Option<String>,
    ) -> Error {
        let error = Error {
            message: phrase![error.message, self.describe(text, owner)],
            ..error
        };
        error
            .detail("lines", self.lines(text))
            .detail("count", self.count)
    }

    /// The first few, with the lines round them, and a count of the rest.
    pub fn describe(&self, text: &[u8], owner: &dyn Fn(&Range<usize>) -> Option<String>) -> String {
        let mut numbering = Numbering::new(text);
        let mut described = String::new();
        for place in self.first.iter().take(Self::SHOWN) {
            let number = numbering.number(place.start);
            described += &match owner(place) {
                Some(name) => format!("\nat line {number}, in {name}:"),
                None => format!("\nat line {number}:"),
            };
            described += &show(text, place, number);
        }
        let more = self.count.saturating_sub(Self::SHOWN);
        if more > 0 {
            described += &format!("\n… and {}", counted(more, "more place"));
        }
        described
    }
}

impl FromIterator<Range<usize>> for Places {
    fn from_iter<I: IntoIterator<Item = Range<usize>>>(ranges: I) -> Self {
        let mut places = Self::default();
        for range in ranges {
            places.push(range);
        }
        places
    }
}

/// The lines round `place`, which starts on line `number`. Of a long line, only the part round it.
fn show(text: &[u8], place: &Range<usize>, number: usize) -> String {
    let start = lines::start(text, place.start);
    let line = lines::at(text, start);
    if line.size() > QUOTED_WIDTH {
        return format!(" {}", excerpt(line.body, place.start - start).trim());
    }
    let first = lines::above(text, start, LINES_ABOVE).unwrap_or(0);
    let mut end = start + line.size();
    for _ in 0..MOST_LINES_BELOW {
        if end > place.end + 1 {
            break;
        }
        end = lines::end(text, end);
    }
    quote(
        text,
        first..end,
        number - lines::newlines(&text[first..start]),
    )
}
