//! What a change does to one file. This is all that the checks on text and the report see of a plan.

use serde::Serialize;

use super::file_content::FileContent;
use super::journal::{ByteSource, MoveStep, TailStep};
use super::snapshot::{FileDigest, RawBytes, Snapshot, SnapshotEntry};
use super::text::{Diff, DiffForm};
use crate::content::text::Tag;
use crate::workspace::Place;

/// Whole files are compared up to this size. Edits need no comparing, and have no such limit.
pub(super) const LARGEST_COMPARED: u64 = 32 << 20;

/// What happens to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Create,
    Update,
    Delete,
    Move,
}

/// One file, link or empty folder that changes, or one folder that moves whole.
#[derive(Debug)]
pub struct FileChange {
    pub place: Place,
    pub action: Action,
    /// Where a moved file was.
    pub from: Option<Place>,
    pub is_folder: bool,
    /// The tag that the file will have.
    pub tag: Option<Tag>,
    /// The new mode, if it changes.
    pub mode: Option<u32>,
    /// The new content holds text that the caller gave, unlike that of a copy, a move or an undo.
    pub is_authored: bool,
    /// The new content is that of another file in the workspace.
    pub is_copy: bool,
    /// The content passes, or once passed, between this file and one that holds secrets.
    pub shares_secret: bool,
    /// One side is absent, and the other only the text that is added to the end of a file or taken off it.
    pub is_end_only: bool,
    /// The new content is known to have no new syntax error.
    pub is_syntax_checked: bool,
    pub old: FileContent,
    pub new: FileContent,
    /// The diff as the edits tell it, which spares comparing the two contents.
    pub(super) known_diff: Option<Diff>,
}

impl FileChange {
    /// A change that involves no content.
    pub(super) fn new(place: Place, action: Action) -> Self {
        Self {
            place,
            action,
            from: None,
            is_folder: false,
            tag: None,
            mode: None,
            is_authored: false,
            is_copy: false,
            shares_secret: false,
            is_end_only: false,
            is_syntax_checked: false,
            old: FileContent::Unread,
            new: FileContent::Unread,
            known_diff: None,
        }
    }

    /// An empty folder, or one that moves whole.
    pub(super) fn folder(place: Place, action: Action) -> Self {
        Self {
            is_folder: true,
            ..Self::new(place, action)
        }
    }

    /// A file or folder that is renamed, and not read.
    pub(super) fn moved(from: &Place, to: &Place, step: &MoveStep) -> Self {
        Self {
            from: Some(from.clone()),
            is_folder: step.is_folder,
            tag: step.digest.map(FileDigest::tag),
            ..Self::new(to.clone(), Action::Move)
        }
    }

    /// An append, or else a truncation, whose text is in `source`.
    pub(super) fn of_tail(
        place: Place,
        tail: &TailStep,
        source: &ByteSource,
        is_append: bool,
    ) -> Self {
        let mut change = Self::new(place, Action::Update);
        change.is_end_only = true;
        change.old = FileContent::Absent;
        change.new = FileContent::File {
            digest: tail.text,
            source: source.clone(),
        };
        if !is_append {
            std::mem::swap(&mut change.old, &mut change.new);
        }
        change
    }

    /// From one entry to another, each with the source of its snapshot.
    pub(super) fn of_entries(
        place: Place,
        before: Option<(&SnapshotEntry, &ByteSource)>,
        after: Option<(&SnapshotEntry, &ByteSource)>,
    ) -> Self {
        let action = match (before, after) {
            (_, None) => Action::Delete,
            (None, _) => Action::Create,
            _ => Action::Update,
        };
        let mut change = Self::new(place, action);
        change.is_folder = after.or(before).is_some_and(|(entry, _)| entry.is_folder());
        change.old = before.map_or(FileContent::Absent, |(entry, source)| {
            FileContent::of(entry, source)
        });
        change.new = FileContent::Absent;
        if let Some((entry, source)) = after {
            change.new = FileContent::of(entry, source);
            change.tag = entry.digest().map(FileDigest::tag);
            if before.is_some_and(|(before, _)| before.mode != entry.mode) {
                change.mode = Some(entry.mode);
            }
        }
        change
    }

    /// From one snapshot at `top` to another. Folders give their files, links and empty folders.
    pub(super) fn of_snapshots(
        top: &Place,
        (before, old_source): (&Snapshot, &ByteSource),
        (after, new_source): (&Snapshot, &ByteSource),
    ) -> Vec<Self> {
        if !before.is_folder() && !after.is_folder() {
            let before = before.top().map(|entry| (entry, old_source));
            let after = after.top().map(|entry| (entry, new_source));
            return vec![Self::of_entries(top.clone(), before, after)];
        }
        let mut changes = Vec::new();
        for entry in before.leaves() {
            changes.push(Self::of_entries(
                entry.place(top),
                Some((entry, old_source)),
                None,
            ));
        }
        for entry in after.leaves() {
            changes.push(Self::of_entries(
                entry.place(top),
                None,
                Some((entry, new_source)),
            ));
        }
        changes
    }

    /// Sorts `changes` by path, and marks those at the paths that share `secrets`.
    pub(super) fn put_in_order(changes: &mut [Self], secrets: &[RawBytes]) {
        changes.sort_by(|a, b| a.place.path().cmp(b.place.path()));
        for change in changes {
            change.shares_secret |= secrets
                .iter()
                .any(|path| path.as_path() == change.place.path());
        }
    }

    /// Whether the new content came from editing the old as text.
    pub fn is_edit(&self) -> bool {
        self.known_diff.is_some()
    }

    /// Whether the file is created, copied or deleted, so that its diff is all of it.
    pub fn is_whole_file(&self) -> bool {
        self.is_copy || matches!(self.action, Action::Create | Action::Delete)
    }

    /// Whether the file's text is one that no change shows.
    pub fn holds_secrets(&self) -> bool {
        self.shares_secret
            || self.place.holds_secrets(&self.new.start())
            || self.place.holds_secrets(&self.old.start())
    }

    /// The diff, which is empty where there are no texts to compare. `form` is for one that is
    /// worked out now; that of an edit was made when the edit was planned.
    pub fn diff(&self, form: DiffForm) -> Diff {
        if let Some(diff) = &self.known_diff {
            return diff.clone();
        }
        if let Some(old) = self.old.text(&self.place, LARGEST_COMPARED)
            && let Some(new) = self.new.text(&self.place, LARGEST_COMPARED)
        {
            let mut diff = Diff::between(&old, &new, form);
            if self.is_end_only {
                diff.mark_as_end_of_file();
            }
            return diff;
        }
        Diff::default()
    }
}
