//! One time limit for a whole call.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::error::{About, Code, Error, Result};
use crate::phrase;
use crate::phrase::arg_name;

/// Room for the deepest page or document. Only the part in use takes memory.
const STACK_BYTES: usize = 64 << 20;

/// The moment by which a call must be done.
#[derive(Clone, Copy, Debug)]
pub struct Deadline {
    /// The time that the call was given.
    limit: Duration,
    end: Instant,
}

impl Deadline {
    pub fn after(limit: Duration) -> Self {
        Self {
            limit,
            end: Instant::now() + limit,
        }
    }

    pub fn end(self) -> Instant {
        self.end
    }

    pub fn remaining(self) -> Duration {
        self.end.saturating_duration_since(Instant::now())
    }

    /// The error for running out of time while `doing` something.
    pub fn missed(self, doing: &str) -> Error {
        Code::Timeout
            .error(format!("gave up after {:?} while {doing}", self.limit))
            .hint(phrase!["allow more time with ", arg_name("timeout")])
    }

    /// Runs a conversion on a thread of its own, since a parser cannot always be interrupted.
    pub fn run<T: Send + 'static>(
        self,
        job: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (sender, receiver) = mpsc::channel();
        thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(move || sender.send(job()).ok())
            .about("a new thread")?;
        let too_slow = || self.missed("converting the reply");
        match receiver.recv_timeout(self.remaining()) {
            Ok(Err(error)) if error.code == Code::Timeout => Err(too_slow()),
            Ok(result) => result,
            Err(RecvTimeoutError::Timeout) => Err(too_slow()),
            Err(RecvTimeoutError::Disconnected) => {
                Err(Code::InvalidInput.error("the reply could not be converted"))
            }
        }
    }
}
