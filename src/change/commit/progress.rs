//! How far a step of an unfinished commit has got, which only the workspace can tell.

use std::io::{Read, Seek, SeekFrom};

use super::site::{Site, goes_aside};
use crate::change::journal::{ByteSource, MoveStep, Step, SwapMethod, SwapStep, TailStep};
use crate::change::snapshot::{Detail, Snapshot, SnapshotEntry};
use crate::error::{About, Result};
use crate::workspace::{Kind, Place};

/// A kill or a power cut tears a write only between two blocks of this size.
const SECTOR: usize = 512;

/// What the workspace shows of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepProgress {
    /// Not applied, or taken back already.
    Old,
    /// Begun by the commit, and not ended.
    Partial,
    /// Applied, provably by the commit.
    Applied,
    /// As the step would leave it, but another program may have made it so.
    LooksApplied,
    /// Changed by another program.
    Foreign,
}

/// What is known of a step besides what the workspace shows.
#[derive(Clone, Copy)]
pub struct StepEvidence<'a> {
    /// The contents that the record keeps.
    pub kept: &'a ByteSource,
    /// The identity of what the step staged.
    pub staged: Option<u64>,
    /// This very process began the step a moment ago.
    pub witnessed: bool,
}

impl StepEvidence<'_> {
    /// The unit in which a write in place may have stopped. A full disk stops one at any byte.
    fn tear_unit(self) -> usize {
        if self.witnessed { 1 } else { SECTOR }
    }
}

impl StepProgress {
    pub fn of(site: &Site, evidence: StepEvidence) -> Result<Self> {
        let place = &site.place;
        let progress = match site.step {
            Step::Swap(swap) => match (swap.before.file(), swap.after.file()) {
                (Some(before), Some(after)) if site.step.is_in_place() => {
                    of_overwrite(place, before, after, evidence)?
                }
                _ => of_rename(site, swap, evidence)?,
            },
            Step::Move(step) => of_move(site, step)?,
            // An empty folder holds nobody's work, so these need no proof.
            Step::MakeFolder(_) if is_folder(place)? => Self::Applied,
            Step::RemoveFolder(_) if !is_folder(place)? => Self::Applied,
            Step::MakeFolder(_) | Step::RemoveFolder(_) => Self::Old,
            Step::Append(tail) => of_append(place, tail, evidence)?,
            Step::Truncate(tail) => match of_append(place, tail, evidence)? {
                Self::Old => Self::LooksApplied,
                Self::LooksApplied => Self::Old,
                _ => Self::Foreign,
            },
        };
        if progress == Self::LooksApplied && evidence.witnessed {
            return Ok(Self::Applied);
        }
        Ok(progress)
    }

    /// Whether the place is as the step would leave it, whoever made it so.
    pub fn is_new(self) -> bool {
        matches!(self, Self::Applied | Self::LooksApplied)
    }
}

fn exists(place: &Place) -> Result<bool> {
    Ok(place.stat()?.is_some())
}

fn is_folder(place: &Place) -> Result<bool> {
    Ok(place.stat()?.is_some_and(|meta| meta.kind == Kind::Dir))
}

/// The temporary names tell the most. Where none is left, the content and its identity do.
fn of_rename(site: &Site, swap: &SwapStep, evidence: StepEvidence) -> Result<StepProgress> {
    let is_aside = goes_aside(swap) && exists(&site.aside())?;
    if goes_aside(swap) && exists(&site.in_transit())? {
        return Ok(StepProgress::Partial);
    }
    if is_aside && swap.after.is_absent() {
        return Ok(StepProgress::Applied);
    }
    if is_aside && !exists(&site.place)? {
        return Ok(StepProgress::Partial);
    }
    if !is_aside && exists(&site.staged())? {
        // The step never ran, but somebody may have made the same change by hand since.
        let has_new_content =
            |live: Snapshot| live.same_content(&swap.after) && !live.same_content(&swap.before);
        if !evidence.witnessed
            && Snapshot::take(&site.place, Detail::Content).is_ok_and(has_new_content)
        {
            return Ok(StepProgress::LooksApplied);
        }
        return Ok(StepProgress::Old);
    }
    if swap.method == SwapMethod::Permanent
        && Snapshot::take(&site.place, Detail::Listing)?.same_listing(&swap.before)
    {
        return Ok(StepProgress::Old);
    }

    let live = Snapshot::take(&site.place, Detail::Content)?;
    let is_new = live.same_content(&swap.after);
    let is_old = live.same_content(&swap.before) && (!is_new || live.same_mode(&swap.before));
    Ok(if is_new && evidence.staged == Some(live.identity()) {
        StepProgress::Applied
    } else if is_old && !is_aside {
        StepProgress::Old
    } else if is_new {
        StepProgress::LooksApplied
    } else {
        StepProgress::Foreign
    })
}

fn of_move(site: &Site, step: &MoveStep) -> Result<StepProgress> {
    if exists(&site.in_transit())? {
        return Ok(StepProgress::Partial);
    }
    let identity_at = |place: &Place| -> Result<Option<u64>> {
        let listing = Snapshot::take(place, Detail::Listing)?;
        if listing.is_absent() || (step.respells && !place.is_named_exactly()?) {
            return Ok(None);
        }
        Ok(Some(listing.identity()))
    };
    let at_start = identity_at(&site.place)?;
    let at_end = identity_at(&site.destination(step)?)?;
    Ok(match (at_start, at_end) {
        (Some(start), _) if start == step.identity => StepProgress::Old,
        (_, Some(end)) if end == step.identity => StepProgress::Applied,
        (Some(_), None) => StepProgress::Old,
        (None, Some(_)) => StepProgress::LooksApplied,
        _ => StepProgress::Foreign,
    })
}

/// A file that is written in place keeps its inode, so it is never more than `LooksApplied`.
fn of_overwrite(
    place: &Place,
    before: &SnapshotEntry,
    after: &SnapshotEntry,
    evidence: StepEvidence,
) -> Result<StepProgress> {
    let (Some(old), Some(new)) = (before.digest(), after.digest()) else {
        return Ok(StepProgress::Foreign);
    };
    let Ok((live, meta)) = place.read(old.size.max(new.size)) else {
        return Ok(StepProgress::Foreign);
    };
    let old = evidence.kept.read(old, place)?;
    let new = evidence.kept.read(new, place)?;
    // Records of version 1 name no inode.
    let is_same_file = evidence.witnessed || [0, meta.inode].contains(&before.inode);
    Ok(if live == old && meta.mode == before.mode {
        // Under another inode, somebody has put the old content back, and does not want the new.
        if is_same_file {
            StepProgress::Old
        } else {
            StepProgress::Foreign
        }
    } else if live == new && meta.mode == after.mode {
        StepProgress::LooksApplied
    } else if is_same_file && is_torn(&live, &old, &new, evidence.tear_unit()) {
        StepProgress::Partial
    } else {
        StepProgress::Foreign
    })
}

/// Whether `live` is what an unfinished write of `new` over `old` leaves, and no editor would.
fn is_torn(live: &[u8], old: &[u8], new: &[u8], unit: usize) -> bool {
    let stopped_growing = old.len() < live.len() && live.len().is_multiple_of(unit);
    if live.len() != old.len() && live.len() != new.len() && !stopped_growing {
        return false;
    }
    // Until the file is cut to its new size, the end of the old content follows the new.
    let written = [new, old.get(new.len()..).unwrap_or_default()].concat();
    live.chunks(unit).enumerate().all(|(index, block)| {
        let is_block = |text: &[u8]| is_block_of(block, text, index * unit);
        is_block(&written) || is_block(old)
    })
}

/// Whether `block` is what `text` has at `offset`. Past its end, space that was never written reads as zeros.
fn is_block_of(block: &[u8], text: &[u8], offset: usize) -> bool {
    let expected = text.iter().skip(offset).chain(std::iter::repeat(&0));
    block.iter().zip(expected).all(|(a, b)| a == b)
}

fn of_append(place: &Place, tail: &TailStep, evidence: StepEvidence) -> Result<StepProgress> {
    let Ok((mut file, meta)) = place.open_file() else {
        return Ok(StepProgress::Foreign);
    };
    if meta.size == tail.offset {
        return Ok(StepProgress::Old);
    }
    let text = evidence.kept.read(tail.text, place)?;
    let mut found = Vec::new();
    file.seek(SeekFrom::Start(tail.offset)).about(place)?;
    let mut bounded = file.take(tail.text.size);
    bounded.read_to_end(&mut found).about(place)?;
    if found == text {
        return Ok(StepProgress::LooksApplied);
    }
    let unit = evidence.tear_unit();
    let is_same_file = evidence.witnessed || meta.inode == tail.inode;
    let ends_here = meta.size == tail.offset + found.len() as u64;
    let is_cut_short = meta.size.is_multiple_of(unit as u64) && text.starts_with(&found);
    let is_unwritten = found.iter().all(|&byte| byte == 0);
    if is_same_file && ends_here && (is_cut_short || is_unwritten) {
        return Ok(StepProgress::Partial);
    }
    Ok(StepProgress::Foreign)
}

#[cfg(test)]
mod tests {
    use super::is_torn;

    #[test]
    fn a_tear_lies_between_blocks() {
        // Each has the live, the old and the new content, in blocks of two bytes.
        let cases = [
            ("one block written", ["AAbb", "aabb", "AABB"], true),
            ("not yet cut to size", ["Aabb", "aabb", "A"], true),
            ("grown by one block", ["AABB", "aa", "AABBCC"], true),
            ("grown but not written", ["aa\0\0", "aa", "AABB"], true),
            ("half an edit by hand", ["Aabb", "aabb", "AABB"], false),
            ("shortened by hand", ["aab", "aabb", "A"], false),
        ];
        for (case, contents, torn) in cases {
            let [live, old, new] = contents.map(str::as_bytes);
            assert_eq!(is_torn(live, old, new, 2), torn, "{case}");
        }
    }
}
