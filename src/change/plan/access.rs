//! What this process may do to a file, as the system sees it.

use rustix::fs::{self, Access, AtFlags};
use rustix::process::{Gid, getegid, geteuid, getgroups};

use crate::error::{Code, Result};
use crate::workspace::{Meta, Place};

/// Fails if the mode protects the file. It does so from root too.
pub fn require_write_bit(place: &Place, mode: u32) -> Result<()> {
    if mode & 0o222 == 0 {
        return Err(Code::Denied.error(format!("{place} is read-only: its mode is {mode:o}")));
    }
    Ok(())
}

/// Fails unless the file at `place`, which has `mode`, may be given other content.
pub fn require_writable(place: &Place, mode: u32) -> Result<()> {
    require_write_bit(place, mode)?;
    if !may_write(place) {
        return Err(Code::Denied.error(format!("{place} may not be written by this user")));
    }
    Ok(())
}

pub fn may_write(place: &Place) -> bool {
    let Ok((parent, name)) = place.open_parent() else {
        return false;
    };
    fs::accessat(parent, name, Access::WRITE_OK, AtFlags::empty()).is_ok()
}

/// Whether this process has an owner's rights over what `uid` owns.
pub fn is_ours(uid: u32) -> bool {
    geteuid().is_root() || geteuid().as_raw() == uid
}

/// Whether a new file at `place` could have the owner and group in `meta`.
pub fn may_give_owner(place: &Place, meta: Meta) -> bool {
    let may_have_group = || is_our_group(meta.gid) || inherited_group(place) == Some(meta.gid);
    geteuid().is_root() || (is_ours(meta.uid) && may_have_group())
}

fn is_our_group(gid: u32) -> bool {
    getegid().as_raw() == gid
        || getgroups().is_ok_and(|groups| groups.contains(&Gid::from_raw(gid)))
}

/// The group that a new file gets from its folder: on macOS always, and on Linux with the set-group bit.
fn inherited_group(place: &Place) -> Option<u32> {
    const SET_GROUP: u32 = 0o2000;
    let folder = place.parent()?.stat().ok()??;
    if cfg!(target_vendor = "apple") || folder.mode & SET_GROUP != 0 {
        return Some(folder.gid);
    }
    None
}
