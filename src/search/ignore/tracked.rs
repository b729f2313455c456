//! The paths that git tracks, in a form that is quick to open.
//!
//! Decoding the index of a large repository takes several times as long as a small search. So the
//! hashes of its paths are kept in the workspace's state, for as long as that index is unchanged.

use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::{Duration, SystemTime};

use bstr::ByteSlice;
use memmap2::Mmap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::search::name_pattern::fold;
use crate::search::stamp::Stamp;
use crate::workspace::git::{GitConfig, GitDirs};
use crate::workspace::{Kind, State};

/// The folder of the cache in the workspace's state.
const AREA: &str = "tracked";

/// An index with fewer paths is decoded about as quickly as its cache is opened.
const FEWEST_CACHED: usize = 1000;

const MOST_CACHED_BYTES: u64 = 256 << 20;
const CACHE_LIFETIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// A hash as it is stored: big-endian, so that bytes sort as numbers do.
type PathHash = [u8; 8];

/// The files that a repository tracks, and the folders that hold them.
#[derive(Debug)]
pub struct Tracked {
    hashes: Hashes,
    ignore_case: bool,
    fingerprint: u64,
}

/// The hash of each path, in order.
#[derive(Debug)]
enum Hashes {
    Decoded(Vec<PathHash>),
    /// A file of the cache, in which a seal follows the hashes.
    Cached(Mmap),
}

impl Hashes {
    fn as_slice(&self) -> &[PathHash] {
        match self {
            Self::Decoded(hashes) => hashes,
            Self::Cached(file) => file
                .as_chunks()
                .0
                .split_last()
                .map_or(&[], |(_, hashes)| hashes),
        }
    }
}

impl Tracked {
    /// What the repository whose work tree starts at `top` tracks at this moment.
    pub fn load(top: &Path, dirs: &GitDirs, config: &GitConfig, state: &State) -> io::Result<Self> {
        let began = SystemTime::now();
        let Some(index) = dirs.index_meta() else {
            return Ok(Self::new(Hashes::Decoded(Vec::new()), config));
        };
        if index.kind != Kind::File {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let cache_name = format!("{:016x}", xxh3_64(top.as_os_str().as_bytes()));
        if let Some(cached) = Self::from_cache(state, &cache_name, Stamp::of(&index), config) {
            return Ok(cached);
        }
        let tracked = Self::new(Hashes::Decoded(hash_index(dirs, config)?), config);
        if tracked.hashes.as_slice().len() >= FEWEST_CACHED
            && let Some(stamp) = Stamp::settled(&index, began)
        {
            tracked.store(state, &cache_name, stamp);
        }
        Ok(tracked)
    }

    fn new(hashes: Hashes, config: &GitConfig) -> Self {
        Self {
            fingerprint: xxh3_64(hashes.as_slice().as_flattened()),
            hashes,
            ignore_case: config.ignore_case,
        }
    }

    /// Whether `path`, from the top of the work tree, is a tracked file or a folder that holds one.
    pub fn holds(&self, path: &[u8]) -> bool {
        let hash = hash_path(path, self.ignore_case);
        let hashes = self.hashes.as_slice();
        hashes
            .binary_search_by_key(&hash, |stored| u64::from_be_bytes(*stored))
            .is_ok()
    }

    /// Changes with the set of tracked paths, and not with their content.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// Ties the hashes to the version of the index that they were made from, and shows damage.
    fn seal(&self, index: Stamp) -> [u8; 8] {
        let facts = [self.fingerprint, self.ignore_case.into()].map(u64::to_be_bytes);
        xxh3_64_with_seed(facts.as_flattened(), index.0).to_be_bytes()
    }

    #[expect(unsafe_code)]
    fn from_cache(state: &State, name: &str, index: Stamp, config: &GitConfig) -> Option<Self> {
        let file = state.existing_area(AREA)?.dir.open_file(name).ok()?;
        // SAFETY: the file is private, and is only ever replaced whole, never written in place.
        let bytes = unsafe { Mmap::map(&file) }.ok()?;
        let stored_seal = *bytes.last_chunk()?;
        let tracked = Self::new(Hashes::Cached(bytes), config);
        if tracked.seal(index) == stored_seal {
            Some(tracked)
        } else {
            None
        }
    }

    /// No answer depends on the cache, so a failure is not reported.
    fn store(&self, state: &State, name: &str, index: Stamp) {
        let Ok(area) = state.area(AREA) else {
            return;
        };
        area.prune(MOST_CACHED_BYTES, CACHE_LIFETIME);
        let bytes = [self.hashes.as_slice().as_flattened(), &self.seal(index)].concat();
        let _ = area.dir.replace_file(name, &bytes, false);
    }
}

/// The hashes of the paths in git's index and of the folders above them, in order.
fn hash_index(dirs: &GitDirs, config: &GitConfig) -> io::Result<Vec<PathHash>> {
    let mut hashes = Vec::new();
    let mut previous = Vec::new();
    dirs.read_index(config, |path| {
        // The paths are sorted, so the folders that this one shares with the last are done.
        for slash in path.rfind_iter("/") {
            if previous.starts_with(&path[..=slash]) {
                break;
            }
            hashes.push(hash_path(&path[..slash], config.ignore_case));
        }
        hashes.push(hash_path(path, config.ignore_case));
        path.clone_into(&mut previous);
    })?;
    hashes.sort_unstable();
    hashes.dedup();
    Ok(hashes.into_iter().map(u64::to_be_bytes).collect())
}

/// With `ignore_case`, also for macOS, where git composes the accents that the disk keeps apart.
fn hash_path(path: &[u8], ignore_case: bool) -> u64 {
    if ignore_case {
        xxh3_64(fold(path, true, &mut Vec::new()))
    } else {
        xxh3_64(path)
    }
}
