//! A plan: the workspace as it will be, held in memory under the lock.

mod changes;
mod lower;
mod operations;
mod replay;
mod tags;

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Read;

pub use self::operations::Overwrite;
pub use self::tags::ExpectedTag;
use self::tags::Tags;
use super::commit::{
    Bytes, Detail, Digest, Entry, Header, Node, Snapshot, Source, Step, Task, attributes,
};
use super::diff_budget::DiffBudget;
use super::matching::explain;
use super::text::{Diff, Document};
use crate::error::{About, Code, Result};
use crate::output::units;
use crate::phrase::Phrase;
use crate::workspace::{Kind, Meta, Place, Workspace};

/// The largest file whose content can be changed.
pub const LARGEST_FILE: u64 = 1 << 30;

#[derive(Debug)]
pub struct Plan<'a> {
    workspace: &'a Workspace,
    header: Header,
    tags: Tags,
    /// Each path that was looked at, by its real name.
    slots: BTreeMap<OsString, Slot>,
    /// Moves, and folders to make or remove, by their real names.
    others: BTreeMap<OsString, Task>,
    /// Where the moves lead.
    arrivals: BTreeMap<OsString, Place>,
    notes: Vec<Phrase>,
    diffs: DiffBudget,
    /// The caller has lifted the guards on its text.
    forced: bool,
    /// A person has said yes to this very change.
    approved: bool,
}

/// What is at one path, and what will be.
#[derive(Debug)]
struct Slot {
    place: Place,
    seen: Option<Meta>,
    before: Snapshot,
    after: Snapshot,
    /// Of `after`.
    source: Source,
    /// `before` is only listed, and will not be kept.
    permanent: bool,
    /// From the edits, where they tell it.
    diff: Option<Diff>,
    /// The file that this one was, for the report.
    moved_from: Option<Place>,
    /// An undo replaces it although it has changed since.
    forced: bool,
}

impl Slot {
    fn new(place: &Place, seen: Option<Meta>, before: Snapshot) -> Self {
        let (place, source) = (place.clone(), Source::Place(place.clone()));
        Self {
            place,
            seen,
            after: before.clone(),
            before,
            source,
            permanent: false,
            diff: None,
            moved_from: None,
            forced: false,
        }
    }

    fn set(&mut self, after: Snapshot, source: Source) {
        (self.after, self.source, self.diff) = (after, source, None);
    }

    fn is_changed(&self) -> bool {
        let mode = |snapshot: &Snapshot| snapshot.file().map(|file| file.mode);
        !self.before.same_content(&self.after) || mode(&self.before) != mode(&self.after)
    }

    fn require_writable(&self) -> Result<()> {
        let Some(file) = self.before.file() else {
            return Ok(());
        };
        require_write_bit(&self.place, file.mode)?;
        match attributes::may_write(&self.place) {
            true => Ok(()),
            false => {
                Err(Code::Denied.error(format!("{} may not be written by this user", self.place)))
            }
        }
    }
}

/// A file as it was when it was read. Any thread may read one while the plan holds the lock.
#[derive(Debug)]
pub struct Original(Slot);

impl Original {
    pub fn read(place: &Place) -> Result<(Self, Vec<u8>)> {
        let (file, meta) = place.open_file()?;
        Self::read_from(place, &file, meta)
    }

    /// Like [`read`](Self::read), for a regular file that is open already.
    pub fn read_from(place: &Place, mut file: &File, meta: Meta) -> Result<(Self, Vec<u8>)> {
        require_size(place, meta.size)?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).about(place)?;
        let entry = Entry::found(Node::File(Digest::of(&bytes)), meta, Some(file));
        Ok((Self(Slot::new(place, Some(meta), entry.into())), bytes))
    }

    pub fn place(&self) -> &Place {
        &self.0.place
    }
}

/// A real path as plain bytes, which compare several times as fast as its parts.
fn key(place: &Place) -> &OsStr {
    place.path().as_os_str()
}

/// The mode protects a file from root too.
fn require_write_bit(place: &Place, mode: u32) -> Result<()> {
    match mode & 0o222 {
        0 => Err(Code::Denied.error(format!("{place} is read-only: its mode is {mode:o}"))),
        _ => Ok(()),
    }
}

fn require_size(place: &Place, size: u64) -> Result<()> {
    if size <= LARGEST_FILE {
        return Ok(());
    }
    let (size, limit) = (units::size(size), units::size(LARGEST_FILE));
    Err(Code::TooLarge.error(format!(
        "{place} is {size}, above the limit of {limit} for a change"
    )))
}

impl<'a> Plan<'a> {
    pub(super) fn new(
        workspace: &'a Workspace,
        header: Header,
        tags: &[ExpectedTag],
        diffs: DiffBudget,
    ) -> Result<Self> {
        Ok(Self {
            workspace,
            header,
            tags: Tags::check_named(workspace, tags)?,
            slots: BTreeMap::new(),
            others: BTreeMap::new(),
            arrivals: BTreeMap::new(),
            notes: Vec::new(),
            diffs,
            forced: false,
            approved: false,
        })
    }

    pub(super) fn header(&self) -> &Header {
        &self.header
    }

    pub(super) fn take_notes(&mut self) -> Vec<Phrase> {
        std::mem::take(&mut self.notes)
    }

    pub(super) fn drop_unchanged(&mut self) {
        self.slots.retain(|_, slot| slot.is_changed());
    }

    pub(super) fn is_approved(&self) -> bool {
        self.approved
    }

    pub(super) fn is_forced(&self) -> bool {
        self.forced
    }

    /// With `true`, the checks let pass what `--force` overrides.
    pub fn set_forced(&mut self, forced: bool) {
        self.forced = forced;
    }

    /// Enough of a file to tell its encoding and line endings: all of a small one, and of a large one
    /// its first lines joined to its last. `None` if nothing is there.
    pub fn read_ends(&mut self, place: &Place) -> Result<Option<Vec<u8>>> {
        self.read(place)
    }

    /// Adds these very bytes to the end of the file at `place`, making it if need be.
    pub fn append(&mut self, place: &Place, added: Vec<u8>) -> Result<()> {
        let mut bytes = self.read(place)?.unwrap_or_default();
        bytes.extend(added);
        self.write(place, bytes)
    }

    pub fn workspace(&self) -> &'a Workspace {
        self.workspace
    }

    /// Adds a notice to the report.
    pub fn note(&mut self, notice: impl Into<Phrase>) {
        self.notes.push(notice.into());
    }

    /// The bytes of the file at `place` as the plan has them so far; `None` if nothing is there.
    pub fn read(&mut self, place: &Place) -> Result<Option<Vec<u8>>> {
        if let Some(slot) = self.slots.get(key(place)) {
            return match slot.after.file() {
                Some(file) => slot.source.read(file, place).map(Some),
                None if slot.after.is_absent() => Ok(None),
                None => Err(Code::Unsupported.error(format!("{place} is not a regular file"))),
            };
        }
        if self.is_vacant(place)? {
            return Ok(None);
        }
        let (original, bytes) = Original::read(place)?;
        self.adopt(original).map(|()| Some(bytes))
    }

    /// Like [`read`](Self::read), for a file that must exist.
    pub fn read_existing(&mut self, place: &Place) -> Result<Vec<u8>> {
        self.read(place)?
            .ok_or_else(|| self.workspace.not_found(place))
    }

    /// Takes in a file that was read outside the plan.
    pub fn adopt(&mut self, Original(slot): Original) -> Result<()> {
        self.tags.check(&slot.place, slot.before.digest())?;
        self.slots
            .entry(key(&slot.place).to_owned())
            .or_insert(slot);
        Ok(())
    }

    /// Asks for no tag of a file whose new content comes from reading it under the lock.
    pub fn waive_tag(&mut self, place: &Place) {
        self.tags.waive(place);
    }

    /// Whether the caller gave the tag of the file at `place`, which has been read.
    pub fn is_tagged(&self, place: &Place) -> bool {
        self.tags.covers(place)
    }

    /// Gives the file at `place` these bytes, making it and its folders if need be.
    pub fn write(&mut self, place: &Place, bytes: Vec<u8>) -> Result<()> {
        require_size(place, bytes.len() as u64)?;
        self.fill(
            place,
            Digest::of(&bytes),
            Source::Bytes(bytes.into()),
            0o666,
        )
    }

    /// Like [`write`](Self::write) for edited text, whose diff is had without comparing whole files.
    pub fn update(&mut self, place: &Place, document: Document) -> Result<()> {
        let first_change = self
            .slots
            .get(key(place))
            .is_some_and(|slot| !slot.is_changed());
        let diff = if first_change {
            Some(self.diffs.diff(&document.draft))
        } else {
            None
        };
        self.write(
            place,
            document
                .into_bytes()
                .map_err(|error| explain::about(place, error))?,
        )?;
        self.slot(place)?.diff = diff;
        Ok(())
    }

    /// Shows only the changed lines of the edits that follow, unless someone is to judge them first.
    pub fn omit_context(&mut self) {
        self.diffs.omit_context();
    }

    /// Gives a file new content. One that exists keeps all else that it has; a new one gets `mode`.
    fn fill(&mut self, place: &Place, digest: Digest, source: Source, mode: u32) -> Result<()> {
        if !self.slots.contains_key(key(place)) && !self.is_vacant(place)? {
            place.stat()?.map_or(Ok(()), |meta| {
                place.require_file(meta).and(require_size(place, meta.size))
            })?;
        }
        let slot = self.slot(place)?;
        if slot.before.digest() != Some(digest) {
            slot.require_writable()?;
        }
        let kept = slot
            .after
            .file()
            .or(slot.before.file())
            .cloned()
            .unwrap_or(Entry::new(Node::Folder, mode));
        slot.set(
            Entry {
                node: Node::File(digest),
                mtime_ns: None,
                ..kept
            }
            .into(),
            source,
        );
        Ok(())
    }

    /// Lets those who may read the file at `place` execute it, or nobody.
    pub fn set_executable(&mut self, place: &Place, executable: bool) -> Result<()> {
        let slot = self.slot(place)?;
        slot.require_writable()?;
        if let [file] = &mut slot.after.0[..] {
            file.mode = if executable {
                file.mode | (file.mode & 0o444) >> 2
            } else {
                file.mode & !0o111
            };
            file.mtime_ns = None;
        }
        Ok(())
    }

    /// Puts a symlink at `place`, instead of whatever is there.
    pub fn link(&mut self, place: &Place, target: &[u8]) -> Result<()> {
        self.slot(place)?.set(
            Entry::new(Node::Link(Bytes(target.to_vec())), 0o777).into(),
            Source::None,
        );
        Ok(())
    }

    /// Whether nothing will be at `place` once the plan so far is carried out.
    pub fn is_vacant(&self, place: &Place) -> Result<bool> {
        if self
            .slots
            .get(key(place))
            .is_some_and(|slot| !slot.after.is_absent())
            || self.arrivals.contains_key(key(place))
        {
            return Ok(false);
        }
        Ok(match place.stat()? {
            Some(meta) if meta.kind == Kind::Dir && self.may_remove_folder(place) => {
                let listing = Snapshot::take(place, Detail::Listing)?;
                listing
                    .0
                    .iter()
                    .map(|entry| entry.place(place))
                    .all(|inner| self.leaves(&inner) || self.may_remove_folder(&inner))
            }
            found => found.is_none() || self.leaves(place),
        })
    }

    /// Whether what is now at `place` is to be removed or moved.
    fn leaves(&self, place: &Place) -> bool {
        self.slots
            .get(key(place))
            .is_some_and(|slot| slot.after.is_absent())
            || self
                .others
                .get(key(place))
                .is_some_and(|task| matches!(task.step, Step::Move { .. }))
    }

    fn may_remove_folder(&self, place: &Place) -> bool {
        self.others
            .get(key(place))
            .is_some_and(|task| matches!(task.step, Step::RemoveFolder { .. }))
    }

    /// The slot of `place`, read now if it was not before.
    fn slot(&mut self, place: &Place) -> Result<&mut Slot> {
        if !self.slots.contains_key(key(place)) {
            let slot = match self.is_vacant(place)? {
                true => Slot::new(place, None, Snapshot::default()),
                false => Slot::new(
                    place,
                    place.stat()?,
                    Snapshot::take(place, Detail::Content)?,
                ),
            };
            self.adopt(Original(slot))?;
        }
        Ok(self
            .slots
            .entry(key(place).to_owned())
            .or_insert_with(|| Slot::new(place, None, Snapshot::default())))
    }
}
