//! Starting, asking and stopping the watcher.

use std::io::{self, ErrorKind, Read};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use rustix::net::{self, AddressFamily, SocketAddrUnix, SocketFlags, SocketType};

use super::protocol::{self, Line, Party, Question, Reply, Request, SOCKET};
use super::{Limits, Running};
use crate::search::index::{FolderId, Store};
use crate::workspace::Workspace;

/// A search that would wait longer than this does better to check the files itself.
const SEARCH_PATIENCE: Duration = Duration::from_millis(50);
const STATUS_PATIENCE: Duration = Duration::from_secs(10);
const START_PATIENCE: Duration = Duration::from_secs(120);

/// A watcher may leave, or give way, between any two steps of a start.
const START_TRIES: usize = 8;

pub fn may_be_running(store: &Store) -> bool {
    store.dir().stat(SOCKET).is_ok()
}

/// In order, the folders of `catalog` that may have changed up to this moment.
pub fn changed_folders(
    workspace: &Workspace,
    store: &Store,
    catalog: u64,
) -> Option<Vec<FolderId>> {
    match ask(
        workspace,
        store,
        Question::Changes { catalog },
        SEARCH_PATIENCE,
    )
    .ok()?
    {
        Reply::Changed(folders) => Some(folders),
        Reply::GaveWay(limits) => spawn(workspace, limits).ok().and(None),
        _ => None,
    }
}

/// Lets a watcher catch up with a new catalog before the next search asks about it.
pub fn announce_update(workspace: &Workspace, store: &Store) {
    if let Ok(catalog) = store.catalog() {
        changed_folders(workspace, store, catalog.id);
    }
}

pub fn running(workspace: &Workspace, store: &Store) -> Option<Running> {
    match ask(workspace, store, Question::Status, STATUS_PATIENCE) {
        Ok(Reply::Running(running)) => Some(running),
        _ => None,
    }
}

/// Returns once a watcher is ready, or else says why there is none.
pub fn start(workspace: &Workspace, store: &Store, limits: Limits) -> Result<Running, String> {
    let mut trouble = "it did not start".to_owned();
    for _ in 0..START_TRIES {
        match ask(workspace, store, Question::Ready, START_PATIENCE) {
            Ok(Reply::Running(running)) => return Ok(running),
            Ok(Reply::Failed(reason)) => return Err(reason),
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                return Err("it does not answer".to_owned());
            }
            _ => {}
        }
        if let Err(error) = spawn(workspace, limits) {
            trouble = error.to_string();
        }
    }
    Err(trouble)
}

/// Says whether there was a watcher to stop.
pub fn stop(workspace: &Workspace, store: &Store) -> io::Result<bool> {
    match ask(workspace, store, Question::Stop, STATUS_PATIENCE) {
        Err(error) if error.kind() == ErrorKind::WouldBlock => {
            Err(io::Error::other("it does not answer"))
        }
        reply => Ok(reply.is_ok()),
    }
}

fn ask(
    workspace: &Workspace,
    store: &Store,
    question: Question,
    patience: Duration,
) -> io::Result<Reply> {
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
    let mut line = Line::new(stream, patience)?;
    line.send(&Request {
        from: Party::this(workspace)?,
        question,
    })?;
    line.receive()
}

/// Starts a watcher, and returns once it listens or has found that another does.
fn spawn(workspace: &Workspace, limits: Limits) -> io::Result<()> {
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
    complaint.lines().next().map_or(Ok(()), |line| {
        Err(io::Error::other(line.trim_start_matches("error: ")))
    })
}
