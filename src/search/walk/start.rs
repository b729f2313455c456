//! Where a walk starts: at a file or folder on the disk, or for a listing also in an archive.

use std::path::Path;

use crate::content::document::{self, Member};
use crate::error::{Code, Result};
use crate::workspace::{Kind, Links, Meta, Place, Workspace};

/// A file or folder that a call named.
pub type Start = (Place, Meta);

/// What `path` leads to. A link to nothing is still an entry, and stands for itself.
pub fn find_start(workspace: &Workspace, path: &Path) -> Result<Start> {
    match workspace.existing(path) {
        Err(error) if error.code == Code::NotFound => workspace.existing_with(path, Links::Keep),
        found => found,
    }
}

/// A start for a tool that lists names, to which an archive is a folder.
pub struct ListingStart {
    /// Inside an archive, this is a path that the disk does not have.
    pub place: Place,
    pub kind: Kind,
    pub(super) archived: Option<Archived>,
}

/// The part of an archive that a [`ListingStart`] stands for.
pub(super) enum Archived {
    /// All that lies below a folder, in path order.
    Folder(Vec<Member>),
    File(Member),
}

impl ListingStart {
    /// What `path` leads to, on the disk or in an archive.
    pub fn find(workspace: &Workspace, path: &Path) -> Result<Self> {
        let (place, meta) = match find_start(workspace, path) {
            Ok(start) => start,
            Err(missing) if missing.code == Code::NotFound => {
                let (archive, _, inside) = document::locate(workspace, path).ok_or(missing)?;
                return Self::inside_archive(&archive, &inside);
            }
            Err(error) => return Err(error),
        };
        // A file that may not be read can still be listed.
        if meta.kind == Kind::File
            && place.open_file().is_ok()
            && let Some(folder) = document::Folder::open(&place, Path::new(""))?
        {
            return Ok(Self::archived_folder(place, &folder));
        }
        Ok(Self::on_disk((place, meta)))
    }

    /// The file or folder itself, even if it is an archive.
    pub fn on_disk((place, meta): Start) -> Self {
        Self {
            place,
            kind: meta.kind,
            archived: None,
        }
    }

    /// An archive, or a folder in one, whose path is that of `place`.
    pub fn archived_folder(place: Place, folder: &document::Folder) -> Self {
        Self {
            place,
            kind: Kind::Dir,
            archived: Some(Archived::Folder(folder.members().collect())),
        }
    }

    fn inside_archive(archive: &Place, inside: &Path) -> Result<Self> {
        let place = archive.join(inside.components().as_path());
        if let Some(folder) = document::Folder::open(archive, inside)? {
            return Ok(Self::archived_folder(place, &folder));
        }
        let member = Member::at(archive, inside)?;
        Ok(Self {
            place,
            kind: member.meta.kind,
            archived: Some(Archived::File(member)),
        })
    }
}

/// Either kind of start, as the walker takes it.
#[derive(Clone, Copy)]
pub(super) struct WalkStart<'a> {
    pub place: &'a Place,
    pub kind: Kind,
    pub archived: Option<&'a Archived>,
}

impl<'a> From<&'a Start> for WalkStart<'a> {
    fn from((place, meta): &'a Start) -> Self {
        Self {
            place,
            kind: meta.kind,
            archived: None,
        }
    }
}

impl<'a> From<&'a ListingStart> for WalkStart<'a> {
    fn from(start: &'a ListingStart) -> Self {
        Self {
            place: &start.place,
            kind: start.kind,
            archived: start.archived.as_ref(),
        }
    }
}
