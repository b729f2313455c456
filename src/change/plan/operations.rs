//! Removing files and folders, making folders, and putting back what the journal has kept.

use super::access::{is_ours, may_write, require_write_bit};
use super::allowed::too_large_to_keep;
use super::overlay::Plan;
use super::slot::{ContentOrigin, PlannedFolder, Slot, key};
use crate::change::journal::{ByteSource, CAPACITY, FolderStep};
use crate::change::snapshot::{Detail, FileDigest, Snapshot};
use crate::content::summary::LARGEST_TAGGED;
use crate::error::{Code, Result};
use crate::workspace::{Kind, Meta, Place};

/// Removing.
impl Plan<'_> {
    /// Removes whatever is at `place`. Unless that is `permanent`, the journal must be able to keep it.
    pub fn remove(&mut self, place: &Place, permanent: bool) -> Result<()> {
        if !self.slots.contains_key(key(place)) {
            let seen = place.stat()?;
            let listing = Snapshot::take(place, Detail::Listing)?;
            self.check_may_leave(place, &listing)?;
            check_removable(place, &listing)?;
            if permanent {
                if let Some(seen) = seen {
                    self.check_tag_of(place, seen)?;
                }
                let mut slot = Slot::new(place, seen, listing);
                slot.permanent = true;
                self.slots.insert(key(place).to_owned(), slot);
            } else if listing.size() > CAPACITY {
                return Err(too_large_to_keep(place, listing.size()));
            }
        }
        self.slot(place)?.set(
            Snapshot::default(),
            ByteSource::None,
            ContentOrigin::Existing,
        );
        self.departures.insert(place.folded_path(), place.clone());
        Ok(())
    }

    /// Fails if the file at `place` is one that its mode protects.
    pub fn require_unprotected(&self, place: &Place) -> Result<()> {
        match place.stat()? {
            Some(meta) if meta.kind == Kind::File => require_write_bit(place, meta.mode),
            _ => Ok(()),
        }
    }

    /// Checks a file that is not otherwise read against the tag that the caller gave without a path.
    pub(super) fn check_tag_of(&mut self, place: &Place, meta: Meta) -> Result<()> {
        if self.tags.is_unclaimed() {
            self.tags.check(place, digest_of_small_file(place, meta))?;
        }
        Ok(())
    }
}

/// Folders.
impl Plan<'_> {
    /// Makes a folder, and those above it. The umask narrows its mode, unless that is given.
    pub fn make_folder(&mut self, place: &Place, mode: Option<u32>) {
        let step = FolderStep {
            path: place.path().into(),
            mode: mode.unwrap_or(0o777),
            exact: mode.is_some(),
            asked: true,
        };
        self.add_new_folder(place, step);
    }

    pub(in crate::change) fn add_new_folder(&mut self, place: &Place, step: FolderStep) {
        let place = place.clone();
        self.new_folders
            .insert(key(&place).to_owned(), PlannedFolder { place, step });
    }

    /// Removes a folder if the plan leaves it empty.
    pub(in crate::change) fn add_old_folder(&mut self, place: &Place, step: FolderStep) {
        let place = place.clone();
        self.old_folders
            .insert(key(&place).to_owned(), PlannedFolder { place, step });
    }

    /// Removes the folders above `place` that the plan leaves empty, as git does.
    pub fn remove_emptied_folders(&mut self, place: &Place) -> Result<()> {
        for folder in std::iter::successors(place.parent(), Place::parent) {
            let is_in_use =
                self.workspace.cwd().starts_with(folder.path()) || self.holds_a_root(&folder);
            if is_in_use || self.old_folders.contains_key(key(&folder)) {
                break;
            }
            let Some(meta) = folder.stat()? else {
                break;
            };
            let step = FolderStep {
                path: folder.path().into(),
                mode: meta.mode,
                exact: true,
                asked: false,
            };
            self.add_old_folder(&folder, step);
        }
        Ok(())
    }
}

/// What a change that is replayed from the journal needs besides.
impl Plan<'_> {
    /// Puts `wanted` at `place`, where `live` has just been found.
    pub(in crate::change) fn restore(
        &mut self,
        place: &Place,
        live: Snapshot,
        wanted: Snapshot,
        source: ByteSource,
    ) -> Result<()> {
        if !live.is_absent() && !self.slots.contains_key(key(place)) {
            if live.is_folder() {
                check_removable(place, &live)?;
            }
            self.tags.check(place, live.digest())?;
            let slot = Slot::new(place, place.stat()?, live);
            self.slots.insert(key(place).to_owned(), slot);
        }
        if wanted.is_absent() {
            self.departures.insert(place.folded_path(), place.clone());
        }
        self.slot(place)?
            .set(wanted, source, ContentOrigin::Existing);
        Ok(())
    }
}

/// `None` for what has no tag, and for a file that cannot be read, which can still be moved or removed.
pub(super) fn digest_of_small_file(place: &Place, meta: Meta) -> Option<FileDigest> {
    if meta.kind != Kind::File || meta.size > LARGEST_TAGGED {
        return None;
    }
    let (file, _) = place.open_file().ok()?;
    FileDigest::of_reader(file, meta.size).ok()
}

/// Fails if removing a folder would stop half way, or reach into another mount.
fn check_removable(top: &Place, listing: &Snapshot) -> Result<()> {
    if !listing.is_folder() {
        return Ok(());
    }
    for entry in &listing.entries {
        let place = entry.place(top);
        if place.is_mount_point() {
            return Err(Code::Unsupported.error(format!("{place} is a mount point")));
        }
        let is_foreign = entry.owner.is_some_and(|(uid, _)| !is_ours(uid));
        if entry.is_folder() && is_foreign && !may_write(&place) {
            return Err(Code::Denied.error(format!("{place} may not be emptied by this user")));
        }
    }
    Ok(())
}
