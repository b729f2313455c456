//! An open folder. Its methods take the name of one entry and never follow a link.

use std::ffi::{CStr, OsStr, OsString};
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use rustix::fs::{self, AtFlags, FileType, FlockOperation, Mode, OFlags};
use rustix::io::Errno;
use rustix::path::Arg;

use super::meta::{Kind, Meta};

/// Without `NONBLOCK`, a FIFO swapped in for a file would hang the open.
pub(super) const READ: OFlags = OFlags::RDONLY.union(OFlags::NONBLOCK).union(OFlags::NOCTTY);
pub(super) const FOLDER: OFlags = OFlags::RDONLY.union(OFlags::DIRECTORY);
const ALWAYS: OFlags = OFlags::NOFOLLOW.union(OFlags::CLOEXEC);

/// A handle on a folder. It stays on that folder whatever happens to its path.
#[derive(Debug)]
pub struct Dir(pub(super) OwnedFd);

impl AsFd for Dir {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

impl Dir {
    /// Opens a folder by its path, with no confinement: for roots and for our own state.
    pub(super) fn open_ambient(path: &Path) -> io::Result<Self> {
        Ok(Self(fs::open(
            path,
            FOLDER | OFlags::CLOEXEC,
            Mode::empty(),
        )?))
    }

    /// Opens an entry with any flags. `mode` is for a file that this creates.
    pub fn open_with(&self, name: impl Arg, flags: OFlags, mode: u32) -> io::Result<File> {
        Ok(fs::openat(self, name, flags | ALWAYS, mode_bits(mode))?.into())
    }

    pub fn open_file(&self, name: impl Arg) -> io::Result<File> {
        self.open_with(name, READ, 0)
    }

    pub fn open_dir(&self, name: impl Arg) -> io::Result<Self> {
        Ok(Self(self.open_with(name, FOLDER, 0)?.into()))
    }

    /// Opens the file at a path of several parts, none of which may be a link or `..`.
    pub fn open_file_below(&self, path: &Path) -> io::Result<File> {
        Ok(self.open_below(path, READ)?.into())
    }

    /// Opens the folder at a path of several parts, none of which may be a link or `..`.
    pub fn open_dir_below(&self, path: &Path) -> io::Result<Self> {
        self.open_below(path, FOLDER).map(Self)
    }

    fn open_below(&self, path: &Path, flags: OFlags) -> io::Result<OwnedFd> {
        let Some(name) = path.file_name() else {
            return Ok(self.open_with(".", flags, 0)?.into());
        };
        #[cfg(target_os = "linux")]
        {
            let confined = fs::ResolveFlags::BENEATH | fs::ResolveFlags::NO_SYMLINKS;
            match fs::openat2(self, path, flags | ALWAYS, Mode::empty(), confined) {
                // Old kernels and some sandboxes lack the call, and it takes no very long path.
                Err(Errno::NOSYS | Errno::PERM | Errno::NAMETOOLONG | Errno::AGAIN) => {}
                opened => return Ok(opened?),
            }
        }
        self.open_part_by_part(path, name, flags)
    }

    /// Opens each folder above `name`, which is the last part of `path`, from the one before it.
    fn open_part_by_part(&self, path: &Path, name: &OsStr, flags: OFlags) -> io::Result<OwnedFd> {
        let mut folder = None;
        for part in path.parent().into_iter().flat_map(Path::components) {
            let Component::Normal(part) = part else {
                return Err(Errno::XDEV.into());
            };
            folder = Some(folder.as_ref().unwrap_or(self).open_dir(part)?);
        }
        Ok(folder
            .as_ref()
            .unwrap_or(self)
            .open_with(name, flags, 0)?
            .into())
    }

    pub fn stat(&self, name: impl Arg) -> io::Result<Meta> {
        Ok(fs::statat(self, name, AtFlags::SYMLINK_NOFOLLOW)?.into())
    }

    pub fn read_link(&self, name: impl Arg) -> io::Result<PathBuf> {
        Ok(OsString::from_vec(fs::readlinkat(self, name, Vec::new())?.into_bytes()).into())
    }

    /// The whole of a file.
    pub fn read(&self, name: impl Arg) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open_file(name)?.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// The entries, in order of name.
    pub fn entries(&self) -> io::Result<Vec<(OsString, Kind)>> {
        let mut entries = Vec::new();
        self.open_dir(".")?.scan(|name, kind| {
            entries.push((OsStr::from_bytes(name.to_bytes()).to_owned(), kind))
        })?;
        entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        Ok(entries)
    }

    /// Passes each entry to `visit`, in no order. A handle can be scanned once.
    pub fn scan(&self, mut visit: impl FnMut(&CStr, Kind)) -> io::Result<()> {
        let mut visit = |name: &CStr, file_type: FileType| match file_type {
            _ if name == c"." || name == c".." => {}
            // Some file systems do not give the kind with the name.
            FileType::Unknown => {
                if let Ok(meta) = self.stat(name) {
                    visit(name, meta.kind);
                }
            }
            known => visit(name, known.into()),
        };
        #[cfg(target_os = "linux")]
        let mut buffer = [std::mem::MaybeUninit::uninit(); 32 * 1024];
        #[cfg(target_os = "linux")]
        let mut entries = fs::RawDir::new(self, &mut buffer);
        #[cfg(not(target_os = "linux"))]
        let mut entries = fs::Dir::read_from(self)?;
        while let Some(entry) = entries.next().transpose()? {
            visit(entry.file_name(), entry.file_type());
        }
        Ok(())
    }

    /// Creates a file that must not exist yet, open for reading and writing.
    pub fn create_file(&self, name: impl Arg, mode: u32) -> io::Result<File> {
        self.open_with(name, OFlags::RDWR | OFlags::CREATE | OFlags::EXCL, mode)
    }

    pub fn create_dir(&self, name: impl Arg, mode: u32) -> io::Result<()> {
        Ok(fs::mkdirat(self, name, mode_bits(mode))?)
    }

    /// Opens a folder that only the user may enter, making it if need be.
    pub fn private_dir(&self, name: impl Arg + Copy) -> io::Result<Self> {
        match self.create_dir(name, 0o700) {
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
            _ => self.open_dir(name),
        }
    }

    /// Gives a private file new content in one step. With `durable`, it also survives a power cut.
    pub fn replace_file(&self, name: impl Arg, bytes: &[u8], durable: bool) -> io::Result<()> {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        let staged = format!(
            ".new-{}-{}",
            std::process::id(),
            SERIAL.fetch_add(1, Ordering::Relaxed)
        );
        let mut file = self.open_with(
            &staged,
            OFlags::WRONLY | OFlags::CREATE | OFlags::TRUNC,
            0o600,
        )?;
        let write_and_rename = || {
            file.write_all(bytes)?;
            if durable {
                file.sync_data()?;
            }
            self.rename(&staged, self, name)
        };
        let outcome = write_and_rename();
        if outcome.is_err() {
            let _ = self.remove_file(&staged);
        }
        outcome
    }

    /// Renames an entry into the folder `to`, in the place of any file there.
    pub fn rename(&self, name: impl Arg, to: &Self, new_name: impl Arg) -> io::Result<()> {
        Ok(fs::renameat(self, name, to, new_name)?)
    }

    pub fn remove_file(&self, name: impl Arg) -> io::Result<()> {
        Ok(fs::unlinkat(self, name, AtFlags::empty())?)
    }

    /// Removes an empty folder.
    pub fn remove_dir(&self, name: impl Arg) -> io::Result<()> {
        Ok(fs::unlinkat(self, name, AtFlags::REMOVEDIR)?)
    }

    /// Waits for a lock on the folder, which lasts until this handle is dropped.
    pub fn lock(&self, operation: FlockOperation) -> io::Result<()> {
        Ok(rustix::io::retry_on_intr(|| fs::flock(self, operation))?)
    }
}

fn mode_bits(mode: u32) -> Mode {
    Mode::from_bits_truncate(mode as fs::RawMode)
}
