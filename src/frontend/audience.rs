//! Whether a reply goes to a reader, who needs it bounded, or to a program, which needs it whole.
//!
//! Both may be at the other end of a pipe. What differs is who made the pipe: a shell makes one for
//! `at … | wc` or `$(at …)`, and an agent's host makes one to capture the output for its model.

use std::path::Path;

use crate::workspace::ancestors::{Process, Stdout};

const SHELLS: [&str; 16] = [
    "sh", "bash", "dash", "ash", "busybox", "zsh", "fish", "ksh", "mksh", "oksh", "yash", "csh",
    "tcsh", "nu", "elvish", "pwsh",
];

/// The search for the pipe's maker gives up after this many ancestors.
const MOST_ANCESTORS: usize = 64;

/// Whether a shell pipes stdout into another program. Any doubt means a reader.
pub fn is_program() -> bool {
    let maker = maker_of_pipe().and_then(Process::program);
    maker.is_some_and(|program| is_shell(&program))
}

/// The nearest ancestor that has another stdout, if ours is a pipe.
fn maker_of_pipe() -> Option<Process> {
    let mut process = Process::current();
    let ours = process.stdout()?;
    if ours == Stdout::Other {
        return None;
    }
    for _ in 0..MOST_ANCESTORS {
        process = process.parent()?;
        if process.stdout()? != ours {
            return Some(process);
        }
    }
    None
}

fn is_shell(program: &Path) -> bool {
    let name = program.file_name().unwrap_or_default().to_string_lossy();
    // A version may follow, as in `zsh-5.9` or `ksh93`, and so may ` (deleted)` after an upgrade.
    let name = name.trim_end_matches(" (deleted)");
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '-');
    SHELLS.contains(&name)
}
