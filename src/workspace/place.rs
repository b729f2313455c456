//! A root, and a resolved path inside one.

use std::ffi::OsStr;
use std::fmt::{self, Display};
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::dir::Dir;
use super::meta::{Kind, Meta};
use crate::error::{About, Code, Result};
use crate::name::Name;
use crate::units;

/// A folder that the tools may work in.
#[derive(Debug)]
pub struct Root {
    path: PathBuf,
    dir: Dir,
}

impl Root {
    pub(super) fn open(path: &Path) -> Result<Arc<Self>> {
        let subject = format!("the root {}", Name::of(path));
        let path = path.canonicalize().about(&subject)?;
        let dir = Dir::open_ambient(&path).about(&subject)?;
        Ok(Arc::new(Self { path, dir }))
    }

    /// The real, absolute path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn dir(&self) -> &Dir {
        &self.dir
    }

    /// Fresh handles on the root and on each folder above it that can be opened, for locking.
    pub fn ancestors(&self) -> impl Iterator<Item = (&Path, Dir)> {
        self.path()
            .ancestors()
            .filter_map(|path| Some((path, Dir::open_ambient(path).ok()?)))
    }
}

/// A path inside a root, with its links resolved. It need not exist.
///
/// It displays and serializes as the caller would write it.
#[derive(Clone, Debug)]
pub struct Place {
    root: Arc<Root>,
    path: PathBuf,
    shown: PathBuf,
}

impl Place {
    pub(super) fn new(root: Arc<Root>, path: PathBuf, shown: PathBuf) -> Self {
        Self { root, path, shown }
    }

    pub fn root(&self) -> &Arc<Root> {
        &self.root
    }

    /// The real, absolute path: the place's identity.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The real path from the root; empty for the root itself.
    pub fn relative(&self) -> &Path {
        self.path
            .strip_prefix(&self.root.path)
            .unwrap_or(&self.path)
    }

    /// The path to print, which can be pasted into the next call.
    pub fn shown(&self) -> &Path {
        &self.shown
    }

    /// The [shown](Self::shown) path, for output.
    pub fn name(&self) -> Name<'_> {
        Name::of(&self.shown)
    }

    pub fn is_root(&self) -> bool {
        self.path == self.root.path
    }

    /// A place below this folder, by names read from the folder itself. The policy is not asked.
    #[must_use]
    pub fn join(&self, below: impl AsRef<Path>) -> Self {
        let below = below.as_ref();
        let shown = if self.shown == Path::new(".") {
            below.to_owned()
        } else {
            self.shown.join(below)
        };
        Self {
            root: self.root.clone(),
            path: self.path.join(below),
            shown,
        }
    }

    /// The folder that holds this place; `None` for a root.
    pub fn parent(&self) -> Option<Self> {
        if self.is_root() {
            return None;
        }
        let path = self.path().parent()?;
        // Where the last part is a link or `..`, the folder before it is another one.
        let has_own_name = self.shown().file_name() == self.path().file_name();
        let shown = match self.shown().parent() {
            Some(parent) if has_own_name && parent.as_os_str().is_empty() => Path::new("."),
            Some(parent) if has_own_name => parent,
            _ => path,
        };
        let root = self.root().clone();
        Some(Self::new(root, path.to_owned(), shown.to_owned()))
    }

    /// Opens the folder that holds this place, and gives the place's name in it. A root is `.` in itself.
    pub fn open_parent(&self) -> io::Result<(Dir, &OsStr)> {
        let relative = self.relative();
        let parent = self
            .root
            .dir
            .open_dir_below(relative.parent().unwrap_or(relative))?;
        Ok((parent, relative.file_name().unwrap_or(".".as_ref())))
    }

    /// What is here, if anything.
    pub fn stat(&self) -> Result<Option<Meta>> {
        let found = self
            .open_parent()
            .and_then(|(parent, name)| parent.stat(name));
        match found.as_ref().map_err(io::Error::kind) {
            Err(ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
            _ => Ok(Some(found.about(self)?)),
        }
    }

    pub fn open_dir(&self) -> Result<Dir> {
        self.root.dir.open_dir_below(self.relative()).about(self)
    }

    /// Opens a regular file for reading. Anything else is named for what it is, unopened.
    pub fn open_file(&self) -> Result<(File, Meta)> {
        let (parent, name) = self.open_parent().about(self)?;
        self.require_file(parent.stat(name).about(self)?)?;
        let file = parent.open_file(name).about(self)?;
        let meta = Meta::of(&file).about(self)?;
        // It may have been swapped for something else between the look and the open.
        self.require_file(meta)?;
        Ok((file, meta))
    }

    /// The whole of a regular file of at most `limit` bytes.
    pub fn read(&self, limit: u64) -> Result<(Vec<u8>, Meta)> {
        let (mut file, meta) = self.open_file()?;
        if meta.size > limit {
            let size = units::size(meta.size);
            let limit = units::size(limit);
            return Err(
                Code::TooLarge.error(format!("{self} is {size}, above the limit of {limit}"))
            );
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).about(self)?;
        Ok((bytes, meta))
    }

    /// Fails unless `meta` describes a regular file.
    pub fn require_file(&self, meta: Meta) -> Result<()> {
        match meta.kind {
            Kind::File => Ok(()),
            Kind::Dir => Err(Code::IsDirectory.error(format!("{self} is a folder"))),
            other => Err(Code::Unsupported
                .error(format!("{self} is a {}, not a regular file", other.noun()))),
        }
    }
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
    }
}

impl Eq for Place {}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name().fmt(f)
    }
}

impl Serialize for Place {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.name().serialize(serializer)
    }
}
