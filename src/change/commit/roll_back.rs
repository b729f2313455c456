//! The way back for one step. Each of these can be interrupted and repeated.

use std::io::{self, ErrorKind};

use super::progress::StepProgress;
use super::site::{Site, goes_aside};
use super::stage::{HardLinks, Stager};
use super::{files, in_place};
use crate::change::journal::{ByteSource, MoveStep, Step, SwapStep};
use crate::error::{About, Error, Result};
use crate::workspace::{Kind, Place};

/// Takes back as much of a step as is provably the commit's, and removes its temporary files.
///
/// Returns whether the place is as it was before the change.
pub fn roll_back(site: &Site, progress: StepProgress, kept: &ByteSource) -> Result<bool> {
    let place = &site.place;
    let is_ours = matches!(progress, StepProgress::Applied | StepProgress::Partial);
    match site.step {
        Step::Swap(swap) if !site.step.is_in_place() => return unswap(site, swap, progress, kept),
        _ if !is_ours => return Ok(progress == StepProgress::Old),
        Step::Swap(swap) => {
            if let Some(before) = swap.before.file() {
                in_place::overwrite(place, before, kept)?;
            }
        }
        Step::Move(step) => return move_back(site, step, progress),
        Step::MakeFolder(_) => {
            // If another program has put something there, the folder stays.
            let _ = files::remove_folder(place);
        }
        Step::RemoveFolder(folder) => {
            return unless_in_the_way(files::make_folder(place, folder), place);
        }
        Step::Append(tail) => {
            let size = place.stat()?.map_or(0, |meta| meta.size);
            if size > tail.offset + tail.text.size {
                return Ok(false);
            }
            in_place::truncate(place, tail)?;
        }
        Step::Truncate(tail) => in_place::append(place, tail, kept)?,
    }
    Ok(true)
}

/// Removes what the step has put at its place, and brings back what it has put aside.
fn unswap(site: &Site, swap: &SwapStep, progress: StepProgress, kept: &ByteSource) -> Result<bool> {
    let place = &site.place;
    let scratch = site.scratch();
    files::remove_tree(&site.staged())?;
    files::remove_tree(&scratch)?;
    if progress == StepProgress::Applied && !swap.after.is_absent() {
        if swap.before.is_absent() || goes_aside(swap) {
            // By way of a rename, so that a kill cannot leave half a folder that looks like someone's work.
            files::rename_new(place, &scratch).about(place)?;
            files::remove_tree(&scratch)?;
        } else {
            let mut stager = Stager::new(HardLinks::new());
            stager.build(&scratch, &swap.before, kept, place)?;
            stager.finish()?;
            files::rename_over(&scratch, place).about(place)?;
        }
    }
    if goes_aside(swap) {
        let aside = site.aside();
        if site.in_transit().stat()?.is_some() {
            return return_from_transit(site);
        } else if aside.stat()?.is_some() {
            let returned = unless_in_the_way(files::rename_new(&aside, place), place)?;
            // Where it could not return, the record has its content.
            files::remove_tree(&aside)?;
            return Ok(returned);
        }
    }
    Ok(matches!(
        progress,
        StepProgress::Old | StepProgress::Applied
    ))
}

fn move_back(site: &Site, step: &MoveStep, progress: StepProgress) -> Result<bool> {
    if progress == StepProgress::Partial {
        return return_from_transit(site);
    }
    let to = site.destination(step)?;
    let moved = if step.respells {
        files::respell(&to, &site.in_transit(), &site.place)
    } else {
        files::rename_new(&to, &site.place)
    };
    unless_in_the_way(moved, &site.place)
}

/// Brings back what is in transit, which may be only a part of a folder.
///
/// That is the only copy of what was moving, so it stays where it is if it cannot return.
fn return_from_transit(site: &Site) -> Result<bool> {
    let in_transit = site.in_transit();
    let place = &site.place;
    let returned = if place.stat()?.is_some_and(|meta| meta.kind == Kind::Dir) {
        files::merge_folder(&in_transit, place)
    } else {
        files::rename_new(&in_transit, place)
    };
    returned.about(format_args!("moving {in_transit} back to {place}"))?;
    Ok(true)
}

/// `false` if the attempt failed because another program has taken the path or removed its folder.
fn unless_in_the_way(attempt: io::Result<()>, place: &Place) -> Result<bool> {
    let Err(error) = attempt else {
        return Ok(true);
    };
    match error.kind() {
        ErrorKind::AlreadyExists | ErrorKind::NotFound | ErrorKind::NotADirectory => Ok(false),
        _ => Err(Error::io(place, error)),
    }
}
