//! Peeling a file, layer by layer, down to what it holds.

use std::io;
use std::path::{Component, Path, PathBuf};

use super::format::{COMPOUND_FILE, Format};
use crate::content::archive::{Archive, Blob, Stored, fault, gunzip, too_large};
use crate::content::office::Office;
use crate::error::Code;
use crate::name::Name;
use crate::phrase::some_of;
use crate::workspace::Kind;

/// How many archives and gzip streams may lie round a file.
const MAX_LAYERS: usize = 6;
/// The largest archive or PDF that is read from within another file, which takes holding it in memory.
pub(super) const MAX_HELD_BYTES: u64 = 64 << 20;
/// How many names an error about a missing member offers.
const SUGGESTIONS: usize = 5;

/// The bytes of a file or of a member, not yet looked into.
#[derive(Clone)]
pub(super) struct FileLayer {
    /// Tells the language, and whether the content is secret. It is never opened.
    pub name: PathBuf,
    pub blob: Blob,
    /// How many layers lie round this one.
    pub depth: usize,
    is_member: bool,
}

/// What is left of a layer once its gzip is undone.
pub(super) enum Peeled {
    Archive(OpenArchive),
    /// With the name that its Markdown goes by.
    Office(Office, PathBuf),
    Pdf(FileLayer),
    Other(FileLayer),
}

/// An archive, and how many layers lie round its members.
pub(super) struct OpenArchive {
    pub archive: Archive,
    depth: usize,
}

/// What a path inside a file leads to.
pub(super) enum Found {
    File(FileLayer),
    /// A folder of this archive, by its path from the top.
    Folder(OpenArchive, PathBuf),
}

impl FileLayer {
    /// The outermost layer.
    pub fn new(name: &Path, blob: Blob) -> Self {
        Self {
            name: name.to_owned(),
            blob,
            depth: 0,
            is_member: false,
        }
    }

    pub fn peel(mut self) -> io::Result<Peeled> {
        loop {
            let start = self.blob.start()?;
            match Format::of(&self.name, &start) {
                Some(Format::Gzip) => self = self.gunzipped()?,
                Some(Format::Office) if start.starts_with(COMPOUND_FILE) => {
                    let problem = "encrypted with a password, or in the old binary office format";
                    let error = Code::InvalidInput.error(problem);
                    return Err(fault(error.hint("save it again without a password")));
                }
                Some(Format::Zip | Format::Office) => return self.unzipped(),
                Some(Format::Tar) => return self.untarred(),
                Some(Format::Pdf) => return Ok(Peeled::Pdf(self)),
                _ => return Ok(Peeled::Other(self)),
            }
        }
    }

    fn gunzipped(self) -> io::Result<Self> {
        let mut name = self.name.clone();
        if name.extension().is_some_and(|extension| extension == "gz") {
            name.set_extension("");
        }
        Ok(Self {
            name,
            blob: gunzip(&self.blob),
            depth: self.inner_depth()?,
            is_member: self.is_member,
        })
    }

    fn unzipped(self) -> io::Result<Peeled> {
        let depth = self.inner_depth()?;
        let blob = self.blob.seekable(MAX_HELD_BYTES)?;
        Ok(match Office::open(Archive::zip(blob.clone())?, blob) {
            Ok(office) => Peeled::Office(office, self.name.with_added_extension("md")),
            Err(archive) => Peeled::Archive(OpenArchive { archive, depth }),
        })
    }

    fn untarred(self) -> io::Result<Peeled> {
        let depth = self.inner_depth()?;
        // A tar file is read twice, and going back in a member may mean going back in all round it.
        let blob = if self.is_member {
            self.blob.seekable(MAX_HELD_BYTES)?
        } else {
            self.blob
        };
        let archive = Archive::tar(blob)?;
        Ok(Peeled::Archive(OpenArchive { archive, depth }))
    }

    fn inner_depth(&self) -> io::Result<usize> {
        if self.depth == MAX_LAYERS {
            return Err(too_large(format!(
                "packed more than {MAX_LAYERS} times over, which is the limit"
            )));
        }
        Ok(self.depth + 1)
    }

    /// This layer as an archive. An office file is one too, for whoever names a path inside it.
    pub fn into_archive(self) -> io::Result<OpenArchive> {
        let depth = self.inner_depth()?;
        match self.peel()? {
            Peeled::Archive(archive) => Ok(archive),
            Peeled::Office(office, _) => Ok(OpenArchive {
                archive: office.into_archive(),
                depth,
            }),
            Peeled::Pdf(_) | Peeled::Other(_) => Err(fault(
                Code::NotFound.error("the path leads through a file that is no archive"),
            )),
        }
    }

    /// Follows `inside` down, through as many archives as lie on the way.
    pub fn find(self, inside: &Path) -> io::Result<Found> {
        if inside.as_os_str().is_empty() {
            return Ok(Found::File(self));
        }
        let (archive, path) = self.find_holder(inside)?;
        let stored = archive.get(&path)?;
        if stored.kind() == Kind::Dir {
            return Ok(Found::Folder(archive, path));
        }
        archive.layer_of(&path, stored).map(Found::File)
    }

    /// The innermost archive on the way to `inside`, and what is left of that path.
    pub fn find_holder(self, inside: &Path) -> io::Result<(OpenArchive, PathBuf)> {
        let mut archive = self.into_archive()?;
        let mut path = PathBuf::new();
        for part in inside.components() {
            if part == Component::ParentDir {
                path.pop();
                continue;
            }
            if let Some(file) = archive.archive.get(&path).filter(|file| file.is_file()) {
                archive = archive.layer_of(&path, file)?.into_archive()?;
                path.clear();
            }
            path.push(part);
        }
        Ok((archive, path))
    }
}

impl OpenArchive {
    pub fn layer_of(&self, path: &Path, stored: &Stored) -> io::Result<FileLayer> {
        Ok(FileLayer {
            name: path.to_owned(),
            blob: self.archive.open(stored)?,
            depth: self.depth,
            is_member: true,
        })
    }

    /// The member at `path`. The error offers members of the same name, or else the likeliest.
    pub fn get(&self, path: &Path) -> io::Result<&Stored> {
        if let Some(stored) = self.archive.get(path) {
            return Ok(stored);
        }
        let all = || self.archive.below(Path::new("")).map(|(member, _)| member);
        let mut near: Vec<&Path> = all()
            .filter(|member| member.file_name() == path.file_name())
            .collect();
        // A source archive wraps everything in one folder, which is easily forgotten.
        near.sort_by_key(|member| !member.ends_with(path));
        let mut lead = "it has";
        if near.is_empty() {
            let mut folders = path.ancestors();
            let folder = folders.find(|folder| self.archive.get(folder).is_some());
            let folder = folder.unwrap_or(Path::new(""));
            near.extend(all().filter(|member| member.parent() == Some(folder)));
            let wanted = path.to_string_lossy();
            near.sort_by_cached_key(|member| {
                strsim::levenshtein(&member.to_string_lossy(), &wanted)
            });
            lead = "the closest that it has:";
        }
        let error = Code::NotFound.error("the archive has no such member");
        if near.is_empty() {
            return Err(fault(error));
        }
        let first = near.iter().take(SUGGESTIONS);
        let names: Vec<_> = first.map(|member| Name::of(member).to_string()).collect();
        let hint = format!("{lead} {}", some_of(&names, near.len()));
        Err(fault(error.hint(hint)))
    }
}
