//! What a file's structure says about its hits: which are definitions, and what encloses each.
//!
//! Only files with a match are parsed, and only when the call or a notebook asks for it.

use std::ffi::OsStr;
use std::ops::{Range, RangeInclusive};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bstr::ByteSlice;
use encoding_rs::Encoding;
use grep::matcher::Matcher;
use grep::regex::RegexMatcher;
use serde::Serialize;

use super::hit::{Hit, matches_in};
use crate::content::lines::Source;
use crate::content::notebook::Notebook;
use crate::content::syntax::Outline;
use crate::output::Output;
use crate::phrase;
use crate::phrase::flag;
use crate::search::{Line, Pattern, Role, ScanOptions};
use crate::workspace::{Place, Workspace};

/// A match that starts with one of these is about the definition on its line, though it misses the name.
#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "async", "class", "const", "def", "define", "enum", "export", "fn", "func", "function", "interface", "module",
    "private", "protected", "pub", "public", "static", "struct", "trait", "type", "typedef",
];

/// The filter behind `--defs`.
pub struct Definitions<'a> {
    pattern: &'a Pattern,
    /// As the caller gave them: the scanner's own cannot know which matches count.
    scan: ScanOptions,
    dropped_mentions: AtomicBool,
    dropped_files: AtomicBool,
}

impl<'a> Definitions<'a> {
    /// Takes over the limit on matches from `scan`, which from now on numbers its lines.
    pub fn new(pattern: &'a Pattern, scan: &mut ScanOptions) -> Self {
        let asked = *scan;
        (scan.max_count, scan.numbered) = (None, true);
        Self {
            pattern,
            scan: asked,
            dropped_mentions: false.into(),
            dropped_files: false.into(),
        }
    }

    /// The lines of the file at `place` where the pattern matches a definition, in order.
    pub fn lines(&self, matcher: &RegexMatcher, place: Option<Place>) -> Vec<u64> {
        let parsed = place.and_then(|place| {
            let source = Source::open(&place, self.scan.encoding).ok()?;
            Some((
                source.outline(place.shown()).ok()?,
                source.whole_text(&place).ok()?,
            ))
        });
        let Some((outline, text)) = parsed else {
            self.dropped_files.store(true, Ordering::Relaxed);
            return Vec::new();
        };
        let lines: Vec<_> = text.lines().collect();
        let mut names: Vec<_> = outline
            .definitions()
            .map(|symbol| (symbol.line, symbol.name_columns.clone()))
            .collect();
        names.sort_by_key(|(line, _)| *line);
        let is_hit = |names: &&[(usize, Range<usize>)]| {
            lines
                .get(names[0].0 - 1)
                .is_some_and(|line| self.is_about(matcher, line.as_bytes(), names))
        };
        let hits = names
            .chunk_by(|a, b| a.0 == b.0)
            .filter(is_hit)
            .map(|names| names[0].0 as u64);
        hits.take(self.scan.max_count.map_or(usize::MAX, |most| most as usize))
            .collect()
    }

    /// Whether the pattern is about one of the `names` defined in `line`, and not a parameter or a type.
    fn is_about(
        &self,
        matcher: &RegexMatcher,
        line: &[u8],
        names: &[(usize, Range<usize>)],
    ) -> bool {
        let parts = matches_in(matcher, line);
        if self.scan.invert || parts.is_empty() {
            return self.pattern.options.multiline
                || matcher.is_match(line) == Ok(!self.scan.invert);
        }
        parts.into_iter().any(|part| {
            let first_word = line[part.clone()]
                .fields_with(|c| !c.is_alphanumeric() && c != '_')
                .next();
            let has_keyword = KEYWORDS
                .iter()
                .any(|keyword| first_word == Some(keyword.as_bytes()));
            names
                .iter()
                .any(|(_, name)| part.start < name.end && (part.end > name.start || has_keyword))
        })
    }

    /// `line` with the role that it has when only the `kept` lines match; `None` if it has none.
    pub fn recast<'l>(&self, kept: &[u64], line: Line<'l>) -> Option<Line<'l>> {
        let (earlier, later) = kept.split_at(kept.partition_point(|kept| *kept < line.number));
        if line.role == Role::Match && later.first() == Some(&line.number) {
            return Some(line);
        }
        self.dropped_mentions.store(true, Ordering::Relaxed);
        let is_near = |kept: Option<&u64>, reach| {
            kept.is_some_and(|kept| (1..=reach as u64).contains(&kept.abs_diff(line.number)))
        };
        let role = match () {
            () if is_near(earlier.last(), self.scan.after) => Role::After,
            () if is_near(later.first(), self.scan.before) => Role::Before,
            () => return None,
        };
        Some(Line { role, ..line })
    }

    /// Says what the filter left out, and whether that explains an empty result.
    pub fn report(&self, found_nothing: bool, out: &mut Output) -> bool {
        let explains = found_nothing && self.dropped_mentions.load(Ordering::Relaxed);
        if explains {
            out.note(phrase![
                "there are matches, but none is a definition; search without ",
                flag("defs")
            ]);
        }
        if self.dropped_files.load(Ordering::Relaxed) {
            out.note(phrase![
                flag("defs"),
                " left out matches in files whose definitions cannot be told"
            ]);
        }
        explains
    }
}

/// The definition or notebook cell that a hit is in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Scope {
    #[serde(flatten)]
    pub name: ScopeName,
    #[serde(skip)]
    pub lines: RangeInclusive<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ScopeName {
    Symbol(String),
    Cell(usize),
}

/// Finds the scopes of the hits that are shown, which come file by file.
pub struct Scopes<'a> {
    workspace: &'a Workspace,
    encoding: Option<&'static Encoding>,
    names_symbols: bool,
    file: Option<(Arc<[u8]>, Parts)>,
}

enum Parts {
    Unknown,
    Symbols(Outline),
    /// The lines of each cell's JSON.
    Cells(Vec<RangeInclusive<usize>>),
}

impl<'a> Scopes<'a> {
    pub fn new(
        workspace: &'a Workspace,
        encoding: Option<&'static Encoding>,
        names_symbols: bool,
    ) -> Self {
        Self {
            workspace,
            encoding,
            names_symbols,
            file: None,
        }
    }

    pub fn of(&mut self, hit: &Hit, out: &mut Output) -> Option<Scope> {
        let is_notebook = hit.path.ends_with(b".ipynb");
        if hit.secret || !(self.names_symbols || is_notebook) {
            return None;
        }
        if !self
            .file
            .as_ref()
            .is_some_and(|(path, _)| Arc::ptr_eq(path, &hit.path))
        {
            let parts = self.parts(Path::new(OsStr::from_bytes(&hit.path)), is_notebook, out);
            self.file = Some((hit.path.clone(), parts.unwrap_or(Parts::Unknown)));
        }
        let line = hit.line as usize;
        match &self.file.as_ref()?.1 {
            Parts::Unknown => None,
            Parts::Symbols(outline) => (outline.enclosing(line)).map(|symbol| Scope {
                name: ScopeName::Symbol(symbol.qualified_name.clone()),
                lines: symbol.lines(),
            }),
            Parts::Cells(cells) => {
                let mut holders = cells
                    .iter()
                    .zip(1..)
                    .filter(|(lines, _)| lines.contains(&line));
                let (lines, number) = holders.next().filter(|_| holders.next().is_none())?;
                Some(Scope {
                    name: ScopeName::Cell(number),
                    lines: lines.clone(),
                })
            }
        }
    }

    fn parts(&self, shown: &Path, is_notebook: bool, out: &mut Output) -> Option<Parts> {
        let source = Source::open(&self.workspace.resolve(shown).ok()?, self.encoding).ok()?;
        if is_notebook {
            let json = source.whole_text("").ok()?;
            return Some(Parts::Cells(
                Notebook::parse(&json, "")
                    .ok()?
                    .cell_lines()
                    .map(|(_, lines)| lines)
                    .collect(),
            ));
        }
        let outline = source.has_outline().then(|| source.outline(shown))?;
        outline
            .map(Parts::Symbols)
            .map_err(|error| out.note(error.message))
            .ok()
    }
}
