//! Names that a file system takes for one and the same, though they differ in case or in their accents.

use unicode_normalization::UnicodeNormalization;

use super::place::Place;
use crate::error::{About, Result};

impl Place {
    /// The path as the most lenient file system would see it.
    pub fn folded_path(&self) -> String {
        let lowered = self.path().to_string_lossy().to_lowercase();
        if lowered.is_ascii() {
            return lowered;
        }
        lowered.nfc().collect()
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
