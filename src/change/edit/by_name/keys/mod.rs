//! Setting, adding and deleting the keys of JSON, YAML and TOML. Every other byte stays.

mod add;
mod data_file;
mod remove;
mod set;
mod strings;
mod yaml_strings;

use bstr::ByteSlice;

use self::data_file::DataFile;
use super::layout::TextLayout;
use super::lookup::find_one;
use super::named_edit::{NamedAction, NamedChange};
use crate::change::text::Document;
use crate::content::syntax::{DataFormat, Outline};
use crate::error::{Code, Result};
use crate::workspace::Place;

/// Does `action` to the key at `path` in the file at `place`, whose text `source` is.
pub(super) fn change(
    layout: TextLayout,
    source: &str,
    format: DataFormat,
    place: &Place,
    path: &str,
    action: &NamedAction,
) -> Result<NamedChange> {
    if !layout.text.is_utf8() {
        let problem = "the file is not valid UTF-8, so its keys cannot be told";
        return Err(Code::Encoding
            .error(problem)
            .hint(Document::encoding_hint()));
    }
    layout.require_no_conflict(&(0..source.len()))?;
    let outline = outline_for(place, source, path, action)?;
    let file = DataFile {
        layout,
        source,
        format,
        outline: &outline,
    };
    let found = find_one(&outline, path, place);
    let found = found.map_err(|error| file.explain_indirection(path, error));
    match (action, found) {
        (NamedAction::Replace(new), Ok(key)) => set::set(file, key, &new.to_str_lossy()),
        (NamedAction::Replace(new), Err(error)) if error.code == Code::NotFound => {
            add::add(file, path, &new.to_str_lossy(), error)
        }
        (NamedAction::Delete, Ok(key)) => remove::remove(file, key),
        (NamedAction::Delete, Err(error)) if error.code == Code::NotFound => {
            remove::remove_implied(file, path, error)
        }
        (NamedAction::Insert(side, new), Ok(key)) => {
            add::insert(file, key, *side, &new.to_str_lossy())
        }
        (_, Err(error)) => Err(error),
    }
}

/// Setting a key needs only the way to it, and so works in JSON of any size. All else needs its neighbours.
fn outline_for(place: &Place, source: &str, path: &str, action: &NamedAction) -> Result<Outline> {
    if let NamedAction::Replace(_) = action {
        let outline = Outline::for_name(place.relative(), source, path)?;
        if !Outline::is_searched_by_key(place.path()) || outline.find(path, place).is_ok() {
            return Ok(outline);
        }
    }
    Outline::of(place.relative(), source)
}
