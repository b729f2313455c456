//! The first half of an update: listing the tree, and keeping what the old catalog still has right.

use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::ops::ControlFlow::Continue;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use memmap2::Mmap;

use super::catalog::{Catalog, EntryRecord, EntryState, FolderListing, FolderNumber, find_record};
use crate::search::ignore::{IgnoreState, Ignores, RULE_FILES, Repositories};
use crate::search::ordered::{self, Items, Work};
use crate::search::stamp::{self, Stamp};
use crate::search::walk::{DEEPEST, PathBuffers, UnlistedFolder, WalkedFolder};
use crate::workspace::{Dir, Kind, Meta, Place, Workspace};

/// The folders of the main root, in the order of a walk.
#[derive(Default)]
pub struct ListedTree<'a> {
    pub folders: Vec<FolderListing<'a>>,
    /// The path of each from the root.
    pub paths: Vec<PathBuf>,
}

/// Lists the tree for an update that `began` then. Files that must be read are left [`EntryState::Pending`].
pub fn list_tree<'a>(
    workspace: &Workspace,
    root: &Place,
    old: Option<&'a Catalog<Mmap>>,
    began: SystemTime,
) -> ListedTree<'a> {
    let lister = TreeLister {
        workspace,
        root,
        repositories: &Repositories::new(workspace),
        old,
        began,
    };
    let first = ListingJob {
        parent: None,
        old_id: Some(0),
    };
    let mut tree = ListedTree::default();
    let mut ancestors: Vec<usize> = Vec::new();
    ordered::run(&lister, vec![first], &mut |listed| {
        let id = tree.folders.len();
        ancestors.truncate(listed.depth);
        if let Some(&parent) = ancestors.last() {
            tree.folders[parent].records[listed.position].state =
                EntryState::Folder(id as FolderNumber);
        }
        ancestors.push(id);
        tree.folders.push(listed.listing);
        tree.paths.push(listed.path);
        for &folder in &ancestors {
            tree.folders[folder].end = id as FolderNumber + 1;
        }
        Continue(())
    });
    tree
}

/// What the threads of [`list_tree`] share. Records borrow from the old catalog, for `'old`.
struct TreeLister<'a, 'old> {
    workspace: &'a Workspace,
    root: &'a Place,
    repositories: &'a Repositories<'a>,
    old: Option<&'old Catalog<Mmap>>,
    began: SystemTime,
}

/// A folder to list.
struct ListingJob {
    /// `None` for the root.
    parent: Option<PlaceInParent>,
    /// Its number in the old catalog.
    old_id: Option<FolderNumber>,
}

/// Which entry of which folder a folder is.
struct PlaceInParent {
    folder: Arc<WalkedFolder>,
    position: usize,
    state: IgnoreState,
}

/// A listed folder, and where it belongs in the tree.
struct ListedFolder<'a> {
    listing: FolderListing<'a>,
    path: PathBuf,
    depth: usize,
    /// Among the records of its parent.
    position: usize,
}

impl<'old> Work for TreeLister<'_, 'old> {
    type Job = ListingJob;
    type Item = ListedFolder<'old>;
    type Scratch = PathBuffers;

    fn scratch(&self) -> PathBuffers {
        PathBuffers::default()
    }

    fn run(
        &self,
        buffers: &mut PathBuffers,
        job: ListingJob,
        items: &mut Items<Self::Item>,
    ) -> Vec<ListingJob> {
        // A folder that is not listed stays unknown, so each search tries it and says what is wrong.
        let Ok((listed, inner)) = self.list(&job, buffers) else {
            return Vec::new();
        };
        // Every listing is kept in the end, so holding it early costs nothing.
        let _ = items.emit(listed, 0);
        inner
    }
}

impl<'old> TreeLister<'_, 'old> {
    /// Returns the folder, and the jobs for the folders in it.
    fn list(
        &self,
        job: &ListingJob,
        buffers: &mut PathBuffers,
    ) -> io::Result<(ListedFolder<'old>, Vec<ListingJob>)> {
        let (folder, stamp) = self.open(job)?;
        let folder = Arc::new(folder);
        let dir = folder.dir()?;
        let old_records = self
            .old
            .zip(job.old_id)
            .and_then(|(old, id)| old.records(id));
        let old_records = old_records.unwrap_or_default();
        let place = &folder.route.place;
        let asks_policy = self.workspace.may_hide_below(place.path());

        let mut records = Vec::with_capacity(folder.len());
        let mut jobs = Vec::new();
        for position in 0..folder.len() {
            let (name, kind) = folder.entry(position);
            let is_dir = kind == Kind::Dir;
            let was = find_record(&old_records, name).map(|record| &record.state);
            let verdict = folder.judge(folder.route.paths_of(name, buffers), is_dir);
            let is_denied = || {
                self.workspace
                    .hides(&place.path().join(OsStr::from_bytes(name)), is_dir)
            };

            let mut state = EntryState::Unknown;
            if verdict.is_ignored() {
                state = self.state_of_ignored(&dir, name);
            } else if asks_policy && is_denied() {
                // Another caller's policy may allow it, and that search then looks for itself.
            } else if kind == Kind::File {
                state = unchanged_state(was, &dir, name).unwrap_or(EntryState::Pending);
            } else if is_dir && folder.route.depth < DEEPEST {
                jobs.push(ListingJob {
                    parent: Some(PlaceInParent {
                        folder: folder.clone(),
                        position,
                        state: verdict,
                    }),
                    old_id: was.and_then(EntryState::folder),
                });
            }
            records.push(EntryRecord {
                name: name.to_vec().into(),
                kind,
                state,
            });
        }
        let listed = ListedFolder {
            listing: FolderListing {
                stamp,
                rules: folder.ignores.as_ref().map_or(0, Ignores::fingerprint),
                end: 0,
                records,
                attachment: Vec::new(),
            },
            path: place.relative().to_owned(),
            depth: folder.route.depth,
            position: job.parent.as_ref().map_or(0, |parent| parent.position),
        };
        Ok((listed, jobs))
    }

    /// The job's folder with its entries, and its stamp from before they were read.
    fn open(&self, job: &ListingJob) -> io::Result<(WalkedFolder, Stamp)> {
        let unlisted = match &job.parent {
            Some(parent) => {
                let (name, _) = parent.folder.entry(parent.position);
                let dir = parent.folder.dir()?;
                parent
                    .folder
                    .open_child(&dir, name, parent.state, self.repositories)?
            }
            None => {
                let ignores = Ignores::above(self.root, self.repositories);
                UnlistedFolder::start(self.root, 0, Some(ignores), self.repositories)?
            }
        };
        if !stamp::is_local(&unlisted.dir) {
            return Err(ErrorKind::Unsupported.into());
        }
        let stamp = Stamp::settled(&Meta::of(&unlisted.dir)?, self.began).unwrap_or_default();
        let folder = unlisted.list()?;
        if folder.is_other_worktree() {
            return Err(ErrorKind::Unsupported.into());
        }
        Ok((folder, stamp))
    }

    fn state_of_ignored(&self, dir: &Dir, name: &[u8]) -> EntryState<'old> {
        if RULE_FILES.contains(&name)
            && let Ok(meta) = dir.stat(name)
            && let Some(stamp) = Stamp::settled(&meta, self.began)
        {
            return EntryState::IgnoredRules(stamp);
        }
        EntryState::Ignored
    }
}

/// What the old catalog says about a file's content, if the file has not changed since.
fn unchanged_state<'a>(
    was: Option<&EntryState<'a>>,
    dir: &Dir,
    name: &[u8],
) -> Option<EntryState<'a>> {
    let was = was?;
    if was.is_ignored() || !was.stamp()?.is_of(&dir.stat(name).ok()?) {
        return None;
    }
    Some(was.clone())
}
