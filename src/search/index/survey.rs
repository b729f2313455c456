//! The first half of an update: listing the tree, and keeping what the old catalog still has right.

use std::ffi::OsStr;
use std::io;
use std::ops::ControlFlow::Continue;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use memmap2::Mmap;

use super::catalog::{Catalog, Listing};
use super::record::{self, FolderId, Record, Standing};
use super::stamp::{self, Stamp};
use crate::search::folder::{Folder, Route};
use crate::search::ignores::{Ignores, RULE_FILES, VERSION_CONTROL};
use crate::search::ordered::{self, Items, Work};
use crate::workspace::{Dir, Kind, Meta, Place, Workspace};

/// The folders in the order of a walk, each with its path from the root.
#[derive(Default)]
pub struct Tree<'a> {
    pub listings: Vec<Listing<'a>>,
    pub paths: Vec<PathBuf>,
}

pub struct Survey<'a> {
    pub workspace: &'a Workspace,
    pub root: Place,
    pub old: Option<&'a Catalog<Mmap>>,
    pub began: SystemTime,
}

pub struct Job {
    /// The folder above, and this one's position in it.
    parent: Option<(Arc<Folder>, usize)>,
    old: Option<FolderId>,
}

pub struct Found<'a> {
    listing: Listing<'a>,
    path: PathBuf,
    depth: usize,
    position: usize,
}

impl<'a> Survey<'a> {
    /// Files whose content is not known are left [`Standing::Pending`].
    pub fn tree(&self) -> Tree<'a> {
        let (mut tree, mut ancestors) = (Tree::default(), Vec::<usize>::new());
        ordered::run(
            self,
            vec![Job {
                parent: None,
                old: Some(0),
            }],
            &mut |found| {
                let id = tree.listings.len();
                ancestors.truncate(found.depth);
                if let Some(&parent) = ancestors.last() {
                    tree.listings[parent].records[found.position].standing =
                        Standing::Folder(id as FolderId);
                }
                ancestors.push(id);
                tree.listings.push(found.listing);
                tree.paths.push(found.path);
                ancestors
                    .iter()
                    .for_each(|&folder| tree.listings[folder].end = id as FolderId + 1);
                Continue(())
            },
        );
        tree
    }

    fn open(&self, job: &Job) -> io::Result<(Stamp, Folder)> {
        let (dir, route, outer) = match &job.parent {
            Some((parent, position)) => {
                let name = parent.entry(*position).0;
                let route = parent.route.to_child(
                    name,
                    parent.route.place.join(OsStr::from_bytes(name)),
                    false,
                );
                (parent.dir()?.open_dir(name)?, route, parent.ignores.clone())
            }
            None => {
                let root = &self.root;
                (
                    root.root().dir().open_dir(".")?,
                    Route::to_start(root, 0),
                    Some(Ignores::above(root)),
                )
            }
        };
        if !stamp::is_local(&dir) {
            return Err(io::ErrorKind::Unsupported.into());
        }
        let stamp = Stamp::settled(&Meta::of(&dir)?, self.began).unwrap_or_default();
        Ok((stamp, Folder::list(dir, route, outer.as_ref())?))
    }

    fn list(&self, job: &Job) -> io::Result<(Found<'a>, Vec<Job>)> {
        let (stamp, folder) = self.open(job)?;
        let (dir, folder) = (folder.dir()?, Arc::new(folder));
        let old = self
            .old
            .zip(job.old)
            .and_then(|(catalog, id)| catalog.records(id))
            .unwrap_or_default();
        let (place, mut records, mut jobs) = (
            &folder.route.place,
            Vec::with_capacity(folder.len()),
            Vec::new(),
        );
        let asks_policy = self.workspace.may_hide_below(place.path());
        for position in 0..folder.len() {
            let (name, kind) = folder.entry(position);
            let was = record::named(&old, name).map(|record| &record.standing);
            let standing = match kind {
                _ if VERSION_CONTROL.contains(&name) || folder.ignores_entry(name, kind) => {
                    self.ignored(&dir, name)
                }
                _ if asks_policy && self.hides(place, name, kind) => Standing::Unknown,
                Kind::File => still_true(was, &dir, name).unwrap_or(Standing::Pending),
                Kind::Dir => {
                    let old = if let Some(Standing::Folder(id)) = was {
                        Some(*id)
                    } else {
                        None
                    };
                    jobs.push(Job {
                        parent: Some((folder.clone(), position)),
                        old,
                    });
                    Standing::Unknown
                }
                _ => Standing::Unknown,
            };
            records.push(Record {
                name: name.to_vec().into(),
                kind,
                standing,
            });
        }
        let rules = folder.ignores.as_ref().map_or(0, Ignores::fingerprint);
        let (path, depth) = (place.relative().to_owned(), folder.route.depth);
        let position = job.parent.as_ref().map_or(0, |(_, position)| *position);
        Ok((
            Found {
                listing: Listing {
                    stamp,
                    rules,
                    end: 0,
                    records,
                },
                path,
                depth,
                position,
            },
            jobs,
        ))
    }

    fn ignored(&self, dir: &Dir, name: &[u8]) -> Standing<'a> {
        let rules = RULE_FILES
            .contains(&name)
            .then(|| dir.stat(name).ok())
            .flatten();
        rules
            .and_then(|meta| Stamp::settled(&meta, self.began))
            .map_or(Standing::Ignored, Standing::IgnoredRules)
    }

    fn hides(&self, folder: &Place, name: &[u8], kind: Kind) -> bool {
        self.workspace.hides(
            &folder.path().join(OsStr::from_bytes(name)),
            kind == Kind::Dir,
        )
    }
}

fn still_true<'a>(was: Option<&Standing<'a>>, dir: &Dir, name: &[u8]) -> Option<Standing<'a>> {
    let was = was.filter(|was| !was.is_ignored())?;
    (was.stamp()? == Stamp::of(&dir.stat(name).ok()?)).then(|| was.clone())
}

impl<'a> Work for Survey<'a> {
    type Job = Job;
    type Item = Found<'a>;
    type Scratch = ();

    fn scratch(&self) {}

    fn run(&self, (): &mut (), job: Job, items: &mut Items<Found<'a>>) -> Vec<Job> {
        // A folder that cannot be listed stays unknown, so each search tries it and says what is wrong.
        let Ok((found, inner)) = self.list(&job) else {
            return Vec::new();
        };
        // Every listing is kept in the end, so holding it early costs nothing.
        let _ = items.emit(found, 0);
        inner
    }
}
