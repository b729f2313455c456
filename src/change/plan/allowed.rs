//! Whether a plan may be carried out: the policy, the tags, and the room in the journal.

use std::fmt::Display;
use std::path::Path;

use super::overlay::Plan;
use crate::change::journal::CAPACITY;
use crate::change::snapshot::{Snapshot, SnapshotEntry};
use crate::content::summary::LARGEST_TAGGED;
use crate::error::{Code, Error, Result};
use crate::phrase::flag;
use crate::workspace::{CONFIG_NAME, Place};
use crate::{phrase, units};

impl Plan<'_> {
    /// The checks that hold for every change, whichever way it was planned.
    pub(in crate::change) fn check_allowed(&self) -> Result<()> {
        for planned in self.moves.values() {
            self.workspace.check_changeable(&planned.from)?;
            self.workspace.check_changeable(&planned.to)?;
        }
        for folder in self.new_folders.values().chain(self.old_folders.values()) {
            self.workspace.check_changeable(&folder.place)?;
        }
        for tail in self.tails.values() {
            self.workspace.check_changeable(&tail.place)?;
        }
        let mut size_kept: u64 = 0;
        for slot in self.slots.values() {
            self.workspace.check_changeable(&slot.place)?;
            self.check_may_leave(&slot.place, &slot.before)?;
            self.check_visible(&slot.place, &slot.after)?;
            if !slot.permanent {
                size_kept = size_kept.saturating_add(slot.before.size());
            }
        }
        if size_kept > CAPACITY {
            return Err(too_large_to_keep("what this change replaces", size_kept));
        }
        let required = self.workspace.policy().require_read() && !self.is_verified;
        self.tags
            .check_all_covered(&self.existing_files(required), required)
    }

    /// The existing files that will change. Unless `all`, only those small enough to have a tag.
    fn existing_files(&self, all: bool) -> Vec<Place> {
        let counts = |size: u64| all || size <= LARGEST_TAGGED;
        let mut files = Vec::new();
        for slot in self.slots.values() {
            for entry in &slot.before.entries {
                if entry.digest().is_some_and(|digest| counts(digest.size)) {
                    files.push(entry.place(&slot.place));
                }
            }
        }
        for tail in self.tails.values() {
            if counts(tail.seen.size) {
                files.push(tail.place.clone());
            }
        }
        for planned in self.moves.values() {
            if planned.step.digest.is_some() {
                files.push(planned.from.clone());
            }
        }
        files
    }

    pub(super) fn holds_a_root(&self, place: &Place) -> bool {
        let mut roots = self.workspace.roots();
        roots.any(|root| root.path().starts_with(place.path()))
    }

    /// Fails if the policy hides any entry of `snapshot` at `top`. Which one is itself not to be told.
    pub(super) fn check_visible(&self, top: &Place, snapshot: &Snapshot) -> Result<()> {
        let is_hidden = |entry: &SnapshotEntry| {
            self.workspace
                .hides(entry.place(top).path(), entry.is_folder())
        };
        if self.workspace.may_hide_below(top.path()) && snapshot.entries.iter().any(is_hidden) {
            let message = format!("{top} is or would hold a path that the configuration denies");
            return Err(Code::Denied.error(message));
        }
        Ok(())
    }

    /// Fails unless all of `listing` may be taken away from `top`.
    pub(super) fn check_may_leave(&self, top: &Place, listing: &Snapshot) -> Result<()> {
        if self.holds_a_root(top) {
            let message =
                format!("{top} is or holds a root of the workspace, which stays where it is");
            return Err(Code::Denied.error(message));
        }
        // A repository goes whole, with its configuration. Any other configuration stays.
        let repositories: Vec<&Path> = paths_named(listing, ".git")
            .filter_map(Path::parent)
            .collect();
        for path in paths_named(listing, CONFIG_NAME) {
            if !repositories.iter().any(|top| path.starts_with(top)) {
                self.workspace.check_changeable(&top.join(path))?;
            }
        }
        self.check_visible(top, listing)
    }
}

fn paths_named<'a>(listing: &'a Snapshot, name: &'a str) -> impl Iterator<Item = &'a Path> {
    let paths = listing.entries.iter().map(|entry| entry.path.as_path());
    paths.filter(move |path| {
        path.file_name()
            .is_some_and(|own| own.eq_ignore_ascii_case(name))
    })
}

pub(super) fn too_large_to_keep(what: impl Display, size: u64) -> Error {
    let size = units::size(size);
    let capacity = units::size(CAPACITY);
    Code::TooLarge
        .error(format!(
            "{what} takes {size}, more than the {capacity} that the journal can keep for undo"
        ))
        .hint(phrase![flag("permanent"), " goes ahead without undo"])
}
