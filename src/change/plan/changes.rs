//! A plan, file by file.

use std::collections::BTreeSet;

use super::{Plan, Slot, key};
use crate::change::commit::{Entry, Node, Snapshot, Source, Step};
use crate::change::file_change::{Action, Content, FileChange};
use crate::workspace::{Kind, is_secret};

impl Plan<'_> {
    /// What the plan does to each file, in order of path.
    pub(in crate::change) fn file_changes(&self) -> Vec<FileChange> {
        let moved: BTreeSet<_> = self
            .slots
            .values()
            .filter_map(|slot| Some(slot.moved_from.as_ref()?.path()))
            .collect();
        let mut changes = Vec::new();
        for slot in self.slots.values() {
            if slot.after.is_absent() && moved.contains(slot.place.path()) {
                continue;
            }
            let origin = slot
                .moved_from
                .as_ref()
                .and_then(|from| self.slots.get(key(from)))
                .unwrap_or(slot);
            if slot.moved_from.is_some() || !slot.before.is_folder() && !slot.after.is_folder() {
                changes.push(self.file_change(
                    origin,
                    origin.before.0.first(),
                    slot,
                    slot.after.0.first(),
                ));
                continue;
            }
            for entry in leaves(&slot.before) {
                changes.push(self.file_change(slot, Some(entry), slot, None));
            }
            for entry in leaves(&slot.after) {
                changes.push(self.file_change(slot, None, slot, Some(entry)));
            }
        }
        for task in self.others.values() {
            let place = task.place.clone();
            changes.push(match &task.step {
                Step::Move { to, digest, .. } => FileChange {
                    from: Some(place),
                    tag: digest.map(|digest| digest.tag()),
                    is_folder: task.seen.is_some_and(|meta| meta.kind == Kind::Dir),
                    ..FileChange::new(
                        self.arrivals[to.as_path().as_os_str()].clone(),
                        Action::Move,
                    )
                },
                Step::MakeFolder { asked: true, .. } => FileChange {
                    is_folder: true,
                    ..FileChange::new(place, Action::Create)
                },
                Step::RemoveFolder { asked: true, .. } => FileChange {
                    is_folder: true,
                    ..FileChange::new(place, Action::Delete)
                },
                _ => continue,
            });
        }
        changes.sort_by(|a, b| a.place.path().cmp(b.place.path()));
        changes
    }

    fn file_change(
        &self,
        origin: &Slot,
        before: Option<&Entry>,
        slot: &Slot,
        after: Option<&Entry>,
    ) -> FileChange {
        let entry = after.or(before);
        let place = entry.map_or_else(|| slot.place.clone(), |entry| entry.place(&slot.place));
        let action = match (before, after) {
            (_, None) => Action::Delete,
            _ if slot.moved_from.is_some() => Action::Move,
            (None, _) => Action::Create,
            _ => Action::Update,
        };
        let old = match before {
            None => Content::Absent,
            Some(_) if origin.permanent => Content::Unread,
            Some(entry) => Content::of(entry, &Source::Place(origin.place.clone())),
        };
        let copies_secret = match (&slot.source, after) {
            (Source::Place(top), Some(entry)) => is_secret(entry.place(top).path()),
            _ => false,
        };
        let is_listed_secret = self
            .header
            .secrets
            .iter()
            .any(|path| path.as_path() == place.path());
        let mode = match (before, after) {
            (Some(before), Some(after)) if before.mode != after.mode => Some(after.mode),
            _ => None,
        };
        FileChange {
            action,
            from: slot.moved_from.clone(),
            is_folder: entry.is_some_and(|entry| entry.node == Node::Folder),
            tag: after.and_then(Entry::digest).map(|digest| digest.tag()),
            mode,
            is_authored: after.is_some() && matches!(slot.source, Source::Bytes(_)),
            is_copy: action != Action::Move
                && matches!(&slot.source, Source::Place(from) if *from != slot.place),
            shares_secret: copies_secret || is_listed_secret,
            old,
            new: after.map_or(Content::Absent, |entry| Content::of(entry, &slot.source)),
            known_diff: slot.diff.clone(),
            place,
        }
    }
}

/// The entries that hold no others.
fn leaves(snapshot: &Snapshot) -> Vec<&Entry> {
    let mut leaves = Vec::new();
    for (index, entry) in snapshot.0.iter().enumerate() {
        let next = snapshot.0.get(index + 1);
        if next.is_none_or(|next| !next.path.as_path().starts_with(entry.path.as_path())) {
            leaves.push(entry);
        }
    }
    leaves
}
