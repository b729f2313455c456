//! Starts a keeper, and is the caller's side of the talk with it.

use std::io::{self, BufReader, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Instant;

use rustix::event::PollFlags;
use rustix::process::{Pid, WaitOptions, waitpid};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::protocol::{self, Ending, Files, Launch, Start};
use super::{Watch, keeper, ready};
use crate::error::{About, Code, Error, Result};

/// How a keeper comes to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Birth {
    /// As a copy of this process, where that is safe: it saves a start-up, but shares all that is open.
    Fork,
    Spawn,
}

/// A command that has started. Dropping this before it has ended ends it, unless it is a background job.
pub struct Running {
    line: BufReader<UnixStream>,
    keeper: Pid,
    interruption: Arc<AtomicUsize>,
    over: Arc<AtomicBool>,
}

impl Running {
    pub(super) fn start(birth: Birth, files: &Files, launch: &Launch) -> Result<Self> {
        let (keeper, line) = create_keeper(birth).about("starting a process")?;
        let mut running = Self {
            line: BufReader::new(line),
            keeper,
            interruption: Arc::default(),
            over: Arc::default(),
        };
        let sent = files
            .send(running.line.get_ref())
            .and_then(|()| protocol::send(running.line.get_ref(), launch));
        let error = match sent.and_then(|()| protocol::receive::<Start>(&mut running.line)) {
            Ok(Ok(())) => return Ok(running),
            Ok(Err((code, message))) => code.error(message),
            Err(_) => keeper_died(),
        };
        running.reap();
        Err(error)
    }

    /// Makes SIGINT and SIGTERM end the command first, so that its output can still be shown.
    ///
    /// Any other signal ends this process at once, and the keeper then ends the command.
    pub fn catch_interruptions(&self) -> Result<()> {
        let catch = |signal| {
            signal_hook::flag::register_conditional_default(signal, Arc::clone(&self.over))?;
            signal_hook::flag::register_usize(
                signal,
                Arc::clone(&self.interruption),
                signal as usize,
            )?;
            signal_hook::low_level::pipe::register(signal, self.line.get_ref().try_clone()?)
        };
        catch(SIGINT)
            .and_then(|_| catch(SIGTERM))
            .map(drop)
            .about("catching signals")
    }

    /// The signal that was caught, if one was.
    pub fn interruption(&self) -> Option<u8> {
        u8::try_from(self.interruption.load(Ordering::Relaxed))
            .ok()
            .filter(|&signal| signal != 0)
    }

    pub fn stop(&self) {
        // A keeper that no longer listens has nothing left to stop.
        let _ = self.line.get_ref().write_all(b"\n");
    }

    /// Sleeps until the command has ended, `watch` has news or the deadline has come, and says if it has ended.
    pub fn sleep(&self, watch: Option<&Watch>, deadline: Option<Instant>) -> bool {
        let ended = [Some((self.line.get_ref().as_fd(), PollFlags::IN))];
        let sleep = || {
            watch.map_or_else(
                || ready::wait(&ended, deadline),
                |watch| watch.sleep_or(&ended, deadline),
            )
        };
        !self.line.buffer().is_empty() || sleep()[0]
    }

    /// Waits for the command's end.
    pub fn finish(mut self) -> Result<Ending> {
        let ending = protocol::receive::<Ending>(&mut self.line);
        self.over.store(true, Ordering::Relaxed);
        if ending.as_ref().is_ok_and(|ending| ending.lingering) {
            self.leave();
        } else {
            self.reap();
        }
        ending.map_err(|_| keeper_died())
    }

    /// Lets the keeper go on alone. The line stays open while both live, which is what tethers it.
    pub fn leave(self) {
        // Without the thread there is a zombie for as long as this process lives, and no other harm.
        let _ = std::thread::Builder::new().spawn(move || self.reap());
    }

    fn reap(self) {
        let _ = rustix::io::retry_on_intr(|| waitpid(Some(self.keeper), WaitOptions::empty()));
    }
}

fn keeper_died() -> Error {
    Code::Io.error(
        "the process that kept the command was killed, so how the command ended is not known",
    )
}

fn create_keeper(birth: Birth) -> io::Result<(Pid, UnixStream)> {
    let (ours, theirs) = UnixStream::pair()?;
    if birth == Birth::Fork && is_single_threaded() {
        return fork_keeper(ours, &theirs);
    }
    // The link leads to this very program even after an upgrade has replaced its file.
    let program = if cfg!(target_os = "linux") {
        "/proc/self/exe".into()
    } else {
        std::env::current_exe()?
    };
    let mut command = Command::new(program);
    command
        .arg0(keeper::NAME)
        .stdin(OwnedFd::from(theirs))
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    Ok((Pid::from_child(&command.spawn()?), ours))
}

/// The folder has a link for each thread, besides its own two.
fn is_single_threaded() -> bool {
    rustix::fs::stat("/proc/self/task").is_ok_and(|folder| folder.st_nlink == 3)
}

#[expect(unsafe_code)]
fn fork_keeper(ours: UnixStream, theirs: &UnixStream) -> io::Result<(Pid, UnixStream)> {
    let nowhere = rustix::fs::open(
        "/dev/null",
        rustix::fs::OFlags::WRONLY | rustix::fs::OFlags::CLOEXEC,
        0.into(),
    )?;
    // SAFETY: this process has one thread, so the child inherits no lock that another holds.
    let child = unsafe { libc::fork() };
    if child < 0 {
        return Err(io::Error::last_os_error());
    }
    if let Some(child) = Pid::from_raw(child) {
        return Ok((child, ours));
    }
    drop(ours);
    let kept = std::panic::catch_unwind(|| {
        rustix::stdio::dup2_stdin(theirs)?;
        rustix::stdio::dup2_stdout(&nowhere)?;
        rustix::stdio::dup2_stderr(&nowhere)?;
        keeper::keep()
    });
    signal_hook::low_level::exit(i32::from(!matches!(kept, Ok(Ok(())))))
}
