//! Making whole snapshots in the workspace, under temporary names.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io;

use rustix::fs::{self, AtFlags};

use super::attributes;
use super::sync::{self, SyncList};
use crate::change::journal::ByteSource;
use crate::change::snapshot::{FileDigest, Snapshot, SnapshotEntry, SnapshotNode};
use crate::error::{About, Result};
use crate::phrase::some_names;
use crate::workspace::Place;

/// For a file that had several names, by its inode of then and its content: a name that it has now.
pub type HardLinks = HashMap<(u64, FileDigest), Place>;

/// Makes files, and gets them to the disk together.
pub struct Stager {
    links: HardLinks,
    unsynced: SyncList,
    /// For each attribute that could not be given, the files that lack it.
    lost: BTreeMap<String, Vec<Place>>,
}

impl Stager {
    pub fn new(links: HardLinks) -> Self {
        Self {
            links,
            unsynced: SyncList::default(),
            lost: BTreeMap::new(),
        }
    }

    /// Makes `snapshot` at the vacant `top`. Messages name `target`, which is where it will end up.
    pub fn build(
        &mut self,
        top: &Place,
        snapshot: &Snapshot,
        source: &ByteSource,
        target: &Place,
    ) -> Result<()> {
        for entry in &snapshot.entries {
            self.make(entry.place(top), entry, source, &entry.place(target))?;
        }
        // Last, because filling a folder changes its time, and its mode may forbid that.
        for entry in snapshot.entries.iter().rev() {
            if entry.is_folder() {
                let place = entry.place(top);
                let target = entry.place(target);
                let folder = place.open_dir()?.open_file(".").about(&target)?;
                self.restore_attributes(&folder, entry, &target)?;
                self.unsynced.add(place);
            }
        }
        Ok(())
    }

    fn make(
        &mut self,
        place: Place,
        entry: &SnapshotEntry,
        source: &ByteSource,
        target: &Place,
    ) -> Result<()> {
        let (parent, name) = place.open_parent().about(target)?;
        // Until it has its own owner and mode, a copy of a private file must be private.
        let first_mode = match entry.owner {
            Some(_) => 0o600,
            None => entry.mode & 0o777,
        };
        match &entry.node {
            SnapshotNode::File(digest) => {
                if entry.linked {
                    let twin = self.links.get(&(entry.inode, *digest));
                    if twin.is_some_and(|twin| hard_link(twin, &place).is_ok()) {
                        return Ok(());
                    }
                    self.links.insert((entry.inode, *digest), place.clone());
                }
                let mut file = parent.create_file(name, first_mode).about(target)?;
                source.of_entry(entry).copy(*digest, &mut file, target)?;
                self.restore_attributes(&file, entry, target)?;
                sync::start_writing(&file);
                self.unsynced.add(place);
                Ok(())
            }
            SnapshotNode::Folder => parent.create_dir(name, first_mode | 0o700).about(target),
            SnapshotNode::Link(to) => fs::symlinkat(to.as_path(), &parent, name).about(target),
            SnapshotNode::Special => Ok(()),
        }
    }

    fn restore_attributes(
        &mut self,
        file: &File,
        entry: &SnapshotEntry,
        target: &Place,
    ) -> Result<()> {
        for attribute in attributes::restore(file, entry).about(target)? {
            self.lost.entry(attribute).or_default().push(target.clone());
        }
        Ok(())
    }

    /// Syncs all that was made, and gives a notice for each attribute that was lost.
    pub fn finish(self) -> Result<Vec<String>> {
        self.unsynced.sync()?;
        let mut notices = Vec::new();
        for (attribute, places) in &self.lost {
            let names = some_names(places.iter(), places.len());
            notices.push(format!("the {attribute} of {names} could not be kept"));
        }
        Ok(notices)
    }
}

fn hard_link(existing: &Place, new: &Place) -> io::Result<()> {
    let (old_parent, old_name) = existing.open_parent()?;
    let (new_parent, new_name) = new.open_parent()?;
    Ok(fs::linkat(
        old_parent,
        old_name,
        new_parent,
        new_name,
        AtFlags::empty(),
    )?)
}
