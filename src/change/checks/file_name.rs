//! Names of new files that were meant as something else.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::content::address;
use crate::workspace::{Kind, Place, Workspace};

/// What is wrong with the name of the new file at `place`, and what to do instead.
pub(super) fn mistake(place: &Place, workspace: &Workspace) -> Option<(String, &'static str)> {
    let shown = place.shown();
    let name = shown.as_os_str().as_bytes();
    // The name of a folder that is there already is no mistake.
    let mut new_parts = shown
        .ancestors()
        .take_while(|way| workspace.probe(way).is_none());
    let has_newline = |way: &Path| {
        way.file_name()
            .unwrap_or_default()
            .as_bytes()
            .contains(&b'\n')
    };
    if name.contains(&b'\n') && new_parts.any(has_newline) {
        let problem = format!("the name of the new file {place} holds a newline");
        return Some((problem, "the path comes first, and the text after it"));
    }
    if !name.contains(&b':') {
        return None;
    }
    if shown.starts_with("file:") && !workspace.leads_to("file:", Kind::Dir) {
        let problem = format!("{place} is a URL, and would make a folder called `file:`");
        return Some((problem, "give the path alone"));
    }
    let as_file = |path: &Path| match workspace.probe(path) {
        Some((file, meta)) if meta.kind == Kind::File => Some(file),
        _ => None,
    };
    let (file, _) = address::split(shown, as_file)?;
    let problem = format!("{place} is an address in {file}, and would be made as a new file");
    Some((problem, "`at edit` changes a part of a file"))
}
