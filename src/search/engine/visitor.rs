//! What a worker does with each of the walker's entries: open it, and hand its text to the collector.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io::{self, Read, Seek};
use std::ops::ControlFlow::Continue;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use super::collector::{Collector, Emit, Need};
use super::file::SearchedFile;
use super::hold::{Held, hold};
use super::outcome::{SearchEvent, SearchOutcome};
use super::search::{Documents, Search};
use super::subject::Subject;
use super::targets::Targets;
use crate::content::buffer::ReadBuffer;
use crate::content::document::{Format, each_text, shown_path};
use crate::error::About;
use crate::name::Name;
use crate::search::read_ahead::{SMALLEST_READ_AHEAD, read_ahead};
use crate::search::scan::{Length, OpenText, ScanOptions, Scanner};
use crate::search::walk::{Entry, EntryPaths, Sink, Visitor, Walk};
use crate::workspace::Kind;

/// Most source files fit, and so take one read and no copy.
const BUFFER: usize = 128 * 1024;

/// The search of a pipe starts after this many bytes, which are enough to recognise a byte order mark.
const LONGEST_BOM: usize = 3;

/// One search under way, shared by the threads.
pub(super) struct SearchVisitor<'a, C> {
    search: &'a Search<'a>,
    walk: Walk<'a>,
    targets: &'a Targets,
    collector: &'a C,
    // These are shared flags and not events: the walker counts any event as a result, and explains
    // an empty result only if there was none.
    skipped_binaries: AtomicBool,
    skipped_documents: Mutex<BTreeSet<String>>,
    dropped_matches: AtomicBool,
    unpacked_files: AtomicBool,
}

/// What one thread reuses from file to file.
pub(super) struct SearchScratch {
    buffer: ReadBuffer,
    scanner: Scanner,
}

/// What became of a file whose start was read.
#[derive(PartialEq, Eq)]
enum Visited {
    Done,
    /// It is an archive, a compressed file or a document, and is still to be unpacked and searched.
    Packed,
}

impl<C: Collector> Visitor for SearchVisitor<'_, C> {
    type Item = SearchEvent<C::Item>;
    type Scratch = SearchScratch;
    const BATCH: usize = 32;

    fn scratch(&self) -> SearchScratch {
        let Search { scan, only, .. } = *self.search;
        let numbered = scan.numbered || only.needs_grammar() || self.targets.has_lines();
        SearchScratch {
            buffer: ReadBuffer::new(BUFFER),
            scanner: Scanner::new(self.search.pattern, ScanOptions { numbered, ..scan }),
        }
    }

    fn visit(
        &self,
        scratch: &mut SearchScratch,
        entry: &Entry,
        sink: &mut Sink<Self::Item>,
    ) -> io::Result<()> {
        if entry.kind != Kind::File {
            return Ok(());
        }
        let part = self.targets.part(entry.start);
        let subject = Subject::of(entry, part.lines.as_ref());
        let emit = &mut |event, weight| sink.emit(event, weight);
        let visited = if !part.inside.as_os_str().is_empty() {
            Visited::Packed
        } else if self.needs_text(subject.name) {
            self.load_file(scratch, entry, &subject, emit)?
        } else {
            self.scan_file(scratch, entry, &subject, emit)?
        };
        if visited == Visited::Packed {
            self.unpacked_files.store(true, Ordering::Relaxed);
            self.visit_document(scratch, entry, &subject, &part.inside, emit)?;
        }
        Ok(())
    }
}

impl<'a, C: Collector> SearchVisitor<'a, C> {
    pub fn new(
        search: &'a Search<'a>,
        walk: Walk<'a>,
        targets: &'a Targets,
        collector: &'a C,
    ) -> Self {
        Self {
            search,
            walk,
            targets,
            collector,
            skipped_binaries: AtomicBool::new(false),
            skipped_documents: Mutex::default(),
            dropped_matches: AtomicBool::new(false),
            unpacked_files: AtomicBool::new(false),
        }
    }

    /// Completes `outcome` with what the workers saw.
    pub fn finish(self, outcome: SearchOutcome) -> SearchOutcome {
        SearchOutcome {
            skipped_binaries: self.skipped_binaries.into_inner(),
            skipped_documents: self
                .skipped_documents
                .into_inner()
                .unwrap_or_else(PoisonError::into_inner),
            dropped_matches: self.dropped_matches.into_inner(),
            unpacked_files: self.unpacked_files.into_inner(),
            ..outcome
        }
    }

    pub fn visit_stream(
        &self,
        stream: &mut dyn Read,
        lines_before: u64,
        emit: Emit<SearchEvent<C::Item>>,
    ) -> io::Result<()> {
        let SearchScratch { buffer, scanner } = &mut self.scratch();
        let subject = Subject::stdin(lines_before);
        let text = OpenText::read(
            stream,
            buffer,
            LONGEST_BOM,
            subject.name,
            self.search.scan.encoding,
        )?;
        self.search_text(scanner, &subject, text, emit)
    }

    /// Whether a file with a match is held whole, rather than only scanned.
    fn needs_text(&self, name: &Path) -> bool {
        self.search.only.needs_grammar() || self.collector.need(name) != Need::Lines
    }

    /// Searches a file of which only the matching lines are needed, so that the index may skip the rest.
    fn scan_file(
        &self,
        SearchScratch { buffer, scanner }: &mut SearchScratch,
        entry: &Entry,
        subject: &Subject,
        emit: Emit<SearchEvent<C::Item>>,
    ) -> io::Result<Visited> {
        let mut search = |reader: &mut dyn Read| {
            let text = self.open(reader, buffer, subject)?;
            self.search_stored(scanner, subject, text, emit)
        };
        let mut file = entry.open_abridged()?;
        // In a folder, the other cores have files of their own to search.
        if entry.is_named() && entry.stat()?.size >= SMALLEST_READ_AHEAD {
            read_ahead(file, search)
        } else {
            search(&mut file)
        }
    }

    /// Searches a file whose whole text is needed if it has a match.
    fn load_file(
        &self,
        SearchScratch { buffer, scanner }: &mut SearchScratch,
        entry: &Entry,
        subject: &Subject,
        emit: Emit<SearchEvent<C::Item>>,
    ) -> io::Result<Visited> {
        let mut file = entry.open()?;
        let mut text = self.open(&mut file, buffer, subject)?;
        let is_plain = !text.is_binary && !is_packed(subject, &text);
        if text.is_whole() || !is_plain || subject.is_named || self.collector.wants_misses() {
            return self.search_stored(scanner, subject, text, emit);
        }
        // Holding every large file would cost more than reading a few of them again.
        if !scanner.has_match(&mut text)? {
            return Ok(Visited::Done);
        }
        file.rewind()?;
        let text = self.open(&mut file, buffer, subject)?;
        self.search_stored(scanner, subject, text, emit)
    }

    /// Searches each text of an archive, a compressed file or a document, at or below `inside`.
    fn visit_document(
        &self,
        SearchScratch { buffer, scanner }: &mut SearchScratch,
        entry: &Entry,
        outer: &Subject,
        inside: &Path,
        emit: Emit<SearchEvent<C::Item>>,
    ) -> io::Result<()> {
        let shown = Path::new(OsStr::from_bytes(entry.shown));
        let admits = |member: &Path| self.admits_member(entry, shown, inside, member);
        each_text(entry.open()?, shown, inside, &admits, &mut |text| {
            let text = match text {
                Ok(text) => text,
                Err(error) => return emit(SearchEvent::Failed(error.into()), entry.shown.len()),
            };
            let subject = outer.unpacked(text.shown, text.name, text.is_member, text.pages);
            // If `emit` has had enough, the rest of the document is not unpacked.
            let mut flow = Continue(());
            let emit_and_remember = &mut |event, weight| {
                flow = emit(event, weight);
                flow
            };
            let searched = match self.open(text.reader, buffer, &subject) {
                Ok(text) => self.search_text(scanner, &subject, text, emit_and_remember),
                Err(error) => Err(error),
            };
            match searched.about(Name(subject.shown)) {
                Ok(()) => flow,
                Err(error) => emit(SearchEvent::Failed(error.into()), entry.shown.len()),
            }
        });
        Ok(())
    }

    /// Whether the policy and the filter let a search into `member`, a path that starts with `archive`.
    fn admits_member(&self, entry: &Entry, archive: &Path, inside: &Path, member: &Path) -> bool {
        let in_archive = member.strip_prefix(archive).unwrap_or(member);
        if self
            .walk
            .workspace
            .hides(&entry.place().path().join(in_archive), false)
        {
            return false;
        }
        // In a folder, it is the archive that the filter has judged.
        if !entry.is_named() {
            return true;
        }
        let filter = self.walk.options.filter.rules(self.walk.workspace);
        let start = shown_path(archive, inside);
        member
            .ancestors()
            .take_while(|path| *path != start)
            .all(|path| {
                let below = path.strip_prefix(&start).unwrap_or(path);
                let name = path.file_name().unwrap_or_default();
                let paths = EntryPaths {
                    shown: Name::of(path).0,
                    below: Name::of(below).0,
                    walked: Name::of(path).0,
                    name: name.as_bytes(),
                };
                filter.admits(paths, path != member)
            })
    }

    /// Reads the start of a text, which is all of most files.
    fn open<'t>(
        &self,
        reader: &'t mut dyn Read,
        buffer: &'t mut [u8],
        subject: &Subject,
    ) -> io::Result<OpenText<'t>> {
        let encoding = self.search.scan.encoding;
        let mut text = OpenText::read(reader, buffer, BUFFER, subject.name, encoding)?;
        if subject.is_unpacked {
            text.length = Length::Unpacked;
        } else if let Some(entry) = subject.entry
            && !text.is_whole()
        {
            text.length = Length::Stored(entry.stat()?.size);
        }
        Ok(text)
    }

    /// Searches the bytes of a file on the disk, unless they are packed.
    fn search_stored(
        &self,
        scanner: &mut Scanner,
        subject: &Subject,
        text: OpenText,
        emit: Emit<SearchEvent<C::Item>>,
    ) -> io::Result<Visited> {
        let documents = self.search.documents;
        if documents != Documents::Never && is_packed(subject, &text) {
            if subject.is_named || documents == Documents::All {
                return Ok(Visited::Packed);
            }
            if !self.search.binaries {
                let mut skipped = self
                    .skipped_documents
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner);
                skipped.insert(Name(subject.shown).to_string());
                return Ok(Visited::Done);
            }
        }
        self.search_text(scanner, subject, text, emit)?;
        Ok(Visited::Done)
    }

    /// Hands a text to the collector, after holding and parsing it if that is needed.
    fn search_text(
        &self,
        scanner: &mut Scanner,
        subject: &Subject,
        mut text: OpenText,
        emit: Emit<SearchEvent<C::Item>>,
    ) -> io::Result<()> {
        if text.is_binary && !subject.is_named && !self.search.binaries {
            self.skipped_binaries.store(true, Ordering::Relaxed);
            return Ok(());
        }
        let mut held = Held::default();
        if self.needs_text(subject.name) {
            held = hold(
                self.search,
                self.collector.need(subject.name),
                scanner,
                subject,
                &mut text,
            )?;
        }
        if held.dropped_matches {
            self.dropped_matches.store(true, Ordering::Relaxed);
        }
        if held.is_unparsed {
            let path = Name(subject.shown).to_string();
            if emit(SearchEvent::Unparsed(path), subject.shown.len()).is_break() {
                return Ok(());
            }
        }
        if held.has_no_match && !self.collector.wants_misses() {
            return Ok(());
        }
        let file = SearchedFile {
            subject,
            matched: held.matched.as_ref(),
            search: self.search,
            scanner,
            text,
        };
        self.collector.collect(file, &mut |item, weight| {
            emit(SearchEvent::Item(item), weight)
        })
    }
}

fn is_packed(subject: &Subject, text: &OpenText) -> bool {
    Format::of(subject.name, text.start()).is_some_and(Format::is_packed)
}
