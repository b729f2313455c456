//! What a patch does to one file.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::hunk::Hunk;
use crate::workspace::{Place, Workspace};

/// The part of a patch that is about one file. It has hunks or blocks, never both.
#[derive(Clone, Debug, Default)]
pub struct Section {
    /// What the file may be called, likeliest first: a plain diff does not say which name counts.
    /// Empty for hunks with no header.
    pub names: Vec<PathBuf>,
    /// The name on a diff's `---` line, with all of its folders.
    pub written_name: Option<PathBuf>,
    /// A second name in a plain diff's header, which its writer may have meant as a rename.
    pub other_name: Option<PathBuf>,
    pub operation: Operation,
    pub hunks: Vec<Hunk>,
    pub blocks: Vec<ReplaceBlock>,
    /// The new mode as git writes it, file type included.
    pub mode: Option<u32>,
    /// It is under a `diff --git` header, so git's rules hold.
    pub git: bool,
    /// The start of git's hash of the file before the change, in hexadecimal.
    pub old_hash: Option<String>,
    /// Its header has hashes or times, so a program wrote it.
    pub generated: bool,
}

/// What becomes of a section's file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Operation {
    #[default]
    Update,
    Add,
    Delete,
    MoveTo(PathBuf),
    CopyTo(PathBuf),
}

/// The two texts of a SEARCH/REPLACE block.
#[derive(Clone, Debug, Default)]
pub struct ReplaceBlock {
    pub old: Vec<u8>,
    pub new: Vec<u8>,
}

/// Whether a mode of git's is that of a symlink.
pub(super) fn is_link_mode(mode: u32) -> bool {
    mode >> 12 == 0o12
}

/// Whether `hash` is the start of the hash that git gives a file with this content.
pub(super) fn is_hash_of(hash: &str, content: &[u8]) -> bool {
    // Git writes no fewer digits unless it is told to, and fewer prove little.
    const FEWEST_DIGITS: usize = 7;
    let matches = |kind| {
        let mut hasher = gix_hash::hasher(kind);
        hasher.update(format!("blob {}\0", content.len()).as_bytes());
        hasher.update(content);
        hasher
            .try_finalize()
            .is_ok_and(|id| id.to_string().starts_with(hash))
    };
    hash.len() >= FEWEST_DIGITS
        && (matches(gix_hash::Kind::Sha1) || matches(gix_hash::Kind::Sha256))
}

impl Section {
    /// Whether its file is a symlink, whose target is the text of its hunk.
    pub fn is_link(&self) -> bool {
        self.mode.is_some_and(is_link_mode)
    }

    /// Whether git's hash proves that the diff was made from a file with this very content.
    pub fn was_made_from(&self, content: &[u8]) -> bool {
        self.old_hash
            .as_ref()
            .is_some_and(|hash| is_hash_of(hash, content))
    }

    /// Whether git's hash shows that the diff was made from a file with other lines than these.
    pub fn was_made_from_other_than(&self, content: &[u8]) -> bool {
        // Git may store with LF what it checks out with CRLF.
        self.old_hash.is_some()
            && !self.was_made_from(content)
            && !self.was_made_from(&content.replace("\r\n", "\n"))
    }

    /// Where its file is moved or copied to.
    pub fn destination(&self) -> Option<&PathBuf> {
        match &self.operation {
            Operation::MoveTo(to) | Operation::CopyTo(to) => Some(to),
            Operation::Update | Operation::Add | Operation::Delete => None,
        }
    }

    /// Whether it names a file, and that is not `file`.
    pub fn names_other_than(&self, file: Option<&Place>, workspace: &Workspace) -> bool {
        let mut names_a_file = false;
        for name in &self.names {
            let found = workspace.probe(name);
            if found.is_none() && !self.blocks.is_empty() && reads_as_words(name) {
                continue;
            }
            let is_file = match (file, found) {
                (None, _) => false,
                (Some(file), Some((place, _))) => place.path() == file.path(),
                // The patch may have been made in another folder.
                (Some(file), None) => file.path().ends_with(name),
            };
            if is_file {
                return false;
            }
            names_a_file = true;
        }
        names_a_file
    }
}

/// Whether the line above a block is prose, such as `Then` or `Fix the typo.`
fn reads_as_words(line: &Path) -> bool {
    let line = line.as_os_str().as_bytes();
    let is_word = line.first().is_some_and(u8::is_ascii_uppercase)
        && line.iter().all(u8::is_ascii_alphabetic);
    is_word || line.contains(&b' ') || line.last().is_none_or(u8::is_ascii_punctuation)
}
