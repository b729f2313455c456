//! Zip, tar and gzip, unpacked as they are read and never onto the disk.

mod blob;
mod gzip;
mod limits;
mod listing;
mod tar;
mod zip;

use std::io;
use std::ops::Bound;
use std::path::Path;

pub use self::blob::Blob;
pub use self::gzip::gunzip;
pub use self::limits::{damaged, fault, too_large};
pub use self::listing::Stored;
use self::listing::{Data, MemberTable};
pub use self::tar::is_tar;
use crate::error::Code;
use crate::name::Name;

/// A zip or tar file whose table of contents has been read.
pub struct Archive {
    blob: Blob,
    listing: MemberTable,
}

impl Archive {
    pub fn zip(blob: Blob) -> io::Result<Self> {
        let listing = zip::list(&blob)?;
        Ok(Self { blob, listing })
    }

    pub fn tar(blob: Blob) -> io::Result<Self> {
        let listing = tar::list(&blob)?;
        Ok(Self { blob, listing })
    }

    /// The file, folder or link at `path`.
    pub fn get(&self, path: &Path) -> Option<&Stored> {
        self.listing.members.get(path)
    }

    /// All that lies below `folder`, in path order, with its path from the archive's top.
    pub fn below<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = (&'a Path, &'a Stored)> {
        let after_folder = (Bound::Excluded(folder), Bound::Unbounded);
        let members = self.listing.members.range::<Path, _>(after_folder);
        members
            .take_while(move |(path, _)| path.starts_with(folder))
            .map(|(path, stored)| (path.as_path(), stored))
    }

    /// The files below `folder` in the order that is quickest to read: a gzipped tar cannot go back.
    pub fn files_below<'a>(&'a self, folder: &'a Path) -> Vec<(&'a Path, &'a Stored)> {
        let mut files: Vec<_> = self.below(folder).collect();
        files.retain(|(_, stored)| stored.is_file());
        files.sort_by_key(|(_, stored)| match stored.data {
            Data::Plain { offset } => offset,
            _ => 0,
        });
        files
    }

    /// Whether the limit on unpacking has been reached.
    pub fn is_spent(&self) -> bool {
        self.blob.meter().is_spent()
    }

    /// The content of a member that is a file.
    pub fn open(&self, stored: &Stored) -> io::Result<Blob> {
        match &stored.data {
            Data::Plain { offset } => Ok(self.blob.slice(*offset, stored.size)),
            Data::Zipped(entry) => zip::open(&self.blob, *entry),
            Data::Folder => Err(io::ErrorKind::IsADirectory.into()),
            Data::Link(target) => {
                let message = format!(
                    "a link to {}, and links in an archive are not followed",
                    Name::of(target)
                );
                Err(fault(Code::Unsupported.error(message)))
            }
            Data::Unreadable(code, reason) => Err(fault(code.error(*reason))),
        }
    }
}
