//! Which entries a walk takes, by its options and by the policy.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::filter::{EntryPaths, FilterRules};
use super::gaps::FilterOutcome;
use super::options::{Walk, WalkOptions};
use super::route::WalkRoute;
use super::start::WalkStart;
use crate::workspace::{Kind, Place, Workspace};

/// The rules that are the same in every folder of a walk. The ignore rules are each folder's own.
pub(super) struct EntrySelection<'a> {
    workspace: &'a Workspace,
    pub options: &'a WalkOptions,
    pub filter: FilterRules<'a>,
    /// Something below the starts may be denied, so the policy is asked about each entry.
    asks_policy: bool,
    admitted_file: Latch,
    rejected_entry: Latch,
}

impl<'a> EntrySelection<'a> {
    pub fn new(walk: Walk<'a>, starts: &[WalkStart]) -> Self {
        let may_hide = |start: &WalkStart| walk.workspace.may_hide_below(start.place.path());
        // No filter applies to a file that the call named.
        let names_file = starts.iter().any(|start| start.kind != Kind::Dir);
        Self {
            workspace: walk.workspace,
            options: walk.options,
            filter: walk.options.filter.rules(walk.workspace),
            asks_policy: walk.options.follow || starts.iter().any(may_hide),
            admitted_file: Latch(names_file.into()),
            rejected_entry: Latch::default(),
        }
    }

    /// Whether an entry below `folder` is passed over without a word. `path` leads from there to `name`.
    pub fn hides(&self, folder: &WalkRoute, path: &[u8], name: &[u8], kind: Kind) -> bool {
        if self.options.no_hidden && name.starts_with(b".") {
            return true;
        }
        if !self.asks_policy {
            return false;
        }
        let real = folder.place.path().join(OsStr::from_bytes(path));
        self.workspace.hides(&real, kind == Kind::Dir)
    }

    /// Whether the globs and types admit an entry. The answer counts towards the [`outcome`](Self::outcome).
    pub fn admits(&self, paths: EntryPaths, is_dir: bool) -> bool {
        let is_admitted = self.filter.admits(paths, is_dir);
        if !is_admitted {
            self.rejected_entry.set();
        } else if !is_dir {
            self.admitted_file.set();
        }
        is_admitted
    }

    pub fn outcome(&self) -> FilterOutcome {
        if self.admitted_file.is_set() {
            FilterOutcome::AdmittedSome
        } else if self.rejected_entry.is_set() {
            FilterOutcome::RejectedAll
        } else {
            FilterOutcome::MetNothing
        }
    }

    /// Where the link `name` in `folder` leads, unless that is outside the roots, nowhere or back.
    pub fn link_target(&self, folder: &WalkRoute, name: &[u8]) -> Option<(Place, Kind)> {
        let path = folder.place.path().join(OsStr::from_bytes(name));
        let (place, meta) = self.workspace.probe(path)?;
        if folder.loops_through(&place) {
            return None;
        }
        Some((place, meta.kind))
    }
}

/// A flag that many threads set, and none clears.
#[derive(Default)]
pub(super) struct Latch(AtomicBool);

impl Latch {
    pub fn set(&self) {
        // Writing each time would keep taking the flag from the other cores' caches.
        if !self.is_set() {
            self.0.store(true, Relaxed);
        }
    }

    pub fn is_set(&self) -> bool {
        self.0.load(Relaxed)
    }
}
