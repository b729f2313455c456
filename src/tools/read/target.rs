//! From an address as the caller wrote it to the files that it means.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::options::ReadOptions;
use crate::content::address::{self, Address, Part};
use crate::content::document::{self, Member};
use crate::content::text::has_source_extension;
use crate::error::{Code, Error, Result};
use crate::output::Output;
use crate::phrase::counted;
use crate::search::{WalkOptions, closest_names, find_definitions};
use crate::tools::{Context, report_gaps};
use crate::workspace::{Kind, Meta, Place};

/// How many files are shown that define one name.
const MOST_DEFINING_FILES: usize = 20;

/// One thing to read.
pub struct Target {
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

impl Target {
    /// Whether the caller wrote lines or a name after its path.
    pub fn has_own_part(&self) -> bool {
        match &self.origin {
            Ok(TargetOrigin::Stored { address, .. }) => address.part.is_some() && !self.is_found,
            _ => false,
        }
    }
}

/// Which symbols count in a search for a name.
#[derive(Clone, Copy, PartialEq)]
enum NameScope {
    /// Also headings and keys.
    Everything,
    Code,
}

/// The targets that `given` means: one, or as many as there are files that define a name.
pub fn find(cx: &Context, given: &Path, options: &ReadOptions, out: &mut Output) -> Vec<Target> {
    let only = |origin| {
        let address = given.to_owned();
        vec![Target {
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
            return as_bare_name(cx, given, missing, out).unwrap_or_else(|error| only(Err(error)));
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
    for name in address::names(names) {
        let found = in_folder(cx, &address.place, address.meta, name, out);
        targets.extend(found.unwrap_or_else(|error| only(Err(error))));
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

/// The definitions of `name` under a folder.
fn in_folder(
    cx: &Context,
    place: &Place,
    meta: Meta,
    name: &str,
    out: &mut Output,
) -> Result<Vec<Target>> {
    let targets = definitions(cx, place, meta, name, NameScope::Everything, out)?;
    if !targets.is_empty() {
        return Ok(targets);
    }
    let error = Code::NotFound.error(format!("{place}: no definition is named `{name}`"));
    Err(with_closest(error, cx, place, meta, name))
}

/// Reads a path that is `missing` as the name of a definition anywhere in the workspace.
fn as_bare_name(
    cx: &Context,
    given: &Path,
    missing: Error,
    out: &mut Output,
) -> Result<Vec<Target>> {
    let Some(name) = given.to_str().filter(|name| may_be_definition(name)) else {
        return Err(missing);
    };
    let (root, meta) = cx.workspace.existing(cx.workspace.root().path())?;
    let targets = definitions(cx, &root, meta, name, NameScope::Code, out)?;
    if !targets.is_empty() {
        return Ok(targets);
    }
    // A path that is much like this one is the likelier aim, and spares a second search.
    if !missing.hints.is_empty() {
        return Err(missing);
    }
    Err(with_closest(missing, cx, &root, meta, name))
}

/// Whether `word` looks like `total`, `Cart.total` or `Cart::total`, and not like `cart.py` or `a/b`.
fn may_be_definition(word: &str) -> bool {
    let starts_name = |c: char| c.is_alphabetic() || c == '_' || c == '$';
    let is_name = |part: &str| {
        let part = part.trim_end_matches(['?', '!']);
        part.starts_with(starts_name) && part.chars().all(|c| starts_name(c) || c.is_numeric())
    };
    // `Response.json` may well be a method.
    let is_file_name =
        has_source_extension(Path::new(word)) && !word.starts_with(char::is_uppercase);
    let word = word.trim_end_matches("()").replace("::", ".");
    !is_file_name && word.split(['.', '#']).all(is_name)
}

/// A target for each file under a folder that defines `name`, best first.
fn definitions(
    cx: &Context,
    place: &Place,
    meta: Meta,
    name: &str,
    scope: NameScope,
    out: &mut Output,
) -> Result<Vec<Target>> {
    let most = if out.settings().no_limit {
        usize::MAX
    } else {
        MOST_DEFINING_FILES
    };
    let options = WalkOptions::default();
    let starts = [(place.clone(), meta)];
    let found = find_definitions(
        cx.walk(&options),
        &starts,
        name,
        scope == NameScope::Code,
        most,
    )?;
    // A bare word that is nowhere defined was probably meant as a path, which no rule hides.
    report_gaps(
        found.gaps,
        found.files.is_empty() && scope == NameScope::Everything,
        out,
    );
    if found.untried > 0 {
        let others = counted(found.untried, "more file");
        out.cut(format!(
            "{others} may define `{name}`; name its folder or its owner"
        ));
    }
    let mut targets = Vec::new();
    for file in found.files {
        let (place, meta) = file.start;
        let mut written = place.shown().as_os_str().to_owned();
        written.push(format!(":{}", file.lines));
        let part = Some(Part::Lines(file.lines.iter().collect()));
        targets.push(Target {
            address: written.into(),
            is_found: true,
            origin: Ok(TargetOrigin::Stored {
                address: Address { place, meta, part },
                inside: PathBuf::new(),
            }),
        });
    }
    Ok(targets)
}

/// `error` with a hint of the names under a folder that are most like `name`.
fn with_closest(error: Error, cx: &Context, place: &Place, meta: Meta, name: &str) -> Error {
    let options = WalkOptions::default();
    match closest_names(cx.walk(&options), &[(place.clone(), meta)], name) {
        Ok(names) if !names.is_empty() => error.hint(format!("closest: {}", names.join(", "))),
        _ => error,
    }
}
