//! All or nothing. A commit goes through the phases of [`Phase`]:
//!
//! 1. Its steps go into the record `pending`, which is synced.
//! 2. The old content is added to the record, and each new file is made beside its target under a
//!    temporary name. Both are synced.
//! 3. If no target has changed, the steps are applied: a rename each, as a rule.
//! 4. The record is marked done and filed in the journal under its id.
//!
//! There is one way back, for a failure here and for a killed process alike: [`settle`] rolls the
//! steps of an unfinished record back, last first.

pub mod attributes;
mod fault;
mod lock;
mod record;
mod recovery;
mod snapshot;
mod step;
mod tree;

pub use self::lock::Lock;
use self::record::Phase;
pub use self::record::{Header, Record, Recorder, Source};
use self::recovery::{Settled, settle};
pub use self::recovery::{recover, recover_locked};
pub use self::snapshot::{Bytes, Detail, Digest, Entry, Node, Snapshot};
use self::step::Site;
pub use self::step::{Method, Step, Swap, place_of};
use self::tree::Syncer;
use super::journal::Journal;
use super::threads::side_by_side;
use crate::error::{About, Result};
use crate::workspace::{Kind, Meta, Place, Workspace};

const PENDING: &str = "pending";

/// A step with what it takes to carry it out.
#[derive(Debug)]
pub struct Task {
    pub step: Step,
    pub place: Place,
    /// Of the new files' bytes.
    pub source: Source,
    /// What was at the place when it was read.
    pub seen: Option<Meta>,
}

impl Task {
    pub fn swap(&self) -> Option<&Swap> {
        match &self.step {
            Step::Swap(swap) => Some(swap),
            _ => None,
        }
    }
}

/// Carries out `tasks`, which are in order, and returns the change's id. The caller holds the lock.
pub fn commit(workspace: &Workspace, mut header: Header, tasks: &[Task]) -> Result<String> {
    let journal = Journal::create(workspace)?;
    let id = journal.next_id();
    header.id.clone_from(&id);
    if let Err(error) = attempt(workspace, &journal, &header, tasks) {
        return match settle(workspace, &journal) {
            Ok(Some(Settled::Finished)) => Ok(id),
            Ok(_) => Err(error.hint("nothing was changed")),
            Err(second) => Err(error.hint(format!(
                "the change is not yet rolled back ({second}); the next call tries again"
            ))),
        };
    }
    journal.prune();
    Ok(id)
}

fn attempt(
    workspace: &Workspace,
    journal: &Journal,
    header: &Header,
    tasks: &[Task],
) -> Result<()> {
    let file = journal
        .dir()
        .create_file(PENDING, 0o600)
        .about("the journal")?;
    // Tells other calls that the record's owner is alive.
    let _ = file.try_lock();
    fault::point()?;
    let places: Vec<Source> = tasks
        .iter()
        .map(|task| Source::Place(task.place.clone()))
        .collect();
    let mut keep = Vec::new();
    for (task, swap, place) in tasks
        .iter()
        .zip(&places)
        .filter_map(|(task, place)| Some((task, task.swap()?, place)))
    {
        keep.extend((swap.method != Method::Permanent).then_some((&swap.before, place)));
        keep.extend((swap.method == Method::InPlace).then_some((&swap.after, &task.source)));
    }
    let steps: Vec<Step> = tasks.iter().map(|task| task.step.clone()).collect();
    let record = Recorder::begin(file, header, &steps, &keep)?;

    let mut work = Vec::new();
    for (index, task) in tasks.iter().enumerate() {
        work.push((
            Site {
                workspace,
                step: &task.step,
                place: task.place.clone(),
                stem: stem(header, index),
            },
            task,
        ));
    }
    stage(&record, &work, lone_file(&steps).is_none())?;
    work.iter()
        .try_for_each(|(site, task)| site.check(task.seen))?;
    fault::point()?;
    record.advance(Phase::Applying)?;
    apply(&work)?;
    fault::point()?;
    record.advance(Phase::Done)?;
    finish(journal, header, work.iter().map(|(site, _)| site))
}

fn stage(record: &Recorder, work: &[(Site, &Task)], durable: bool) -> Result<()> {
    let make_files = || {
        let mut syncer = Syncer::default();
        for (site, task) in work {
            fault::point()?;
            site.stage(&task.source, &mut syncer)?;
        }
        syncer.finish().about("syncing the new files")
    };
    let sync = || if durable { record.sync() } else { Ok(()) };
    let keep_files = || record.keep_files().and_then(|()| sync());
    if !record.is_heavy() {
        return keep_files().and_then(|()| make_files());
    }
    sync()?;
    let (made, kept) = side_by_side(make_files, keep_files);
    kept.and(made)
}

fn apply(work: &[(Site, &Task)]) -> Result<()> {
    const WORTH_A_THREAD: usize = 64;
    let in_turn = |part: &[(Site, &Task)]| {
        part.iter().try_for_each(|(site, task)| {
            fault::point()?;
            // A long commit leaves time for another program. Our own steps touch only folders and linked files.
            let lone = task
                .seen
                .is_some_and(|meta| meta.kind == Kind::File && meta.links == 1);
            if lone && work.len() > 1 {
                site.check(task.seen)?;
            }
            site.apply(&task.source)
        })
    };
    // The arrivals come last and depend on no other. Each waits while the file that it replaces is freed.
    let arrives = |task: &Task| {
        task.swap()
            .is_some_and(|swap| swap.method == Method::Rename && !swap.after.is_absent())
    };
    let arrivals = work
        .iter()
        .rev()
        .take_while(|(_, task)| arrives(task))
        .count();
    if arrivals < WORTH_A_THREAD {
        return in_turn(work);
    }
    let (ordered, arrivals) = work.split_at(work.len() - arrivals);
    let (first, second) = arrivals.split_at(arrivals.len() / 2);
    in_turn(ordered)?;
    let (first, second) = side_by_side(|| in_turn(first), || in_turn(second));
    first.and(second)
}

/// The one file that these steps write, if that is all they do. Its rename is atomic and is never rolled
/// back, so its record need not reach the disk first.
fn lone_file(steps: &[Step]) -> Option<&Swap> {
    match steps {
        [Step::Swap(swap)]
            if swap.method == Method::Rename
                && swap.after.file().is_some()
                && !swap.before.is_folder() =>
        {
            Some(swap)
        }
        _ => None,
    }
}

fn stem(header: &Header, index: usize) -> String {
    format!(".at-{}-{index}", header.nonce)
}

fn finish<'a>(
    journal: &Journal,
    header: &Header,
    sites: impl IntoIterator<Item = &'a Site<'a>>,
) -> Result<()> {
    fault::point()?;
    let tidied = sites.into_iter().try_for_each(Site::tidy);
    // Filed even so: what cannot be removed must not stand in the way of every later change.
    journal
        .dir()
        .rename(PENDING, journal.dir(), &header.id)
        .about("the journal")
        .and(tidied)
}
