//! Taking a change back, whole or at some paths.

use super::chosen_path::ChosenPath;
use super::later::{Erasure, LaterChanges};
use super::move_trail::MoveTrail;
use super::replay::{ConflictKind, Replay, ReplayConflict};
use super::selection::{divide, has_substance};
use crate::change::journal::{Journal, MoveStep, PastChange, Phase, Step, place_of, time_of_birth};
use crate::change::plan::{Overwrite, Plan};
use crate::change::snapshot::{Detail, RawBytes, Snapshot};
use crate::error::{Code, Error, Result};
use crate::name::Name;
use crate::phrase;
use crate::phrase::{Phrase, arg, flag, some_names};
use crate::workspace::{Kind, Place, Workspace};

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

    let later = LaterChanges::after(&journal, id);
    let mut steps: Vec<Step> = steps.into_iter().map(Step::reversed).collect();
    follow_moves(plan, &mut steps, &later.moves())?;
    if !request.overwrite.allowed {
        require_same_folders(plan.workspace(), &steps, &past, &later)?;
    }
    let replay = Replay {
        plan,
        record: &record,
        journal: Some(&journal),
        overwrite: request.overwrite,
    };
    let conflicts = replay.run(steps)?;
    let overwritten: Vec<&Place> = conflicts
        .iter()
        .filter(|conflict| conflict.kind == ConflictKind::Erases)
        .map(|conflict| &conflict.place)
        .collect();
    let erasure = later.erased_at(&overwritten);
    if !conflicts.is_empty() && !request.overwrite.allowed {
        return Err(stale(&past, &conflicts, erasure));
    }
    if let Some(erasure) = erasure {
        plan.note(format!("this erases {}", erasure.description));
        plan.header.erased = erasure.changes;
    }
    plan.header.undoes = Some(id.clone());
    plan.is_verified = conflicts.is_empty();
    Ok(())
}

/// Points each step at the place to which later changes have moved its file.
fn follow_moves(plan: &mut Plan, steps: &mut [Step], moves: &MoveTrail) -> Result<()> {
    let workspace = plan.workspace();
    for step in steps {
        if step.changes_existing()
            && let Some(path) = moves.follow(step.path())
            && path != step.path()
            && let Some(then) = workspace.place_at(step.path())
            && let Some(now) = workspace.place_at(&path)
            && now.stat()?.is_some()
        {
            plan.share_secrecy(&then, &now);
            step.set_path(&path);
        }
    }
    Ok(())
}

/// Fails if a step would move a folder that has been made anew since the change, or move an altered
/// file out of one. A move compares no content, so nothing else would show that this is other work.
fn require_same_folders(
    workspace: &Workspace,
    steps: &[Step],
    past: &PastChange,
    later: &LaterChanges,
) -> Result<()> {
    for step in steps {
        let Step::Move(step) = step else {
            continue;
        };
        let place = place_of(workspace, step.path.as_path())?;
        let folder = match place.stat()? {
            Some(meta) if meta.kind == Kind::Dir => place.clone(),
            Some(_) => place.parent().unwrap_or_else(|| place.clone()),
            None => continue,
        };
        let is_made_since =
            time_of_birth(&folder.open_dir()?).is_some_and(|born| born > past.ended);
        if is_made_since && !later.may_have_made(&folder) && !is_unaltered(&place, step)? {
            let id = &past.header.id;
            return Err(Code::Stale
                .error(format!(
                    "the folder {folder} has been made anew since change {id}"
                ))
                .hint(phrase![
                    flag("force"),
                    format!(" moves {place} back all the same")
                ]));
        }
    }
    Ok(())
}

/// Whether `place` holds the very files that `step` moved, or a file with the same content.
fn is_unaltered(place: &Place, step: &MoveStep) -> Result<bool> {
    if step.digest.is_some() {
        return Ok(Snapshot::take(place, Detail::Content)?.digest() == step.digest);
    }
    Ok(Snapshot::take(place, Detail::Listing)?.identity() == step.identity)
}

/// The change with this id.
pub(super) fn find_change(journal: &Journal, id: &str) -> Result<PastChange> {
    let mut readable = journal.history().flatten();
    readable
        .find(|past| past.header.id == id)
        .ok_or_else(|| no_such_change(id))
}

pub(super) fn no_such_change(id: &str) -> Error {
    let error = Code::NotFound
        .error(format!("there is no change {}", Name(id.as_bytes())))
        .hint("`at history` lists them");
    if id.parse::<u64>().is_ok() {
        return error;
    }
    error.hint("a change goes by its number; `at undo --path PATH` and `at diff PATH` go by file")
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
    if paths.is_empty() {
        return Err(nothing_to_undo());
    }
    Err(Code::NotFound
        .error("no change of yours is left to undo at that path")
        .hint("`at diff --stat` lists the files that you have changed"))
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

/// The error for `conflicts`, which says what `--force` would do about them.
fn stale(past: &PastChange, conflicts: &[ReplayConflict], erasure: Option<Erasure>) -> Error {
    let names = some_names(
        conflicts.iter().map(|conflict| &conflict.place),
        conflicts.len(),
    );
    let has = |kind| conflicts.iter().any(|conflict| conflict.kind == kind);
    let effect: Phrase = if let Some(erasure) = erasure {
        let erased = erasure.description;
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
