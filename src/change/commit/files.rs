//! Renaming and removing in the workspace, on file systems that do not do it all in one call.

use std::io::{self, ErrorKind};

use rustix::fs::{self, Mode};

use super::sync::SyncList;
use super::{attributes, fault};
use crate::change::journal::FolderStep;
use crate::change::snapshot::{SnapshotEntry, SnapshotNode};
use crate::error::{About, Result};
use crate::workspace::{Dir, Kind, Meta, Place};

/// Removes whatever is at `top`, if anything is.
pub fn remove_tree(top: &Place) -> Result<()> {
    let Some(meta) = top.stat()? else {
        return Ok(());
    };
    if meta.kind != Kind::Dir {
        let (parent, name) = top.open_parent().about(top)?;
        return parent.remove_file(name).about(top);
    }
    let mut pending = vec![top.clone()];
    let mut emptied = Vec::new();
    while let Some(folder) = pending.pop() {
        let dir = folder.open_dir()?;
        allow_emptying(&dir);
        for (name, kind) in dir.entries().about(&folder)? {
            if kind == Kind::Dir {
                pending.push(folder.join(name));
            } else {
                dir.remove_file(&name).about(&folder)?;
            }
        }
        emptied.push(folder);
    }
    for folder in emptied.iter().rev() {
        remove_folder(folder).about(folder)?;
    }
    Ok(())
}

/// Gives the owner of a folder the right to take its entries away.
fn allow_emptying(dir: &Dir) {
    if Meta::of(dir).is_ok_and(|meta| meta.mode & 0o700 != 0o700) {
        let _ = fs::fchmod(dir, Mode::RWXU);
    }
}

/// Removes an empty folder.
pub fn remove_folder(place: &Place) -> io::Result<()> {
    let (parent, name) = place.open_parent()?;
    parent.remove_dir(name)
}

pub fn make_folder(place: &Place, folder: &FolderStep) -> io::Result<()> {
    let (parent, name) = place.open_parent()?;
    if !folder.exact {
        return parent.create_dir(name, folder.mode);
    }
    parent.create_dir(name, 0o700)?;
    attributes::set_mode(&parent.open_file(name)?, folder.mode)
}

/// Renames, in the place of any file at `to`.
pub fn rename_over(from: &Place, to: &Place) -> io::Result<()> {
    let (from_parent, from_name) = from.open_parent()?;
    let (to_parent, to_name) = to.open_parent()?;
    from_parent.rename(from_name, &to_parent, to_name)
}

/// Renames, unless something is at `to`.
pub fn rename_new(from: &Place, to: &Place) -> io::Result<()> {
    let (from_parent, from_name) = from.open_parent()?;
    let (to_parent, to_name) = to.open_parent()?;
    #[cfg(any(target_os = "linux", target_vendor = "apple"))]
    {
        use rustix::io::Errno;
        let flags = fs::RenameFlags::NOREPLACE;
        match fs::renameat_with(&from_parent, from_name, &to_parent, to_name, flags) {
            // Not every file system has the flag.
            Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => {}
            renamed => return Ok(renamed?),
        }
    }
    if to_parent.stat(to_name).is_ok() {
        return Err(ErrorKind::AlreadyExists.into());
    }
    from_parent.rename(from_name, &to_parent, to_name)
}

/// Like [`rename_new`], also for a folder in a lower layer of overlayfs, which cannot be renamed.
///
/// Its files can, so they are moved into a new folder at `in_transit`, and that is renamed.
pub fn relocate(from: &Place, in_transit: &Place, to: &Place) -> io::Result<()> {
    match rename_new(from, to) {
        Err(error) if error.kind() == ErrorKind::CrossesDevices && from.open_dir().is_ok() => {
            merge_folder(from, in_transit)?;
            rename_new(in_transit, to)
        }
        renamed => renamed,
    }
}

/// Renames to another spelling of the same name. A direct rename would find that name taken.
pub fn respell(from: &Place, in_transit: &Place, to: &Place) -> io::Result<()> {
    rename_new(from, in_transit)?;
    fault::pause();
    rename_new(in_transit, to)
}

/// Moves all that the folder `from` holds into the folder `to`, which is made if need be, and
/// removes `from`. Nothing is overwritten, and a run that was interrupted can be repeated either way.
pub fn merge_folder(from: &Place, to: &Place) -> io::Result<()> {
    let mut pending = vec![(from.clone(), to.clone())];
    let mut emptied = Vec::new();
    let mut unsynced = SyncList::default();
    while let Some((from, to)) = pending.pop() {
        let source = open_folder(&from)?;
        let made = make_folder_like(&from, &to)?;
        allow_emptying(&source);
        for (name, kind) in source.entries()? {
            if kind == Kind::Dir {
                pending.push((from.join(&name), to.join(&name)));
            } else {
                fault::pause();
                rename_new(&from.join(&name), &to.join(&name))?;
            }
        }
        unsynced.add(to.clone());
        emptied.push((from, to, made));
    }
    unsynced.sync().map_err(io::Error::other)?;
    for (from, to, made) in emptied.iter().rev() {
        if let Some(entry) = made {
            let (parent, name) = to.open_parent()?;
            attributes::restore(&parent.open_file(name)?, entry)?;
        }
        remove_folder(from)?;
    }
    Ok(())
}

fn open_folder(place: &Place) -> io::Result<Dir> {
    place.root().dir().open_dir_below(place.relative())
}

/// Makes the folder `to`, and returns the attributes of `from` that it is to get once it is filled.
/// `None` if it exists already.
fn make_folder_like(from: &Place, to: &Place) -> io::Result<Option<SnapshotEntry>> {
    let model = open_folder(from)?.open_file(".")?;
    let entry = SnapshotEntry::found(SnapshotNode::Folder, Meta::of(&model)?, Some(&model));
    let (parent, name) = to.open_parent()?;
    match parent.create_dir(name, entry.mode | 0o700) {
        Ok(()) => Ok(Some(entry)),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(None),
        Err(error) => Err(error),
    }
}
