//! The report that `at diff` shows.

use super::chosen_path::ChosenPath;
use super::describe::changes_of;
use super::net_effect::{NetEffect, net_effect};
use super::selection::is_under;
use super::undo::{find_change, no_such_change};
use crate::change::file_change::{FileChange, LARGEST_COMPARED};
use crate::change::file_content::FileContent;
use crate::change::journal::Journal;
use crate::change::report::{Outcome, Report, ReportStyle};
use crate::error::Result;
use crate::phrase::some_names;
use crate::units;
use crate::workspace::{Place, Workspace};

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
    let mut effect = match (&journal, request.id) {
        (Some(journal), Some(id)) => one_change(journal, id)?,
        (Some(journal), None) => net_effect(journal, request.agent),
        (None, Some(id)) => return Err(no_such_change(id)),
        (None, None) => NetEffect::default(),
    };
    if !request.paths.is_empty() {
        keep_only(&mut effect, request.paths)?;
    }
    let mut report = Report::of(&effect.changes, request.style);
    report.outcome = Outcome::Review;
    let mut notices = gaps_in(&effect);
    notices.append(&mut effect.notices);
    if effect.changes.is_empty() {
        notices.push(why_nothing_is_shown(request));
    }
    report.notes.extend(notices.into_iter().map(Into::into));
    Ok(report)
}

fn one_change(journal: &Journal, id: &str) -> Result<NetEffect> {
    let past = find_change(journal, id)?;
    Ok(NetEffect {
        changes: changes_of(journal, &journal.record(&past.header.id)?),
        ..NetEffect::default()
    })
}

/// Drops the changes that concern none of the `paths`, and notes each path that means nothing.
fn keep_only(effect: &mut NetEffect, paths: &[ChosenPath]) -> Result<()> {
    let changes = &mut effect.changes;
    changes.retain(|change| paths.iter().any(|path| concerns(change, path)));
    for path in paths {
        let place = &path.place;
        if place.stat()?.is_some() || changes.iter().any(|change| concerns(change, path)) {
            continue;
        }
        effect.notices.push(match place.to_string().parse::<u64>() {
            Ok(id) => format!("there is no file {id}; `at diff --change {id}` shows that change"),
            Err(_) => format!("there is no {place}"),
        });
    }
    Ok(())
}

/// Notices of the files whose diffs are missing, or hold more than was asked for.
fn gaps_in(effect: &NetEffect) -> Vec<String> {
    let mut not_kept = Vec::new();
    let mut too_large = Vec::new();
    let mut mixed = Vec::new();
    for change in &effect.changes {
        let is_new_file_unread = change.tag.is_some()
            && change.from.is_none()
            && matches!(change.new, FileContent::Unread);
        if is_new_file_unread {
            not_kept.push(&change.place);
        } else if change.old.size().max(change.new.size()) > LARGEST_COMPARED {
            too_large.push(&change.place);
        } else if effect.mixed.contains(change.place.path()) {
            mixed.push(&change.place);
        }
    }
    let names = |places: &[&Place]| some_names(places.iter(), places.len());
    let mut notices = Vec::new();
    if !not_kept.is_empty() {
        notices.push(format!(
            "no diff of {}: the new content was not kept, and has changed since",
            names(&not_kept)
        ));
    }
    if !too_large.is_empty() {
        let limit = units::size(LARGEST_COMPARED);
        notices.push(format!("no diff of {}: above {limit}", names(&too_large)));
    }
    if !mixed.is_empty() {
        notices.push(format!(
            "the diff of {} includes changes by others, which overlap yours",
            names(&mixed)
        ));
    }
    notices
}

fn why_nothing_is_shown(request: &ReviewRequest) -> String {
    match (request.id, request.paths) {
        (Some(id), _) => format!("change {id} changed nothing here"),
        // Silence is how diff(1) says that two files are equal.
        (None, [_, _]) => {
            "no changes of yours in either; at diff does not compare two files".to_owned()
        }
        (None, _) => "no changes of yours here; `at history` lists everyone's".to_owned(),
    }
}

/// Whether the change is at or below `path`, or moves the folder that holds it.
fn concerns(change: &FileChange, path: &ChosenPath) -> bool {
    let mut places = std::iter::once(&change.place).chain(&change.from);
    places.any(|place| {
        let moves_its_folder = change.is_folder
            && change.from.is_some()
            && path.place.path().starts_with(place.path());
        moves_its_folder || is_under(place.path(), &path.readings)
    })
}
