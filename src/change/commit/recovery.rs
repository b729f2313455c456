//! Ending a commit that failed, or whose process is gone.

use std::io::ErrorKind;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::lock::WorkspaceLock;
use super::progress::{StepEvidence, StepProgress};
use super::roll_back::roll_back;
use super::signals::HeldSignals;
use super::site::Site;
use super::sync::SyncList;
use super::{apply, fault, files, in_place};
use crate::change::journal::{ByteSource, ChangeRecord, Journal, Phase, Step, place_of};
use crate::error::{About, Error, Result};
use crate::name::Name;
use crate::phrase::some_names;
use crate::workspace::{Place, Workspace};

/// Settles the change of a killed process, if there is one, and returns a notice.
///
/// Every call starts with this. With nothing pending it costs one failed `stat`.
pub fn recover(workspace: &Workspace, cancelled: &AtomicBool) -> Result<Option<String>> {
    if !Journal::has_pending(workspace) || !Journal::is_pending_abandoned(workspace) {
        return Ok(None);
    }
    let _lock = WorkspaceLock::acquire(workspace, cancelled)?;
    recover_locked(workspace)
}

/// Like [`recover`], for a caller that holds the lock. Afterwards nothing is pending, whatever was found.
pub fn recover_locked(workspace: &Workspace) -> Result<Option<String>> {
    if !Journal::has_pending(workspace) {
        return Ok(None);
    }
    if workspace.policy().read_only() {
        let notice = "a change was interrupted; the next call that may write will settle it";
        return Ok(Some(notice.to_owned()));
    }
    let journal = Journal::create(workspace)?;
    let _signals = HeldSignals::hold();
    let record = match read_pending(&journal) {
        Ok(Some(record)) => record,
        Ok(None) => return Ok(None),
        Err(error) => {
            let path = journal.shelve_pending()?;
            return Ok(Some(format!(
                "{error}; it is set aside as {}",
                Name::of(&path)
            )));
        }
    };
    let problem = if journal.is_pending_foreign(&record) {
        "was made in an earlier folder at this path, so nothing was touched".to_owned()
    } else {
        match settle(&journal, &record) {
            Ok(Settled::Finished) => {
                return Ok(Some("an interrupted change was completed".to_owned()));
            }
            Ok(Settled::RolledBack) => {
                return Ok(Some("an interrupted change was rolled back".to_owned()));
            }
            Ok(Settled::RolledBackExcept(places)) => rolled_back_except(&places),
            Err(error) if !Journal::has_pending(workspace) => {
                return Ok(Some(format!(
                    "an interrupted change was completed, but not tidied up: {error}"
                )));
            }
            Err(error) => format!("could not be settled in full ({error})"),
        }
    };
    let aside = set_aside(&journal, &record)?;
    Ok(Some(format!("an interrupted change {problem}; {aside}")))
}

/// Rolls back this process's own commit, which failed after it had begun this many steps.
///
/// Returns a sentence on the state of the workspace.
pub(super) fn take_back(journal: &Journal, steps_begun: usize) -> String {
    const UNCHANGED: &str = "nothing was changed";
    let attempt = || -> Result<String> {
        let Some(record) = read_pending(journal)? else {
            return Ok(UNCHANGED.to_owned());
        };
        let unfinished = UnfinishedCommit::new(journal, &record, Some(steps_begun));
        match unfinished.roll_back()? {
            Settled::RolledBackExcept(places) => {
                let aside = set_aside(journal, &record)?;
                Ok(format!(
                    "the change {}; {aside}",
                    rolled_back_except(&places)
                ))
            }
            Settled::RolledBack | Settled::Finished => Ok(UNCHANGED.to_owned()),
        }
    };
    attempt().unwrap_or_else(|error| {
        format!("the change is not yet rolled back ({error}); the next call tries again")
    })
}

/// `None` if there is no record, or one that was never written in full. Nothing was done by such a
/// one, so it is dropped.
fn read_pending(journal: &Journal) -> Result<Option<Arc<ChangeRecord>>> {
    match journal.read_pending() {
        Ok(record) if record.is_whole() => return Ok(Some(Arc::new(record))),
        Ok(_) => {}
        Err(error) if error.kind() == ErrorKind::InvalidData => {}
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Err(error) => return Err(Error::io("the record of an interrupted change", error)),
    }
    journal.drop_pending()?;
    Ok(None)
}

/// Files the record as one that was not settled, since it may have the only copy of some old content.
fn set_aside(journal: &Journal, record: &ChangeRecord) -> Result<String> {
    let file = record.open().about("the journal")?;
    Phase::SetAside.write_to(&file).about("the journal")?;
    journal.file_pending()?;
    let id = journal.next_id();
    Ok(format!(
        "it is set aside, and `at diff --change {id}` shows it"
    ))
}

fn rolled_back_except(places: &[Place]) -> String {
    let names = some_names(places.iter(), places.len());
    format!("was rolled back, except where another program has been at work since: {names}")
}

/// How a commit was ended.
enum Settled {
    Finished,
    RolledBack,
    /// These places were left alone, and the record is still pending.
    RolledBackExcept(Vec<Place>),
}

/// Finishes the commit of a process that is gone, or rolls it back.
fn settle(journal: &Journal, record: &Arc<ChangeRecord>) -> Result<Settled> {
    let unfinished = UnfinishedCommit::new(journal, record, None);
    if record.phase == Phase::Done || unfinished.is_best_finished() {
        unfinished.finish()
    } else {
        unfinished.roll_back()
    }
}

/// The pending record, laid over the workspace.
struct UnfinishedCommit<'a> {
    journal: &'a Journal<'a>,
    record: &'a ChangeRecord,
    kept: ByteSource,
    identities: Vec<Option<u64>>,
    /// How many steps were begun, if the commit is this process's own.
    steps_begun: Option<usize>,
}

impl<'a> UnfinishedCommit<'a> {
    fn new(
        journal: &'a Journal,
        record: &'a Arc<ChangeRecord>,
        steps_begun: Option<usize>,
    ) -> Self {
        Self {
            journal,
            record,
            kept: ByteSource::Record(record.clone()),
            identities: record.staged_identities(),
            steps_begun,
        }
    }

    fn site(&self, index: usize) -> Result<Site<'a>> {
        let workspace = self.journal.workspace();
        let step = &self.record.steps[index];
        let place = place_of(workspace, step.path())?;
        Ok(Site::new(
            workspace,
            step,
            place,
            &self.record.header,
            index,
        ))
    }

    fn progress(&self, site: &Site, index: usize) -> Result<StepProgress> {
        let is_not_begun = self.steps_begun.is_some_and(|begun| index >= begun);
        if self.record.phase == Phase::Staging || is_not_begun {
            return Ok(StepProgress::Old);
        }
        let evidence = StepEvidence {
            kept: &self.kept,
            staged: self.identities.get(index).copied().flatten(),
            witnessed: self.steps_begun.is_some(),
        };
        StepProgress::of(site, evidence)
    }

    /// Whether to go forward and not back. That is so if every step is applied, and also if only
    /// writes in place remain and one has been made already, since that one cannot be taken back.
    fn is_best_finished(&self) -> bool {
        let mut any_written = false;
        let mut any_unwritten = false;
        for index in 0..self.record.steps.len() {
            let Ok(site) = self.site(index) else {
                return false;
            };
            let in_place = site.step.is_in_place();
            match self.progress(&site, index) {
                Ok(progress) if progress.is_new() => any_written |= in_place,
                Ok(StepProgress::Old | StepProgress::Partial) if in_place => any_unwritten = true,
                _ => return false,
            }
        }
        any_written || !any_unwritten
    }

    /// Makes the writes in place that remain, and runs the last stage.
    fn finish(&self) -> Result<Settled> {
        let mut sites = Vec::new();
        let mut unsynced = SyncList::default();
        for index in 0..self.record.steps.len() {
            let site = self.site(index)?;
            if self.record.phase != Phase::Done {
                self.finish_step(&site, index)?;
                site.add_touched(&mut unsynced);
            }
            sites.push(site);
        }
        unsynced.sync()?;
        let file = self.record.open().about("the journal")?;
        apply::finish(self.journal, &file, &sites)?;
        Ok(Settled::Finished)
    }

    fn finish_step(&self, site: &Site, index: usize) -> Result<()> {
        fault::pause();
        if !site.step.is_in_place() {
            return files::remove_tree(&site.staged());
        }
        let progress = self.progress(site, index)?;
        if let (Step::Append(tail), StepProgress::Partial) = (site.step, progress) {
            in_place::truncate(&site.place, tail)?;
        }
        if matches!(progress, StepProgress::Old | StepProgress::Partial) {
            apply::apply(site, &self.kept)?;
        }
        Ok(())
    }

    /// Rolls the steps back, last first. One that fails does not stop the others.
    fn roll_back(&self) -> Result<Settled> {
        let mut left_alone = Vec::new();
        let mut remade = Vec::new();
        let mut unsynced = SyncList::default();
        let mut outcome = Ok(());
        for index in (0..self.record.steps.len()).rev() {
            fault::pause();
            let rolled_back = self.site(index).and_then(|site| {
                site.add_touched(&mut unsynced);
                let progress = self.progress(&site, index)?;
                if progress.is_new()
                    && matches!(site.step, Step::RemoveFolder(folder) if !folder.asked)
                {
                    remade.push(site.place.clone());
                }
                if !roll_back(&site, progress, &self.kept)? {
                    left_alone.push(site.place);
                }
                Ok(())
            });
            outcome = outcome.and(rolled_back);
        }
        // A folder that nothing has returned to may be one that somebody else removed.
        for folder in remade.iter().rev() {
            let _ = files::remove_folder(folder);
        }
        outcome.and(unsynced.sync())?;
        if !left_alone.is_empty() {
            left_alone.reverse();
            return Ok(Settled::RolledBackExcept(left_alone));
        }
        self.journal.drop_pending()?;
        Ok(Settled::RolledBack)
    }
}
