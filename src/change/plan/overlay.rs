//! Reading and writing files through a plan.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::OsString;

use super::access::require_writable;
use super::slot::{
    ContentOrigin, Original, PlannedFolder, PlannedMove, PlannedTail, Slot, key, require_size,
};
use super::tags::{ExpectedTag, TagChecks};
use crate::change::commit::HardLinks;
use crate::change::diff_budget::DiffBudget;
use crate::change::journal::{ByteSource, ChangeHeader};
use crate::change::matching::explain;
use crate::change::snapshot::{
    Detail, FileDigest, RawBytes, Snapshot, SnapshotEntry, SnapshotNode,
};
use crate::change::text::Document;
use crate::error::{About, Code, Result};
use crate::phrase::Phrase;
use crate::workspace::{Kind, Place, Spellings, Workspace};

/// A change that is being put together. Nothing is written until its transaction commits.
///
/// The maps are keyed by real path.
#[derive(Debug)]
pub struct Plan<'a> {
    pub(super) workspace: &'a Workspace,
    pub(in crate::change) header: ChangeHeader,
    pub(super) tags: TagChecks,
    /// Each path whose content was read or is to be replaced.
    pub(super) slots: BTreeMap<OsString, Slot>,
    /// By where they start.
    pub(super) moves: BTreeMap<OsString, PlannedMove>,
    /// Where the moves lead.
    pub(super) arrivals: BTreeSet<OsString>,
    pub(super) new_folders: BTreeMap<OsString, PlannedFolder>,
    /// Each goes only if the rest of the plan leaves it empty.
    pub(super) old_folders: BTreeMap<OsString, PlannedFolder>,
    /// Appends and truncations, which leave the rest of a file unread. No such path has a slot too.
    pub(super) tails: BTreeMap<OsString, PlannedTail>,
    /// What is removed or moved, by its [folded](Place::folded_path) path.
    pub(super) departures: HashMap<String, Place>,
    /// The files to which hard links that come back from the journal are linked.
    pub(in crate::change) links: HardLinks,
    pub(super) spellings: Spellings,
    notes: Vec<Phrase>,
    diffs: DiffBudget,
    /// The caller has lifted the guards on its text.
    forced: bool,
    /// A person has said yes to this very change.
    pub(in crate::change) is_approved: bool,
    /// The files have been compared with a record, which says more than their tags would.
    pub(in crate::change) is_verified: bool,
}

impl<'a> Plan<'a> {
    pub(in crate::change) fn new(
        workspace: &'a Workspace,
        header: ChangeHeader,
        tags: &[ExpectedTag],
        diffs: DiffBudget,
    ) -> Result<Self> {
        Ok(Self {
            workspace,
            header,
            tags: TagChecks::new(workspace, tags)?,
            slots: BTreeMap::new(),
            moves: BTreeMap::new(),
            arrivals: BTreeSet::new(),
            new_folders: BTreeMap::new(),
            old_folders: BTreeMap::new(),
            tails: BTreeMap::new(),
            departures: HashMap::new(),
            links: HardLinks::new(),
            spellings: Spellings::default(),
            notes: Vec::new(),
            diffs,
            forced: false,
            is_approved: false,
            is_verified: false,
        })
    }

    pub fn workspace(&self) -> &'a Workspace {
        self.workspace
    }

    /// Adds a notice to the report.
    pub fn note(&mut self, notice: impl Into<Phrase>) {
        self.notes.push(notice.into());
    }

    pub(in crate::change) fn take_notes(&mut self) -> Vec<Phrase> {
        std::mem::take(&mut self.notes)
    }

    /// With `true`, the checks let pass what `--force` overrides.
    pub fn set_forced(&mut self, forced: bool) {
        self.forced = forced;
    }

    pub(in crate::change) fn is_forced(&self) -> bool {
        self.forced
    }

    /// Shows only the changed lines of the edits that follow, unless someone is to judge them first.
    pub fn omit_context(&mut self) {
        self.diffs.omit_context();
    }

    /// Asks for no tag of a file whose new content comes from reading it under the lock.
    pub fn waive_tag(&mut self, place: &Place) {
        self.tags.waive(place);
    }

    /// Whether the caller gave the tag of the file at `place`, which has been read.
    pub fn is_tagged(&self, place: &Place) -> bool {
        self.tags.covers(place)
    }

    /// The bytes of the file at `place` as the plan has them so far; `None` if nothing is there.
    pub fn read(&mut self, place: &Place) -> Result<Option<Vec<u8>>> {
        self.fold_tail(place)?;
        if let Some(slot) = self.slots.get(key(place)) {
            return match slot.after.digest() {
                Some(digest) => Ok(Some(slot.source.read(digest, place)?)),
                None if slot.after.is_absent() => Ok(None),
                None => Err(Code::Unsupported.error(format!("{place} is not a regular file"))),
            };
        }
        if self.is_vacant(place)? {
            return Ok(None);
        }
        let (original, bytes) = Original::read(place)?;
        self.adopt(original)?;
        Ok(Some(bytes))
    }

    /// Like [`read`](Self::read), for a file that must exist.
    pub fn read_existing(&mut self, place: &Place) -> Result<Vec<u8>> {
        self.read(place)?
            .ok_or_else(|| self.workspace.not_found(place))
    }

    /// Takes in a file that was read outside the plan.
    pub fn adopt(&mut self, original: Original) -> Result<()> {
        let slot = original.slot;
        self.tags.check(&slot.place, slot.before.digest())?;
        self.slots
            .entry(key(&slot.place).to_owned())
            .or_insert(slot);
        Ok(())
    }

    /// Gives the file at `place` these bytes, making it and its folders if need be.
    pub fn write(&mut self, place: &Place, bytes: Vec<u8>) -> Result<()> {
        require_size(place, bytes.len() as u64)?;
        let digest = FileDigest::of(&bytes);
        let source = ByteSource::Memory(bytes.into());
        self.fill(place, digest, source, ContentOrigin::Authored, 0o666)
    }

    /// Like [`write`](Self::write) for edited text, whose diff is had without comparing whole files.
    pub fn update(&mut self, place: &Place, document: Document) -> Result<()> {
        // The draft knows only its own edits, so after an earlier change its diff would not be whole.
        let diff = match self.slots.get(key(place)) {
            Some(slot) if !slot.is_changed() => Some(self.diffs.diff(&document.draft)),
            _ => None,
        };
        let bytes = document.into_bytes();
        self.write(place, bytes.map_err(|error| explain::about(place, error))?)?;
        self.slot(place)?.diff = diff;
        Ok(())
    }

    /// Spares the planned content of `place` a second parse: it has no new syntax error.
    pub(in crate::change) fn mark_syntax_checked(&mut self, place: &Place) {
        if let Some(slot) = self.slots.get_mut(key(place)) {
            slot.is_syntax_checked = true;
        }
    }

    /// Gives a file new content. One that exists keeps all else that it has; a new one gets `mode`.
    pub(super) fn fill(
        &mut self,
        place: &Place,
        digest: FileDigest,
        source: ByteSource,
        origin: ContentOrigin,
        mode: u32,
    ) -> Result<()> {
        if !self.slots.contains_key(key(place))
            && !self.is_vacant(place)?
            && let Some(meta) = place.stat()?
        {
            place.require_file(meta)?;
            require_size(place, meta.size)?;
        }
        let slot = self.slot(place)?;
        if let Some(before) = slot.before.file()
            && before.digest() != Some(digest)
        {
            require_writable(place, before.mode)?;
        }
        let entry = match slot.after.file().or(slot.before.file()) {
            Some(file) => file.rewritten(digest),
            None => SnapshotEntry::new(SnapshotNode::File(digest), mode),
        };
        slot.set(entry.into(), source, origin);
        Ok(())
    }

    /// Lets those who may read the file at `place` execute it, or nobody.
    pub fn set_executable(&mut self, place: &Place, executable: bool) -> Result<()> {
        let slot = self.slot(place)?;
        if let Some(before) = slot.before.file() {
            require_writable(place, before.mode)?;
        }
        if let (Some(file), Some(digest)) = (slot.after.file(), slot.after.digest()) {
            let mut file = file.rewritten(digest);
            if executable {
                file.mode |= (file.mode & 0o444) >> 2;
            } else {
                file.mode &= !0o111;
            }
            slot.after = file.into();
        }
        Ok(())
    }

    /// Puts a symlink at `place`, instead of whatever is there.
    pub fn link(&mut self, place: &Place, target: &[u8]) -> Result<()> {
        let target = RawBytes(target.to_vec());
        let entry = SnapshotEntry::new(SnapshotNode::Link(target), 0o777);
        self.slot(place)?
            .set(entry.into(), ByteSource::None, ContentOrigin::Existing);
        Ok(())
    }

    /// Whether nothing will be at `place` once the plan so far is carried out.
    pub fn is_vacant(&self, place: &Place) -> Result<bool> {
        let slot = self.slots.get(key(place));
        if slot.is_some_and(|slot| !slot.after.is_absent()) || self.arrivals.contains(key(place)) {
            return Ok(false);
        }
        let Some(meta) = place.stat()? else {
            return Ok(true);
        };
        if self.leaves(place) {
            return Ok(true);
        }
        if meta.kind == Kind::Dir && self.old_folders.contains_key(key(place)) {
            return self.is_emptied(place);
        }
        if self.departures.is_empty() {
            return Ok(false);
        }
        match self.departures.get(&place.folded_path()) {
            Some(departure) => place.is_respelling_of(departure),
            None => Ok(false),
        }
    }

    /// Whether what is now at `place` is to be removed or moved.
    pub(super) fn leaves(&self, place: &Place) -> bool {
        let slot = self.slots.get(key(place));
        slot.is_some_and(|slot| slot.after.is_absent()) || self.moves.contains_key(key(place))
    }

    /// Whether all that the folder holds now is to go.
    pub(super) fn is_emptied(&self, folder: &Place) -> Result<bool> {
        let mut pending = vec![folder.clone()];
        while let Some(folder) = pending.pop() {
            for (name, _) in folder.open_dir()?.entries().about(&folder)? {
                let inner = folder.join(name);
                if self.old_folders.contains_key(key(&inner)) {
                    pending.push(inner);
                } else if !self.leaves(&inner) {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// The slot of `place`, read now if it was not before.
    pub(super) fn slot(&mut self, place: &Place) -> Result<&mut Slot> {
        self.fold_tail(place)?;
        if !self.slots.contains_key(key(place)) && !self.is_vacant(place)? {
            let seen = place.stat()?;
            let slot = Slot::new(place, seen, Snapshot::take(place, Detail::Content)?);
            self.adopt(Original { slot })?;
        }
        let vacant = || Slot::new(place, None, Snapshot::default());
        Ok(self
            .slots
            .entry(key(place).to_owned())
            .or_insert_with(vacant))
    }

    /// Turns an append into a change of the whole file, because more is to be done to that file.
    fn fold_tail(&mut self, place: &Place) -> Result<()> {
        let Some(tail) = self.tails.remove(key(place)) else {
            return Ok(());
        };
        let mut bytes = self.read_existing(place)?;
        if tail.is_append {
            bytes.extend(tail.source.read(tail.step.text, place)?);
        } else {
            bytes.truncate(tail.step.offset as usize);
        }
        self.write(place, bytes)
    }
}
