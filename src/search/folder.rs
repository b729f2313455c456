//! One folder of a walk: its entries in order, and the rules in force in it.

use std::io;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::ignores::{Ignores, Present, slashed};
use super::index::{Hint, is_local};
use crate::workspace::{Dir, Kind, Place};

/// Deeper folders are opened again for each use, which bounds the handles that a walk holds.
const DEEPEST_KEPT_OPEN: usize = 32;

/// How the walk got to a folder.
#[derive(Debug)]
pub struct Route {
    pub place: Place,
    /// The absolute path as walked, through any links, with a final slash. Ignore rules match it.
    pub walked: Vec<u8>,
    /// What the printed paths of the entries start with, and how much of that is the start's.
    pub shown: Vec<u8>,
    pub start_len: usize,
    pub start: usize,
    pub depth: usize,
    /// The real folders in which a link was followed to get here.
    pub left_by_link: Vec<PathBuf>,
}

impl Route {
    pub fn to_start(place: &Place, start: usize) -> Self {
        let (walked, shown) = (slashed(place.path()), slashed(place.shown()));
        Self {
            place: place.clone(),
            walked,
            start_len: shown.len(),
            shown,
            start,
            depth: 0,
            left_by_link: Vec::new(),
        }
    }

    /// The route on to the entry `name`, which is the folder `place`.
    pub fn to_child(&self, name: &[u8], place: Place, by_link: bool) -> Self {
        let mut left_by_link = self.left_by_link.clone();
        left_by_link.extend(by_link.then(|| self.place.path().to_owned()));
        let [walked, shown] = [&self.walked, &self.shown].map(|path| [path, name, b"/"].concat());
        Self {
            place,
            walked,
            shown,
            depth: self.depth + 1,
            left_by_link,
            ..*self
        }
    }

    /// Whether entering `target` from here would come back here.
    pub fn loops_through(&self, target: &Place) -> bool {
        let mut passed = self
            .left_by_link
            .iter()
            .map(PathBuf::as_path)
            .chain([self.place.path()]);
        passed.any(|folder| folder.starts_with(target.path()))
    }
}

#[derive(Debug)]
pub struct Folder {
    pub route: Route,
    /// `None` where nothing is ignored.
    pub ignores: Option<Ignores>,
    dir: Option<Arc<Dir>>,
    names: Vec<u8>,
    entries: Vec<Listed>,
    /// From the index, one for each entry; or else none.
    hints: Vec<Hint>,
    is_local: OnceLock<bool>,
}

/// A folder's entries, in any order.
pub struct Listing {
    names: Vec<u8>,
    entries: Vec<Listed>,
    present: Present,
}

impl Listing {
    pub fn new() -> Self {
        Self {
            names: Vec::with_capacity(512),
            entries: Vec::with_capacity(32),
            present: Present::default(),
        }
    }

    pub fn add(&mut self, name: &[u8], kind: Kind) {
        self.present.notice(name);
        let lead = u64::from_be_bytes(std::array::from_fn(|index| {
            name.get(index).copied().unwrap_or(0)
        }));
        self.entries.push(Listed {
            lead,
            start: self.names.len() as u32,
            len: name.len() as u16,
            kind,
        });
        self.names.extend_from_slice(name);
    }
}

#[derive(Debug)]
struct Listed {
    /// The name's first bytes, which settle most comparisons.
    lead: u64,
    start: u32,
    len: u16,
    kind: Kind,
}

impl Listed {
    fn name(&self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.len)
    }
}

impl Folder {
    /// Lists `dir`. `outer` holds the rules of the folders above it.
    pub fn list(dir: Dir, route: Route, outer: Option<&Ignores>) -> io::Result<Self> {
        let mut listing = Listing::new();
        dir.scan(|name, kind| listing.add(name.to_bytes(), kind))?;
        Ok(Self::new(dir, route, outer, listing))
    }

    pub fn new(dir: Dir, route: Route, outer: Option<&Ignores>, listing: Listing) -> Self {
        let Listing {
            names,
            mut entries,
            present,
        } = listing;
        entries.sort_unstable_by(|a, b| {
            a.lead
                .cmp(&b.lead)
                .then_with(|| names[a.name()].cmp(&names[b.name()]))
        });
        let ignores = outer
            .map(|outer| outer.entering(&dir, route.place.path(), route.walked.len(), present));
        let dir = (route.depth <= DEEPEST_KEPT_OPEN).then(|| Arc::new(dir));
        Self {
            dir,
            route,
            ignores,
            names,
            entries,
            hints: Vec::new(),
            is_local: OnceLock::new(),
        }
    }

    /// Keeps only the entries that have a hint.
    pub fn keep(&mut self, hints: Vec<Option<Hint>>) {
        let mut kept = hints.iter().map(Option::is_some);
        self.entries.retain(|_| kept.next() == Some(true));
        self.hints = hints.into_iter().flatten().collect();
    }

    /// Whether the folder, which is open as `dir`, is on a disk or in memory rather than served by a program.
    pub fn is_local(&self, dir: &Dir) -> bool {
        *self.is_local.get_or_init(|| is_local(dir))
    }

    pub fn hint(&self, index: usize) -> &Hint {
        self.hints.get(index).unwrap_or(&Hint::None)
    }

    pub fn ignores_entry(&self, name: &[u8], kind: Kind) -> bool {
        let excludes = |ignores: &Ignores| {
            ignores.excludes(
                &[&self.route.walked, name].concat(),
                name,
                kind == Kind::Dir,
            )
        };
        self.ignores.as_ref().is_some_and(excludes)
    }

    pub fn dir(&self) -> io::Result<Arc<Dir>> {
        let place = &self.route.place;
        self.dir.clone().map_or_else(
            || {
                place
                    .root()
                    .dir()
                    .open_dir_below(place.relative())
                    .map(Arc::new)
            },
            Ok,
        )
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn entry(&self, index: usize) -> (&[u8], Kind) {
        let entry = &self.entries[index];
        (&self.names[entry.name()], entry.kind)
    }
}
