//! Starting, asking and stopping the watcher.

use std::io::{self, ErrorKind, Read};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use rustix::net::{self, AddressFamily, SocketAddrUnix, SocketFlags, SocketType};

use super::protocol::{
    self, Answer, Peer, SOCKET, WatcherConnection, WatcherQuestion, WatcherRequest,
};
use super::status::{WatcherLimits, WatcherStatus};
use crate::search::index::catalog::FolderNumber;
use crate::search::index::store::IndexStore;
use crate::workspace::Workspace;

/// A search that would wait longer than this does better to check the files itself.
const SEARCH_TIMEOUT: Duration = Duration::from_millis(50);
const STATUS_TIMEOUT: Duration = Duration::from_secs(10);
const START_TIMEOUT: Duration = Duration::from_secs(120);

/// A watcher may leave, or give way, between any two steps of a start.
const START_TRIES: usize = 8;

/// Whether it is worth asking: a watcher runs, or one was killed.
pub fn may_be_running(store: &IndexStore) -> bool {
    store.dir().stat(SOCKET).is_ok()
}

/// In order, the folders of `catalog` that may have changed up to this moment.
pub fn changed_folders(
    workspace: &Workspace,
    store: &IndexStore,
    catalog: u64,
) -> Option<Vec<FolderNumber>> {
    let question = WatcherQuestion::Changes { catalog };
    match ask(workspace, store, question, None, SEARCH_TIMEOUT).ok()? {
        Answer::Changed(folders) => Some(folders),
        Answer::GaveWay(limits) => {
            // The successor serves later searches. If it does not start, they do without.
            let _ = spawn(workspace, limits);
            None
        }
        _ => None,
    }
}

/// Lets a watcher catch up with a new catalog before the next search asks about it.
pub fn announce_update(workspace: &Workspace, store: &IndexStore) {
    if let Ok(catalog) = store.catalog() {
        changed_folders(workspace, store, catalog.id);
    }
}

/// `None` if no watcher answers.
pub fn status(workspace: &Workspace, store: &IndexStore) -> Option<WatcherStatus> {
    match ask(
        workspace,
        store,
        WatcherQuestion::Status,
        None,
        STATUS_TIMEOUT,
    ) {
        Ok(Answer::Running(status)) => Some(status),
        _ => None,
    }
}

/// Returns once a watcher is ready, or else says why there is none.
pub fn start(
    workspace: &Workspace,
    store: &IndexStore,
    limits: WatcherLimits,
) -> Result<WatcherStatus, String> {
    let mut failure = "it did not start".to_owned();
    for _ in 0..START_TRIES {
        match ask(
            workspace,
            store,
            WatcherQuestion::Ready,
            Some(limits),
            START_TIMEOUT,
        ) {
            Ok(Answer::Running(status)) => return Ok(status),
            Ok(Answer::Failed(reason)) => return Err(reason),
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                return Err("it does not answer".to_owned());
            }
            _ => {}
        }
        if let Err(error) = spawn(workspace, limits) {
            failure = error.to_string();
        }
    }
    Err(failure)
}

/// Says whether there was a watcher to stop.
pub fn stop(workspace: &Workspace, store: &IndexStore) -> io::Result<bool> {
    match ask(
        workspace,
        store,
        WatcherQuestion::Stop,
        None,
        STATUS_TIMEOUT,
    ) {
        Err(error) if error.kind() == ErrorKind::WouldBlock => {
            Err(io::Error::other("it does not answer"))
        }
        answer => Ok(answer.is_ok()),
    }
}

fn ask(
    workspace: &Workspace,
    store: &IndexStore,
    question: WatcherQuestion,
    limits: Option<WatcherLimits>,
    timeout: Duration,
) -> io::Result<Answer> {
    // A blocking socket would wait for ever on the full backlog of a suspended watcher.
    let socket = net::socket_with(
        AddressFamily::UNIX,
        SocketType::STREAM,
        SocketFlags::CLOEXEC | SocketFlags::NONBLOCK,
        None,
    )?;
    net::connect(&socket, &SocketAddrUnix::new(protocol::socket_path(store))?)?;
    let stream = UnixStream::from(socket);
    stream.set_nonblocking(false)?;
    let mut connection = WatcherConnection::new(stream, timeout)?;
    connection.send(&WatcherRequest {
        from: Peer::this_process(workspace)?,
        question,
        limits,
    })?;
    connection.receive()
}

/// Starts a watcher, and returns once it listens or has found that another does.
fn spawn(workspace: &Workspace, limits: WatcherLimits) -> io::Result<()> {
    let (mut complaints, stderr) = io::pipe()?;
    // The link leads to this very program even after an upgrade has replaced its file.
    let mut child = Command::new("/proc/self/exe")
        .arg0("at")
        .args([
            "index",
            "--serve",
            "--idle",
            &format!("{}ms", limits.idle.as_millis()),
        ])
        .args(
            limits
                .most_watches
                .map(|most| format!("--max-watches={most}")),
        )
        .arg("--workspace")
        .arg(workspace.root().path())
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(stderr)
        .spawn()?;
    // Without the thread there is a zombie for as long as this process lives, and no other harm.
    let _ = std::thread::Builder::new().spawn(move || child.wait());
    let mut complaint = String::new();
    complaints.read_to_string(&mut complaint)?;
    match complaint.lines().next() {
        Some(line) => Err(io::Error::other(line.trim_start_matches("error: "))),
        None => Ok(()),
    }
}
