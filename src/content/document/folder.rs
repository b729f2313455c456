//! An archive as a folder that can be listed.

use std::io;
use std::path::{Path, PathBuf};

use super::format::Format;
use super::layers::{FileLayer, Found, Peeled};
use crate::content::archive::{Archive, Blob, Stored};
use crate::error::{About, Result};
use crate::name::Name;
use crate::workspace::{Kind, Meta, Place, Workspace};

/// For a path that does not exist but leads into an archive: the archive, and the path inside it.
/// Whether the archive has such a member shows when it is opened.
pub fn locate(workspace: &Workspace, path: &Path) -> Option<(Place, Meta, PathBuf)> {
    // The policy judges the whole path, as it would in a real folder.
    workspace.resolve(path).ok()?;
    for outer in path.ancestors().skip(1) {
        let Some((place, meta)) = workspace.probe(outer) else {
            continue;
        };
        let (file, _) = place.open_file().ok()?;
        let start = Blob::of_file(file).ok()?.start().ok()?;
        return match Format::of(place.path(), &start)? {
            Format::Zip | Format::Office | Format::Tar | Format::Gzip => {
                Some((place, meta, path.strip_prefix(outer).ok()?.to_owned()))
            }
            Format::Pdf | Format::Notebook | Format::Image => None,
        };
    }
    None
}

/// The path of what lies `inside` the file `outer`, as the caller would write it.
pub fn shown_path(outer: &Path, inside: &Path) -> PathBuf {
    if inside.as_os_str().is_empty() {
        outer.to_owned()
    } else {
        outer.join(inside)
    }
}

/// An archive, or a folder in one.
pub struct Folder {
    archive: Archive,
    /// From the archive's top.
    path: PathBuf,
    /// That of the file on the disk, for what the archive does not say.
    outer: Meta,
}

/// A file, folder or link in an archive.
#[derive(Clone, Debug)]
pub struct Member {
    /// From the folder that was listed. It only leads down, and names nothing on the disk.
    pub path: PathBuf,
    pub meta: Meta,
    /// What a link names.
    pub target: Option<PathBuf>,
}

impl Folder {
    pub(super) fn new(archive: Archive, path: PathBuf, outer: Meta) -> Self {
        Self {
            archive,
            path,
            outer,
        }
    }

    /// `None` for a file that is no archive, and for an office file.
    pub fn open(place: &Place, inside: &Path) -> Result<Option<Self>> {
        let (file, outer) = place.open_file()?;
        let open = || -> io::Result<_> {
            let layer = FileLayer::new(place.path(), Blob::of_file(file)?);
            let (holder, path) = match layer.find(inside)? {
                Found::Folder(holder, path) => (holder, path),
                Found::File(file) if is_office_file(&file)? => return Ok(None),
                Found::File(file) => match file.peel()? {
                    Peeled::Archive(holder) => (holder, PathBuf::new()),
                    _ => return Ok(None),
                },
            };
            Ok(Some(Self::new(holder.archive, path, outer)))
        };
        open().about(Name::of(&shown_path(place.shown(), inside)))
    }

    /// All that lies below this folder, at any depth, in path order.
    pub fn members(&self) -> impl Iterator<Item = Member> {
        self.archive.below(&self.path).map(|(path, stored)| {
            let below = path.strip_prefix(&self.path).unwrap_or(path);
            Member::new(below, stored, self.outer)
        })
    }
}

/// Even a damaged or encrypted office file can be listed as the file that it is.
fn is_office_file(file: &FileLayer) -> io::Result<bool> {
    Ok(Format::of(&file.name, &file.blob.start()?) == Some(Format::Office))
}

impl Member {
    /// The member at the path `inside`, which is not empty.
    pub fn at(place: &Place, inside: &Path) -> Result<Self> {
        let (file, outer) = place.open_file()?;
        let find = || -> io::Result<_> {
            let layer = FileLayer::new(place.path(), Blob::of_file(file)?);
            let (holder, path) = layer.find_holder(inside)?;
            Ok(Self::new(inside, holder.get(&path)?, outer))
        };
        find().about(Name::of(&shown_path(place.shown(), inside)))
    }

    fn new(path: &Path, stored: &Stored, outer: Meta) -> Self {
        let kind = stored.kind();
        let usual_mode = if kind == Kind::Dir { 0o755 } else { 0o644 };
        let mut meta = outer;
        meta.kind = kind;
        meta.size = stored.size;
        meta.mode = stored.mode.unwrap_or(usual_mode) & 0o7777;
        if let Some(seconds) = stored.modified {
            meta.mtime_ns = seconds.saturating_mul(1_000_000_000);
        }
        Self {
            path: path.to_owned(),
            meta,
            target: stored.target().map(Path::to_owned),
        }
    }
}
