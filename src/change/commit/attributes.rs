//! What a file has besides its bytes: owner, mode, extended attributes and time.

use std::fs::{File, Permissions};
use std::io;
use std::os::unix::fs::{PermissionsExt, fchown};
use std::time::{Duration, SystemTime};

use rustix::fs::{self, Access, AtFlags, XattrFlags};
use rustix::io::Errno;
use rustix::process::{Gid, getegid, geteuid, getgroups};

use super::snapshot::{Bytes, Entry};
use crate::workspace::{Meta, Place};

/// A new file inherits this from its folder's default ACL.
const ACL: &str = "system.posix_acl_access";

/// The extended attributes that can be read.
pub fn extended(file: &File) -> Vec<(Bytes, Bytes)> {
    fn sized(
        size: rustix::io::Result<usize>,
        read: impl Fn(&mut [u8]) -> rustix::io::Result<usize>,
    ) -> Option<Vec<u8>> {
        let mut buffer = vec![0; size.ok()?];
        let size = if buffer.is_empty() {
            0
        } else {
            read(&mut buffer).ok()?
        };
        buffer.truncate(size);
        Some(buffer)
    }
    let names = sized(fs::flistxattr_query(file), |buffer| {
        fs::flistxattr(file, buffer)
    })
    .unwrap_or_default();
    let value = |name: &[u8]| {
        sized(fs::fgetxattr_query(file, name), |buffer| {
            fs::fgetxattr(file, name, buffer)
        })
    };
    let names = names
        .split(|&byte| byte == 0)
        .filter(|name| !name.is_empty());
    names
        .filter_map(|name| Some((Bytes(name.to_vec()), Bytes(value(name)?))))
        .collect()
}

/// Gives a file or folder that was just made the attributes of `entry`.
pub fn restore(file: &File, entry: &Entry) -> io::Result<()> {
    let Some((uid, gid)) = entry.owner else {
        return Ok(());
    };
    let made = Meta::of(file)?;
    // What others owned and we removed can only come back as ours, and then without set-id bits.
    let owned = (made.uid, made.gid) == (uid, gid) || fchown(file, Some(uid), Some(gid)).is_ok();
    if cfg!(target_os = "linux") {
        let _ = fs::fremovexattr(file, ACL);
    }
    for (name, value) in &entry.xattrs {
        match fs::fsetxattr(file, &name.0[..], &value.0, XattrFlags::empty()) {
            // Security labels are the system's to give, and another file system may have no attributes.
            Err(error) if error != Errno::NOTSUP && !name.0.starts_with(b"security.") => {
                return Err(error.into());
            }
            _ => {}
        }
    }
    if let Some(since_epoch) = entry.mtime_ns.and_then(|time| u64::try_from(time).ok()) {
        file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_nanos(since_epoch))?;
    }
    let mode = if owned {
        entry.mode
    } else {
        entry.mode & 0o1777
    };
    if mode == made.mode && entry.xattrs.is_empty() {
        Ok(())
    } else {
        set_mode(file, mode)
    }
}

pub fn set_mode(file: &File, mode: u32) -> io::Result<()> {
    file.set_permissions(Permissions::from_mode(mode))
}

pub fn is_ours(uid: u32) -> bool {
    geteuid().is_root() || geteuid().as_raw() == uid
}

pub fn may_write(place: &Place) -> bool {
    let access = |(parent, name)| {
        Ok(fs::accessat(
            parent,
            name,
            Access::WRITE_OK,
            AtFlags::empty(),
        )?)
    };
    place.open_parent().and_then(access).is_ok()
}

/// Why a file cannot be replaced by a new one, if it cannot.
pub fn needs_writing_in_place(place: &Place, meta: Meta) -> Option<&'static str> {
    let in_group = || {
        getegid().as_raw() == meta.gid
            || getgroups().is_ok_and(|all| all.contains(&Gid::from_raw(meta.gid)))
    };
    if meta.links > 1 {
        Some("to keep its hard links")
    } else if geteuid().is_root() {
        None
    } else if !is_ours(meta.uid) || !in_group() {
        Some("to keep its owner")
    } else {
        place
            .parent()
            .filter(|folder| !may_write(folder))
            .map(|_| "because its folder cannot be written")
    }
}
