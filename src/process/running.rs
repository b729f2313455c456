//! Starts a supervisor, and is the caller's side of the exchange with it.

use std::io::{self, BufReader, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Instant;

use signal_hook::consts::{SIGINT, SIGTERM};

use super::job::JobStatus;
use super::poll::{self, PollSource};
use super::protocol::{self, JobFiles, Launch, StartFailure, Termination};
use super::supervisor;
use super::watch::JobWatcher;
use crate::error::{About, Code, Result};

/// A command that has started. Dropping this before it has ended ends it, unless it is a background job.
pub struct RunningCommand {
    socket: BufReader<UnixStream>,
    supervisor: Child,
    /// The number of the signal that was caught, or 0.
    caught_signal: Arc<AtomicUsize>,
    /// Once this is set, signals have their usual effect again.
    has_ended: Arc<AtomicBool>,
}

impl RunningCommand {
    pub(super) fn start(files: &JobFiles, launch: &Launch) -> Result<Self> {
        let (supervisor, socket) = spawn_supervisor().about("starting a process")?;
        let mut running = Self {
            socket: BufReader::new(socket),
            supervisor,
            caught_signal: Arc::default(),
            has_ended: Arc::default(),
        };
        let error = match running.request_start(files, launch) {
            Ok(Ok(())) => return Ok(running),
            Ok(Err(failure)) => failure.into(),
            Err(_) => Code::Io.error(
                "the process that supervised the command was killed, so how the command ended is not known",
            ),
        };
        running.reap();
        Err(error)
    }

    fn request_start(
        &mut self,
        files: &JobFiles,
        launch: &Launch,
    ) -> io::Result<Result<(), StartFailure>> {
        files.send(self.socket.get_ref())?;
        protocol::send(self.socket.get_ref(), launch)?;
        protocol::receive(&mut self.socket)
    }

    /// Makes SIGINT and SIGTERM end the command first, so that its output can still be shown.
    ///
    /// Any other signal ends this process at once, and the supervisor then ends the command.
    pub fn catch_signals(&self) -> Result<()> {
        for signal in [SIGINT, SIGTERM] {
            self.catch(signal).about("catching signals")?;
        }
        Ok(())
    }

    fn catch(&self, signal: i32) -> io::Result<()> {
        use signal_hook::{flag, low_level};

        flag::register_conditional_default(signal, Arc::clone(&self.has_ended))?;
        flag::register_usize(signal, Arc::clone(&self.caught_signal), signal as usize)?;
        // The byte that this writes to the socket is the request to stop.
        low_level::pipe::register(signal, self.socket.get_ref().try_clone()?)?;
        Ok(())
    }

    /// The signal that was caught, if one was.
    pub fn caught_signal(&self) -> Option<u8> {
        match self.caught_signal.load(Ordering::Relaxed) {
            0 => None,
            signal => u8::try_from(signal).ok(),
        }
    }

    /// Asks the supervisor to end the command and all that it started.
    pub fn stop(&self) {
        // A supervisor that no longer listens has nothing left to stop.
        let _ = self.socket.get_ref().write_all(b"\n");
    }

    /// Sleeps until the command has ended, `watcher` has news or the deadline has come. Says whether it has ended.
    pub fn sleep(&self, watcher: Option<&JobWatcher>, deadline: Option<Instant>) -> bool {
        if !self.socket.buffer().is_empty() {
            return true;
        }
        let ended = Some(PollSource::readable(self.socket.get_ref()));
        match watcher {
            Some(watcher) => watcher.sleep_unless_ready(ended, deadline),
            None => poll::wait(&[ended], deadline)[0],
        }
    }

    /// Waits for the command's end.
    pub fn finish(mut self) -> JobStatus {
        let termination = protocol::receive::<Termination>(&mut self.socket);
        self.has_ended.store(true, Ordering::Relaxed);
        if termination.as_ref().is_ok_and(|ended| ended.lingering) {
            self.detach();
        } else {
            self.reap();
        }
        termination.map_or(JobStatus::Lost, JobStatus::Ended)
    }

    /// Lets the supervisor go on alone. The socket stays open while both live, which is what tethers it.
    pub fn detach(self) {
        // Without the thread there is a zombie for as long as this process lives, and no other harm.
        let _ = std::thread::Builder::new().spawn(move || self.reap());
    }

    fn reap(mut self) {
        // This fails only where the system reaps children itself.
        let _ = self.supervisor.wait();
    }
}

/// Runs this program again as a supervisor, with a socket to this process as its stdin.
fn spawn_supervisor() -> io::Result<(Child, UnixStream)> {
    let (ours, theirs) = UnixStream::pair()?;
    // The link leads to this very program even after an upgrade has replaced its file.
    let program = if cfg!(target_os = "linux") {
        "/proc/self/exe".into()
    } else {
        std::env::current_exe()?
    };
    let child = Command::new(program)
        .arg0(supervisor::NAME)
        .stdin(OwnedFd::from(theirs))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    Ok((child, ours))
}
