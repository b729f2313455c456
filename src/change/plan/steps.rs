//! From a plan to the steps of a commit.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::Path;

use super::access::{may_give_owner, may_write};
use super::overlay::Plan;
use super::slot::{Slot, key};
use crate::change::commit::{PlannedChange, PlannedStep};
use crate::change::journal::{ByteSource, FolderStep, Step, SwapMethod, SwapStep};
use crate::change::snapshot::FileDigest;
use crate::error::{Code, Result};
use crate::phrase::some_names;
use crate::workspace::{Kind, Meta, Place};

impl Plan<'_> {
    /// Forgets the files that were only read, and the folders that will not be empty after all.
    pub(in crate::change) fn drop_unchanged(&mut self) -> Result<()> {
        let mut staying = Vec::new();
        if !self.old_folders.is_empty() {
            let arrivals = self.places_arriving();
            let filled: HashSet<&Path> = arrivals
                .iter()
                .flat_map(|place| place.path().ancestors().skip(1))
                .collect();
            for (path, folder) in &self.old_folders {
                let place = &folder.place;
                let can_go = !place.is_mount_point()
                    && place.parent().is_some_and(|parent| may_write(&parent));
                if !can_go || filled.contains(place.path()) || !self.is_emptied(place)? {
                    staying.push(path.clone());
                }
            }
        }
        for path in staying {
            for folder in Path::new(&path).ancestors() {
                self.old_folders.remove(folder.as_os_str());
            }
        }
        self.slots.retain(|_, slot| slot.is_changed());
        Ok(())
    }

    /// Where something will be that is not there now.
    fn places_arriving(&self) -> Vec<Place> {
        let mut places = Vec::new();
        for slot in self.slots.values() {
            if slot.before.is_absent() && !slot.after.is_absent() {
                places.push(slot.place.clone());
            }
        }
        places.extend(self.moves.values().map(|planned| planned.to.clone()));
        places.extend(self.new_folders.values().map(|folder| folder.place.clone()));
        places
    }

    /// Empties the plan into a change for the commit. The notices stay.
    pub(in crate::change) fn take_change(&mut self) -> Result<PlannedChange> {
        self.add_missing_folders()?;
        let mut steps = self.take_swaps()?;
        steps.extend(self.take_tails());
        for planned in std::mem::take(&mut self.moves).into_values() {
            steps.push(without_content(
                Step::Move(planned.step),
                planned.from,
                Some(planned.seen),
            ));
        }
        for folder in std::mem::take(&mut self.new_folders).into_values() {
            steps.push(without_content(
                Step::MakeFolder(folder.step),
                folder.place,
                None,
            ));
        }
        for folder in std::mem::take(&mut self.old_folders).into_values() {
            steps.push(without_content(
                Step::RemoveFolder(folder.step),
                folder.place,
                None,
            ));
        }
        for planned in &mut steps {
            if planned.step.changes_existing() {
                self.use_listed_spelling(planned)?;
            }
        }
        steps.sort_by_key(|planned| planned.step.order());
        Ok(PlannedChange {
            header: self.header.clone(),
            steps,
            links: std::mem::take(&mut self.links),
        })
    }

    /// Where case is ignored, a rename over `README.MD` would give that spelling to `readme.md`.
    fn use_listed_spelling(&mut self, planned: &mut PlannedStep) -> Result<()> {
        let listed = self.spellings.as_listed(self.workspace, &planned.place);
        if listed == planned.place {
            return Ok(());
        }
        // Some file systems give each spelling an inode of its own.
        if planned.seen == planned.place.stat()? {
            planned.seen = listed.stat()?;
        }
        planned.step.set_path(listed.path());
        planned.place = listed;
        Ok(())
    }

    /// Plans the folders that are needed to hold what arrives.
    fn add_missing_folders(&mut self) -> Result<()> {
        let mut known: HashSet<OsString> = HashSet::new();
        for place in self.places_arriving() {
            for folder in std::iter::successors(place.parent(), Place::parent) {
                if !known.insert(key(&folder).to_owned()) {
                    break;
                }
                let slot = self.slots.get(key(&folder));
                let is_moving = self.moves.contains_key(key(&folder));
                let is_folder_now = folder.stat()?.is_some_and(|meta| meta.kind == Kind::Dir);
                if is_folder_now && slot.is_none() && !is_moving {
                    break;
                }
                // A new folder can take the place of a file that is removed, and of nothing else.
                if is_folder_now || is_moving || !self.is_vacant(&folder)? {
                    let message = format!("{place} cannot be made: {folder} is not a folder");
                    return Err(Code::Exists.error(message));
                }
                if !self.new_folders.contains_key(key(&folder)) {
                    let step = FolderStep {
                        path: folder.path().into(),
                        mode: 0o777,
                        exact: false,
                        asked: false,
                    };
                    self.add_new_folder(&folder, step);
                }
            }
        }
        Ok(())
    }

    /// How many of the folders above `place` are made or removed.
    fn count_missing_folders(&self, place: &Place) -> usize {
        let is_missing = |folder: &&Path| {
            let path = folder.as_os_str();
            self.new_folders.contains_key(path) || self.old_folders.contains_key(path)
        };
        place
            .path()
            .ancestors()
            .skip(1)
            .take_while(is_missing)
            .count()
    }

    fn take_tails(&mut self) -> Vec<PlannedStep> {
        let mut steps = Vec::new();
        for tail in std::mem::take(&mut self.tails).into_values() {
            // An append does not mind that the file has grown meanwhile, unless the caller gave its tag.
            let may_have_grown = tail.is_append && !self.tags.covers(&tail.place);
            let seen = if may_have_grown {
                None
            } else {
                Some(tail.seen)
            };
            let step = if tail.is_append {
                Step::Append(tail.step)
            } else {
                Step::Truncate(tail.step)
            };
            steps.push(PlannedStep {
                step,
                place: tail.place,
                source: tail.source,
                seen,
            });
        }
        steps
    }

    /// Turns each slot into a swap, and chooses between a rename and a write in place.
    fn take_swaps(&mut self) -> Result<Vec<PlannedStep>> {
        let mut steps = Vec::new();
        let mut shared = SharedInodes::default();
        for tail in self.tails.values() {
            shared.add(&tail.place, tail.seen, None)?;
        }
        let mut copied = Vec::new();
        for slot in std::mem::take(&mut self.slots).into_values() {
            let place = &slot.place;
            let mut method = SwapMethod::Rename;
            if slot.permanent {
                method = SwapMethod::Permanent;
            } else if let Some(seen) = slot.seen {
                if slot.is_rewrite() && self.is_from_store(place, seen) {
                    copied.push(place.clone());
                } else if let Some(reason) = reason_to_write_in_place(&slot, seen) {
                    shared.add(place, seen, slot.after.digest())?;
                    self.note(format!("{place} is written in place, {reason}"));
                    method = SwapMethod::InPlace;
                }
            }
            let swap = SwapStep {
                path: place.path().into(),
                missing_folders: self.count_missing_folders(place),
                before: slot.before,
                after: slot.after,
                method,
            };
            steps.push(PlannedStep {
                step: Step::Swap(swap),
                place: slot.place,
                source: slot.source,
                seen: slot.seen,
            });
        }
        if !copied.is_empty() {
            let names = some_names(copied.iter(), copied.len());
            self.note(format!(
                "{names}: now a copy of its own; the other hard links (a package store's) are unchanged"
            ));
        }
        Ok(steps)
    }
}

fn without_content(step: Step, place: Place, seen: Option<Meta>) -> PlannedStep {
    PlannedStep {
        step,
        place,
        source: ByteSource::None,
        seen,
    }
}

/// Why the file in `slot` cannot be replaced by a new one, if it cannot.
fn reason_to_write_in_place(slot: &Slot, seen: Meta) -> Option<&'static str> {
    if slot.before.file().is_none() || slot.after.file().is_none() {
        None
    } else if slot.place.is_mount_point() {
        Some("because it is a mount point")
    } else if !slot.is_rewrite() {
        None
    } else if slot.keeps_inode {
        Some("for the sake of programs that hold it open")
    } else if seen.links > 1 {
        Some("to keep its hard links")
    } else if !may_give_owner(&slot.place, seen) {
        Some("to keep its owner")
    } else if slot
        .place
        .parent()
        .is_some_and(|folder| !may_write(&folder))
    {
        Some("because its folder cannot be written")
    } else {
        None
    }
}

/// The files that are written in place, by device and inode, each with its new content if that is whole.
#[derive(Default)]
struct SharedInodes(HashMap<(u64, u64), (Place, Option<FileDigest>)>);

impl SharedInodes {
    /// Fails if another name of this file is to get anything but the same whole content.
    fn add(&mut self, place: &Place, meta: Meta, content: Option<FileDigest>) -> Result<()> {
        match self
            .0
            .insert((meta.device, meta.inode), (place.clone(), content))
        {
            Some((twin, its_content)) if content.is_none() || content != its_content => {
                let message =
                    format!("{twin} and {place} are hard links to one file, and cannot differ");
                Err(Code::InvalidInput.error(message))
            }
            _ => Ok(()),
        }
    }
}
