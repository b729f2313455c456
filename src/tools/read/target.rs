//! From an address as the caller wrote it to the files that it means.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::defined;
use super::options::ReadOptions;
use crate::content::address::{self, Address, Part};
use crate::content::document::{self, Member};
use crate::error::{Code, Result};
use crate::output::Output;
use crate::search::DefiningFile;
use crate::tools::Context;
use crate::workspace::Kind;

/// One thing to read.
pub struct ReadTarget {
    /// The address by which a later call can ask for it.
    pub address: PathBuf,
    /// The address was made by a search for a name, and not by the caller.
    pub is_found: bool,
    /// An error waits here until it is this target's turn.
    pub origin: Result<TargetOrigin>,
}

/// Where a target's bytes are.
pub enum TargetOrigin {
    Stdin,
    Stored {
        address: Address,
        /// The path within an archive; empty for the file itself.
        inside: PathBuf,
    },
}

impl ReadTarget {
    /// Whether the caller wrote lines or a name after its path.
    pub fn has_own_part(&self) -> bool {
        match &self.origin {
            Ok(TargetOrigin::Stored { address, .. }) => address.part.is_some() && !self.is_found,
            _ => false,
        }
    }
}

/// The targets that `given` means: one, or as many as there are files that define a name.
pub fn find(
    cx: &Context,
    given: &Path,
    options: &ReadOptions,
    out: &mut Output,
) -> Vec<ReadTarget> {
    let only = |origin| {
        let address = given.to_owned();
        vec![ReadTarget {
            address,
            is_found: false,
            origin,
        }]
    };
    if given == Path::new("-") {
        return only(Ok(TargetOrigin::Stdin));
    }
    let address = match Address::resolve(cx.workspace, given) {
        Ok(address) => address,
        Err(error) if error.code != Code::NotFound => return only(Err(error)),
        Err(missing) => {
            if let Some(origin) = in_archive(cx, given) {
                return only(origin);
            }
            return match defined::in_code(cx, given, missing, out) {
                Ok(files) => found_targets(files),
                Err(error) => only(Err(error)),
            };
        }
    };
    let names = match &address.part {
        Some(Part::Names(names)) => Some(names),
        _ => options.symbol.as_ref(),
    };
    let (Kind::Dir, Some(names)) = (address.meta.kind, names) else {
        let inside = PathBuf::new();
        return only(Ok(TargetOrigin::Stored { address, inside }));
    };
    let mut targets = Vec::new();
    for found in defined::in_folder(cx, (address.place.clone(), address.meta), names, out) {
        targets.extend(match found {
            Ok(files) => found_targets(files),
            Err(error) => only(Err(error)),
        });
    }
    if targets.is_empty() {
        return only(Err(Code::Usage.error(format!("'{names}' is no name"))));
    }
    targets
}

/// `given` as the address of something in an archive; `None` if it leads into none.
fn in_archive(cx: &Context, given: &Path) -> Option<Result<TargetOrigin>> {
    let probe = |path: &Path| {
        let (place, meta, inside) = document::locate(cx.workspace, path)?;
        // Only a member that really has a colon in its name wins over the address.
        if inside.as_os_str().as_bytes().contains(&b':') {
            Member::at(&place, &inside).ok()?;
        }
        Some((place, meta, inside))
    };
    let ((place, meta, inside), suffix) = address::split(given, probe)?;
    Some(match suffix.as_deref().map(Part::parse).transpose() {
        Ok(part) => {
            let address = Address { place, meta, part };
            Ok(TargetOrigin::Stored { address, inside })
        }
        Err(problem) => Err(Code::Usage.error(format!("{place}: {problem}"))),
    })
}

/// A target for each file of a search for a name.
fn found_targets(files: Vec<DefiningFile>) -> Vec<ReadTarget> {
    let mut targets = Vec::new();
    for file in files {
        let (place, meta) = file.start;
        let mut written = place.shown().as_os_str().to_owned();
        written.push(format!(":{}", file.lines));
        let part = Some(Part::Lines(file.lines.iter().collect()));
        targets.push(ReadTarget {
            address: written.into(),
            is_found: true,
            origin: Ok(TargetOrigin::Stored {
                address: Address { place, meta, part },
                inside: PathBuf::new(),
            }),
        });
    }
    targets
}
