//! Taking and comparing snapshots.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use super::digest::FileDigest;
use super::entry::{Detail, SnapshotEntry, SnapshotNode};
use super::raw_bytes::RawBytes;
use crate::error::{About, Code, Result};
use crate::search::DEEPEST;
use crate::workspace::Place;

/// What is at one path. The default is that nothing is.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Snapshot {
    /// In order of name, each folder before what it holds.
    pub entries: Vec<SnapshotEntry>,
}

impl From<SnapshotEntry> for Snapshot {
    fn from(entry: SnapshotEntry) -> Self {
        let entries = vec![entry];
        Self { entries }
    }
}

impl Snapshot {
    /// Looks at `top` and all that is below it. No link is followed.
    pub fn take(top: &Place, detail: Detail) -> Result<Self> {
        let mut entries = Vec::new();
        let mut pending = Vec::new();
        if top.stat()?.is_some() {
            pending.push((PathBuf::new(), top.clone()));
        }
        while let Some((path, place)) = pending.pop() {
            let mut entry = SnapshotEntry::read(&place, detail).about(&place)?;
            if entry.is_folder() {
                // Each entry is opened by its path, so the time grows with the square of the depth.
                if path.components().count() > DEEPEST {
                    let problem = format!("folders are nested more than {DEEPEST} deep in {top}");
                    return Err(Code::TooLarge.error(problem));
                }
                for (name, _) in place.open_dir()?.entries().about(&place)?.iter().rev() {
                    pending.push((path.join(name), place.join(name)));
                }
            }
            entry.path = path.as_path().into();
            entries.push(entry);
        }
        Ok(Self { entries })
    }

    pub fn is_absent(&self) -> bool {
        self.entries.is_empty()
    }

    /// The entry at the snapshot's own path.
    pub fn top(&self) -> Option<&SnapshotEntry> {
        self.entries.first()
    }

    pub fn is_folder(&self) -> bool {
        self.top().is_some_and(SnapshotEntry::is_folder)
    }

    /// The entry of a lone regular file.
    pub fn file(&self) -> Option<&SnapshotEntry> {
        self.top().filter(|top| top.digest().is_some())
    }

    /// The digest of a lone regular file.
    pub fn digest(&self) -> Option<FileDigest> {
        self.top()?.digest()
    }

    /// The bytes of all files together.
    pub fn size(&self) -> u64 {
        let digests = self.entries.iter().filter_map(SnapshotEntry::digest);
        digests.fold(0, |sum, digest| sum.saturating_add(digest.size))
    }

    /// The entries that hold no others: files, links and empty folders.
    pub fn leaves(&self) -> Vec<&SnapshotEntry> {
        let mut leaves = Vec::new();
        for (index, entry) in self.entries.iter().enumerate() {
            let next = self.entries.get(index + 1);
            if next.is_none_or(|next| !next.path.as_path().starts_with(entry.path.as_path())) {
                leaves.push(entry);
            }
        }
        leaves
    }

    /// The name and the snapshot of each entry directly inside the top folder.
    pub fn children(&self) -> Vec<(PathBuf, Self)> {
        let mut children: Vec<(PathBuf, Self)> = Vec::new();
        for entry in &self.entries {
            let mut parts = entry.path.as_path().components();
            let Some(name) = parts.next() else {
                continue;
            };
            let below = SnapshotEntry {
                path: parts.as_path().into(),
                ..entry.clone()
            };
            match children.last_mut() {
                Some((last, child)) if last == name.as_os_str() => child.entries.push(below),
                _ => children.push((name.as_os_str().into(), below.into())),
            }
        }
        children
    }

    /// Whether both hold the same names, bytes and link targets.
    pub fn same_content(&self, other: &Self) -> bool {
        self.is_absent() == other.is_absent() && self.content().eq(other.content())
    }

    fn content(&self) -> impl Iterator<Item = (&RawBytes, &SnapshotNode)> {
        self.entries
            .iter()
            .filter(|entry| entry.node != SnapshotNode::Special)
            .map(|entry| (&entry.path, &entry.node))
    }

    /// Whether both are lone files of one mode, or neither is a lone file.
    pub fn same_mode(&self, other: &Self) -> bool {
        self.file().map(|file| file.mode) == other.file().map(|file| file.mode)
    }

    /// Whether both list the same names, sizes and times.
    pub fn same_listing(&self, other: &Self) -> bool {
        self.listing().eq(other.listing())
    }

    fn listing(&self) -> impl Iterator<Item = (&RawBytes, Option<(u64, Option<i64>)>)> {
        self.entries.iter().map(|entry| {
            let file = entry.digest().map(|digest| (digest.size, entry.mtime_ns));
            (&entry.path, file)
        })
    }

    /// A hash that tells these very files from others of equal content.
    ///
    /// A rename keeps it, and any write changes it. Folders count by name alone, because moving one
    /// piece by piece makes it anew.
    pub fn identity(&self) -> u64 {
        let mut hasher = Xxh3Default::new();
        for entry in &self.entries {
            hasher.update(&entry.path.0);
            hasher.update(&[0]);
            if !entry.is_folder() {
                hasher.update(&entry.inode.to_le_bytes());
                hasher.update(&entry.mtime_ns.unwrap_or(0).to_le_bytes());
            }
        }
        hasher.digest()
    }
}
