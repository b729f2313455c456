//! One folder of a walk: its entries in order, and the rules in force in it.

use std::ffi::OsStr;
use std::io;
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::sync::{Arc, OnceLock};

use super::excerpt::Excerpt;
use super::filter::EntryPaths;
use super::route::WalkRoute;
use crate::search::ignore::{IgnoreState, Ignores, Repositories, RuleFiles};
use crate::search::stamp::is_local;
use crate::workspace::git::GitDirs;
use crate::workspace::{Dir, Kind, Place};

/// Deeper folders are opened again for each use, which bounds the handles that a walk holds.
const DEEPEST_KEPT_OPEN: usize = 32;

/// The number by which a [`WalkFilter`](super::WalkFilter) knows a folder.
pub type FolderKey = u32;

/// What a [`WalkFilter`](super::WalkFilter) says about an entry that it keeps.
#[derive(Debug)]
pub enum Hint {
    None,
    /// It can list this folder too.
    Folder(FolderKey),
    /// Only these parts of the file can matter.
    Excerpt(Box<Excerpt>),
}

/// The names and kinds of a folder's entries, packed tightly.
#[derive(Debug)]
pub struct EntryList {
    names: Vec<u8>,
    entries: Vec<PackedEntry>,
    rule_files: RuleFiles,
}

/// One entry of an [`EntryList`].
#[derive(Debug)]
struct PackedEntry {
    /// The name's first bytes, which settle most comparisons.
    lead: u64,
    start: u32,
    len: u16,
    kind: Kind,
}

impl PackedEntry {
    fn name(&self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.len)
    }
}

impl EntryList {
    pub fn new() -> Self {
        Self {
            names: Vec::with_capacity(512),
            entries: Vec::with_capacity(32),
            rule_files: RuleFiles::default(),
        }
    }

    /// Adds an entry, in any order.
    pub fn add(&mut self, name: &[u8], kind: Kind) {
        self.rule_files.add(name);
        let lead = std::array::from_fn(|index| name.get(index).copied().unwrap_or(0));
        self.entries.push(PackedEntry {
            lead: u64::from_be_bytes(lead),
            start: self.names.len() as u32,
            len: name.len() as u16,
            kind,
        });
        self.names.extend_from_slice(name);
    }

    fn sort(&mut self) {
        let name = |entry: &PackedEntry| &self.names[entry.name()];
        self.entries
            .sort_unstable_by(|a, b| a.lead.cmp(&b.lead).then_with(|| name(a).cmp(name(b))));
    }
}

/// A folder that is open, and whose entries are not yet known.
pub struct UnlistedFolder<'a> {
    pub dir: Dir,
    route: WalkRoute,
    /// The rules of the folders above it; `None` where nothing is ignored.
    ignores: Option<Ignores>,
    repositories: &'a Repositories<'a>,
}

impl<'a> UnlistedFolder<'a> {
    /// Opens `place` as the start with the index `start`.
    pub fn start(
        place: &Place,
        start: usize,
        ignores: Option<Ignores>,
        repositories: &'a Repositories<'a>,
    ) -> io::Result<Self> {
        Ok(Self {
            dir: place.root().dir().open_dir_below(place.relative())?,
            route: WalkRoute::to_start(place, start),
            ignores,
            repositories,
        })
    }

    /// Reads the entries from the disk.
    pub fn list(self) -> io::Result<WalkedFolder> {
        let mut list = EntryList::new();
        self.dir
            .scan(|name, kind| list.add(name.to_bytes(), kind))?;
        Ok(self.with_entries(list))
    }

    /// Takes the entries from a caller that knows them.
    pub fn with_entries(self, mut list: EntryList) -> WalkedFolder {
        let Self {
            dir,
            route,
            mut ignores,
            repositories,
        } = self;
        list.sort();
        if let Some(ignores) = &mut ignores {
            let base = route.walked.len();
            ignores.enter(
                &dir,
                route.place.path(),
                base,
                list.rule_files,
                repositories,
            );
            if route.depth == 0 && !route.place.is_root() {
                ignores.lift_if_total(&route.walked);
            }
        }
        let dir = if route.depth <= DEEPEST_KEPT_OPEN {
            Some(Arc::new(dir))
        } else {
            None
        };
        WalkedFolder {
            route,
            ignores,
            dir,
            list,
            hints: Vec::new(),
            is_local: OnceLock::new(),
        }
    }
}

/// A folder with its entries, in order of name.
#[derive(Debug)]
pub struct WalkedFolder {
    pub route: WalkRoute,
    /// `None` where nothing is ignored.
    pub ignores: Option<Ignores>,
    dir: Option<Arc<Dir>>,
    list: EntryList,
    /// One for each entry, if a filter has narrowed the folder.
    hints: Vec<Hint>,
    is_local: OnceLock<bool>,
}

impl WalkedFolder {
    pub fn len(&self) -> usize {
        self.list.entries.len()
    }

    /// The name and kind of the entry at `index`.
    pub fn entry(&self, index: usize) -> (&[u8], Kind) {
        let entry = &self.list.entries[index];
        (&self.list.names[entry.name()], entry.kind)
    }

    pub(super) fn hint(&self, index: usize) -> &Hint {
        self.hints.get(index).unwrap_or(&Hint::None)
    }

    /// Takes a verdict for each entry, and keeps only the entries that have a hint.
    pub fn keep(&mut self, hints: Vec<Option<Hint>>) {
        let mut is_kept = hints.iter().map(Option::is_some);
        self.list.entries.retain(|_| is_kept.next() == Some(true));
        self.hints = hints.into_iter().flatten().collect();
    }

    /// A handle on the folder.
    pub fn dir(&self) -> io::Result<Arc<Dir>> {
        if let Some(dir) = &self.dir {
            return Ok(dir.clone());
        }
        let place = &self.route.place;
        let dir = place.root().dir().open_dir_below(place.relative())?;
        Ok(Arc::new(dir))
    }

    /// Whether the folder, which is open as `dir`, is on a disk or in memory rather than served by a program.
    pub(super) fn is_local(&self, dir: &Dir) -> bool {
        *self.is_local.get_or_init(|| is_local(dir))
    }

    /// Whether the entry with `paths` is ignored.
    pub fn judge(&self, paths: EntryPaths, is_dir: bool) -> IgnoreState {
        match &self.ignores {
            Some(ignores) => {
                ignores.judge(self.route.place.path(), paths.walked, paths.name, is_dir)
            }
            None => IgnoreState::Kept,
        }
    }

    /// Whether the folder is a linked worktree of git that the call did not name.
    pub fn is_other_worktree(&self) -> bool {
        self.list.rule_files.git
            && self.route.depth > 0
            && GitDirs::of(self.route.place.path()).is_linked_worktree()
    }

    /// Opens the folder `name` in this one, which is open as `dir`. `state` is the verdict on it.
    pub fn open_child<'a>(
        &self,
        dir: &Dir,
        name: &[u8],
        state: IgnoreState,
        repositories: &'a Repositories<'a>,
    ) -> io::Result<UnlistedFolder<'a>> {
        let place = self.route.place.join(OsStr::from_bytes(name));
        Ok(UnlistedFolder {
            dir: dir.open_dir(name)?,
            route: self.route.to_child(name, place),
            ignores: self.ignores.as_ref().map(|outer| outer.for_child(state)),
            repositories,
        })
    }

    /// Opens the folder `target`, to which the link `name` in this one leads.
    pub(super) fn open_through_link<'a>(
        &self,
        name: &[u8],
        target: &Place,
        repositories: &'a Repositories<'a>,
    ) -> io::Result<UnlistedFolder<'a>> {
        Ok(UnlistedFolder {
            dir: target.root().dir().open_dir_below(target.relative())?,
            route: self.route.through_link(name, target.clone()),
            ignores: self.ignores.clone(),
            repositories,
        })
    }
}
