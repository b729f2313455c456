//! Taking a change back, whole or at some paths.

use super::chosen_path::ChosenPath;
use super::replay::{ConflictKind, Replay, ReplayConflict};
use super::selection::{divide, has_substance};
use crate::change::journal::{Journal, PastChange, Phase, Step};
use crate::change::plan::{Overwrite, Plan};
use crate::change::report::some_names;
use crate::change::snapshot::{Detail, RawBytes, Snapshot};
use crate::error::{Code, Error, Result};
use crate::name::Name;
use crate::phrase;
use crate::phrase::{Phrase, arg, flag};
use crate::workspace::Place;

/// Which change to take back, and how.
pub struct UndoRequest<'a> {
    /// Without one, the latest change that has the caller's label.
    pub id: Option<&'a str>,
    /// Only what the change did at or below these; all of it if there are none.
    pub paths: &'a [ChosenPath],
    pub overwrite: Overwrite,
}

/// Plans the undo.
pub fn undo(plan: &mut Plan, request: &UndoRequest) -> Result<()> {
    let journal = Journal::existing(plan.workspace())?.ok_or_else(nothing_to_undo)?;
    let paths: Vec<RawBytes> = request
        .paths
        .iter()
        .flat_map(|path| path.readings.clone())
        .collect();
    let past = match request.id {
        Some(id) => find_change(&journal, id)?,
        None => latest_change(&journal, &plan.header.agent, &paths)?,
    };
    require_undoable(&past, request.overwrite)?;
    let id = &past.header.id;
    let record = journal.record(id)?;

    let (_, mut steps) = divide(record.steps.clone(), &past.undone_paths);
    if !paths.is_empty() {
        for path in request.paths {
            require_touched(&steps, path, id)?;
        }
        let (chosen, others) = divide(steps, &paths);
        steps = chosen;
        if has_substance(&others) {
            plan.header.only = paths;
        }
    }
    let part = if plan.header.only.is_empty() {
        ""
    } else {
        "part of "
    };
    let header = &past.header;
    plan.note(format!(
        "takes back {part}change {id}: {} {}",
        header.tool, header.summary
    ));

    let replay = Replay {
        plan,
        record: &record,
        journal: Some(&journal),
        overwrite: request.overwrite,
    };
    let conflicts = replay.run(steps.into_iter().map(Step::reversed).collect())?;
    let erased = erased_by_force(&journal, &past, &conflicts);
    if !conflicts.is_empty() && !request.overwrite.allowed {
        return Err(stale(&past, &conflicts, erased));
    }
    if let Some(erased) = erased {
        plan.note(format!("this erases {erased}"));
    }
    plan.header.undoes = Some(id.clone());
    plan.is_verified = conflicts.is_empty();
    Ok(())
}

/// The change with this id.
pub(super) fn find_change(journal: &Journal, id: &str) -> Result<PastChange> {
    let mut readable = journal.history().flatten();
    readable
        .find(|past| past.header.id == id)
        .ok_or_else(|| no_such_change(id))
}

pub(super) fn no_such_change(id: &str) -> Error {
    Code::NotFound
        .error(format!("there is no change {id}"))
        .hint("`at history` lists them")
}

/// The latest standing change by `agent`; with `paths`, the latest that touched one of them.
fn latest_change(journal: &Journal, agent: &str, paths: &[RawBytes]) -> Result<PastChange> {
    for past in journal.history() {
        // A record that cannot be read may be the one that is meant, so no earlier one is taken.
        let past = past?;
        if !past.is_work_of(agent) {
            continue;
        }
        if paths.is_empty() {
            return Ok(past);
        }
        let steps = journal.record(&past.header.id)?.steps.clone();
        let (_, standing) = divide(steps, &past.undone_paths);
        if has_substance(&divide(standing, paths).0) {
            return Ok(past);
        }
    }
    Err(nothing_to_undo())
}

fn nothing_to_undo() -> Error {
    Code::NotFound
        .error("there is no change of yours to undo")
        .hint("`at history` lists everyone's, and `at undo ID` takes any")
}

fn require_undoable(past: &PastChange, overwrite: Overwrite) -> Result<()> {
    const OTHERS: &str = "`at history` lists the earlier ones, and `at undo ID` takes any";
    let id = &past.header.id;
    if past.undone {
        return Err(Code::Stale.error(format!("change {id} is already undone")));
    }
    if past.is_foreign && !overwrite.allowed {
        return Err(Code::Stale
            .error(format!(
                "change {id} was made in another folder, which was then at this path"
            ))
            .hint(phrase![
                flag("force"),
                " takes it back in this one, over whatever is there"
            ]));
    }
    if past.header.permanent {
        let message = format!("change {id} was permanent, and cannot be undone");
        return Err(Code::Unsupported.error(message).hint(OTHERS));
    }
    if past.phase == Phase::Emptied {
        let message =
            format!("change {id} cannot be undone: the journal dropped its content to make room");
        return Err(Code::Unsupported.error(message).hint(OTHERS));
    }
    Ok(())
}

/// Fails unless the steps do something at `path` that can be taken back by itself.
fn require_touched(steps: &[Step], path: &ChosenPath, id: &str) -> Result<()> {
    let place = &path.place;
    let (chosen, others) = divide(steps.to_vec(), &path.readings);
    if has_substance(&chosen) {
        return Ok(());
    }
    let holds_place = |step: &Step| step.paths().iter().any(|top| place.path().starts_with(top));
    if others
        .iter()
        .any(|step| matches!(step, Step::Move(_)) && holds_place(step))
    {
        return Err(Code::Unsupported
            .error(format!(
                "change {id} moved the folder that holds {place}, as a whole"
            ))
            .hint("name that folder, or move the file with `at mv`"));
    }
    Err(Code::NotFound
        .error(format!("change {id} has nothing to take back at {place}"))
        .hint(format!("`at diff --change {id} --stat` lists its files")))
}

fn stale(past: &PastChange, conflicts: &[ReplayConflict], erased: Option<String>) -> Error {
    let names = some_names(
        conflicts.iter().map(|conflict| &conflict.place),
        conflicts.len(),
    );
    let has = |kind| conflicts.iter().any(|conflict| conflict.kind == kind);
    let effect: Phrase = if let Some(erased) = erased {
        format!(
            " undoes it all the same, and so erases {erased}; that undo can be undone by its id"
        )
        .into()
    } else if has(ConflictKind::Grown) {
        " cuts the appended text out, and keeps what was added since".into()
    } else if has(ConflictKind::Unlinked) {
        " undoes it under this name alone: the file's former hard links keep the change".into()
    } else {
        " undoes as much as is left of it, and erases nothing".into()
    };
    let mut error = Code::Stale
        .error(format!("changed since change {}: {names}", past.header.id))
        .hint(phrase![flag("force"), effect]);
    if past.header.files > conflicts.len() {
        error = error.hint(phrase![
            arg("path", "PATH"),
            " takes back only the files that it names"
        ]);
    }
    error
}

/// Names the later work that overriding the conflicts erases; `None` if there is none.
fn erased_by_force(
    journal: &Journal,
    undone: &PastChange,
    conflicts: &[ReplayConflict],
) -> Option<String> {
    let erasing = conflicts
        .iter()
        .filter(|conflict| conflict.kind == ConflictKind::Erases);
    let places: Vec<&Place> = erasing.map(|conflict| &conflict.place).collect();
    if places.is_empty() {
        return None;
    }
    let mut work = Vec::new();
    // The places whose present content no change in the journal accounts for.
    let mut unexplained = places.clone();
    let history = journal.history().flatten();
    for past in history.take_while(|past| past.header.id != undone.header.id) {
        if !past.stands() || past.header.undoes.is_some() {
            continue;
        }
        let Ok(record) = journal.record(&past.header.id) else {
            continue;
        };
        let mut steps = record.steps.iter();
        if steps.any(|step| places.iter().any(|place| touches(step, place))) {
            work.push(describe(&past));
            unexplained.retain(|place| !record.steps.iter().any(|step| accounts_for(step, place)));
        }
    }
    work.reverse();
    let changes = some_names(work.iter(), work.len());
    let names = some_names(places.iter(), places.len());
    Some(if work.is_empty() {
        format!("what was written to {names} outside at")
    } else if unexplained.is_empty() {
        format!("{changes} in {names}")
    } else {
        format!("{changes} and what was written outside at, in {names}")
    })
}

fn touches(step: &Step, place: &Place) -> bool {
    step.paths()
        .iter()
        .any(|path| path.starts_with(place.path()))
}

/// Whether what is at `place` may well be what `step` left there.
fn accounts_for(step: &Step, place: &Place) -> bool {
    match step {
        Step::Swap(swap) if swap.path.as_path() == place.path() => {
            Snapshot::take(place, Detail::Content).is_ok_and(|live| live.same_content(&swap.after))
        }
        _ => touches(step, place),
    }
}

/// `change 7 (edit by reviewer)`
fn describe(past: &PastChange) -> String {
    let header = &past.header;
    if header.agent.is_empty() {
        format!("change {} ({})", header.id, header.tool)
    } else {
        format!(
            "change {} ({} by {})",
            header.id,
            header.tool,
            Name(header.agent.as_bytes())
        )
    }
}
