//! What an entry must be like to be found.

use std::io;
use std::time::SystemTime;

use super::Find;
use super::bounds::Bounds;
use super::gnu::Expression;
use crate::error::Result;
use crate::search::{Entry, Glob, NamePattern, Sink, Visitor};
use crate::tools::listed::Listed;
use crate::tools::sorting::{Rank, Sorting};
use crate::workspace::{Kind, Meta, Place};

pub struct Criteria {
    /// Of each list but the bounds, any one must hold, if there is one.
    names: Vec<NamePattern>,
    extensions: Vec<Glob>,
    kinds: Vec<Kind>,
    path_globs: Vec<Glob>,
    sizes: Vec<Bounds>,
    ages: Vec<Bounds>,
    min_depth: usize,
    pub max_depth: Option<usize>,
    pub sorting: Sorting,
    files_only: bool,
    gnu: Expression,
    now: SystemTime,
}

impl Criteria {
    pub fn new(find: &Find, starts: &[(Place, Meta)]) -> Result<Self> {
        let extension =
            |extension: &String| Glob::with(&format!("*.{}", extension.trim_start_matches('.')), true, true);
        let gnu = Expression::parse(&find.gnu, &find.paths, starts)?;
        Ok(Self {
            names: find.name.iter().map(|name| NamePattern::new(name, !find.case_sensitive)).collect::<Result<_>>()?,
            extensions: find.extension.iter().map(extension).collect::<Result<_>>()?,
            kinds: find.r#type.iter().chain(&gnu.types).map(|wanted| wanted.kind()).collect(),
            path_globs: find
                .path_glob
                .iter()
                .map(|glob| Glob::new(glob.trim_start_matches("./")))
                .collect::<Result<_>>()?,
            sizes: find.size.iter().chain(&gnu.sizes).copied().collect(),
            ages: find.mtime.iter().chain(&gnu.ages).copied().collect(),
            min_depth: find.min_depth.or(gnu.min_depth).unwrap_or(0),
            max_depth: find.max_depth.or(gnu.max_depth),
            sorting: find.list.sorting,
            // A folder's own size says nothing, though GNU find compares it.
            files_only: !find.size.is_empty(),
            gnu,
            now: SystemTime::now(),
        })
    }

    /// Whether an entry could fit, in whatever folder.
    pub fn may_fit(&self, name: &[u8], kind: Kind) -> bool {
        let buffer = &mut Vec::new();
        self.fits_by_kind(name, kind)
            && self.gnu.matches_name(name)
            && any_or_none(&self.names, |pattern| pattern.may_match(name, buffer))
    }

    fn fits_by_kind(&self, name: &[u8], kind: Kind) -> bool {
        (!self.files_only || kind == Kind::File)
            && any_or_none(&self.kinds, |wanted| *wanted == kind)
            && any_or_none(&self.extensions, |glob| glob.is_match(name))
    }

    fn fits_by_name(&self, entry: &Entry, buffer: &mut Vec<u8>) -> bool {
        entry.depth >= self.min_depth
            && self.fits_by_kind(entry.name, entry.kind)
            && any_or_none(&self.names, |name| name.matches(entry, buffer))
            && any_or_none(&self.path_globs, |glob| glob.is_match(entry.shown) || glob.is_match(entry.below))
            && self.gnu.matches(entry, buffer)
    }

    fn fits_by_meta(&self, entry: &Entry) -> io::Result<bool> {
        if self.sizes.is_empty() && self.ages.is_empty() {
            return Ok(true);
        }
        let meta = entry.stat()?;
        let age = self.now.duration_since(meta.modified()).unwrap_or_default().as_secs();
        Ok(self.sizes.iter().all(|bounds| bounds.contains(meta.size))
            && self.ages.iter().all(|bounds| bounds.contains(age)))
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

    fn visit(&self, buffer: &mut Vec<u8>, entry: &Entry, sink: &mut Sink<Self::Item>) -> io::Result<()> {
        if self.fits_by_name(entry, buffer) && self.fits_by_meta(entry)? {
            let _ = sink.emit((Listed::new(entry), self.sorting.rank(entry)?), entry.shown.len());
        }
        Ok(())
    }

    fn cares_for(&self, entry: &Entry) -> bool {
        entry.kind == Kind::Dir || self.fits_by_name(entry, &mut Vec::new())
    }
}
