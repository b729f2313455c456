//! What the system tells of the processes above this one. Every answer is `None` where it will not.

use std::path::PathBuf;

use rustix::process::Pid;

/// A process, which may end at any time.
#[derive(Clone, Copy, Debug)]
pub struct Process(Pid);

/// Where a process's stdout leads. Equal values are the same pipe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stdout {
    Pipe { id: u64 },
    Other,
}

impl Process {
    pub fn current() -> Self {
        Self(rustix::process::getpid())
    }

    pub fn parent(self) -> Option<Self> {
        if self.0 == rustix::process::getpid() {
            return rustix::process::getppid().map(Self);
        }
        system::parent_of(self.0.as_raw_pid())
            .and_then(Pid::from_raw)
            .map(Self)
    }

    pub fn stdout(self) -> Option<Stdout> {
        system::stdout_of(self.0.as_raw_pid())
    }

    /// The executable that it runs. For a script, that is the interpreter.
    pub fn program(self) -> Option<PathBuf> {
        system::program_of(self.0.as_raw_pid())
    }
}

#[cfg(not(target_os = "macos"))]
mod system {
    use std::os::unix::fs::{FileTypeExt, MetadataExt};
    use std::path::PathBuf;

    use bstr::ByteSlice;

    use super::Stdout;

    pub fn parent_of(pid: i32) -> Option<i32> {
        // The line is `PID (NAME) STATE PARENT …`, and the name may hold anything.
        let stat = std::fs::read(format!("/proc/{pid}/stat")).ok()?;
        let (_, after_name) = stat.rsplit_once_str(")")?;
        after_name.fields().nth(1)?.to_str().ok()?.parse().ok()
    }

    pub fn stdout_of(pid: i32) -> Option<Stdout> {
        let meta = std::fs::metadata(format!("/proc/{pid}/fd/1")).ok()?;
        if meta.file_type().is_fifo() {
            Some(Stdout::Pipe { id: meta.ino() })
        } else {
            Some(Stdout::Other)
        }
    }

    pub fn program_of(pid: i32) -> Option<PathBuf> {
        std::fs::read_link(format!("/proc/{pid}/exe")).ok()
    }
}

#[cfg(target_os = "macos")]
#[expect(unsafe_code, reason = "libproc has no safe interface")]
mod system {
    use std::ffi::OsString;
    use std::io;
    use std::os::unix::ffi::OsStringExt;
    use std::path::PathBuf;

    use super::Stdout;

    /// From `<sys/proc_info.h>`, like the struct below.
    const PROC_PIDFDPIPEINFO: i32 = 6;

    /// `struct pipe_fdinfo`, with the parts that are not needed as padding.
    #[repr(C)]
    #[derive(Default)]
    struct PipeInfo {
        file_info: [u64; 3],
        stat: [u64; 17],
        handle: u64,
        peer_handle: u64,
        status: [i32; 2],
    }

    pub fn parent_of(pid: i32) -> Option<i32> {
        // SAFETY: the struct holds only integers, for which zero is a value.
        let mut info: libc::proc_bsdinfo = unsafe { std::mem::zeroed() };
        let size = size_of_val(&info) as i32;
        let buffer = (&raw mut info).cast();
        // SAFETY: `buffer` points to `size` writable bytes.
        let filled = unsafe { libc::proc_pidinfo(pid, libc::PROC_PIDTBSDINFO, 0, buffer, size) };
        if filled != size {
            return None;
        }
        info.pbi_ppid.try_into().ok()
    }

    pub fn stdout_of(pid: i32) -> Option<Stdout> {
        let mut info = PipeInfo::default();
        let size = size_of_val(&info) as i32;
        let buffer = (&raw mut info).cast();
        // SAFETY: `buffer` points to `size` writable bytes.
        let filled = unsafe { libc::proc_pidfdinfo(pid, 1, PROC_PIDFDPIPEINFO, buffer, size) };
        if filled == size {
            Some(Stdout::Pipe { id: info.handle })
        } else if io::Error::last_os_error().raw_os_error() == Some(libc::EBADF) {
            // That is the answer for a descriptor of another kind.
            Some(Stdout::Other)
        } else {
            None
        }
    }

    pub fn program_of(pid: i32) -> Option<PathBuf> {
        let mut path = vec![0_u8; libc::PROC_PIDPATHINFO_MAXSIZE as usize];
        // SAFETY: the pointer and the length are those of one vector.
        let length =
            unsafe { libc::proc_pidpath(pid, path.as_mut_ptr().cast(), path.len() as u32) };
        if length <= 0 {
            return None;
        }
        path.truncate(length as usize);
        Some(OsString::from_vec(path).into())
    }
}
