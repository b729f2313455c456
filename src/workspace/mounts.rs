//! Where one mount ends and another begins. No rename gets across, and none replaces a mount point.

use std::io;

use super::dir::Dir;
use super::meta::Meta;
use super::place::Place;

/// Equal for two folders between which an entry can be renamed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MountId {
    /// Tells bind mounts of one file system apart. Linux gives it since 5.8.
    id: Option<u64>,
    /// Tells the subvolumes of one btrfs mount apart.
    device: u64,
}

impl Dir {
    pub fn mount(&self) -> io::Result<MountId> {
        Ok(MountId {
            id: system::mount_id(self),
            device: Meta::of(self)?.device,
        })
    }
}

impl Place {
    /// Whether a file or folder is mounted here.
    pub fn is_mount_point(&self) -> bool {
        let Ok((parent, name)) = self.open_parent() else {
            return false;
        };
        if let Some(answer) = system::is_mount_root(&parent, name) {
            return answer;
        }
        match (parent.stat(name), Meta::of(&parent)) {
            (Ok(own), Ok(above)) => own.device != above.device,
            _ => false,
        }
    }
}

#[cfg(target_os = "linux")]
mod system {
    use std::ffi::OsStr;

    use rustix::fs::{AtFlags, StatxAttributes, StatxFlags, statx};

    use crate::workspace::dir::Dir;

    pub fn mount_id(dir: &Dir) -> Option<u64> {
        let facts = statx(dir, "", AtFlags::EMPTY_PATH, StatxFlags::MNT_ID).ok()?;
        if facts.stx_mask & StatxFlags::MNT_ID.bits() == 0 {
            return None;
        }
        Some(facts.stx_mnt_id)
    }

    /// `None` where the kernel does not tell.
    pub fn is_mount_root(parent: &Dir, name: &OsStr) -> Option<bool> {
        let facts = statx(parent, name, AtFlags::SYMLINK_NOFOLLOW, StatxFlags::empty()).ok()?;
        if !facts
            .stx_attributes_mask
            .contains(StatxAttributes::MOUNT_ROOT)
        {
            return None;
        }
        Some(facts.stx_attributes.contains(StatxAttributes::MOUNT_ROOT))
    }
}

/// Without bind mounts, the device says all.
#[cfg(not(target_os = "linux"))]
mod system {
    use std::ffi::OsStr;

    use crate::workspace::dir::Dir;

    pub fn mount_id(_: &Dir) -> Option<u64> {
        None
    }

    pub fn is_mount_root(_: &Dir, _: &OsStr) -> Option<bool> {
        None
    }
}
