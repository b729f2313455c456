//! What has happened since a change, as far as its undo must know.

use std::sync::Arc;

use super::move_trail::MoveTrail;
use super::selection::{divide, has_substance};
use crate::change::journal::{ChangeRecord, ErasedChange, Journal, PastChange, Step};
use crate::change::snapshot::{Detail, RawBytes, Snapshot};
use crate::name::Name;
use crate::phrase::some_names;
use crate::workspace::Place;

/// The changes that came after some change, newest first. Those that cannot be read are left out.
pub struct LaterChanges(Vec<(PastChange, Arc<ChangeRecord>)>);

/// The later work that a forced undo erases.
pub struct Erasure {
    /// `change 7 (edit by reviewer) in app.py`
    pub description: String,
    /// The changes that no longer stand afterwards, in whole or in part.
    pub changes: Vec<ErasedChange>,
}

impl LaterChanges {
    pub fn after(journal: &Journal, id: &str) -> Self {
        let mut changes = Vec::new();
        for past in journal.history().flatten() {
            if past.header.id == id {
                break;
            }
            if let Ok(record) = journal.record(&past.header.id) {
                changes.push((past, record));
            }
        }
        Self(changes)
    }

    fn steps(&self) -> impl Iterator<Item = &Step> {
        self.0
            .iter()
            .flat_map(|(_, record)| record.steps.iter().rev())
    }

    pub fn moves(&self) -> MoveTrail {
        let mut trail = MoveTrail::default();
        for step in self.steps() {
            if let Step::Move(step) = step {
                trail.add_earlier(step);
            }
        }
        trail
    }

    /// Whether one of them may have made `folder` anew, as the undo of an `rm` does.
    pub fn may_have_made(&self, folder: &Place) -> bool {
        let mut paths = self.steps().flat_map(Step::paths);
        paths.any(|path| folder.path().starts_with(path))
    }

    /// What is lost if `places` are overwritten; `None` if there are none.
    pub fn erased_at(&self, places: &[&Place]) -> Option<Erasure> {
        if places.is_empty() {
            return None;
        }
        let paths: Vec<RawBytes> = places.iter().map(|place| place.path().into()).collect();
        let mut changes = Vec::new();
        let mut labels = Vec::new();
        // The places whose present content no change in the journal accounts for.
        let mut unexplained = places.to_vec();
        for (past, record) in self.0.iter().rev() {
            if !past.stands() || past.header.undoes.is_some() {
                continue;
            }
            let (_, standing) = divide(record.steps.clone(), &past.undone_paths);
            let (erased, others) = divide(standing, &paths);
            if !has_substance(&erased) {
                continue;
            }
            labels.push(label(past));
            unexplained.retain(|place| !erased.iter().any(|step| accounts_for(step, place)));
            // To erase what a move has brought does not bring back what it took away.
            if !erased.iter().any(|step| matches!(step, Step::Move(_))) {
                let mut only = Vec::new();
                if has_substance(&others) {
                    only.clone_from(&paths);
                }
                let id = past.header.id.clone();
                changes.push(ErasedChange { id, only });
            }
        }
        let work = some_names(labels.iter(), labels.len());
        let names = some_names(places.iter(), places.len());
        let description = if labels.is_empty() {
            format!("what was written to {names} outside at")
        } else if unexplained.is_empty() {
            format!("{work} in {names}")
        } else {
            format!("{work} and what was written outside at, in {names}")
        };
        Some(Erasure {
            description,
            changes,
        })
    }
}

/// Whether what is at `place` may well be what `step` left there.
fn accounts_for(step: &Step, place: &Place) -> bool {
    match step {
        Step::Swap(swap) if swap.path.as_path() == place.path() => {
            Snapshot::take(place, Detail::Content).is_ok_and(|live| live.same_content(&swap.after))
        }
        _ => step
            .paths()
            .iter()
            .any(|path| path.starts_with(place.path())),
    }
}

/// `change 7 (edit by reviewer)`
fn label(past: &PastChange) -> String {
    let id = &past.header.id;
    let tool = &past.header.tool;
    match past.header.agent.as_bytes() {
        b"" => format!("change {id} ({tool})"),
        agent => format!("change {id} ({tool} by {})", Name(agent)),
    }
}
