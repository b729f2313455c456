//! The process that stands between `at` and one command.
//!
//! A supervisor writes the log, enforces the timeout, and adopts the command's orphans so that it can
//! end them all. Being a process of its own, it does so even after its caller was killed outright,
//! and it never mistakes another command's processes for its own. It exits with the last of them.

use std::fs::File;
use std::io::{self, BufReader, PipeReader, Read};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rustix::process::{self, Pid, Signal, WaitOptions, WaitStatus};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

use super::log::LogWriter;
use super::log::blocks::BLOCK_BYTES;
use super::poll::{self, PollSource};
use super::protocol::{self, JobFiles, Launch, StartFailure, Termination};
use super::spawn::spawn;
use super::tree;

/// The name under which this program acts as a supervisor.
pub const NAME: &str = "at (supervisor)";

/// How long processes have to clean up between SIGTERM and SIGKILL.
const GRACE_PERIOD: Duration = Duration::from_secs(1);
/// How long to wait for a process that SIGKILL cannot end, such as one stuck on a dead mount.
const KILL_TIMEOUT: Duration = Duration::from_secs(3);
const KILL_INTERVAL: Duration = Duration::from_millis(20);
/// How often a process group is looked at, whose members send no signal when they end.
const GROUP_INTERVAL: Duration = Duration::from_millis(50);
/// How long a filter such as `> >(tee log)` has to pass on the last output.
const OUTPUT_TIMEOUT: Duration = Duration::from_millis(100);

/// Runs the command that comes over the socket on stdin, and returns when nothing of it is left.
pub fn supervise() -> io::Result<()> {
    let caller = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    // Without a terminal nothing can prompt, and signals for the caller's group pass this process by.
    process::setsid()?;
    let adopts_orphans = tree::adopt_orphans();
    let signals = SignalPipe::register()?;
    let files = JobFiles::receive(&caller)?;
    let launch: Launch = protocol::receive(&mut BufReader::new(&caller))?;
    let (command, output) = match spawn(&launch) {
        Ok(started) => started,
        Err(error) => return protocol::send(&caller, &Err::<(), StartFailure>(error.into())),
    };
    // A caller that has gone is noticed, and acted on, with the first events.
    let _ = protocol::send(&caller, &Ok::<(), StartFailure>(()));
    let supervisor = Supervisor {
        launch,
        caller: Some(caller),
        control: files.control,
        record: files.record,
        signals,
        output: Some(output),
        buffer: vec![0; BLOCK_BYTES],
        log: LogWriter::new(files.log),
        command,
        status: None,
        adopts_orphans,
        has_descendants: true,
        stop_requested: false,
        has_reported: false,
    };
    supervisor.run();
    Ok(())
}

/// Turns the signals that matter here into events.
struct SignalPipe {
    /// Gets a byte for each signal.
    reader: UnixStream,
    /// Set by the signals that ask a process to end.
    stop: Arc<AtomicBool>,
}

impl SignalPipe {
    fn register() -> io::Result<Self> {
        let (reader, writer) = UnixStream::pair()?;
        let stop = Arc::default();
        for signal in [SIGTERM, SIGINT, SIGHUP] {
            signal_hook::flag::register(signal, Arc::clone(&stop))?;
        }
        // With SIGXFSZ caught, a log that meets a limit on file size is only a failed write.
        for signal in [SIGTERM, SIGINT, SIGHUP, SIGCHLD, SIGXFSZ] {
            signal_hook::low_level::pipe::register(signal, writer.try_clone()?)?;
        }
        Ok(Self { reader, stop })
    }
}

/// A command that has started, and all that can tell of it or stop it.
struct Supervisor {
    launch: Launch,
    /// The socket to the caller, until it hangs up.
    caller: Option<UnixStream>,
    /// The job's FIFO, through which any process can stop the command.
    control: File,
    record: File,
    signals: SignalPipe,
    /// The command's stdout and stderr, until their last writer has closed them.
    output: Option<PipeReader>,
    buffer: Vec<u8>,
    log: LogWriter,
    command: Pid,
    /// How the command itself ended, once it has.
    status: Option<WaitStatus>,
    /// Where it does not, the members of the command's process group stand for its descendants.
    adopts_orphans: bool,
    has_descendants: bool,
    stop_requested: bool,
    /// Whether the caller has been told of the command's end.
    has_reported: bool,
}

impl Supervisor {
    fn run(mut self) {
        let started = Instant::now();
        let in_time = self.work_until(self.launch.timeout, |this| {
            this.status.is_some() || this.stop_requested
        });
        let killed = self.status.is_none() && self.stop_requested;
        let elapsed_ms = started.elapsed().as_millis() as u64;
        if !in_time || self.stop_requested {
            self.end_tree();
        }
        self.work_until(Some(OUTPUT_TIMEOUT), |this| this.output.is_none());
        self.reap();
        self.drain_output();
        let termination = Termination {
            exit_code: self.status.and_then(WaitStatus::exit_status),
            signal: self.status.and_then(WaitStatus::terminating_signal),
            timed_out: !in_time,
            killed,
            elapsed_ms,
            lingering: self.has_descendants,
            losses: self.log.finish(),
        };
        self.report(&termination);

        // What the command left running, such as `server &`, is logged and can be ended like a job.
        self.work_until(None, |this| !this.has_descendants || this.stop_requested);
        self.end_tree();
        self.drain_output();
        self.log.finish();
    }

    fn report(&mut self, termination: &Termination) {
        // Nothing can be done about a full disk or a caller that has gone, and each must not stop the other write.
        let _ = protocol::send(&self.record, termination);
        if let Some(caller) = &self.caller {
            let _ = protocol::send(caller, termination);
        }
        self.has_reported = true;
    }

    /// Ends the command and all its descendants: by SIGTERM, and then by SIGKILL.
    fn end_tree(&mut self) {
        if !self.has_descendants {
            return;
        }
        self.signal_tree(Signal::TERM);
        self.signal_tree(Signal::CONT);
        self.work_until(Some(GRACE_PERIOD), |this| !this.has_descendants);
        let began = Instant::now();
        // A process may fork between being found and being killed.
        while self.has_descendants && began.elapsed() < KILL_TIMEOUT {
            self.signal_tree(Signal::KILL);
            self.work_until(Some(KILL_INTERVAL), |this| !this.has_descendants);
        }
    }

    fn signal_tree(&self, signal: Signal) {
        let mut signalled_group = None;
        // Until the command is reaped and its group is empty, its id cannot be given to another group.
        let has_group = self.status.is_none() || self.watches_group();
        if has_group && process::kill_process_group(self.command, signal).is_ok() {
            signalled_group = Some(self.command);
        }
        tree::signal_descendants(signal, signalled_group);
    }

    /// Handles events until `done`, or for at most `limit`. Says whether it is done.
    fn work_until(&mut self, limit: Option<Duration>, done: impl Fn(&Self) -> bool) -> bool {
        let deadline = limit.and_then(|limit| Instant::now().checked_add(limit));
        while !done(self) {
            if has_passed(deadline) {
                return false;
            }
            let due = poll::earlier(deadline, self.log.next_flush());
            if self.watches_group() {
                self.handle_events(poll::earlier(
                    due,
                    Instant::now().checked_add(GROUP_INTERVAL),
                ));
                self.reap();
            } else {
                self.handle_events(due);
            }
        }
        true
    }

    /// Whether the command has left processes in its group that are no children of this one.
    fn watches_group(&self) -> bool {
        !self.adopts_orphans && self.status.is_some() && self.has_descendants
    }

    /// Sleeps until something happens or the deadline comes, and acts on what did.
    fn handle_events(&mut self, deadline: Option<Instant>) {
        let sources = [
            self.output.as_ref().map(PollSource::readable),
            Some(PollSource::readable(&self.signals.reader)),
            Some(PollSource::readable(&self.control)),
            self.caller.as_ref().map(PollSource::readable),
        ];
        let [output, signal, control, caller] = poll::wait(&sources, deadline)[..] else {
            return;
        };
        if output {
            self.log_output();
        }
        if signal && take_bytes(&self.signals.reader) {
            self.stop_requested |= self.signals.stop.load(Ordering::Relaxed);
            self.reap();
        }
        if control && take_bytes(&self.control) {
            self.stop_requested = true;
        }
        if caller {
            self.read_from_caller();
        }
        if has_passed(self.log.next_flush()) {
            self.log.flush();
        }
    }

    /// A byte from the caller stops the command. So does a hang-up, unless the command may outlive it.
    fn read_from_caller(&mut self) {
        if self.caller.as_ref().is_some_and(take_bytes) {
            self.stop_requested = true;
            return;
        }
        self.caller = None;
        let was_awaited = !self.launch.background && !self.has_reported;
        self.stop_requested |= was_awaited || self.launch.tethered;
    }

    /// Moves one piece of output to the log, and returns its length.
    fn log_output(&mut self) -> usize {
        let Some(output) = &mut self.output else {
            return 0;
        };
        let count = output.read(&mut self.buffer).unwrap_or(0);
        if count == 0 {
            self.output = None;
        } else {
            self.log.write(&self.buffer[..count]);
        }
        count
    }

    /// Logs what is in the pipe now, without waiting for a writer that keeps it open.
    fn drain_output(&mut self) {
        let Some(output) = &self.output else {
            return;
        };
        let mut waiting = rustix::io::ioctl_fionread(output).unwrap_or(0);
        while waiting > 0 && self.output.is_some() {
            waiting = waiting.saturating_sub(self.log_output() as u64);
        }
    }

    /// Collects the children that have ended, and notes whether any is left.
    fn reap(&mut self) {
        loop {
            match process::wait(WaitOptions::NOHANG) {
                Ok(Some((child, status))) => {
                    if child == self.command && self.status.is_none() {
                        self.status = Some(status);
                    }
                }
                Ok(None) => return,
                Err(_) => {
                    self.has_descendants = self.watches_group()
                        && process::test_kill_process_group(self.command).is_ok();
                    return;
                }
            }
        }
    }
}

fn has_passed(deadline: Option<Instant>) -> bool {
    deadline.is_some_and(|deadline| deadline <= Instant::now())
}

/// Reads and discards what `source` has ready. False at its end.
fn take_bytes(mut source: impl Read) -> bool {
    source.read(&mut [0; 64]).is_ok_and(|count| count > 0)
}
