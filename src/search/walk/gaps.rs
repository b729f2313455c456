//! What a walk left out, and how to tell the caller.

use std::time::Duration;

use crate::error::Error;
use crate::phrase;
use crate::phrase::{Phrase, flag, shell_word, some_of};

/// How many gaps of each kind are kept by name.
const NAMED: usize = 5;

/// One thing that a walk left out. The strings are paths as they are printed.
pub(super) enum WalkGap {
    /// A folder has a final slash.
    Ignored(String),
    Unreadable(Box<Error>),
    /// A link that `follow` would take.
    Link(String),
    /// A link that leads outside the roots, nowhere, or back.
    DeadLink(String),
    Worktree(String),
    /// An entry was taken for ignored, though git may track it.
    GitIndexUnreadable,
}

/// The first few of something, and the number of all.
#[derive(Debug)]
pub struct Sample<T> {
    pub first: Vec<T>,
    pub count: usize,
}

impl<T> Default for Sample<T> {
    fn default() -> Self {
        Self {
            first: Vec::new(),
            count: 0,
        }
    }
}

impl<T> Sample<T> {
    fn add(&mut self, item: T) {
        self.count += 1;
        if self.first.len() < NAMED {
            self.first.push(item);
        }
    }
}

impl Sample<String> {
    /// Adds a path, preferring folders, which hide more than files do.
    fn add_folders_first(&mut self, path: String) {
        if !path.ends_with('/') {
            return self.add(path);
        }
        let folders = self.first.partition_point(|path| path.ends_with('/'));
        self.first.insert(folders, path);
        self.first.truncate(NAMED);
        self.count += 1;
    }

    /// `a, b and 3 more`, unless there are none.
    fn listed(&self) -> Option<String> {
        if self.count == 0 {
            return None;
        }
        let quoted: Vec<_> = self.first.iter().map(|path| shell_word(path)).collect();
        Some(some_of(&quoted, self.count))
    }
}

/// What the globs and types of a walk made of the files that it met.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum FilterOutcome {
    #[default]
    MetNothing,
    RejectedAll,
    AdmittedSome,
}

/// How much work a walk was.
#[derive(Clone, Copy, Debug, Default)]
pub struct WalkCost {
    /// The entries that it listed where an index could have helped.
    pub indexable_entries: usize,
    pub time: Duration,
}

/// All that a walk has to report besides its items.
#[derive(Debug, Default)]
pub struct Gaps {
    /// The caller reports these as errors. The other gaps are in the [`notices`](Self::notices).
    pub unreadable: Sample<Error>,
    pub cost: WalkCost,
    /// A last notice, which the caller may add: that an index would make such a walk quicker.
    pub advice: Option<String>,
    ignored: Sample<String>,
    links: Sample<String>,
    dead_links: Sample<String>,
    worktrees: Sample<String>,
    git_index_unreadable: bool,
    pub(super) filter: FilterOutcome,
    /// The caller asked for links to be followed.
    follows_links: bool,
    /// The configuration has rules that hide paths. Whether they hid any must stay secret too.
    may_deny: bool,
}

impl Gaps {
    pub(super) fn new(follows_links: bool, may_deny: bool) -> Self {
        Self {
            follows_links,
            may_deny,
            ..Self::default()
        }
    }

    pub(super) fn add(&mut self, gap: WalkGap) {
        match gap {
            WalkGap::Ignored(path) => self.ignored.add_folders_first(path),
            WalkGap::Unreadable(error) => self.unreadable.add(*error),
            WalkGap::Link(path) => self.links.add(path),
            WalkGap::DeadLink(path) => self.dead_links.add(path),
            WalkGap::Worktree(path) => self.worktrees.add(path),
            WalkGap::GitIndexUnreadable => self.git_index_unreadable = true,
        }
    }

    /// The notices of the gaps that would surprise the caller. If it `found_nothing`, of all gaps.
    pub fn notices(&self, found_nothing: bool) -> Vec<Phrase> {
        let mut notices = Vec::new();
        if let Some(worktrees) = self.worktrees.listed() {
            notices.push(phrase![format!(
                "left out as a linked worktree of git: {worktrees}; name it as a path to include it"
            )]);
        }
        if self.git_index_unreadable {
            notices.push(phrase![
                "git's index cannot be read, so files that it tracks may be left out as ignored; ",
                flag("no_ignore"),
                " includes them"
            ]);
        }
        if found_nothing {
            self.explain_empty_result(&mut notices);
        }
        if let Some(links) = self.dead_links.listed()
            && (self.follows_links || found_nothing)
        {
            notices.push(phrase![format!(
                "links not followed, as they lead outside, nowhere or back: {links}"
            )]);
        }
        notices.extend(self.advice.clone().map(Phrase::from));
        notices
    }

    fn explain_empty_result(&self, notices: &mut Vec<Phrase>) {
        if self.filter == FilterOutcome::RejectedAll {
            notices.push("the globs and types given admit no file".into());
        }
        if self.may_deny {
            notices.push("paths that the configuration denies are never shown".into());
        }
        if let Some(ignored) = self.ignored.listed() {
            notices.push(phrase![
                format!("left out as ignored: {ignored}; "),
                flag("no_ignore"),
                " includes them"
            ]);
        }
        if let Some(links) = self.links.listed() {
            notices.push(phrase![
                format!("links not followed: {links}; "),
                flag("follow"),
                " follows them"
            ]);
        }
    }
}
