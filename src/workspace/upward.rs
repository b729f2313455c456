//! From a place to the folders above it.

use std::path::Path;

use super::dir::Dir;
use super::place::{Place, Root};

impl Place {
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
}

impl Root {
    /// Fresh handles on the root and on each folder above it that can be opened, for locking.
    pub fn ancestors(&self) -> impl Iterator<Item = (&Path, Dir)> {
        self.path()
            .ancestors()
            .filter_map(|path| Some((path, Dir::open_ambient(path).ok()?)))
    }
}
