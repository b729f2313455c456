//! Failures and deaths on demand, for the tests of the commit. A release build has none of this.

use crate::error::Result;

/// With `AT_FAULT=fail:N` the Nth point that this process passes fails; with `die:N` it is killed there.
#[cfg(debug_assertions)]
pub fn point() -> Result<()> {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use rustix::process::{Signal, getpid, kill_process};

    use crate::error::{Code, Error};

    static PASSED: AtomicUsize = AtomicUsize::new(0);
    let here = (PASSED.fetch_add(1, Ordering::Relaxed) + 1).to_string();
    let faults = std::env::var("AT_FAULT").unwrap_or_default();
    match faults
        .split(',')
        .filter_map(|fault| fault.split_once(':'))
        .find(|(_, point)| *point == here)
    {
        Some(("die", _)) => {
            kill_process(getpid(), Signal::KILL).map_err(|error| Error::io("dying", error))
        }
        Some(_) => Err(Code::Io.error("injected fault")),
        None => Ok(()),
    }
}

#[cfg(not(debug_assertions))]
pub fn point() -> Result<()> {
    Ok(())
}
