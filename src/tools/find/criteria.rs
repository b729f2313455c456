//! What an entry must be like to be found.

use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::time::SystemTime;

use super::args::Find;
use super::condition::{Condition, EntryFacts};
use super::expression::GnuExpression;
use crate::error::Result;
use crate::glob::{Glob, GlobOptions};
use crate::search::{Entry, ListingStart, NamePattern, Sink, Visitor};
use crate::tools::listed::Listed;
use crate::tools::sorting::{SortKey, Sorting};
use crate::workspace::{Kind, Meta};

/// All the conditions of one call.
pub struct Criteria {
    /// If there are any, one must match.
    names: Vec<NamePattern>,
    /// Likewise.
    path_globs: Vec<Glob>,
    /// GNU's words, and those flags that mean the same as one of them.
    condition: Condition,
    needs_stat: bool,
    /// Each start as the caller wrote it, if the condition needs paths as GNU find prints them.
    written_starts: Option<Vec<PathBuf>>,
    min_depth: usize,
    pub max_depth: Option<usize>,
    pub sorting: Sorting,
    now: SystemTime,
}

impl Criteria {
    pub fn new(find: &Find, starts: &[ListingStart]) -> Result<Self> {
        let expression = GnuExpression::parse(&find.gnu)?;
        let mut conditions = conditions_from_flags(find)?;
        conditions.push(expression.condition);
        let condition = Condition::All(conditions);

        let mut names = Vec::new();
        for name in &find.name {
            names.push(NamePattern::new(name, !find.case_sensitive)?);
        }
        let mut path_globs = Vec::new();
        for glob in &find.path_glob {
            path_globs.push(Glob::new(glob.trim_start_matches("./"))?);
        }
        let written_starts = if !condition.needs_path() {
            None
        } else if find.paths.len() == starts.len() {
            Some(find.paths.clone())
        } else {
            // No path was given, or one was dropped as missing or repeated.
            Some(
                starts
                    .iter()
                    .map(|start| start.place.shown().to_owned())
                    .collect(),
            )
        };
        Ok(Self {
            names,
            path_globs,
            needs_stat: condition.needs_stat(),
            condition,
            written_starts,
            min_depth: find.min_depth.max(expression.min_depth).unwrap_or(0),
            max_depth: find.max_depth.into_iter().chain(expression.max_depth).min(),
            sorting: find.list.sorting,
            now: SystemTime::now(),
        })
    }

    /// Whether an entry could fit, in whatever folder.
    pub fn may_fit(&self, name: &[u8], kind: Kind) -> bool {
        let mut buffer = Vec::new();
        any_or_none(&self.names, |pattern| pattern.may_match(name, &mut buffer))
            && self.condition.may_hold(&EntryFacts::new(name, kind))
    }

    /// Whether an entry fits. Without `meta`, its size and age are taken to.
    fn fits(&self, entry: &Entry, meta: Option<Meta>, buffer: &mut Vec<u8>) -> bool {
        let has_path = |glob: &Glob| glob.is_match(entry.shown) || glob.is_match(entry.below);
        if entry.depth < self.min_depth
            || !any_or_none(&self.names, |name| {
                name.matches(entry.shown, entry.name, buffer)
            })
            || !any_or_none(&self.path_globs, has_path)
        {
            return false;
        }
        let mut facts = EntryFacts::new(entry.name, entry.kind);
        if let Some(starts) = &self.written_starts {
            write_gnu_path(starts[entry.start].as_os_str().as_bytes(), entry, buffer);
            facts.path = Some(buffer);
        }
        if let Some(meta) = meta {
            let age = self.now.duration_since(meta.modified()).unwrap_or_default();
            facts.size = Some(meta.size);
            facts.age = Some(age.as_secs());
        }
        self.condition.may_hold(&facts)
    }
}

/// The conditions that the flags for extension, type, size and age stand for, all of which must hold.
fn conditions_from_flags(find: &Find) -> Result<Vec<Condition>> {
    let any_case = GlobOptions {
        ignore_case: true,
        ..GlobOptions::default()
    };
    let mut extensions = Vec::new();
    for extension in &find.extension {
        let glob = format!("*.{}", extension.trim_start_matches('.'));
        extensions.push(Condition::Name(Glob::with(&glob, any_case)?));
    }
    let kinds: Vec<_> = find
        .r#type
        .iter()
        .map(|wanted| wanted.condition())
        .collect();

    let mut conditions = Vec::new();
    for choices in [extensions, kinds] {
        if !choices.is_empty() {
            conditions.push(Condition::Any(choices));
        }
    }
    for &bounds in &find.size {
        // A folder's own size says nothing, though GNU find compares it.
        conditions.push(Condition::Kind(Kind::File));
        conditions.push(Condition::Size(bounds));
    }
    for &bounds in find
        .mtime
        .iter()
        .chain(&find.changed_within)
        .chain(&find.changed_before)
    {
        conditions.push(Condition::Age(bounds));
    }
    Ok(conditions)
}

/// Puts into `path` what GNU find would print for an entry under the start that was written as `start`.
fn write_gnu_path(start: &[u8], entry: &Entry, path: &mut Vec<u8>) {
    start.clone_into(path);
    if entry.is_named() {
        return;
    }
    if !path.ends_with(b"/") {
        path.push(b'/');
    }
    path.extend_from_slice(entry.below);
}

/// Whether `list` is empty, or some item of it holds.
fn any_or_none<T>(list: &[T], holds: impl FnMut(&T) -> bool) -> bool {
    list.is_empty() || list.iter().any(holds)
}

impl Visitor for Criteria {
    type Item = (Listed, SortKey);
    /// Room for a folded name or a path.
    type Scratch = Vec<u8>;

    fn scratch(&self) -> Vec<u8> {
        Vec::new()
    }

    fn visit(
        &self,
        buffer: &mut Vec<u8>,
        entry: &Entry,
        sink: &mut Sink<Self::Item>,
    ) -> io::Result<()> {
        // Most entries are ruled out by their names, and so need no `stat`.
        if !self.fits(entry, None, buffer) {
            return Ok(());
        }
        if self.needs_stat && !self.fits(entry, Some(entry.stat()?), buffer) {
            return Ok(());
        }
        let found = (Listed::new(entry), self.sorting.key_of(entry)?);
        let _ = sink.emit(found, entry.shown.len());
        Ok(())
    }

    fn cares_for(&self, entry: &Entry) -> bool {
        entry.kind == Kind::Dir || self.fits(entry, None, &mut Vec::new())
    }
}
