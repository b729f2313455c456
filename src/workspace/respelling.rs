//! Names that a file system takes for one and the same, though they differ in case or in their accents.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::place::Place;
use super::roots::Workspace;
use crate::error::{About, Result};

impl Place {
    /// The path as the most lenient file system would see it.
    pub fn folded_path(&self) -> String {
        folded(self.path().as_os_str())
    }

    /// Whether this is the entry at `existing` under another spelling.
    pub fn is_respelling_of(&self, existing: &Self) -> Result<bool> {
        let is_alike = self != existing
            && self.path().parent() == existing.path().parent()
            && self.folded_path() == existing.folded_path();
        if !is_alike || self.stat()?.is_none() {
            return Ok(false);
        }
        // Inodes would not tell: some file systems give each spelling its own.
        Ok(!self.is_named_exactly()? || !existing.is_named_exactly()?)
    }

    /// Whether the folder lists an entry under this very spelling.
    pub fn is_named_exactly(&self) -> Result<bool> {
        let (parent, name) = self.open_parent().about(self)?;
        let entries = parent.entries().about(self)?;
        Ok(entries.iter().any(|(listed, _)| listed == name))
    }
}

/// Finds out how names are stored. It reads a folder at most once, and none that plainly minds case.
#[derive(Debug, Default)]
pub struct Spellings {
    listings: HashMap<PathBuf, HashSet<OsString>>,
}

impl Spellings {
    /// `place` with each name that exists spelled as its folder lists it.
    pub fn as_listed(&mut self, workspace: &Workspace, place: &Place) -> Place {
        let mut path = place.root().path().to_owned();
        for name in place.relative() {
            match self.other_spelling(&path, name) {
                Some(listed) => path.push(listed),
                None => path.push(name),
            }
        }
        if path == place.path() {
            return place.clone();
        }
        workspace.place_at(&path).unwrap_or_else(|| place.clone())
    }

    /// The name that `folder` lists for the entry that `name` opens, if that is another.
    fn other_spelling(&mut self, folder: &Path, name: &OsStr) -> Option<&OsString> {
        let opens = |name: &OsStr| folder.join(name).symlink_metadata().is_ok();
        if !opens(&name.to_ascii_uppercase()) || !opens(&name.to_ascii_lowercase()) {
            return None;
        }
        let listing = self.listings.entry(folder.to_owned()).or_insert_with(|| {
            let entries = folder.read_dir().into_iter().flatten().flatten();
            entries.map(|entry| entry.file_name()).collect()
        });
        if listing.contains(name) || !opens(name) {
            return None;
        }
        let wanted = folded(name);
        listing.iter().find(|listed| folded(listed) == wanted)
    }
}

/// One spelling for letter case and accents.
fn folded(name: &OsStr) -> String {
    let lowered = name.to_string_lossy().to_lowercase();
    if lowered.is_ascii() {
        return lowered;
    }
    lowered.nfc().collect()
}
