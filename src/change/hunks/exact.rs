//! A diff that fits byte for byte at its stated lines, as one does that a program made of this file.

use bstr::ByteSlice;

use super::headings;
use super::sides::is_open;
use crate::change::parse::{Hunk, Section};
use crate::change::text::Splice;
use crate::content::lines::{self, Numbering};
use crate::content::text::Form;

/// The changes of a diff that fits.
pub(super) struct ExactFit<'a> {
    pub splices: Vec<Splice<'a>>,
    /// It may fit by chance, or have been applied before: the other evidence must be weighed too.
    pub is_in_doubt: bool,
}

/// `None` unless every hunk of `section` is at its stated line in `bytes`, line endings included.
pub(super) fn fit<'a>(bytes: &[u8], form: Form, section: &'a Section) -> Option<ExactFit<'a>> {
    let hunks = &section.hunks;
    // Only a hunk that quotes a byte order mark knows that the first line starts after it.
    let adds_at_top = |hunk: &Hunk| hunk.old.is_empty() && hunk.start == Some(0);
    if !form.is_utf8() || form.bom > 0 && hunks.iter().any(adds_at_top) {
        return None;
    }
    // Hunks without old lines fit anywhere, so only a hash shows that their line endings are meant.
    let only_add = hunks.iter().all(|hunk| hunk.old.is_empty());
    if only_add && !bytes.is_empty() && !section.was_made_from(bytes) {
        return None;
    }

    // An anchor, or old lines that are announced and missing, can speak against the stated line.
    let needs_weighing =
        |hunk: &Hunk| !hunk.anchors.is_empty() || hunk.goes_by_number() && hunk.lacking().old > 0;
    if hunks.iter().any(needs_weighing) {
        return None;
    }

    let mut numbering = Numbering::new(bytes);
    let mut splices = Vec::new();
    let mut starts = Vec::new();
    let mut free = 0;
    for hunk in hunks {
        let start = numbering.offset(hunk.start? + usize::from(hunk.old.is_empty()))?;
        if start < free || !fits_at(bytes, hunk, start) {
            return None;
        }
        // Nothing can follow a line that has no ending.
        free = if is_open(&hunk.new) {
            usize::MAX
        } else {
            start + hunk.old.len()
        };
        for (old, new) in hunk.changes() {
            splices.push(Splice {
                range: start + old.start..start + old.end,
                text: hunk.new[new].into(),
            });
        }
        starts.push(start);
    }
    Some(ExactFit {
        splices,
        is_in_doubt: is_in_doubt(bytes, hunks, &starts),
    })
}

/// Whether the old side is at the offset `start`, and lacks a last newline only where the file ends.
fn fits_at(bytes: &[u8], hunk: &Hunk, start: usize) -> bool {
    let reaches_end = start + hunk.old.len() == bytes.len();
    !hunk.saved_with_crlf
        && lines::is_start(bytes, start)
        && bytes[start..].starts_with(&hunk.old)
        && (reaches_end || !is_open(&hunk.old) && !is_open(&hunk.new))
}

/// Whether the hunks, which fit at `starts`, might be meant elsewhere or be there already.
///
/// It is a quick test, which spares most diffs the search for other places.
fn is_in_doubt(bytes: &[u8], hunks: &[Hunk], starts: &[usize]) -> bool {
    let mut checked_heading = None;
    let mut checked_up_to = 0;
    for (hunk, &start) in hunks.iter().zip(starts) {
        let would_fit_again = hunk.new.contains_str(&hunk.old);
        let is_short_of_end = hunk.points_at_end() && start + hunk.old.len() < bytes.len();
        if would_fit_again || is_short_of_end {
            return true;
        }
        if let Some(heading) = &hunk.heading
            && checked_heading != Some(heading)
        {
            if !headings::holds_at_end(&bytes[checked_up_to..start], heading) {
                return true;
            }
            checked_heading = Some(heading);
        }
        checked_up_to = start;
    }
    false
}
