//! The report that `at diff` shows.

use super::chosen_path::ChosenPath;
use super::describe::changes_of;
use super::net_effect::{NetEffect, net_effect};
use super::selection::is_under;
use super::undo::{find_change, no_such_change};
use crate::change::file_change::FileChange;
use crate::change::file_content::FileContent;
use crate::change::journal::Journal;
use crate::change::report::{Outcome, Report, ReportStyle, some_names};
use crate::error::Result;
use crate::workspace::Workspace;

/// Which past changes to show.
pub struct ReviewRequest<'a> {
    /// The caller's label.
    pub agent: &'a str,
    /// One change, whoever made it. Without it, the net effect of the caller's.
    pub id: Option<&'a str>,
    /// Only what is at or below these; everything if there are none.
    pub paths: &'a [ChosenPath],
    pub style: ReportStyle,
}

/// Describes past changes as a change that has just been made is described.
pub fn review(workspace: &Workspace, request: &ReviewRequest) -> Result<Report> {
    let journal = Journal::existing(workspace)?;
    let NetEffect {
        mut changes,
        mut notices,
    } = match (&journal, request.id) {
        (Some(journal), Some(id)) => one_change(journal, id)?,
        (Some(journal), None) => net_effect(journal, request.agent),
        (None, Some(id)) => return Err(no_such_change(id)),
        (None, None) => NetEffect::default(),
    };
    for path in request.paths {
        if path.place.stat()?.is_none() && !changes.iter().any(|change| concerns(change, path)) {
            notices.push(format!("there is no {}", path.place));
        }
    }
    if !request.paths.is_empty() {
        changes.retain(|change| request.paths.iter().any(|path| concerns(change, path)));
    }
    if changes.is_empty() {
        notices.push(match request.id {
            Some(id) => format!("change {id} changed nothing here"),
            None => "no changes of yours here; `at history` lists everyone's".to_owned(),
        });
    }
    let mut report = Report::of(&changes, request.style);
    report.outcome = Outcome::Review;
    report.notes.extend(notices.into_iter().map(Into::into));
    Ok(report)
}

fn one_change(journal: &Journal, id: &str) -> Result<NetEffect> {
    let past = find_change(journal, id)?;
    let changes = changes_of(journal, &journal.record(&past.header.id)?);
    let mut unknown = Vec::new();
    for change in &changes {
        if change.tag.is_some()
            && change.from.is_none()
            && matches!(change.new, FileContent::Unread)
        {
            unknown.push(&change.place);
        }
    }
    let mut notices = Vec::new();
    if !unknown.is_empty() {
        let names = some_names(unknown.iter(), unknown.len());
        notices.push(format!(
            "no diff of {names}: the new content was not kept, and has changed since"
        ));
    }
    Ok(NetEffect { changes, notices })
}

fn concerns(change: &FileChange, path: &ChosenPath) -> bool {
    let mut places = std::iter::once(&change.place).chain(&change.from);
    places.any(|place| {
        let moves_its_folder = change.is_folder
            && change.from.is_some()
            && path.place.path().starts_with(place.path());
        moves_its_folder || is_under(place.path(), &path.readings)
    })
}
