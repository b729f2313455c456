//! An archive's table of contents, as a tree of harmless names.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::limits::{Meter, too_large};
use crate::error::Code;
use crate::workspace::Kind;

const MAX_MEMBERS: usize = 500_000;
/// The most that all paths and link targets may take together.
const MAX_NAME_BYTES: usize = 64 << 20;
/// Listing a member counts as unpacking this much, so that archives full of archives end too.
const MEMBER_COST: u64 = 1024;
/// Stands for `..` in a member's name, which would read as a way out of the archive.
const IN_PLACE_OF_PARENT: &str = "__";

/// What an archive says of one member.
#[derive(Debug)]
pub struct Stored {
    pub size: u64,
    /// The permission bits, where the archive has any.
    pub mode: Option<u32>,
    /// Seconds since 1970.
    pub modified: Option<i64>,
    pub(super) data: Data,
}

/// How to get a member's content.
#[derive(Debug)]
pub(super) enum Data {
    Folder,
    Link(PathBuf),
    /// As it is, from this offset in the archive.
    Plain {
        offset: u64,
    },
    Zipped(ZipEntry),
    /// A file whose content cannot be had, and why.
    Unreadable(Code, &'static str),
}

/// Where a member of a zip file lies, and how it is packed.
#[derive(Clone, Copy, Debug)]
pub(super) struct ZipEntry {
    pub header_offset: u64,
    pub packed_size: u64,
    pub is_deflated: bool,
    pub checksum: u32,
}

impl Stored {
    pub fn kind(&self) -> Kind {
        match self.data {
            Data::Folder => Kind::Dir,
            Data::Link(_) => Kind::Symlink,
            _ => Kind::File,
        }
    }

    pub fn is_file(&self) -> bool {
        self.kind() == Kind::File
    }

    /// What a link names.
    pub fn target(&self) -> Option<&Path> {
        match &self.data {
            Data::Link(target) => Some(target),
            _ => None,
        }
    }
}

/// The members by their paths, with the folders that those paths imply.
#[derive(Default)]
pub(super) struct MemberTable {
    pub members: BTreeMap<PathBuf, Stored>,
    name_bytes: usize,
}

impl MemberTable {
    /// Of two members with one name the later counts, as it does when the archive is extracted.
    pub fn add(&mut self, name: &[u8], stored: Stored, meter: &Meter) -> io::Result<()> {
        let path = harmless_path(name);
        if path.as_os_str().is_empty() {
            return Ok(());
        }
        for folder in path.ancestors().skip(1) {
            if folder.as_os_str().is_empty() || self.members.contains_key(folder) {
                break;
            }
            let implied = Stored {
                size: 0,
                mode: None,
                modified: stored.modified,
                data: Data::Folder,
            };
            self.insert(folder.to_owned(), implied, meter)?;
        }
        self.insert(path, stored, meter)
    }

    fn insert(&mut self, path: PathBuf, stored: Stored, meter: &Meter) -> io::Result<()> {
        meter.add_unpacked(MEMBER_COST)?;
        let target_bytes = stored.target().map_or(0, |to| to.as_os_str().len());
        self.name_bytes += path.as_os_str().len() + target_bytes;
        if self.name_bytes > MAX_NAME_BYTES {
            return Err(too_large("the names in the archive are too long to list"));
        }
        if self.members.len() == MAX_MEMBERS {
            return Err(too_large(format!(
                "the archive is above the limit of {MAX_MEMBERS} members"
            )));
        }
        self.members.insert(path, stored);
        Ok(())
    }
}

/// `name` as a path that only leads down.
fn harmless_path(name: &[u8]) -> PathBuf {
    let mut path = PathBuf::new();
    for part in name.split(|byte| *byte == b'/') {
        match part {
            b"" | b"." => {}
            b".." => path.push(IN_PLACE_OF_PARENT),
            _ => path.push(OsStr::from_bytes(part)),
        }
    }
    path
}
