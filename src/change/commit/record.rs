//! The stored form of a change: its steps, and the bytes needed to take them back or to carry them out.
//!
//! ```text
//! at-change 1 PHASE\n    the format's version, and a letter
//! HEADER\n               JSON
//! INDEX\n                JSON: the steps, and the digests of the files kept
//! BYTES…                 those files, end to end
//! ```

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::os::unix::fs::FileExt;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::snapshot::{Bytes, Digest, Entry, Snapshot};
use super::step::Step;
use crate::error::{About, Code, Error, Result};
use crate::workspace::{Place, random_id};

const MAGIC: &str = "at-change 1 ";

/// How far a commit has got. It says what recovery must do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Phase {
    /// New files are being made under temporary names.
    Staging = b'S',
    /// They are being put in place.
    Applying = b'A',
    /// All are in place; only what they displaced may be left.
    Done = b'D',
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Header {
    pub id: String,
    pub time_ms: u64,
    pub agent: String,
    pub tool: String,
    /// The first few paths, from the root, or the command that waits.
    pub summary: String,
    pub files: usize,
    /// The change that this one took back.
    pub undoes: Option<String>,
    /// Something was removed without being kept.
    pub permanent: bool,
    /// Paths whose content came from a file that holds secrets, or went to one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub secrets: Vec<Bytes>,
    /// Part of the temporary names in the workspace.
    pub nonce: String,
    /// The arguments of a command that waits for approval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<serde_json::Value>,
}

impl Header {
    pub fn new(tool: &str, agent: &str) -> Self {
        let time_ms = SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_millis() as u64;
        let nonce = format!("{:08x}", random_id() as u32);
        Self {
            time_ms,
            nonce,
            agent: agent.to_owned(),
            tool: tool.to_owned(),
            ..Self::default()
        }
    }

    pub fn time(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_millis(self.time_ms)
    }

    /// Reads no more of a record than its header.
    pub fn read(file: &File) -> io::Result<Self> {
        let mut reader = BufReader::new(file);
        read_phase(&mut reader)?;
        read_json(&mut reader)
    }
}

#[derive(Debug, Serialize, Deserialize)]
struct Index<'a> {
    steps: Cow<'a, [Step]>,
    kept: Vec<Digest>,
}

#[derive(Debug)]
pub struct Record {
    file: File,
    pub header: Header,
    pub phase: Phase,
    pub steps: Vec<Step>,
    offsets: HashMap<Digest, u64>,
}

fn read_phase(reader: &mut impl BufRead) -> io::Result<Phase> {
    let mut line = String::new();
    reader.take(64).read_line(&mut line)?;
    let is_named = |&phase: &Phase| {
        line.strip_prefix(MAGIC)
            .is_some_and(|rest| rest.as_bytes() == [phase as u8, b'\n'])
    };
    let later = line.starts_with("at-change ") && line.ends_with('\n') && !line.starts_with(MAGIC);
    [Phase::Staging, Phase::Applying, Phase::Done]
        .into_iter()
        .find(is_named)
        .ok_or_else(|| match later {
            true => io::Error::new(
                io::ErrorKind::Unsupported,
                "it was written by a later version of at",
            ),
            false => io::Error::new(io::ErrorKind::InvalidData, "it is damaged"),
        })
}

fn read_json<T: serde::de::DeserializeOwned>(reader: &mut impl BufRead) -> io::Result<T> {
    let mut line = Vec::new();
    reader.read_until(b'\n', &mut line)?;
    serde_json::from_slice(&line)
        .map_err(|_| io::Error::new(io::ErrorKind::InvalidData, "it is damaged"))
}

/// A record that is being written: first its steps, then the files that it keeps.
pub struct Recorder<'a> {
    file: File,
    kept: Vec<(&'a Entry, &'a Source)>,
}

impl<'a> Recorder<'a> {
    const SUBJECT: &'static str = "the journal";

    /// Writes all but the kept files, which are those of each snapshot in `keep`, into the empty `file`.
    pub fn begin(
        mut file: File,
        header: &Header,
        steps: &[Step],
        keep: &[(&'a Snapshot, &'a Source)],
    ) -> Result<Self> {
        let mut known = HashSet::new();
        let entries = keep
            .iter()
            .flat_map(|&(snapshot, source)| snapshot.0.iter().map(move |entry| (entry, source)));
        let kept: Vec<_> = entries
            .filter(|(entry, _)| entry.digest().is_some_and(|digest| known.insert(digest)))
            .collect();
        let index = Index {
            steps: steps.into(),
            kept: kept
                .iter()
                .filter_map(|(entry, _)| entry.digest())
                .collect(),
        };
        let (header, index) = (serde_json::to_string(header), serde_json::to_string(&index));
        let (phase, header, index) = (
            char::from(Phase::Staging as u8),
            header.about(Self::SUBJECT)?,
            index.about(Self::SUBJECT)?,
        );
        file.write_all(format!("{MAGIC}{phase}\n{header}\n{index}\n").as_bytes())
            .about(Self::SUBJECT)?;
        Ok(Self { file, kept })
    }

    /// Whether copying the kept files takes long enough to be worth a thread.
    pub fn is_heavy(&self) -> bool {
        self.kept.len() > 32
            || self
                .kept
                .iter()
                .filter_map(|(entry, _)| entry.digest())
                .any(|digest| digest.size > 1 << 20)
    }

    /// Copies the kept files.
    pub fn keep_files(&self) -> Result<()> {
        let mut writer = BufWriter::with_capacity(128 << 10, &self.file);
        self.kept
            .iter()
            .try_for_each(|(entry, source)| source.copy(entry, &mut writer, &Self::SUBJECT))?;
        writer.flush().about(Self::SUBJECT)
    }

    pub fn sync(&self) -> Result<()> {
        self.file.sync_data().about(Self::SUBJECT)
    }

    /// Overwrites one byte, which a full disk still allows.
    pub fn advance(&self, phase: Phase) -> Result<()> {
        self.file
            .write_all_at(&[phase as u8], MAGIC.len() as u64)
            .about(Self::SUBJECT)
    }
}

impl Record {
    pub fn read(file: File) -> io::Result<Self> {
        let mut reader = BufReader::new(&file);
        let (phase, header) = (read_phase(&mut reader)?, read_json(&mut reader)?);
        let index: Index = read_json(&mut reader)?;
        let mut end = reader.stream_position()?;
        let place = |digest: Digest| {
            let next = end.saturating_add(digest.size);
            (digest, std::mem::replace(&mut end, next))
        };
        let offsets = index.kept.into_iter().map(place).collect();
        Ok(Self {
            file,
            header,
            phase,
            steps: index.steps.into_owned(),
            offsets,
        })
    }

    fn copy(&self, digest: Digest, to: &mut dyn Write) -> io::Result<Digest> {
        let offset = self
            .offsets
            .get(&digest)
            .ok_or_else(|| io::Error::other("the journal does not hold its content"))?;
        (&self.file).seek(SeekFrom::Start(*offset))?;
        Digest::of_copy((&self.file).take(digest.size), to, digest.size)
    }
}

/// Where the bytes of a snapshot's files come from.
#[derive(Clone, Debug, Default)]
pub enum Source {
    #[default]
    None,
    /// A lone file's, in memory.
    Bytes(Arc<Vec<u8>>),
    /// The workspace, where the snapshot was taken.
    Place(Place),
    Record(Arc<Record>),
}

impl Source {
    /// Writes the bytes of `entry` to `target`, and fails if they are no longer those of its digest.
    pub fn copy(
        &self,
        entry: &Entry,
        to: &mut dyn Write,
        target: &dyn std::fmt::Display,
    ) -> Result<()> {
        let Some(digest) = entry.digest() else {
            return Ok(());
        };
        match self {
            Self::None => Err(Code::Io.error(format!("{target}: its content was not kept"))),
            Self::Bytes(bytes) => to.write_all(bytes).about(target),
            Self::Place(top) => {
                let place = entry.place(top);
                let file = place
                    .root()
                    .dir()
                    .open_file_below(place.relative())
                    .about(&place)?;
                let copied =
                    Digest::of_copy(file.take(digest.size + 1), to, digest.size).about(target)?;
                if copied == digest {
                    Ok(())
                } else {
                    Err(changed_meanwhile(&place))
                }
            }
            Self::Record(record) => match record.copy(digest, to).about(target)? == digest {
                true => Ok(()),
                false => {
                    Err(Code::Io.error(format!("{target}: its copy in the journal is damaged")))
                }
            },
        }
    }

    pub fn read(&self, entry: &Entry, target: &Place) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.copy(entry, &mut bytes, target).map(|()| bytes)
    }
}

pub fn changed_meanwhile(place: &Place) -> Error {
    Code::Stale
        .error(format!("{place} was changed by another program meanwhile"))
        .hint("read it again, then retry")
}
