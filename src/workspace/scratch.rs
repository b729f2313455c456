//! Room on the disk for what is too large to hold in memory during one call.

use std::fs::File;
use std::io;

use super::dir::Dir;
use super::state::random_id;

/// A private file in the system's temporary folder. It has no name, so it goes when it is closed.
pub fn scratch_file() -> io::Result<File> {
    let folder = Dir::open_ambient(&std::env::temp_dir())?;
    let name = format!("at-{:016x}", random_id());
    let file = folder.create_file(&name, 0o600)?;
    folder.remove_file(&name)?;
    Ok(file)
}
