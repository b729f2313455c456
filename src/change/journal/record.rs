//! The format of a record, and reading it.
//!
//! ```text
//! at-change 2 PHASE\n    the format's version, and a letter
//! HEADER\n               JSON
//! INDEX\n                JSON: the steps, and the digests of the contents kept
//! BYTES…                 those contents, end to end
//! IDENTITIES\n           JSON: for each step, the identity of what it staged
//! ```
//!
//! Version 2 only adds to version 1, so one reader serves both: what version 1 lacks has a default.

use std::collections::HashMap;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom, Write};
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::header::ChangeHeader;
use super::step::Step;
use crate::change::snapshot::FileDigest;
use crate::workspace::Dir;

/// What a record starts with, up to the letter of its phase.
pub(super) const MAGIC: &str = "at-change 2 ";
const MAGIC_OF_VERSION_1: &str = "at-change 1 ";

/// How far a change has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Phase {
    /// New files are being made under temporary names. Nothing else has been touched.
    Staging = b'S',
    /// The steps are being applied.
    Applying = b'A',
    /// All steps are applied; only what they displaced may be left.
    Done = b'D',
    /// The commit was interrupted, and recovery could neither finish it nor take all of it back.
    SetAside = b'X',
    /// The change was done, and all but its header has been dropped to make room.
    Emptied = b'E',
}

impl Phase {
    const ALL: [Self; 5] = [
        Self::Staging,
        Self::Applying,
        Self::Done,
        Self::SetAside,
        Self::Emptied,
    ];

    /// Gives the record in `file` this phase. That overwrites one byte, which a full disk still allows.
    pub fn write_to(self, file: &File) -> io::Result<()> {
        file.write_all_at(&[self as u8], MAGIC.len() as u64)
    }
}

/// The third line of a record. It is written from borrowed steps, and read into owned ones.
#[derive(Serialize, Deserialize)]
pub(super) struct RecordIndex<S> {
    pub steps: Vec<S>,
    pub kept: Vec<FileDigest>,
}

/// How a record's file is reached.
#[derive(Debug)]
enum RecordFile {
    /// Kept open, because it is renamed or removed while it is in use.
    Open(File),
    /// Opened for each use, because `at diff` reads from more records than a process may hold open.
    Named { dir: Arc<Dir>, name: String },
}

/// A record whose header and steps have been read. The kept contents stay in its file.
#[derive(Debug)]
pub struct ChangeRecord {
    file: RecordFile,
    pub header: ChangeHeader,
    pub phase: Phase,
    pub steps: Vec<Step>,
    /// Where in the file each kept content starts.
    offsets: HashMap<FileDigest, u64>,
    /// Where the last kept content ends.
    contents_end: u64,
}

impl ChangeRecord {
    /// Reads the header and the steps. A damaged record is `InvalidData`, a later version `Unsupported`.
    pub fn read(file: File) -> io::Result<Self> {
        let mut reader = BufReader::new(&file);
        let (phase, header) = read_header(&mut reader)?;
        if phase == Phase::Emptied {
            return Err(io::Error::other("it was dropped to make room"));
        }
        let index: RecordIndex<Step> = read_json_line(&mut reader)?;
        let mut offsets = HashMap::new();
        let mut contents_end = reader.stream_position()?;
        for digest in index.kept {
            offsets.insert(digest, contents_end);
            contents_end = contents_end.saturating_add(digest.size);
        }
        Ok(Self {
            file: RecordFile::Open(file),
            header,
            phase,
            steps: index.steps,
            offsets,
            contents_end,
        })
    }

    /// Like [`read`](Self::read), for a record that keeps its name. It is not held open.
    pub(super) fn read_named(dir: Arc<Dir>, name: &str) -> io::Result<Self> {
        let mut record = Self::read(dir.open_file(name)?)?;
        let name = name.to_owned();
        record.file = RecordFile::Named { dir, name };
        Ok(record)
    }

    /// A handle on the record's file, at any offset.
    pub fn open(&self) -> io::Result<File> {
        match &self.file {
            RecordFile::Open(file) => file.try_clone(),
            RecordFile::Named { dir, name } => dir.open_file(name.as_str()),
        }
    }

    fn open_at(&self, offset: u64) -> io::Result<File> {
        let mut file = self.open()?;
        file.seek(SeekFrom::Start(offset))?;
        Ok(file)
    }

    /// Whether the kept contents were written to their end.
    pub fn is_whole(&self) -> bool {
        let metadata = self.open().and_then(|file| file.metadata());
        // Only proof counts, because a record that is not whole is dropped.
        !metadata.is_ok_and(|metadata| metadata.len() < self.contents_end)
    }

    /// For each step, the identity of what it staged. Empty if the commit did not get that far.
    pub fn staged_identities(&self) -> Vec<Option<u64>> {
        self.open_at(self.contents_end)
            .and_then(|file| read_json_line(&mut BufReader::new(file)))
            .unwrap_or_default()
    }

    pub fn keeps(&self, digest: FileDigest) -> bool {
        self.offsets.contains_key(&digest)
    }

    /// The digests of all the contents that it keeps.
    pub(super) fn kept(&self) -> impl Iterator<Item = FileDigest> {
        self.offsets.keys().copied()
    }

    /// Writes a kept content to `to`, and fails if it is not what its digest says.
    pub(super) fn copy(&self, digest: FileDigest, to: &mut dyn Write) -> io::Result<()> {
        let Some(&offset) = self.offsets.get(&digest) else {
            return Err(io::Error::other("the journal does not hold its content"));
        };
        let content = self.open_at(offset)?.take(digest.size);
        if FileDigest::of_copy(content, to, digest.size)? != digest {
            return Err(io::Error::other("its copy in the journal is damaged"));
        }
        Ok(())
    }
}

/// Reads the first two lines of a record.
pub fn read_header(reader: &mut impl BufRead) -> io::Result<(Phase, ChangeHeader)> {
    let phase = read_phase(reader)?;
    Ok((phase, read_json_line(reader)?))
}

fn read_phase(reader: &mut impl BufRead) -> io::Result<Phase> {
    let mut line = String::new();
    reader.take(64).read_line(&mut line)?;
    let letter = line
        .strip_prefix(MAGIC)
        .or_else(|| line.strip_prefix(MAGIC_OF_VERSION_1));
    match letter {
        Some(letter) => Phase::ALL
            .into_iter()
            .find(|&phase| letter.as_bytes() == [phase as u8, b'\n'])
            .ok_or_else(damaged),
        None if line.starts_with("at-change ") && line.ends_with('\n') => Err(io::Error::new(
            ErrorKind::Unsupported,
            "it was written by a later version of at",
        )),
        None => Err(damaged()),
    }
}

fn read_json_line<T: DeserializeOwned>(reader: &mut impl BufRead) -> io::Result<T> {
    let mut line = Vec::new();
    reader.read_until(b'\n', &mut line)?;
    serde_json::from_slice(&line).map_err(|_| damaged())
}

fn damaged() -> io::Error {
    io::Error::new(ErrorKind::InvalidData, "it is damaged")
}

/// What a message calls the record with this id.
pub(super) fn record_name(id: impl Display) -> String {
    format!("the record of change {id}")
}
