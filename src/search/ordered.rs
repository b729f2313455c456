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

/// A kind of job, and how to run one.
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
    /// `None` for a job that runs ahead of its turn, whose items are held.
    deliver: Option<&'a mut dyn FnMut(T) -> ControlFlow<()>>,
    held: Vec<T>,
    /// About how many bytes the held items take.
    weight: usize,
    stopped: &'a AtomicBool,
}

impl<'a, T> Items<'a, T> {
    fn new(
        deliver: Option<&'a mut dyn FnMut(T) -> ControlFlow<()>>,
        stopped: &'a AtomicBool,
    ) -> Self {
        Self {
            deliver,
            held: Vec::new(),
            weight: 0,
            stopped,
        }
    }

    /// Takes an item that owns about `weight` bytes of heap, and says whether to go on.
    pub fn emit(&mut self, item: T, weight: usize) -> ControlFlow<()> {
        if self.is_stopped() {
            return Break(());
        }
        if let Some(deliver) = &mut self.deliver {
            if deliver(item).is_break() {
                self.stopped.store(true, Ordering::Relaxed);
                return Break(());
            }
        } else {
            self.held.push(item);
            self.weight += weight + size_of::<T>();
        }
        if self.is_full() {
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

    /// The number of items held.
    pub fn held(&self) -> usize {
        self.held.len()
    }

    /// Takes back all but the first `count` held items.
    pub fn truncate(&mut self, count: usize) {
        self.held.truncate(count);
    }
}

/// The number of threads that are worth running at once.
pub fn thread_count() -> usize {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    cores.min(MOST_THREADS)
}

/// Runs `jobs` and all that follow from them, until `deliver` has had enough.
pub fn run<W: Work>(
    work: &W,
    jobs: Vec<W::Job>,
    deliver: &mut dyn FnMut(W::Item) -> ControlFlow<()>,
) {
    let pool = WorkerPool {
        work,
        queue: Mutex::new(JobQueue {
            waiting: BTreeMap::new(),
            finished: BTreeMap::new(),
            held: 0,
            sleepers: 0,
        }),
        changed: Condvar::new(),
        stopped: AtomicBool::new(false),
    };
    // The jobs that are still to be delivered, the next one last.
    let mut due = Vec::new();
    let children = pool.lock().post(&[], jobs);
    push_children(&mut due, &[], children);

    std::thread::scope(|scope| {
        let _stop = StopOnExit(&pool);
        let mut scratch = work.scratch();
        let began = Instant::now();
        let mut is_alone = true;
        while let Some(position) = due.pop()
            && !pool.is_stopped()
        {
            if is_alone && !due.is_empty() && began.elapsed() > ALONE_FOR {
                is_alone = false;
                for _ in 1..thread_count() {
                    // If the system has no thread to spare, this one does the work.
                    let _ = std::thread::Builder::new().spawn_scoped(scope, || pool.work_ahead());
                }
            }
            let children = pool.deliver(&position, &mut scratch, deliver);
            push_children(&mut due, &position, children);
        }
    });
}

/// The way to a job from the root of the tree. Positions sort in the order of delivery.
type JobPosition = Vec<u32>;

fn push_children(due: &mut Vec<JobPosition>, parent: &[u32], children: u32) {
    for index in (0..children).rev() {
        due.push([parent, &[index]].concat());
    }
}

/// What a job that ran ahead of its turn has left for the delivering thread.
struct JobOutput<W: Work> {
    items: Vec<W::Item>,
    weight: usize,
    /// The number of jobs that it has posted.
    children: u32,
    /// Jobs that only the delivering thread may run, in place of children.
    handed_back: Vec<W::Job>,
}

/// The jobs that no thread is running.
struct JobQueue<W: Work> {
    waiting: BTreeMap<JobPosition, W::Job>,
    finished: BTreeMap<JobPosition, JobOutput<W>>,
    /// The weight of all that is finished.
    held: usize,
    /// The threads that wait for the queue to change.
    sleepers: usize,
}

impl<W: Work> JobQueue<W> {
    /// Adds the children of the job at `parent`, and returns their number.
    fn post(&mut self, parent: &[u32], jobs: Vec<W::Job>) -> u32 {
        let mut count = 0;
        for job in jobs {
            self.waiting.insert([parent, &[count]].concat(), job);
            count += 1;
        }
        count
    }

    fn take_job_ahead(&mut self) -> Option<(JobPosition, W::Job)> {
        if self.held < MOST_HELD {
            self.waiting.pop_first()
        } else {
            None
        }
    }
}

/// What the threads of one [`run`] share.
struct WorkerPool<'a, W: Work> {
    work: &'a W,
    queue: Mutex<JobQueue<W>>,
    changed: Condvar,
    stopped: AtomicBool,
}

type LockedQueue<'a, W> = MutexGuard<'a, JobQueue<W>>;

impl<W: Work> WorkerPool<'_, W> {
    fn lock(&self) -> LockedQueue<'_, W> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }

    fn wake(&self, queue: &JobQueue<W>) {
        if queue.sleepers > 0 {
            self.changed.notify_all();
        }
    }

    /// Delivers the items of the job at `position`, and returns the number of its children.
    fn deliver(
        &self,
        position: &JobPosition,
        scratch: &mut W::Scratch,
        deliver: &mut dyn FnMut(W::Item) -> ControlFlow<()>,
    ) -> u32 {
        let Some(output) = self.claim(position, scratch) else {
            return 0;
        };
        let mut items = Items::new(Some(deliver), &self.stopped);
        for item in output.items {
            if items.emit(item, 0).is_break() {
                return 0;
            }
        }
        let mut children = Vec::new();
        for job in output.handed_back {
            children.append(&mut self.work.run(scratch, job, &mut items));
        }
        if children.is_empty() {
            return output.children;
        }
        let mut queue = self.lock();
        self.wake(&queue);
        queue.post(position, children)
    }

    /// Takes the job at `position` off the queue, and helps with others while it is being run.
    /// One that nobody has started counts as handed back. `None` once the run has stopped.
    fn claim(&self, position: &JobPosition, scratch: &mut W::Scratch) -> Option<JobOutput<W>> {
        let mut queue = self.lock();
        while !self.is_stopped() {
            if let Some(job) = queue.waiting.remove(position) {
                return Some(JobOutput {
                    items: Vec::new(),
                    weight: 0,
                    children: 0,
                    handed_back: vec![job],
                });
            }
            if let Some(output) = queue.finished.remove(position) {
                queue.held -= output.weight;
                if queue.held < MOST_HELD / 2 && !queue.waiting.is_empty() {
                    self.wake(&queue);
                }
                return Some(output);
            }
            queue = self.help_or_sleep(queue, scratch);
        }
        None
    }

    /// The life of a thread other than the delivering one.
    fn work_ahead(&self) {
        let _stop = StopOnExit(self);
        let mut scratch = self.work.scratch();
        let mut queue = self.lock();
        while !self.is_stopped() {
            queue = self.help_or_sleep(queue, &mut scratch);
        }
    }

    /// Runs one job ahead of its turn, or else waits for the queue to change.
    fn help_or_sleep<'a>(
        &'a self,
        mut queue: LockedQueue<'a, W>,
        scratch: &mut W::Scratch,
    ) -> LockedQueue<'a, W> {
        let Some((position, job)) = queue.take_job_ahead() else {
            queue.sleepers += 1;
            queue = self
                .changed
                .wait(queue)
                .unwrap_or_else(PoisonError::into_inner);
            queue.sleepers -= 1;
            return queue;
        };
        drop(queue);
        let mut items = Items::new(None, &self.stopped);
        let next_jobs = self.work.run(scratch, job, &mut items);
        let is_full = items.is_full();
        let mut output = JobOutput {
            items: items.held,
            weight: items.weight + size_of::<JobOutput<W>>() + size_of_val(position.as_slice()),
            children: 0,
            handed_back: Vec::new(),
        };

        let mut queue = self.lock();
        if is_full {
            output.handed_back = next_jobs;
        } else {
            output.children = queue.post(&position, next_jobs);
        }
        queue.held += output.weight;
        queue.finished.insert(position, output);
        self.wake(&queue);
        queue
    }
}

/// Lets the other threads go when one ends, even by a panic.
struct StopOnExit<'a, 'w, W: Work>(&'a WorkerPool<'w, W>);

impl<W: Work> Drop for StopOnExit<'_, '_, W> {
    fn drop(&mut self) {
        self.0.stopped.store(true, Ordering::Relaxed);
        self.0.wake(&self.0.lock());
    }
}
