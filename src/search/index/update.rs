//! Bringing the index up to date. Building one is updating one that is empty.

use std::io;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::SystemTime;

use super::catalog::{self, Listing};
use super::record::{Columns, Standing};
use super::segment::{SLAB, Segment};
use super::sign::Signer;
use super::stamp::{self, Stamp};
use super::store::{Store, Turn};
use super::survey::{Survey, Tree};
use crate::error::{About, Code, Result};
use crate::workspace::{Dir, Kind, Meta, Workspace};

/// The files that a thread takes at a time. Neighbours have much in common, so they share columns well.
const BATCH: usize = 64;

/// Each holds a slab of 8 MiB.
const MOST_THREADS: usize = 12;

/// Each update adds a small segment. Beyond this many, the smaller half are merged.
const MOST_SMALL_SEGMENTS: usize = 16;

/// Told how many of how many files have been read, on any thread.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

pub struct Update<'a> {
    pub workspace: &'a Workspace,
    pub store: &'a Store,
    /// Every stored row is checked, and what is damaged made anew.
    pub verify: bool,
    /// Once this many bytes are read, the remaining files are left to a later update.
    pub most_bytes: u64,
    pub progress: Progress<'a>,
}

/// A folder, and a position among its records.
type Spot = (usize, usize);

/// The pending files, for the threads to share.
struct Queue<'a> {
    tree: &'a Tree<'a>,
    spots: Vec<Spot>,
    taken: AtomicUsize,
    bytes_read: AtomicU64,
    began: SystemTime,
}

/// One thread's work.
struct Signed {
    segments: Vec<Segment>,
    standings: Vec<(Spot, Standing<'static>)>,
}

impl Update<'_> {
    /// Returns the number of files that were read.
    pub fn run(&self, turn: &Turn) -> Result<usize> {
        let (began, old) = (SystemTime::now(), self.store.catalog().ok());
        let root = self.workspace.resolve(self.workspace.root().path())?;
        root.open_dir()?;
        let mut tree = Survey {
            workspace: self.workspace,
            root,
            old: old.as_ref(),
            began,
        }
        .tree();
        if tree.listings.is_empty() {
            return Err(Code::Unsupported
                .error("the workspace is on a file system where a change may go unseen, such as a network's")
                .hint("searches need no index: without one they scan"));
        }
        let mut segments = self.keep_segments(
            old.as_ref().map_or(&[], |old| &old.segments),
            &mut tree.listings,
        );
        let published = self.sign_pending(&tree, began).and_then(|shares| {
            let read = shares
                .into_iter()
                .map(|share| share.enter(&mut tree.listings, &mut segments))
                .sum();
            self.store
                .publish(turn, &catalog::write(&segments, &tree.listings))
                .map(|()| read)
        });
        let swept = self.store.sweep(turn);
        published
            .and_then(|read| swept.map(|()| read))
            .about(self.store.name())
    }

    /// The old segments that are worth keeping. The files of the others become pending.
    fn keep_segments(&self, old: &[Segment], listings: &mut [Listing]) -> Vec<Segment> {
        let live = live_columns(old.len(), listings);
        let is_sound = |segment: Segment| {
            let file = self.store.dir().open_file(segment.file_name());
            file.is_ok_and(|file| !self.verify || segment.is_intact(&file))
        };
        let mut kept: Vec<_> = (0..old.len())
            .filter(|&at| 2 * live[at] >= old[at].columns && is_sound(old[at]))
            .collect();
        kept.sort_by_key(|&at| old[at].columns);
        if kept
            .iter()
            .filter(|&&at| old[at].columns < SLAB / 4)
            .count()
            > MOST_SMALL_SEGMENTS
        {
            kept.drain(..MOST_SMALL_SEGMENTS / 2);
        }
        let renumbered: Vec<_> = (0..old.len())
            .map(|at| kept.iter().position(|&kept| kept == at))
            .collect();
        for record in listings.iter_mut().flat_map(|listing| &mut listing.records) {
            if let Standing::Text(_, columns, _) = &mut record.standing {
                match renumbered[columns.segment as usize] {
                    Some(segment) => columns.segment = segment as u32,
                    None => record.standing = Standing::Pending,
                }
            }
        }
        kept.into_iter().map(|at| old[at]).collect()
    }

    fn sign_pending(&self, tree: &Tree, began: SystemTime) -> io::Result<Vec<Signed>> {
        let mut spots = Vec::new();
        for (folder, listing) in tree.listings.iter().enumerate() {
            let pending = listing
                .records
                .iter()
                .enumerate()
                .filter(|(_, record)| record.standing == Standing::Pending);
            spots.extend(pending.map(|(position, _)| (folder, position)));
        }
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = cores.min(MOST_THREADS).min(spots.len() / (8 * BATCH));
        let queue = Queue {
            tree,
            spots,
            taken: 0.into(),
            bytes_read: 0.into(),
            began,
        };
        std::thread::scope(|scope| {
            // If the system has no thread to spare, this one does the work.
            let start = |_| {
                std::thread::Builder::new()
                    .spawn_scoped(scope, || self.sign_share(&queue))
                    .ok()
            };
            let others: Vec<_> = (1..threads).filter_map(start).collect();
            let joined = others.into_iter().map(|other| {
                other
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            });
            std::iter::once(self.sign_share(&queue))
                .chain(joined)
                .collect()
        })
    }

    fn sign_share(&self, queue: &Queue) -> io::Result<Signed> {
        let (mut signer, mut standings) = (Signer::new(self.store.dir()), Vec::new());
        while let Some(batch) = queue
            .spots
            .chunks(BATCH)
            .nth(queue.taken.fetch_add(1, Relaxed))
        {
            for neighbours in batch.chunk_by(|a, b| a.0 == b.0) {
                let folder = neighbours[0].0;
                let Ok(dir) = self
                    .workspace
                    .root()
                    .dir()
                    .open_dir_below(&queue.tree.paths[folder])
                else {
                    continue;
                };
                for &spot in neighbours
                    .iter()
                    .take_while(|_| queue.bytes_read.load(Relaxed) < self.most_bytes)
                {
                    let name = &queue.tree.listings[folder].records[spot.1].name;
                    standings.push((spot, sign_file(&mut signer, &dir, name, queue)?));
                }
            }
            (self.progress)(
                (queue.taken.load(Relaxed) * BATCH).min(queue.spots.len()),
                queue.spots.len(),
            );
        }
        Ok(Signed {
            segments: signer.finish()?,
            standings,
        })
    }
}

/// The stamp is taken before the content, so a write in between makes it stale rather than wrong.
fn sign_file(
    signer: &mut Signer,
    dir: &Dir,
    name: &[u8],
    queue: &Queue,
) -> io::Result<Standing<'static>> {
    let opened = dir
        .open_file(name)
        .and_then(|file| Ok((Meta::of(&file)?, file)));
    let Some((meta, file)) = opened.ok().filter(|(meta, _)| meta.kind == Kind::File) else {
        return Ok(Standing::Unknown);
    };
    match Stamp::settled(&meta, queue.began) {
        None => Ok(Standing::Pending),
        Some(_) if !stamp::is_local(&file) || stamp::has_writer(&file) => Ok(Standing::Unknown),
        Some(stamp) => {
            queue.bytes_read.fetch_add(meta.size, Relaxed);
            signer.sign(&file, name, stamp)
        }
    }
}

impl Signed {
    /// Adds this work to the catalog's, and returns its number of files.
    fn enter(self, listings: &mut [Listing], segments: &mut Vec<Segment>) -> usize {
        let read = self
            .standings
            .iter()
            .filter(|(_, standing)| standing.stamp().is_some())
            .count();
        for ((folder, position), mut standing) in self.standings {
            if let Standing::Text(_, columns, _) = &mut standing {
                columns.segment += segments.len() as u32;
            }
            listings[folder].records[position].standing = standing;
        }
        segments.extend(self.segments);
        read
    }
}

/// For each segment, how many of its columns still stand for some file.
fn live_columns(segments: usize, listings: &[Listing]) -> Vec<u32> {
    let standings = listings
        .iter()
        .flat_map(|listing| &listing.records)
        .map(|record| &record.standing);
    let mut used: Vec<&Columns> = standings
        .filter_map(|standing| {
            if let Standing::Text(_, columns, _) = standing {
                Some(columns)
            } else {
                None
            }
        })
        .collect();
    used.sort_unstable_by_key(|columns| columns.range.start);
    let (mut live, mut counted_to) = (vec![0; segments], vec![0; segments]);
    for Columns { segment, range } in used {
        let segment = *segment as usize;
        live[segment] += range
            .end
            .saturating_sub(range.start.max(counted_to[segment]));
        counted_to[segment] = range.end.max(counted_to[segment]);
    }
    live
}
