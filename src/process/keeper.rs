//! The process that stands between `at` and one command.
//!
//! A keeper writes the log, enforces the timeout, and adopts the command's orphans so that it can
//! end them all. Being a process of its own, it does so even after its caller was killed outright,
//! and it never mistakes another command's processes for its own. It exits with the last of them.

use std::fs::File;
use std::io::{self, BufReader, PipeReader, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rustix::event::PollFlags;
use rustix::process::{self, Pid, Signal, WaitOptions, WaitStatus};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

use super::log::Log;
use super::protocol::{self, Ending, Files, Launch, Program, Start};
use super::{blocks, ready, sandbox, tree};
use crate::error::{About, Result};
use crate::output::Name;

/// How long processes have to clean up between SIGTERM and SIGKILL.
const GRACE: Duration = Duration::from_secs(1);
/// How long to wait for a process that SIGKILL cannot end, such as one stuck on a dead mount.
const PATIENCE: Duration = Duration::from_secs(3);
/// How long a filter such as `> >(tee log)` has to pass on the last output.
const LAST_WORDS: Duration = Duration::from_millis(100);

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

struct Keeper {
    launch: Launch,
    /// Until it hangs up.
    caller: Option<UnixStream>,
    control: File,
    record: File,
    signals: Signals,
    /// Until its last writer has closed it.
    output: Option<PipeReader>,
    buffer: Vec<u8>,
    log: Log,
    command: Pid,
    status: Option<WaitStatus>,
    descendants_live: bool,
    stop_requested: bool,
    reported: bool,
}

struct Signals {
    wake: UnixStream,
    stop: Arc<AtomicBool>,
}

/// The name under which this program acts as a keeper.
pub const NAME: &str = "at (keeper)";

/// Runs the command that comes over the socket on stdin, and returns when nothing of it is left.
pub fn keep() -> io::Result<()> {
    let caller = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    // Without a terminal nothing can prompt, and signals for the caller's group pass the keeper by.
    process::setsid()?;
    tree::adopt_orphans();
    let signals = Signals::catch()?;
    let Files {
        log,
        record,
        control,
    } = Files::receive(&caller)?;
    let mut launch: Launch = protocol::receive(&mut BufReader::new(&caller))?;
    let (command, output) = match start(&mut launch) {
        Ok(started) => started,
        Err(error) => return protocol::send(&caller, &Start::Err((error.code, error.to_string()))),
    };
    // A caller that has gone is noticed, and acted on, in the first turn.
    let _ = protocol::send(&caller, &Start::Ok(()));
    Keeper {
        launch,
        caller: Some(caller),
        control,
        record,
        signals,
        output: Some(output),
        buffer: vec![0; blocks::SIZE],
        log: Log::new(log),
        command,
        status: None,
        descendants_live: true,
        stop_requested: false,
        reported: false,
    }
    .run();
    Ok(())
}

fn start(launch: &mut Launch) -> Result<(Pid, PipeReader)> {
    if let Some(folders) = &launch.sandbox {
        sandbox::confine_writes(folders)?;
    }
    process::chdir(&launch.directory).about(Name::of(&launch.directory))?;
    let (output, writer) = io::pipe().about("the command's output")?;
    // Only a matter of speed, and a user's share of pipe memory is limited.
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(&output, 1 << 20);
    let spawn = |command: &mut Command| {
        command
            .envs(UNATTENDED)
            .env("PWD", &launch.directory)
            .envs(launch.environment.iter().cloned())
            .stdin(if launch.input.is_some() {
                Stdio::piped()
            } else {
                Stdio::null()
            })
            .stdout(writer.try_clone()?)
            .stderr(writer.try_clone()?)
            .process_group(0)
            .spawn()
    };
    let mut child = match &launch.program {
        Program::Direct(program, arguments) => {
            spawn(Command::new(program).args(arguments)).about(Name::of(program))?
        }
        Program::Script(script) => {
            let run_in = |shell| spawn(Command::new(shell).args(["-c", "--"]).arg(script));
            run_in("bash")
                .or_else(|_| run_in("/bin/sh"))
                .about("the shell")?
        }
    };
    if let Some((mut stdin, input)) = child.stdin.take().zip(launch.input.take()) {
        std::thread::spawn(move || stdin.write_all(input.as_bytes()));
    }
    Ok((Pid::from_child(&child), output))
}

impl Signals {
    fn catch() -> io::Result<Self> {
        let (wake, bell) = UnixStream::pair()?;
        let stop = Arc::default();
        for signal in [SIGTERM, SIGINT, SIGHUP] {
            signal_hook::flag::register(signal, Arc::clone(&stop))?;
        }
        // A log that meets a limit on file size is a failed write, not the keeper's end.
        for signal in [SIGTERM, SIGINT, SIGHUP, SIGCHLD, SIGXFSZ] {
            signal_hook::low_level::pipe::register(signal, bell.try_clone()?)?;
        }
        Ok(Self { wake, stop })
    }
}

impl Keeper {
    fn run(mut self) {
        let started = Instant::now();
        let in_time = self.work_until(self.launch.timeout, |keeper| {
            keeper.status.is_some() || keeper.stop_requested
        });
        let killed = self.status.is_none() && self.stop_requested;
        let elapsed_ms = started.elapsed().as_millis() as u64;
        if !in_time || self.stop_requested {
            self.end_tree();
        }
        self.work_until(Some(LAST_WORDS), |keeper| keeper.output.is_none());
        self.reap();
        self.report(Ending {
            timed_out: !in_time,
            killed,
            elapsed_ms,
            ..Ending::default()
        });

        // What the command left running, such as `server &`, is logged and can be ended like a job.
        self.work_until(None, |keeper| {
            !keeper.descendants_live || keeper.stop_requested
        });
        self.end_tree();
        self.drain();
        self.log.finish();
    }

    fn report(&mut self, ending: Ending) {
        self.drain();
        let ending = Ending {
            exit_code: self.status.and_then(WaitStatus::exit_status),
            signal: self.status.and_then(WaitStatus::terminating_signal),
            lingering: self.descendants_live,
            losses: self.log.finish(),
            ..ending
        };
        // Either is enough for someone, and neither can be helped: a full disk, a caller that has gone.
        let _ = protocol::send(&self.record, &ending);
        let _ = self
            .caller
            .as_ref()
            .map(|caller| protocol::send(caller, &ending));
        self.reported = true;
    }

    fn end_tree(&mut self) {
        let all_gone = |keeper: &Self| !keeper.descendants_live;
        if all_gone(self) {
            return;
        }
        self.signal_tree(Signal::TERM);
        self.signal_tree(Signal::CONT);
        self.work_until(Some(GRACE), all_gone);
        let began = Instant::now();
        // A process may fork between being found and being killed.
        while !all_gone(self) && began.elapsed() < PATIENCE {
            self.signal_tree(Signal::KILL);
            self.work_until(Some(Duration::from_millis(20)), all_gone);
        }
    }

    fn signal_tree(&self, signal: Signal) {
        // The id of a child that has not been reaped cannot have been given to another group.
        let group = self.status.is_none().then_some(self.command);
        let signalled = group.filter(|&group| process::kill_process_group(group, signal).is_ok());
        tree::signal_descendants(signal, signalled);
    }

    /// Handles events until `done`, or for at most `limit`. Says whether it is done.
    fn work_until(&mut self, limit: Option<Duration>, done: impl Fn(&Self) -> bool) -> bool {
        let deadline = limit.and_then(|limit| Instant::now().checked_add(limit));
        while !done(self) {
            if deadline.is_some_and(|deadline| deadline <= Instant::now()) {
                return false;
            }
            self.turn(deadline.into_iter().chain(self.log.due()).min());
        }
        true
    }

    fn turn(&mut self, deadline: Option<Instant>) {
        let sources: [Option<BorrowedFd>; 4] = [
            self.output.as_ref().map(AsFd::as_fd),
            Some(self.signals.wake.as_fd()),
            Some(self.control.as_fd()),
            self.caller.as_ref().map(AsFd::as_fd),
        ];
        let ready = ready::wait(
            &sources.map(|source| Some((source?, PollFlags::IN))),
            deadline,
        );
        if ready[0] {
            self.pump();
        }
        if ready[1] && heard(&self.signals.wake) {
            self.stop_requested |= self.signals.stop.load(Ordering::Relaxed);
            self.reap();
        }
        self.stop_requested |= ready[2] && heard(&self.control);
        if ready[3] {
            self.hear_caller();
        }
        if self.log.due().is_some_and(|due| due <= Instant::now()) {
            self.log.flush();
        }
    }

    fn hear_caller(&mut self) {
        self.caller = self.caller.take().filter(|caller| heard(caller));
        let awaited = !self.launch.background && !self.reported;
        self.stop_requested |= self.caller.is_some() || awaited || self.launch.tethered;
    }

    /// Moves one piece of output to the log, and gives its length.
    fn pump(&mut self) -> usize {
        let count = self
            .output
            .as_mut()
            .and_then(|output| output.read(&mut self.buffer).ok())
            .unwrap_or(0);
        match count {
            0 => self.output = None,
            _ => self.log.write(&self.buffer[..count]),
        }
        count
    }

    /// Logs what is in the pipe now, without waiting for a writer that keeps it open.
    fn drain(&mut self) {
        let mut waiting = self
            .output
            .as_ref()
            .and_then(|output| rustix::io::ioctl_fionread(output).ok())
            .unwrap_or(0);
        while waiting > 0 && self.output.is_some() {
            waiting = waiting.saturating_sub(self.pump() as u64);
        }
    }

    fn reap(&mut self) {
        self.descendants_live = loop {
            match process::wait(WaitOptions::NOHANG) {
                Ok(Some((child, status))) if child == self.command => {
                    _ = self.status.get_or_insert(status)
                }
                Ok(Some(_)) => {}
                Ok(None) => break true,
                Err(_) => break false,
            }
        };
    }
}

/// Takes what `source` has ready; false at its end.
fn heard(mut source: impl Read) -> bool {
    source.read(&mut [0; 64]).is_ok_and(|count| count > 0)
}
