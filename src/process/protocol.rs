//! What a caller and a supervisor say to each other over their socket.
//!
//! The caller sends a job's [`JobFiles`] and a [`Launch`]. The supervisor answers whether the command
//! started, and later with its [`Termination`]. Any further byte from the caller stops the command.

use std::ffi::{OsStr, OsString};
use std::fmt::{self, Display};
use std::fs::File;
use std::io::{self, BufRead, IoSlice, IoSliceMut, Write};
use std::mem::MaybeUninit;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::io::{FdFlags, fcntl_setfd};
use rustix::net::{
    self, RecvAncillaryBuffer, RecvAncillaryMessage, SendAncillaryBuffer, SendAncillaryMessage,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::log::LogLosses;
use crate::error::{Code, Error, Result};
use crate::phrase::shell_word;

/// The exit status of a command that ran out of time, as timeout(1) gives it.
pub const TIMEOUT_STATUS: u8 = 124;

/// What a job runs.
#[derive(Debug, Deserialize, Serialize)]
pub enum Invocation {
    /// For bash, or else sh.
    Script(OsString),
    /// A program and its arguments, which no shell sees.
    Direct(OsString, Vec<OsString>),
}

impl Invocation {
    /// A script, unless it is blank.
    pub fn script(script: &OsStr) -> Result<Self> {
        Ok(Self::Script(not_blank(script)?))
    }

    /// A program and its arguments, unless its name is blank.
    pub fn direct(name: &OsStr, arguments: &[OsString]) -> Result<Self> {
        Ok(Self::Direct(not_blank(name)?, arguments.to_vec()))
    }
}

fn not_blank(word: &OsStr) -> Result<OsString> {
    if word.as_encoded_bytes().trim_ascii().is_empty() {
        return Err(Code::Usage.error("the command is empty"));
    }
    Ok(word.to_owned())
}

impl Display for Invocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Script(script) => script.display().fmt(f),
            Self::Direct(program, arguments) => {
                f.write_str(&shell_word(&program.to_string_lossy()))?;
                for word in arguments {
                    write!(f, " {}", shell_word(&word.to_string_lossy()))?;
                }
                Ok(())
            }
        }
    }
}

/// A command and the terms on which it runs.
#[derive(Debug, Deserialize, Serialize)]
pub struct Launch {
    pub program: Invocation,
    pub directory: OsString,
    /// Variables to set, besides those that it inherits.
    pub environment: Vec<(String, OsString)>,
    /// Its stdin.
    pub input: Option<String>,
    pub timeout: Option<Duration>,
    /// The only folders that it may write to.
    pub sandbox: Option<Vec<OsString>>,
    /// Nobody waits for it.
    pub background: bool,
    /// Nothing of it may outlive the calling process.
    pub tethered: bool,
}

/// Why a command did not start: an [`Error`] on its way from the supervisor to the caller.
#[derive(Debug, Deserialize, Serialize)]
pub struct StartFailure {
    code: Code,
    message: String,
    hints: Vec<String>,
}

impl From<Error> for StartFailure {
    fn from(error: Error) -> Self {
        Self {
            code: error.code,
            message: error.to_string(),
            hints: error.hints.iter().map(ToString::to_string).collect(),
        }
    }
}

impl From<StartFailure> for Error {
    fn from(failure: StartFailure) -> Self {
        let mut error = failure.code.error(failure.message);
        for hint in failure.hints {
            error = error.hint(hint);
        }
        error
    }
}

/// How a command ended. This is also the second line of a job's record.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Termination {
    pub exit_code: Option<i32>,
    pub signal: Option<i32>,
    pub timed_out: bool,
    /// It was ended on request.
    pub killed: bool,
    pub elapsed_ms: u64,
    /// Processes that it started were still running.
    pub lingering: bool,
    pub losses: LogLosses,
}

impl Termination {
    /// The status that a shell would give, or that of timeout(1).
    pub fn exit_status(&self) -> u8 {
        let status = match (self.exit_code, self.signal) {
            _ if self.timed_out => return TIMEOUT_STATUS,
            (Some(code), _) => code,
            (None, Some(signal)) => 128 + signal,
            (None, None) => return u8::MAX,
        };
        u8::try_from(status).unwrap_or(u8::MAX)
    }
}

/// The open files of one job.
pub struct JobFiles {
    pub log: File,
    pub record: File,
    /// A FIFO that has a reader for as long as the supervisor lives. A byte in it stops the command.
    pub control: File,
}

impl JobFiles {
    /// Passes the handles to the process at the other end of `socket`.
    pub fn send(&self, socket: &UnixStream) -> io::Result<()> {
        let handles = [self.log.as_fd(), self.record.as_fd(), self.control.as_fd()];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
        let mut ancillary = SendAncillaryBuffer::new(&mut space);
        ancillary.push(SendAncillaryMessage::ScmRights(&handles));
        net::sendmsg(
            socket,
            &[IoSlice::new(b"\n")],
            &mut ancillary,
            net::SendFlags::empty(),
        )?;
        Ok(())
    }

    /// Takes the handles that [`send`](Self::send) passed.
    pub fn receive(socket: &UnixStream) -> io::Result<Self> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
        let mut ancillary = RecvAncillaryBuffer::new(&mut space);
        net::recvmsg(
            socket,
            &mut [IoSliceMut::new(&mut [0])],
            &mut ancillary,
            net::RecvFlags::empty(),
        )?;
        let Some(RecvAncillaryMessage::ScmRights(mut handles)) = ancillary.drain().next() else {
            return Err(io::ErrorKind::UnexpectedEof.into());
        };
        let mut next = || -> io::Result<File> {
            let handle = handles.next().ok_or(io::ErrorKind::UnexpectedEof)?;
            fcntl_setfd(&handle, FdFlags::CLOEXEC)?;
            Ok(handle.into())
        };
        Ok(Self {
            log: next()?,
            record: next()?,
            control: next()?,
        })
    }
}

/// Writes one line of JSON, in one piece.
pub fn send(mut writer: impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    writer.write_all(&line)
}

/// Reads one line of JSON.
pub fn receive<T: DeserializeOwned>(reader: &mut impl BufRead) -> io::Result<T> {
    let mut line = String::new();
    reader.read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}
