//! A call of `at` that waits at each step of its commit until the test lets it go on.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStderr, ExitStatus, Stdio};

use crate::sandbox::Sandbox;

/// The running process.
pub struct WatchedCall {
    child: Child,
    events: Lines<BufReader<ChildStderr>>,
    is_waiting: bool,
}

impl WatchedCall {
    pub fn start(sandbox: &Sandbox, call: &[&str]) -> Self {
        let mut command = sandbox.command(call);
        command.env("AT_FAULT", "watch");
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let events = BufReader::new(child.stderr.take().unwrap()).lines();
        Self {
            child,
            events,
            is_waiting: false,
        }
    }

    /// Lets the call run through `count` more pauses, and leaves it waiting at the last. `on_sync` is
    /// told the inode of each file and folder that is synced on the way. False if the call ends first.
    pub fn run_to_pause(&mut self, mut count: usize, mut on_sync: impl FnMut(u64)) -> bool {
        while count > 0 {
            if self.is_waiting {
                self.child.stdin.as_ref().unwrap().write_all(b"\n").unwrap();
            }
            let Some(event) = self.events.next() else {
                self.is_waiting = false;
                return false;
            };
            let event = event.unwrap();
            let synced = event.strip_prefix("synced ");
            self.is_waiting = event == "pause" || synced.is_some();
            if let Some(inode) = synced {
                on_sync(inode.parse().unwrap());
            } else if self.is_waiting {
                count -= 1;
            }
        }
        true
    }

    pub fn signal(&self, signal: rustix::process::Signal) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.child), signal)
            .unwrap();
    }

    pub fn kill(mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }

    /// Lets the call run to its end.
    pub fn finish(mut self) -> ExitStatus {
        self.run_to_pause(usize::MAX, |_| {});
        self.child.wait().unwrap()
    }
}

/// Kills `call` at its pause with this number. False if it ends before that.
pub fn kill_at(sandbox: &Sandbox, call: &[&str], pause: usize) -> bool {
    let mut watched = WatchedCall::start(sandbox, call);
    let was_running = watched.run_to_pause(pause, |_| {});
    watched.kill();
    was_running
}
