//! Making and removing whole snapshots in the workspace.

use std::fs::File;
use std::io::{self, ErrorKind};

use rustix::fs::{self, AtFlags, Mode};

use super::attributes;
use super::record::Source;
use super::snapshot::{Entry, Node, Snapshot};
use crate::error::{About, Result};
use crate::workspace::{Kind, Meta, Place};

/// Gets new files to the disk before they replace old ones: a few one by one, many in one batch.
#[derive(Default)]
pub struct Syncer {
    files: Vec<File>,
    /// One file on each file system.
    batched: Vec<(u64, File)>,
}

impl Syncer {
    const ONE_BY_ONE: usize = 16;

    pub fn add(&mut self, file: File) -> io::Result<()> {
        if self.files.len() < Self::ONE_BY_ONE {
            self.files.push(file);
        } else if cfg!(target_os = "linux") {
            let device = Meta::of(&file)?.device;
            if self.batched.iter().all(|(known, _)| *known != device) {
                self.batched.push((device, file));
            }
        } else {
            fs::fsync(file)?;
        }
        Ok(())
    }

    pub fn finish(self) -> io::Result<()> {
        #[cfg(target_os = "linux")]
        self.batched
            .iter()
            .try_for_each(|(_, file)| fs::syncfs(file))?;
        self.files.iter().try_for_each(File::sync_data)
    }
}

/// Makes `snapshot` at the vacant `top`. Errors name `target`, which is where it will end up.
pub fn build(
    top: &Place,
    snapshot: &Snapshot,
    source: &Source,
    target: &Place,
    syncer: &mut Syncer,
) -> Result<()> {
    for entry in &snapshot.0 {
        let (place, target) = (entry.place(top), entry.place(target));
        let (parent, name) = place.open_parent().about(&target)?;
        // Until it has its own owner and mode, a copy of a private file must be private.
        let mode = if entry.owner.is_some() {
            0
        } else {
            entry.mode & 0o777
        };
        match &entry.node {
            Node::File(_) => {
                let mut file = parent
                    .create_file(name, if entry.owner.is_some() { 0o600 } else { mode })
                    .about(&target)?;
                source.copy(entry, &mut file, &target)?;
                attributes::restore(&file, entry)
                    .and_then(|()| syncer.add(file))
                    .about(&target)?;
            }
            Node::Folder => parent.create_dir(name, mode | 0o700).about(&target)?,
            Node::Link(to) => fs::symlinkat(to.as_path(), &parent, name).about(&target)?,
            Node::Special => {}
        }
    }
    // Last, because filling a folder changes its time, and its mode may forbid that.
    let finish = |entry: &Entry| {
        let place = entry.place(top);
        place
            .open_parent()
            .and_then(|(parent, name)| attributes::restore(&parent.open_file(name)?, entry))
            .about(target)
    };
    snapshot
        .0
        .iter()
        .rev()
        .filter(|entry| entry.node == Node::Folder)
        .try_for_each(finish)
}

/// Removes whatever is at `top`, and says whether anything was.
pub fn remove(top: &Place) -> Result<bool> {
    let Some(meta) = top.stat()? else {
        return Ok(false);
    };
    if meta.kind != Kind::Dir {
        return unlink(top).map(|()| true);
    }
    let (mut pending, mut emptied) = (vec![top.clone()], Vec::new());
    while let Some(folder) = pending.pop() {
        let dir = folder.open_dir()?;
        if Meta::of(&dir).is_ok_and(|meta| meta.mode & 0o700 != 0o700) {
            let _ = fs::fchmod(&dir, Mode::RWXU);
        }
        for (name, kind) in dir.entries().about(&folder)? {
            match kind {
                Kind::Dir => pending.push(folder.join(name)),
                _ => dir.remove_file(&name).about(&folder)?,
            }
        }
        emptied.push(folder);
    }
    emptied
        .iter()
        .rev()
        .try_for_each(|folder| remove_folder(folder).about(folder))
        .map(|()| true)
}

pub fn unlink(place: &Place) -> Result<()> {
    place
        .open_parent()
        .and_then(|(parent, name)| parent.remove_file(name))
        .about(place)
}

pub fn remove_folder(place: &Place) -> io::Result<()> {
    place
        .open_parent()
        .and_then(|(parent, name)| parent.remove_dir(name))
}

pub fn make_folder(place: &Place, mode: u32) -> io::Result<()> {
    place
        .open_parent()
        .and_then(|(parent, name)| parent.create_dir(name, mode))
}

pub fn make_folder_exactly(place: &Place, mode: u32) -> io::Result<()> {
    let (parent, name) = place.open_parent()?;
    parent.create_dir(name, 0o700)?;
    attributes::set_mode(&parent.open_file(name)?, mode)
}

pub fn rename_over(from: &Place, to: &Place) -> io::Result<()> {
    let ((from_parent, from_name), (to_parent, to_name)) = (from.open_parent()?, to.open_parent()?);
    from_parent.rename(from_name, &to_parent, to_name)
}

/// Renames, unless something is at `to`.
pub fn rename_new(from: &Place, to: &Place) -> io::Result<()> {
    let ((from_parent, from_name), (to_parent, to_name)) = (from.open_parent()?, to.open_parent()?);
    #[cfg(any(target_os = "linux", target_vendor = "apple"))]
    match fs::renameat_with(
        &from_parent,
        from_name,
        &to_parent,
        to_name,
        fs::RenameFlags::NOREPLACE,
    ) {
        // Not every file system has the flag.
        Err(rustix::io::Errno::INVAL | rustix::io::Errno::NOSYS | rustix::io::Errno::NOTSUP) => {}
        done => return Ok(done?),
    }
    match fs::statat(&to_parent, to_name, AtFlags::SYMLINK_NOFOLLOW) {
        Ok(_) => Err(ErrorKind::AlreadyExists.into()),
        Err(_) => from_parent.rename(from_name, &to_parent, to_name),
    }
}
