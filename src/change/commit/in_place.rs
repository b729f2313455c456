//! Writes into a file that exists, so that it keeps its inode.

use std::fs::File;
use std::io::Write;

use rustix::fs::OFlags;

use super::{attributes, fault, sync};
use crate::change::journal::{ByteSource, TailStep};
use crate::change::snapshot::SnapshotEntry;
use crate::error::{About, Result};
use crate::workspace::{Meta, Place};

/// Gives the file the content and mode of `entry`.
///
/// It writes over the old bytes before it drops the rest, so that going back needs no new space.
pub fn overwrite(place: &Place, entry: &SnapshotEntry, source: &ByteSource) -> Result<()> {
    let Some(digest) = entry.digest() else {
        return Ok(());
    };
    let mut file = open(place, OFlags::empty())?;
    source.copy(digest, &mut file, place)?;
    fault::point()?;
    file.set_len(digest.size).about(place)?;
    if Meta::of(&file).about(place)?.mode != entry.mode {
        attributes::set_mode(&file, entry.mode).about(place)?;
    }
    sync::start_writing(&file);
    Ok(())
}

/// Adds the text at the end, after whatever another program has added meanwhile.
pub fn append(place: &Place, tail: &TailStep, source: &ByteSource) -> Result<()> {
    // In one write, so that no other program's lines come between.
    let text = source.read(tail.text, place)?;
    open(place, OFlags::APPEND)?.write_all(&text).about(place)
}

/// Cuts the file off where the text starts.
pub fn truncate(place: &Place, tail: &TailStep) -> Result<()> {
    let file = open(place, OFlags::empty())?;
    file.set_len(tail.offset).about(place)
}

fn open(place: &Place, flags: OFlags) -> Result<File> {
    let (parent, name) = place.open_parent().about(place)?;
    // Without `NONBLOCK`, a FIFO swapped in for the file would hang the open.
    let flags = flags | OFlags::WRONLY | OFlags::NONBLOCK;
    parent.open_with(name, flags, 0).about(place)
}
