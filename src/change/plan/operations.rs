//! Removing, moving and copying whole files and folders, and making folders.

use std::path::Path;

use super::{Original, Plan, Slot, key, require_write_bit};
use crate::change::commit::{
    Detail, Digest, Entry, Node, Snapshot, Source, Step, Task, attributes,
};
use crate::change::journal::CAPACITY;
use crate::content::lines::LARGEST_SURVEYED;
use crate::error::{Code, Error, Result};
use crate::output::units;
use crate::phrase;
use crate::phrase::flag;
use crate::workspace::{CONFIG_NAME, Kind, Links, Meta, Place, is_secret};

/// What may happen to a file that is in the way.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overwrite {
    pub allowed: bool,
    /// Without keeping it for undo.
    pub permanent: bool,
}

impl Plan<'_> {
    /// Removes whatever is at `place`. Unless that is `permanent`, the journal must be able to keep it.
    pub fn remove(&mut self, place: &Place, permanent: bool) -> Result<()> {
        if !self.slots.contains_key(key(place)) {
            let (seen, listing) = (place.stat()?, Snapshot::take(place, Detail::Listing)?);
            self.check_may_leave(place, &listing)?;
            check_removable(place, &listing)?;
            if permanent {
                self.check_tag_of(place, seen)?;
                self.slots.insert(
                    key(place).to_owned(),
                    Slot {
                        permanent,
                        ..Slot::new(place, seen, listing)
                    },
                );
            } else if listing.size() > CAPACITY {
                return Err(too_large_to_keep(place, listing.size()));
            }
        }
        self.slot(place)?.set(Snapshot::default(), Source::None);
        Ok(())
    }

    /// Fails if the file at `place` is one that its mode protects.
    pub fn require_unprotected(&self, place: &Place) -> Result<()> {
        place
            .stat()?
            .filter(|meta| meta.kind == Kind::File)
            .map_or(Ok(()), |meta| require_write_bit(place, meta.mode))
    }

    /// Moves a file, link or folder.
    pub fn rename(&mut self, from: &Place, to: &Place, overwrite: Overwrite) -> Result<()> {
        let meta = self.source_meta(from, to)?;
        let listing = Snapshot::take(from, Detail::Listing)?;
        self.check_may_leave(from, &listing)?;
        self.check_visible(to, &listing)?;
        let digest = self.check_tag_of(from, Some(meta))?;
        // Where letter case is ignored, both names are the one file.
        let respelled =
            to.stat()? == Some(meta) && to.path().as_os_str().eq_ignore_ascii_case(from.path());
        if !respelled && !self.is_vacant(to)? {
            self.check_in_the_way(meta, to, overwrite)?;
            if meta.kind == Kind::Dir && Snapshot::take(to, Detail::Listing)?.0.len() > 1 {
                return Err(Code::Exists.error(format!("{to} is a folder that is not empty")));
            }
            self.remove(to, overwrite.permanent)?;
        }
        let folder = std::iter::successors(to.parent(), Place::parent)
            .find_map(|folder| folder.stat().ok()?);
        let home = from
            .parent()
            .map(|folder| folder.stat())
            .transpose()?
            .flatten();
        if folder
            .zip(home)
            .is_some_and(|(there, here)| there.device != here.device)
        {
            return self.carry(from, to, overwrite.permanent);
        }
        let step = Step::Move {
            path: from.path().into(),
            to: to.path().into(),
            inode: meta.inode,
            digest,
        };
        self.arrivals.insert(key(to).to_owned(), to.clone());
        self.add(from, step, Some(meta));
        Ok(())
    }

    /// Moves by making anew and removing, with the edits that the plan has made so far.
    pub fn carry(&mut self, from: &Place, to: &Place, permanent: bool) -> Result<()> {
        let (snapshot, source) = self.take(from, permanent)?;
        self.put(to, snapshot, source, Some(from))
    }

    /// Removes what is at `place` and gives it for [`put`](Self::put).
    pub(in crate::change) fn take(
        &mut self,
        place: &Place,
        permanent: bool,
    ) -> Result<(Snapshot, Source)> {
        let taken = match self.slots.get_mut(key(place)) {
            Some(slot) => (slot.after.clone(), std::mem::take(&mut slot.source)),
            None => (
                Snapshot::take(place, Detail::Content)?,
                Source::Place(place.clone()),
            ),
        };
        self.remove(place, permanent).map(|()| taken)
    }

    pub(in crate::change) fn put(
        &mut self,
        place: &Place,
        what: Snapshot,
        source: Source,
        from: Option<&Place>,
    ) -> Result<()> {
        from.into_iter()
            .for_each(|from| self.share_secrecy(from, place));
        let slot = self.slot(place)?;
        slot.set(what, source);
        slot.moved_from = from.cloned();
        Ok(())
    }

    /// Records that content passes between two files, so that an undo shows neither if one holds secrets.
    pub(in crate::change) fn share_secrecy(&mut self, from: &Place, to: &Place) {
        if is_secret(from.path()) != is_secret(to.path()) {
            self.header
                .secrets
                .extend([from.path().into(), to.path().into()]);
        }
    }

    /// Copies a file, link or folder. A folder that is there already is merged into.
    pub fn copy(
        &mut self,
        from: &Place,
        to: &Place,
        overwrite: Overwrite,
        preserve: bool,
    ) -> Result<()> {
        self.source_meta(from, to)?;
        let listing = Snapshot::take(from, Detail::Listing)?;
        self.check_visible(from, &listing)?;
        for entry in &listing.0 {
            self.workspace.check_changeable(&entry.place(to))?;
            if entry.node == Node::Special {
                return Err(Code::Unsupported
                    .error(format!("{} is no file, folder or link", entry.place(from))));
            }
        }
        let mut pending = vec![(from.clone(), to.clone())];
        while let Some((from, to)) = pending.pop() {
            let meta = self.source_meta(&from, &to)?;
            if meta.kind == Kind::Dir && to.stat()?.is_some_and(|there| there.kind == Kind::Dir) {
                let names = from
                    .open_dir()?
                    .entries()
                    .map_err(|error| Error::io(&from, error))?;
                pending.extend(
                    names
                        .iter()
                        .map(|(name, _)| (from.join(name), to.join(name))),
                );
            } else {
                self.copy_one(&from, meta, &to, overwrite, preserve)?;
            }
        }
        self.check_tag_of(from, from.stat()?.filter(|_| self.tags.is_unclaimed()))
            .map(drop)
    }

    fn copy_one(
        &mut self,
        from: &Place,
        meta: Meta,
        to: &Place,
        overwrite: Overwrite,
        preserve: bool,
    ) -> Result<()> {
        let occupied = !self.is_vacant(to)?;
        if occupied {
            self.check_in_the_way(meta, to, overwrite)?;
        }
        let mut snapshot = Snapshot::take(from, Detail::Content)?;
        let source = Source::Place(from.clone());
        self.share_secrecy(from, to);
        match snapshot
            .digest()
            .filter(|_| occupied && !overwrite.permanent)
        {
            Some(digest) => {
                let target = self
                    .workspace
                    .resolve_for_change(to.path(), Links::Follow)?;
                if let Some(there) = target.stat()?.filter(|there| there.size > CAPACITY) {
                    return Err(too_large_to_keep(to, there.size));
                }
                self.share_secrecy(from, &target);
                self.fill(&target, digest, source, meta.mode)
            }
            None => {
                if occupied {
                    self.remove(to, overwrite.permanent)?;
                }
                for entry in snapshot.0.iter_mut().filter(|_| !preserve) {
                    *entry = Entry {
                        path: std::mem::take(&mut entry.path),
                        ..Entry::new(entry.node.clone(), entry.mode)
                    };
                }
                self.put(to, snapshot, source, None)
            }
        }
    }

    /// Makes a folder, and those above it. The umask narrows its mode, unless that is given.
    pub fn make_folder(&mut self, place: &Place, mode: Option<u32>) {
        let (mode, exact) = (mode.unwrap_or(0o777), mode.is_some());
        self.add(
            place,
            Step::MakeFolder {
                path: place.path().into(),
                mode,
                exact,
                asked: true,
            },
            None,
        );
    }

    /// Removes the folders above `place` that the plan leaves empty, as git does.
    pub fn remove_emptied_folders(&mut self, place: &Place) -> Result<()> {
        for folder in std::iter::successors(place.parent(), Place::parent) {
            let stays =
                self.workspace.cwd().starts_with(folder.path()) || self.holds_a_root(&folder);
            let Some(meta) = folder
                .stat()?
                .filter(|_| !stays && !self.others.contains_key(key(&folder)))
            else {
                break;
            };
            self.add(
                &folder,
                Step::RemoveFolder {
                    path: folder.path().into(),
                    mode: meta.mode,
                    exact: true,
                    asked: false,
                },
                None,
            );
        }
        Ok(())
    }

    pub(super) fn add(&mut self, place: &Place, step: Step, seen: Option<Meta>) {
        self.others.insert(
            key(place).to_owned(),
            Task {
                step,
                place: place.clone(),
                source: Source::None,
                seen,
            },
        );
    }

    /// Checks the tag of a file that is not otherwise read, and gives its digest.
    fn check_tag_of(&mut self, place: &Place, meta: Option<Meta>) -> Result<Option<Digest>> {
        if !meta.is_some_and(|meta| meta.kind == Kind::File && meta.size <= LARGEST_SURVEYED) {
            return Ok(None);
        }
        // A file that cannot be read can still be moved or removed.
        let digest = Original::read(place)
            .ok()
            .and_then(|(original, _)| original.0.before.digest());
        self.tags.check(place, digest).map(|()| digest)
    }

    fn source_meta(&self, from: &Place, to: &Place) -> Result<Meta> {
        let meta = from.stat()?.ok_or_else(|| self.workspace.not_found(from))?;
        let same_inode = to
            .stat()?
            .is_some_and(|there| there == meta && meta.links > 1 && meta.kind == Kind::File);
        let leads_there = meta.kind == Kind::Symlink
            && self
                .workspace
                .probe(from.path())
                .is_some_and(|(target, _)| target.path() == to.path());
        if leads_there {
            Err(Code::InvalidInput.error(format!(
                "{from} and {to} are the same file: {from} is a link to it"
            )))
        } else if from == to || same_inode {
            Err(Code::InvalidInput
                .error(format!("{from} and {to} are the same {}", meta.kind.noun())))
        } else if is_below(to.path(), from) && !self.holds_a_root(from) {
            Err(Code::InvalidInput.error(format!("{from} cannot go inside itself, to {to}")))
        } else if self
            .slots
            .get(key(to))
            .is_some_and(|slot| slot.is_changed() && !slot.after.is_absent())
            || self.arrivals.contains_key(key(to))
        {
            Err(Code::Exists.error(format!("two of the sources would both become {to}")))
        } else {
            Ok(meta)
        }
    }

    fn check_in_the_way(&self, source: Meta, to: &Place, overwrite: Overwrite) -> Result<()> {
        match (
            source.kind == Kind::Dir,
            to.stat()?.is_some_and(|there| there.kind == Kind::Dir),
        ) {
            (false, true) => {
                Err(Code::IsDirectory
                    .error(format!("{to} is a folder, which a file cannot replace")))
            }
            (true, false) => Err(Code::Exists.error(format!("{to} exists, and is not a folder"))),
            _ if !overwrite.allowed => Err(Code::Exists
                .error(format!("{to} exists"))
                .hint(phrase![flag("force"), " overwrites it"])),
            _ => self.require_unprotected(to),
        }
    }

    fn holds_a_root(&self, place: &Place) -> bool {
        self.workspace
            .roots()
            .any(|root| root.path().starts_with(place.path()))
    }

    /// Fails if the policy hides any entry of `snapshot` at `top`. Which one is itself not to be told.
    pub(super) fn check_visible(&self, top: &Place, snapshot: &Snapshot) -> Result<()> {
        let hidden = |entry: &Entry| {
            self.workspace
                .hides(entry.place(top).path(), entry.node == Node::Folder)
        };
        match self.workspace.may_hide_below(top.path()) && snapshot.0.iter().any(hidden) {
            true => Err(Code::Denied.error(format!(
                "{top} is or would hold a path that the configuration denies"
            ))),
            false => Ok(()),
        }
    }

    /// Fails unless all of `listing` may be taken away from `top`. A repository goes whole, with its configuration.
    pub(super) fn check_may_leave(&self, top: &Place, listing: &Snapshot) -> Result<()> {
        if self.holds_a_root(top) {
            return Err(Code::Denied.error(format!(
                "{top} is or holds a root of the workspace, which stays where it is"
            )));
        }
        let named = |name: &'static str| {
            let paths = listing.0.iter().map(|entry| entry.path.as_path());
            paths.filter(move |path| {
                path.file_name()
                    .is_some_and(|own| own.eq_ignore_ascii_case(name))
            })
        };
        let repositories: Vec<&Path> = named(".git").filter_map(Path::parent).collect();
        let loose = named(CONFIG_NAME).find(|path| {
            !repositories
                .iter()
                .any(|repository| path.starts_with(repository))
        });
        loose.map_or(Ok(()), |path| {
            self.workspace.check_changeable(&top.join(path))
        })?;
        self.check_visible(top, listing)
    }
}

fn is_below(path: &Path, folder: &Place) -> bool {
    path != folder.path() && path.starts_with(folder.path())
}

/// Fails if the removal would stop half way, or reach into another file system.
fn check_removable(top: &Place, listing: &Snapshot) -> Result<()> {
    let device = top
        .parent()
        .map(|folder| folder.stat())
        .transpose()?
        .flatten()
        .map(|meta| meta.device);
    for folder in listing
        .0
        .iter()
        .filter(|entry| entry.node == Node::Folder)
        .map(|entry| entry.place(top))
    {
        let Some(meta) = folder.stat()? else { continue };
        if Some(meta.device) != device {
            return Err(Code::Unsupported.error(format!("{folder} is a mount point")));
        } else if !attributes::is_ours(meta.uid) && !attributes::may_write(&folder) {
            return Err(Code::Denied.error(format!("{folder} may not be emptied by this user")));
        }
    }
    Ok(())
}

pub(super) fn too_large_to_keep(what: impl std::fmt::Display, size: u64) -> Error {
    let (size, capacity) = (units::size(size), units::size(CAPACITY));
    let message =
        format!("{what} takes {size}, more than the {capacity} that the journal can keep for undo");
    Code::TooLarge
        .error(message)
        .hint(phrase![flag("permanent"), " goes ahead without undo"])
}
