//! Removes the indexes of other workspaces that have fallen out of use.

use std::cmp::Reverse;
use std::time::Duration;

use super::store::IndexStore;

const LONGEST_UNUSED: Duration = Duration::from_secs(60 * 24 * 60 * 60);
const MOST_BYTES: u64 = 4 << 30;

/// Keeps the most recently used that fit. One that is busy, or cannot be removed, waits for the next time.
pub fn prune_others(own: &IndexStore) {
    // There may be more indexes than a process can hold open, so only their names are kept.
    let mut others = Vec::new();
    for name in own.other_workspaces() {
        if let Some(store) = own.of_workspace(&name)
            && let Ok(last_use) = store.last_use()
        {
            others.push((last_use, store.size(), name));
        }
    }
    others.sort_unstable_by_key(|(last_use, ..)| Reverse(*last_use));

    let mut bytes = 0;
    for (last_use, size, name) in others {
        bytes += size;
        let is_forgotten = last_use
            .elapsed()
            .is_ok_and(|unused| unused > LONGEST_UNUSED);
        if (bytes > MOST_BYTES || is_forgotten)
            && let Some(store) = own.of_workspace(&name)
            && let Ok(lock) = store.try_lock()
        {
            let _ = store.remove(&lock);
        }
    }
}
