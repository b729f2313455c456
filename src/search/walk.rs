//! The one walker: parallel, in path order, confined, and under one set of rules.

use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::Filter;
use super::entry::{Access, Entry};
use super::folder::{Folder, Route};
use super::gaps::{Gap, Gaps};
use super::ignores::{Ignores, VERSION_CONTROL};
use super::index::{FolderGuide, Guide, Hint};
use super::ordered::{self, Items, Work};
use crate::error::Error;
use crate::output::Name;
use crate::workspace::{Dir, Kind, Meta, Place, Workspace};

/// A file or folder that a call named.
pub type Start = (Place, Meta);

#[derive(Debug, Default)]
pub struct WalkOptions {
    pub no_hidden: bool,
    pub no_ignore: bool,
    /// Ignored entries are visited, though not entered.
    pub show_ignored: bool,
    /// A named folder is itself visited, as an entry of depth 0.
    pub show_starts: bool,
    pub follow: bool,
    pub max_depth: Option<usize>,
    pub filter: Filter,
}

/// What a walk does with each entry, on any thread.
pub trait Visitor: Sync {
    type Item: Send;
    /// What one thread reuses from entry to entry.
    type Scratch;
    /// The entries that make one job: few where each is costly, so that the threads share them.
    const BATCH: usize = 256;

    fn scratch(&self) -> Self::Scratch;

    /// Emits the entry's items until `sink` says to stop. The entry may then be visited again.
    fn visit(
        &self,
        scratch: &mut Self::Scratch,
        entry: &Entry,
        sink: &mut Sink<Self::Item>,
    ) -> io::Result<()>;

    /// Whether a folder, or an ignored file, could hold or be a result.
    fn cares_for(&self, _entry: &Entry) -> bool {
        true
    }
}

/// Takes a visitor's items.
pub struct Sink<'s, 'a, T>(&'s mut Items<'a, Event<T>>);

impl<T> Sink<'_, '_, T> {
    /// Takes an item that owns about `weight` bytes of heap.
    pub fn emit(&mut self, item: T, weight: usize) -> ControlFlow<()> {
        self.0.emit(Event::Item(item), weight)
    }
}

enum Event<T> {
    Item(T),
    Gap(Gap),
}

#[derive(Clone, Copy)]
pub struct Walk<'a> {
    pub workspace: &'a Workspace,
    pub options: &'a WalkOptions,
    pub cancelled: &'a AtomicBool,
    pub guide: Option<&'a Guide<'a>>,
}

impl<'a> Walk<'a> {
    /// This walk, passing over what `guide` rules out. The index knows nothing of where links lead.
    #[must_use]
    pub fn guided(self, guide: Option<&'a Guide<'a>>) -> Self {
        Self {
            guide: guide.filter(|_| !self.options.follow),
            ..self
        }
    }

    /// Visits each start that is no folder, and all that is below the others. `deliver` gets the
    /// items on this thread, in order, until it breaks.
    pub fn run<V: Visitor>(
        self,
        starts: &[Start],
        visitor: &V,
        mut deliver: impl FnMut(V::Item) -> ControlFlow<()>,
    ) -> Gaps {
        let mut found_nothing = true;
        let gaps = self.run_once(starts, visitor, &mut |item| {
            found_nothing = false;
            deliver(item)
        });
        // What is ignored or skipped is told only to explain an empty result, so a guide leaves it till then.
        if found_nothing && self.guide.is_some_and(Guide::widen) {
            self.run_once(starts, visitor, &mut deliver)
        } else {
            gaps
        }
    }

    fn run_once<V: Visitor>(
        self,
        starts: &[Start],
        visitor: &V,
        deliver: &mut dyn FnMut(V::Item) -> ControlFlow<()>,
    ) -> Gaps {
        let asks_policy = self.options.follow
            || starts
                .iter()
                .any(|(start, _)| self.workspace.may_hide_below(start.path()));
        let mut gaps = Gaps {
            may_deny: self.workspace.policy().has_deny_rules(),
            ..Gaps::default()
        };
        let jobs = (0..starts.len()).map(Job::Start).collect();
        ordered::run(
            &Walker {
                walk: self,
                starts,
                visitor,
                asks_policy,
            },
            jobs,
            &mut |event| match event {
                Event::Item(item) => deliver(item),
                Event::Gap(gap) => {
                    gaps.add(gap);
                    Continue(())
                }
            },
        );
        gaps
    }

    /// Every regular file, in order, for a caller that needs them all at once.
    pub fn files(self, starts: &[Start]) -> (Vec<Place>, Gaps) {
        struct Files;
        impl Visitor for Files {
            type Item = Place;
            type Scratch = ();
            fn scratch(&self) {}
            fn visit(&self, (): &mut (), entry: &Entry, sink: &mut Sink<Place>) -> io::Result<()> {
                if entry.kind == Kind::File {
                    let _ = sink.emit(entry.place(), 2 * entry.shown.len());
                }
                Ok(())
            }
        }
        let mut files = Vec::new();
        let gaps = self.run(starts, &Files, |file| {
            files.push(file);
            Continue(())
        });
        (files, gaps)
    }
}

enum Job {
    Start(usize),
    /// Visit these entries, of which only the last may be a folder.
    Visit(Arc<Folder>, Range<usize>),
}

struct Walker<'a, V> {
    walk: Walk<'a>,
    starts: &'a [Start],
    visitor: &'a V,
    asks_policy: bool,
}

/// A thread's buffers for the two spellings of an entry's path.
struct Scratch<S> {
    visitor: S,
    walked: Vec<u8>,
    shown: Vec<u8>,
}

type Events<'a, V> = Items<'a, Event<<V as Visitor>::Item>>;

impl<V: Visitor> Work for Walker<'_, V> {
    type Job = Job;
    type Item = Event<V::Item>;
    type Scratch = Scratch<V::Scratch>;

    fn scratch(&self) -> Self::Scratch {
        Scratch {
            visitor: self.visitor.scratch(),
            walked: Vec::new(),
            shown: Vec::new(),
        }
    }

    fn run(&self, scratch: &mut Self::Scratch, job: Job, events: &mut Events<V>) -> Vec<Job> {
        let (result, subject) = match &job {
            _ if self.walk.cancelled.load(Ordering::Relaxed) => return Vec::new(),
            Job::Start(index) => (self.start(scratch, *index, events), &self.starts[*index].0),
            Job::Visit(folder, range) => (
                self.visit_all(scratch, folder, range.clone(), events),
                &folder.route.place,
            ),
        };
        result.unwrap_or_else(|error| {
            report(events, subject.name(), error);
            Vec::new()
        })
    }
}

impl<V: Visitor> Walker<'_, V> {
    fn start(
        &self,
        scratch: &mut Scratch<V::Scratch>,
        start: usize,
        events: &mut Events<V>,
    ) -> io::Result<Vec<Job>> {
        let (place, meta) = &self.starts[start];
        if meta.kind != Kind::Dir
            || (self.walk.options.show_starts && place.shown().file_name().is_some())
        {
            let (shown, name) = (
                place.name().0,
                place.shown().file_name().unwrap_or_default().as_bytes(),
            );
            let entry = Entry {
                shown,
                below: name,
                name,
                kind: meta.kind,
                depth: 0,
                start,
                ignored: false,
                access: Access::At(place),
                hint: &Hint::None,
            };
            let visited = self
                .visitor
                .visit(&mut scratch.visitor, &entry, &mut Sink(events));
            if events.is_full() {
                events.keep(0);
                return Ok(vec![Job::Start(start)]);
            }
            visited?;
        }
        if meta.kind != Kind::Dir || self.walk.options.max_depth == Some(0) {
            return Ok(Vec::new());
        }
        let ignores = (!self.walk.options.no_ignore).then(|| Ignores::above(place));
        let dir = place.root().dir().open_dir_below(place.relative())?;
        let guide = self.walk.guide.and_then(|guide| guide.at(place));
        let mut folder = list(
            guide.as_ref(),
            dir,
            Route::to_start(place, start),
            ignores.as_ref(),
        )?;
        if !place.is_root() {
            folder.ignores = folder
                .ignores
                .map(|ignores| ignores.unless_total(&folder.route.walked));
        }
        Ok(self.batches(self.narrowed(guide, folder)))
    }

    /// Cuts a folder's entries into jobs, each ending at the latest with an entry that may be entered.
    fn batches(&self, folder: Folder) -> Vec<Job> {
        let options = self.walk.options;
        let goes_deeper = options
            .max_depth
            .is_none_or(|deepest| folder.route.depth + 1 < deepest);
        let (folder, mut jobs, mut first) = (Arc::new(folder), Vec::new(), 0);
        for index in 0..folder.len() {
            let kind = folder.entry(index).1;
            let enterable =
                goes_deeper && (kind == Kind::Dir || (kind == Kind::Symlink && options.follow));
            if enterable || index + 1 - first == V::BATCH || index + 1 == folder.len() {
                jobs.push(Job::Visit(folder.clone(), first..index + 1));
                first = index + 1;
            }
        }
        jobs
    }

    fn visit_all(
        &self,
        scratch: &mut Scratch<V::Scratch>,
        folder: &Arc<Folder>,
        range: Range<usize>,
        events: &mut Events<V>,
    ) -> io::Result<Vec<Job>> {
        let dir = folder.dir()?;
        scratch.walked.clone_from(&folder.route.walked);
        scratch.shown.clone_from(&folder.route.shown);
        for index in range.clone() {
            let held = events.held();
            let inner = self.visit_one(scratch, folder, &dir, index, events);
            if events.is_full() {
                events.keep(held);
                return Ok(vec![Job::Visit(folder.clone(), index..range.end)]);
            }
            match inner {
                Break(inner) => return Ok(self.batches(*inner)),
                Continue(()) if events.is_stopped() => break,
                Continue(()) => {}
            }
        }
        Ok(Vec::new())
    }

    /// Judges and visits one entry, and breaks with its listing if it is a folder to enter.
    fn visit_one(
        &self,
        scratch: &mut Scratch<V::Scratch>,
        folder: &Folder,
        dir: &Dir,
        index: usize,
        events: &mut Events<V>,
    ) -> ControlFlow<Box<Folder>> {
        let (options, route, (name, kind)) =
            (self.walk.options, &folder.route, folder.entry(index));
        if !self.is_visible(route, name, kind) {
            return Continue(());
        }
        for (path, prefix) in [
            (&mut scratch.walked, &route.walked),
            (&mut scratch.shown, &route.shown),
        ] {
            path.truncate(prefix.len());
            path.extend_from_slice(name);
        }
        let (shown, below) = (scratch.shown.as_slice(), &scratch.shown[route.start_len..]);
        let follows = options.follow && kind == Kind::Symlink;
        let target = follows.then(|| self.target_of(route, name)).flatten();
        let (kind, access) = target
            .as_ref()
            .map_or((kind, Access::In(dir, folder)), |(place, kind)| {
                (*kind, Access::At(place))
            });
        if !options.filter.admits(shown, below, name, kind == Kind::Dir) {
            return Continue(());
        }
        let ignored = folder
            .ignores
            .as_ref()
            .is_some_and(|ignores| ignores.excludes(&scratch.walked, name, kind == Kind::Dir));
        let (depth, hint) = (route.depth + 1, folder.hint(index));
        let entry = Entry {
            shown,
            below,
            name,
            kind,
            depth,
            start: route.start,
            ignored,
            access,
            hint,
        };
        if ignored && !options.show_ignored {
            if self.visitor.cares_for(&entry) {
                let path = format!(
                    "{}{}",
                    entry.path(),
                    if kind == Kind::Dir { "/" } else { "" }
                );
                let _ = events.emit(Event::Gap(Gap::Ignored(path)), shown.len());
            }
            return Continue(());
        }
        if follows && target.is_none() {
            let _ = events.emit(
                Event::Gap(Gap::Unfollowed(entry.path().to_string())),
                shown.len(),
            );
        }
        if let Err(error) = self
            .visitor
            .visit(&mut scratch.visitor, &entry, &mut Sink(events))
        {
            report(events, entry.path(), error);
        }
        let within_depth = options
            .max_depth
            .is_none_or(|deepest| entry.depth < deepest);
        if kind == Kind::Dir && within_depth && !ignored && self.visitor.cares_for(&entry) {
            match self.enter(folder, &entry) {
                Ok(inner) => return Break(inner.into()),
                Err(error) => report(events, entry.path(), error),
            }
        }
        Continue(())
    }

    /// Whether an entry exists at all, as far as this walk may tell.
    fn is_visible(&self, route: &Route, name: &[u8], kind: Kind) -> bool {
        let options = self.walk.options;
        let real = || route.place.path().join(OsStr::from_bytes(name));
        !((options.no_hidden && name.starts_with(b"."))
            || (!options.no_ignore
                && matches!(name, [b'.' | b'_', ..])
                && VERSION_CONTROL.contains(&name))
            || (self.asks_policy && self.walk.workspace.hides(&real(), kind == Kind::Dir)))
    }

    fn target_of(&self, route: &Route, link: &[u8]) -> Option<(Place, Kind)> {
        let (place, meta) = self
            .walk
            .workspace
            .probe(route.place.path().join(OsStr::from_bytes(link)))?;
        (!route.loops_through(&place)).then_some((place, meta.kind))
    }

    fn enter(&self, parent: &Folder, entry: &Entry) -> io::Result<Folder> {
        let (dir, by_link) = match entry.access {
            Access::In(dir, _) => (dir.open_dir(entry.name)?, false),
            Access::At(place) => (place.root().dir().open_dir_below(place.relative())?, true),
        };
        let guide = self.walk.guide.and_then(|guide| guide.inside(entry.hint));
        let route = parent.route.to_child(entry.name, entry.place(), by_link);
        list(guide.as_ref(), dir, route, parent.ignores.as_ref())
            .map(|folder| self.narrowed(guide, folder))
    }

    fn narrowed(&self, guide: Option<FolderGuide>, mut folder: Folder) -> Folder {
        if let Some(guide) = guide {
            guide.narrow(&mut folder, &self.walk.options.filter);
        }
        folder
    }
}

fn list(
    guide: Option<&FolderGuide>,
    dir: Dir,
    route: Route,
    outer: Option<&Ignores>,
) -> io::Result<Folder> {
    match guide.and_then(|guide| guide.listing(&dir)) {
        Some(listing) => Ok(Folder::new(dir, route, outer, listing)),
        None => Folder::list(dir, route, outer),
    }
}

fn report<T>(events: &mut Items<Event<T>>, path: Name, error: io::Error) {
    // What vanished during the walk is no gap: a moment later it would not have been listed.
    if error.kind() != ErrorKind::NotFound {
        let _ = events.emit(
            Event::Gap(Gap::Unreadable(Error::io(path, error).into())),
            path.0.len(),
        );
    }
}
