//! Runs a growing tree of jobs on all cores, and delivers their items in the tree's order.
//!
//! The calling thread delivers. When the job it needs is untouched it runs that job itself, and
//! the items stream straight out. Other threads work ahead, earliest job first, and hold their
//! items; once too much is held they rest, so a slow reader bounds the memory.

use std::collections::BTreeMap;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// The bytes of items that may wait for their turn, in all and in one job.
const MOST_HELD: usize = 8 << 20;
const MOST_HELD_BY_JOB: usize = 1 << 20;

/// Work that is over sooner does not repay starting a thread.
const ALONE_FOR: Duration = Duration::from_micros(400);

/// Beyond this, threads mostly wait for each other in the kernel.
const MOST_THREADS: usize = 12;

pub trait Work: Sync {
    type Job: Send;
    type Item: Send;
    /// What one thread reuses from job to job.
    type Scratch;

    fn scratch(&self) -> Self::Scratch;

    /// Emits a job's items, and returns the jobs whose items come straight after them.
    fn run(
        &self,
        scratch: &mut Self::Scratch,
        job: Self::Job,
        items: &mut Items<Self::Item>,
    ) -> Vec<Self::Job>;
}

/// Where a job's items go.
pub struct Items<'a, T> {
    deliver: Option<&'a mut dyn FnMut(T) -> ControlFlow<()>>,
    held: Vec<T>,
    weight: usize,
    stopped: &'a AtomicBool,
}

impl<T> Items<'_, T> {
    /// Takes an item that owns about `weight` bytes of heap, and says whether to go on.
    pub fn emit(&mut self, item: T, weight: usize) -> ControlFlow<()> {
        match &mut self.deliver {
            _ if self.stopped.load(Ordering::Relaxed) => {}
            Some(deliver) => {
                if deliver(item).is_break() {
                    self.stopped.store(true, Ordering::Relaxed);
                }
            }
            None => {
                self.held.push(item);
                self.weight += weight + size_of::<T>();
            }
        }
        if self.is_stopped() || self.is_full() {
            Break(())
        } else {
            Continue(())
        }
    }

    /// No further item is wanted, from any job.
    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }

    /// The job is ahead of its turn and holds too much. It must hand back the rest of its work,
    /// as a job that will be left to the delivering thread.
    pub fn is_full(&self) -> bool {
        self.weight > MOST_HELD_BY_JOB
    }

    pub fn held(&self) -> usize {
        self.held.len()
    }

    /// Takes back all but the first `count` held items.
    pub fn keep(&mut self, count: usize) {
        self.held.truncate(count);
    }
}

/// A job's position in the tree. Positions sort in the order of delivery.
type Position = Vec<u32>;

struct Finished<W: Work> {
    items: Vec<W::Item>,
    weight: usize,
    children: u32,
    /// Jobs that only the delivering thread may run, in place of children.
    handed_back: Vec<W::Job>,
}

struct Board<W: Work> {
    waiting: BTreeMap<Position, W::Job>,
    finished: BTreeMap<Position, Finished<W>>,
    held: usize,
    sleepers: usize,
}

struct Crew<'a, W: Work> {
    work: &'a W,
    board: Mutex<Board<W>>,
    changed: Condvar,
    stopped: AtomicBool,
}

/// Runs `jobs` and all that follow from them, until `deliver` has had enough.
pub fn run<W: Work>(
    work: &W,
    jobs: Vec<W::Job>,
    deliver: &mut dyn FnMut(W::Item) -> ControlFlow<()>,
) {
    let board = Board {
        waiting: BTreeMap::new(),
        finished: BTreeMap::new(),
        held: 0,
        sleepers: 0,
    };
    let crew = Crew {
        work,
        board: Mutex::new(board),
        changed: Condvar::new(),
        stopped: AtomicBool::new(false),
    };
    let mut due = Vec::new();
    let children = crew.lock().post(&[], jobs);
    queue_children(&mut due, &[], children);
    std::thread::scope(|scope| {
        let _stop = StopOnExit(&crew);
        let (mut scratch, mut alone_since) = (work.scratch(), Some(Instant::now()));
        while let Some(position) = due.pop().filter(|_| !crew.stopped.load(Ordering::Relaxed)) {
            if !due.is_empty()
                && alone_since
                    .take_if(|since| since.elapsed() > ALONE_FOR)
                    .is_some()
            {
                for _ in 1..std::thread::available_parallelism()
                    .map_or(1, usize::from)
                    .min(MOST_THREADS)
                {
                    // If the system has no thread to spare, this one does the work.
                    let _ = std::thread::Builder::new().spawn_scoped(scope, || crew.work_ahead());
                }
            }
            let children = crew.deliver(&position, &mut scratch, deliver);
            queue_children(&mut due, &position, children);
        }
    });
}

fn queue_children(due: &mut Vec<Position>, parent: &[u32], children: u32) {
    due.extend((0..children).rev().map(|index| [parent, &[index]].concat()));
}

impl<W: Work> Board<W> {
    fn post(&mut self, parent: &[u32], jobs: Vec<W::Job>) -> u32 {
        let count = jobs.len() as u32;
        self.waiting.extend(
            (0..)
                .zip(jobs)
                .map(|(index, job)| ([parent, &[index]].concat(), job)),
        );
        count
    }

    fn take_job_ahead(&mut self) -> Option<(Position, W::Job)> {
        if self.held < MOST_HELD {
            self.waiting.pop_first()
        } else {
            None
        }
    }
}

type Locked<'a, W> = MutexGuard<'a, Board<W>>;

impl<W: Work> Crew<'_, W> {
    fn lock(&self) -> Locked<'_, W> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wake(&self, board: &Board<W>) {
        if board.sleepers > 0 {
            self.changed.notify_all();
        }
    }

    /// Delivers the items of the job at `position`, and returns the number of its children.
    fn deliver(
        &self,
        position: &Position,
        scratch: &mut W::Scratch,
        deliver: &mut dyn FnMut(W::Item) -> ControlFlow<()>,
    ) -> u32 {
        let mut board = self.lock();
        let (ready, jobs, posted) = loop {
            if let Some(job) = board.waiting.remove(position) {
                break (Vec::new(), vec![job], 0);
            } else if let Some(finished) = board.finished.remove(position) {
                board.held -= finished.weight;
                if board.held < MOST_HELD / 2 && !board.waiting.is_empty() {
                    self.wake(&board);
                }
                break (finished.items, finished.handed_back, finished.children);
            } else if self.stopped.load(Ordering::Relaxed) {
                return 0;
            }
            board = self.help_or_sleep(board, scratch);
        };
        drop(board);
        let mut items = Items {
            deliver: Some(deliver),
            held: Vec::new(),
            weight: 0,
            stopped: &self.stopped,
        };
        let _ = ready.into_iter().try_for_each(|item| items.emit(item, 0));
        let children: Vec<_> = jobs
            .into_iter()
            .flat_map(|job| self.work.run(scratch, job, &mut items))
            .collect();
        if children.is_empty() {
            return posted;
        }
        let mut board = self.lock();
        self.wake(&board);
        board.post(position, children)
    }

    fn work_ahead(&self) {
        let _stop = StopOnExit(self);
        let (mut scratch, mut board) = (self.work.scratch(), self.lock());
        while !self.stopped.load(Ordering::Relaxed) {
            board = self.help_or_sleep(board, &mut scratch);
        }
    }

    /// Runs one job ahead of its turn, or else waits for the board to change.
    fn help_or_sleep<'a>(
        &'a self,
        mut board: Locked<'a, W>,
        scratch: &mut W::Scratch,
    ) -> Locked<'a, W> {
        let Some((position, job)) = board.take_job_ahead() else {
            board.sleepers += 1;
            board = self
                .changed
                .wait(board)
                .unwrap_or_else(PoisonError::into_inner);
            board.sleepers -= 1;
            return board;
        };
        drop(board);
        let mut items = Items {
            deliver: None,
            held: Vec::new(),
            weight: 0,
            stopped: &self.stopped,
        };
        let jobs = self.work.run(scratch, job, &mut items);
        let (open, handed_back) = if items.is_full() {
            (Vec::new(), jobs)
        } else {
            (jobs, Vec::new())
        };
        let weight = items.weight + size_of::<Finished<W>>() + size_of_val(position.as_slice());
        let mut board = self.lock();
        let children = board.post(&position, open);
        board.held += weight;
        board.finished.insert(
            position,
            Finished {
                items: items.held,
                weight,
                children,
                handed_back,
            },
        );
        self.wake(&board);
        board
    }
}

/// Lets the other threads go when one ends, even by a panic.
struct StopOnExit<'a, 'w, W: Work>(&'a Crew<'w, W>);

impl<W: Work> Drop for StopOnExit<'_, '_, W> {
    fn drop(&mut self) {
        self.0.stopped.store(true, Ordering::Relaxed);
        self.0.wake(&self.0.lock());
    }
}
