//! Finding the other names of files that had hard links, so that an undo can link them again.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::Path;

use crate::change::commit::HardLinks;
use crate::change::journal::Step;
use crate::change::snapshot::{Detail, FileDigest, Snapshot};
use crate::workspace::{Kind, Place, Workspace};

/// The search for other names gives up after this many entries.
const MOST_ENTRIES: usize = 200_000;

/// What becomes of the hard links that some steps bring back.
#[derive(Default)]
pub struct FoundLinks {
    pub links: HardLinks,
    /// How many files have no other name left, here or among the steps, and so come back as copies.
    pub copies: usize,
}

/// A file that had several names when it was removed.
struct LinkedFile {
    digest: FileDigest,
    /// Tells it from a later file with the same content that was given the freed inode.
    mtime_ns: Option<i64>,
    /// How many of its names come back.
    names: usize,
}

/// Looks in the workspace for the files to which the hard links that `steps` bring back belong.
pub fn find_links(workspace: &Workspace, steps: &[Step]) -> FoundLinks {
    let mut wanted: HashMap<u64, LinkedFile> = HashMap::new();
    for step in steps {
        if let Step::Swap(swap) = step
            && swap.before.is_absent()
        {
            for entry in swap.after.entries.iter().filter(|entry| entry.linked) {
                if let Some(digest) = entry.digest() {
                    let file = wanted.entry(entry.inode).or_insert(LinkedFile {
                        digest,
                        mtime_ns: entry.mtime_ns,
                        names: 0,
                    });
                    file.names += 1;
                }
            }
        }
    }
    if wanted.is_empty() {
        return FoundLinks::default();
    }

    let changing: HashSet<&Path> = steps.iter().flat_map(Step::paths).collect();
    let mut links = HardLinks::new();
    let mut folders: VecDeque<Place> = workspace
        .roots()
        .map(|root| workspace.place_of(root))
        .collect();
    let mut entries_seen = 0;
    while !wanted.is_empty()
        && entries_seen < MOST_ENTRIES
        && let Some(folder) = folders.pop_front()
    {
        let Ok(dir) = folder.open_dir() else {
            continue;
        };
        for (name, kind) in dir.entries().unwrap_or_default() {
            entries_seen += 1;
            let place = folder.join(&name);
            if changing.contains(place.path()) || workspace.hides(place.path(), kind == Kind::Dir) {
                continue;
            }
            if kind == Kind::Dir && name != ".git" {
                folders.push_back(place);
            } else if kind == Kind::File
                && let Ok(meta) = dir.stat(&name)
                && let Some(&LinkedFile {
                    digest, mtime_ns, ..
                }) = wanted.get(&meta.inode)
                && mtime_ns == Some(meta.mtime_ns)
                && Snapshot::take(&place, Detail::Content)
                    .is_ok_and(|live| live.digest() == Some(digest))
            {
                wanted.remove(&meta.inode);
                links.insert((meta.inode, digest), place);
            }
        }
    }
    let copies = wanted.values().filter(|file| file.names == 1).count();
    FoundLinks { links, copies }
}
