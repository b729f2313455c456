//! A description of what is at a path: nothing, a file, a link, or a folder with all that is in it.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::attributes;
use crate::content::text::Tag;
use crate::error::{About, Result};
use crate::workspace::{Kind, Meta, Place};

/// A path, a name or an attribute. In JSON it is a string if it can be, else a list of bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Spelled", into = "Spelled")]
pub struct Bytes(pub Vec<u8>);

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Spelled {
    Text(String),
    List(Vec<u8>),
}

impl From<Spelled> for Bytes {
    fn from(spelled: Spelled) -> Self {
        match spelled {
            Spelled::Text(text) => Self(text.into_bytes()),
            Spelled::List(bytes) => Self(bytes),
        }
    }
}

impl From<Bytes> for Spelled {
    fn from(bytes: Bytes) -> Self {
        String::from_utf8(bytes.0).map_or_else(|error| Self::List(error.into_bytes()), Self::Text)
    }
}

impl<P: AsRef<OsStr> + ?Sized> From<&P> for Bytes {
    fn from(path: &P) -> Self {
        Self(path.as_ref().as_bytes().to_vec())
    }
}

impl Bytes {
    pub fn as_path(&self) -> &Path {
        Path::new(OsStr::from_bytes(&self.0))
    }
}

/// Stands for a file's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Digest {
    pub size: u64,
    /// XXH3-64; zero where the file was only listed.
    pub hash: u64,
}

impl Digest {
    pub fn of(bytes: &[u8]) -> Self {
        Self {
            size: bytes.len() as u64,
            hash: xxh3_64(bytes),
        }
    }

    /// Copies `from` to its end, which is expected after about `size` bytes.
    pub fn of_copy(mut from: impl Read, to: &mut dyn Write, size: u64) -> io::Result<Self> {
        let mut buffer = vec![0; size.clamp(512, 256 << 10) as usize];
        let (mut hasher, mut size) = (Xxh3Default::new(), 0);
        loop {
            match from.read(&mut buffer) {
                Ok(0) => {
                    return Ok(Self {
                        size,
                        hash: hasher.digest(),
                    });
                }
                Ok(count) => {
                    hasher.update(&buffer[..count]);
                    to.write_all(&buffer[..count])?;
                    size += count as u64;
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
    }

    pub fn tag(self) -> Tag {
        Tag::from_hash(self.hash)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Node {
    File(Digest),
    Link(Bytes),
    Folder,
    /// A FIFO, socket or device. It holds no data, and is not made again.
    Special,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    /// From the snapshot's top; empty for the top itself.
    pub path: Bytes,
    pub node: Node,
    pub mode: u32,
    /// User and group. `None` for something new, which is the caller's and whose mode the umask narrows.
    pub owner: Option<(u32, u32)>,
    pub mtime_ns: Option<i64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub xattrs: Vec<(Bytes, Bytes)>,
}

impl Entry {
    pub fn new(node: Node, mode: u32) -> Self {
        Self {
            path: Bytes::default(),
            node,
            mode,
            owner: None,
            mtime_ns: None,
            xattrs: Vec::new(),
        }
    }

    pub fn found(node: Node, meta: Meta, opened: Option<&File>) -> Self {
        let xattrs = opened.map(attributes::extended).unwrap_or_default();
        Self {
            owner: Some((meta.uid, meta.gid)),
            mtime_ns: Some(meta.mtime_ns),
            xattrs,
            ..Self::new(node, meta.mode)
        }
    }

    pub fn digest(&self) -> Option<Digest> {
        match self.node {
            Node::File(digest) => Some(digest),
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

    fn read(place: &Place, detail: Detail) -> io::Result<Self> {
        let (parent, name) = place.open_parent()?;
        let meta = parent.stat(name)?;
        let readable = detail == Detail::Content && matches!(meta.kind, Kind::File | Kind::Dir);
        let opened = readable.then(|| parent.open_file(name)).transpose()?;
        let node = match (meta.kind, &opened) {
            (Kind::File, Some(file)) => {
                Node::File(Digest::of_copy(file, &mut io::sink(), meta.size)?)
            }
            (Kind::File, None) => Node::File(Digest {
                size: meta.size,
                hash: 0,
            }),
            (Kind::Dir, _) => Node::Folder,
            (Kind::Symlink, _) => Node::Link(Bytes::from(&parent.read_link(name)?)),
            _ => Node::Special,
        };
        Ok(Self::found(node, meta, opened.as_ref()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// No file is opened.
    Listing,
    Content,
}

/// Entries in order of name, each folder before what it holds. Empty if nothing is there.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Snapshot(pub Vec<Entry>);

impl From<Entry> for Snapshot {
    fn from(entry: Entry) -> Self {
        Self(vec![entry])
    }
}

impl Snapshot {
    pub fn take(top: &Place, detail: Detail) -> Result<Self> {
        let mut entries = Vec::new();
        let mut pending: Vec<PathBuf> = top.stat()?.map(|_| PathBuf::new()).into_iter().collect();
        while let Some(path) = pending.pop() {
            let place = if entries.is_empty() {
                top.clone()
            } else {
                top.join(&path)
            };
            let entry = Entry::read(&place, detail).about(&place)?;
            if entry.node == Node::Folder {
                let names = place.open_dir()?.entries().about(&place)?;
                pending.extend(names.into_iter().rev().map(|(name, _)| path.join(name)));
            }
            entries.push(Entry {
                path: Bytes(OsString::from(path).into_vec()),
                ..entry
            });
        }
        Ok(Self(entries))
    }

    pub fn is_absent(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_folder(&self) -> bool {
        self.0.first().is_some_and(|top| top.node == Node::Folder)
    }

    /// The entry of a lone regular file.
    pub fn file(&self) -> Option<&Entry> {
        self.0.first().filter(|top| top.digest().is_some())
    }

    pub fn digest(&self) -> Option<Digest> {
        self.0.first()?.digest()
    }

    pub fn size(&self) -> u64 {
        self.0
            .iter()
            .filter_map(Entry::digest)
            .fold(0, |sum, digest| sum.saturating_add(digest.size))
    }

    /// Whether both hold the same names, bytes and link targets.
    pub fn same_content(&self, other: &Self) -> bool {
        fn content(snapshot: &Snapshot) -> impl Iterator<Item = (&Bytes, &Node)> {
            snapshot
                .0
                .iter()
                .filter(|entry| entry.node != Node::Special)
                .map(|entry| (&entry.path, &entry.node))
        }
        self.is_absent() == other.is_absent() && content(self).eq(content(other))
    }

    /// Whether both list the same names, sizes and times.
    pub fn same_listing(&self, other: &Self) -> bool {
        fn listed(entry: &Entry) -> (&Bytes, Option<(u64, Option<i64>)>) {
            (
                &entry.path,
                entry.digest().map(|digest| (digest.size, entry.mtime_ns)),
            )
        }
        self.0.iter().map(listed).eq(other.0.iter().map(listed))
    }
}
