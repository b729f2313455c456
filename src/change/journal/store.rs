//! The folder of records: past changes numbered from 1, and the one that is being committed.

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io::{self, BufReader};
use std::sync::Arc;

use rustix::fs::OFlags;

use super::folder_id::FolderId;
use super::header::ChangeHeader;
use super::prune::prune;
use super::record::{ChangeRecord, Phase, read_header};
use super::source::ByteSource;
use crate::change::snapshot::{FileDigest, RawBytes};
use crate::error::{About, Result};
use crate::workspace::{Area, Dir, Workspace, random_id};

const AREA: &str = "journal";
/// The name of the record of a commit that has not ended.
const PENDING: &str = "pending";

/// The records of one workspace.
pub struct Journal<'a> {
    workspace: &'a Workspace,
    area: Area,
    /// Newest first, as of when the journal was opened.
    ids: Vec<u64>,
}

/// A past change, and what has become of it.
pub struct PastChange {
    pub header: ChangeHeader,
    pub phase: Phase,
    /// A later change took all of it back, and still stands.
    pub undone: bool,
    /// The paths at which later changes took it back.
    pub undone_paths: Vec<RawBytes>,
    /// It was made in another folder than the one that is now at the root's path.
    pub is_foreign: bool,
}

impl PastChange {
    /// Whether the change was made here and in full, and has not been taken back in full.
    pub fn stands(&self) -> bool {
        !self.undone && !self.is_foreign && self.phase != Phase::SetAside
    }

    /// Whether the change stands, has this label, and is not itself an undo.
    pub fn is_work_of(&self, agent: &str) -> bool {
        self.stands() && self.header.undoes.is_none() && self.header.agent == agent
    }
}

impl<'a> Journal<'a> {
    /// Opens the journal, making it if need be.
    pub fn create(workspace: &'a Workspace) -> Result<Self> {
        Self::list(workspace, workspace.state().area(AREA)?)
    }

    /// `None` if nothing has been changed in this workspace yet.
    pub fn existing(workspace: &'a Workspace) -> Result<Option<Self>> {
        match workspace.state().existing_area(AREA) {
            Some(area) => Ok(Some(Self::list(workspace, area)?)),
            None => Ok(None),
        }
    }

    fn list(workspace: &'a Workspace, area: Area) -> Result<Self> {
        let mut ids = Vec::new();
        let scanned = area.dir.scan(|name, _| {
            if let Ok(id) = name.to_string_lossy().parse::<u64>() {
                ids.push(id);
            }
        });
        scanned.about("the journal")?;
        ids.sort_unstable_by(|a, b| b.cmp(a));
        Ok(Self {
            workspace,
            area,
            ids,
        })
    }

    pub fn workspace(&self) -> &'a Workspace {
        self.workspace
    }

    pub(in crate::change) fn dir(&self) -> &Dir {
        &self.area.dir
    }

    /// Newest first. A record that cannot be read is an error in its turn.
    pub fn history(&self) -> impl Iterator<Item = Result<PastChange>> {
        let roots = self.roots();
        // For each change that was undone, the paths of each undo that stands.
        let mut undos: HashMap<String, Vec<Vec<RawBytes>>> = HashMap::new();
        self.ids.iter().map(move |id| {
            let file = self.dir().open_file(id.to_string()).about(subject(id))?;
            let (phase, header) = read_header(&mut BufReader::new(&file)).about(subject(id))?;
            let own_undos = undos.remove(&header.id).unwrap_or_default();
            let past = PastChange {
                phase,
                undone: own_undos.iter().any(Vec::is_empty),
                undone_paths: own_undos.concat(),
                is_foreign: is_foreign(&header, &file, &roots),
                header,
            };
            if past.stands()
                && let Some(undone) = past.header.undoes.clone()
            {
                let paths = past.header.only.clone();
                undos.entry(undone).or_default().push(paths);
            }
            Ok(past)
        })
    }

    fn roots(&self) -> Vec<FolderId> {
        let roots = self.workspace.roots();
        roots.map(|root| FolderId::of(root)).collect()
    }

    /// The whole record of a change from [`history`](Self::history).
    pub fn record(&self, id: &str) -> Result<Arc<ChangeRecord>> {
        let record = self.dir().open_file(id).and_then(ChangeRecord::read);
        Ok(Arc::new(record.about(subject(id))?))
    }

    /// The record that keeps the content with this digest: `record` itself, or a later one that replaced it.
    pub fn find_content(
        &self,
        digest: FileDigest,
        record: &Arc<ChangeRecord>,
    ) -> Option<ByteSource> {
        if record.keeps(digest) {
            return Some(ByteSource::Record(record.clone()));
        }
        let first: u64 = record.header.id.parse().ok()?;
        for id in self.ids.iter().rev() {
            if *id > first
                && let Ok(later) = self.record(&id.to_string())
                && later.keeps(digest)
            {
                return Some(ByteSource::Record(later));
            }
        }
        None
    }
}

/// The pending record. Only a holder of the workspace's lock may touch it.
impl Journal<'_> {
    /// Whether a commit has begun and not ended. Where none has, this costs one failed `stat`.
    pub(in crate::change) fn has_pending(workspace: &Workspace) -> bool {
        workspace.state().has(AREA, PENDING)
    }

    /// Whether the process that began the pending commit is gone. This needs no lock.
    pub(in crate::change) fn is_pending_abandoned(workspace: &Workspace) -> bool {
        let Some(area) = workspace.state().existing_area(AREA) else {
            return false;
        };
        let Ok(file) = area.dir.open_file(PENDING) else {
            return false;
        };
        !matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock))
    }

    /// The id that the pending record gets.
    pub(in crate::change) fn next_id(&self) -> u64 {
        self.ids.first().map_or(1, |last| last.saturating_add(1))
    }

    /// Makes the pending record, with a lock on it that tells other calls that its owner lives.
    pub(in crate::change) fn create_pending(&self) -> Result<File> {
        let file = self
            .dir()
            .create_file(PENDING, 0o600)
            .about("the journal")?;
        let _ = file.try_lock();
        Ok(file)
    }

    pub(in crate::change) fn read_pending(&self) -> io::Result<ChangeRecord> {
        ChangeRecord::read(self.dir().open_with(PENDING, OFlags::RDWR, 0)?)
    }

    /// Whether the pending `record` was made in another folder than the one now at the root's path.
    pub(in crate::change) fn is_pending_foreign(&self, record: &ChangeRecord) -> bool {
        is_foreign(&record.header, record.file(), &self.roots())
    }

    pub(in crate::change) fn drop_pending(&self) -> Result<()> {
        self.dir().remove_file(PENDING).about("the journal")
    }

    /// Makes the pending record the newest past change.
    pub(in crate::change) fn file_pending(&self) -> Result<()> {
        self.rename_pending(&self.next_id().to_string())
    }

    /// Moves a pending record that cannot be read out of the way, and gives its new path.
    pub(in crate::change) fn shelve_pending(&self) -> Result<std::path::PathBuf> {
        let name = format!("unread-{:08x}", random_id() as u32);
        self.rename_pending(&name)?;
        Ok(self.area.path.join(name))
    }

    fn rename_pending(&self, name: &str) -> Result<()> {
        let dir = self.dir();
        dir.rename(PENDING, dir, name).about("the journal")
    }

    /// Makes room after [`file_pending`](Self::file_pending), and gives a notice if one is due.
    pub(in crate::change) fn prune(&self) -> Option<String> {
        prune(self.dir(), self.next_id(), &self.ids)
    }
}

/// `roots` are the workspace's as they are now, the main one first.
fn is_foreign(header: &ChangeHeader, file: &File, roots: &[FolderId]) -> bool {
    if header.roots.is_empty() {
        // Version 1 names no folder, but no change is older than the folder in which it was made.
        let written = file.metadata().and_then(|meta| meta.modified());
        return match (roots.first(), written) {
            (Some(root), Ok(written)) => root.is_born_after(written),
            _ => false,
        };
    }
    let is_replaced = |then: &FolderId| roots.iter().any(|now| then.is_replaced_by(now));
    header.roots.iter().any(is_replaced)
}

fn subject(id: impl std::fmt::Display) -> String {
    format!("the record of change {id}")
}
