//! The watcher's life: one thread, asleep until an event, a question or a deadline.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::ops::ControlFlow::{self, Break, Continue};
use std::os::fd::OwnedFd;
use std::os::unix::net::{UnixListener, UnixStream};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{self, FlockOperation, Mode, OFlags, inotify};

use super::protocol::{
    self, Answer, Peer, SOCKET, WatcherConnection, WatcherQuestion, WatcherRequest,
};
use super::status::{WatcherLimits, WatcherStatus};
use super::tracker::{Certainty, Tracker};
use crate::search::index::store::IndexStore;
use crate::workspace::Workspace;

/// Held while binding the socket, so that of several watchers that start together one listens.
const LOCK: &str = "watcher.lock";

/// How long a caller has for its question, and for taking the answer.
const CALLER_TIMEOUT: Duration = Duration::from_secs(1);

/// How long the tree must be quiet before a watcher checks it again. One that can still answer
/// waits longer, since it cannot while it checks.
const QUIET_WHEN_LOST: Duration = Duration::from_millis(300);
const QUIET_WHEN_NEARLY_CERTAIN: Duration = Duration::from_secs(3);

/// The state of the watcher's process.
struct Watcher<'a> {
    workspace: &'a Workspace,
    store: &'a IndexStore,
    limits: WatcherLimits,
    identity: Peer,
    listener: UnixListener,
    /// Tells our socket from a successor's.
    socket_inode: u64,
    /// Reports removals in the store, such as that of the socket.
    removals: OwnedFd,
    tracker: Option<Tracker<'a>>,
    last_question: Instant,
    /// A watcher that has lost track starts afresh once for each question, so that a busy tree that
    /// nobody searches costs little.
    may_restart: bool,
}

/// Why the watcher woke. With none of these, the time was up.
struct Wakening {
    has_caller: bool,
    store_changed: bool,
    tree_changed: bool,
}

/// Serves as the workspace's watcher until it is stopped or idle, unless there is one already.
pub fn serve(workspace: &Workspace, store: &IndexStore, limits: WatcherLimits) -> io::Result<()> {
    let Some((listener, socket_inode)) = listen(store)? else {
        return Ok(());
    };
    let removals = inotify::init(inotify::CreateFlags::CLOEXEC | inotify::CreateFlags::NONBLOCK)?;
    inotify::add_watch(
        &removals,
        protocol::path_of(store.dir()),
        inotify::WatchFlags::DELETE,
    )?;
    let mut watcher = Watcher {
        workspace,
        store,
        limits,
        identity: Peer::this_process(workspace)?,
        listener,
        socket_inode,
        removals,
        tracker: None,
        last_question: Instant::now(),
        may_restart: true,
    };
    detach()?;
    while watcher.step().is_continue() {}
    watcher.remove_socket();
    Ok(())
}

/// The listening socket and its inode; `None` if another watcher listens.
fn listen(store: &IndexStore) -> io::Result<Option<(UnixListener, u64)>> {
    let _lock = lock(store)?;
    let path = protocol::socket_path(store);
    if UnixStream::connect(&path).is_ok() {
        return Ok(None);
    }
    // A watcher that was killed left its socket behind.
    let _ = store.dir().remove_file(SOCKET);
    rustix::process::umask(Mode::RWXG | Mode::RWXO);
    let listener = UnixListener::bind(path)?;
    listener.set_nonblocking(true)?;
    Ok(Some((listener, store.dir().stat(SOCKET)?.inode)))
}

fn lock(store: &IndexStore) -> io::Result<File> {
    let file = store
        .dir()
        .open_with(LOCK, OFlags::WRONLY | OFlags::CREATE, 0o600)?;
    fs::flock(&file, FlockOperation::LockExclusive)?;
    Ok(file)
}

/// Lets go of the caller's terminal, folder and pipes. The end of stderr tells it that we listen.
fn detach() -> io::Result<()> {
    // This fails only for the leader of a group, which was started by hand and may stay attached.
    let _ = rustix::process::setsid();
    let _ = rustix::thread::set_name(c"at");
    std::env::set_current_dir("/")?;
    close_inherited_files()?;
    let nowhere = fs::open("/dev/null", OFlags::WRONLY | OFlags::CLOEXEC, Mode::empty())?;
    Ok(rustix::stdio::dup2_stderr(&nowhere)?)
}

#[expect(unsafe_code)]
fn close_inherited_files() -> io::Result<()> {
    let listing = fs::open(
        "/proc/self/fd",
        OFlags::DIRECTORY | OFlags::CLOEXEC,
        Mode::empty(),
    )?;
    for entry in fs::Dir::new(listing)? {
        let Ok(fd @ 3..) = entry?.file_name().to_string_lossy().parse::<libc::c_int>() else {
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
    Ok(())
}

impl Watcher<'_> {
    /// Waits for one thing to happen, and deals with it. Breaks when the watcher is to exit.
    fn step(&mut self) -> ControlFlow<()> {
        let Some(time_left) = self.limits.idle.checked_sub(self.last_question.elapsed()) else {
            return Break(());
        };
        let quiet = self.quiet_before_restart();
        let wakening = self.sleep(quiet.map_or(time_left, |quiet| quiet.min(time_left)));
        if wakening.store_changed && !self.owns_socket() {
            return Break(());
        }
        if wakening.tree_changed
            && let Some(tracker) = &mut self.tracker
        {
            tracker.catch_up();
        }
        if wakening.has_caller {
            return self.serve_caller();
        }
        if quiet.is_some() && !wakening.tree_changed && self.restart().is_err() {
            return Break(());
        }
        Continue(())
    }

    /// After how long a quiet the tree is to be checked again; `None` if it need not be.
    fn quiet_before_restart(&self) -> Option<Duration> {
        match self.tracker.as_ref().map(Tracker::certainty) {
            None | Some(Certainty::Lost) if self.may_restart => Some(QUIET_WHEN_LOST),
            Some(Certainty::Nearly) => Some(QUIET_WHEN_NEARLY_CERTAIN),
            _ => None,
        }
    }

    fn sleep(&self, longest: Duration) -> Wakening {
        let mut sources = vec![
            PollFd::new(&self.listener, PollFlags::IN),
            PollFd::new(&self.removals, PollFlags::IN),
        ];
        if let Some(tracker) = &self.tracker {
            sources.push(PollFd::new(tracker, PollFlags::IN));
        }
        // An interrupted call leaves every event unset, and the loop comes round again.
        let _ = poll(&mut sources, Timespec::try_from(longest).ok().as_ref());
        let is_ready = |index: usize| {
            sources
                .get(index)
                .is_some_and(|fd| !fd.revents().is_empty())
        };
        Wakening {
            has_caller: is_ready(0),
            store_changed: is_ready(1),
            tree_changed: is_ready(2),
        }
    }

    /// Whether the socket in the store is still ours. This also empties the queue of removals.
    fn owns_socket(&self) -> bool {
        while rustix::io::read(&self.removals, &mut [0; 4096]).is_ok() {}
        let socket = self.store.dir().stat(SOCKET);
        socket.is_ok_and(|socket| socket.inode == self.socket_inode)
    }

    fn remove_socket(&self) {
        if self.owns_socket() {
            let _ = self.store.dir().remove_file(SOCKET);
        }
    }

    fn serve_caller(&mut self) -> ControlFlow<()> {
        let accepted = self.listener.accept();
        let mut connection =
            match accepted.and_then(|(stream, _)| WatcherConnection::new(stream, CALLER_TIMEOUT)) {
                Ok(connection) => connection,
                // The caller is another user, or has gone again.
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
        let Ok(request) = connection.receive() else {
            return Continue(());
        };
        let answer = self.answer(&request);
        let exits = matches!(
            answer,
            Answer::GaveWay(_) | Answer::Stopped | Answer::Failed(_)
        );
        // The caller may start a successor as soon as it has the answer.
        if exits {
            self.remove_socket();
        }
        // A caller that has stopped waiting checks the files itself.
        let _ = connection.send(&answer);
        if exits || (matches!(answer, Answer::Unsure) && self.restart().is_err()) {
            return Break(());
        }
        Continue(())
    }

    fn answer(&mut self, request: &WatcherRequest) -> Answer {
        if let Some(limits) = request.limits {
            self.limits = limits;
        }
        let answer = match request.question {
            WatcherQuestion::Stop => return Answer::Stopped,
            WatcherQuestion::Status => return Answer::Running(self.status()),
            _ if self.identity.must_give_way_to(&request.from) => Answer::GaveWay(self.limits),
            WatcherQuestion::Ready => match self.restart() {
                Ok(()) => Answer::Running(self.status()),
                Err(error) => Answer::Failed(error.to_string()),
            },
            WatcherQuestion::Changes { catalog } => {
                let changes = self
                    .tracker
                    .as_mut()
                    .and_then(|tracker| tracker.changes(catalog));
                changes.map_or(Answer::Unsure, Answer::Changed)
            }
        };
        self.last_question = Instant::now();
        self.may_restart = true;
        answer
    }

    fn status(&self) -> WatcherStatus {
        WatcherStatus {
            pid: std::process::id(),
            watches: self.tracker.as_ref().map_or(0, Tracker::watch_count),
        }
    }

    /// Watches the tree anew, and compares it with the present catalog.
    fn restart(&mut self) -> io::Result<()> {
        self.may_restart = false;
        // The old watches count against the user's limit, so they go first.
        self.tracker = None;
        let Ok(catalog) = self.store.catalog() else {
            return Err(io::Error::other("the index cannot be read"));
        };
        let root = self.workspace.root().dir();
        self.tracker = Some(Tracker::new(root, &catalog, self.limits.most_watches)?);
        Ok(())
    }
}
