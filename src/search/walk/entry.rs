//! What the walker shows a visitor.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::excerpt::AbridgedFile;
use super::folder::{Hint, WalkedFolder};
use crate::content::document::Member;
use crate::name::Name;
use crate::workspace::{Dir, Kind, Meta, Place};

/// A file, folder or link that a walk has come to.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    /// The path to print.
    pub shown: &'a [u8],
    /// The path from the folder that the walk started at.
    pub below: &'a [u8],
    pub name: &'a [u8],
    /// A link that is followed has its target's kind.
    pub kind: Kind,
    /// 0 for a file that the call named, and 1 for the entries of a folder that it named.
    pub depth: usize,
    /// The index of the start that this was found under.
    pub start: usize,
    /// Only ever set in a walk that asks to see such entries.
    pub ignored: bool,
    pub(super) access: Access<'a>,
    pub(super) hint: &'a Hint,
}

/// How to open an entry.
#[derive(Clone, Copy, Debug)]
pub(super) enum Access<'a> {
    /// By name, in an open folder.
    In(&'a Dir, &'a WalkedFolder),
    /// A named file, or the target of a link.
    At(&'a Place),
    /// A member of an archive, which can be described but not opened. The place is its start's.
    Archived(&'a Place, &'a Member),
}

impl<'a> Entry<'a> {
    /// The entry of a path that the call named, as the start with the index `start`.
    pub(super) fn named(place: &'a Place, kind: Kind, start: usize) -> Self {
        let name = place.shown().file_name().unwrap_or_default().as_bytes();
        Self {
            shown: place.name().0,
            below: name,
            name,
            kind,
            depth: 0,
            start,
            ignored: false,
            access: Access::At(place),
            hint: &Hint::None,
        }
    }

    /// The path to print.
    pub fn path(&self) -> Name<'a> {
        Name(self.shown)
    }

    /// The name, for what goes by a file's extension.
    pub fn file_name(&self) -> &'a Path {
        OsStr::from_bytes(self.name).as_ref()
    }

    /// Whether the call named this very entry.
    pub fn is_named(&self) -> bool {
        self.depth == 0
    }

    /// The real place. Unlike the fields, this allocates.
    pub fn place(&self) -> Place {
        match self.access {
            Access::In(_, folder) => folder.route.place.join(self.file_name()),
            Access::At(place) => place.clone(),
            Access::Archived(start, _) if self.is_named() => start.clone(),
            Access::Archived(start, member) => start.join(&member.path),
        }
    }

    pub fn open(&self) -> io::Result<File> {
        self.in_parent(|dir, name| dir.open_file(name))
    }

    /// The file, in which the lines that the walk's filter has ruled out are empty.
    pub fn open_abridged(&self) -> io::Result<impl io::Read + Send + use<'a>> {
        let is_local = match self.access {
            Access::In(dir, folder) => folder.is_local(dir),
            Access::At(_) | Access::Archived(..) => false,
        };
        let excerpt = match self.hint {
            Hint::Excerpt(excerpt) => Some(&**excerpt),
            Hint::None | Hint::Folder(_) => None,
        };
        Ok(AbridgedFile::new(self.open()?, excerpt, is_local))
    }

    pub fn stat(&self) -> io::Result<Meta> {
        if let Access::Archived(_, member) = self.access {
            return Ok(member.meta);
        }
        self.in_parent(|dir, name| dir.stat(name))
    }

    pub fn link_target(&self) -> io::Result<PathBuf> {
        if let Access::Archived(_, member) = self.access {
            return Ok(member.target.clone().unwrap_or_default());
        }
        self.in_parent(|dir, name| dir.read_link(name))
    }

    /// Calls `act` with the folder that holds the entry, and its name there.
    fn in_parent<T>(&self, act: impl FnOnce(&Dir, &[u8]) -> io::Result<T>) -> io::Result<T> {
        match self.access {
            Access::In(dir, _) => act(dir, self.name),
            Access::At(place) => {
                let (dir, name) = place.open_parent()?;
                act(&dir, name.as_bytes())
            }
            Access::Archived(..) => Err(io::ErrorKind::Unsupported.into()),
        }
    }
}
