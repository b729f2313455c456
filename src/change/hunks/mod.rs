//! Applying the hunks of a diff to one file.
//!
//! A diff that fits byte for byte at its stated lines is applied byte for byte. Any other is matched
//! by the ladder, and [`placement`] decides where its hunks go.

mod anchors;
mod candidates;
mod evidence;
mod exact;
mod headings;
mod insertion;
mod line_index;
mod placement;
mod repeat;
mod sides;

use std::path::Path;

use bstr::ByteSlice;

use self::placement::{Placed, about_hunk};
use self::sides::{Sides, is_open};
use super::matching::explain;
use super::parse::{Hunk, Section, malformed};
use super::secrecy::withhold_quotes;
use super::text::{Document, Draft, LineSplice};
use super::{ChangeOptions, Plan};
use crate::content::lines::Numbering;
use crate::content::notebook::is_notebook;
use crate::content::text::Form;
use crate::error::{Code, Result};
use crate::phrase;
use crate::phrase::flag;
use crate::workspace::Place;

/// Plans the hunks of `section` for the file at `place`, which holds `bytes`.
pub fn plan(
    plan: &mut Plan,
    place: &Place,
    bytes: Vec<u8>,
    section: &Section,
    options: ChangeOptions,
) -> Result<()> {
    let (document, notices) = apply(place, bytes, section, options)?;
    for notice in notices {
        plan.note(format!("{place}: {notice}"));
    }
    plan.update(place, document)
}

/// The file at `place`, which holds `bytes`, with the hunks of `section` applied; and notices.
pub fn apply(
    place: &Place,
    bytes: Vec<u8>,
    section: &Section,
    options: ChangeOptions,
) -> Result<(Document, Vec<String>)> {
    let hunks = &section.hunks;
    let is_unconfirmed =
        hunks.iter().any(Hunk::goes_by_number) && section.was_made_from_other_than(&bytes);
    let (document, mut notices) = apply_hunks(place, bytes, section, options)?;
    if is_unconfirmed {
        let doubt = "the diff was made from another version of the file";
        if hunks.iter().all(|hunk| hunk.old.is_empty()) && !options.force {
            return Err(Code::Ambiguous
                .error(format!(
                    "{place}: {doubt}, and has no old line by which to find its place"
                ))
                .hint(phrase![
                    "make it with context lines; ",
                    flag("force"),
                    " goes by its numbers"
                ]));
        }
        notices.push(format!(
            "{doubt}, and some of its lines were placed by their numbers alone"
        ));
    }
    Ok((document, notices))
}

/// Applies the hunks byte for byte if they fit so, and else by the ladder.
fn apply_hunks(
    place: &Place,
    bytes: Vec<u8>,
    section: &Section,
    options: ChangeOptions,
) -> Result<(Document, Vec<String>)> {
    let hunks = &section.hunks[..];
    let about_file = |error| explain::about(place, error);
    let form = Form::of(&bytes, options.encoding);
    if let Some(exact) = exact::fit(&bytes, form, section) {
        require_whole(&bytes, hunks)?;
        if exact.is_in_doubt && !section.was_made_from(&bytes) {
            // Since every hunk fits at its stated line, this either agrees or refuses.
            placement::place(&bytes, hunks, place.path(), options.force)
                .map_err(|error| about_file(withhold_quotes(place, &bytes, error)))?;
        }
        let mut document = Document::verbatim(bytes);
        // A diff that quotes bytes that are not UTF-8 knows about them.
        if hunks.iter().all(|hunk| hunk.old.is_utf8()) {
            let new_sides = hunks.iter().map(|hunk| &hunk.new[..]);
            document
                .require_encodable(new_sides.filter(|new| new.is_utf8()))
                .map_err(about_file)?;
        }
        document.draft.splice(&exact.splices);
        return Ok((document, Vec::new()));
    }

    let mut document = Document::open(place, bytes, options.encoding)?;
    require_whole(document.draft.text(), hunks)?;
    document
        .require_encodable(hunks.iter().map(|hunk| &hunk.new[..]))
        .map_err(about_file)?;
    let error = match apply_by_ladder(&mut document.draft, hunks, place.path(), options.force) {
        Ok(notices) => return Ok((document, notices)),
        Err(error) => about_file(withhold_quotes(place, document.draft.text(), error)),
    };
    if is_notebook(place.path(), document.draft.text()) {
        return Err(error.hint(
            "hunks match a notebook's JSON; `at edit` and SEARCH/REPLACE blocks match its cells",
        ));
    }
    Err(error)
}

/// Fails if the input ended as though cut off, and the file has the lines that the last hunk lacks.
///
/// If the file has not, the counts are merely wrong. Blank context at the very end is often
/// trimmed on the way, so that does not count either.
fn require_whole(text: &[u8], hunks: &[Hunk]) -> Result<()> {
    let Some(hunk) = hunks.last() else {
        return Ok(());
    };
    let Some(missing) = hunk.missing else {
        return Ok(());
    };
    let mut numbering = Numbering::new(text);
    let mut starts = vec![hunk.start.unwrap_or(1).max(1)];
    if hunk.open_ended
        && !hunk.old.is_empty()
        && let Some(found) = Sides::of(hunk).query().line_matches(text).next()
    {
        starts.push(numbering.number(found.range.start));
    }
    for start in starts {
        let next = start + hunk.counts().old;
        let Some(lacking) = numbering.range(next, next + missing.old - 1) else {
            continue;
        };
        let is_trimmed_context =
            missing.old == missing.new && !hunk.open_ended && text[lacking].trim_ascii().is_empty();
        if !is_trimmed_context {
            return Err(hunk.cut_off());
        }
    }
    Ok(())
}

/// Places the hunks and applies them. Returns notices.
fn apply_by_ladder(
    draft: &mut Draft,
    hunks: &[Hunk],
    path: &Path,
    force: bool,
) -> Result<Vec<String>> {
    let text = draft.text();
    let placed = placement::place(text, hunks, path, force)?;
    let splices = splices(text, &placed, path)?;
    let mut numbering = Numbering::new(text);
    let notices = placed
        .iter()
        .filter_map(|one| notice(one, &mut numbering))
        .collect();
    let last = placed.iter().rfind(|one| one.range.end == text.len());
    draft.splice_lines(&splices);
    if let Some(Placed { hunk, .. }) = last
        && !hunk.new.is_empty()
        && is_open(&hunk.old) != is_open(&hunk.new)
    {
        draft.set_final_newline(is_open(&hunk.old));
    }
    Ok(notices)
}

/// The changes of all hunks in the order of the file. Their context may overlap; they may not.
fn splices(text: &[u8], placed: &[Placed], path: &Path) -> Result<Vec<LineSplice>> {
    let mut all = Vec::new();
    for one in placed {
        let splices = match &one.found {
            Some(found) => (one.sides.query())
                .line_splices(text, found, path)
                .map_err(|error| about_hunk(one.hunk, error))?,
            None => vec![LineSplice {
                range: one.range.clone(),
                text: one.hunk.new.clone(),
            }],
        };
        all.extend(splices.into_iter().map(|splice| (splice, one)));
    }
    all.sort_by_key(|(splice, _)| (splice.range.start, splice.range.end));
    for [(first, earlier), (second, later)] in all.array_windows() {
        let is_given_twice = earlier.hunk.line != later.hunk.line
            && earlier.range == later.range
            && !later.range.is_empty()
            && first.range == second.range;
        if is_given_twice || second.range.start < first.range.end {
            let problem = format!(
                "this hunk changes the same lines as the one from line {}",
                earlier.hunk.line
            );
            return Err(malformed(later.hunk.line, &problem));
        }
    }
    Ok(all.into_iter().map(|(splice, _)| splice).collect())
}

/// What the caller should know of a hunk that did not simply match where it said.
fn notice(placed: &Placed, numbering: &mut Numbering) -> Option<String> {
    let mut how = String::new();
    if let Some(what) = placed.found.as_ref()?.rung.overlooked() {
        how += &format!(" apart from {what}");
    }
    if placed.displaced {
        how += ", not where its header says";
    }
    if how.is_empty() {
        return None;
    }
    let line = numbering.number(placed.range.start);
    Some(format!("a hunk matched at line {line}{how}"))
}
