//! A model of what has reached the disk, by which a test cuts the power.
//!
//! The workspace and the state count as two file systems. On each, a file's bytes are safe once that
//! file is synced, and all names are safe once any folder is, as where changes of names are journalled.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::sandbox::Sandbox;

/// Which of the writes that were not synced are lost. A disk may keep any of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    Everything,
    /// All in the state folder, and none in the workspace.
    State,
    /// All in the workspace, and none in the state folder.
    Workspace,
    /// The bytes of files, but not their names.
    Bytes,
}

/// A file or folder that was found below some top.
struct Found {
    path: PathBuf,
    inode: u64,
    is_folder: bool,
}

/// One of the two file systems.
struct Volume {
    top: PathBuf,
    /// The tree as of the last sync of a folder, each folder before what it holds.
    names: Vec<Found>,
}

/// What is safe from a power cut.
pub struct Disk {
    workspace: Volume,
    state: Volume,
    /// By inode, as of each file's last sync.
    bytes: HashMap<u64, Vec<u8>>,
    /// By inode, the entries of each folder as of its own last sync.
    listings: HashMap<u64, BTreeSet<(OsString, u64)>>,
    /// Keeps every inode above from being used again.
    open: Vec<File>,
    /// Where files wait while their names are lost.
    pool: PathBuf,
}

impl Disk {
    /// Starts with all that exists being safe.
    pub fn new(sandbox: &Sandbox) -> Self {
        let volume = |top: PathBuf| Volume {
            names: walk(&top),
            top,
        };
        let mut disk = Self {
            workspace: volume(sandbox.root.clone()),
            state: volume(sandbox.base.join("state")),
            bytes: HashMap::new(),
            listings: HashMap::new(),
            open: Vec::new(),
            pool: sandbox.base.join("pool"),
        };
        for found in walk(&disk.workspace.top)
            .iter()
            .chain(&walk(&disk.state.top))
        {
            disk.remember(found);
        }
        disk
    }

    pub fn sync(&mut self, inode: u64) {
        let mut synced = None;
        for volume in [&mut self.workspace, &mut self.state] {
            if let Some(found) = walk(&volume.top)
                .into_iter()
                .find(|found| found.inode == inode)
            {
                if found.is_folder {
                    volume.names = walk(&volume.top);
                    let named = volume
                        .names
                        .iter()
                        .map(|found| File::open(&found.path).unwrap());
                    self.open.extend(named.collect::<Vec<_>>());
                }
                synced = Some(found);
            }
        }
        self.remember(&synced.expect("only the workspace and the state are synced"));
    }

    fn remember(&mut self, found: &Found) {
        self.open.push(File::open(&found.path).unwrap());
        if found.is_folder {
            self.listings.insert(found.inode, listing(&found.path));
        } else {
            self.bytes
                .insert(found.inode, fs::read(&found.path).unwrap());
        }
    }

    /// What in the workspace has changed since it was itself last synced.
    pub fn unsynced(&self) -> Vec<PathBuf> {
        let mut unsynced = Vec::new();
        for Found {
            path,
            inode,
            is_folder,
        } in walk(&self.workspace.top)
        {
            let is_safe = if is_folder {
                self.listings.get(&inode).cloned().unwrap_or_default() == listing(&path)
            } else {
                self.bytes.get(&inode) == Some(&fs::read(&path).unwrap())
            };
            if !is_safe {
                unsynced.push(path);
            }
        }
        unsynced
    }

    pub fn cut_power(&self, loss: Loss) {
        for (volume, is_spared) in [
            (&self.workspace, loss == Loss::State),
            (&self.state, loss == Loss::Workspace),
        ] {
            if !is_spared {
                self.lose_bytes(volume);
                if loss != Loss::Bytes {
                    self.lose_names(volume);
                }
            }
        }
    }

    fn safe_bytes(&self, inode: u64) -> &[u8] {
        self.bytes.get(&inode).map_or(&[], Vec::as_slice)
    }

    fn lose_bytes(&self, volume: &Volume) {
        for found in walk(&volume.top) {
            if !found.is_folder && fs::read(&found.path).unwrap() != self.safe_bytes(found.inode) {
                fs::write(&found.path, self.safe_bytes(found.inode)).unwrap();
            }
        }
    }

    /// Builds the tree again from the safe names. Files keep their inodes, where those still exist.
    fn lose_names(&self, volume: &Volume) {
        let pooled = |found: &Found| self.pool.join(found.inode.to_string());
        fs::create_dir(&self.pool).unwrap();
        for found in walk(&volume.top).iter().skip(1).rev() {
            if found.is_folder {
                fs::remove_dir(&found.path).unwrap();
            } else if pooled(found).exists() {
                fs::remove_file(&found.path).unwrap();
            } else {
                fs::rename(&found.path, pooled(found)).unwrap();
            }
        }
        for found in volume.names.iter().skip(1) {
            if found.is_folder {
                fs::create_dir(&found.path).unwrap();
                continue;
            }
            if !pooled(found).exists() {
                fs::write(pooled(found), self.safe_bytes(found.inode)).unwrap();
            }
            fs::hard_link(pooled(found), &found.path).unwrap();
        }
        fs::remove_dir_all(&self.pool).unwrap();
    }
}

/// `top` and all below it, each folder before what it holds.
fn walk(top: &Path) -> Vec<Found> {
    let mut found = Vec::new();
    let mut pending = vec![top.to_owned()];
    while let Some(path) = pending.pop() {
        let metadata = path.symlink_metadata().unwrap();
        if metadata.is_dir() {
            pending.extend(listing(&path).into_iter().map(|(name, _)| path.join(name)));
        }
        found.push(Found {
            path,
            inode: metadata.ino(),
            is_folder: metadata.is_dir(),
        });
    }
    found
}

/// The names in a folder, with their inodes.
fn listing(folder: &Path) -> BTreeSet<(OsString, u64)> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries
        .map(|entry| (entry.file_name(), entry.metadata().unwrap().ino()))
        .collect()
}
