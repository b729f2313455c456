//! One pass over the tree: listing folders and visiting batches of their entries, as ordered jobs.

use std::io::{self, ErrorKind};
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use super::entry::{Access, Entry};
use super::filter::EntryPaths;
use super::folder::{FolderKey, Hint, UnlistedFolder, WalkedFolder};
use super::gaps::{Gaps, WalkCost, WalkGap};
use super::members::walk_members;
use super::options::Walk;
use super::route::{DEEPEST, PathBuffers, WalkRoute};
use super::selection::{EntrySelection, Latch};
use super::start::{Archived, WalkStart};
use super::visitor::{Sink, Visitor, WalkEvent};
use crate::error::{Code, Error};
use crate::name::Name;
use crate::search::ignore::{IgnoreState, Ignores, Repositories};
use crate::search::ordered::{self, Items, Work};
use crate::workspace::{Dir, Kind, Place};

/// Walks from `starts` once, and passes the visitor's items to `deliver` until it breaks.
pub(super) fn walk_once<V: Visitor>(
    walk: Walk,
    starts: &[WalkStart],
    visitor: &V,
    deliver: &mut dyn FnMut(V::Item) -> ControlFlow<()>,
) -> Gaps {
    let began = Instant::now();
    let walker = Walker {
        walk,
        starts,
        visitor,
        selection: EntrySelection::new(walk, starts),
        repositories: &Repositories::new(walk.workspace),
        indexable_entries: AtomicUsize::new(0),
        has_delivered: Latch::default(),
    };
    let mut gaps = Gaps::new(
        walk.options.follow,
        walk.workspace.policy().has_deny_rules(),
    );
    let jobs = (0..starts.len()).map(WalkJob::Start).collect();
    ordered::run(&walker, jobs, &mut |event| match event {
        WalkEvent::Item(item) => {
            walker.has_delivered.set();
            deliver(item)
        }
        WalkEvent::Gap(gap) => {
            gaps.add(gap);
            Continue(())
        }
    });
    gaps.filter = walker.selection.outcome();
    gaps.cost = WalkCost {
        indexable_entries: walker.indexable_entries.into_inner(),
        time: began.elapsed(),
    };
    gaps
}

/// A piece of a walk for one thread.
enum WalkJob {
    /// Visit or list the start with this index.
    Start(usize),
    /// Visit these entries, of which only the last may be a folder to enter.
    Visit(Arc<WalkedFolder>, Range<usize>),
}

/// What the threads of one pass share.
struct Walker<'a, V> {
    walk: Walk<'a>,
    starts: &'a [WalkStart<'a>],
    visitor: &'a V,
    selection: EntrySelection<'a>,
    repositories: &'a Repositories<'a>,
    /// For [`WalkCost`].
    indexable_entries: AtomicUsize,
    has_delivered: Latch,
}

/// What one thread reuses from job to job.
struct WalkScratch<S> {
    visitor: S,
    paths: PathBuffers,
}

type Events<'a, V> = Items<'a, WalkEvent<<V as Visitor>::Item>>;

impl<V: Visitor> Work for Walker<'_, V> {
    type Job = WalkJob;
    type Item = WalkEvent<V::Item>;
    type Scratch = WalkScratch<V::Scratch>;

    fn scratch(&self) -> Self::Scratch {
        WalkScratch {
            visitor: self.visitor.scratch(),
            paths: PathBuffers::default(),
        }
    }

    fn run(
        &self,
        scratch: &mut Self::Scratch,
        job: WalkJob,
        events: &mut Events<V>,
    ) -> Vec<WalkJob> {
        if self.walk.cancelled.load(Relaxed) {
            return Vec::new();
        }
        let (next_jobs, subject) = match &job {
            WalkJob::Start(start) => (
                self.start(scratch, *start, events),
                self.starts[*start].place,
            ),
            WalkJob::Visit(folder, range) => (
                self.visit_batch(scratch, folder, range.clone(), events),
                &folder.route.place,
            ),
        };
        next_jobs.unwrap_or_else(|error| {
            report_error(events, subject.name(), error);
            Vec::new()
        })
    }
}

impl<V: Visitor> Walker<'_, V> {
    /// Visits a start, and lists it if it is a folder on the disk.
    fn start(
        &self,
        scratch: &mut WalkScratch<V::Scratch>,
        start: usize,
        events: &mut Events<V>,
    ) -> io::Result<Vec<WalkJob>> {
        let options = self.walk.options;
        let WalkStart {
            place,
            kind,
            archived,
        } = self.starts[start];
        let visited = self.visit_start(scratch, start, events);
        if events.is_full() {
            events.truncate(0);
            return Ok(vec![WalkJob::Start(start)]);
        }
        visited?;
        if kind != Kind::Dir || archived.is_some() || !options.reaches(1) {
            return Ok(Vec::new());
        }
        let ignores = if options.no_ignore {
            None
        } else {
            Some(Ignores::above(place, self.repositories))
        };
        let folder = UnlistedFolder::start(place, start, ignores, self.repositories)?;
        let key = self.walk.narrowing.and_then(|filter| filter.key_of(place));
        Ok(self.batches(self.list(folder, key)?))
    }

    /// Visits a start itself, if that is wanted, and all that it holds if it is in an archive.
    fn visit_start(
        &self,
        scratch: &mut WalkScratch<V::Scratch>,
        start: usize,
        events: &mut Events<V>,
    ) -> io::Result<()> {
        let WalkStart {
            place,
            kind,
            archived,
        } = self.starts[start];
        let mut visit = |entry: &Entry| {
            self.visitor
                .visit(&mut scratch.visitor, entry, &mut Sink(events))?;
            let must_stop = events.is_full() || events.is_stopped();
            Ok(if must_stop { Break(()) } else { Continue(()) })
        };
        let mut entry = Entry::named(place, kind, start);
        match archived {
            Some(Archived::Folder(members)) => {
                let folder = WalkRoute::to_start(place, start);
                return walk_members(&folder, members, &self.selection, visit);
            }
            Some(Archived::File(member)) => entry.access = Access::Archived(place, member),
            None => {}
        }
        if kind != Kind::Dir || (self.walk.options.show_starts && !entry.name.is_empty()) {
            let _ = visit(&entry)?;
        }
        Ok(())
    }

    fn is_start(&self, place: &Place) -> bool {
        let mut starts = self.starts.iter();
        starts.any(|start| start.place.path() == place.path())
    }

    /// Lists a folder, through the filter if that knows it by `key`.
    fn list(&self, folder: UnlistedFolder, key: Option<FolderKey>) -> io::Result<WalkedFolder> {
        match self.walk.narrowing.zip(key) {
            Some((narrowing, key)) => narrowing.list(key, folder, &self.selection.filter),
            None => folder.list(),
        }
    }

    /// Whether an index could spare this walk some of its work in `folder`.
    fn could_be_indexed(&self, folder: &WalkedFolder) -> bool {
        let is_in_main_root = Arc::ptr_eq(folder.route.place.root(), self.walk.workspace.root());
        let ignores = folder.ignores.as_ref();
        let obeys_rules = ignores.is_some_and(|ignores| !ignores.is_lifted());
        is_in_main_root && obeys_rules && !self.walk.options.follow
    }

    /// Cuts a folder's entries into jobs, each ending at the latest with an entry that may be entered.
    fn batches(&self, folder: WalkedFolder) -> Vec<WalkJob> {
        if self.could_be_indexed(&folder) {
            self.indexable_entries.fetch_add(folder.len(), Relaxed);
        }
        // The folder's entries are one level down, and theirs two.
        let goes_deeper = self.walk.options.reaches(folder.route.depth + 2);
        let folder = Arc::new(folder);
        let mut jobs = Vec::new();
        let mut first = 0;
        for end in 1..=folder.len() {
            let may_enter = match folder.entry(end - 1).1 {
                Kind::Dir => goes_deeper,
                Kind::Symlink => goes_deeper && self.walk.options.follow,
                _ => false,
            };
            if may_enter || end - first == V::BATCH || end == folder.len() {
                jobs.push(WalkJob::Visit(folder.clone(), first..end));
                first = end;
            }
        }
        jobs
    }

    /// Visits some entries of a folder, and returns the jobs that follow them.
    fn visit_batch(
        &self,
        scratch: &mut WalkScratch<V::Scratch>,
        folder: &Arc<WalkedFolder>,
        range: Range<usize>,
        events: &mut Events<V>,
    ) -> io::Result<Vec<WalkJob>> {
        let dir = folder.dir()?;
        for index in range.clone() {
            let held = events.held();
            let inner = self.visit_entry(scratch, folder, &dir, index, events);
            if events.is_full() {
                events.truncate(held);
                return Ok(vec![WalkJob::Visit(folder.clone(), index..range.end)]);
            }
            if let Some(inner) = inner {
                return Ok(self.batches(*inner));
            }
            if events.is_stopped() {
                break;
            }
        }
        Ok(Vec::new())
    }

    /// Judges and visits one entry. Returns its listing, if it is a folder to enter.
    fn visit_entry(
        &self,
        scratch: &mut WalkScratch<V::Scratch>,
        folder: &WalkedFolder,
        dir: &Dir,
        index: usize,
        events: &mut Events<V>,
    ) -> Option<Box<WalkedFolder>> {
        let route = &folder.route;
        let (name, kind) = folder.entry(index);
        if self.selection.hides(route, name, name, kind) {
            return None;
        }
        let paths = route.paths_of(name, &mut scratch.paths);
        let mut entry = Entry {
            shown: paths.shown,
            below: paths.below,
            name,
            kind,
            depth: route.depth + 1,
            start: route.start,
            ignored: false,
            access: Access::In(dir, folder),
            hint: folder.hint(index),
        };
        let target = match kind {
            Kind::Symlink => self.follow_link(folder, &entry, paths, events),
            _ => None,
        };
        if let Some((place, kind)) = &target {
            entry.kind = *kind;
            entry.access = Access::At(place);
        }
        let is_dir = entry.kind == Kind::Dir;
        if !self.selection.admits(paths, is_dir) {
            return None;
        }

        let state = folder.judge(paths, is_dir);
        if state == IgnoreState::VersionControl {
            return None;
        }
        entry.ignored = state.is_ignored();
        if entry.ignored {
            self.report_ignored(&entry, state, events);
            if !self.walk.options.show_ignored {
                return None;
            }
        }
        if let Err(error) = self
            .visitor
            .visit(&mut scratch.visitor, &entry, &mut Sink(events))
        {
            report_error(events, entry.path(), error);
        }
        if is_dir
            && !entry.ignored
            && self.walk.options.reaches(entry.depth + 1)
            && self.visitor.cares_for(&entry)
        {
            return self.enter(folder, &entry, state, events);
        }
        None
    }

    /// The target of a link, if it is to be followed and can be. Otherwise the link is reported.
    fn follow_link(
        &self,
        folder: &WalkedFolder,
        link: &Entry,
        paths: EntryPaths,
        events: &mut Events<V>,
    ) -> Option<(Place, Kind)> {
        let options = self.walk.options;
        // Without `follow`, a link is resolved only for as long as it may have to explain an empty result.
        if !options.follow && (options.show_ignored || self.has_delivered.is_set()) {
            return None;
        }
        let target = self.selection.link_target(&folder.route, link.name);
        if options.follow && target.is_some() {
            return target;
        }
        // What cannot be reached might be a folder, and so might hold anything.
        let kind = target.as_ref().map_or(Kind::Dir, |(_, kind)| *kind);
        let is_dir = kind == Kind::Dir;
        let would_matter = self.selection.filter.admits(paths, is_dir)
            && !folder.judge(paths, is_dir).is_ignored()
            && self.visitor.cares_for(&Entry { kind, ..*link });
        if would_matter {
            let path = link.path().to_string();
            let gap = if target.is_some() {
                WalkGap::Link(path)
            } else {
                WalkGap::DeadLink(path)
            };
            report(events, gap, link.path());
        }
        None
    }

    fn report_ignored(&self, entry: &Entry, state: IgnoreState, events: &mut Events<V>) {
        if !self.visitor.cares_for(entry) {
            return;
        }
        if state == IgnoreState::PresumedIgnored {
            report(events, WalkGap::GitIndexUnreadable, entry.path());
        }
        if !self.walk.options.show_ignored {
            let slash = if entry.kind == Kind::Dir { "/" } else { "" };
            let path = format!("{}{slash}", entry.path());
            report(events, WalkGap::Ignored(path), entry.path());
        }
    }

    /// Lists the folder `entry` of `parent`, or reports why it is left out.
    fn enter(
        &self,
        parent: &WalkedFolder,
        entry: &Entry,
        state: IgnoreState,
        events: &mut Events<V>,
    ) -> Option<Box<WalkedFolder>> {
        let path = entry.path();
        if entry.depth > DEEPEST {
            let error = Code::TooLarge
                .error(format!(
                    "folders are nested more than {DEEPEST} deep at {path}"
                ))
                .hint("name that folder as a path to go on from there");
            report(events, WalkGap::Unreadable(error.into()), path);
            return None;
        }
        let opened = match entry.access {
            Access::In(dir, _) => parent.open_child(dir, entry.name, state, self.repositories),
            Access::At(target) => parent.open_through_link(entry.name, target, self.repositories),
            Access::Archived(..) => return None,
        };
        let key = match entry.hint {
            Hint::Folder(key) => Some(*key),
            Hint::None | Hint::Excerpt(_) => None,
        };
        match opened.and_then(|folder| self.list(folder, key)) {
            Ok(folder) if !folder.is_other_worktree() => return Some(folder.into()),
            // It is walked in its turn.
            Ok(worktree) if self.is_start(&worktree.route.place) => {}
            Ok(_) => report(events, WalkGap::Worktree(format!("{path}/")), path),
            Err(error) => report_error(events, path, error),
        }
        None
    }
}

fn report<T>(events: &mut Items<WalkEvent<T>>, gap: WalkGap, path: Name) {
    let _ = events.emit(WalkEvent::Gap(gap), path.0.len());
}

fn report_error<T>(events: &mut Items<WalkEvent<T>>, path: Name, error: io::Error) {
    // What vanished during the walk is no gap: a moment later it would not have been listed.
    if error.kind() != ErrorKind::NotFound {
        report(
            events,
            WalkGap::Unreadable(Error::io(path, error).into()),
            path,
        );
    }
}
