//! Planning the steps of a record anew: reversed for an undo, and as they are for an approved change.

use std::io::{Read, Seek, SeekFrom};
use std::sync::Arc;

use super::links::find_links;
use super::merge::{LARGEST_MERGED, merge};
use crate::change::journal::{
    ByteSource, ChangeRecord, FolderStep, Journal, MoveStep, Step, SwapMethod, SwapStep, TailStep,
    place_of,
};
use crate::change::plan::{Overwrite, Plan};
use crate::change::snapshot::{Detail, FileDigest, Snapshot, SnapshotNode};
use crate::error::{About, Code, Result};
use crate::phrase::{counted, some_names};
use crate::workspace::Place;

/// Plans the change in `record`, which a person has approved or is about to be asked about.
pub fn resume(plan: &mut Plan, record: &Arc<ChangeRecord>) -> Result<()> {
    let asked = &record.header;
    let replay = Replay {
        plan,
        record,
        journal: None,
        overwrite: Overwrite::default(),
    };
    let conflicts = replay.run(record.steps.clone())?;
    if !conflicts.is_empty() {
        let names = some_names(
            conflicts.iter().map(|conflict| &conflict.place),
            conflicts.len(),
        );
        return Err(Code::Stale
            .error(format!("changed since approval was asked for: {names}"))
            .hint(format!("`at reject {}` drops the request", asked.id)));
    }
    plan.header.tool.clone_from(&asked.tool);
    plan.header.agent.clone_from(&asked.agent);
    plan.header.undoes.clone_from(&asked.undoes);
    plan.header.only.clone_from(&asked.only);
    plan.header.erased.clone_from(&asked.erased);
    plan.is_approved = true;
    plan.is_verified = true;
    Ok(())
}

/// A place that is not as a step expects it.
pub(super) struct ReplayConflict {
    pub place: Place,
    pub kind: ConflictKind,
}

/// What it would mean to go ahead in spite of a conflict.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ConflictKind {
    /// What is there now would be erased.
    Erases,
    /// Text that was appended is no longer the end of the file. It would be cut out.
    Grown,
    /// The file has lost its other hard links, which would keep the change.
    Unlinked,
    /// Nothing would be lost: the step would be left out, or would fill a vacant place.
    Harmless,
}

/// Adds the steps of a record to a plan, comparing each with what is there now.
pub(super) struct Replay<'a, 'p> {
    pub plan: &'a mut Plan<'p>,
    pub record: &'a Arc<ChangeRecord>,
    /// For an undo, which merges with later changes. What was approved must find all as it was.
    pub journal: Option<&'a Journal<'a>>,
    /// Whether to go ahead in spite of conflicts.
    pub overwrite: Overwrite,
}

impl Replay<'_, '_> {
    /// Returns the conflicts. Unless overwriting is allowed, a plan with any must be dropped.
    pub fn run(mut self, mut steps: Vec<Step>) -> Result<Vec<ReplayConflict>> {
        let workspace = self.plan.workspace();
        steps.sort_by_key(Step::order);
        let secrets = &self.record.header.secrets;
        self.plan.header.secrets.extend_from_slice(secrets);
        let found = find_links(workspace, &steps);
        self.plan.links = found.links;
        if found.copies > 0 {
            let files = counted(found.copies, "file");
            self.plan.note(format!(
                "{files} had hard links that are not in the workspace, and will be separate now"
            ));
        }

        let mut conflicts = Vec::new();
        for step in steps {
            let mut place = place_of(workspace, step.path())?;
            let conflict = match step {
                Step::Swap(swap) => self.swap(&place, swap)?,
                Step::Move(step) => {
                    let to = place_of(workspace, step.to.as_path())?;
                    let conflict = self.rename(&place, &to, &step)?;
                    if conflict == Some(ConflictKind::Erases) {
                        place = to;
                    }
                    conflict
                }
                Step::MakeFolder(folder) => {
                    if self.plan.is_vacant(&place)? {
                        self.plan.add_new_folder(&place, folder);
                    }
                    None
                }
                Step::RemoveFolder(folder) => self.remove_folder(&place, folder)?,
                Step::Append(tail) => self.append(&place, &tail)?,
                Step::Truncate(tail) => self.truncate(&place, &tail)?,
            };
            if let Some(kind) = conflict {
                conflicts.push(ReplayConflict { place, kind });
            }
        }
        conflicts.sort_by(|a, b| a.place.path().cmp(b.place.path()));
        Ok(conflicts)
    }

    fn kept(&self) -> ByteSource {
        ByteSource::Record(self.record.clone())
    }

    /// Plans a swap. This and the methods below return the conflict, if the place is not as expected.
    fn swap(&mut self, place: &Place, swap: SwapStep) -> Result<Option<ConflictKind>> {
        let expected = swap.before;
        let mut wanted = swap.after;
        if wanted
            .top()
            .is_some_and(|top| top.node == SnapshotNode::Special)
        {
            self.plan.note(format!(
                "{place} was a FIFO, socket or device, which is not made again"
            ));
            wanted = Snapshot::default();
        }
        let is_only_listed = swap.method == SwapMethod::Permanent;
        let live = if self.plan.is_vacant(place)? {
            Snapshot::default()
        } else if is_only_listed {
            Snapshot::take(place, Detail::Listing)?
        } else {
            Snapshot::take(place, Detail::Content)?
        };
        let is_as_expected = if is_only_listed {
            live.same_listing(&expected)
        } else {
            live.same_content(&expected)
        };

        let mut source = self.kept();
        let mut new_content = wanted.digest();
        let mut conflict = None;
        if !is_as_expected {
            if live.same_content(&wanted) {
                return Ok(None);
            } else if let Some(merged) = self.merged(place, &expected, &live, &wanted) {
                new_content = Some(FileDigest::of(&merged));
                source = ByteSource::Memory(merged.into());
            } else if live.is_absent() {
                conflict = Some(ConflictKind::Harmless);
            } else {
                conflict = Some(ConflictKind::Erases);
            }
        }
        if swap.method == SwapMethod::InPlace && has_lost_links(&live, &wanted) {
            conflict = conflict.or(Some(ConflictKind::Unlinked));
        }
        if conflict.is_some() && !self.overwrite.allowed {
            return Ok(conflict);
        }

        if let (Some(live), Some(expected), Some(file), Some(content)) =
            (live.file(), expected.file(), wanted.file(), new_content)
        {
            if expected.mode & 0o222 != 0 {
                self.plan.require_unprotected(place)?;
            }
            // The file stays itself, with any mode or attribute that it has been given since.
            let mut rewritten = live.rewritten(content);
            if file.mode != expected.mode {
                rewritten.mode = file.mode;
            }
            wanted = rewritten.into();
        }
        if !live.is_absent() && (is_only_listed || self.overwrite.permanent) {
            self.plan.remove(place, true)?;
        }
        self.plan.restore(place, live, wanted, source)?;
        Ok(conflict)
    }

    /// The `live` file with the change from `expected` to `wanted` made in it, if the two agree.
    fn merged(
        &self,
        place: &Place,
        expected: &Snapshot,
        live: &Snapshot,
        wanted: &Snapshot,
    ) -> Option<Vec<u8>> {
        let journal = self.journal?;
        let digests = [expected.digest()?, live.digest()?, wanted.digest()?];
        let [expected, live, wanted] = digests;
        let live_source = ByteSource::Workspace(place.clone());
        if digests.iter().any(|digest| digest.size > LARGEST_MERGED) {
            return None;
        }
        let live = live_source.read(live, place).ok()?;
        if expected == wanted {
            // Only the mode changes.
            return Some(live);
        }
        let base = journal
            .find_content(expected, self.record)?
            .read(expected, place)
            .ok()?;
        let wanted = self.kept().read(wanted, place).ok()?;
        merge(place.path(), &base, &live, &wanted)
    }

    fn rename(
        &mut self,
        from: &Place,
        to: &Place,
        step: &MoveStep,
    ) -> Result<Option<ConflictKind>> {
        if from.stat()?.is_none() {
            let has_moved_already = to.stat()?.is_some();
            if has_moved_already {
                return Ok(None);
            }
            return Ok(Some(ConflictKind::Harmless));
        }
        // An undo moves a file back with whatever has been written to it since.
        let must_be_unchanged = self.journal.is_none() && step.digest.is_some();
        if must_be_unchanged && Snapshot::take(from, Detail::Content)?.digest() != step.digest {
            return Ok(Some(ConflictKind::Harmless));
        }
        let is_taken = !step.respells && !self.plan.is_vacant(to)?;
        if !is_taken || self.overwrite.allowed {
            self.plan.rename(from, to, self.overwrite)?;
        }
        if is_taken {
            return Ok(Some(ConflictKind::Erases));
        }
        Ok(None)
    }

    fn remove_folder(&mut self, place: &Place, folder: FolderStep) -> Result<Option<ConflictKind>> {
        if place.open_dir().is_err() {
            return Ok(None);
        }
        let must_go = folder.asked;
        self.plan.add_old_folder(place, folder);
        if !must_go || self.plan.is_vacant(place)? {
            return Ok(None);
        }
        self.plan
            .note(format!("{place} stays, because it is no longer empty"));
        Ok(Some(ConflictKind::Harmless))
    }

    fn append(&mut self, place: &Place, tail: &TailStep) -> Result<Option<ConflictKind>> {
        let size = place.stat()?.map(|meta| meta.size);
        let is_as_expected = size == Some(tail.offset) && has_anchor(place, tail, tail.offset)?;
        if is_as_expected || self.overwrite.allowed {
            self.plan.append_again(place, tail.text, self.kept())?;
        }
        if is_as_expected {
            return Ok(None);
        }
        Ok(Some(ConflictKind::Harmless))
    }

    fn truncate(&mut self, place: &Place, tail: &TailStep) -> Result<Option<ConflictKind>> {
        let Ok((_, meta)) = place.open_file() else {
            return Ok(Some(ConflictKind::Harmless));
        };
        if meta.size == tail.offset && has_anchor(place, tail, tail.offset)? {
            return Ok(None);
        }
        // An edit further up may have shifted the text.
        let last_offset = meta.size.saturating_sub(tail.text.size);
        let is_at_end = has_text(place, tail, last_offset)?;
        if is_at_end && last_offset <= tail.offset {
            self.plan.truncate(place, tail, self.kept())?;
            return Ok(None);
        }
        let offset = if has_text(place, tail, tail.offset)? {
            tail.offset
        } else if is_at_end {
            last_offset
        } else {
            self.plan.note(format!(
                "{place} no longer has the appended text where it was put"
            ));
            return Ok(Some(ConflictKind::Harmless));
        };
        if self.overwrite.allowed {
            self.plan.cut_out(place, offset, tail.text.size)?;
        }
        Ok(Some(ConflictKind::Grown))
    }
}

/// Whether a file that was written in place for the sake of its hard links has been replaced by a copy.
fn has_lost_links(live: &Snapshot, wanted: &Snapshot) -> bool {
    match (live.file(), wanted.file()) {
        (Some(live), Some(then)) => then.linked && !live.linked && live.inode != then.inode,
        _ => false,
    }
}

/// Whether the file has the text of `tail` at `offset`, after its anchor.
fn has_text(place: &Place, tail: &TailStep, offset: u64) -> Result<bool> {
    Ok(has_anchor(place, tail, offset)? && has_bytes(place, offset, tail.text)?)
}

/// Whether the anchor of `tail` ends at `offset`.
fn has_anchor(place: &Place, tail: &TailStep, offset: u64) -> Result<bool> {
    match offset.checked_sub(tail.anchor.size) {
        Some(start) => has_bytes(place, start, tail.anchor),
        None => Ok(false),
    }
}

fn has_bytes(place: &Place, offset: u64, digest: FileDigest) -> Result<bool> {
    let (mut file, _) = place.open_file()?;
    file.seek(SeekFrom::Start(offset)).about(place)?;
    let found = FileDigest::of_reader(file.take(digest.size), digest.size).about(place)?;
    Ok(found == digest)
}
