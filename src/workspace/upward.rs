//! From a place to the folders above it, and from a stored path back to its place.

use std::path::{Component, Path};

use super::{Dir, Place, Root, Workspace};

impl Place {
    /// The folder that holds this place; `None` for a root.
    pub fn parent(&self) -> Option<Self> {
        let path = self.path().parent().filter(|_| !self.is_root())?;
        let shown = match self
            .shown()
            .parent()
            .filter(|_| self.shown().file_name() == self.path().file_name())
        {
            Some(parent) if parent.as_os_str().is_empty() => Path::new("."),
            Some(parent) => parent,
            None => path,
        };
        Some(Self::new(
            self.root().clone(),
            path.to_owned(),
            shown.to_owned(),
        ))
    }
}

impl Root {
    /// Fresh handles on the root and on each folder above it that can be opened, for locking.
    pub fn ancestors(&self) -> impl Iterator<Item = (&Path, Dir)> {
        self.path()
            .ancestors()
            .filter_map(|path| Some((path, Dir::open_ambient(path).ok()?)))
    }
}

impl Workspace {
    /// The place of a real path, if that is in a root. No link is followed and the policy is not asked.
    pub fn place_at(&self, path: &Path) -> Option<Place> {
        let root = self
            .root_of(path)
            .filter(|_| !path.components().any(|part| part == Component::ParentDir))?;
        Some(Place::new(root.clone(), path.to_owned(), self.show(path)))
    }

    /// Whether the process runs outside every root, so that changes by relative path are refused.
    pub fn is_displaced(&self) -> bool {
        self.displaced
    }
}
