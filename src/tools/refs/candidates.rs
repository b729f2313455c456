//! Finding the files that have some words, with no parse.

use std::collections::BTreeSet;
use std::io;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use crate::name::Name;
use crate::search::{Collector, DeclarationStyle, Emit, FileRole, SearchedFile, Target};

/// A file of code that has some of the words.
pub struct FileWithNames {
    pub target: Target,
    pub role: FileRole,
    /// The positions of those words among the names.
    pub names: BTreeSet<usize>,
}

/// Any file that has some of the words.
pub enum Sighting {
    Code(FileWithNames),
    /// With its path.
    NoCode(String),
    Secret(String),
}

/// Finds which of the names each file has.
pub struct CandidateFinder<'a> {
    pub names: &'a [Arc<str>],
}

impl CandidateFinder<'_> {
    /// The positions of the names that `file` has.
    fn names_in(&self, file: SearchedFile) -> io::Result<BTreeSet<usize>> {
        let mut positions = BTreeSet::new();
        file.lines(|line| {
            if !line.is_match {
                return Continue(());
            }
            for found in line.matches() {
                let word = &line.bytes[found];
                positions.extend(self.names.iter().position(|name| name.as_bytes() == word));
            }
            if positions.len() == self.names.len() {
                return Break(());
            }
            Continue(())
        })?;
        Ok(positions)
    }
}

impl Collector for CandidateFinder<'_> {
    type Item = Sighting;

    fn collect(&self, file: SearchedFile, emit: Emit<Sighting>) -> io::Result<()> {
        let subject = file.subject;
        let facts = file.facts();
        let is_binary = file.is_binary();
        let names = self.names_in(file)?;
        if names.is_empty() {
            return Ok(());
        }
        let is_code = !is_binary && DeclarationStyle::of(subject.name, facts.start()).is_code();
        let path = Name(subject.shown).to_string();
        let sighting = if !is_code {
            Sighting::NoCode(path)
        } else if facts.is_secret() {
            Sighting::Secret(path)
        } else {
            Sighting::Code(FileWithNames {
                target: subject.as_target()?,
                role: facts.role(),
                names,
            })
        };
        let _ = emit(sighting, 3 * subject.shown.len());
        Ok(())
    }
}
