//! Removes the indexes of other workspaces that have fallen out of use.

use std::ffi::OsString;
use std::time::{Duration, SystemTime};

use super::store::Store;

const LONGEST_UNUSED: Duration = Duration::from_secs(60 * 24 * 60 * 60);
const MOST_BYTES: u64 = 4 << 30;

/// Keeps the most recently used that fit. One that is busy, or cannot be removed, waits for the next time.
pub fn prune_others(own: &Store) {
    let usage = |name: OsString| {
        let store = own.of_workspace(&name)?;
        Some((store.last_use().ok()?, store.age_and_size().ok()?.1, name))
    };
    let mut others: Vec<(SystemTime, _, _)> = own
        .other_workspaces()
        .into_iter()
        .filter_map(usage)
        .collect();
    others.sort_unstable();
    let mut bytes = 0;
    for (last_use, size, name) in others.into_iter().rev() {
        bytes += size;
        if (bytes > MOST_BYTES
            || last_use
                .elapsed()
                .is_ok_and(|unused| unused > LONGEST_UNUSED))
            && let Some(store) = own.of_workspace(&name)
        {
            let _ = store.free_turn().and_then(|turn| store.remove(&turn));
        }
    }
}
