//! What a caller and a keeper say to each other over their socket.
//!
//! The caller sends a job's [`Files`] and a [`Launch`]. The keeper answers whether the command
//! started, and later with its [`Ending`]. Any further byte from the caller stops the command.

use std::ffi::OsString;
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

use super::log::Losses;
use crate::error::Code;
use crate::phrase::shell_word;

#[derive(Debug, Deserialize, Serialize)]
pub enum Program {
    /// For bash, or else sh.
    Script(OsString),
    /// A program and its arguments, which no shell sees.
    Direct(OsString, Vec<OsString>),
}

impl Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Script(script) => script.display().fmt(f),
            Self::Direct(program, arguments) => {
                f.write_str(&shell_word(&program.to_string_lossy()))?;
                arguments
                    .iter()
                    .try_for_each(|word| write!(f, " {}", shell_word(&word.to_string_lossy())))
            }
        }
    }
}

/// A command and the terms on which it runs.
#[derive(Debug, Deserialize, Serialize)]
pub struct Launch {
    pub program: Program,
    pub directory: OsString,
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

/// Why a command did not start, if it did not.
pub type Start = Result<(), (Code, String)>;

/// How a command ended. This is also the second line of a job's record.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Ending {
    pub exit_code: Option<i32>,
    pub signal: Option<i32>,
    pub timed_out: bool,
    /// It was ended on request.
    pub killed: bool,
    pub elapsed_ms: u64,
    /// Processes that it started were still running.
    pub lingering: bool,
    pub losses: Losses,
}

impl Ending {
    /// The status that a shell would give, or that of timeout(1).
    pub fn exit_status(&self) -> u8 {
        let status = if self.timed_out {
            Some(124)
        } else {
            self.exit_code.or(self.signal.map(|signal| 128 + signal))
        };
        status
            .and_then(|status| status.try_into().ok())
            .unwrap_or(u8::MAX)
    }
}

/// The open files of one job.
pub struct Files {
    pub log: File,
    pub record: File,
    /// A FIFO that has a reader for as long as the keeper lives. A byte in it stops the command.
    pub control: File,
}

impl Files {
    pub fn send(&self, socket: &UnixStream) -> io::Result<()> {
        let handles = [self.log.as_fd(), self.record.as_fd(), self.control.as_fd()];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
        let mut parcel = SendAncillaryBuffer::new(&mut space);
        parcel.push(SendAncillaryMessage::ScmRights(&handles));
        net::sendmsg(
            socket,
            &[IoSlice::new(b"\n")],
            &mut parcel,
            net::SendFlags::empty(),
        )?;
        Ok(())
    }

    pub fn receive(socket: &UnixStream) -> io::Result<Self> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
        let mut parcel = RecvAncillaryBuffer::new(&mut space);
        net::recvmsg(
            socket,
            &mut [IoSliceMut::new(&mut [0])],
            &mut parcel,
            net::RecvFlags::empty(),
        )?;
        let Some(RecvAncillaryMessage::ScmRights(mut handles)) = parcel.drain().next() else {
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

pub fn receive<T: DeserializeOwned>(reader: &mut impl BufRead) -> io::Result<T> {
    let mut line = String::new();
    reader.read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}
