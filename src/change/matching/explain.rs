//! Errors that hold all that the next try needs: the lines that are really there, and what differs.

use std::fmt::Display;
use std::path::Path;

pub use super::miss::{already_applied, miss};
use super::places::Places;
pub use super::quote::{quote, quote_round};
use crate::error::{Code, Error, Result};
use crate::phrase;

/// Explaining a miss reads the whole file, and more than this many would not fit a reply.
pub const MOST_FAILURES: usize = 50;
const MOST_HINTS: usize = 5;

/// `ambiguous`, for an old text that is at several `places` in `text`, the file at `path`.
pub fn ambiguous(path: &Path, text: &[u8], places: &Places) -> Error {
    places.add_to(in_several_places(places.count()), path, text)
}

/// `ambiguous`, without the places themselves.
pub fn in_several_places(count: usize) -> Error {
    Code::Ambiguous.error(format!("the old text is in {count} places"))
}

/// Says which file or which edit `error` is about, unless it opens with that already.
pub fn about(subject: impl Display, error: Error) -> Error {
    let subject = format!("{subject}: ");
    if error.message.to_string().starts_with(&subject) {
        return error;
    }
    Error {
        message: phrase![subject, error.message],
        ..error
    }
}

/// All the failures of one call as one error, with the code and details of the first.
pub fn together(failures: Vec<Error>) -> Result<()> {
    let count = failures.len();
    let mut failures = failures.into_iter();
    let Some(mut all) = failures.next() else {
        return Ok(());
    };
    if count > 1 {
        let or_more = if count < MOST_FAILURES {
            ""
        } else {
            " or more"
        };
        let heading = format!("{count}{or_more} failures, so nothing was changed\n\n");
        all.message = phrase![heading, all.message];
    }
    for failure in failures {
        all.message = phrase![all.message, "\n\n", failure.message];
        for hint in failure.hints {
            if all.hints.len() < MOST_HINTS && !all.hints.contains(&hint) {
                all.hints.push(hint);
            }
        }
    }
    Err(all)
}
