//! The records of past changes, numbered from 1, and pruned by age and size.

use std::collections::HashSet;
use std::time::Duration;

use super::commit::{Header, Record};
use crate::error::{About, Code, Result};
use crate::workspace::{Area, Dir, Workspace};

pub const AREA: &str = "journal";

/// The most old content that one change may keep, and about the most that all keep together.
pub const CAPACITY: u64 = 1 << 30;
pub const LIFETIME: Duration = Duration::from_secs(14 * 24 * 3600);
const MOST_RECORDS: usize = 1000;

pub struct Journal {
    area: Area,
    /// Newest first, as of when it was opened.
    ids: Vec<u64>,
}

/// A past change.
pub struct Past {
    pub header: Header,
    /// A later change took it back, and still stands.
    pub undone: bool,
}

impl Journal {
    pub fn create(workspace: &Workspace) -> Result<Self> {
        Self::list(workspace.state().area(AREA)?)
    }

    /// `None` if nothing has been changed in this workspace yet.
    pub fn existing(workspace: &Workspace) -> Result<Option<Self>> {
        workspace
            .state()
            .existing_area(AREA)
            .map(Self::list)
            .transpose()
    }

    fn list(area: Area) -> Result<Self> {
        let mut ids = Vec::new();
        area.dir
            .scan(|name, _| {
                ids.extend(name.to_str().ok().and_then(|name| name.parse::<u64>().ok()))
            })
            .about("the journal")?;
        ids.sort_unstable_by(|a, b| b.cmp(a));
        Ok(Self { area, ids })
    }

    pub(super) fn dir(&self) -> &Dir {
        &self.area.dir
    }

    pub(super) fn next_id(&self) -> String {
        self.ids
            .first()
            .map_or(1, |last| last.saturating_add(1))
            .to_string()
    }

    /// Newest first. A record that cannot be read is an error in its turn.
    pub fn history(&self) -> impl Iterator<Item = Result<Past>> {
        let mut undone = HashSet::new();
        self.ids.iter().map(move |id| {
            let header = self
                .dir()
                .open_file(id.to_string())
                .and_then(|file| Header::read(&file))
                .about(subject(id))?;
            let past = Past {
                undone: undone.contains(&header.id),
                header,
            };
            undone.extend(past.header.undoes.clone().filter(|_| !past.undone));
            Ok(past)
        })
    }

    /// The change with this id, or else the last by `agent` that stands and is no undo itself.
    pub fn to_undo(&self, id: Option<&str>, agent: &str) -> Result<Record> {
        let header = match id {
            Some(id) => match self.history().flatten().find(|past| past.header.id == id) {
                Some(past) if past.undone => {
                    return Err(Code::Stale.error(format!("change {id} is already undone")));
                }
                Some(past) => past.header,
                None => {
                    return Err(Code::NotFound
                        .error(format!("there is no change {id}"))
                        .hint("`at history` lists them"));
                }
            },
            None => {
                let standing = |past: &Past| {
                    !past.undone && past.header.undoes.is_none() && past.header.agent == agent
                };
                self.history()
                    .find(|past| past.as_ref().map_or(true, standing))
                    .ok_or_else(nothing_to_undo)??
                    .header
            }
        };
        self.dir()
            .open_file(&header.id)
            .and_then(Record::read)
            .about(subject(&header.id))
    }

    /// Drops the oldest records after the one with [`next_id`](Self::next_id) was filed. That one always stays.
    pub(super) fn prune(&self) {
        let stat = |id: &u64| self.dir().stat(id.to_string()).ok();
        let expired = |id: &&u64| stat(id).is_some_and(|meta| meta.is_older_than(LIFETIME));
        let mut kept = self.ids.len().min(MOST_RECORDS - 1);
        kept -= self.ids[..kept].iter().rev().take_while(expired).count();
        // Adding up all sizes would double the cost of a small change, which can add but little.
        let mut total = self.dir().stat(self.next_id()).map_or(0, |meta| meta.size);
        if total > 1 << 20 || self.ids.first().is_some_and(|id| id % 64 == 0) {
            let fits = |id: &&u64| {
                total += stat(id).map_or(0, |meta| meta.size);
                total <= CAPACITY
            };
            kept = self.ids[..kept].iter().take_while(fits).count();
        }
        for id in &self.ids[kept..] {
            let _ = self.dir().remove_file(id.to_string());
        }
    }
}

fn subject(id: impl std::fmt::Display) -> String {
    format!("the record of change {id}")
}

pub fn nothing_to_undo() -> crate::error::Error {
    Code::NotFound
        .error("there is no change of yours to undo")
        .hint("`at history` lists everyone's, and `at undo ID` takes any")
}
