//! Edits that find their place by a name: that of a definition, a Markdown section or a key.
//!
//! The outline gives the bytes that a name stands for. `definition`, `section` and `keys` turn those
//! into splices, with the help of `layout`.

mod conditionals;
mod definition;
mod keys;
mod layout;
mod lookup;
mod named_edit;
mod preamble;
mod refusals;
mod section;

use std::path::Path;

use bstr::ByteSlice;

use self::layout::TextLayout;
use self::lookup::{find_one, require_known_characters};
pub use self::named_edit::NamedEdit;
pub(super) use self::named_edit::{InsertSide, NamedAction};
use crate::change::matching::explain;
use crate::change::text::{Draft, endings};
use crate::content::address;
use crate::content::syntax::{self, DataFormat, Outline, SymbolKind, Verdict, parsable};
use crate::error::{Code, Result};
use crate::phrase;
use crate::phrase::flag;
use crate::workspace::Place;

/// Applies `edit` to `draft`, the text of the file at `place`. Returns notices.
pub(super) fn apply(
    place: &Place,
    draft: &mut Draft,
    edit: &NamedEdit,
    force: bool,
) -> Result<Vec<String>> {
    endings::require_line_feeds(place, draft.text())?;
    let outcome = apply_to(&edit.name, place, draft, &edit.action, force);
    // A comma may belong to one name, so it parts names only where there is no such one.
    let names = address::names(&edit.name);
    let is_missing = outcome
        .as_ref()
        .is_err_and(|error| error.code == Code::NotFound);
    if !(is_missing && names.len() > 1 && matches!(edit.action, NamedAction::Delete)) {
        return outcome;
    }
    let mut notices = Vec::new();
    for name in names {
        notices.extend(apply_to(name, place, draft, &edit.action, force)?);
    }
    Ok(notices)
}

fn apply_to(
    name: &str,
    place: &Place,
    draft: &mut Draft,
    action: &NamedAction,
    force: bool,
) -> Result<Vec<String>> {
    let source = parsable(draft.text());
    let layout = TextLayout {
        text: draft.text(),
        path: place.path(),
        force,
    };
    let change = match DataFormat::of(place.path()) {
        Some(format) => keys::change(layout, &source, format, place, name, action)?,
        None => {
            let outline = Outline::of(place.relative(), &source)
                .map_err(|error| lookup::without_outline(place, error))?;
            let symbol = find_one(&outline, name, place)?;
            require_known_characters(layout.text, symbol)?;
            if symbol.kind == SymbolKind::Heading {
                section::change(layout, &outline, symbol, action)?
            } else {
                definition::change(layout, &outline, symbol, action)?
            }
        }
    };
    draft.splice(&change.splices);
    Ok(change.notices)
}

/// Fails if the text of `draft` parsed before its edits, and does not now.
///
/// Returns whether it is now known to have no new syntax error.
pub(super) fn require_sound_syntax(path: &Path, draft: &Draft) -> Result<bool> {
    let Some(old) = draft.reverted() else {
        return Ok(true);
    };
    let new = draft.text();
    match syntax::check(path, &old.to_str_lossy(), &new.to_str_lossy()) {
        Verdict::NewError {
            line,
            parsed_before: true,
        } => {
            let lines = explain::quote_round(new, line);
            Err(Code::InvalidInput
                .error(format!(
                    "the result would have a syntax error at line {line}:{lines}"
                ))
                .hint(phrase![
                    "mend the new text; ",
                    flag("force"),
                    " writes it all the same"
                ]))
        }
        verdict => Ok(verdict == Verdict::NoNewError),
    }
}
