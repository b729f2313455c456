//! A path that ends in a slash names a folder, and nothing else.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::error::{Code, Result};
use crate::name::Name;
use crate::workspace::{Kind, Meta, Place};

/// Whether `path` ends in `/` or `/.`, which `Path` itself does not tell.
pub fn names_folder(path: &Path) -> bool {
    matches!(path.as_os_str().as_bytes(), [.., b'/'] | [.., b'/', b'.'])
}

/// Fails if `path` names a folder, but what it led to is none.
pub fn require_folder_if_slashed(path: &Path, place: &Place, meta: Meta) -> Result<()> {
    if meta.kind == Kind::Dir || !names_folder(path) {
        return Ok(());
    }
    let name = Name::of(path);
    let noun = meta.kind.noun();
    Err(Code::NotFound
        .error(format!("{name} is not a folder: {place} is a {noun}"))
        .hint(format!("without the slash, it means the {noun} itself")))
}
