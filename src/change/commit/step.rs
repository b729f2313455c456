//! The steps that a change is made of, and how each is staged, applied and rolled back.

use std::io::ErrorKind;

use rustix::fs::OFlags;
use serde::{Deserialize, Serialize};

use super::record::{Phase, Source, changed_meanwhile};
use super::snapshot::{Bytes, Detail, Digest, Entry, Snapshot};
use super::tree::{self, Syncer};
use super::{attributes, fault};
use crate::error::{About, Code, Error, Result};
use crate::output::Name;
use crate::workspace::{Meta, Place, Workspace};

/// Paths are real and absolute.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "snake_case")]
pub enum Step {
    Swap(Swap),
    Move {
        path: Bytes,
        to: Bytes,
        inode: u64,
        digest: Option<Digest>,
    },
    /// `asked` tells a folder that the caller named from one made to hold a file.
    MakeFolder {
        path: Bytes,
        mode: u32,
        /// The umask has no say in the mode.
        #[serde(default)]
        exact: bool,
        asked: bool,
    },
    /// Does nothing unless the folder is empty.
    RemoveFolder {
        path: Bytes,
        mode: u32,
        #[serde(default)]
        exact: bool,
        asked: bool,
    },
}

/// Puts one snapshot in the place of another. Either may be absent.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Swap {
    pub path: Bytes,
    pub before: Snapshot,
    pub after: Snapshot,
    pub method: Method,
    /// How many of the folders above `path` do not exist yet. It is staged in the first that does.
    pub missing_folders: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    Rename,
    /// The file itself is overwritten.
    InPlace,
    /// Like `Rename`, but `before` is only listed, not kept.
    Permanent,
}

impl Step {
    pub fn path(&self) -> &Bytes {
        match self {
            Self::Swap(Swap { path, .. })
            | Self::Move { path, .. }
            | Self::MakeFolder { path, .. }
            | Self::RemoveFolder { path, .. } => path,
        }
    }

    /// Steps run in this order, so that a path is vacated before anything arrives there.
    pub fn order(&self) -> (u8, isize) {
        let depth = self.path().0.len() as isize;
        match self {
            Self::Swap(swap) if swap.after.is_absent() => (0, 0),
            Self::MakeFolder { .. } => (1, depth),
            Self::Move { .. } => (2, 0),
            Self::RemoveFolder { .. } => (3, -depth),
            Self::Swap(_) => (4, 0),
        }
    }
}

/// The place of a path from a record, which must still be in a root.
pub fn place_of(workspace: &Workspace, path: &Bytes) -> Result<Place> {
    let path = path.as_path();
    let place = workspace.place_at(path).ok_or_else(|| {
        let message = format!("{} is outside the workspace", Name::of(path));
        Code::OutsideWorkspace
            .error(message)
            .hint("give the same --allow as the call that made the change")
    })?;
    workspace.check_changeable(&place).map(|()| place)
}

/// A step at its place in the workspace.
pub struct Site<'a> {
    pub workspace: &'a Workspace,
    pub step: &'a Step,
    pub place: Place,
    /// The start of its temporary names.
    pub stem: String,
}

impl Site<'_> {
    fn temporary(&self, role: &str, missing_folders: usize) -> Place {
        let folder = std::iter::successors(self.place.parent(), Place::parent).nth(missing_folders);
        folder
            .unwrap_or_else(|| self.place.clone())
            .join(format!("{}.{role}", self.stem))
    }

    /// Where the new snapshot is made.
    pub fn staged(&self, swap: &Swap) -> Place {
        self.temporary("new", swap.missing_folders)
    }

    /// Where the old snapshot waits until the change is done, if a rename cannot simply replace it.
    fn aside(&self, swap: &Swap) -> Option<Place> {
        let needed =
            swap.before.is_folder() || swap.after.is_folder() || swap.method == Method::Permanent;
        (needed && !swap.before.is_absent()).then(|| self.temporary("old", 0))
    }

    pub fn stage(&self, source: &Source, syncer: &mut Syncer) -> Result<()> {
        match self.step {
            Step::Swap(swap) if swap.method != Method::InPlace && !swap.after.is_absent() => {
                tree::build(&self.staged(swap), &swap.after, source, &self.place, syncer)
            }
            _ => Ok(()),
        }
    }

    /// Fails if what the step replaces is no longer what was `seen` when it was planned.
    pub fn check(&self, seen: Option<Meta>) -> Result<()> {
        let unchanged = match self.step {
            Step::Swap(swap) if swap.before.is_folder() => {
                Snapshot::take(&self.place, Detail::Listing)?.same_listing(&swap.before)
            }
            _ => seen.is_none() || self.place.stat()? == seen,
        };
        if unchanged {
            Ok(())
        } else {
            Err(changed_meanwhile(&self.place))
        }
    }

    pub fn apply(&self, source: &Source) -> Result<()> {
        let place = &self.place;
        match self.step {
            Step::Swap(swap) => self.swap(swap, source),
            Step::Move { to, .. } => {
                let to = place_of(self.workspace, to)?;
                tree::rename_new(place, &to).about(format_args!("moving {place} to {to}"))
            }
            Step::MakeFolder {
                mode, exact: true, ..
            } => tree::make_folder_exactly(place, *mode).about(place),
            Step::MakeFolder { mode, .. } => match tree::make_folder(place, *mode) {
                Err(error)
                    if error.kind() == ErrorKind::AlreadyExists && place.open_dir().is_ok() =>
                {
                    Ok(())
                }
                made => made.about(place),
            },
            Step::RemoveFolder { .. } => {
                let _ = tree::remove_folder(place);
                Ok(())
            }
        }
    }

    fn swap(&self, swap: &Swap, source: &Source) -> Result<()> {
        let place = &self.place;
        if let (Method::InPlace, Some(after)) = (swap.method, swap.after.file()) {
            return overwrite(place, after, source);
        }
        let aside = self.aside(swap);
        if let Some(aside) = &aside {
            tree::rename_new(place, aside).about(place)?;
            fault::point()?;
        }
        match (
            swap.after.is_absent(),
            swap.before.is_absent() || aside.is_some(),
        ) {
            (true, true) => Ok(()),
            (true, false) => tree::unlink(place),
            (false, true) => tree::rename_new(&self.staged(swap), place).about(place),
            (false, false) => tree::rename_over(&self.staged(swap), place).about(place),
        }
    }

    /// Removes what a step that is done has displaced.
    pub fn tidy(&self) -> Result<()> {
        match self.step {
            Step::Swap(swap) => self
                .aside(swap)
                .map_or(Ok(()), |aside| tree::remove(&aside).map(drop)),
            _ => Ok(()),
        }
    }

    /// Takes back as much of the step as has happened, which only the workspace can tell. It can be repeated.
    ///
    /// Returns false if the place has been written since, and so was left alone.
    pub fn roll_back(&self, phase: Phase, kept: &Source) -> Result<bool> {
        let place = &self.place;
        match self.step {
            Step::Swap(swap) => {
                let never_arrived = tree::remove(&self.staged(swap))?;
                if phase == Phase::Applying {
                    self.unswap(swap, never_arrived, kept)
                } else {
                    Ok(true)
                }
            }
            _ if phase != Phase::Applying => Ok(true),
            Step::Move { to, inode, .. } => {
                let to = place_of(self.workspace, to)?;
                let moved = to.stat()?.is_some_and(|meta| meta.inode == *inode);
                if moved {
                    unless_occupied(tree::rename_new(&to, place), place)
                } else {
                    Ok(true)
                }
            }
            Step::MakeFolder { .. } => {
                let _ = tree::remove_folder(place);
                Ok(true)
            }
            Step::RemoveFolder { mode, .. } => {
                unless_occupied(tree::make_folder(place, *mode), place).map(|_| true)
            }
        }
    }

    fn unswap(&self, swap: &Swap, never_arrived: bool, kept: &Source) -> Result<bool> {
        let place = &self.place;
        if let (Method::InPlace, Some(before), Some(after)) =
            (swap.method, swap.before.file(), swap.after.file())
        {
            return restore_in_place(place, before, after, kept);
        }
        let scratch = self.temporary("back", 0);
        tree::remove(&scratch)?;
        let aside = self.aside(swap);
        let (applied, untouched) = match swap.after.is_absent() {
            true => (place.stat()?.is_none(), true),
            false if never_arrived => (false, true),
            false => {
                let live = Snapshot::take(place, Detail::Content)?;
                (
                    live.same_content(&swap.after),
                    live.same_content(&swap.before),
                )
            }
        };
        if applied && aside.is_none() && !swap.before.is_absent() {
            let mut syncer = Syncer::default();
            tree::build(&scratch, &swap.before, kept, place, &mut syncer)?;
            let can_be_made = scratch.stat()?.is_some();
            syncer
                .finish()
                .and_then(|()| {
                    if can_be_made {
                        tree::rename_over(&scratch, place)
                    } else {
                        Ok(())
                    }
                })
                .about(place)?;
        } else if applied && !swap.after.is_absent() {
            // By way of a rename, so that a kill cannot leave half a folder that looks like someone's work.
            tree::rename_new(place, &scratch).about(place)?;
            tree::remove(&scratch)?;
        }
        match aside {
            Some(aside) if aside.stat()?.is_some() => {
                let returned = unless_occupied(tree::rename_new(&aside, place), place)?;
                tree::remove(&aside).map(|_| returned)
            }
            _ => Ok(applied || untouched),
        }
    }
}

fn unless_occupied(attempt: std::io::Result<()>, place: &Place) -> Result<bool> {
    match attempt {
        Ok(()) => Ok(true),
        Err(error) if matches!(error.kind(), ErrorKind::AlreadyExists | ErrorKind::NotFound) => {
            Ok(false)
        }
        Err(error) => Err(Error::io(place, error)),
    }
}

/// Writes over the old bytes before dropping the rest, so that going back needs no new space.
fn overwrite(place: &Place, entry: &Entry, source: &Source) -> Result<()> {
    let flags = OFlags::WRONLY | OFlags::NONBLOCK;
    let mut file = place
        .open_parent()
        .and_then(|(parent, name)| parent.open_with(name, flags, 0))
        .about(place)?;
    source.copy(entry, &mut file, place)?;
    fault::point()?;
    file.set_len(entry.digest().map_or(0, |digest| digest.size))
        .about(place)?;
    if Meta::of(&file).about(place)?.mode != entry.mode {
        attributes::set_mode(&file, entry.mode).about(place)?;
    }
    file.sync_data().about(place)
}

/// Brings back the old bytes of a file that holds nothing but its old and new ones, each where it belongs.
fn restore_in_place(place: &Place, before: &Entry, after: &Entry, kept: &Source) -> Result<bool> {
    let (old, new) = (kept.read(before, place)?, kept.read(after, place)?);
    let Ok((live, meta)) = place.read(old.len().max(new.len()) as u64) else {
        return Ok(false);
    };
    if live == old && meta.mode == before.mode {
        return Ok(true);
    }
    let ours = |(at, byte)| old.get(at) == Some(byte) || new.get(at) == Some(byte);
    let torn = live.len() >= old.len().min(new.len()) && live.iter().enumerate().all(ours);
    if torn {
        overwrite(place, before, kept).map(|()| true)
    } else {
        Ok(false)
    }
}
