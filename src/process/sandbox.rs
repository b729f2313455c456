//! Limits where a command can write.

use std::ffi::OsString;

use crate::error::{Code, Error, Result};

/// From now on this thread and its children can write only below `folders` and to harmless devices.
#[cfg(target_os = "linux")]
pub fn confine_writes(folders: &[OsString]) -> Result<()> {
    use landlock::{
        ABI, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
        path_beneath_rules,
    };

    const DEVICES: [&str; 6] = [
        "/dev/null",
        "/dev/zero",
        "/dev/full",
        "/dev/random",
        "/dev/urandom",
        "/dev/tty",
    ];
    // Earlier versions cannot stop a command from truncating any file.
    let writes = AccessFs::from_write(ABI::V3);
    let device_writes = AccessFs::WriteFile | AccessFs::Truncate;
    let restrict = || {
        Ruleset::default()
            .set_compatibility(CompatLevel::HardRequirement)
            .handle_access(writes)?
            .create()?
            .add_rules(path_beneath_rules(folders, writes))?
            .add_rules(path_beneath_rules(DEVICES, device_writes))?
            .restrict_self()
    };
    restrict().map_err(unenforceable)?;
    Ok(())
}

#[cfg(not(target_os = "linux"))]
pub fn confine_writes(_: &[OsString]) -> Result<()> {
    Err(unenforceable("this is not Linux"))
}

fn unenforceable(cause: impl std::fmt::Display) -> Error {
    Code::Unsupported.error(format!(
        "the command did not run: a sandbox needs Landlock, as in Linux 6.2 or later ({cause})"
    ))
}
