//! The net effect of one caller's changes.
//!
//! Starting from the files as they are, the caller's changes are taken back in memory, newest first,
//! by the merge that an undo uses. The difference is the caller's own work, without anyone else's.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::describe::source_of_new_content;
use super::move_trail::{MoveTrail, rebased};
use super::selection::divide;
use super::tracked_file::TrackedFile;
use crate::change::file_change::{Action, FileChange};
use crate::change::file_content::FileContent;
use crate::change::journal::{
    ByteSource, ChangeRecord, Journal, MoveStep, Step, SwapMethod, SwapStep,
};
use crate::change::snapshot::{RawBytes, SnapshotEntry};
use crate::workspace::{Place, Workspace};

/// What a caller's changes add up to.
#[derive(Default)]
pub struct NetEffect {
    /// In order of path.
    pub changes: Vec<FileChange>,
    /// The files whose diffs hold other people's work too.
    pub mixed: HashSet<PathBuf>,
    pub notices: Vec<String>,
}

/// The net effect of the changes with the label `agent` that are not undone.
pub fn net_effect(journal: &Journal, agent: &str) -> NetEffect {
    let mut rewind = Rewind {
        workspace: journal.workspace(),
        files: BTreeMap::new(),
        displaced: Vec::new(),
        moves: MoveTrail::default(),
        folders: Vec::new(),
        secrets: Vec::new(),
    };
    let mut notices = Vec::new();
    for past in journal.history() {
        match past {
            Ok(past) if !past.is_work_of(agent) => {}
            Ok(past) => match journal.record(&past.header.id) {
                Ok(record) => rewind.take_back(journal, &record, &past.undone_paths),
                Err(error) => notices.push(format!("left out: {error}")),
            },
            Err(error) => notices.push(format!("left out: {error}")),
        }
    }
    rewind.finish(notices)
}

/// The workspace, being wound back.
struct Rewind<'a> {
    workspace: &'a Workspace,
    /// By the path that each had at the time that has been reached.
    files: BTreeMap<PathBuf, TrackedFile>,
    /// Files that came into being at a path from which another had moved away.
    displaced: Vec<(PathBuf, TrackedFile)>,
    /// The moves that have been taken back.
    moves: MoveTrail,
    /// The folders that were made or moved.
    folders: Vec<FileChange>,
    secrets: Vec<RawBytes>,
}

impl Rewind<'_> {
    /// Winds back what still stands of one change, last step first.
    fn take_back(
        &mut self,
        journal: &Journal,
        record: &Arc<ChangeRecord>,
        undone_paths: &[RawBytes],
    ) {
        self.secrets.extend_from_slice(&record.header.secrets);
        let kept = ByteSource::Record(record.clone());
        let (_, mut steps) = divide(record.steps.clone(), undone_paths);
        steps.sort_by_key(Step::order);
        for step in steps.iter().rev() {
            let Some(place) = self.workspace.place_at(step.path()) else {
                continue;
            };
            match step {
                Step::Swap(swap) => {
                    let new = source_of_new_content(journal, record, swap, &place);
                    self.unswap(&place, swap, &kept, &new);
                }
                Step::Move(step) => self.unmove(place, step),
                Step::MakeFolder(folder) if folder.asked => {
                    if let Some(now) = self.place_now(place.path())
                        && now.open_dir().is_ok()
                    {
                        self.folders.push(FileChange::folder(now, Action::Create));
                    }
                }
                Step::Append(tail) => {
                    if let Ok(text) = kept.read(tail.text, &place) {
                        self.track(&place).unappend(&text, tail.offset as usize);
                    }
                }
                // Only an undo truncates or removes a folder by name, and undos are not rewound.
                Step::MakeFolder(_) | Step::RemoveFolder(_) | Step::Truncate(_) => {}
            }
        }
    }

    /// `kept` has the files that the swap replaced, and `new` those that it brought.
    fn unswap(&mut self, top: &Place, swap: &SwapStep, kept: &ByteSource, new: &ByteSource) {
        let old = if swap.method == SwapMethod::Permanent {
            &ByteSource::None
        } else {
            kept
        };
        // For each path in either snapshot, its entries before and after.
        let mut pairs: BTreeMap<&Path, [Option<&SnapshotEntry>; 2]> = BTreeMap::new();
        for (side, snapshot) in [&swap.before, &swap.after].into_iter().enumerate() {
            for entry in snapshot.entries.iter().filter(|entry| !entry.is_folder()) {
                pairs.entry(entry.path.as_path()).or_default()[side] = Some(entry);
            }
        }
        for [before, after] in pairs.into_values() {
            let Some(entry) = before.or(after) else {
                continue;
            };
            let file = self.track(&entry.place(top));
            if let (Some(before), Some(after)) = (before, after)
                && before.mode != after.mode
            {
                file.then_mode = Some(before.mode);
            }
            let before = before.map_or(FileContent::Absent, |entry| FileContent::of(entry, old));
            let after = after.map_or(FileContent::Absent, |entry| FileContent::of(entry, new));
            file.unwrite(before, &after);
        }
    }

    /// Files all that is tracked at the destination under its earlier path.
    fn unmove(&mut self, from: Place, step: &MoveStep) {
        let Some(to) = self.workspace.place_at(step.to.as_path()) else {
            return;
        };
        let now = self.place_now(to.path());
        if step.is_folder || now.as_ref().is_some_and(|now| now.open_dir().is_ok()) {
            let moved_on = self
                .folders
                .iter_mut()
                .find(|later| later.from.as_ref() == Some(&to));
            if let Some(later) = moved_on {
                later.from = Some(from.clone());
            } else if let Some(now) = now.filter(|now| now.open_dir().is_ok()) {
                let mut change = FileChange::folder(now, Action::Move);
                change.from = Some(from.clone());
                self.folders.push(change);
            }
        } else {
            self.track(&to).was_moved = true;
        }

        let later_files = self.remove_under(from.path());
        self.displaced.extend(later_files);
        for (path, file) in self.remove_under(to.path()) {
            self.files
                .insert(rebased(&path, to.path(), from.path()), file);
        }
        self.moves.add_earlier(step);
    }

    /// Takes the files at and below `top` out of the map.
    fn remove_under(&mut self, top: &Path) -> Vec<(PathBuf, TrackedFile)> {
        let from_top = self.files.range(top.to_owned()..).map(|(path, _)| path);
        let paths: Vec<PathBuf> = from_top
            .take_while(|path| path.starts_with(top))
            .cloned()
            .collect();
        let mut removed = Vec::new();
        for path in paths {
            removed.extend(self.files.remove_entry(&path));
        }
        removed
    }

    /// Where the later moves have taken what was at `path`; `None` if one has put something else there.
    fn place_now(&self, path: &Path) -> Option<Place> {
        self.workspace.place_at(&self.moves.follow(path)?)
    }

    /// The file that was at `place` at the time that has been reached.
    fn track(&mut self, place: &Place) -> &mut TrackedFile {
        let now = self.place_now(place.path());
        let entry = self.files.entry(place.path().to_owned());
        entry.or_insert_with(|| match now {
            Some(now) => TrackedFile::at(now),
            None => TrackedFile::gone_from(place.clone()),
        })
    }

    fn finish(self, notices: Vec<String>) -> NetEffect {
        let mut changes = self.folders;
        changes.retain(|change| change.from.as_ref() != Some(&change.place));
        let mut mixed = HashSet::new();
        for (path, file) in self.files.into_iter().chain(self.displaced) {
            let is_mixed = file.is_mixed;
            if let Some(place_then) = self.workspace.place_at(&path)
                && !self.workspace.hides(&path, false)
                && !self.workspace.hides(file.place.path(), false)
                && let Some(change) = file.into_change(place_then)
            {
                if is_mixed {
                    mixed.insert(change.place.path().to_owned());
                }
                changes.push(change);
            }
        }
        FileChange::put_in_order(&mut changes, &self.secrets);
        NetEffect {
            changes,
            mixed,
            notices,
        }
    }
}
