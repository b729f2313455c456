//! Keeping the journal within its age, count and size.

use std::fs::File;
use std::io::{self, BufReader, Seek};
use std::time::Duration;

use rustix::fs::OFlags;

use super::record::{Phase, read_header};
use crate::phrase::some_of;
use crate::workspace::{Dir, Meta};

/// The most old content that one change may keep, and about the most that all keep together.
pub const CAPACITY: u64 = 1 << 30;
/// How long a record is kept.
pub const LIFETIME: Duration = Duration::from_secs(14 * 24 * 3600);
const MOST_RECORDS: usize = 1000;
/// A record above this size is large.
const LARGE: u64 = 1 << 20;
/// The older records keep this much room, however large the newest is.
const LEAST_ROOM: u64 = 64 << 20;
/// Somebody may still want to undo a change that is younger than this.
const RECENT: Duration = Duration::from_secs(24 * 3600);

/// Makes room after the record `newest` was filed; `older` are the other ids, newest first.
///
/// Gives a notice if that costs a recent change its undo. The newest record always stays.
pub(super) fn prune(dir: &Dir, newest: u64, older: &[u64]) -> Option<String> {
    let mut pushed_out = Vec::new();
    let mut kept = older;
    while let [newer @ .., oldest] = kept {
        let meta = stat(dir, *oldest);
        if kept.len() < MOST_RECORDS && !meta.is_some_and(|meta| meta.is_older_than(LIFETIME)) {
            break;
        }
        if dir.remove_file(oldest.to_string()).is_ok() && meta.is_some_and(is_recent) {
            pushed_out.push(*oldest);
        }
        kept = newer;
    }
    // Adding up all sizes would double the cost of a small change, which can add but little.
    let newest_size = stat(dir, newest).map_or(0, |meta| meta.size);
    if newest_size > LARGE || newest.is_multiple_of(64) {
        let room = CAPACITY.saturating_sub(newest_size).max(LEAST_ROOM);
        pushed_out.extend(make_room(dir, kept, room));
    }
    if pushed_out.is_empty() {
        return None;
    }
    let ids: Vec<String> = pushed_out.iter().take(5).map(u64::to_string).collect();
    let noun = if ids.len() == 1 { "change" } else { "changes" };
    let ids = some_of(&ids, pushed_out.len());
    Some(format!(
        "the journal is full: {noun} {ids}, made in the last day, can no longer be undone"
    ))
}

/// Empties records until all take at most `room` bytes, and returns the recent ones among them.
fn make_room(dir: &Dir, ids: &[u64], room: u64) -> Vec<u64> {
    let mut records = Vec::new();
    let mut total = 0;
    for (age, &id) in (1..).zip(ids) {
        if let Some(meta) = stat(dir, id) {
            total += meta.size;
            // Large records go before small ones. Within each class, size and age both count.
            let rank = (meta.size > LARGE, meta.size.saturating_mul(age));
            records.push((rank, id, meta));
        }
    }
    records.sort_unstable_by_key(|&(rank, ..)| rank);
    let mut pushed_out = Vec::new();
    while total > room
        && let Some((_, id, meta)) = records.pop()
    {
        let file = dir.open_with(id.to_string(), OFlags::RDWR, 0);
        if file.and_then(|file| empty(&file, meta)).is_ok() {
            total -= meta.size;
            if is_recent(meta) {
                pushed_out.push(id);
            }
        }
    }
    pushed_out
}

/// Drops all of a record but its header, which keeps the history whole: an undo that vanished would
/// leave its change standing, and `undo` would pass a missing change by and take an earlier one.
fn empty(file: &File, meta: Meta) -> io::Result<()> {
    let mut reader = BufReader::new(file);
    let (phase, _) = read_header(&mut reader)?;
    if phase == Phase::Done {
        Phase::Emptied.write_to(file)?;
    }
    file.set_len(reader.stream_position()?)?;
    file.set_modified(meta.modified())
}

fn stat(dir: &Dir, id: u64) -> Option<Meta> {
    dir.stat(id.to_string()).ok()
}

fn is_recent(meta: Meta) -> bool {
    !meta.is_older_than(RECENT)
}
