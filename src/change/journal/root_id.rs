//! Telling a root from another folder that has since been put at its path.

use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::change::snapshot::RawBytes;
use crate::workspace::{Dir, Meta, Root};

/// A root as it was when a change was made in it. What the file system cannot tell is `None`.
///
/// The device is left out, because its number may change with every boot.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RootId {
    pub path: RawBytes,
    inode: Option<u64>,
    /// A new folder often gets the inode of one that was just removed, but never its time of birth.
    born_ns: Option<u64>,
}

impl RootId {
    pub fn of(root: &Root) -> Self {
        let inode = match Meta::of(root.dir()) {
            Ok(meta) if file_system::has_lasting_inodes(root) => Some(meta.inode),
            _ => None,
        };
        Self {
            path: root.path().into(),
            inode,
            born_ns: time_of_birth(root.dir()).map(nanoseconds),
        }
    }

    /// The id that the root will have once something in it has been changed.
    pub fn for_change(root: &Root) -> Self {
        file_system::copy_up(root);
        Self::of(root)
    }

    /// Whether `other` is provably another folder at the same path.
    pub fn is_replaced_by(&self, other: &Self) -> bool {
        let differ = |ours: Option<u64>, theirs: Option<u64>| {
            ours.is_some() && theirs.is_some() && ours != theirs
        };
        self.path == other.path
            && (differ(self.inode, other.inode) || differ(self.born_ns, other.born_ns))
    }

    pub fn is_born_after(&self, moment: SystemTime) -> bool {
        self.born_ns.is_some_and(|born| born > nanoseconds(moment))
    }
}

/// When a folder was made, if the file system keeps that.
pub fn time_of_birth(dir: &Dir) -> Option<SystemTime> {
    file_system::time_of_birth(dir)
}

fn nanoseconds(moment: SystemTime) -> u64 {
    let since_epoch = moment.duration_since(SystemTime::UNIX_EPOCH);
    since_epoch.unwrap_or_default().as_nanos() as u64
}

#[cfg(target_os = "linux")]
mod file_system {
    use std::time::{Duration, SystemTime};

    use rustix::fs::{AtFlags, StatxFlags};

    use crate::workspace::{Dir, Root};

    // From linux/magic.h.
    const OVERLAY: u32 = 0x794c_7630;
    const FUSE: u32 = 0x6573_5546;
    const FAT: u32 = 0x4d44;
    const EXFAT: u32 = 0x2011_bab0;

    fn kind(root: &Root) -> u32 {
        rustix::fs::fstatfs(root.dir()).map_or(0, |facts| facts.f_type as u32)
    }

    /// False where a folder may get another number whenever it has left the kernel's cache.
    pub fn has_lasting_inodes(root: &Root) -> bool {
        ![OVERLAY, FUSE, FAT, EXFAT].contains(&kind(root))
    }

    /// The standard library gives this time only with glibc, and so not in the static binary.
    pub fn time_of_birth(dir: &Dir) -> Option<SystemTime> {
        let facts = rustix::fs::statx(dir, "", AtFlags::EMPTY_PATH, StatxFlags::BTIME).ok()?;
        if facts.stx_mask & StatxFlags::BTIME.bits() == 0 {
            return None;
        }
        let seconds = Duration::from_secs(u64::try_from(facts.stx_btime.tv_sec).ok()?);
        let nanoseconds = Duration::from_nanos(facts.stx_btime.tv_nsec.into());
        SystemTime::UNIX_EPOCH.checked_add(seconds + nanoseconds)
    }

    /// On overlayfs the first change below a folder copies it to the upper layer, where it is born
    /// anew. A `chown` that changes nothing brings that about now.
    pub fn copy_up(root: &Root) {
        if kind(root) == OVERLAY {
            let _ = rustix::fs::fchown(root.dir(), None, None);
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod file_system {
    use std::time::SystemTime;

    use crate::workspace::{Dir, Root};

    pub fn time_of_birth(dir: &Dir) -> Option<SystemTime> {
        dir.open_file(".").ok()?.metadata().ok()?.created().ok()
    }

    pub fn has_lasting_inodes(_: &Root) -> bool {
        true
    }

    pub fn copy_up(_: &Root) {}
}
