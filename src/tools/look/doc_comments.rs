//! Finding the documentation of a definition, so that it can be folded.

use std::ops::RangeInclusive;

use bstr::ByteSlice;

use super::file::LookedFile;
use crate::content::syntax::Symbol;

/// The most lines that a signature is taken to have.
const LONGEST_SIGNATURE: usize = 12;

/// A doc comment of more lines is always folded: one above a definition, and one at the start of its body.
const LONGEST_COMMENT: usize = 20;
const LONGEST_DOCSTRING: usize = 75;

/// How many lines of a folded comment stay, and the fewest that are worth folding.
const KEPT_OF_COMMENT: usize = 4;
const FEWEST_FOLDED: usize = 4;

/// Where the documentation of a definition is.
pub struct DocComments {
    above: Option<RangeInclusive<usize>>,
    docstring: Option<RangeInclusive<usize>>,
    /// The last line of the signature.
    pub signature_end: usize,
}

impl DocComments {
    pub fn of(file: &LookedFile, symbol: &Symbol) -> Self {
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
    pub fn folded_if_long(&self) -> Vec<RangeInclusive<usize>> {
        [
            fold(&self.above, LONGEST_COMMENT),
            fold(&self.docstring, LONGEST_DOCSTRING),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    /// The lines that are left out where room is short.
    pub fn folded(&self) -> Vec<RangeInclusive<usize>> {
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
