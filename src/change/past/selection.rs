//! Taking only some paths of a change.

use std::path::Path;

use crate::change::journal::{FolderStep, Step, SwapStep};
use crate::change::snapshot::{RawBytes, Snapshot};

/// Whether `path` is one of `tops`, or lies below one.
pub fn is_under(path: &Path, tops: &[RawBytes]) -> bool {
    tops.iter().any(|top| path.starts_with(top.as_path()))
}

/// Divides `steps` into those that concern the `paths` and the others.
///
/// A step that made or removed a whole folder is taken apart where a path lies inside it.
pub fn divide(steps: Vec<Step>, paths: &[RawBytes]) -> (Vec<Step>, Vec<Step>) {
    let mut chosen = Vec::new();
    let mut others = Vec::new();
    let mut pending = steps;
    while let Some(step) = pending.pop() {
        let holds_a_path = paths
            .iter()
            .any(|path| path.as_path().starts_with(step.path()));
        match step {
            _ if step.paths().iter().any(|path| is_under(path, paths)) => chosen.push(step),
            Step::Swap(swap) if holds_a_path && is_folder_made_or_removed(&swap) => {
                pending.extend(take_apart(&swap));
            }
            // The folders above a path belong to both parts: each is there while either needs it.
            Step::MakeFolder(ref folder) | Step::RemoveFolder(ref folder)
                if holds_a_path && !folder.asked =>
            {
                chosen.push(step.clone());
                others.push(step);
            }
            _ => others.push(step),
        }
    }
    (chosen, others)
}

/// Whether any of the steps does more than tend the folders round the others.
pub fn has_substance(steps: &[Step]) -> bool {
    steps.iter().any(|step| match step {
        Step::MakeFolder(folder) | Step::RemoveFolder(folder) => folder.asked,
        _ => true,
    })
}

fn is_folder_made_or_removed(swap: &SwapStep) -> bool {
    (swap.before.is_folder() && swap.after.is_absent())
        || (swap.before.is_absent() && swap.after.is_folder())
}

/// A step for the folder itself, and one for each entry in it.
fn take_apart(swap: &SwapStep) -> Vec<Step> {
    let is_removal = swap.after.is_absent();
    let folder = if is_removal {
        &swap.before
    } else {
        &swap.after
    };
    let Some(top) = folder.top() else {
        return Vec::new();
    };
    let folder_step = FolderStep {
        path: swap.path.clone(),
        mode: top.mode,
        exact: top.owner.is_some(),
        asked: false,
    };
    let mut steps = vec![if is_removal {
        Step::RemoveFolder(folder_step)
    } else {
        Step::MakeFolder(folder_step)
    }];
    for (name, child) in folder.children() {
        let mut part = SwapStep {
            path: swap.path.as_path().join(name).as_path().into(),
            before: Snapshot::default(),
            after: Snapshot::default(),
            method: swap.method,
            missing_folders: 0,
        };
        if is_removal {
            part.before = child;
        } else {
            part.after = child;
        }
        steps.push(Step::Swap(part));
    }
    steps
}
