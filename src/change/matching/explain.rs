//! Errors that hold all that the next try needs: the lines that are really there, and what differs.

use std::fmt::Write;
use std::ops::Range;

use bstr::ByteSlice;

use super::passage::Passage;
use super::{Query, splits_word};
use crate::change::text::lines::{self, Line, Numbering};
use crate::error::{Code, Error};
use crate::phrase::counted;

pub(super) const QUOTED_LINES: usize = 60;
pub(super) const QUOTED_WIDTH: usize = 400;
/// Places that are shown with the lines round them, and places that are shown at all.
const PLACES_WITH_CONTEXT: usize = 8;
const PLACES: usize = 100;

/// Numbered lines, as `at read` prints them.
pub fn quote(text: &[u8], range: Range<usize>, first_number: usize) -> String {
    let mut quoted = String::new();
    let passage = &text[range];
    for (line, number) in lines::split(passage).take(QUOTED_LINES).zip(first_number..) {
        let _ = write!(quoted, "\n{number}\t{}", excerpt(line.body, 0));
    }
    if let Some(more @ 1..) = lines::count(passage).checked_sub(QUOTED_LINES) {
        let _ = write!(quoted, "\n… and {}", counted(more, "more line"));
    }
    quoted
}

/// `line`, or the part of a long one round `focus`.
pub(super) fn excerpt(line: &[u8], focus: usize) -> String {
    let boundary = |at: usize| {
        (at..line.len())
            .find(|&at| line[at] & 0xc0 != 0x80)
            .unwrap_or(line.len())
    };
    let start = if line.len() <= QUOTED_WIDTH {
        0
    } else {
        boundary(focus.saturating_sub(QUOTED_WIDTH / 2))
    };
    let end = boundary(start + QUOTED_WIDTH);
    let mark = |cut: bool| if cut { "…" } else { "" };
    format!(
        "{}{}{}",
        mark(start > 0),
        line[start..end].to_str_lossy(),
        mark(end < line.len())
    )
}

/// `no_match`, for a query that matched nowhere in `text`.
pub fn miss(text: &[u8], query: Query) -> Error {
    let passage = Passage::closest(text, query.old);
    let applied = new_text_places(text, query);
    let line_of = |place: &Range<usize>| lines::newlines(&text[..place.start]) + 1;
    // NEW may be anywhere by chance. It counts where it accounts for all that looks like OLD.
    let accounts = |place: &&Range<usize>| match &passage {
        Some(Passage { core, .. }) => {
            lines::start(text, place.start) <= core.start
                && core.end <= lines::end(text, place.end - 1)
                && !is_within(query)
        }
        None => applied.len() == 1,
    };
    if let Some(place) = applied.iter().find(accounts) {
        let (line, whole) = (
            line_of(place),
            lines::start(text, place.start)..lines::end(text, place.end - 1),
        );
        let message = format!(
            "the old text is not there, but the new text already is:{}",
            quote(text, whole, line)
        );
        return Code::NoMatch
            .error(message)
            .hint("the edit seems to be already applied")
            .detail("already_applied", true);
    }
    let error = match passage {
        Some(passage) => Code::NoMatch
            .error(format!(
                "the old text is not there. The closest passage:{}",
                passage.describe(text)
            ))
            .hint("copy the old text from these lines, without their numbers")
            .detail("closest_line", passage.first_number),
        None if text.is_empty() => {
            Code::NoMatch.error("the old text is not there: the file is empty")
        }
        None if lines::count(text) <= 20 => Code::NoMatch.error(format!(
            "the old text is not there. The whole file:{}",
            quote(text, 0..text.len(), 1)
        )),
        None => Code::NoMatch
            .error("the old text is not there, nor anything like it")
            .hint("check that this is the right file"),
    };
    let unescaped = query.old.replace(r"\n", "\n").replace(r"\t", "\t");
    if unescaped != query.old
        && (Query {
            old: &unescaped,
            ..query
        })
        .find(text, &|_| true)
        .is_some()
    {
        return error.hint(
            r"\n and \t are taken as they stand: write real newlines and tabs, in both texts",
        );
    }
    match &applied[..] {
        [place] => error.hint(format!(
            "the new text is at line {}, so the edit may be already applied",
            line_of(place)
        )),
        _ => error,
    }
}

fn new_text_places(text: &[u8], query: Query) -> Vec<Range<usize>> {
    let query = Some(Query {
        old: query.new,
        ..query
    })
    .filter(|query| !query.old.trim_ascii().is_empty());
    query
        .and_then(|query| query.find(text, &|place| !splits_word(text, place)))
        .map(|found| found.places)
        .unwrap_or_default()
}

/// Whether NEW is a part of OLD's one line, and so would be there whether or not the edit is applied.
fn is_within(query: Query) -> bool {
    lines::count(query.old) == 1 && query.old.contains_str(query.new.trim_ascii())
}

/// Each of `places`, under the definition that `enclosing` names for its line.
pub fn show_places(
    text: &[u8],
    places: &[Range<usize>],
    enclosing: &dyn Fn(usize) -> Option<String>,
) -> String {
    let mut numbering = Numbering::new(text);
    let mut shown = String::new();
    for place in places.iter().take(PLACES) {
        let number = numbering.number(place.start);
        let within = enclosing(number)
            .map(|name| format!(", in {name}"))
            .unwrap_or_default();
        let (start, end) = (
            lines::start(text, place.start),
            lines::end(text, place.start),
        );
        let _ = write!(shown, "\nat line {number}{within}:");
        if places.len() <= PLACES_WITH_CONTEXT && end - start <= QUOTED_WIDTH {
            let first = lines::above(text, start, 2).unwrap_or(0);
            let last = lines::located(text, end)
                .take(6)
                .take_while(|(at, _)| *at <= place.end + 1)
                .last();
            let end = last.map_or(end, |(at, line)| at + line.size());
            shown += &quote(
                text,
                first..end,
                number - lines::newlines(&text[first..start]),
            );
        } else {
            let _ = write!(
                shown,
                " {}",
                excerpt(Line::new(&text[start..end]).body, place.start - start).trim()
            );
        }
    }
    if let Some(more @ 1..) = places.len().checked_sub(PLACES) {
        let _ = write!(shown, "\n… and {}", counted(more, "more place"));
    }
    shown
}

/// Says which file or which edit `error` is about.
pub fn about(subject: impl std::fmt::Display, error: Error) -> Error {
    let subject = format!("{subject}: ");
    match error.message.to_string().starts_with(&subject) {
        true => error,
        false => Error {
            message: crate::phrase![subject, error.message],
            ..error
        },
    }
}

/// Explaining a miss reads the whole file, and more than this many would not fit a reply.
pub const MOST_FAILURES: usize = 50;

/// All the failures of one call as one error, with the code and details of the first.
pub fn together(failures: Vec<Error>) -> Result<(), Error> {
    let count = failures.len();
    let mut failures = failures.into_iter();
    let Some(mut all) = failures.next() else {
        return Ok(());
    };
    if count > 1 {
        all.message = crate::phrase![
            format!(
                "{count}{} failures, so nothing was changed\n\n",
                if count < MOST_FAILURES {
                    ""
                } else {
                    " or more"
                }
            ),
            all.message
        ];
    }
    for failure in failures {
        all.message = all.message.and("\n\n").and(failure.message);
        let new_hints: Vec<_> = failure
            .hints
            .into_iter()
            .filter(|hint| !all.hints.contains(hint))
            .collect();
        all.hints.extend(
            new_hints
                .into_iter()
                .take(5_usize.saturating_sub(all.hints.len())),
        );
    }
    Err(all)
}
