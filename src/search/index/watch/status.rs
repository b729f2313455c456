//! What a caller tells a watcher when it starts one, and what it can learn about one.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The bounds on a watcher's time and on its share of the system.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct WatcherLimits {
    /// The watcher exits once no search has asked it for this long.
    pub idle: Duration,
    /// It exits if the workspace has more folders than this.
    pub most_watches: Option<usize>,
}

/// A watcher that is running.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct WatcherStatus {
    pub pid: u32,
    /// The number of folders that it watches.
    pub watches: usize,
}
