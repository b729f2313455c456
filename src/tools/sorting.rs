//! Listing by age or size, which holds no more entries than a page can show.

use std::cmp::Ordering;
use std::io;
use std::ops::Range;

use clap::{Args, ValueEnum};

use super::tool::RARE;
use crate::output::Page;
use crate::search::Entry;
use crate::workspace::Kind;

/// Entries are sorted and dropped no more often than after this many.
const SMALLEST_BATCH: usize = 256;

/// The flags that choose the order of a listing.
#[derive(Args, Clone, Copy, Debug, Default)]
pub struct Sorting {
    /// By path, newest first, or largest first
    #[arg(long, value_name = "BY", help_heading = RARE)]
    pub sort: Option<SortBy>,
    /// Turn the order round
    #[arg(long, help_heading = RARE)]
    pub reverse: bool,
}

/// What a listing is sorted by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum SortBy {
    #[value(alias = "name")]
    Path,
    #[value(aliases = ["mtime", "time", "newest"])]
    Modified,
    Size,
}

/// Where an entry belongs in a listing. The higher comes first, and paths settle a tie.
pub type SortKey = i64;

impl Sorting {
    /// Whether entries can be shown as the walk delivers them.
    pub fn is_walk_order(self) -> bool {
        matches!(self.sort, None | Some(SortBy::Path)) && !self.reverse
    }

    pub fn key_of(self, entry: &Entry) -> io::Result<SortKey> {
        let key = match self.sort {
            None | Some(SortBy::Path) => 0,
            Some(SortBy::Modified) => entry.stat()?.mtime_ns,
            Some(SortBy::Size) if entry.kind == Kind::Dir => 0,
            Some(SortBy::Size) => entry.stat()?.size.cast_signed(),
        };
        // Unlike negation, the complement cannot overflow.
        Ok(if self.reverse { !key } else { key })
    }
}

/// The entries with the highest keys, each a path and a `T`, packed tightly enough for a million.
pub struct TopK<T> {
    /// How many are wanted.
    most: usize,
    reverse: bool,
    /// How many were added, kept or not.
    total: usize,
    entries: Vec<KeyedEntry<T>>,
    /// The paths of `entries`, end to end.
    paths: Vec<u8>,
    /// No entry with a lower key can still be among the best.
    lowest: SortKey,
}

/// One entry of a [`TopK`].
struct KeyedEntry<T> {
    key: SortKey,
    path_start: usize,
    path_len: u32,
    value: T,
}

impl<T> KeyedEntry<T> {
    fn path(&self) -> Range<usize> {
        self.path_start..self.path_start + self.path_len as usize
    }
}

impl<T> TopK<T> {
    /// Keeps as many entries as it takes to fill `page`.
    pub fn new(sorting: Sorting, page: &Page) -> Self {
        Self {
            most: page.end(),
            reverse: sorting.reverse,
            total: 0,
            entries: Vec::new(),
            paths: Vec::new(),
            lowest: SortKey::MIN,
        }
    }

    pub fn add(&mut self, key: SortKey, path: &[u8], value: T) {
        self.total += 1;
        if key < self.lowest {
            return;
        }
        self.entries.push(KeyedEntry {
            key,
            path_start: self.paths.len(),
            path_len: path.len() as u32,
            value,
        });
        self.paths.extend_from_slice(path);
        if self.entries.len() / 2 > self.most.max(SMALLEST_BATCH) {
            self.keep_best();
            self.drop_unused_paths();
            self.lowest = self.entries.last().map_or(SortKey::MIN, |entry| entry.key);
        }
    }

    /// Has `offer` put each entry on the page in order, counts those that were dropped, and starts afresh.
    pub fn empty_onto(&mut self, page: &mut Page, mut offer: impl FnMut(&mut Page, &[u8], &T)) {
        self.keep_best();
        for entry in &self.entries {
            offer(page, &self.paths[entry.path()], &entry.value);
        }
        for _ in self.entries.len()..self.total {
            page.pass();
        }
        self.total = 0;
        self.entries.clear();
        self.paths.clear();
        self.lowest = SortKey::MIN;
    }

    /// Sorts the entries, and drops all but the best.
    fn keep_best(&mut self) {
        let by_path = |a: &KeyedEntry<T>, b: &KeyedEntry<T>| {
            let order = path_order(&self.paths[a.path()], &self.paths[b.path()]);
            if self.reverse { order.reverse() } else { order }
        };
        self.entries
            .sort_by(|a, b| b.key.cmp(&a.key).then_with(|| by_path(a, b)));
        self.entries.truncate(self.most);
    }

    fn drop_unused_paths(&mut self) {
        let old = std::mem::take(&mut self.paths);
        for entry in &mut self.entries {
            let path = &old[entry.path()];
            entry.path_start = self.paths.len();
            self.paths.extend_from_slice(path);
        }
    }
}

/// The walk's order, in which the end of a folder's name sorts before any character.
fn path_order(a: &[u8], b: &[u8]) -> Ordering {
    let shared = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let next_byte = |path: &[u8]| match path.get(shared) {
        Some(b'/') => Some(0),
        other => other.copied(),
    };
    next_byte(a).cmp(&next_byte(b))
}
