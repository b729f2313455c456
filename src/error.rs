//! The one error type: a fixed code, a message, and hints for the second try.

use std::fmt::{self, Display};
use std::io::{self, ErrorKind};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::phrase::Phrase;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, as `error.code` names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    Usage,
    NotFound,
    Exists,
    IsDirectory,
    Unsupported,
    TooLarge,
    InvalidPattern,
    InvalidInput,
    OutOfRange,
    NoMatch,
    Ambiguous,
    Stale,
    TagRequired,
    Suspicious,
    Encoding,
    Timeout,
    Http,
    NotConfigured,
    Io,
    OutsideWorkspace,
    Denied,
    ApprovalRequired,
}

impl Code {
    /// 3 for a refusal, 2 for any other failure.
    pub fn exit_status(self) -> u8 {
        match self {
            Self::OutsideWorkspace | Self::Denied | Self::ApprovalRequired => 3,
            _ => 2,
        }
    }

    /// An error with this code.
    pub fn error(self, message: impl Into<Phrase>) -> Error {
        Error {
            code: self,
            message: message.into(),
            hints: Vec::new(),
            details: Box::default(),
        }
    }
}

/// A failure, as the caller is told of it.
#[derive(Clone, Debug)]
pub struct Error {
    pub code: Code,
    /// May span lines, as when it quotes a passage.
    pub message: Phrase,
    pub hints: Vec<Phrase>,
    /// Further fields of the JSON `error` object.
    pub details: Box<Map<String, Value>>,
}

impl Error {
    /// A failed system call on `subject`, usually a path as the caller knows it.
    pub fn io(subject: impl Display, cause: impl Into<io::Error>) -> Self {
        let cause = cause.into();
        // A reader can fail with an error of ours, as one that unpacks does at its limit.
        if let Some(own) = cause.get_ref().and_then(|own| own.downcast_ref::<Self>()) {
            return Self {
                message: Phrase::from(format!("{subject}: ")).and(own.message.clone()),
                ..own.clone()
            };
        }
        let code = match cause.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => Code::NotFound,
            ErrorKind::AlreadyExists => Code::Exists,
            ErrorKind::IsADirectory => Code::IsDirectory,
            ErrorKind::TimedOut => Code::Timeout,
            _ => Code::Io,
        };
        // The number that the standard library appends tells a reader nothing more.
        let cause = cause.to_string();
        let reason = cause.split(" (os error").next().unwrap_or_default();
        code.error(format!("{subject}: {reason}"))
    }

    /// Adds something that the second try needs.
    #[must_use]
    pub fn hint(mut self, hint: impl Into<Phrase>) -> Self {
        self.hints.push(hint.into());
        self
    }

    /// Adds a field to the JSON `error` object.
    #[must_use]
    pub fn detail(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.details.insert(name.to_owned(), value.into());
        self
    }
}

impl From<clap::Error> for Error {
    fn from(error: clap::Error) -> Self {
        Code::Usage.error(error.to_string())
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message.fmt(f)
    }
}

impl std::error::Error for Error {}

/// Names the subject of a failed system call: `file.read(..).about(&place)?`.
pub trait About<T> {
    fn about(self, subject: impl Display) -> Result<T>;
}

impl<T, E: Into<io::Error>> About<T> for Result<T, E> {
    fn about(self, subject: impl Display) -> Result<T> {
        self.map_err(|cause| Error::io(subject, cause))
    }
}
