//! Edits of files by their text or their line numbers, however the caller wrote them down.

mod boundaries;
mod by_line;
mod by_text;
mod many;
mod notebook;
mod pattern;
mod script;

use encoding_rs::Encoding;

pub use self::by_line::{LineEdit, Target};
pub(super) use self::by_text::Subject;
pub use self::by_text::TextEdit;
pub use self::many::edit_many;
pub use self::script::{Script, Selection};
use super::matching::explain;
use super::text::Document;
use super::{Plan, patch};
use crate::content::notebook::is_notebook;
use crate::error::{Code, Result};
use crate::phrase;
use crate::phrase::{arg_name, flag};
use crate::workspace::Place;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Line numbers are trusted without a tag, and a patch may overwrite.
    pub force: bool,
    pub encoding: Option<&'static Encoding>,
}

/// Plans the edits of one file.
pub fn edit_file(plan: &mut Plan, place: &Place, script: &Script, options: Options) -> Result<()> {
    let bytes = plan.read_existing(place)?;
    let (line_edits, text_edits) = match script {
        Script::Hunks(section) => return patch::apply_hunks(plan, place, bytes, section, options),
        Script::Edits(line_edits, text_edits) => (line_edits, text_edits),
    };
    if !options.force && !line_edits.is_empty() && is_notebook(place.path(), &bytes) {
        let hint = phrase![
            "edit a cell by its text, or use `at notebook`; ",
            flag("force"),
            " edits the lines of the JSON"
        ];
        return Err(Code::Unsupported
            .error(format!(
                "{place} is a notebook, whose lines are not those of its cells"
            ))
            .hint(hint));
    }
    if !options.force && !plan.is_tagged(place) {
        by_line::require_tag(place, &bytes, line_edits, options)?;
    }
    let mut document = decode(place, bytes, options.encoding)?;
    let new_texts = line_edits
        .iter()
        .map(|edit| &edit.new[..])
        .chain(text_edits.iter().map(TextEdit::new_text));
    let edit = || {
        document.admit(new_texts)?;
        by_line::apply(&mut document.draft, line_edits)?;
        notebook::edit_source(place, &mut document.draft, |subject, draft| {
            subject.apply_in_order(draft, text_edits)
        })
    };
    let notices = edit().map_err(|error| explain::about(place, error))?;
    notices
        .into_iter()
        .for_each(|notice| plan.note(format!("{place}: {notice}")));
    plan.update(place, document)
}

pub(super) fn decode(
    place: &Place,
    bytes: Vec<u8>,
    encoding: Option<&'static Encoding>,
) -> Result<Document> {
    Document::decode(place.path(), bytes, encoding).ok_or_else(|| {
        let hint = phrase![
            "if it is UTF-16 without a byte order mark, name that with ",
            arg_name("encoding")
        ];
        Code::Unsupported
            .error(format!("{place} is a binary file"))
            .hint(hint)
    })
}
