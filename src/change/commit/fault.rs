//! Failures and pauses on demand, for the tests of the commit. A release build has none of this.
//!
//! With `AT_FAULT=N`, the Nth [`point`] that the process passes fails.
//!
//! With `AT_FAULT=watch`, the process writes a line to stderr at each [`point`] and [`pause`] and after
//! each sync, and then waits for a byte on stdin. So a test can signal or kill it anywhere, and knows
//! what had reached the disk by then.

use std::io::{Read, Write};
use std::os::fd::AsFd;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::error::{Code, Result};
use crate::workspace::Meta;

/// What a test has asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fault {
    FailAt(usize),
    Watch,
}

fn requested() -> Option<Fault> {
    static REQUESTED: LazyLock<Option<Fault>> =
        LazyLock::new(|| match std::env::var("AT_FAULT").ok()?.as_str() {
            "watch" => Some(Fault::Watch),
            number => number.parse().ok().map(Fault::FailAt),
        });
    if cfg!(debug_assertions) {
        *REQUESTED
    } else {
        None
    }
}

/// A place at which the commit may fail, or be stopped.
pub fn point() -> Result<()> {
    static PASSED: AtomicUsize = AtomicUsize::new(0);
    pause();
    if let Some(Fault::FailAt(number)) = requested()
        && PASSED.fetch_add(1, Ordering::Relaxed) + 1 == number
    {
        return Err(Code::Io.error("injected fault"));
    }
    Ok(())
}

/// A place at which the commit may be stopped.
pub fn pause() {
    if requested() == Some(Fault::Watch) {
        tell_watcher("pause");
    }
}

/// Tells a watcher that this file or folder is on the disk as it is now.
pub fn synced(file: impl AsFd) {
    if requested() == Some(Fault::Watch)
        && let Ok(meta) = Meta::of(file)
    {
        tell_watcher(&format!("synced {}", meta.inode));
    }
}

fn tell_watcher(event: &str) {
    let _ = writeln!(std::io::stderr(), "{event}");
    let _ = std::io::stdin().read_exact(&mut [0]);
}
