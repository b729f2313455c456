//! From a plan to the steps of a commit, past the checks that hold for every change.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use super::operations::too_large_to_keep;
use super::{Plan, Slot, key};
use crate::change::commit::{Entry, Method, Step, Swap, Task, attributes};
use crate::change::journal::CAPACITY;
use crate::content::lines::LARGEST_SURVEYED;
use crate::error::{Code, Result};
use crate::workspace::{Kind, Place};

impl Plan<'_> {
    pub(in crate::change) fn check_allowed(&self) -> Result<()> {
        for place in self
            .others
            .values()
            .map(|task| &task.place)
            .chain(self.arrivals.values())
        {
            self.workspace.check_changeable(place)?;
        }
        let mut linked = HashMap::new();
        for slot in self.slots.values() {
            self.workspace.check_changeable(&slot.place)?;
            self.check_may_leave(&slot.place, &slot.before)?;
            self.check_visible(&slot.place, &slot.after)?;
            if let Some(meta) = slot.seen.filter(|meta| meta.links > 1 && slot.is_rewrite())
                && let Some(twin) = linked.insert((meta.device, meta.inode), slot)
                && !twin.after.same_content(&slot.after)
            {
                let message = format!(
                    "{} and {} are hard links to one file, and cannot differ",
                    twin.place, slot.place
                );
                return Err(Code::InvalidInput.error(message));
            }
        }
        let kept: u64 = self
            .slots
            .values()
            .filter(|slot| !slot.permanent)
            .map(|slot| slot.before.size())
            .sum();
        if kept > CAPACITY {
            return Err(too_large_to_keep("what this change replaces", kept));
        }
        // An undo and an approved change have been checked against whole digests.
        let exempt = self.approved
            || self.header.undoes.is_some() && self.slots.values().all(|slot| !slot.forced);
        let required = self.workspace.policy().require_read() && !exempt;
        self.tags
            .check_whole(&self.files_with_tags(required), required)
    }

    /// The existing files that will change. Unless `all`, only those small enough for `read` to print a tag.
    fn files_with_tags(&self, all: bool) -> Vec<Place> {
        let has_tag = |entry: &&Entry| {
            entry
                .digest()
                .is_some_and(|digest| all || digest.size <= LARGEST_SURVEYED)
        };
        let changed = self.slots.values().flat_map(|slot| {
            slot.before
                .0
                .iter()
                .filter(has_tag)
                .map(|entry| entry.place(&slot.place))
        });
        let moved = self.others.values().filter(|task| {
            matches!(
                task.step,
                Step::Move {
                    digest: Some(_),
                    ..
                }
            )
        });
        changed
            .chain(moved.map(|task| task.place.clone()))
            .collect()
    }

    pub(in crate::change) fn tasks(&mut self) -> Result<Vec<Task>> {
        let mut present = BTreeSet::new();
        let made = self
            .others
            .values()
            .filter(|task| matches!(task.step, Step::MakeFolder { .. }))
            .map(|task| &task.place);
        for place in made
            .chain(self.arrivals.values())
            .cloned()
            .collect::<Vec<_>>()
        {
            self.make_folders_for(&place, &mut present)?;
        }
        let arriving = self
            .slots
            .values()
            .filter(|slot| slot.before.is_absent())
            .map(|slot| slot.place.clone());
        let mut missing = HashMap::new();
        for place in arriving.collect::<Vec<_>>() {
            missing.insert(
                key(&place).to_owned(),
                self.make_folders_for(&place, &mut present)?,
            );
        }
        let mut tasks: Vec<Task> = std::mem::take(&mut self.others).into_values().collect();
        for (path, slot) in std::mem::take(&mut self.slots) {
            let (method, missing_folders) =
                (self.method(&slot), missing.get(&path).copied().unwrap_or(0));
            let swap = Swap {
                path: (&path).into(),
                before: slot.before,
                after: slot.after,
                method,
                missing_folders,
            };
            tasks.push(Task {
                step: Step::Swap(swap),
                place: slot.place,
                source: slot.source,
                seen: slot.seen,
            });
        }
        tasks.sort_by_key(|task| task.step.order());
        Ok(tasks)
    }

    fn method(&mut self, slot: &Slot) -> Method {
        let in_place = slot
            .seen
            .filter(|_| slot.is_rewrite())
            .and_then(|meta| attributes::needs_writing_in_place(&slot.place, meta));
        match in_place {
            _ if slot.permanent => Method::Permanent,
            Some(reason) => {
                self.note(format!("{} is written in place, {reason}", slot.place));
                Method::InPlace
            }
            None => Method::Rename,
        }
    }

    /// Plans the folders that `place` lacks, and counts them. `present` remembers those that exist.
    fn make_folders_for(
        &mut self,
        place: &Place,
        present: &mut BTreeSet<PathBuf>,
    ) -> Result<usize> {
        let mut missing = 0;
        for folder in std::iter::successors(place.parent(), Place::parent) {
            if present.contains(folder.path()) {
                break;
            }
            let planned = self.slots.contains_key(key(&folder)) || self.leaves(&folder);
            if !planned && folder.stat()?.is_some_and(|meta| meta.kind == Kind::Dir) {
                present.insert(folder.path().to_owned());
                break;
            }
            let is_folder = self
                .slots
                .get(key(&folder))
                .is_some_and(|slot| slot.before.is_folder());
            if !self.is_vacant(&folder)?
                || is_folder
                || self
                    .others
                    .get(key(&folder))
                    .is_some_and(|task| task.seen.is_some())
            {
                return Err(
                    Code::Exists.error(format!("{place} cannot be made: {folder} is not a folder"))
                );
            }
            if !self.others.contains_key(key(&folder)) {
                self.add(
                    &folder,
                    Step::MakeFolder {
                        path: folder.path().into(),
                        mode: 0o777,
                        exact: false,
                        asked: false,
                    },
                    None,
                );
            }
            missing += 1;
        }
        Ok(missing)
    }
}

impl Slot {
    /// Whether a file stays the same file, with other content.
    fn is_rewrite(&self) -> bool {
        self.before.file().is_some()
            && self
                .after
                .file()
                .is_some_and(|file| file.mtime_ns.is_none() && file.owner.is_some())
    }
}
