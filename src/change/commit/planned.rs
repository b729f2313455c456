//! What a commit is given.

use super::stage::HardLinks;
use crate::change::journal::{ByteSource, ChangeHeader, Recorder, Step, SwapMethod};
use crate::workspace::{Meta, Place};

/// New content up to this size is kept beside the old. A later undo needs both in order to merge.
const LARGEST_NEW_CONTENT_KEPT: u64 = 8 << 20;

/// A change that has passed its checks.
#[derive(Debug)]
pub struct PlannedChange {
    pub header: ChangeHeader,
    /// In the order of [`Step::order`].
    pub steps: Vec<PlannedStep>,
    /// The files to which removed hard links are to be linked again.
    pub links: HardLinks,
}

/// A step with what it takes to carry it out.
#[derive(Debug)]
pub struct PlannedStep {
    pub step: Step,
    /// Of the step's path.
    pub place: Place,
    /// Of the new files' bytes, or of the text of an append or a truncation.
    pub source: ByteSource,
    /// What must still be at the place when the step is applied, if anything must.
    pub seen: Option<Meta>,
}

impl PlannedChange {
    /// The record for the journal, which keeps what it takes to go back.
    pub(super) fn record_for_undo(&self) -> Recorder<'_> {
        let mut recorder = Recorder::default();
        for planned in &self.steps {
            recorder.add_step(&planned.step);
            match &planned.step {
                Step::Swap(swap) => {
                    if swap.method != SwapMethod::Permanent {
                        let old = ByteSource::Workspace(planned.place.clone());
                        recorder.keep_files(&swap.before, &old);
                    }
                    if let Some(new) = swap.after.digest()
                        && (new.size <= LARGEST_NEW_CONTENT_KEPT || planned.step.is_in_place())
                    {
                        recorder.keep(new, planned.source.clone());
                    }
                }
                Step::Append(tail) | Step::Truncate(tail) => {
                    recorder.keep(tail.text, planned.source.clone());
                }
                Step::Move(_) | Step::MakeFolder(_) | Step::RemoveFolder(_) => {}
            }
        }
        recorder
    }

    /// The record of a change that waits for approval, which keeps what it takes to go ahead.
    pub fn record_for_later(&self) -> Recorder<'_> {
        let mut recorder = Recorder::default();
        for planned in &self.steps {
            recorder.add_step(&planned.step);
            match &planned.step {
                Step::Swap(swap) => recorder.keep_files(&swap.after, &planned.source),
                Step::Append(tail) | Step::Truncate(tail) => {
                    recorder.keep(tail.text, planned.source.clone());
                }
                Step::Move(_) | Step::MakeFolder(_) | Step::RemoveFolder(_) => {}
            }
        }
        recorder
    }
}
