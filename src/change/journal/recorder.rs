//! Writing a record.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufWriter, Write};

use serde::Serialize;

use super::header::ChangeHeader;
use super::record::{MAGIC, Phase, RecordIndex};
use super::source::ByteSource;
use super::step::Step;
use crate::change::snapshot::{FileDigest, Snapshot};
use crate::error::{About, Result};

const SUBJECT: &str = "the journal";

/// Collects the steps of a change and the contents to keep, and writes them as a record.
#[derive(Default)]
pub struct Recorder<'a> {
    steps: Vec<&'a Step>,
    kept: Vec<(FileDigest, ByteSource)>,
    known: HashSet<FileDigest>,
}

impl<'a> Recorder<'a> {
    pub fn add_step(&mut self, step: &'a Step) {
        self.steps.push(step);
    }

    /// Keeps one content. Equal contents are stored once.
    pub fn keep(&mut self, digest: FileDigest, source: ByteSource) {
        if self.known.insert(digest) {
            self.kept.push((digest, source));
        }
    }

    /// Keeps every file of a snapshot.
    pub fn keep_files(&mut self, snapshot: &Snapshot, source: &ByteSource) {
        for entry in &snapshot.entries {
            if let Some(digest) = entry.digest() {
                self.keep(digest, source.of_entry(entry));
            }
        }
    }

    /// Writes the record into the empty `file`.
    pub fn write(self, file: &File, phase: Phase, header: &ChangeHeader) -> Result<()> {
        let index = RecordIndex {
            steps: self.steps,
            kept: self.kept.iter().map(|(digest, _)| *digest).collect(),
        };
        let mut writer = BufWriter::with_capacity(256 << 10, file);
        writeln!(writer, "{MAGIC}{}", char::from(phase as u8)).about(SUBJECT)?;
        write_json_line(&mut writer, header).about(SUBJECT)?;
        write_json_line(&mut writer, &index).about(SUBJECT)?;
        for (digest, source) in &self.kept {
            source.copy(*digest, &mut writer, &SUBJECT)?;
        }
        writer.flush().about(SUBJECT)
    }

    /// Ends the record in `file` with the identity of what each step has staged.
    pub fn write_identities(mut file: &File, identities: &[Option<u64>]) -> Result<()> {
        let mut line = Vec::new();
        write_json_line(&mut line, identities).about(SUBJECT)?;
        file.write_all(&line).about(SUBJECT)
    }
}

fn write_json_line(writer: &mut impl Write, value: &(impl Serialize + ?Sized)) -> io::Result<()> {
    serde_json::to_writer(&mut *writer, value)?;
    writer.write_all(b"\n")
}
