//! The way forward: checking a step, applying it, and finishing the change.

use std::fs::File;
use std::io::ErrorKind;

use super::site::{Site, goes_aside};
use super::sync::{self, SyncList};
use super::{fault, files, in_place};
use crate::change::journal::{
    ByteSource, FolderStep, Journal, MoveStep, Phase, Step, SwapStep, changed_meanwhile,
};
use crate::change::snapshot::{Detail, Snapshot};
use crate::error::{About, Result};
use crate::workspace::{Meta, Place};

/// Fails if what the step replaces is no longer what was `seen` when it was planned.
pub fn check(site: &Site, seen: Option<Meta>) -> Result<()> {
    let unchanged = match site.step {
        Step::Swap(swap) if swap.before.is_folder() => {
            Snapshot::take(&site.place, Detail::Listing)?.same_listing(&swap.before)
        }
        _ => seen.is_none() || site.place.stat()? == seen,
    };
    if !unchanged {
        return Err(changed_meanwhile(&site.place));
    }
    Ok(())
}

/// Applies a step whose files are staged. `source` has the bytes that it writes in place.
pub fn apply(site: &Site, source: &ByteSource) -> Result<()> {
    let place = &site.place;
    match site.step {
        Step::Swap(swap) => match swap.after.file() {
            Some(file) if site.step.is_in_place() => in_place::overwrite(place, file, source),
            _ => swap_by_rename(site, swap),
        },
        Step::Move(step) => move_to_destination(site, step),
        Step::MakeFolder(folder) => make_folder(place, folder),
        Step::RemoveFolder(_) => {
            // Another program may have put something there, and then the folder stays.
            let _ = files::remove_folder(place);
            Ok(())
        }
        Step::Append(tail) => in_place::append(place, tail, source),
        Step::Truncate(tail) => in_place::truncate(place, tail),
    }
}

fn swap_by_rename(site: &Site, swap: &SwapStep) -> Result<()> {
    let place = &site.place;
    if goes_aside(swap) {
        files::relocate(place, &site.in_transit(), &site.aside()).about(place)?;
    } else if !swap.before.is_absent() {
        return files::rename_over(&site.staged(), place).about(place);
    }
    if swap.after.is_absent() {
        return Ok(());
    }
    fault::point()?;
    files::rename_new(&site.staged(), place).about(place)
}

fn move_to_destination(site: &Site, step: &MoveStep) -> Result<()> {
    let from = &site.place;
    let to = site.destination(step)?;
    let moved = if step.respells {
        files::respell(from, &site.in_transit(), &to)
    } else {
        files::relocate(from, &site.in_transit(), &to)
    };
    moved.about(format_args!("moving {from} to {to}"))
}

fn make_folder(place: &Place, folder: &FolderStep) -> Result<()> {
    match files::make_folder(place, folder) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists && !folder.exact => {
            place.open_dir()?;
            Ok(())
        }
        made => made.about(place),
    }
}

/// The last stage, for a change whose steps are all applied. It can be repeated.
pub fn finish(journal: &Journal, record: &File, sites: &[Site]) -> Result<()> {
    fault::point()?;
    Phase::Done.write_to(record).about("the journal")?;
    if sites.len() > 1 {
        sync::sync_file(record).about("the journal")?;
    }
    // The record is filed even if this fails: what cannot be removed must not hold up later changes.
    let removed = remove_displaced(sites);
    journal.file_pending()?;
    removed
}

/// Removes what the steps have put aside, as far as that is possible.
fn remove_displaced(sites: &[Site]) -> Result<()> {
    let mut unsynced = SyncList::default();
    let mut outcome = Ok(());
    for site in sites {
        if let Step::Swap(swap) = site.step
            && goes_aside(swap)
        {
            fault::pause();
            let removed = files::remove_tree(&site.aside());
            // The first error is the one reported.
            outcome = outcome.and(removed);
            unsynced.add(site.temporary_folder());
        }
    }
    let synced = unsynced.sync();
    outcome.and(synced)
}
