//! Writing to the process's own stdout and stderr.

use std::io::{self, Write};

use crate::error::{Error, Result};
use crate::output::{Output, Settings};

/// Gives `work` an output on the process's streams, and returns the exit status.
pub fn reply(settings: Settings, work: impl FnOnce(&mut Output) -> Result<()>) -> u8 {
    let mut stdout = io::stdout().lock();
    let mut out = Output::new(settings, &mut stdout);
    let outcome = work(&mut out);
    let ending = out.finish(outcome);
    // With stderr gone, there is nowhere left to report that.
    let _ = io::stderr().write_all(&ending.stderr);
    ending.status
}

/// Writes a document that has no budget, such as a schema, to stdout.
pub fn print(document: impl AsRef<[u8]>) -> Result<()> {
    allow_closed(io::stdout().write_all(document.as_ref()))
}

/// The outcome of a write to stdout. A reader that has gone, such as `head`, is no failure.
pub fn allow_closed(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::io("stdout", error)),
        _ => Ok(()),
    }
}
