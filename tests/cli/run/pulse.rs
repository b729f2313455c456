//! A way to see that a command's processes have all gone.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use crate::sandbox::Sandbox;

/// A FIFO that a command's processes hold open, so that a test can tell when the last has gone.
pub struct Pulse(PathBuf);

impl Pulse {
    /// Starts a process that has left its session and its parent and ignores SIGTERM, and then waits.
    pub const STUBBORN: &str = "exec 3>pulse; (setsid sh -c 'trap \"\" TERM; echo >&3; sleep 600' &); echo began; sleep 600";

    pub fn new(sandbox: &Sandbox) -> Self {
        assert!(
            sandbox
                .program("mkfifo", &["pulse"])
                .status()
                .unwrap()
                .success()
        );
        Self(sandbox.root.join("pulse"))
    }

    /// Waits until the stubborn process is there.
    pub fn begun(&self) -> File {
        let mut pulse = File::open(&self.0).unwrap();
        pulse.read_exact(&mut [0]).unwrap();
        pulse
    }

    /// Waits until no process holds the FIFO open.
    #[track_caller]
    pub fn assert_stops(pulse: &File) {
        let patience = Timespec {
            tv_sec: 60,
            tv_nsec: 0,
        };
        let mut sources = [PollFd::new(pulse, PollFlags::empty())];
        assert_eq!(
            poll(&mut sources, Some(&patience)),
            Ok(1),
            "a process survived"
        );
    }
}
