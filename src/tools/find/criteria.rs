//! What an entry must be like to be found.

use std::io;
use std::time::SystemTime;

use super::Find;
use super::expression::{Expression, Known, Test};
use crate::error::Result;
use crate::search::{Entry, Glob, NamePattern, Sink, Start, Visitor};
use crate::tools::listed::Listed;
use crate::tools::sorting::{Rank, Sorting};
use crate::workspace::Kind;

pub struct Criteria {
    /// Of each list, any one must hold, if there is one.
    names: Vec<NamePattern>,
    path_globs: Vec<Glob>,
    /// GNU's words, and those flags that mean the same as one of them.
    expression: Expression,
    needs_stat: bool,
    min_depth: usize,
    pub max_depth: Option<usize>,
    pub sorting: Sorting,
    now: SystemTime,
}

impl Criteria {
    pub fn new(find: &Find, starts: &[Start]) -> Result<Self> {
        let extension = |extension: &String| {
            Glob::with(
                &format!("*.{}", extension.trim_start_matches('.')),
                true,
                true,
            )
            .map(Test::Name)
        };
        let extensions = find
            .extension
            .iter()
            .map(extension)
            .collect::<Result<Vec<_>>>()?;
        let kinds = find
            .r#type
            .iter()
            .map(|wanted| Test::Kind(wanted.kind()))
            .collect();
        let choices = [extensions, kinds]
            .into_iter()
            .filter(|choices| !choices.is_empty())
            .map(Test::Any);
        // A folder's own size says nothing, though GNU find compares it.
        let sizes = find
            .size
            .iter()
            .flat_map(|&bounds| [Test::Kind(Kind::File), Test::Size(bounds)]);
        let tests = choices
            .chain(sizes)
            .chain(find.mtime.iter().copied().map(Test::Age));
        let expression = Expression::parse(&find.gnu, &find.paths, starts)?.and(tests);
        Ok(Self {
            names: find
                .name
                .iter()
                .map(|name| NamePattern::new(name, !find.case_sensitive))
                .collect::<Result<_>>()?,
            path_globs: find
                .path_glob
                .iter()
                .map(|glob| Glob::new(glob.trim_start_matches("./")))
                .collect::<Result<_>>()?,
            needs_stat: expression.needs_stat(),
            min_depth: find.min_depth.or(expression.min_depth).unwrap_or(0),
            max_depth: find.max_depth.or(expression.max_depth),
            sorting: find.list.sorting,
            now: SystemTime::now(),
            expression,
        })
    }

    /// Whether an entry could fit, in whatever folder.
    pub fn may_fit(&self, name: &[u8], kind: Kind) -> bool {
        let buffer = &mut Vec::new();
        any_or_none(&self.names, |pattern| pattern.may_match(name, buffer))
            && self.expression.admits(
                Known {
                    name,
                    kind,
                    entry: None,
                    size_and_age: None,
                },
                buffer,
            )
    }

    fn fits(&self, entry: &Entry, size_and_age: Option<(u64, u64)>, buffer: &mut Vec<u8>) -> bool {
        entry.depth >= self.min_depth
            && any_or_none(&self.names, |name| name.matches(entry, buffer))
            && any_or_none(&self.path_globs, |glob| {
                glob.is_match(entry.shown) || glob.is_match(entry.below)
            })
            && self.expression.admits(
                Known {
                    name: entry.name,
                    kind: entry.kind,
                    entry: Some(entry),
                    size_and_age,
                },
                buffer,
            )
    }

    fn size_and_age(&self, entry: &Entry) -> io::Result<(u64, u64)> {
        entry.stat().map(|meta| {
            (
                meta.size,
                self.now
                    .duration_since(meta.modified())
                    .unwrap_or_default()
                    .as_secs(),
            )
        })
    }
}

fn any_or_none<T>(list: &[T], holds: impl FnMut(&T) -> bool) -> bool {
    list.is_empty() || list.iter().any(holds)
}

impl Visitor for Criteria {
    type Item = (Listed, Rank);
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
        if self.fits(entry, None, buffer)
            && (!self.needs_stat || self.fits(entry, Some(self.size_and_age(entry)?), buffer))
        {
            let _ = sink.emit(
                (Listed::new(entry), self.sorting.rank(entry)?),
                entry.shown.len(),
            );
        }
        Ok(())
    }

    fn cares_for(&self, entry: &Entry) -> bool {
        entry.kind == Kind::Dir || self.fits(entry, None, &mut Vec::new())
    }
}
