//! The parts of a text that an edit is confined to.

use std::ops::Range;

use super::text_edit::Within;
use crate::change::text::endings;
use crate::content::address;
use crate::content::lines::{self, Numbering};
use crate::content::syntax::{CodeMap, Outline, Symbol, parsable};
use crate::error::{Code, Result};
use crate::phrase;
use crate::phrase::flag;
use crate::workspace::Place;

/// Tells whether an edit may touch a place.
pub(super) type PlaceTest<'a> = Box<dyn Fn(&Range<usize>) -> bool + 'a>;

/// The test for being `within` a part of `text`, the file at `file`. Fails if there is no such part.
pub(super) fn within(within: &Within, file: &Place, text: &[u8]) -> Result<PlaceTest<'static>> {
    match within {
        Within::File => Ok(Box::new(|_| true)),
        Within::Definition(names) => {
            let ranges = definitions(names, file, text)?;
            Ok(Box::new(move |place| {
                let holds =
                    |range: &Range<usize>| range.start <= place.start && place.end <= range.end;
                ranges.iter().any(holds)
            }))
        }
        Within::Lines(spans) => {
            endings::require_line_feeds(file, text)?;
            let mut numbering = Numbering::new(text);
            let mut ranges = Vec::new();
            for span in spans {
                ranges.push(numbering.span(*span)?);
            }
            Ok(Box::new(move |place| {
                ranges.iter().any(|range| range.contains(&place.start))
            }))
        }
    }
}

/// The test for being code. A place may take in whole strings and comments, but not lie in one or cut one.
pub(super) fn code<'a>(file: &Place, text: &'a [u8]) -> Result<PlaceTest<'a>> {
    let map = CodeMap::of(file.relative(), &parsable(text)).map_err(|error| match error.code {
        Code::Unsupported => Code::Unsupported
            .error("there is no grammar to tell its code from comments and strings")
            .hint(phrase!["leave out ", flag("code")]),
        _ => error,
    })?;
    Ok(Box::new(move |place| {
        let matched = &text[place.clone()];
        let start = place.end - matched.trim_ascii_start().len();
        let end = (place.start + matched.trim_ascii_end().len()).max(start);
        let is_boundary = |offset: usize| map.is_code(offset..offset);
        let has_code_at_an_end =
            start == end || map.is_code(start..start + 1) || map.is_code(end - 1..end);
        is_boundary(start) && is_boundary(end) && has_code_at_an_end
    }))
}

/// The bytes of each definition that `names` means: one name, or else a list such as `a,b`.
fn definitions(names: &str, file: &Place, text: &[u8]) -> Result<Vec<Range<usize>>> {
    let outline = Outline::for_name(file.relative(), &parsable(text), names)?;
    let list = address::names(names);
    let symbols = match outline.find(names, file) {
        Err(_) if list.len() > 1 => {
            let found = list.into_iter().map(|name| outline.find(name, file));
            found.collect::<Result<Vec<_>>>()?.concat()
        }
        found => found?,
    };
    Ok(symbols
        .into_iter()
        .map(|symbol| bytes_of(symbol, &outline, text))
        .collect())
}

/// The whole lines of `symbol`, but for what other symbols have of them.
fn bytes_of(symbol: &Symbol, outline: &Outline, text: &[u8]) -> Range<usize> {
    let own = symbol.extent.comment_start..symbol.extent.end;
    let line_end = lines::end(text, own.end);
    let follows_on_line = |other: &Symbol| (own.end..line_end).contains(&other.extent.start);
    let end = if outline.all().iter().any(follows_on_line) {
        own.end
    } else {
        line_end
    };
    lines::start_before_blanks(text, own.start).unwrap_or(own.start)..end
}
