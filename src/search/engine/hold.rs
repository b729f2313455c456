//! Deciding whether a text is held whole and parsed, and doing it.

use std::io;

use super::collector::Need;
use super::declaration::family_of;
use super::matched::MatchedText;
use super::search::Search;
use super::subject::Subject;
use crate::content::syntax::{Family, MAX_SOURCE_BYTES};
use crate::search::scan::{OpenText, Scanner};

/// The outcome of trying to hold a text. By default it is not held, and is still to be scanned.
#[derive(Default)]
pub(super) struct Held {
    pub matched: Option<MatchedText>,
    /// It is known to have no match that counts.
    pub has_no_match: bool,
    /// It should have been parsed, and could not be.
    pub is_unparsed: bool,
    /// Its structure showed that some matches do not count.
    pub dropped_matches: bool,
}

/// Reads all of a text and, if it has a match, parses it as far as the search and the collector need.
pub(super) fn hold(
    search: &Search,
    need: Need,
    scanner: &mut Scanner,
    subject: &Subject,
    text: &mut OpenText,
) -> io::Result<Held> {
    let must_parse = search.only.needs_grammar();
    let has_grammar = match family_of(subject.name, &text.start()[text.form.bom..]) {
        _ if text.is_binary || subject.entry.is_none() => false,
        Some(family) => family == Family::Code || !search.only.code,
        None => false,
    };
    let parses = has_grammar && (must_parse || need == Need::Outline);
    if parses {
        text.read_rest(MAX_SOURCE_BYTES)?;
    } else if let Need::Text { up_to } = need
        && !must_parse
    {
        text.read_rest(up_to)?;
    }

    if must_parse && !(parses && text.is_whole()) {
        return Ok(Held {
            has_no_match: true,
            is_unparsed: scanner.has_match(text)?,
            ..Held::default()
        });
    }
    if !text.is_whole() {
        return Ok(Held {
            is_unparsed: parses,
            ..Held::default()
        });
    }

    let mut held = Held::default();
    if let Some(mut matched) = MatchedText::scan(scanner, text, subject)? {
        if parses {
            let found = matched.lines.len();
            let sifted = matched.sift(
                subject.name,
                search,
                scanner.matcher(),
                need == Need::Outline,
            );
            held.is_unparsed = sifted.is_err();
            held.dropped_matches = matched.lines.len() < found;
        }
        if !(matched.lines.is_empty() || must_parse && held.is_unparsed) {
            held.matched = Some(matched);
        }
    }
    held.has_no_match = held.matched.is_none();
    Ok(held)
}
