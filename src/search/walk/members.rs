//! Walking a folder in an archive, whose members are all known beforehand.

use std::io;
use std::ops::ControlFlow;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::entry::{Access, Entry};
use super::folder::Hint;
use super::route::{PathBuffers, WalkRoute};
use super::selection::EntrySelection;
use crate::content::document::Member;
use crate::workspace::Kind;

/// Passes the selected `members` of the start `folder` to `visit`, until it breaks. No ignore rule applies to them.
pub(super) fn walk_members(
    folder: &WalkRoute,
    members: &[Member],
    selection: &EntrySelection,
    mut visit: impl FnMut(&Entry) -> io::Result<ControlFlow<()>>,
) -> io::Result<()> {
    let mut buffers = PathBuffers::default();
    // The members are in path order, so what a folder holds comes straight after it.
    let mut left_out: Option<&Path> = None;
    for member in members {
        if left_out.is_some_and(|outer| member.path.starts_with(outer)) {
            continue;
        }
        let kind = member.meta.kind;
        let depth = member.path.iter().count();
        let mut paths = folder.paths_of(member.path.as_os_str().as_bytes(), &mut buffers);
        paths.name = member.path.file_name().unwrap_or_default().as_bytes();
        if !selection.options.reaches(depth)
            || selection.hides(folder, paths.below, paths.name, kind)
            || !selection.admits(paths, kind == Kind::Dir)
        {
            left_out = Some(&member.path);
            continue;
        }
        let entry = Entry {
            shown: paths.shown,
            below: paths.below,
            name: paths.name,
            kind,
            depth,
            start: folder.start,
            ignored: false,
            access: Access::Archived(&folder.place, member),
            hint: &Hint::None,
        };
        if visit(&entry)?.is_break() {
            break;
        }
    }
    Ok(())
}
