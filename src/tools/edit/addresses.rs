//! The files and folders that the paths of an edit name.

use std::path::Path;

use crate::content::address::{self, Address, Part};
use crate::error::{Code, Result};
use crate::search::{WalkOptions, find_definitions, no_such_definition};
use crate::tools::Context;
use crate::tools::slash::require_folder_if_slashed;
use crate::workspace::{Kind, Links};

/// How many of the files that define one name an error lists.
const FILES_SHOWN: usize = 5;

/// The file or folder that `given` names, if it may be edited.
pub(super) fn resolve(cx: &Context, given: &Path) -> Result<Address> {
    let address = Address::resolve(cx.workspace, given)?;
    let Address { place, meta, .. } = &address;
    let written = |path: &Path| cx.workspace.probe(path).map(|_| path.to_owned());
    let path = address::split(given, written).map_or(".".into(), |(path, _)| path);
    require_folder_if_slashed(&path, place, *meta)?;
    // A folder may hold protected files, so its files are checked one by one later. It is refused
    // here only if none of them could be changed.
    let is_git = place.path().iter().any(|part| part == ".git");
    if meta.kind != Kind::Dir || is_git || cx.workspace.is_displaced() && path.is_relative() {
        cx.workspace.resolve_for_change(&path, Links::Follow)?;
        place.require_file(*meta)?;
    }
    Ok(address)
}

/// In a folder, a name leads to the one file that defines it. Any other address stays as it is.
///
/// The name is that of `DIR:NAME`, or else the `neighbour` that new text is to go beside.
pub(super) fn find_definition(
    cx: &Context,
    address: Address,
    neighbour: Option<&str>,
    options: &WalkOptions,
) -> Result<Address> {
    let name = match (address.meta.kind, &address.part, neighbour) {
        (Kind::Dir, Some(Part::Names(name)), _) => name.as_str(),
        (Kind::Dir, None, Some(name)) => name,
        _ => return Ok(address),
    };
    let walk = cx.walk(options);
    let starts = [(address.place.clone(), address.meta)];
    let found = find_definitions(walk, &starts, name, false, FILES_SHOWN)?;
    if let Some(unreadable) = found.gaps.unreadable.first.into_iter().next() {
        return Err(unreadable.hint("a twin may be there, so name the file"));
    }
    match &found.files[..] {
        [] => Err(no_such_definition(walk, &starts, name)),
        [only] => {
            let (place, meta) = only.start.clone();
            cx.workspace.check_changeable(&place)?;
            Ok(Address {
                place,
                meta,
                ..address
            })
        }
        several => {
            let mut message = format!("`{name}` is defined in several files:");
            for file in several {
                message += &format!("\n{}:{}", file.start.0, file.lines);
            }
            if found.untried > 0 {
                message += &format!("\n… and perhaps in {} more", found.untried);
            }
            Err(Code::Ambiguous
                .error(message)
                .hint("put one file before the colon"))
        }
    }
}
