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
mod snapshot;
mod step;
mod tree;

use std::io::ErrorKind;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub use self::lock::Lock;
use self::record::Phase;
pub use self::record::{Header, Record, Recorder, Source};
pub use self::snapshot::{Bytes, Detail, Digest, Entry, Node, Snapshot};
use self::step::Site;
pub use self::step::{Method, Step, Swap, place_of};
use self::tree::Syncer;
use super::journal::{self, Journal};
use super::threads::side_by_side;
use crate::error::{About, Error, Result};
use crate::workspace::{Meta, Place, Workspace};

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
    if let Err(error) = attempt(workspace, &journal, header, tasks) {
        return match settle(workspace, &journal) {
            Ok(Some(Settled::Finished)) => Ok(id),
            Ok(_) => Err(error.hint("nothing was changed")),
            Err(second) => {
                Err(error.hint(format!("the change is not yet rolled back ({second}); the next call tries again")))
            }
        };
    }
    journal.prune();
    Ok(id)
}

fn attempt<'a>(workspace: &'a Workspace, journal: &Journal, header: Header, tasks: &'a [Task]) -> Result<()> {
    let file = journal.dir().create_file(PENDING, 0o600).about("the journal")?;
    // Tells other calls that the record's owner is alive.
    let _ = file.try_lock();
    fault::point()?;
    let places: Vec<Source> = tasks.iter().map(|task| Source::Place(task.place.clone())).collect();
    let mut keep = Vec::new();
    for (task, swap, place) in tasks.iter().zip(&places).filter_map(|(task, place)| Some((task, task.swap()?, place))) {
        keep.extend((swap.method != Method::Permanent).then_some((&swap.before, place)));
        keep.extend((swap.method == Method::InPlace).then_some((&swap.after, &task.source)));
    }
    let steps: Vec<Step> = tasks.iter().map(|task| task.step.clone()).collect();
    let record = Recorder::begin(file, &header, &steps, &keep)?;

    let site = |(index, task): (usize, &'a Task)| Site {
        workspace,
        step: &task.step,
        place: task.place.clone(),
        stem: stem(&header, index),
    };
    let sites: Vec<Site> = tasks.iter().enumerate().map(site).collect();
    let stage = || {
        let mut syncer = Syncer::default();
        for (site, task) in sites.iter().zip(tasks) {
            fault::point()?;
            site.stage(&task.source, &mut syncer)?;
        }
        syncer.finish().about("syncing the new files")
    };
    let sync = || if lone_file(&steps).is_some() { Ok(()) } else { record.sync() };
    let keep_files = || record.keep_files().and_then(|()| sync());
    if record.is_heavy() {
        sync()?;
        let (staged, kept) = side_by_side(stage, keep_files);
        kept.and(staged)?;
    } else {
        keep_files().and_then(|()| stage())?;
    }

    sites.iter().zip(tasks).try_for_each(|(site, task)| site.check(task.seen))?;
    fault::point()?;
    record.advance(Phase::Applying)?;
    for (index, (site, task)) in sites.iter().zip(tasks).enumerate() {
        fault::point()?;
        // A long commit leaves time for another program. Our own steps touch only folders and linked files.
        if index > 0
            && task.swap().is_some_and(|swap| swap.before.file().is_some())
            && task.seen.is_some_and(|meta| meta.links == 1)
        {
            site.check(task.seen)?;
        }
        site.apply(&task.source)?;
    }
    fault::point()?;
    record.advance(Phase::Done)?;
    finish(journal, &header, &sites)
}

/// The one file that these steps write, if that is all they do. Its rename is atomic and is never rolled
/// back, so its record need not reach the disk first.
fn lone_file(steps: &[Step]) -> Option<&Swap> {
    match steps {
        [Step::Swap(swap)]
            if swap.method == Method::Rename && swap.after.file().is_some() && !swap.before.is_folder() =>
        {
            Some(swap)
        }
        _ => None,
    }
}

fn stem(header: &Header, index: usize) -> String {
    format!(".at-{}-{index}", header.nonce)
}

fn finish(journal: &Journal, header: &Header, sites: &[Site]) -> Result<()> {
    fault::point()?;
    let tidied = sites.iter().try_for_each(Site::tidy);
    // Filed even so: what cannot be removed must not stand in the way of every later change.
    journal.dir().rename(PENDING, journal.dir(), &header.id).about("the journal").and(tidied)
}

enum Settled {
    Finished,
    /// With the places that were written since, and so left alone.
    RolledBack(Vec<Place>),
}

/// Makes the workspace all old or all new if a record is pending. The caller holds the lock.
fn settle(workspace: &Workspace, journal: &Journal) -> Result<Option<Settled>> {
    const SUBJECT: &str = "the record of an interrupted change";
    let drop_record = || journal.dir().remove_file(PENDING).about(SUBJECT);
    let record = match journal.dir().open_file(PENDING).and_then(Record::read) {
        Ok(record) => Arc::new(record),
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        // It was never written out in full, so nothing was done by it.
        Err(error) if error.kind() == ErrorKind::InvalidData => return drop_record().map(|()| None),
        Err(error) => return Err(Error::io(SUBJECT, error)),
    };
    let mut sites = Vec::new();
    for (index, step) in record.steps.iter().enumerate() {
        sites.push(Site {
            workspace,
            step,
            place: place_of(workspace, step.path())?,
            stem: stem(&record.header, index),
        });
    }
    let renamed = |(swap, site): (&Swap, &Site)| {
        site.staged(swap).stat().is_ok_and(|staged| staged.is_none())
            && Snapshot::take(&site.place, Detail::Content).is_ok_and(|live| live.same_content(&swap.after))
    };
    if record.phase == Phase::Done
        || record.phase == Phase::Applying && lone_file(&record.steps).zip(sites.first()).is_some_and(renamed)
    {
        return finish(journal, &record.header, &sites).map(|()| Some(Settled::Finished));
    }
    let (kept, mut left_alone) = (Source::Record(record.clone()), Vec::new());
    for site in sites.iter().rev() {
        fault::point()?;
        if !site.roll_back(record.phase, &kept)? {
            left_alone.push(site.place.clone());
        }
    }
    // The record has the only copy of what those places held, which a forced undo can bring back.
    if left_alone.is_empty() { drop_record() } else { finish(journal, &record.header, &sites) }?;
    Ok(Some(Settled::RolledBack(left_alone)))
}

/// Settles the change of a killed process, if there is one, and returns a notice. The caller holds the lock.
pub fn recover_locked(workspace: &Workspace) -> Result<Option<String>> {
    if !workspace.state().has(journal::AREA, PENDING) {
        return Ok(None);
    }
    if workspace.policy().read_only() {
        return Ok(Some("a change was interrupted; the next call that may write will settle it".to_owned()));
    }
    Ok(settle(workspace, &Journal::create(workspace)?)?.map(|settled| match settled {
        Settled::Finished => "an interrupted change was completed".to_owned(),
        Settled::RolledBack(left_alone) if left_alone.is_empty() => "an interrupted change was rolled back".to_owned(),
        Settled::RolledBack(left_alone) => {
            let names = super::report::some_names(left_alone.iter(), left_alone.len());
            format!("an interrupted change was rolled back, except what has been written since: {names}")
        }
    }))
}

/// Like [`recover_locked`], for the start of any call. With nothing pending it costs one failed `stat`.
pub fn recover(workspace: &Workspace, cancelled: &AtomicBool) -> Result<Option<String>> {
    if !workspace.state().has(journal::AREA, PENDING) {
        return Ok(None);
    }
    let record = workspace.state().existing_area(journal::AREA).and_then(|area| area.dir.open_file(PENDING).ok());
    if record.is_none_or(|file| matches!(file.try_lock_shared(), Err(std::fs::TryLockError::WouldBlock))) {
        return Ok(None);
    }
    let _lock = Lock::acquire(workspace, cancelled)?;
    recover_locked(workspace)
}
