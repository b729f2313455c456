//! The life of a change: lock, plan, check, describe, commit.

use std::collections::HashSet;
use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::sync::atomic::AtomicBool;

use super::commit::{self, PlannedChange, WorkspaceLock};
use super::diff_budget::DiffBudget;
use super::file_change::FileChange;
use super::journal::{ChangeHeader, Step, SwapMethod};
use super::plan::{ExpectedTag, Plan};
use super::report::{Outcome, Report, ReportStyle};
use super::{approval, checks};
use crate::error::Result;
use crate::name::Name;
use crate::phrase::some_names;
use crate::workspace::Workspace;

/// Who asks for a change, and on what terms.
#[derive(Clone, Copy, Debug)]
pub struct ChangeRequest<'a> {
    pub tool: &'a str,
    /// The caller's label.
    pub agent: &'a str,
    pub cancelled: &'a AtomicBool,
    pub dry_run: bool,
    pub quiet: bool,
    pub is_json: bool,
    /// The caller has asked for all of the reply.
    pub no_limit: bool,
    pub tags: &'a [ExpectedTag],
    /// The bytes that the reply may take, beyond which no diff is worked out.
    pub room: usize,
}

/// The workspace's lock, and the [`Plan`] that it guards. Dropping it changes nothing.
///
/// It dereferences to the plan, which the caller fills before it calls [`commit`](Self::commit).
#[derive(Debug)]
pub struct Transaction<'a> {
    plan: Plan<'a>,
    request: ChangeRequest<'a>,
    style: ReportStyle,
    _lock: WorkspaceLock,
}

impl<'a> Transaction<'a> {
    /// Waits for the lock, so read stdin first.
    pub fn begin(workspace: &'a Workspace, request: ChangeRequest<'a>) -> Result<Self> {
        if !request.dry_run {
            workspace.policy().require_writable()?;
        }
        let lock = WorkspaceLock::acquire(workspace, request.cancelled)?;
        let recovered = commit::recover_locked(workspace)?;

        let style = ReportStyle {
            quiet: request.quiet,
            is_preview: request.dry_run || workspace.policy().approve(),
            is_json: request.is_json,
            // Whoever approves a change is to see all of it.
            folds: !request.is_json && !request.no_limit && !workspace.policy().approve(),
            room: request.room,
        };
        let header = ChangeHeader::new(request.tool, request.agent);
        let diffs = DiffBudget::new(style.diff_form(), style.is_preview);
        let mut plan = Plan::new(workspace, header, request.tags, diffs)?;
        if let Some(notice) = recovered {
            plan.note(notice);
        }
        Ok(Self {
            plan,
            request,
            style,
            _lock: lock,
        })
    }

    /// Checks the plan whole, carries it out, and lets go of the lock.
    pub fn commit(mut self) -> Result<Report> {
        self.plan.drop_unchanged()?;
        self.plan.check_allowed()?;
        let changes = self.plan.file_changes();
        let workspace = self.plan.workspace();
        let warnings = checks::run(&changes, workspace, self.plan.is_forced())?;
        let mut report = Report::of(&changes, self.style);
        report.prepend_notes(warnings);

        let mut change = self.plan.take_change()?;
        summarize(&mut change, &changes);
        report.notes.extend(self.plan.take_notes());
        // An undo with nothing to do is recorded even so, or the next would try the same change again.
        if change.steps.is_empty() && change.header.undoes.is_none() {
            report.outcome = Outcome::Nothing;
        } else if self.request.dry_run {
            report.outcome = Outcome::DryRun;
        } else if workspace.policy().approve() && !self.plan.is_approved {
            return Err(approval::hold_change(workspace, &change, &report));
        } else {
            let committed = commit::commit(workspace, change, self.request.cancelled)?;
            report.outcome = Outcome::Committed(committed.id);
            report.prepend_notes(committed.notices);
        }
        Ok(report)
    }
}

/// Fills in what the history says of a change.
fn summarize(change: &mut PlannedChange, files: &[FileChange]) {
    let mut whole_folders = HashSet::new();
    for planned in &change.steps {
        if let Step::Swap(swap) = &planned.step
            && (swap.before.is_folder() || swap.after.is_folder())
        {
            whole_folders.insert(planned.place.relative());
        }
    }
    let mut names: Vec<String> = files
        .iter()
        .map(|file| name_in_summary(file, &whole_folders))
        .collect();
    names.dedup();
    change.header.files = files.len();
    change.header.summary = some_names(names.iter(), names.len());
    change.header.permanent = change.steps.iter().any(
        |planned| matches!(&planned.step, Step::Swap(swap) if swap.method == SwapMethod::Permanent),
    );
}

/// A file in a folder that comes or goes whole is named by that folder.
fn name_in_summary(file: &FileChange, whole_folders: &HashSet<&Path>) -> String {
    let path = file.place.relative();
    let folder = path.ancestors().find(|top| whole_folders.contains(top));
    match (&file.from, folder) {
        (Some(from), _) => format!("{} -> {}", Name::of(from.relative()), Name::of(path)),
        (None, Some(folder)) => format!("{}/", Name::of(folder)),
        (None, None) => Name::of(path).to_string(),
    }
}

impl<'a> Deref for Transaction<'a> {
    type Target = Plan<'a>;

    fn deref(&self) -> &Plan<'a> {
        &self.plan
    }
}

impl<'a> DerefMut for Transaction<'a> {
    fn deref_mut(&mut self) -> &mut Plan<'a> {
        &mut self.plan
    }
}
