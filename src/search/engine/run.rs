//! Running a search: from the walker's entries to a collector's items.

use std::collections::BTreeSet;
use std::io::{self, Read, Seek};
use std::ops::ControlFlow::{self, Continue};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use super::collector::{Collector, Emit, Need};
use super::declaration::family_of;
use super::file::SearchedFile;
use super::grammar::Family;
use super::matched::MatchedText;
use super::search::Search;
use super::subject::Subject;
use super::targets::Targets;
use crate::content::buffer::ReadBuffer;
use crate::content::syntax::MAX_SOURCE_BYTES;
use crate::name::Name;
use crate::search::index::{self, IndexFilter};
use crate::search::pattern::Matcher;
use crate::search::read_ahead::{SMALLEST_READ_AHEAD, read_ahead};
use crate::search::scan::{Length, OpenText, ScanOptions, Scanner};
use crate::search::walk::{Entry, Gaps, Sink, Visitor, Walk};
use crate::workspace::Kind;

/// Most source files fit, and so take one read and no copy.
const BUFFER: usize = 128 * 1024;

/// A pipe is searched as soon as a byte order mark could be told.
const LONGEST_BOM: usize = 3;

/// The largest text that is held whole, for a collector that does not parse it as code.
const LARGEST_TEXT: usize = 64 << 20;

/// What a search left out.
#[derive(Debug, Default)]
pub struct SearchOutcome {
    pub gaps: Gaps,
    pub skipped_binaries: bool,
    /// There were matches that did not meet the search's conditions.
    pub dropped_matches: bool,
    /// The files with a match that have no grammar, or could not be parsed.
    pub unparsed: BTreeSet<String>,
}

impl SearchOutcome {
    /// Takes in the outcome of a later search of the same files.
    pub fn follow_with(&mut self, mut later: Self) {
        later.dropped_matches |= self.dropped_matches;
        later.unparsed.append(&mut self.unparsed);
        *self = later;
    }
}

impl Search<'_> {
    /// Searches `targets`. `deliver` gets the collector's items on this thread, in order, until it breaks.
    pub fn run<C: Collector>(
        &self,
        walk: Walk,
        targets: &Targets,
        collector: &C,
        mut deliver: impl FnMut(C::Item) -> ControlFlow<()>,
    ) -> SearchOutcome {
        let run = Run::new(self, targets, collector);
        let can_use_index = run.can_use_index();
        let index = if can_use_index {
            IndexFilter::for_content(walk.workspace, self.pattern, &self.scan, self.binaries)
        } else {
            None
        };
        let mut unparsed = BTreeSet::new();
        let walk = walk.narrowed(index.as_ref());
        let mut gaps = walk.run(targets.starts(), &run, |event| {
            event.deliver(&mut deliver, &mut unparsed)
        });
        if let Some(index) = &index {
            index.refresh_if_stale();
        } else if can_use_index {
            gaps.advice = index::suggestion(walk.workspace, gaps.cost);
        }
        run.outcome(gaps, unparsed)
    }

    /// Searches a pipe as its lines come. `lines_before` of them were read and dropped earlier.
    pub fn run_on_stream<C: Collector>(
        &self,
        stream: &mut dyn Read,
        lines_before: u64,
        collector: &C,
        mut deliver: impl FnMut(C::Item) -> ControlFlow<()>,
    ) -> io::Result<SearchOutcome> {
        let targets = Targets::default();
        let run = Run::new(self, &targets, collector);
        let Worker { buffer, scanner } = &mut run.scratch();
        let subject = Subject::stdin(lines_before);
        let text = OpenText::read(
            stream,
            buffer,
            LONGEST_BOM,
            subject.name,
            self.scan.encoding,
        )?;
        let mut unparsed = BTreeSet::new();
        run.search(scanner, &subject, text, &mut |event, _| {
            event.deliver(&mut deliver, &mut unparsed)
        })?;
        Ok(run.outcome(Gaps::default(), unparsed))
    }
}

/// What goes from a worker to the delivering thread.
enum SearchEvent<T> {
    Item(T),
    Unparsed(String),
}

impl<T> SearchEvent<T> {
    fn deliver(
        self,
        deliver: &mut impl FnMut(T) -> ControlFlow<()>,
        unparsed: &mut BTreeSet<String>,
    ) -> ControlFlow<()> {
        match self {
            Self::Item(item) => deliver(item),
            Self::Unparsed(path) => {
                unparsed.insert(path);
                Continue(())
            }
        }
    }
}

/// One search under way, shared by the threads.
struct Run<'a, C> {
    search: &'a Search<'a>,
    targets: &'a Targets,
    collector: &'a C,
    skipped_binaries: AtomicBool,
    dropped_matches: AtomicBool,
}

/// What one thread reuses from file to file.
struct Worker {
    buffer: ReadBuffer,
    scanner: Scanner,
}

impl<C: Collector> Visitor for Run<'_, C> {
    type Item = SearchEvent<C::Item>;
    type Scratch = Worker;
    const BATCH: usize = 32;

    fn scratch(&self) -> Worker {
        let Search { scan, only, .. } = *self.search;
        let numbered = scan.numbered || only.needs_grammar() || self.targets.has_lines();
        Worker {
            buffer: ReadBuffer::new(BUFFER),
            scanner: Scanner::new(self.search.pattern, ScanOptions { numbered, ..scan }),
        }
    }

    fn visit(
        &self,
        worker: &mut Worker,
        entry: &Entry,
        sink: &mut Sink<Self::Item>,
    ) -> io::Result<()> {
        if entry.kind != Kind::File {
            return Ok(());
        }
        let subject = Subject::of(entry, self.targets.lines(entry.start));
        let emit = &mut |event, weight| sink.emit(event, weight);
        if self.needs_text(subject.name) {
            return self.search_to_hold(worker, entry, &subject, emit);
        }
        let Worker { buffer, scanner } = worker;
        let mut search = |reader: &mut dyn Read| {
            let text = self.open(reader, buffer, &subject)?;
            self.search(scanner, &subject, text, emit)
        };
        let mut file = entry.open_abridged()?;
        // In a folder, the other cores have files of their own to search.
        if entry.is_named() && entry.stat()?.size >= SMALLEST_READ_AHEAD {
            read_ahead(file, search)
        } else {
            search(&mut file)
        }
    }
}

impl<'a, C: Collector> Run<'a, C> {
    fn new(search: &'a Search<'a>, targets: &'a Targets, collector: &'a C) -> Self {
        Self {
            search,
            targets,
            collector,
            skipped_binaries: AtomicBool::new(false),
            dropped_matches: AtomicBool::new(false),
        }
    }

    fn outcome(self, gaps: Gaps, unparsed: BTreeSet<String>) -> SearchOutcome {
        SearchOutcome {
            gaps,
            skipped_binaries: self.skipped_binaries.into_inner(),
            dropped_matches: self.dropped_matches.into_inner(),
            unparsed,
        }
    }

    /// The index rules out the files in a folder that have no match, and reads only our own regexes.
    fn can_use_index(&self) -> bool {
        self.search.uses_index
            && matches!(self.search.pattern.matcher, Matcher::Rust(_))
            && !self.collector.wants_misses()
            && self
                .targets
                .starts()
                .iter()
                .any(|(_, meta)| meta.kind == Kind::Dir)
    }

    fn needs_text(&self, name: &Path) -> bool {
        self.search.only.needs_grammar() || self.collector.need(name) != Need::Lines
    }

    fn open<'t>(
        &self,
        reader: &'t mut dyn Read,
        buffer: &'t mut [u8],
        subject: &Subject,
    ) -> io::Result<OpenText<'t>> {
        let encoding = self.search.scan.encoding;
        let mut text = OpenText::read(reader, buffer, BUFFER, subject.name, encoding)?;
        if !text.is_whole()
            && let Some(entry) = subject.entry
        {
            text.length = Length::Stored(entry.stat()?.size);
        }
        Ok(text)
    }

    /// Searches a file whose text is needed if it has a match.
    fn search_to_hold(
        &self,
        Worker { buffer, scanner }: &mut Worker,
        entry: &Entry,
        subject: &Subject,
        emit: Emit<SearchEvent<C::Item>>,
    ) -> io::Result<()> {
        let mut file = entry.open()?;
        let mut text = self.open(&mut file, buffer, subject)?;
        if text.is_whole() || text.is_binary || subject.is_named || self.collector.wants_misses() {
            return self.search(scanner, subject, text, emit);
        }
        // Holding every large file would cost more than reading a few of them again.
        if !scanner.has_match(&mut text)? {
            return Ok(());
        }
        file.rewind()?;
        let text = self.open(&mut file, buffer, subject)?;
        self.search(scanner, subject, text, emit)
    }

    fn search(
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
        let mut matched = None;
        if self.needs_text(subject.name) {
            let held = self.hold(scanner, subject, &mut text)?;
            if held.is_unparsed {
                let path = Name(subject.shown).to_string();
                if emit(SearchEvent::Unparsed(path), subject.shown.len()).is_break() {
                    return Ok(());
                }
            }
            if held.has_no_match && !self.collector.wants_misses() {
                return Ok(());
            }
            matched = held.matched;
        }
        let file = SearchedFile {
            subject,
            matched: matched.as_ref(),
            search: self.search,
            scanner,
            text,
        };
        self.collector.collect(file, &mut |item, weight| {
            emit(SearchEvent::Item(item), weight)
        })
    }

    /// Reads all of a text and, if it has a match, parses it as far as is needed.
    fn hold(
        &self,
        scanner: &mut Scanner,
        subject: &Subject,
        text: &mut OpenText,
    ) -> io::Result<Held> {
        let only = self.search.only;
        let need = self.collector.need(subject.name);
        let is_parsable = match family_of(subject.name, &text.start()[text.form.bom..]) {
            _ if text.is_binary || subject.entry.is_none() => false,
            Some(family) => family == Family::Code || !only.code,
            None => false,
        };
        let parses = is_parsable && (only.needs_grammar() || need == Need::Outline);
        if (parses || !only.needs_grammar()) && subject.entry.is_some() {
            text.read_rest(if need == Need::Text {
                LARGEST_TEXT
            } else {
                MAX_SOURCE_BYTES
            })?;
        }
        if only.needs_grammar() && !(parses && text.is_whole()) {
            return Ok(Held::dropped(scanner.has_match(text)?));
        }
        if !text.is_whole() {
            return Ok(Held {
                is_unparsed: parses,
                ..Held::default()
            });
        }
        let Some(mut matched) = MatchedText::scan(scanner, text, subject)? else {
            return Ok(Held::dropped(false));
        };
        let mut is_unparsed = false;
        if parses {
            let found = matched.lines.len();
            let wants_outline = need == Need::Outline;
            is_unparsed = matched
                .sift(subject.name, self.search, scanner.matcher(), wants_outline)
                .is_err();
            if matched.lines.len() < found {
                self.dropped_matches.store(true, Ordering::Relaxed);
            }
        }
        if matched.lines.is_empty() || (is_unparsed && only.needs_grammar()) {
            return Ok(Held::dropped(is_unparsed));
        }
        Ok(Held {
            matched: Some(matched),
            is_unparsed,
            has_no_match: false,
        })
    }
}

/// The outcome of trying to hold a text whole. By default it was too large, and is still to be scanned.
#[derive(Default)]
struct Held {
    matched: Option<MatchedText>,
    /// It should have been parsed, and could not be.
    is_unparsed: bool,
    /// It is known to have no match that counts.
    has_no_match: bool,
}

impl Held {
    fn dropped(is_unparsed: bool) -> Self {
        Self {
            matched: None,
            is_unparsed,
            has_no_match: true,
        }
    }
}
