//! A plan, file by file, for the checks on its text and for its report.

use std::collections::HashSet;

use super::overlay::Plan;
use super::slot::{ContentOrigin, PlannedTail, Slot, key};
use crate::change::file_change::{Action, FileChange};
use crate::change::file_content::FileContent;
use crate::change::journal::ByteSource;
use crate::workspace::is_secret;

/// A file up to this size is loaded when it is appended to, for the diff's context and the syntax check.
const LARGEST_LOADED_FOR_APPEND: u64 = 1 << 20;

impl Plan<'_> {
    /// What the plan does to each file, in order of path.
    pub(in crate::change) fn file_changes(&self) -> Vec<FileChange> {
        let origins = self
            .slots
            .values()
            .filter_map(|slot| slot.moved_from.as_ref());
        let moved: HashSet<_> = origins.map(key).collect();
        let mut changes = Vec::new();
        for slot in self.slots.values() {
            let has_moved_away = slot.after.is_absent() && moved.contains(key(&slot.place));
            if !has_moved_away {
                changes.extend(self.changes_in(slot));
            }
        }
        for planned in self.moves.values() {
            changes.push(FileChange::moved(&planned.from, &planned.to, &planned.step));
        }
        for (folders, action) in [
            (&self.new_folders, Action::Create),
            (&self.old_folders, Action::Delete),
        ] {
            for folder in folders.values().filter(|folder| folder.step.asked) {
                changes.push(FileChange::folder(folder.place.clone(), action));
            }
        }
        changes.extend(self.tails.values().map(tail_change));
        FileChange::put_in_order(&mut changes, &self.header.secrets);
        changes
    }

    fn changes_in(&self, slot: &Slot) -> Vec<FileChange> {
        let origin = slot
            .moved_from
            .as_ref()
            .and_then(|from| self.slots.get(key(from)));
        let old = origin.unwrap_or(slot);
        let old_source = if old.permanent {
            ByteSource::None
        } else {
            ByteSource::Workspace(old.place.clone())
        };
        let mut changes = if slot.moved_from.is_some() {
            let before = old.before.top().map(|entry| (entry, &old_source));
            let after = slot.after.top().map(|entry| (entry, &slot.source));
            let mut change = FileChange::of_entries(slot.place.clone(), before, after);
            change.action = Action::Move;
            change.from.clone_from(&slot.moved_from);
            vec![change]
        } else {
            FileChange::of_snapshots(
                &slot.place,
                (&slot.before, &old_source),
                (&slot.after, &slot.source),
            )
        };
        for change in &mut changes {
            change.is_authored = slot.origin == ContentOrigin::Authored;
            change.is_copy = slot.origin == ContentOrigin::Copied;
            change.known_diff.clone_from(&slot.diff);
            change.is_syntax_checked = slot.is_syntax_checked;
            if let FileContent::File {
                source: ByteSource::Workspace(source),
                ..
            } = &change.new
            {
                change.shares_secret = is_secret(source.path());
            }
        }
        changes
    }
}

fn tail_change(tail: &PlannedTail) -> FileChange {
    let place = &tail.place;
    let mut change = FileChange::of_tail(place.clone(), &tail.step, &tail.source, tail.is_append);
    change.tag = tail.tag;
    change.is_authored = tail.origin == ContentOrigin::Authored;
    if let Ok((old, _)) = place.read(LARGEST_LOADED_FOR_APPEND)
        && let Ok(text) = tail.source.read(tail.step.text, place)
        && let Some(before_text) = old.get(..tail.step.offset as usize)
    {
        let mut new = before_text.to_vec();
        if tail.is_append {
            new.extend(text);
        }
        change.old = FileContent::in_memory(old);
        change.new = FileContent::in_memory(new);
        change.is_end_only = false;
    }
    change
}
