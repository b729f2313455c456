//! Plans the edits of one file.

use super::by_line::{self, LineEdit};
use super::by_name;
use super::kinds::Edit;
use super::script::Script;
use crate::change::hunks;
use crate::change::matching::explain;
use crate::change::options::ChangeOptions;
use crate::change::plan::Plan;
use crate::change::replace::Editor;
use crate::change::secrecy::withhold_quotes;
use crate::change::text::{Document, endings};
use crate::content::notebook::is_notebook;
use crate::content::text::Tag;
use crate::error::{Code, Result};
use crate::phrase;
use crate::phrase::flag;
use crate::workspace::Place;

/// Plans `script` for the file at `place`.
pub fn edit_file(
    plan: &mut Plan,
    place: &Place,
    script: &Script,
    options: ChangeOptions,
) -> Result<()> {
    let edits = match script {
        Script::Edits(edits) => edits,
        Script::Hunks(section) => {
            let bytes = plan.read_existing(place)?;
            return hunks::plan(plan, place, bytes, section, options);
        }
    };
    let line_edits: Vec<&LineEdit> = edits.iter().filter_map(Edit::as_lines).collect();
    let has_numbers = line_edits.iter().any(|edit| !edit.is_append());
    if !has_numbers && line_edits.len() == edits.len() {
        return append(plan, place, &line_edits, options);
    }
    let bytes = plan.read_existing(place)?;
    if !line_edits.is_empty() {
        require_plain_lines(place, &bytes, options)?;
    }
    let needs_tag = has_numbers && !options.force && !plan.is_tagged(place);
    let missing_tag = if needs_tag {
        Some(Tag::of(&bytes))
    } else {
        None
    };
    let mut document = Document::open(place, bytes, options.encoding)?;
    let text = document.draft.text();
    if has_numbers {
        endings::require_line_feeds(place, text)?;
    }
    if let Some(tag) = missing_tag {
        let error = by_line::tag_required(text, tag, &line_edits);
        return Err(explain::about(place, withhold_quotes(place, text, error)));
    }
    let about_file = |error| explain::about(place, error);
    document
        .require_encodable(edits.iter().map(Edit::new_text))
        .map_err(about_file)?;
    // Line numbers are those of the file as it was read, so these edits go before all others.
    by_line::apply(&mut document.draft, &line_edits, options.force).map_err(about_file)?;
    let mut editor = Editor::new(place, document, options);
    editor.in_order(edits, Edit::noun, |editor, edit| match edit {
        Edit::Text(edit) => editor.apply(edit),
        Edit::Named(edit) => by_name::apply(place, editor.draft(), edit, options.force),
        // Applied above.
        Edit::Lines(_) => Ok(Vec::new()),
    })?;
    let mut is_checked = false;
    if !options.force && edits.iter().any(|edit| matches!(edit, Edit::Named(_))) {
        let draft = editor.draft();
        is_checked = by_name::require_sound_syntax(place.path(), draft)
            .map_err(|error| explain::about(place, withhold_quotes(place, draft.text(), error)))?;
    }
    editor.finish_into(plan)?;
    if is_checked {
        plan.mark_syntax_checked(place);
    }
    Ok(())
}

/// Adds lines in place. The file's two ends tell its encoding and line endings, so the rest is not read.
fn append(
    plan: &mut Plan,
    place: &Place,
    edits: &[&LineEdit],
    options: ChangeOptions,
) -> Result<()> {
    let Some(ends) = plan.read_ends(place)? else {
        return Err(plan.workspace().not_found(place));
    };
    require_plain_lines(place, &ends, options)?;
    let old_size = ends.len();
    let mut document = Document::open(place, ends, options.encoding)?;
    let about_file = |error| explain::about(place, error);
    document
        .require_encodable(edits.iter().map(|edit| &edit.new[..]))
        .map_err(about_file)?;
    by_line::apply(&mut document.draft, edits, options.force).map_err(about_file)?;
    let mut bytes = document.into_bytes().map_err(about_file)?;
    plan.append(place, bytes.split_off(old_size.min(bytes.len())))
}

/// Fails for a notebook, unless forced.
fn require_plain_lines(place: &Place, bytes: &[u8], options: ChangeOptions) -> Result<()> {
    if options.force || !is_notebook(place.path(), bytes) {
        return Ok(());
    }
    let hint = phrase![
        "edit a cell by its text, or use `at notebook`; ",
        flag("force"),
        " edits the lines of the JSON"
    ];
    Err(Code::Unsupported
        .error(format!(
            "{place} is a notebook, whose lines are not those of its cells"
        ))
        .hint(hint))
}
