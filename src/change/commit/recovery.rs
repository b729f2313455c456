//! The one way back, for a commit that failed and for one that was killed.

use std::io::ErrorKind;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::record::Phase;
use super::step::Site;
use super::{
    Detail, Lock, PENDING, Record, Snapshot, Source, Swap, fault, finish, lone_file, place_of, stem,
};
use crate::change::journal::{self, Journal};
use crate::change::report::some_names;
use crate::error::{About, Error, Result};
use crate::workspace::{Place, Workspace};

pub enum Settled {
    Finished,
    /// With the places that were written since, and so left alone.
    RolledBack(Vec<Place>),
}

/// Makes the workspace all old or all new if a record is pending. The caller holds the lock.
pub fn settle(workspace: &Workspace, journal: &Journal) -> Result<Option<Settled>> {
    const SUBJECT: &str = "the record of an interrupted change";
    let drop_record = || journal.dir().remove_file(PENDING).about(SUBJECT);
    let record = match journal.dir().open_file(PENDING).and_then(Record::read) {
        Ok(record) => Arc::new(record),
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        // It was never written out in full, so nothing was done by it.
        Err(error) if error.kind() == ErrorKind::InvalidData => {
            return drop_record().map(|()| None);
        }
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
        site.staged(swap)
            .stat()
            .is_ok_and(|staged| staged.is_none())
            && Snapshot::take(&site.place, Detail::Content)
                .is_ok_and(|live| live.same_content(&swap.after))
    };
    if record.phase == Phase::Done
        || record.phase == Phase::Applying
            && lone_file(&record.steps)
                .zip(sites.first())
                .is_some_and(renamed)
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
    if left_alone.is_empty() {
        drop_record()
    } else {
        finish(journal, &record.header, &sites)
    }?;
    Ok(Some(Settled::RolledBack(left_alone)))
}

/// Settles the change of a killed process, if there is one, and returns a notice. The caller holds the lock.
pub fn recover_locked(workspace: &Workspace) -> Result<Option<String>> {
    if !workspace.state().has(journal::AREA, PENDING) {
        return Ok(None);
    }
    if workspace.policy().read_only() {
        return Ok(Some(
            "a change was interrupted; the next call that may write will settle it".to_owned(),
        ));
    }
    Ok(settle(workspace, &Journal::create(workspace)?)?.map(|settled| match settled {
        Settled::Finished => "an interrupted change was completed".to_owned(),
        Settled::RolledBack(left_alone) if left_alone.is_empty() => "an interrupted change was rolled back".to_owned(),
        Settled::RolledBack(left_alone) => {
            let names = some_names(left_alone.iter(), left_alone.len());
            format!("an interrupted change was rolled back, except what has been written since: {names}")
        }
    }))
}

/// Like [`recover_locked`], for the start of any call. With nothing pending it costs one failed `stat`.
pub fn recover(workspace: &Workspace, cancelled: &AtomicBool) -> Result<Option<String>> {
    if !workspace.state().has(journal::AREA, PENDING) {
        return Ok(None);
    }
    let record = workspace
        .state()
        .existing_area(journal::AREA)
        .and_then(|area| area.dir.open_file(PENDING).ok());
    if record.is_none_or(|file| {
        matches!(
            file.try_lock_shared(),
            Err(std::fs::TryLockError::WouldBlock)
        )
    }) {
        return Ok(None);
    }
    let _lock = Lock::acquire(workspace, cancelled)?;
    recover_locked(workspace)
}
