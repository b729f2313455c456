//! What a section does to the file that it starts from.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::arrival::{Arrival, Payload, require_replaceable, set_mode};
use super::locate;
use crate::change::matching::explain;
use crate::change::parse::{Hunk, Operation, Section, Sign, malformed};
use crate::change::secrecy::withhold_quotes;
use crate::change::{ChangeOptions, LARGEST_FILE, Overwrite, Plan, hunks, replace};
use crate::error::{Code, Result};
use crate::name::Name;
use crate::workspace::{Kind, Links, Place};

/// Plans the first half of one of `all` the sections. Returns the file that it makes, if any.
pub(super) fn plan<'s>(
    plan: &mut Plan,
    section: &'s Section,
    all: &[Section],
    options: ChangeOptions,
) -> Result<Option<Arrival<'s>>> {
    let workspace = plan.workspace();
    let place = locate::place_of(plan, section)?;
    let is_vacant = plan.is_vacant(&place)?;
    let arrival = |place, payload| Arrival {
        place,
        section,
        payload,
    };
    if section.operation == Operation::Add || is_vacant && starts_from_nothing(section) {
        let content = new_content(section, &place)?;
        return Ok(Some(arrival(place, Payload::Bytes(content))));
    }
    if is_vacant {
        return Err(locate::not_found(workspace, &place, section));
    }
    if section.operation == Operation::Delete {
        delete(plan, &place, section, options)?;
        return Ok(None);
    }
    let destination = match section.destination() {
        Some(name) => workspace.resolve_for_change(name, Links::Keep)?,
        None => place.clone(),
    };

    if let Operation::CopyTo(_) = section.operation {
        // A copy is of the file as it was before the patch.
        let (bytes, _) = workspace.resolve(place.path())?.read(LARGEST_FILE)?;
        let (document, _) = hunks::apply(&place, bytes, section, options)?;
        plan.share_secrecy(&place, &destination);
        let content = document.into_bytes()?;
        Ok(Some(arrival(destination, Payload::Bytes(content))))
    } else if destination == place {
        update(plan, &place, section, options)?;
        Ok(None)
    } else if is_plain_rename(section, all)
        && !destination.path().starts_with(place.path())
        && plan.is_vacant(&destination)?
    {
        plan.rename(&place, &destination, Overwrite::default())?;
        tidy_after(plan, &place, section)?;
        Ok(None)
    } else {
        update(plan, &place, section, options)?;
        let taken = plan.take(&place)?;
        tidy_after(plan, &place, section)?;
        Ok(Some(arrival(destination, Payload::Moved(taken))))
    }
}

/// Whether an update only adds text at the top, so that it can make a file that is missing.
fn starts_from_nothing(section: &Section) -> bool {
    let adds_at_top = |hunk: &Hunk| hunk.old.is_empty() && hunk.start == Some(0);
    section.operation == Operation::Update
        && section.mode.is_none()
        && section.hunks.iter().all(adds_at_top)
        && section.blocks.iter().all(|block| block.old.is_empty())
}

/// The content of the new file at `place`.
fn new_content(section: &Section, place: &Place) -> Result<Vec<u8>> {
    let starts_with_words = |name: &PathBuf| {
        let first = name.iter().next().unwrap_or_default();
        first.as_bytes().contains(&b' ')
    };
    if !section.blocks.is_empty() && section.names.iter().any(starts_with_words) {
        return Err(Code::InvalidInput
            .error(format!(
                "`{place}` above a block reads as words, not as a new file's name"
            ))
            .hint("put the path alone on that line, after `./` if it has spaces"));
    }
    let mut content = Vec::new();
    for hunk in &section.hunks {
        if hunk.missing.is_some() {
            return Err(hunk.cut_off());
        }
        if hunk.signs.contains(&Sign::Removed) {
            return Err(malformed(hunk.line, "a hunk of a new file removes lines"));
        }
        content.extend_from_slice(&hunk.new);
    }
    for block in &section.blocks {
        content.extend_from_slice(&block.new);
    }
    Ok(content)
}

/// Whether `section` only moves a file, and no other of `all` has to do with its two paths.
fn is_plain_rename(section: &Section, all: &[Section]) -> bool {
    /// Beyond this, comparing each with each would cost more than copying the files.
    const MOST_COMPARED: usize = 1000;
    fn paths(section: &Section) -> impl Iterator<Item = &PathBuf> {
        section.names.iter().chain(section.destination())
    }
    if !section.hunks.is_empty() || section.mode.is_some() || all.len() > MOST_COMPARED {
        return false;
    }
    let is_related = |other: &PathBuf| {
        paths(section).any(|own| own.starts_with(other) || other.starts_with(own))
    };
    all.iter()
        .filter(|other| paths(other).any(is_related))
        .count()
        == 1
}

/// Git removes the folders that a file leaves empty.
fn tidy_after(plan: &mut Plan, place: &Place, section: &Section) -> Result<()> {
    if section.git {
        plan.remove_emptied_folders(place)?;
    }
    Ok(())
}

/// Deletes the file at `place`, if it is the one that the section describes.
fn delete(plan: &mut Plan, place: &Place, section: &Section, options: ChangeOptions) -> Result<()> {
    for hunk in &section.hunks {
        if hunk.signs.contains(&Sign::Added) {
            return Err(malformed(hunk.line, "a hunk of a deleted file adds lines"));
        }
    }
    require_replaceable(plan, place)?;
    if section.was_made_from(b"") && !plan.read_existing(place)?.is_empty() {
        return Err(Code::NoMatch.error(format!(
            "{place}: the patch deletes an empty file, but this one has content"
        )));
    }
    if !section.hunks.is_empty() && !section.is_link() {
        let (document, _) = hunks::apply(place, plan.read_existing(place)?, section, options)?;
        let rest = document.draft.text();
        if !rest.trim_ascii().is_empty() {
            let quoted = explain::quote(rest, 0..rest.len(), 1);
            let error = Code::NoMatch.error(format!(
                "{place}: the patch deletes it, but it has lines that the patch does not know:{quoted}"
            ));
            return Err(withhold_quotes(place, &plan.read_existing(place)?, error));
        }
    }
    plan.remove(place, false)?;
    tidy_after(plan, place, section)
}

/// Changes the text and the mode of the file at `place`, or the target of a link.
fn update(plan: &mut Plan, place: &Place, section: &Section, options: ChangeOptions) -> Result<()> {
    if section.is_link() {
        return match section.hunks.first() {
            Some(hunk) => retarget(plan, place, hunk),
            None => Ok(()),
        };
    }
    let mut place = place.clone();
    if place.stat()?.is_some_and(|meta| meta.kind == Kind::Symlink) {
        let workspace = plan.workspace();
        place = workspace.resolve_for_change(place.path(), Links::Follow)?;
    }
    if !section.blocks.is_empty() {
        let blocks = section.blocks.iter();
        let pairs = blocks.map(|block| (&block.old[..], &block.new[..]));
        replace::apply_blocks(plan, &place, pairs, options)?;
    } else if !section.hunks.is_empty() {
        let bytes = plan.read_existing(&place)?;
        hunks::plan(plan, &place, bytes, section, options)?;
    }
    if let Some(other) = &section.other_name {
        note_second_name(plan, &place, &section.names[0], other);
    }
    set_mode(plan, &place, section)
}

fn note_second_name(plan: &mut Plan, place: &Place, old: &Path, new: &Path) {
    plan.note(format!(
        "the diff names {} and {}; {place} was changed, and nothing renamed, which takes git's header",
        Name::of(old),
        Name::of(new)
    ));
}

/// Points the link at `place` to the hunk's new text, if it points to its old.
fn retarget(plan: &mut Plan, place: &Place, hunk: &Hunk) -> Result<()> {
    let target = place
        .open_parent()
        .and_then(|(parent, name)| parent.read_link(name));
    match target {
        Ok(target) if target.as_os_str().as_bytes() == hunk.old => plan.link(place, &hunk.new),
        _ => Err(Code::NoMatch.error(format!("{place} is not a link to {}", hunk.old.as_bstr()))),
    }
}
