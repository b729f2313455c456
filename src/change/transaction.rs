//! The life of a change: lock, plan, check, describe, commit.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicBool, Ordering};

use super::commit::{self, Header, Lock, Method, Task};
use super::diff_budget::DiffBudget;
use super::file_change::FileChange;
use super::plan::{ExpectedTag, Plan};
use super::report::{Outcome, Report, ReportStyle, some_names};
use super::{approval, checks};
use crate::error::{Code, Result};
use crate::output::Name;
use crate::workspace::Workspace;

/// Who asks for a change, and on what terms.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub tool: &'a str,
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
#[derive(Debug)]
pub struct Transaction<'a> {
    plan: Plan<'a>,
    request: Request<'a>,
    style: ReportStyle,
    _lock: Lock,
}

impl<'a> Transaction<'a> {
    /// Waits for the lock, so read stdin first.
    pub fn begin(workspace: &'a Workspace, request: Request<'a>) -> Result<Self> {
        if !request.dry_run {
            workspace.policy().require_writable()?;
        }
        let lock = Lock::acquire(workspace, request.cancelled)?;
        let recovered = commit::recover_locked(workspace)?;

        let style = ReportStyle {
            quiet: request.quiet,
            is_preview: request.dry_run || workspace.policy().approve(),
            is_json: request.is_json,
            // Whoever approves a change is to see all of it.
            folds: !request.is_json && !request.no_limit && !workspace.policy().approve(),
            room: request.room,
        };
        let header = Header::new(request.tool, request.agent);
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
        self.plan.drop_unchanged();
        self.plan.check_allowed()?;
        let changes = self.plan.file_changes();
        let workspace = self.plan.workspace();
        let warnings = checks::inspect(&changes, workspace, self.plan.is_forced())?;
        let mut report = Report::of(&changes, self.style);
        report.notes.splice(..0, warnings);

        let tasks = self.plan.tasks()?;
        report.notes.extend(self.plan.take_notes());
        let header = self.header(&changes, &tasks);
        // An undo with nothing to do is recorded even so, or the next would try the same change again.
        report.outcome = if tasks.is_empty() && header.undoes.is_none() {
            Outcome::Nothing
        } else if self.request.dry_run {
            Outcome::DryRun
        } else if workspace.policy().approve() && !self.plan.is_approved() {
            return Err(approval::hold_change(workspace, header, &tasks, &report));
        } else if self.request.cancelled.load(Ordering::Relaxed) {
            return Err(Code::Timeout.error("the call was cancelled, and nothing was changed"));
        } else {
            Outcome::Committed(commit::commit(workspace, header, &tasks)?)
        };
        Ok(report)
    }

    fn header(&self, changes: &[FileChange], tasks: &[Task]) -> Header {
        let names = changes
            .iter()
            .map(|change| Name::of(change.place.relative()));
        let mut swaps = tasks.iter().filter_map(Task::swap);
        Header {
            files: changes.len(),
            summary: some_names(names, changes.len()),
            permanent: swaps.any(|swap| swap.method == Method::Permanent),
            ..self.plan.header().clone()
        }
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
