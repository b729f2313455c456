//! Which file a section means.

use std::cmp::Ordering;
use std::path::{Path, PathBuf};

use crate::change::Plan;
use crate::change::parse::{Operation, Section};
use crate::error::{Code, Error, Result};
use crate::name::Name;
use crate::phrase;
use crate::phrase::arg;
use crate::workspace::{Kind, Links, Place, Workspace, ambient};

/// The first of the section's names that exists, or else the likeliest.
pub(super) fn place_of(plan: &Plan, section: &Section) -> Result<Place> {
    let workspace = plan.workspace();
    let (Some(first), Some(last)) = (section.names.first(), section.names.last()) else {
        return Err(Code::InvalidInput
            .error("the patch does not name its file")
            .hint("put `--- a/PATH` and `+++ b/PATH` above hunks, or the path above a block; or give them to `at edit PATH`"));
    };
    for name in &section.names {
        if let Ok(place) = workspace.resolve_for_change(name, Links::Keep)
            && matches!(plan.is_vacant(&place), Ok(false))
        {
            return Ok(place);
        }
    }
    let mut likeliest = first;
    if section.operation == Operation::Add {
        // In a diff of two folders, a new file goes into one of them only if that folder is here.
        let starts_here = |name: &&PathBuf| {
            let top = name.iter().next();
            top.is_some_and(|top| workspace.probe(top).is_some())
        };
        likeliest = section.names.iter().find(starts_here).unwrap_or(last);
    }
    workspace.resolve_for_change(likeliest, Links::Keep)
}

/// The error for a section whose file is not at `place`, with the `-pN` that would find it.
pub(super) fn not_found(workspace: &Workspace, place: &Place, section: &Section) -> Error {
    if let Some(name) = &section.written_name {
        for parts in 0..name.iter().count() {
            let rest: PathBuf = name.iter().skip(parts).collect();
            if workspace.leads_to(&rest, Kind::File) && rest != place.shown() {
                let meant = format!(" makes the diff's name {}", Name::of(&rest));
                return Code::NotFound
                    .error(format!("{place}: no such file"))
                    .hint(phrase![arg("strip", parts), meant]);
            }
        }
    }
    workspace.not_found(place)
}

/// Makes the names of a git diff absolute, if they start at the top of the repository.
///
/// Git names files from there unless it is told `--relative`; people name them from where they are.
pub(super) fn start_at_repository(sections: &mut [Section], workspace: &Workspace) {
    let cwd = workspace.cwd();
    if !sections.iter().all(|section| section.git) {
        return;
    }
    let Some(top) = ambient::repository_holding(cwd).filter(|top| *top != cwd) else {
        return;
    };
    let found_from = |base: &Path| {
        let known = sections.iter().filter_map(existing_part);
        known
            .filter(|part| workspace.probe(base.join(part)).is_some())
            .count()
    };
    let starts_at_top = match found_from(top).cmp(&found_from(cwd)) {
        Ordering::Greater => true,
        Ordering::Less => false,
        Ordering::Equal => {
            let mut names = sections.iter().filter_map(|section| section.names.first());
            names.all(|name| top.join(name).starts_with(cwd))
        }
    };
    if !starts_at_top {
        return;
    }
    for section in sections {
        for name in &mut section.names {
            *name = top.join(&name);
        }
        if let Operation::MoveTo(to) | Operation::CopyTo(to) = &mut section.operation {
            *to = top.join(&to);
        }
    }
}

/// What is likely to exist of a section's path: all of it, or of a new file the outermost folder.
fn existing_part(section: &Section) -> Option<&Path> {
    let name = section.names.first()?;
    if section.operation == Operation::Add {
        return name.parent()?.iter().next().map(Path::new);
    }
    Some(name)
}
