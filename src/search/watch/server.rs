//! The watcher's life: one thread, asleep until an event, a question or a deadline.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::ops::ControlFlow::{self, Break, Continue};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixListener;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{self, FlockOperation, Mode, OFlags, inotify};

use super::protocol::{self, Line, Party, Question, Reply, Request, SOCKET};
use super::tracker::Tracker;
use super::{Limits, Running};
use crate::search::index::Store;
use crate::workspace::{Meta, Workspace};

/// Held while binding the socket, so that of several watchers that start together one listens.
const LOCK: &str = "watcher.lock";

/// How long a caller has for its question, and for taking the reply.
const PATIENCE: Duration = Duration::from_secs(1);

/// A watcher in doubt starts afresh once the tree has been quiet for this long.
const QUIET: Duration = Duration::from_millis(300);

struct Server<'a> {
    workspace: &'a Workspace,
    store: &'a Store,
    limits: Limits,
    party: Party,
    listener: UnixListener,
    /// Tells our socket from a successor's.
    socket: Meta,
    /// Reports removals in the store, such as that of the socket.
    removals: OwnedFd,
    tracker: Option<Tracker>,
    last_question: Instant,
    /// One fresh start for each question, so that a busy tree that nobody searches costs nothing.
    may_restart: bool,
}

/// Serves as the workspace's watcher until it is stopped or idle, unless there is one already.
pub fn serve(workspace: &Workspace, store: &Store, limits: Limits) -> io::Result<()> {
    let Some((listener, socket)) = listen(store)? else {
        return Ok(());
    };
    let removals = inotify::init(inotify::CreateFlags::CLOEXEC | inotify::CreateFlags::NONBLOCK)?;
    inotify::add_watch(
        &removals,
        protocol::path_of(store.dir()),
        inotify::WatchFlags::DELETE,
    )?;
    let (party, last_question) = (Party::this(workspace)?, Instant::now());
    let mut server = Server {
        workspace,
        store,
        limits,
        party,
        listener,
        socket,
        removals,
        tracker: None,
        last_question,
        may_restart: true,
    };
    detach()?;
    while server.step().is_continue() {}
    server.leave();
    Ok(())
}

/// `None` if another watcher listens.
fn listen(store: &Store) -> io::Result<Option<(UnixListener, Meta)>> {
    let _lock = lock(store)?;
    let path = protocol::socket_path(store);
    if std::os::unix::net::UnixStream::connect(&path).is_ok() {
        return Ok(None);
    }
    // A watcher that was killed left its socket behind.
    let _ = store.dir().remove_file(SOCKET);
    rustix::process::umask(Mode::RWXG | Mode::RWXO);
    let listener = UnixListener::bind(path)?;
    listener.set_nonblocking(true)?;
    Ok(Some((listener, store.dir().stat(SOCKET)?)))
}

fn lock(store: &Store) -> io::Result<File> {
    let file = store
        .dir()
        .open_with(LOCK, OFlags::WRONLY | OFlags::CREATE, 0o600)?;
    fs::flock(&file, FlockOperation::LockExclusive)?;
    Ok(file)
}

/// Lets go of the caller's terminal, folder and pipes. The end of stderr tells it that we listen.
#[expect(unsafe_code)]
fn detach() -> io::Result<()> {
    // This fails only for the leader of a group, which was started by hand and may stay attached.
    let _ = rustix::process::setsid();
    let _ = rustix::thread::set_name(c"at");
    std::env::set_current_dir("/")?;
    let nowhere = fs::open("/dev/null", OFlags::WRONLY | OFlags::CLOEXEC, Mode::empty())?;
    let mut open = fs::Dir::new(fs::open(
        "/proc/self/fd",
        OFlags::DIRECTORY | OFlags::CLOEXEC,
        Mode::empty(),
    )?)?;
    while let Some(entry) = open.read().transpose()? {
        let Some(fd) = entry
            .file_name()
            .to_str()
            .ok()
            .and_then(|name| name.parse().ok())
            .filter(|&fd| fd > 2)
        else {
            continue;
        };
        // SAFETY: all that this program opens is marked to close on exec. So one that is not was
        // inherited, and nothing here owns it.
        unsafe {
            if libc::fcntl(fd, libc::F_GETFD) == 0 {
                libc::close(fd);
            }
        }
    }
    Ok(rustix::stdio::dup2_stderr(&nowhere)?)
}

impl Server<'_> {
    fn step(&mut self) -> ControlFlow<()> {
        let wants_restart =
            self.may_restart && self.tracker.as_ref().is_none_or(Tracker::is_in_doubt);
        let Some(time_left) = self.limits.idle.checked_sub(self.last_question.elapsed()) else {
            return Break(());
        };
        let [asked, removed, changed] = self.sleep(if wants_restart {
            QUIET.min(time_left)
        } else {
            time_left
        });
        if removed && !self.owns_socket() {
            return Break(());
        }
        if let Some(tracker) = self.tracker.as_mut().filter(|_| changed) {
            tracker.catch_up(self.workspace.root().dir());
        }
        match asked {
            true => self.answer(),
            false if wants_restart && !changed => {
                self.restart().map_or(Break(()), |_| Continue(()))
            }
            false => Continue(()),
        }
    }

    /// Whether there is a caller, a removal in the store, and a change in the tree.
    fn sleep(&self, longest: Duration) -> [bool; 3] {
        let sources = [self.listener.as_fd(), self.removals.as_fd()]
            .into_iter()
            .chain(self.tracker.as_ref().map(AsFd::as_fd));
        let mut sources: Vec<_> = sources
            .map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN))
            .collect();
        // An interrupted call leaves every event unset, and the loop comes round again.
        let _ = poll(&mut sources, Timespec::try_from(longest).ok().as_ref());
        std::array::from_fn(|at| {
            sources
                .get(at)
                .is_some_and(|source| !source.revents().is_empty())
        })
    }

    fn owns_socket(&self) -> bool {
        while rustix::io::read(&self.removals, &mut [0; 4096]).is_ok() {}
        self.store
            .dir()
            .stat(SOCKET)
            .is_ok_and(|socket| socket.inode == self.socket.inode)
    }

    fn leave(&self) {
        if self.owns_socket() {
            let _ = self.store.dir().remove_file(SOCKET);
        }
    }

    fn answer(&mut self) -> ControlFlow<()> {
        let mut line = match self
            .listener
            .accept()
            .and_then(|(stream, _)| Line::new(stream, PATIENCE))
        {
            Ok(line) => line,
            Err(error)
                if matches!(
                    error.kind(),
                    ErrorKind::PermissionDenied | ErrorKind::WouldBlock
                ) =>
            {
                return Continue(());
            }
            Err(_) => return Break(()),
        };
        let Ok(request) = line.receive() else {
            return Continue(());
        };
        let reply = self.reply_to(&request);
        let leaves = matches!(reply, Reply::GaveWay(_) | Reply::Stopped | Reply::Failed(_));
        if leaves {
            self.leave();
        }
        // A caller that has stopped waiting checks the files itself.
        let _ = line.send(&reply);
        if leaves || (matches!(reply, Reply::Unsure) && self.restart().is_err()) {
            Break(())
        } else {
            Continue(())
        }
    }

    fn reply_to(&mut self, request: &Request) -> Reply {
        let running = |watches| {
            Reply::Running(Running {
                pid: std::process::id(),
                watches,
            })
        };
        let reply = match request.question {
            Question::Stop => return Reply::Stopped,
            Question::Status => return running(self.tracker.as_ref().map_or(0, Tracker::watches)),
            _ if self.party.must_give_way_to(&request.from) => Reply::GaveWay(self.limits),
            Question::Ready => self
                .restart()
                .map_or_else(|error| Reply::Failed(error.to_string()), running),
            Question::Changes { catalog } => {
                let changes = self
                    .tracker
                    .as_mut()
                    .and_then(|tracker| tracker.changes(self.workspace.root().dir(), catalog));
                changes.map_or(Reply::Unsure, Reply::Changed)
            }
        };
        (self.last_question, self.may_restart) = (Instant::now(), true);
        reply
    }

    /// Watches the tree anew, and returns the number of watches.
    fn restart(&mut self) -> io::Result<usize> {
        // The old watches count against the user's limit, so they go first.
        (self.tracker, self.may_restart) = (None, false);
        let catalog = self
            .store
            .catalog()
            .map_err(|_| io::Error::other("the index cannot be read"))?;
        Ok(self
            .tracker
            .insert(Tracker::new(
                self.workspace,
                &catalog,
                self.limits.most_watches,
            )?)
            .watches())
    }
}
