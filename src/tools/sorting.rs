//! Listing by age or size, which holds no more entries than a page can show.

use std::cmp::Ordering;
use std::io;
use std::ops::Range;

use clap::{Args, ValueEnum};

use super::RARE;
use crate::output::Page;
use crate::search::Entry;
use crate::workspace::Kind;

#[derive(Args, Clone, Copy, Debug, Default)]
pub struct Sorting {
    /// By path, newest first, or largest first
    #[arg(long, value_name = "BY", help_heading = RARE)]
    pub sort: Option<Order>,
    /// Turn the order round
    #[arg(long, help_heading = RARE)]
    pub reverse: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Order {
    #[value(alias = "name")]
    Path,
    #[value(aliases = ["mtime", "time", "newest"])]
    Modified,
    Size,
}

/// The higher comes first.
pub type Rank = i64;

impl Sorting {
    /// Whether entries can be shown as the walk delivers them.
    pub fn is_walk_order(self) -> bool {
        matches!(self.sort, None | Some(Order::Path)) && !self.reverse
    }

    pub fn rank(self, entry: &Entry) -> io::Result<Rank> {
        let rank = match self.sort {
            None | Some(Order::Path) => 0,
            Some(Order::Modified) => entry.stat()?.mtime_ns,
            Some(Order::Size) if entry.kind == Kind::Dir => 0,
            Some(Order::Size) => entry.stat()?.size.cast_signed(),
        };
        Ok(if self.reverse { !rank } else { rank })
    }
}

/// The entries of highest rank, each a path and a `T`, packed tightly enough for a million.
pub struct Leaders<T> {
    most: usize,
    reverse: bool,
    total: usize,
    entries: Vec<Packed<T>>,
    paths: Vec<u8>,
    /// No entry of a lower rank can still make it.
    lowest: Option<Rank>,
}

struct Packed<T> {
    rank: Rank,
    start: u32,
    len: u32,
    rest: T,
}

impl<T> Packed<T> {
    fn path(&self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

impl<T> Leaders<T> {
    pub fn new(sorting: Sorting, page: &Page) -> Self {
        let (entries, paths) = Default::default();
        Self {
            most: page.end(),
            reverse: sorting.reverse,
            total: 0,
            entries,
            paths,
            lowest: None,
        }
    }

    pub fn add(&mut self, rank: Rank, path: &[u8], rest: T) {
        self.total += 1;
        if self.lowest.is_none_or(|lowest| rank >= lowest) {
            self.entries.push(Packed {
                rank,
                start: self.paths.len() as u32,
                len: path.len() as u32,
                rest,
            });
            self.paths.extend_from_slice(path);
        }
        if self.entries.len() / 2 > self.most.max(256) {
            self.settle();
            let old = std::mem::take(&mut self.paths);
            for entry in &mut self.entries {
                let start = self.paths.len() as u32;
                self.paths.extend_from_slice(&old[entry.path()]);
                entry.start = start;
            }
            self.lowest = self.entries.last().map(|entry| entry.rank);
        }
    }

    /// Has `offer` put each entry on the page in order, counts those that did not make it, and starts afresh.
    pub fn empty_onto(&mut self, page: &mut Page, mut offer: impl FnMut(&mut Page, &[u8], &T)) {
        self.settle();
        self.entries
            .iter()
            .for_each(|entry| offer(page, &self.paths[entry.path()], &entry.rest));
        (self.entries.len()..self.total).for_each(|_| page.pass());
        (self.total, self.entries, self.paths, self.lowest) = Default::default();
    }

    fn settle(&mut self) {
        let by_path =
            |a: &Packed<T>, b: &Packed<T>| path_order(&self.paths[a.path()], &self.paths[b.path()]);
        let tie = |a: &_, b: &_| {
            if self.reverse {
                by_path(b, a)
            } else {
                by_path(a, b)
            }
        };
        self.entries
            .sort_by(|a, b| b.rank.cmp(&a.rank).then_with(|| tie(a, b)));
        self.entries.truncate(self.most);
    }
}

/// The walk's order, in which a folder's end sorts before any character.
fn path_order(a: &[u8], b: &[u8]) -> Ordering {
    let shared = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let next = |path: &[u8]| {
        path.get(shared)
            .map(|&byte| if byte == b'/' { 0 } else { byte })
    };
    next(a).cmp(&next(b))
}
