//! The notices of syntax errors that a change brings in, and of the files that were not checked.

use bstr::ByteSlice;

use crate::change::file_change::{Action, FileChange};
use crate::content::lines;
use crate::content::syntax::{self, Verdict};
use crate::phrase::{Phrase, counted, some_names};

/// How many bytes of one change are parsed. That takes about a tenth of a second.
const PARSED_BYTES: u64 = 512 << 10;
/// The first file is parsed up to this size, so that an edit of one large file is checked too.
const LARGEST_PARSED: u64 = 2 << 20;

/// A notice for each new syntax error, and one that counts the files for which there was no time.
pub(super) fn notices(changes: &[FileChange]) -> Vec<Phrase> {
    let mut due: Vec<&FileChange> = changes.iter().filter(|change| is_due(change)).collect();
    due.sort_by_key(|change| change.new.size());

    let mut notices = Vec::new();
    let mut unchecked = Vec::new();
    let mut parsed = 0;
    for change in due {
        let size = change.new.size();
        if change.is_end_only || size > LARGEST_PARSED || parsed > 0 && parsed + size > PARSED_BYTES
        {
            unchecked.push(change);
            continue;
        }
        parsed += size;
        let Some(new) = change.new.text(&change.place, LARGEST_PARSED) else {
            continue;
        };
        let old = change
            .old
            .text(&change.place, LARGEST_PARSED)
            .unwrap_or_default();
        match syntax::check(
            change.place.path(),
            &old.to_str_lossy(),
            &new.to_str_lossy(),
        ) {
            Verdict::NoGrammar | Verdict::NoNewError => {}
            Verdict::GaveUp => unchecked.push(change),
            Verdict::NewError { line, .. } => notices.push(new_error(change, &old, &new, line)),
        }
    }
    notices.sort();
    if !unchecked.is_empty() {
        let places = unchecked.iter().map(|change| &change.place);
        notices.push(format!(
            "the syntax of {} was not checked, as that would take long: {}",
            counted(unchecked.len(), "file"),
            some_names(places, unchecked.len())
        ));
    }
    notices.into_iter().map(Phrase::from).collect()
}

/// Whether the file's text changes, and its language is known. A copy or a move breaks nothing.
fn is_due(change: &FileChange) -> bool {
    let path = change.place.path();
    if change.is_syntax_checked || !change.is_authored && change.action != Action::Update {
        return false;
    }
    // A file without an extension may name its language on its first line.
    let start = match path.extension() {
        Some(_) => Vec::new(),
        None => change.new.start(),
    };
    change.new.size() > 0 && syntax::is_checked(path, &start.to_str_lossy())
}

/// The notice for an error at `line` of the `new` text.
fn new_error(change: &FileChange, old: &[u8], new: &[u8], line: usize) -> String {
    let mut notice = format!("{}: new syntax error at line {line}", change.place);
    // A parser may notice an open bracket only well after it.
    let (head, tail) = lines::shared_ends(old, new);
    let first = lines::count(&new[..head]) + 1;
    let last = lines::count(&new[..new.len() - tail]);
    if !(first..=last).contains(&line) {
        notice += &format!(", from the change at line {first}");
    }
    notice
}
