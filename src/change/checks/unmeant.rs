//! Text that the caller cannot have meant to write. It is `suspicious`, unless the change is forced.

use std::borrow::Cow;

use bstr::ByteSlice;

use super::{file_name, leftovers, placeholder};
use crate::change::file_change::{Action, FileChange};
use crate::change::secrecy::withhold_quotes;
use crate::content::lines;
use crate::content::notebook::is_notebook;
use crate::content::pdf::is_pdf;
use crate::content::text::Form;
use crate::error::{Code, Error, Result};
use crate::phrase;
use crate::phrase::flag;
use crate::workspace::Workspace;

/// Nobody writes out a larger text than this, so it has no slips of the pen.
const LARGEST_TEXT: u64 = 32 << 20;

/// One way in which a line of the new text can be a slip.
struct Slip {
    /// A quick test of one line. The old text is loaded only if some line passes.
    may_be: fn(&[u8]) -> bool,
    /// The index of the first line of the new text that is such a slip, given the old and the new.
    find: fn(&[u8], &[u8]) -> Option<usize>,
    problem: &'static str,
    advice: &'static str,
}

const SLIPS: [Slip; 4] = [
    Slip {
        may_be: placeholder::is_placeholder,
        find: placeholder::find,
        problem: "looks like a placeholder for lines that would be lost",
        advice: "write those lines out, or change only a part with `at edit`",
    },
    Slip {
        may_be: leftovers::is_cut_marker,
        find: leftovers::find_cut_marker,
        problem: "is how at marks a reply that was cut, so the text is not whole",
        advice: "change only a part with `at edit`, or copy a file with `at cp`",
    },
    Slip {
        may_be: leftovers::is_numbered,
        find: leftovers::find_line_number,
        problem: "starts with a line number, as `at read` prints it",
        advice: "leave out each number and the tab after it",
    },
    Slip {
        may_be: leftovers::has_escaped_newline,
        find: leftovers::find_escaped_lines,
        problem: r"has \n where the lines that it replaces have newlines",
        advice: r"\n is written as it stands: give real newlines",
    },
];

/// Fails if `change` writes something that looks like a mistake.
pub(super) fn require_meant(change: &FileChange, workspace: &Workspace) -> Result<()> {
    let place = &change.place;
    if change.action == Action::Create
        && let Some((problem, advice)) = file_name::mistake(place, workspace)
    {
        return Err(suspicious(problem, advice));
    }
    let Some(new) = change.new.text(place, LARGEST_TEXT) else {
        return Ok(());
    };
    if let Some(kind) = binary_kind_lost(change, &new) {
        let problem = format!("{place} is {kind}, which text in its place would destroy");
        return Err(suspicious(problem, "write the text to another file"));
    }

    let is_notebook = is_notebook(place.path(), &new);
    let new = as_written(new, is_notebook);
    let mut may_be = [false; SLIPS.len()];
    for line in new.lines() {
        for (slip, may_be) in SLIPS.iter().zip(&mut may_be) {
            *may_be = *may_be || (slip.may_be)(line);
        }
    }
    if !may_be.contains(&true) {
        return Ok(());
    }
    let old = as_written(change.old.text_or_start(place, LARGEST_TEXT), is_notebook);
    for (slip, may_be) in SLIPS.iter().zip(may_be) {
        if may_be && let Some(index) = (slip.find)(&old, &new) {
            return Err(withhold_quotes(
                place,
                &new,
                slip.error(change, &new, index),
            ));
        }
    }
    Ok(())
}

/// The lines of `text` as the caller wrote them. A notebook stores each of them as a JSON string.
fn as_written(text: Cow<[u8]>, is_notebook: bool) -> Cow<[u8]> {
    if !is_notebook {
        return text;
    }
    let mut written = Vec::with_capacity(text.len());
    for line in text.lines() {
        let item = line.trim_ascii();
        let item = item.strip_suffix(b",").unwrap_or(item);
        // A key or a bracket leaves an empty line, so that the numbers stay right.
        let source: String = serde_json::from_slice(item).unwrap_or_default();
        written.extend(source.lines().next().unwrap_or_default().bytes());
        written.push(b'\n');
    }
    written.into()
}

/// What kind of file `change` puts the text `new` over, if that file is no text.
fn binary_kind_lost(change: &FileChange, new: &[u8]) -> Option<&'static str> {
    const PDF: &str = "a PDF";
    if change.is_edit() {
        // Even a PDF that is all ASCII holds the offsets of its parts.
        return if is_pdf(new) { Some(PDF) } else { None };
    }
    if new.is_empty() || is_pdf(new) || !new.is_utf8() {
        return None;
    }
    let old = change.old.start();
    if is_pdf(&old) {
        Some(PDF)
    } else if Form::of(&old, None).is_binary(change.place.path(), &old) {
        Some("a binary file")
    } else {
        None
    }
}

impl Slip {
    /// The error for this slip in the line of `new` that has this `index`.
    fn error(&self, change: &FileChange, new: &[u8], index: usize) -> Error {
        const SHOWN_CHARACTERS: usize = 160;
        let number = index + 1;
        let line = lines::split(new).nth(index).map(|line| line.body);
        let shown: String = line
            .unwrap_or_default()
            .chars()
            .take(SHOWN_CHARACTERS)
            .collect();
        let problem = format!(
            "{}: line {number} of the new text {}:\n{shown}",
            change.place, self.problem
        );
        suspicious(problem, self.advice).detail("line", number)
    }
}

fn suspicious(problem: String, advice: &str) -> Error {
    Code::Suspicious
        .error(problem)
        .hint(advice)
        .hint(phrase![flag("force"), " writes it all the same"])
}
