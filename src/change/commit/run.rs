//! The stages of a commit, in the order that the [module](super) states.

use std::fs::File;
use std::sync::atomic::{AtomicBool, Ordering};

use super::planned::PlannedChange;
use super::signals::HeldSignals;
use super::site::Site;
use super::stage::Stager;
use super::sync::{self, SyncList};
use super::waiting::ReplacedFiles;
use super::{apply, fault, recovery};
use crate::change::journal::{ByteSource, Journal, Phase, Recorder, RootId, Step};
use crate::change::snapshot::{Detail, Snapshot};
use crate::error::{About, Code, Result};
use crate::workspace::{Kind, Workspace};

const JOURNAL: &str = "the journal";

/// A change that was made.
pub struct Committed {
    pub id: String,
    pub notices: Vec<String>,
}

/// Carries out `change`, or changes nothing. The caller holds the workspace's lock.
pub fn commit(
    workspace: &Workspace,
    mut change: PlannedChange,
    cancelled: &AtomicBool,
) -> Result<Committed> {
    let journal = Journal::create(workspace)?;
    change.header.id = journal.next_id().to_string();
    change.header.roots = roots_changed(workspace, &change);
    let mut sites = Vec::new();
    for (index, planned) in change.steps.iter().enumerate() {
        let place = planned.place.clone();
        sites.push(Site::new(
            workspace,
            &planned.step,
            place,
            &change.header,
            index,
        ));
    }

    let signals = HeldSignals::hold();
    let mut attempt = CommitAttempt {
        change: &change,
        sites: &sites,
        record: journal.create_pending()?,
        signals: &signals,
        cancelled,
        steps_begun: 0,
    };
    let mut notices = match attempt.run(&journal) {
        Ok(notices) => notices,
        Err(error) => return Err(error.hint(recovery::take_back(&journal, attempt.steps_begun))),
    };
    // The change is whole and on the disk, so what fails from here on is only worth a notice.
    match apply::finish(&journal, &attempt.record, &sites) {
        Ok(()) => notices.extend(journal.prune()),
        Err(error) => notices.push(format!("the change was made, but not tidied up: {error}")),
    }
    let id = change.header.id.clone();
    Ok(Committed { id, notices })
}

/// The roots in which the change has a step.
fn roots_changed(workspace: &Workspace, change: &PlannedChange) -> Vec<RootId> {
    let mut roots = Vec::new();
    for root in workspace.roots() {
        let mut paths = change.steps.iter().flat_map(|planned| planned.step.paths());
        if paths.any(|path| path.starts_with(root.path())) {
            roots.push(RootId::for_change(root));
        }
    }
    roots
}

/// A commit up to the point from which there is no way back.
struct CommitAttempt<'a> {
    change: &'a PlannedChange,
    /// One for each of the change's steps.
    sites: &'a [Site<'a>],
    /// The pending record.
    record: File,
    signals: &'a HeldSignals,
    cancelled: &'a AtomicBool,
    /// How many steps have been applied, or have failed in being applied.
    steps_begun: usize,
}

impl CommitAttempt<'_> {
    /// Stages 1 to 5. Returns notices.
    fn run(&mut self, journal: &Journal) -> Result<Vec<String>> {
        self.write_record(journal)?;
        let mut stager = Stager::new(self.change.links.clone());
        let identities = self.stage(&mut stager)?;
        let notices = stager.finish()?;
        self.mark(&identities)?;

        for (site, planned) in self.sites.iter().zip(&self.change.steps) {
            apply::check(site, planned.seen)?;
        }
        self.require_not_cancelled()?;
        // Stages 4 and 5. The steps that write in place are sorted last.
        let renames = self.sites.partition_point(|site| !site.step.is_in_place());
        self.apply_up_to(renames, &ByteSource::None)?;
        if renames < self.sites.len() {
            // The file that the new bytes came from may have been renamed by now.
            let record = journal.read_pending().about(JOURNAL)?;
            self.apply_up_to(self.sites.len(), &ByteSource::Record(record.into()))?;
        }
        Ok(notices)
    }

    /// Stage 1: writes the steps and the old content to the pending record.
    fn write_record(&self, journal: &Journal) -> Result<()> {
        fault::point()?;
        let phase = if self.sites.len() > 1 {
            Phase::Staging
        } else {
            Phase::Applying
        };
        let recorder = self.change.record_for_undo();
        recorder.write(&self.record, phase, &self.change.header)?;
        sync::sync_folder(journal.dir()).about(JOURNAL)?;
        sync::sync_file(&self.record).about(JOURNAL)
    }

    /// Stage 2: makes the new files under temporary names. Returns the identity of each step's.
    fn stage(&self, stager: &mut Stager) -> Result<Vec<Option<u64>>> {
        let mut identities = Vec::new();
        for (site, planned) in self.sites.iter().zip(&self.change.steps) {
            self.require_not_cancelled()?;
            identities.push(match site.step {
                Step::Swap(swap) if !site.step.is_in_place() && !swap.after.is_absent() => {
                    fault::point()?;
                    let staged = site.staged();
                    stager.build(&staged, &swap.after, &planned.source, &site.place)?;
                    Some(Snapshot::take(&staged, Detail::Listing)?.identity())
                }
                _ => None,
            });
        }
        Ok(identities)
    }

    /// Stage 3: records what was staged, and that applying begins.
    fn mark(&self, identities: &[Option<u64>]) -> Result<()> {
        Recorder::write_identities(&self.record, identities)?;
        if self.sites.len() > 1 {
            Phase::Applying.write_to(&self.record).about(JOURNAL)?;
            sync::sync_file(&self.record).about(JOURNAL)?;
        }
        Ok(())
    }

    /// Applies the steps from the next one up to `end`, and syncs what they touched.
    /// `source` has the bytes that are written in place.
    fn apply_up_to(&mut self, end: usize, source: &ByteSource) -> Result<()> {
        let mut unsynced = SyncList::default();
        let mut replaced = ReplacedFiles::new();
        for index in self.steps_begun..end {
            let site = &self.sites[index];
            let planned = &self.change.steps[index];
            fault::point()?;
            if matches!(site.step, Step::Swap(swap) if swap.before.file().is_some()) {
                replaced.hold(&site.place)?;
            }
            // A long commit leaves time for another program. Folders and linked files are not checked
            // again, because our own earlier steps may have touched them.
            if let Some(seen) = planned.seen
                && index > 0
                && seen.kind == Kind::File
                && seen.links == 1
            {
                apply::check(site, planned.seen)?;
            }
            self.steps_begun = index + 1;
            apply::apply(site, source)?;
            site.add_touched(&mut unsynced);
        }
        replaced.close_all()?;
        unsynced.sync()
    }

    /// Until the first step is applied, it is quicker to give up than to go on.
    fn require_not_cancelled(&self) -> Result<()> {
        if self.signals.any_arrived() || self.cancelled.load(Ordering::Relaxed) {
            return Err(Code::Timeout.error("the call was cancelled"));
        }
        Ok(())
    }
}
