//! Telling a user who waits for scans that there is an index.

use std::time::Duration;

use super::store::IndexStore;
use crate::search::walk::WalkCost;
use crate::workspace::Workspace;

/// A scan is worth a word from this much work on. Time alone would count a busy machine too.
const SLOW_SCAN: Duration = Duration::from_millis(200);
const LARGE_TREE: usize = 2000;

/// An empty file in the state, as old as the last suggestion.
const AREA: &str = "suggested";
const FILE: &str = "index";
const PAUSE: Duration = Duration::from_secs(24 * 60 * 60);

/// After a slow `scan` that an index would have helped, a notice that says so, once a day.
pub fn suggestion(workspace: &Workspace, scan: WalkCost) -> Option<String> {
    if scan.time < SLOW_SCAN
        || scan.indexable_entries < LARGE_TREE
        || IndexStore::existing(workspace).is_some()
    {
        return None;
    }
    // Where the state cannot be written, no index could be either.
    let dir = workspace.state().area(AREA).ok()?.dir;
    if dir.stat(FILE).is_ok_and(|last| !last.is_older_than(PAUSE)) {
        return None;
    }
    dir.replace_file(FILE, &[], false).ok()?;
    Some(format!(
        "this scan took {:.1}s; after `at index`, most searches here would take about a fifth of that",
        scan.time.as_secs_f64()
    ))
}
