//! Moving and copying whole files and folders.

use super::allowed::too_large_to_keep;
use super::operations::digest_of_small_file;
use super::overlay::Plan;
use super::slot::{ContentOrigin, PlannedMove, key};
use crate::change::journal::{ByteSource, CAPACITY, MoveStep};
use crate::change::snapshot::{Detail, Snapshot, SnapshotEntry, SnapshotNode};
use crate::error::{About, Code, Result};
use crate::phrase;
use crate::phrase::flag;
use crate::workspace::{Kind, Links, Meta, Place, is_secret};

/// What may happen to a file that is in the way.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overwrite {
    pub allowed: bool,
    /// Without keeping it for undo.
    pub permanent: bool,
}

/// What [`Plan::take`] has removed, to be put somewhere else.
#[derive(Debug)]
pub struct Taken {
    from: Place,
    snapshot: Snapshot,
    source: ByteSource,
    origin: ContentOrigin,
}

/// Moving.
impl Plan<'_> {
    /// Moves a file, link or folder.
    pub fn rename(&mut self, from: &Place, to: &Place, overwrite: Overwrite) -> Result<()> {
        let (from, to) = &self.ends_as_listed(from, to);
        let respells = to.is_respelling_of(from)?;
        let seen = self.existing(from)?;
        if !respells {
            self.check_distinct(from, seen, to)?;
        }
        let listing = Snapshot::take(from, Detail::Listing)?;
        self.check_may_leave(from, &listing)?;
        self.check_visible(to, &listing)?;
        let digest = digest_of_small_file(from, seen);
        self.tags.check(from, digest)?;
        if !respells && !self.is_vacant(to)? {
            self.check_in_the_way(seen, to, overwrite)?;
            if seen.kind == Kind::Dir && !to.open_dir()?.entries().about(to)?.is_empty() {
                return Err(Code::Exists.error(format!("{to} is a folder that is not empty")));
            }
            self.remove(to, overwrite.permanent)?;
        }
        if crosses_mounts(from, to) {
            let taken = self.take_out(from, overwrite.permanent)?;
            return self.put(to, taken);
        }
        let step = MoveStep {
            path: from.path().into(),
            to: to.path().into(),
            digest,
            identity: listing.identity(),
            is_folder: seen.kind == Kind::Dir,
            respells,
        };
        self.share_secrecy(from, to);
        self.arrivals.insert(key(to).to_owned());
        self.departures.insert(from.folded_path(), from.clone());
        let planned = PlannedMove {
            from: from.clone(),
            to: to.clone(),
            seen,
            step,
        };
        self.moves.insert(key(from).to_owned(), planned);
        Ok(())
    }

    /// Removes what is at `place`, with the edits that the plan has made to it, for [`put`](Self::put).
    pub fn take(&mut self, place: &Place) -> Result<Taken> {
        self.take_out(place, false)
    }

    fn take_out(&mut self, place: &Place, permanent: bool) -> Result<Taken> {
        let planned = self.slots.get(key(place)).map(|slot| Taken {
            from: place.clone(),
            snapshot: slot.after.clone(),
            source: slot.source.clone(),
            origin: slot.origin,
        });
        self.remove(place, permanent)?;
        if let Some(taken) = planned {
            return Ok(taken);
        }
        let snapshot = if permanent {
            Snapshot::take(place, Detail::Content)?
        } else {
            self.slot(place)?.before.clone()
        };
        Ok(Taken {
            from: place.clone(),
            snapshot,
            source: ByteSource::Workspace(place.clone()),
            origin: ContentOrigin::Existing,
        })
    }

    /// Ends a move that [`take`](Self::take) began, in the place of whatever is at `place`.
    pub fn put(&mut self, place: &Place, taken: Taken) -> Result<()> {
        self.share_secrecy(&taken.from, place);
        let slot = self.slot(place)?;
        slot.set(taken.snapshot, taken.source, taken.origin);
        slot.moved_from = Some(taken.from);
        Ok(())
    }

    /// Records that content passes between two files, so that no diff shows either if one holds secrets.
    pub fn share_secrecy(&mut self, from: &Place, to: &Place) {
        if is_secret(from.path()) != is_secret(to.path()) {
            self.header.secrets.push(from.path().into());
            self.header.secrets.push(to.path().into());
        }
    }
}

/// Copying.
impl Plan<'_> {
    /// Copies a file, link or folder. A folder that is there already is merged into.
    pub fn copy(
        &mut self,
        from: &Place,
        to: &Place,
        overwrite: Overwrite,
        preserve: bool,
    ) -> Result<()> {
        let (from, to) = &self.ends_as_listed(from, to);
        let top = self.existing(from)?;
        self.check_distinct(from, top, to)?;
        let listing = Snapshot::take(from, Detail::Listing)?;
        self.check_visible(from, &listing)?;
        for entry in &listing.entries {
            self.workspace.check_changeable(&entry.place(to))?;
            if entry.node == SnapshotNode::Special {
                let message = format!("{} is no file, folder or link", entry.place(from));
                return Err(Code::Unsupported.error(message));
            }
        }
        let mut pending = vec![(from.clone(), to.clone())];
        while let Some((from, to)) = pending.pop() {
            let meta = self.existing(&from)?;
            self.check_distinct(&from, meta, &to)?;
            if meta.kind == Kind::Dir && is_folder(&to)? {
                for (name, _) in from.open_dir()?.entries().about(&from)? {
                    pending.push((from.join(&name), to.join(&name)));
                }
            } else {
                self.copy_whole(&from, meta, &to, overwrite, preserve)?;
            }
        }
        // A tag that no overwritten file has claimed is that of the source.
        self.check_tag_of(from, top)
    }

    /// Copies to a place that holds no folder to merge into.
    fn copy_whole(
        &mut self,
        from: &Place,
        meta: Meta,
        to: &Place,
        overwrite: Overwrite,
        preserve: bool,
    ) -> Result<()> {
        let is_occupied = !self.is_vacant(to)?;
        if is_occupied {
            self.check_in_the_way(meta, to, overwrite)?;
        }
        let mut snapshot = Snapshot::take(from, Detail::Content)?;
        let source = ByteSource::Workspace(from.clone());
        self.share_secrecy(from, to);

        // As with cp(1), a file that is overwritten stays itself, and a link leads on to its target.
        if is_occupied
            && !overwrite.permanent
            && let Some(digest) = snapshot.digest()
        {
            let target = self
                .workspace
                .resolve_for_change(to.path(), Links::Follow)?;
            if let Some(there) = target.stat()?
                && there.size > CAPACITY
            {
                return Err(too_large_to_keep(to, there.size));
            }
            self.share_secrecy(from, &target);
            return self.fill(&target, digest, source, ContentOrigin::Copied, meta.mode);
        }

        if is_occupied {
            self.remove(to, overwrite.permanent)?;
        }
        for entry in &mut snapshot.entries {
            entry.linked = false;
            if !preserve {
                *entry = SnapshotEntry {
                    path: entry.path.clone(),
                    ..SnapshotEntry::new(entry.node.clone(), entry.mode)
                };
            }
        }
        self.slot(to)?.set(snapshot, source, ContentOrigin::Copied);
        Ok(())
    }

    /// Both ends spelled as their folders list them, so that paths which differ are different places.
    /// Only the last name of `to` stays as it was given, because that may be the new spelling.
    fn ends_as_listed(&mut self, from: &Place, to: &Place) -> (Place, Place) {
        let from = self.spellings.as_listed(self.workspace, from);
        if let (Some(folder), Some(name)) = (to.parent(), to.path().file_name()) {
            let listed = self.spellings.as_listed(self.workspace, &folder);
            if listed != folder {
                return (from, listed.join(name));
            }
        }
        (from, to.clone())
    }

    fn existing(&self, place: &Place) -> Result<Meta> {
        place.stat()?.ok_or_else(|| self.workspace.not_found(place))
    }

    /// Fails if `to` is the source itself, lies inside it, or is where another source goes.
    fn check_distinct(&self, from: &Place, meta: Meta, to: &Place) -> Result<()> {
        if meta.kind == Kind::Symlink
            && let Some((target, _)) = self.workspace.probe(from.path())
            && target == *to
        {
            let message = format!("{from} and {to} are the same file: {from} is a link to it");
            return Err(Code::InvalidInput.error(message));
        }
        let is_same_file = meta.kind == Kind::File && meta.links > 1 && to.stat()? == Some(meta);
        if from == to || is_same_file || to.is_respelling_of(from)? {
            let message = format!("{from} and {to} are the same {}", meta.kind.noun());
            return Err(Code::InvalidInput.error(message));
        }
        if to.path().starts_with(from.path()) && !self.holds_a_root(from) {
            return Err(
                Code::InvalidInput.error(format!("{from} cannot go inside itself, to {to}"))
            );
        }
        let slot = self.slots.get(key(to));
        if slot.is_some_and(|slot| slot.is_changed() && !slot.after.is_absent())
            || self.arrivals.contains(key(to))
        {
            return Err(Code::Exists.error(format!("two of the sources would both become {to}")));
        }
        Ok(())
    }

    /// Fails unless `source` may replace what is at `to`.
    fn check_in_the_way(&self, source: Meta, to: &Place, overwrite: Overwrite) -> Result<()> {
        let source_is_folder = source.kind == Kind::Dir;
        let target_is_folder = is_folder(to)?;
        if target_is_folder && !source_is_folder {
            let message = format!("{to} is a folder, which a file cannot replace");
            return Err(Code::IsDirectory.error(message));
        }
        if source_is_folder && !target_is_folder {
            return Err(Code::Exists.error(format!("{to} exists, and is not a folder")));
        }
        if !overwrite.allowed {
            let hint = phrase![flag("force"), " overwrites it"];
            return Err(Code::Exists.error(format!("{to} exists")).hint(hint));
        }
        self.require_unprotected(to)
    }
}

fn is_folder(place: &Place) -> Result<bool> {
    Ok(place.stat()?.is_some_and(|meta| meta.kind == Kind::Dir))
}

/// Whether a rename cannot get from `from` to `to`.
fn crosses_mounts(from: &Place, to: &Place) -> bool {
    let mount_above = |place: &Place| {
        let mut folders = std::iter::successors(place.parent(), Place::parent);
        folders.find_map(|folder| folder.open_dir().ok()?.mount().ok())
    };
    to.is_mount_point() || mount_above(from) != mount_above(to)
}
