//! Finding the uses of names: a scan for the files that have the words, then a parse of as few as will do.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::io;
use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;
use std::sync::Arc;

use bstr::ByteSlice;

use super::candidates::{CandidateFinder, FileWithNames, Sighting};
use super::reference::{Holder, Reference, ReferenceKind};
use crate::content::lines::without_ending;
use crate::content::syntax::{
    MAX_SOURCE_BYTES, NameUse, Outline, Symbol, SymbolKind, Syntax, UseKind, parsable,
};
use crate::error::Result;
use crate::name::Name;
use crate::search::{
    Collector, Emit, Need, Pattern, PatternOptions, SearchOutcome, SearchedFile, Subject, Targets,
    Walk,
};
use crate::tools::searching::{LineWindow, SearchArea, TextFlaw};

/// The methods that are called by their class's name.
const CONSTRUCTORS: [&str; 5] = ["__init__", "__new__", "__construct", "constructor", "init"];

/// Where uses are looked for.
pub struct UseSearch<'a> {
    pub area: &'a SearchArea,
    pub walk: Walk<'a>,
    pub targets: &'a Targets,
}

/// The uses of some names.
#[derive(Default)]
pub struct FoundUses {
    /// Source before tests, then by path and line.
    pub references: Vec<Reference>,
    /// Every file that may have one was parsed.
    pub is_complete: bool,
    pub definitions: Vec<DefinitionSite>,
    /// The files with the word that are not code or could not be parsed, and those that are secret.
    pub unparsed: Vec<String>,
    pub secrets: Vec<String>,
    pub outcome: SearchOutcome,
}

/// A definition of the name.
pub struct DefinitionSite {
    path: Arc<[u8]>,
    pub symbol: Symbol,
}

impl Display for DefinitionSite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}:{}-{}",
            Name(&self.path),
            self.symbol.start_line,
            self.symbol.end_line
        )
    }
}

impl UseSearch<'_> {
    /// The uses of `name`, until there are `most`.
    pub fn uses_of(&self, name: &str, most: usize) -> Result<FoundUses> {
        let names = [Arc::from(name)];
        let pattern = pattern_for(&names)?;
        let mut found = FoundUses::default();
        let files = self.files_with(&pattern, &names, &mut found);
        self.parse(&pattern, &names, files, most, &mut found);
        Ok(found)
    }

    /// The uses of `names` in the first `most_files` that have each, and the names that further files have.
    pub fn some_uses_of(
        &self,
        names: &[Arc<str>],
        most_files: usize,
    ) -> Result<(Vec<Reference>, BTreeSet<Arc<str>>)> {
        let pattern = pattern_for(names)?;
        let mut found = FoundUses::default();
        let mut counts = vec![0; names.len()];
        let mut unfinished = BTreeSet::new();
        let mut files = Vec::new();
        for file in self.files_with(&pattern, names, &mut found) {
            if file.names.iter().all(|name| counts[*name] >= most_files) {
                unfinished.extend(file.names.iter().map(|name| names[*name].clone()));
                continue;
            }
            for name in &file.names {
                counts[*name] += 1;
            }
            files.push(file);
        }
        self.parse(&pattern, names, files, usize::MAX, &mut found);
        Ok((found.references, unfinished))
    }

    /// The files of code that have any of the words, source first.
    fn files_with(
        &self,
        pattern: &Pattern,
        names: &[Arc<str>],
        found: &mut FoundUses,
    ) -> Vec<FileWithNames> {
        let mut files = Vec::new();
        let search = self.area.search(pattern);
        let finder = CandidateFinder { names };
        found.outcome = search.run(self.walk, self.targets, &finder, |sighting| {
            match sighting {
                Sighting::Code(file) => files.push(file),
                Sighting::NoCode(path) => found.unparsed.push(path),
                Sighting::Secret(path) => found.secrets.push(path),
            }
            Continue(())
        });
        files.sort_by_key(|file| file.role);
        files
    }

    /// Adds the uses in `files` to `found`, until it has `most`.
    fn parse(
        &self,
        pattern: &Pattern,
        names: &[Arc<str>],
        files: Vec<FileWithNames>,
        most: usize,
        found: &mut FoundUses,
    ) {
        let targets: Targets = files.into_iter().map(|file| file.target).collect();
        found.is_complete = true;
        let search = self.area.search(pattern);
        search.run(self.walk, &targets, &UseFinder { names }, |file| {
            if found.references.len() >= most {
                found.is_complete = false;
                return Break(());
            }
            match file {
                Ok(file) => {
                    found.references.extend(file.references);
                    found.definitions.extend(file.definitions);
                }
                Err(path) => found.unparsed.push(path),
            }
            Continue(())
        });
    }
}

fn pattern_for(names: &[Arc<str>]) -> Result<Pattern> {
    let regexes: Vec<String> = names
        .iter()
        .map(|name| regex_syntax::escape(name))
        .collect();
    let options = PatternOptions {
        word: true,
        ..PatternOptions::default()
    };
    Pattern::new(&regexes, options)
}

/// What one file has of the names.
#[derive(Default)]
struct FileUses {
    references: Vec<Reference>,
    definitions: Vec<DefinitionSite>,
}

/// Parses a file for the uses of the names.
struct UseFinder<'a> {
    names: &'a [Arc<str>],
}

impl Collector for UseFinder<'_> {
    /// Or the path of a file that cannot be parsed.
    type Item = Result<FileUses, String>;

    fn need(&self, _: &Path) -> Need {
        Need::Text {
            up_to: MAX_SOURCE_BYTES,
        }
    }

    fn collect(&self, file: SearchedFile, emit: Emit<Self::Item>) -> io::Result<()> {
        let uses = file
            .matched
            .and_then(|matched| self.uses_in(file.subject, &matched.text));
        let references = uses.iter().flat_map(|uses| &uses.references);
        let weight = references.map(|reference| reference.text.len()).sum();
        let _ = emit(
            uses.ok_or_else(|| Name(file.subject.shown).to_string()),
            weight,
        );
        Ok(())
    }
}

impl UseFinder<'_> {
    /// `None` if the text cannot be parsed.
    fn uses_in(&self, subject: &Subject, text: &[u8]) -> Option<FileUses> {
        let source = parsable(text);
        let syntax = Syntax::parse(subject.name, &source).ok()?;
        let path: Arc<[u8]> = subject.shown.into();
        let mut found = FileUses::default();
        for name in self.names {
            if !source.contains(&**name) {
                continue;
            }
            let mut uses = syntax.uses(name);
            if let Some(spans) = subject.lines {
                uses.retain(|each| spans.contains(each.line as u64));
            }
            for on_one_line in uses.chunk_by(|first, second| first.line == second.line) {
                let Some((kind, each)) = most_telling(on_one_line) else {
                    continue;
                };
                let (start, line) = line_at(text, each.bytes.start);
                let column = each.bytes.start - start;
                found.references.push(Reference {
                    name: name.clone(),
                    path: path.clone(),
                    line: each.line,
                    text: LineWindow::round(without_ending(line), || column, &[]).text,
                    flaw: TextFlaw::of(each.line as u64, line),
                    kind,
                    receiver: each.receiver.clone(),
                    holder: holder_of(syntax.outline(), each.bytes.start),
                });
            }
            for symbol in syntax.outline().definitions() {
                if symbol.name == **name {
                    found.definitions.push(DefinitionSite {
                        path: path.clone(),
                        symbol: symbol.clone(),
                    });
                }
            }
        }
        Some(found)
    }
}

/// The use by which a line that has several is listed: the first of the highest kind.
fn most_telling(uses: &[NameUse]) -> Option<(ReferenceKind, &NameUse)> {
    let with_kinds = uses.iter().filter_map(|each| Some((kind_of(each)?, each)));
    with_kinds.min_by_key(|(kind, _)| Reverse(*kind))
}

/// `None` for the name in its own definition.
fn kind_of(each: &NameUse) -> Option<ReferenceKind> {
    match each.kind {
        UseKind::Definition => None,
        UseKind::Call => Some(ReferenceKind::Call),
        UseKind::Import => Some(ReferenceKind::Import),
        UseKind::Other => Some(ReferenceKind::Other),
    }
}

/// Where the line that holds the byte at `offset` starts, and that line with its ending.
fn line_at(text: &[u8], offset: usize) -> (usize, &[u8]) {
    let newline = text[..offset].rfind_byte(b'\n');
    let start = newline.map_or(0, |newline| newline + 1);
    let line = text[start..].lines_with_terminator().next();
    (start, line.unwrap_or_default())
}

/// The definition that holds the byte at `offset`.
fn holder_of(outline: &Outline, offset: usize) -> Option<Holder> {
    use SymbolKind::{
        Class, Enum, Function, Impl, Interface, Macro, Method, Property, Struct, Trait,
    };
    let symbol = outline.enclosing_byte(offset)?;
    let mut lineage = std::iter::successors(Some(symbol), |inner| outline.parent_of(inner));
    let class = lineage
        .find(|outer| matches!(outer.kind, Class | Enum | Impl | Interface | Struct | Trait));
    let called_as = match (symbol.kind, class) {
        (Method, Some(class))
            if CONSTRUCTORS.contains(&symbol.name.as_str()) && class.kind == Class =>
        {
            Some(&class.name)
        }
        (Function | Method | Property | Macro, _) => Some(&symbol.name),
        _ => None,
    };
    Some(Holder {
        qualified_name: symbol.qualified_name.clone(),
        lines: symbol.lines(),
        owner: class.map(|class| class.name.clone()),
        called_as: called_as.map(|name| name.as_str().into()),
    })
}
