//! One question and one answer for each connection, as JSON. Later releases may only add to them.

use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::status::{WatcherLimits, WatcherStatus};
use crate::search::index::catalog::FolderNumber;
use crate::search::index::store::IndexStore;
use crate::workspace::{Meta, Workspace};

/// The name of the watcher's socket in the index's folder.
pub const SOCKET: &str = "watcher.socket";

const LONGEST_MESSAGE: u64 = 64 << 20;

/// What a caller sends.
#[derive(Debug, Serialize, Deserialize)]
pub struct WatcherRequest {
    pub from: Peer,
    pub question: WatcherQuestion,
    /// If given, the watcher keeps to these from now on.
    pub limits: Option<WatcherLimits>,
}

/// Which program is at one end of a connection, and which folder it takes for the root.
#[derive(Debug, Serialize, Deserialize)]
pub struct Peer {
    /// The release's three numbers, and then the age of the binary: the greater is the newer.
    program: [i64; 4],
    /// The device and inode of the workspace's root.
    root: [u64; 2],
}

/// What a caller wants.
#[derive(Debug, Serialize, Deserialize)]
pub enum WatcherQuestion {
    /// Which folders of the catalog with this id may have changed?
    Changes {
        catalog: u64,
    },
    /// Answered once the watcher has caught up with the present catalog.
    Ready,
    Status,
    Stop,
}

/// What the watcher sends back.
#[derive(Debug, Serialize, Deserialize)]
pub enum Answer {
    Changed(Vec<FolderNumber>),
    /// The caller must check every folder itself.
    Unsure,
    Running(WatcherStatus),
    /// The watcher has left, so that the caller may start one in its place.
    GaveWay(WatcherLimits),
    Stopped,
    Failed(String),
}

impl Peer {
    pub fn this_process(workspace: &Workspace) -> io::Result<Self> {
        let binary = Meta::from(rustix::fs::stat("/proc/self/exe")?);
        let root = Meta::of(workspace.root().dir())?;
        let release = [
            env!("CARGO_PKG_VERSION_MAJOR"),
            env!("CARGO_PKG_VERSION_MINOR"),
            env!("CARGO_PKG_VERSION_PATCH"),
        ];
        let [major, minor, patch] = release.map(|number| number.parse().unwrap_or(0));
        Ok(Self {
            program: [major, minor, patch, binary.mtime_ns],
            root: [root.device, root.inode],
        })
    }

    /// Whether `caller` is newer, or has another folder at the root's path.
    pub fn must_give_way_to(&self, caller: &Self) -> bool {
        caller.program > self.program || caller.root != self.root
    }
}

/// A path to an open folder. It is short, as a socket's must be, and no rename or link changes its meaning.
pub fn path_of(folder: impl AsFd) -> String {
    format!("/proc/self/fd/{}", folder.as_fd().as_raw_fd())
}

pub fn socket_path(store: &IndexStore) -> String {
    format!("{}/{SOCKET}", path_of(store.dir()))
}

/// A connection with a process of the same user.
pub struct WatcherConnection(UnixStream);

impl WatcherConnection {
    pub fn new(stream: UnixStream, timeout: Duration) -> io::Result<Self> {
        if rustix::net::sockopt::socket_peercred(&stream)?.uid != rustix::process::geteuid() {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        stream.set_read_timeout(Some(timeout))?;
        stream.set_write_timeout(Some(timeout))?;
        Ok(Self(stream))
    }

    /// Sends the one message of this end.
    pub fn send(&mut self, message: &impl Serialize) -> io::Result<()> {
        self.0.write_all(&serde_json::to_vec(message)?)?;
        self.0.shutdown(Shutdown::Write)
    }

    pub fn receive<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        let mut bytes = Vec::with_capacity(1024);
        (&self.0).take(LONGEST_MESSAGE).read_to_end(&mut bytes)?;
        Ok(serde_json::from_slice(&bytes)?)
    }
}
