//! The folder of records: past changes numbered from 1, and the one that is being committed.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use rustix::fs::OFlags;

use super::history::{HistoryReader, PastChange, is_foreign, last_write};
use super::prune::prune;
use super::record::{ChangeRecord, record_name};
use super::root_id::RootId;
use super::source::ByteSource;
use crate::change::snapshot::FileDigest;
use crate::error::{About, Result};
use crate::workspace::{Area, Dir, Workspace, random_id};

const AREA: &str = "journal";
/// The name of the record of a commit that has not ended.
const PENDING: &str = "pending";

/// The records of one workspace.
pub struct Journal<'a> {
    workspace: &'a Workspace,
    dir: Arc<Dir>,
    path: PathBuf,
    /// Newest first, as of when the journal was opened.
    ids: Vec<u64>,
    /// For each content, a record that keeps it. Only a search for one fills this.
    keepers: OnceCell<HashMap<FileDigest, Arc<ChangeRecord>>>,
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
            dir: Arc::new(area.dir),
            path: area.path,
            ids,
            keepers: OnceCell::new(),
        })
    }

    pub fn workspace(&self) -> &'a Workspace {
        self.workspace
    }

    pub(in crate::change) fn dir(&self) -> &Dir {
        &self.dir
    }

    /// Newest first. A record that cannot be read is an error in its turn.
    pub fn history(&self) -> impl Iterator<Item = Result<PastChange>> {
        HistoryReader::new(&self.dir, &self.ids, self.roots())
    }

    fn roots(&self) -> Vec<RootId> {
        let roots = self.workspace.roots();
        roots.map(|root| RootId::of(root)).collect()
    }

    /// The whole record of a change from [`history`](Self::history).
    pub fn record(&self, id: &str) -> Result<Arc<ChangeRecord>> {
        let record = ChangeRecord::read_named(self.dir.clone(), id);
        Ok(Arc::new(record.about(record_name(id))?))
    }

    /// A record that keeps the content with this digest: `record` itself, or one that replaced the content.
    pub fn find_content(
        &self,
        digest: FileDigest,
        record: &Arc<ChangeRecord>,
    ) -> Option<ByteSource> {
        let keeper = if record.keeps(digest) {
            record
        } else {
            let keepers = self.keepers.get_or_init(|| self.read_keepers());
            keepers.get(&digest)?
        };
        Some(ByteSource::Record(keeper.clone()))
    }

    fn read_keepers(&self) -> HashMap<FileDigest, Arc<ChangeRecord>> {
        let mut keepers = HashMap::new();
        for id in &self.ids {
            if let Ok(record) = self.record(&id.to_string()) {
                keepers.extend(record.kept().map(|digest| (digest, record.clone())));
            }
        }
        keepers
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
        let written = record.open().and_then(|file| last_write(&file));
        written.is_ok_and(|written| is_foreign(&record.header, written, &self.roots()))
    }

    pub(in crate::change) fn drop_pending(&self) -> Result<()> {
        self.dir().remove_file(PENDING).about("the journal")
    }

    /// Makes the pending record the newest past change.
    pub(in crate::change) fn file_pending(&self) -> Result<()> {
        self.rename_pending(&self.next_id().to_string())
    }

    /// Moves a pending record that cannot be read out of the way, and gives its new path.
    pub(in crate::change) fn shelve_pending(&self) -> Result<PathBuf> {
        let name = format!("unread-{:08x}", random_id() as u32);
        self.rename_pending(&name)?;
        Ok(self.path.join(name))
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
