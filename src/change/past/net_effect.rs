//! The net effect of one caller's changes.
//!
//! Starting from the files as they are, the caller's changes are taken back in memory, newest first,
//! by the merge that an undo uses. The difference is the caller's own work, without anyone else's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;

use super::describe::source_of_new_content;
use super::merge::{LARGEST_MERGED, merge};
use super::selection::divide;
use crate::change::file_change::{Action, FileChange};
use crate::change::file_content::FileContent;
use crate::change::journal::{
    ByteSource, ChangeRecord, Journal, MoveStep, Step, SwapMethod, SwapStep,
};
use crate::change::report::some_names;
use crate::change::snapshot::{Detail, RawBytes, Snapshot, SnapshotEntry};
use crate::workspace::{Kind, Place, Workspace, is_secret};

/// What a caller's changes add up to.
#[derive(Default)]
pub struct NetEffect {
    /// In order of path.
    pub changes: Vec<FileChange>,
    pub notices: Vec<String>,
}

/// The net effect of the changes with the label `agent` that are not undone.
pub fn net_effect(journal: &Journal, agent: &str) -> NetEffect {
    let mut rewind = Rewind {
        workspace: journal.workspace(),
        files: BTreeMap::new(),
        displaced: Vec::new(),
        moves: Vec::new(),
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
    let changes = rewind.finish(&mut notices);
    NetEffect { changes, notices }
}

/// A file that the caller has changed.
struct TrackedFile {
    /// Where it is now, or would be.
    place: Place,
    /// What it is now.
    live: FileContent,
    live_mode: Option<u32>,
    /// What it was before the changes that have been taken back so far.
    then: FileContent,
    /// Its mode then, if one of those changes set it.
    then_mode: Option<u32>,
    /// What was appended to it, if it is too large to load.
    appended: Vec<u8>,
    /// It was moved by its own name, and not only with its folder.
    was_moved: bool,
    /// Somebody else changed the same lines, and their work could not be kept apart.
    is_mixed: bool,
}

/// The workspace, being wound back.
struct Rewind<'a> {
    workspace: &'a Workspace,
    /// By the path that each had at the time that has been reached.
    files: BTreeMap<PathBuf, TrackedFile>,
    /// Files that came into being at a path from which another had moved away.
    displaced: Vec<(PathBuf, TrackedFile)>,
    /// The moves that have been taken back, newest first.
    moves: Vec<MoveStep>,
    /// The folders that were made or moved.
    folders: Vec<FileChange>,
    secrets: Vec<RawBytes>,
}

impl Rewind<'_> {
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
        self.moves.push(step.clone());
    }

    fn remove_under(&mut self, top: &Path) -> Vec<(PathBuf, TrackedFile)> {
        let from_top = self.files.range(top.to_owned()..).map(|(path, _)| path);
        let paths: Vec<PathBuf> = from_top
            .take_while(|path| path.starts_with(top))
            .cloned()
            .collect();
        paths
            .iter()
            .filter_map(|path| self.files.remove_entry(path))
            .collect()
    }

    /// Where the later moves have taken what was at `path`; `None` if one has put something else there.
    fn place_now(&self, path: &Path) -> Option<Place> {
        let mut path = path.to_owned();
        for step in self.moves.iter().rev() {
            if path.starts_with(step.path.as_path()) {
                path = rebased(&path, step.path.as_path(), step.to.as_path());
            } else if path.starts_with(step.to.as_path()) {
                return None;
            }
        }
        self.workspace.place_at(&path)
    }

    /// The file that was at `place` at the time that has been reached.
    fn track(&mut self, place: &Place) -> &mut TrackedFile {
        let now = self.place_now(place.path());
        self.files
            .entry(place.path().to_owned())
            .or_insert_with(|| {
                let entry = now.as_ref().and_then(live_entry);
                let place = now.unwrap_or_else(|| place.clone());
                let source = ByteSource::Workspace(place.clone());
                let live = entry
                    .as_ref()
                    .map_or(FileContent::Absent, |entry| FileContent::of(entry, &source));
                TrackedFile {
                    place,
                    then: live.clone(),
                    live,
                    live_mode: entry.map(|entry| entry.mode),
                    then_mode: None,
                    appended: Vec::new(),
                    was_moved: false,
                    is_mixed: false,
                }
            })
    }

    fn finish(self, notices: &mut Vec<String>) -> Vec<FileChange> {
        let mut changes = self.folders;
        changes.retain(|change| change.from.as_ref() != Some(&change.place));
        let mut mixed = Vec::new();
        for (path, file) in self.files.into_iter().chain(self.displaced) {
            let is_mixed = file.is_mixed;
            if let Some(place_then) = self.workspace.place_at(&path)
                && !self.workspace.hides(&path, false)
                && !self.workspace.hides(file.place.path(), false)
                && let Some(change) = file.into_change(place_then)
            {
                if is_mixed {
                    mixed.push(change.place.clone());
                }
                changes.push(change);
            }
        }
        if !mixed.is_empty() {
            let names = some_names(mixed.iter(), mixed.len());
            notices.push(format!(
                "the diff of {names} includes changes by others, which overlap yours"
            ));
        }
        FileChange::put_in_order(&mut changes, &self.secrets);
        changes
    }
}

impl TrackedFile {
    /// Takes back a change from `before` to `after`.
    fn unwrite(&mut self, before: FileContent, after: &FileContent) {
        let was_removed_since =
            matches!(self.then, FileContent::Absent) && !matches!(after, FileContent::Absent);
        if was_removed_since || self.then.is_same(&before) {
            return;
        }
        if self.then.is_same(after) {
            self.then = before;
        } else if let Some(merged) = self.merged(&before, after) {
            self.then = FileContent::in_memory(merged);
        } else {
            self.is_mixed = self.appended.is_empty();
            self.then = before;
        }
    }

    fn merged(&self, before: &FileContent, after: &FileContent) -> Option<Vec<u8>> {
        let bytes = |content: &FileContent| match content {
            FileContent::File { .. } => content.bytes(LARGEST_MERGED),
            _ => None,
        };
        merge(
            self.place.path(),
            &bytes(after)?,
            &bytes(&self.then)?,
            &bytes(before)?,
        )
    }

    /// Takes back the appending of `text` at `offset`.
    fn unappend(&mut self, text: &[u8], offset: usize) {
        let Some(mut bytes) = self.then.bytes(LARGEST_MERGED) else {
            self.appended = [text, &self.appended].concat();
            return;
        };
        let start = if bytes
            .get(offset..)
            .is_some_and(|rest| rest.starts_with(text))
        {
            Some(offset)
        } else {
            bytes.rfind(text)
        };
        if let Some(start) = start {
            bytes.drain(start..start + text.len());
            self.then = FileContent::in_memory(bytes);
        }
    }

    /// `None` if the file is as it was.
    fn into_change(self, place_then: Place) -> Option<FileChange> {
        let mut change = FileChange::new(self.place, Action::Update);
        if self.then_mode.is_some() && self.then_mode != self.live_mode {
            change.mode = self.live_mode;
        }
        change.shares_secret = is_secret(place_then.path());
        let has_moved = self.was_moved && place_then != change.place;
        match (&self.then, &self.live) {
            (FileContent::Absent, FileContent::Absent) => return None,
            (FileContent::Absent, _) => change.action = Action::Create,
            (_, FileContent::Absent) => {
                change.action = Action::Delete;
                change.place = place_then;
            }
            _ if has_moved => {
                change.action = Action::Move;
                change.from = Some(place_then);
            }
            _ => {}
        }
        change.tag = self.live.tag();
        if !self.appended.is_empty() && self.then.is_same(&self.live) {
            change.old = FileContent::Absent;
            change.new = FileContent::in_memory(self.appended);
            change.is_end_only = true;
            return Some(change);
        }
        if self.then.is_same(&self.live) && !has_moved && change.mode.is_none() {
            return None;
        }
        change.old = self.then;
        change.new = self.live;
        Some(change)
    }
}

/// The file or link at `place`.
fn live_entry(place: &Place) -> Option<SnapshotEntry> {
    if place.stat().ok()??.kind == Kind::Dir {
        return None;
    }
    Snapshot::take(place, Detail::Content).ok()?.entries.pop()
}

/// `path`, which is at or below `old_top`, at the same position under `new_top`.
fn rebased(path: &Path, old_top: &Path, new_top: &Path) -> PathBuf {
    let below = path.strip_prefix(old_top).unwrap_or(path);
    new_top.components().chain(below.components()).collect()
}
