//! Starts the command itself, inside its supervisor.

use std::io::{self, ErrorKind, PipeReader, PipeWriter, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use rustix::process::{self, Pid};

use super::protocol::{Invocation, Launch};
use super::sandbox;
use crate::error::{About, Code, Error, Result};
use crate::name::Name;

/// Nobody is there to page, edit or answer. An editor that changes nothing accepts what git proposes.
const UNATTENDED: [(&str, &str); 19] = [
    ("PAGER", "cat"),
    ("GIT_PAGER", "cat"),
    ("MANPAGER", "cat"),
    ("GH_PAGER", "cat"),
    ("AWS_PAGER", ""),
    ("SYSTEMD_PAGER", ""),
    ("EDITOR", "true"),
    ("VISUAL", "true"),
    ("GIT_EDITOR", "true"),
    ("GIT_SEQUENCE_EDITOR", "true"),
    ("GIT_TERMINAL_PROMPT", "0"),
    ("GCM_INTERACTIVE", "never"),
    ("GH_PROMPT_DISABLED", "1"),
    ("SSH_ASKPASS_REQUIRE", "never"),
    ("PIP_NO_INPUT", "1"),
    ("DEBIAN_FRONTEND", "noninteractive"),
    ("TERM", "dumb"),
    ("NO_COLOR", "1"),
    // Python would hold back its stdout, and so put it out of order with its stderr.
    ("PYTHONUNBUFFERED", "1"),
];

/// Starts the command in a process group of its own, with its stdout and stderr in one pipe.
pub fn spawn(launch: &Launch) -> Result<(Pid, PipeReader)> {
    if let Some(folders) = &launch.sandbox {
        sandbox::confine_writes(folders)?;
    }
    process::chdir(&launch.directory).about(Name::of(&launch.directory))?;
    let (output, writer) = io::pipe().about("the command's output")?;
    // Only a matter of speed, and a user's share of pipe memory is limited.
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(&output, 1 << 20);

    let spawned = match &launch.program {
        Invocation::Direct(name, arguments) => {
            spawn_with(Command::new(name).args(arguments), launch, &writer)
        }
        Invocation::Script(script) => {
            let run_in = |shell| {
                spawn_with(
                    Command::new(shell).args(["-c", "--"]).arg(script),
                    launch,
                    &writer,
                )
            };
            run_in("bash").or_else(|_| run_in("/bin/sh"))
        }
    };
    let mut child = spawned.map_err(|cause| explain(cause, &launch.program))?;
    if let (Some(mut stdin), Some(input)) = (child.stdin.take(), launch.input.clone()) {
        std::thread::spawn(move || stdin.write_all(input.as_bytes()));
    }
    Ok((Pid::from_child(&child), output))
}

fn spawn_with(command: &mut Command, launch: &Launch, output: &PipeWriter) -> io::Result<Child> {
    let stdin = match launch.input {
        Some(_) => Stdio::piped(),
        None => Stdio::null(),
    };
    command
        .envs(UNATTENDED)
        .env("PWD", &launch.directory)
        .envs(launch.environment.iter().cloned())
        .stdin(stdin)
        .stdout(output.try_clone()?)
        .stderr(output.try_clone()?)
        .process_group(0)
        .spawn()
}

/// The error for a program that could not be started, with what to try instead.
fn explain(cause: io::Error, program: &Invocation) -> Error {
    if cause.kind() == ErrorKind::ArgumentListTooLong {
        return Code::TooLarge
            .error("the command is longer than the system allows")
            .hint("write it to a file, and run that");
    }
    let Invocation::Direct(name, _) = program else {
        return Error::io("the shell", cause);
    };
    let error = Error::io(Name::of(name), cause);
    if error.code != Code::NotFound {
        error
    } else if name.as_encoded_bytes().contains(&b' ') {
        error.hint(
            "no shell splits this; give the whole command line as the one argument, without `--`",
        )
    } else {
        error.hint("the program is not installed, or not on PATH")
    }
}
