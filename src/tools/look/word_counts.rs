//! Counting the words of a question in every file.

use std::io;
use std::ops::ControlFlow::Continue;

use bstr::ByteSlice;

use super::file::LARGEST_HELD;
use super::ranking::RankedFile;
use crate::content::ranking::{Question, Tally};
use crate::content::span::Spans;
use crate::name::Name;
use crate::output::Output;
use crate::phrase::{counted, some_of};
use crate::search::{
    Collector, Emit, FileRole, Search, SearchOutcome, SearchedFile, Targets, Walk,
};
use crate::tools::searching::MOST_NAMED;
use crate::units;

/// The words of one file.
pub struct CountedFile {
    pub tally: Tally,
    pub role: FileRole,
    /// `None` if it has no word of the question, and counts only towards their rarity.
    pub ranked: Option<RankedFile>,
}

/// The files whose words were not all counted.
#[derive(Default)]
pub struct Uncounted {
    generated: usize,
    too_large: Vec<String>,
}

impl Uncounted {
    pub fn report(&self, out: &mut Output) {
        if self.generated > 0 {
            let files = counted(self.generated, "generated or vendored file");
            out.note(format!(
                "{files} not ranked; name their folder to rank them"
            ));
        }
        if !self.too_large.is_empty() {
            let first = &self.too_large[..self.too_large.len().min(MOST_NAMED)];
            let files = some_of(first, self.too_large.len());
            let size = units::size(LARGEST_HELD as u64);
            out.note(format!("only the first {size} counted of {files}"));
        }
    }
}

/// The words of all the files in a search.
pub struct WordCounts {
    pub files: Vec<CountedFile>,
    pub uncounted: Uncounted,
    pub outcome: SearchOutcome,
}

impl WordCounts {
    /// Translations, lock files and bundles are much of a project's bytes, and hardly ever the answer.
    /// They are read only if no other file has a word of the question.
    pub fn of(question: &Question, search: Search, walk: Walk, targets: &Targets) -> Self {
        let count = |reads_generated| {
            let counter = WordCounter {
                question,
                reads_generated,
            };
            counter.count_all(search, walk, targets)
        };
        let counts = count(false);
        let has_words = counts.files.iter().any(|file| file.ranked.is_some());
        if has_words || counts.uncounted.generated == 0 {
            return counts;
        }
        count(true)
    }
}

/// What a worker has to say of a file.
enum CountEvent {
    Counted(Box<CountedFile>),
    Generated,
    /// With its path.
    TooLarge(String),
}

/// Counts the question's words in each file.
struct WordCounter<'a> {
    question: &'a Question,
    reads_generated: bool,
}

impl WordCounter<'_> {
    fn count_all(&self, search: Search, walk: Walk, targets: &Targets) -> WordCounts {
        let mut files = Vec::new();
        let mut uncounted = Uncounted::default();
        let outcome = search.run(walk, targets, self, |event| {
            match event {
                CountEvent::Counted(file) => files.push(*file),
                CountEvent::Generated => uncounted.generated += 1,
                CountEvent::TooLarge(path) => uncounted.too_large.push(path),
            }
            Continue(())
        });
        WordCounts {
            files,
            uncounted,
            outcome,
        }
    }
}

impl Collector for WordCounter<'_> {
    type Item = CountEvent;

    fn wants_misses(&self) -> bool {
        true
    }

    fn collect(&self, mut file: SearchedFile, emit: Emit<CountEvent>) -> io::Result<()> {
        let subject = file.subject;
        let facts = file.facts();
        if file.is_binary() || facts.is_secret() {
            return Ok(());
        }
        let role = facts.role();
        if role == FileRole::Generated && !self.reads_generated && !subject.is_named {
            let _ = emit(CountEvent::Generated, 0);
            return Ok(());
        }
        let text = file.text(LARGEST_HELD)?;
        let tally = match subject.lines {
            Some(spans) => self.question.tally_bytes(&lines_in(&text, spans)),
            None => self.question.tally_bytes(&text),
        };
        if !file.is_whole() {
            let path = Name(subject.shown).to_string();
            if emit(CountEvent::TooLarge(path), subject.shown.len()).is_break() {
                return Ok(());
            }
        }
        let name = subject.name.file_stem().unwrap_or_default();
        let mut ranked = None;
        if !tally.is_empty()
            || !self
                .question
                .tally_bytes(name.as_encoded_bytes())
                .is_empty()
        {
            ranked = Some(RankedFile {
                path: subject.shown.into(),
                target: Some(subject.as_target()?),
                is_secret: false,
                matches: 0,
            });
        }
        let weight = tally.weight() + 3 * subject.shown.len();
        let counted = CountedFile {
            tally,
            role,
            ranked,
        };
        let _ = emit(CountEvent::Counted(Box::new(counted)), weight);
        Ok(())
    }
}

/// The lines of `text` that an address names.
fn lines_in(text: &[u8], spans: &Spans) -> Vec<u8> {
    let mut kept = Vec::new();
    for (number, line) in (1..).zip(text.lines_with_terminator()) {
        if spans.contains(number) {
            kept.extend_from_slice(line);
        }
    }
    kept
}
