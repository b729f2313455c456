//! What the walker shows a visitor.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::folder::Folder;
use super::index::{Abridged, Hint};
use crate::output::Name;
use crate::workspace::{Dir, Kind, Meta, Place};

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

#[derive(Clone, Copy, Debug)]
pub(super) enum Access<'a> {
    /// By name, in an open folder.
    In(&'a Dir, &'a Folder),
    /// A named file, or the target of a link.
    At(&'a Place),
}

impl<'a> Entry<'a> {
    pub fn path(&self) -> Name<'a> {
        Name(self.shown)
    }

    /// The name, for what goes by a file's extension.
    pub fn file_name(&self) -> &'a Path {
        OsStr::from_bytes(self.name).as_ref()
    }

    pub fn is_named(&self) -> bool {
        self.depth == 0
    }

    /// The real place. Unlike the fields, this allocates.
    pub fn place(&self) -> Place {
        match self.access {
            Access::In(_, folder) => folder.route.place.join(self.file_name()),
            Access::At(place) => place.clone(),
        }
    }

    pub fn open(&self) -> io::Result<File> {
        self.in_parent(|dir, name| dir.open_file(name))
    }

    /// The file, in which the lines that the walk's guide has ruled out are empty.
    pub fn open_abridged(&self) -> io::Result<impl io::Read + Send> {
        let is_local = matches!(self.access, Access::In(dir, folder) if folder.is_local(dir));
        self.open()
            .map(|file| Abridged::new(file, self.hint.excerpt(), is_local))
    }

    pub fn stat(&self) -> io::Result<Meta> {
        self.in_parent(|dir, name| dir.stat(name))
    }

    pub fn link_target(&self) -> io::Result<std::path::PathBuf> {
        self.in_parent(|dir, name| dir.read_link(name))
    }

    fn in_parent<T>(&self, act: impl FnOnce(&Dir, &[u8]) -> io::Result<T>) -> io::Result<T> {
        match self.access {
            Access::In(dir, _) => act(dir, self.name),
            Access::At(place) => place
                .open_parent()
                .and_then(|(dir, name)| act(&dir, name.as_bytes())),
        }
    }
}
