//! The past changes, each with what later ones have made of it.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader};
use std::time::SystemTime;

use super::header::ChangeHeader;
use super::record::{Phase, read_header, record_name};
use super::root_id::RootId;
use crate::change::snapshot::RawBytes;
use crate::error::{About, Result};
use crate::workspace::Dir;

/// A past change, and what has become of it.
pub struct PastChange {
    pub header: ChangeHeader,
    pub phase: Phase,
    /// When its commit ended.
    pub ended: SystemTime,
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

/// Reads the headers of records, newest first, so that it meets each undo before the change undone.
pub(super) struct HistoryReader<'a> {
    dir: &'a Dir,
    ids: std::slice::Iter<'a, u64>,
    roots: Vec<RootId>,
    /// By the id of a change, the paths of each standing undo that took from it. No paths means all.
    taken_back: HashMap<String, Vec<Vec<RawBytes>>>,
}

impl<'a> HistoryReader<'a> {
    pub fn new(dir: &'a Dir, ids: &'a [u64], roots: Vec<RootId>) -> Self {
        Self {
            dir,
            ids: ids.iter(),
            roots,
            taken_back: HashMap::new(),
        }
    }

    fn read(&mut self, id: u64) -> io::Result<PastChange> {
        let file = self.dir.open_file(id.to_string())?;
        let (phase, header) = read_header(&mut BufReader::new(&file))?;
        let ended = last_write(&file)?;
        let undos = self.taken_back.remove(&header.id).unwrap_or_default();
        let past = PastChange {
            phase,
            ended,
            undone: undos.iter().any(Vec::is_empty),
            undone_paths: undos.concat(),
            is_foreign: is_foreign(&header, ended, &self.roots),
            header,
        };
        if past.stands() {
            if let Some(undone) = &past.header.undoes {
                self.note_taken_back(undone, &past.header.only);
            }
            for erased in &past.header.erased {
                self.note_taken_back(&erased.id, &erased.only);
            }
        }
        Ok(past)
    }

    fn note_taken_back(&mut self, id: &str, paths: &[RawBytes]) {
        let undos = self.taken_back.entry(id.to_owned()).or_default();
        undos.push(paths.to_vec());
    }
}

impl Iterator for HistoryReader<'_> {
    type Item = Result<PastChange>;

    fn next(&mut self) -> Option<Self::Item> {
        let id = *self.ids.next()?;
        Some(self.read(id).about(record_name(id)))
    }
}

pub(super) fn last_write(record: &File) -> io::Result<SystemTime> {
    record.metadata()?.modified()
}

/// Whether a change was made in other folders than those now at the paths of its roots.
///
/// `roots` are the workspace's as they are now, the main one first.
pub(super) fn is_foreign(header: &ChangeHeader, written: SystemTime, roots: &[RootId]) -> bool {
    if header.roots.is_empty() {
        // Version 1 names no folder, but no change is older than the folder in which it was made.
        return roots
            .first()
            .is_some_and(|root| root.is_born_after(written));
    }
    let is_replaced = |then: &RootId| roots.iter().any(|now| then.is_replaced_by(now));
    header.roots.iter().any(is_replaced)
}
