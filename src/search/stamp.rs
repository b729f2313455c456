//! Telling, without reading it, that a file or folder is as it was.

use std::fs::File;
use std::os::fd::AsFd;
use std::time::{Duration, SystemTime};

use xxhash_rust::xxh3::xxh3_64;

use crate::workspace::Meta;

/// The kernel's clock for file times lags the real one by up to a tick, which is at most 10 ms.
pub const CLOCK_LAG: Duration = Duration::from_millis(25);

/// A hash of the facts that a change alters. No program can set the change time among them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stamp(pub u64);

impl Stamp {
    pub fn of(meta: &Meta) -> Self {
        let facts = [
            meta.device,
            meta.inode,
            meta.size,
            meta.mtime_ns.cast_unsigned(),
            meta.ctime_ns.cast_unsigned(),
        ];
        Self(xxh3_64(facts.map(u64::to_le_bytes).as_flattened()))
    }

    /// Whether the entry that `meta` describes is the one that was stamped, unchanged.
    pub fn is_of(self, meta: &Meta) -> bool {
        self == Self::of(meta)
    }

    /// The stamp, if every change after `moment` is sure to alter it.
    ///
    /// Two changes within one tick of the clock get the same time. So an entry that has only just
    /// changed could change again and keep its stamp.
    pub fn settled(meta: &Meta, moment: SystemTime) -> Option<Self> {
        let keeps_whole_seconds = meta.ctime_ns % 1_000_000_000 == 0;
        let tick = if keeps_whole_seconds {
            Duration::from_secs(2)
        } else {
            CLOCK_LAG
        };
        let changed = SystemTime::UNIX_EPOCH + Duration::from_nanos(meta.ctime_ns.try_into().ok()?);
        if changed + tick > moment {
            return None;
        }
        Some(Self::of(meta))
    }
}

/// Whether the file system is one on which this kernel sees, and stamps, every change.
#[cfg(target_os = "linux")]
pub fn is_local(entry: impl AsFd) -> bool {
    const LOCAL: [u32; 9] = [
        0x0000_ef53, // ext2, ext3 and ext4
        0x5846_5342, // XFS
        0x9123_683e, // Btrfs
        0x2fc1_2fc1, // ZFS
        0xf2f5_2010, // F2FS
        0xca45_1a4e, // bcachefs
        0x0102_1994, // tmpfs
        0x8584_58f6, // ramfs
        0x794c_7630, // overlayfs
    ];
    rustix::fs::fstatfs(entry).is_ok_and(|system| LOCAL.contains(&(system.f_type as u32)))
}

/// Whether the file system is one on which this kernel sees, and stamps, every change.
#[cfg(not(target_os = "linux"))]
pub fn is_local(entry: impl AsFd) -> bool {
    rustix::fs::fstatfs(entry).is_ok_and(|system| {
        let name: Vec<u8> = system
            .f_fstypename
            .iter()
            .map(|&byte| byte as u8)
            .take_while(|&byte| byte != 0)
            .collect();
        matches!(
            &name[..],
            b"apfs" | b"hfs" | b"ufs" | b"ffs" | b"zfs" | b"tmpfs"
        )
    })
}

/// Whether some process has the file open for writing. Through a mapping it could then change the
/// file again without altering its stamp. The kernel tells by refusing a read lease.
#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
pub fn has_writer(file: &File) -> bool {
    use std::os::fd::AsRawFd;
    const F_SETSIG: libc::c_int = 10;
    // SAFETY: the descriptor is open, and these commands take a number and touch no memory.
    let control =
        |command, value: libc::c_int| unsafe { libc::fcntl(file.as_raw_fd(), command, value) } == 0;
    // A writer who comes while the lease is held raises a signal, and the default one would be fatal.
    if control(F_SETSIG, libc::SIGURG) && control(libc::F_SETLEASE, libc::F_RDLCK) {
        return !control(libc::F_SETLEASE, libc::F_UNLCK);
    }
    std::io::Error::last_os_error().kind() == std::io::ErrorKind::WouldBlock
}

/// Only Linux can tell whether some process has a file open for writing.
#[cfg(not(target_os = "linux"))]
pub fn has_writer(_: &File) -> bool {
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stamp_settles_once_its_tick_is_over() {
        let meta = Meta::of(tempfile::tempfile().unwrap()).unwrap();
        let settled = |ctime_ms: i64, now_ms| {
            let now = SystemTime::UNIX_EPOCH + Duration::from_millis(now_ms);
            Stamp::settled(
                &Meta {
                    ctime_ns: ctime_ms * 1_000_000,
                    ..meta
                },
                now,
            )
            .is_some()
        };
        assert!(!settled(5_001, 4_000), "changed in the future");
        assert!(!settled(5_001, 5_010), "within the tick");
        assert!(settled(5_001, 5_100), "after the tick");
        assert!(!settled(5_000, 6_500), "whole seconds, within two");
        assert!(settled(5_000, 7_000), "whole seconds, after two");
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_file_system_that_makes_up_its_files_is_not_local() {
        assert!(!is_local(
            crate::workspace::ambient::folder_above_root("/proc".as_ref()).unwrap()
        ));
    }
}
