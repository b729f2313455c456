//! Plans made from a record: backwards for an undo, forwards for a change that waited for approval.

use std::sync::Arc;

use super::{Original, Overwrite, Plan, Slot};
use crate::change::commit::{
    Detail, Digest, Entry, Method, Node, Record, Snapshot, Source, Step, Swap, place_of,
};
use crate::change::report::some_names;
use crate::error::{Code, Result};
use crate::phrase;
use crate::phrase::flag;
use crate::workspace::Place;

impl Plan<'_> {
    /// Plans taking back the change in `record`. What has changed since is replaced only if `overwrite` allows it.
    pub fn undo(&mut self, record: Record, overwrite: Overwrite) -> Result<()> {
        let id = record.header.id.clone();
        if record.header.permanent {
            let error =
                Code::Unsupported.error(format!("change {id} was permanent, and cannot be undone"));
            return Err(
                error.hint("`at history` lists the earlier ones, and `at undo ID` takes any")
            );
        }
        let steps = record.steps.iter().map(reversed).collect();
        let stale = self.replay(steps, &Arc::new(record), overwrite)?;
        if !stale.is_empty() {
            let message = format!(
                "changed since change {id}: {}",
                some_names(stale.iter(), stale.len())
            );
            let hint = phrase![
                flag("force"),
                " undoes it all the same; that undo can be undone by its id"
            ];
            return Err(Code::Stale.error(message).hint(hint));
        }
        self.header.undoes = Some(id);
        Ok(())
    }

    /// Plans the change in `record`, which a person has approved or is about to be asked about.
    pub fn resume(&mut self, record: &Arc<Record>) -> Result<()> {
        let stale = self.replay(record.steps.clone(), record, Overwrite::default())?;
        if !stale.is_empty() {
            let message = format!(
                "changed since approval was asked for: {}",
                some_names(stale.iter(), stale.len())
            );
            return Err(Code::Stale.error(message).hint(format!(
                "`at reject {}` drops the request",
                record.header.id
            )));
        }
        let asked = &record.header;
        (self.header.tool, self.header.agent) = (asked.tool.clone(), asked.agent.clone());
        self.header.undoes.clone_from(&asked.undoes);
        self.approved = true;
        Ok(())
    }

    /// Returns the places that are not as the steps expect them.
    fn replay(
        &mut self,
        mut steps: Vec<Step>,
        record: &Arc<Record>,
        overwrite: Overwrite,
    ) -> Result<Vec<Place>> {
        steps.sort_by_key(Step::order);
        self.header.secrets.clone_from(&record.header.secrets);
        let mut stale = Vec::new();
        for step in steps {
            let place = place_of(self.workspace, step.path())?;
            let as_expected = match step {
                Step::Swap(swap) => {
                    self.replay_swap(&place, swap, Source::Record(record.clone()), overwrite)?
                }
                Step::Move { to, digest, .. } => {
                    stale.extend(self.replay_move(
                        &place,
                        &place_of(self.workspace, &to)?,
                        digest,
                        overwrite,
                    )?);
                    continue;
                }
                Step::MakeFolder { .. } if !self.is_vacant(&place)? => true,
                Step::RemoveFolder { .. } if place.open_dir().is_err() => true,
                Step::MakeFolder { .. } | Step::RemoveFolder { .. } => {
                    let must_go = matches!(step, Step::RemoveFolder { asked: true, .. });
                    self.add(&place, step, None);
                    if must_go && overwrite.allowed && !self.is_vacant(&place)? {
                        self.note(format!("{place} stays, because it is no longer empty"));
                    }
                    !must_go || overwrite.allowed || self.is_vacant(&place)?
                }
            };
            stale.extend((!as_expected).then_some(place));
        }
        Ok(stale)
    }

    fn replay_swap(
        &mut self,
        place: &Place,
        swap: Swap,
        source: Source,
        overwrite: Overwrite,
    ) -> Result<bool> {
        let Swap {
            before: expected,
            after: mut wanted,
            method,
            ..
        } = swap;
        if wanted
            .0
            .first()
            .is_some_and(|top| top.node == Node::Special)
        {
            self.note(format!(
                "{place} was a FIFO, socket or device, which is not made again"
            ));
            wanted = Snapshot::default();
        }
        let permanent = method == Method::Permanent || overwrite.permanent;
        let live = match self.is_vacant(place)? {
            true => Snapshot::default(),
            false => Snapshot::take(
                place,
                if method == Method::Permanent {
                    Detail::Listing
                } else {
                    Detail::Content
                },
            )?,
        };
        let as_expected = if method == Method::Permanent {
            live.same_listing(&expected)
        } else {
            live.same_content(&expected)
        };
        if !as_expected && live.same_content(&wanted) {
            return Ok(true);
        } else if !as_expected && !overwrite.allowed {
            return Ok(false);
        }
        if let (Some(live), Some(expected), [file]) =
            (live.file(), expected.file(), &mut wanted.0[..])
            && file.digest().is_some()
        {
            // The file stays itself, with any mode or attribute that it has been given since.
            let mode = if expected.mode == file.mode {
                live.mode
            } else {
                file.mode
            };
            *file = Entry {
                node: file.node.clone(),
                mode,
                mtime_ns: None,
                ..live.clone()
            };
            if expected.mode & 0o222 != 0 {
                self.require_unprotected(place)?;
            }
        }
        if !live.is_absent() {
            match permanent {
                true => self.remove(place, true)?,
                false => self.adopt(Original(Slot::new(place, place.stat()?, live)))?,
            }
        }
        self.put(place, wanted, source, None)?;
        self.slot(place)?.forced = !as_expected;
        Ok(true)
    }

    /// Returns the end of the move that is not as expected, if one stops it.
    fn replay_move(
        &mut self,
        from: &Place,
        to: &Place,
        digest: Option<Digest>,
        overwrite: Overwrite,
    ) -> Result<Option<Place>> {
        if from.stat()?.is_none() {
            return Ok((!overwrite.allowed && to.stat()?.is_none()).then(|| from.clone()));
        }
        if !overwrite.allowed {
            if digest.is_some() && Snapshot::take(from, Detail::Content)?.digest() != digest {
                return Ok(Some(from.clone()));
            } else if !self.is_vacant(to)? {
                return Ok(Some(to.clone()));
            }
        }
        self.rename(from, to, overwrite).map(|()| None)
    }
}

fn reversed(step: &Step) -> Step {
    match step.clone() {
        Step::Swap(swap) => Step::Swap(Swap {
            before: swap.after,
            after: swap.before,
            ..swap
        }),
        Step::Move {
            path,
            to,
            inode,
            digest,
        } => Step::Move {
            path: to,
            to: path,
            inode,
            digest,
        },
        Step::MakeFolder {
            path,
            mode,
            exact,
            asked,
        } => Step::RemoveFolder {
            path,
            mode,
            exact,
            asked,
        },
        Step::RemoveFolder {
            path,
            mode,
            exact,
            asked,
        } => Step::MakeFolder {
            path,
            mode,
            exact,
            asked,
        },
    }
}
