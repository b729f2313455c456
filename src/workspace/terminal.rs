//! The terminal of the person who started the program.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::os::fd::AsFd;

/// Opens it for a question and its answer. A pipe or a file on stdin never stands in for it.
pub fn open_terminal() -> io::Result<File> {
    let stdin = io::stdin();
    if stdin.is_terminal() {
        return Ok(stdin.as_fd().try_clone_to_owned()?.into());
    }
    File::options().read(true).write(true).open("/dev/tty")
}
