//! Giving a new file what the old one had besides its bytes: owner, extended attributes, time and mode.

use std::fs::{File, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{PermissionsExt, fchown};
use std::time::{Duration, SystemTime};

use bstr::ByteSlice;
use rustix::fs::{self, XattrFlags};

use crate::change::snapshot::{SnapshotEntry, extended_attributes};
use crate::workspace::Meta;

/// A new file inherits this from its folder's default ACL.
const ACL: &str = "system.posix_acl_access";

/// Gives a file or folder that was just made the attributes of `entry`.
///
/// Returns the names of those that the system or the file system would not let it have.
pub fn restore(file: &File, entry: &SnapshotEntry) -> io::Result<Vec<String>> {
    let Some((uid, gid)) = entry.owner else {
        return Ok(Vec::new());
    };
    let made = Meta::of(file)?;
    let mut lost = Vec::new();
    let mut mode = entry.mode;
    if (made.uid, made.gid) != (uid, gid) && fchown(file, Some(uid), Some(gid)).is_err() {
        lost.push("owner".to_owned());
        // Set-id bits would now lend our own rights.
        mode &= 0o1777;
    }
    restore_extended(file, entry, &mut lost)?;
    if let Some(Ok(since_epoch)) = entry.mtime_ns.map(u64::try_from) {
        let modified = SystemTime::UNIX_EPOCH + Duration::from_nanos(since_epoch);
        if file.set_modified(modified).is_err() {
            lost.push("time".to_owned());
        }
    }
    // Setting an ACL sets the mode too.
    if (mode != made.mode || !entry.xattrs.is_empty()) && set_mode(file, mode).is_err() {
        lost.push("mode".to_owned());
    }
    Ok(lost)
}

fn restore_extended(file: &File, entry: &SnapshotEntry, lost: &mut Vec<String>) -> io::Result<()> {
    if cfg!(target_os = "linux") {
        let _ = fs::fremovexattr(file, ACL);
    }
    for (name, value) in &entry.xattrs {
        let Err(error) = fs::fsetxattr(file, &name.0[..], &value.0, XattrFlags::empty()) else {
            continue;
        };
        let error = io::Error::from(error);
        if matches!(
            error.kind(),
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded
        ) {
            return Err(error);
        }
        // Some are the system's to give, such as an SELinux label or `com.apple.provenance` on macOS.
        // Nothing is amiss if the new file has been given its own.
        if !extended_attributes(file)
            .iter()
            .any(|(given, _)| given == name)
        {
            lost.push(format!("attribute {}", name.0.escape_bytes()));
        }
    }
    Ok(())
}

pub fn set_mode(file: &File, mode: u32) -> io::Result<()> {
    file.set_permissions(Permissions::from_mode(mode))
}
