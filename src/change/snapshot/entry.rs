//! One file, link or folder of a snapshot.

use std::fs::File;
use std::io;

use rustix::fs;
use serde::{Deserialize, Serialize};

use super::digest::FileDigest;
use super::raw_bytes::RawBytes;
use crate::workspace::{Kind, Meta, Place};

/// How closely files are looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// No file is opened.
    Listing,
    /// Each file is hashed, and its extended attributes are read.
    Content,
}

/// The kind of an entry, with what it holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SnapshotNode {
    File(FileDigest),
    /// A symlink, with its target.
    Link(RawBytes),
    Folder,
    /// A FIFO, socket or device. It holds no data, and is not made again.
    Special,
}

/// All that it takes to make an entry again, but for a file's bytes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SnapshotEntry {
    /// From the snapshot's top; empty for the top itself.
    pub path: RawBytes,
    pub node: SnapshotNode,
    pub mode: u32,
    /// User and group. `None` for something new, which is the caller's and whose mode the umask narrows.
    pub owner: Option<(u32, u32)>,
    /// `None` for something new or rewritten, which gets the time at which it is made.
    pub mtime_ns: Option<i64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub xattrs: Vec<(RawBytes, RawBytes)>,
    /// Of the file that was found; zero for something new, and in records of version 1.
    #[serde(default)]
    pub inode: u64,
    /// The file that was found had other hard links.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub linked: bool,
}

impl SnapshotEntry {
    /// Something that does not exist yet.
    pub fn new(node: SnapshotNode, mode: u32) -> Self {
        Self {
            path: RawBytes::default(),
            node,
            mode,
            owner: None,
            mtime_ns: None,
            xattrs: Vec::new(),
            inode: 0,
            linked: false,
        }
    }

    /// Something that exists. Extended attributes are read only from what is `opened`.
    pub fn found(node: SnapshotNode, meta: Meta, opened: Option<&File>) -> Self {
        Self {
            path: RawBytes::default(),
            node,
            mode: meta.mode,
            owner: Some((meta.uid, meta.gid)),
            mtime_ns: Some(meta.mtime_ns),
            xattrs: opened.map(extended_attributes).unwrap_or_default(),
            inode: meta.inode,
            linked: meta.kind == Kind::File && meta.links > 1,
        }
    }

    pub(super) fn read(place: &Place, detail: Detail) -> io::Result<Self> {
        let (parent, name) = place.open_parent()?;
        let meta = parent.stat(name)?;
        let mut opened = None;
        if detail == Detail::Content && matches!(meta.kind, Kind::File | Kind::Dir) {
            opened = Some(parent.open_file(name)?);
        }
        let node = match (meta.kind, &opened) {
            (Kind::File, Some(file)) => SnapshotNode::File(FileDigest::of_reader(file, meta.size)?),
            (Kind::File, None) => SnapshotNode::File(FileDigest {
                size: meta.size,
                hash: 0,
            }),
            (Kind::Dir, _) => SnapshotNode::Folder,
            (Kind::Symlink, _) => SnapshotNode::Link(parent.read_link(name)?.as_path().into()),
            _ => SnapshotNode::Special,
        };
        Ok(Self::found(node, meta, opened.as_ref()))
    }

    /// This same file with other content.
    pub fn rewritten(&self, digest: FileDigest) -> Self {
        Self {
            node: SnapshotNode::File(digest),
            mtime_ns: None,
            linked: false,
            ..self.clone()
        }
    }

    pub fn is_folder(&self) -> bool {
        self.node == SnapshotNode::Folder
    }

    /// `None` unless this is a regular file.
    pub fn digest(&self) -> Option<FileDigest> {
        match self.node {
            SnapshotNode::File(digest) => Some(digest),
            _ => None,
        }
    }

    /// Where this entry is when its snapshot's top is at `top`.
    pub fn place(&self, top: &Place) -> Place {
        if self.path.0.is_empty() {
            top.clone()
        } else {
            top.join(self.path.as_path())
        }
    }
}

/// The names and values of the extended attributes that can be read.
pub fn extended_attributes(file: &File) -> Vec<(RawBytes, RawBytes)> {
    let names = attribute_names(file).unwrap_or_default();
    let mut attributes = Vec::new();
    for name in names.split(|&byte| byte == 0) {
        if !name.is_empty()
            && let Ok(value) = attribute_value(file, name)
        {
            attributes.push((RawBytes(name.to_vec()), RawBytes(value)));
        }
    }
    attributes
}

/// The names end to end, each with a NUL after it.
fn attribute_names(file: &File) -> io::Result<Vec<u8>> {
    let mut names = vec![0; fs::flistxattr_query(file)?];
    if !names.is_empty() {
        let size = fs::flistxattr(file, &mut names[..])?;
        names.truncate(size);
    }
    Ok(names)
}

fn attribute_value(file: &File, name: &[u8]) -> io::Result<Vec<u8>> {
    let mut value = vec![0; fs::fgetxattr_query(file, name)?];
    if !value.is_empty() {
        let size = fs::fgetxattr(file, name, &mut value[..])?;
        value.truncate(size);
    }
    Ok(value)
}
