//! A step at its place in the workspace, with the temporary names that it may use.

use super::sync::SyncList;
use crate::change::journal::{ChangeHeader, MoveStep, Step, SwapMethod, SwapStep, place_of};
use crate::error::Result;
use crate::workspace::{Place, Workspace};

/// Where a step works. Its temporary names hold the change's nonce, so whatever has one is the commit's own.
pub struct Site<'a> {
    workspace: &'a Workspace,
    pub step: &'a Step,
    pub place: Place,
    /// The start of the temporary names.
    stem: String,
}

impl<'a> Site<'a> {
    /// The site of the step with this `index` in the change with this `header`.
    pub fn new(
        workspace: &'a Workspace,
        step: &'a Step,
        place: Place,
        header: &ChangeHeader,
        index: usize,
    ) -> Self {
        Self {
            workspace,
            step,
            place,
            stem: format!(".at-{}-{index}", header.nonce),
        }
    }

    /// Where the new snapshot is made.
    pub fn staged(&self) -> Place {
        self.temporary("new")
    }

    /// Where the old snapshot waits until the change is done.
    pub fn aside(&self) -> Place {
        self.temporary("old")
    }

    /// Where something lies that takes more than one rename to move.
    pub fn in_transit(&self) -> Place {
        self.temporary("part")
    }

    /// Where rolling back makes an old file again, or takes a new folder apart.
    pub fn scratch(&self) -> Place {
        self.temporary("back")
    }

    fn temporary(&self, role: &str) -> Place {
        let name = format!("{}.{role}", self.stem);
        self.temporary_folder().join(name)
    }

    /// The nearest folder above the place that exists throughout the commit.
    pub fn temporary_folder(&self) -> Place {
        let missing_folders = match self.step {
            Step::Swap(swap) => swap.missing_folders,
            _ => 0,
        };
        let mut folders = std::iter::successors(self.place.parent(), Place::parent);
        folders
            .nth(missing_folders)
            .unwrap_or_else(|| self.place.clone())
    }

    /// Where a move leads.
    pub fn destination(&self, step: &MoveStep) -> Result<Place> {
        place_of(self.workspace, step.to.as_path())
    }

    /// Adds what applying the step, or rolling it back, writes to.
    pub fn add_touched(&self, unsynced: &mut SyncList) {
        if self.step.is_in_place() {
            unsynced.add(self.place.clone());
            return;
        }
        unsynced.add_parent(&self.place);
        match self.step {
            Step::Swap(swap) if swap.missing_folders > 0 => unsynced.add(self.temporary_folder()),
            Step::Move(step) => {
                if let Ok(to) = self.destination(step) {
                    unsynced.add_parent(&to);
                }
            }
            _ => {}
        }
    }
}

/// Whether what is there is renamed aside first. A file or link that is replaced by another is not:
/// one rename does that, and the path is never vacant.
pub fn goes_aside(swap: &SwapStep) -> bool {
    !swap.before.is_absent()
        && (swap.after.is_absent()
            || swap.before.is_folder()
            || swap.after.is_folder()
            || swap.method == SwapMethod::Permanent)
}
