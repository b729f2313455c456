//! The few looks outside the roots. None of them is at a path that a JSON caller can choose.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::Dir;
use crate::error::{About, Result};
use crate::output::Name;

/// Opens, and makes if need be, a folder into which the person at the terminal installs something.
pub fn install_folder(path: &Path) -> Result<Dir> {
    std::fs::create_dir_all(path).and_then(|()| Dir::open_ambient(path)).about(Name::of(path))
}

/// The real path of this program.
pub fn own_program() -> Result<PathBuf> {
    std::env::current_exe().and_then(|path| path.canonicalize()).about("the path of at")
}

/// The first program called `name` on `PATH` that is not this one.
pub fn other_program(name: &str) -> Option<PathBuf> {
    let own = own_program().ok();
    let runnable = |path: &PathBuf| path.metadata().is_ok_and(|meta| meta.is_file() && meta.mode() & 0o111 != 0);
    let folders = std::env::var_os("PATH")?;
    let mut programs = std::env::split_paths(&folders).map(|folder| folder.join(name)).filter(runnable);
    programs.find(|path| path.canonicalize().ok() != own)
}
