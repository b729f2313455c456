//! The few looks outside the roots. None of them is at a path that a JSON caller can choose.

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};

use super::dir::Dir;
use crate::error::{About, Result};
use crate::name::Name;

/// Opens, and makes if need be, a folder into which the person at the terminal installs something.
pub fn install_folder(path: &Path) -> Result<Dir> {
    std::fs::create_dir_all(path)
        .and_then(|()| Dir::open_ambient(path))
        .about(Name::of(path))
}

/// The real path of this program.
pub fn own_program() -> Result<PathBuf> {
    std::env::current_exe()
        .and_then(|path| path.canonicalize())
        .about("the path of at")
}

/// The first program called `name` on `PATH` that is not this one.
pub fn other_program(name: &str) -> Option<PathBuf> {
    let own = own_program().ok();
    let runnable = |path: &PathBuf| {
        path.metadata()
            .is_ok_and(|meta| meta.is_file() && meta.mode() & 0o111 != 0)
    };
    let folders = std::env::var_os("PATH")?;
    let mut programs = std::env::split_paths(&folders)
        .map(|folder| folder.join(name))
        .filter(runnable);
    programs.find(|path| path.canonicalize().ok() != own)
}

/// The top of the git repository that `folder` is, or is in.
pub fn repository_holding(folder: &Path) -> Option<&Path> {
    folder
        .ancestors()
        .find(|folder| folder.join(".git").symlink_metadata().is_ok())
}

/// A folder between a root and the top of its repository, for the sake of its ignore rules.
pub fn folder_above_root(path: &Path) -> io::Result<Dir> {
    Dir::open_ambient(path)
}

/// Opens a file of settings or rules by its path, without waiting on a FIFO.
pub(super) fn open_file(path: &Path) -> io::Result<File> {
    Ok(rustix::fs::open(path, super::dir::READ | OFlags::CLOEXEC, Mode::empty())?.into())
}

/// The start of a file of settings or rules: more than any real one holds, and an end even to a device.
pub fn read_small(file: File) -> Option<Vec<u8>> {
    const MOST_BYTES: u64 = 8 << 20;
    let mut bytes = Vec::with_capacity(4096);
    file.take(MOST_BYTES).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}
