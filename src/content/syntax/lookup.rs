//! Finding symbols in an outline by name.

use std::collections::HashSet;
use std::fmt::Display;

use super::key_path;
use super::names::{closest, has_words};
use super::outline::Outline;
use super::symbol::{Symbol, SymbolKind};
use crate::content::address;
use crate::error::{Code, Error, Result};

/// Where a key that does not exist would go.
#[derive(Debug)]
pub struct NewKey<'a> {
    /// The deepest key on its path that exists; `None` for the document's root.
    pub parent: Option<&'a Symbol>,
    /// The keys that are missing below that one.
    pub steps: Vec<String>,
}

/// How far a key's own path agrees with one that is asked for.
#[derive(Clone, Copy, PartialEq)]
enum Agreement<'p> {
    Differs,
    /// The key is on the way, and this much is left. Nothing is left at the key that was asked for.
    Leaves(&'p str),
    /// The path ends inside the key's own dotted name, as `tool` does in TOML's `[tool.ruff]`.
    EndsWithin,
}

impl Outline {
    /// Every definition of `name`, in order and none inside another; `file` is for the error.
    ///
    /// This is exact enough to place a change: a key needs its full path, and a heading its whole text.
    pub fn find(&self, name: &str, file: impl Display) -> Result<Vec<&Symbol>> {
        let found = self.exactly(name);
        if found.is_empty() {
            return Err(self.unknown(name, file));
        }
        Ok(found)
    }

    /// Like [`find`](Self::find), but a heading also goes by its anchor, such as `#getting-started`.
    /// Anchors drop punctuation, so they cannot tell `C#` from `C++`.
    pub fn find_with_anchors(&self, name: &str, file: impl Display) -> Result<Vec<&Symbol>> {
        let found = self.with_anchors(name);
        if found.is_empty() {
            return Err(self.unknown(name, file));
        }
        Ok(found)
    }

    /// Like [`find_with_anchors`](Self::find_with_anchors), but `names` may be a list such as `a,b`,
    /// the end of a key's path, or some words of a heading or of a test's title.
    pub fn find_loosely(&self, names: &str, file: impl Display) -> Result<Vec<&Symbol>> {
        let mut found = self.loosely(names);
        if !found.is_empty() {
            return Ok(found);
        }
        for name in address::names(names) {
            let more = self.loosely(name);
            if more.is_empty() {
                return Err(self.unknown(name, file));
            }
            found.extend(more);
        }
        if found.is_empty() {
            return Err(self.unknown(names, file));
        }
        found.sort_by_key(|symbol| (symbol.extent.start, symbol.depth));
        Ok(outermost(found))
    }

    /// Where the key at `path` would be added. `None` if it exists, if the way to it leads through
    /// anything but a map, or if it could go in several places.
    pub fn home_of_new_key(&self, path: &str) -> Option<NewKey<'_>> {
        let mut parents = Vec::new();
        let mut shortest = path;
        for (symbol, agreement) in self.symbols.iter().zip(self.agreements(path)) {
            match agreement {
                Agreement::Differs => {}
                Agreement::EndsWithin | Agreement::Leaves("") => return None,
                Agreement::Leaves(rest) if rest.len() < shortest.len() => {
                    parents = vec![symbol];
                    shortest = rest;
                }
                Agreement::Leaves(rest) if rest.len() == shortest.len() => parents.push(symbol),
                Agreement::Leaves(_) => {}
            }
        }
        let (parent, value) = match (&parents[..], &self.roots[..]) {
            ([parent], _) => (Some(*parent), &parent.key.as_ref()?.value),
            ([], [root]) => (None, root),
            _ => return None,
        };
        if !value.kind.is_map() && !value.bytes.is_empty() {
            return None;
        }
        let steps = key_path::split(shortest).filter(|steps| !steps.is_empty())?;
        Some(NewKey { parent, steps })
    }

    fn exactly(&self, name: &str) -> Vec<&Symbol> {
        if !self.roots.is_empty() {
            return self.keys_where(name, Agreement::Leaves(""));
        }
        // Where a definition and a test share a name, the test is only about it.
        let mut found = self.matching(|symbol| symbol.is_spelled(name));
        if found.iter().all(|symbol| symbol.kind == SymbolKind::Test) {
            found = self.matching(|symbol| match symbol.kind {
                SymbolKind::Heading => symbol.name.to_lowercase() == name.to_lowercase(),
                _ => symbol.is_named(name),
            });
        }
        // Nor is a prototype, or another type's field, that shares a function's name what was asked for.
        let is_main = |symbol: &&Symbol| {
            symbol.is_major() && !matches!(symbol.kind, SymbolKind::Prototype | SymbolKind::Test)
        };
        let main = found.iter().copied().filter(is_main);
        let main_names: HashSet<_> = main.map(|symbol| &symbol.qualified_name).collect();
        let is_namesake = |symbol: &Symbol| {
            symbol.kind == SymbolKind::Variable && main_names.contains(&symbol.qualified_name)
        };
        if !main_names.is_empty() {
            found.retain(|symbol| is_main(symbol) || is_namesake(symbol));
        }
        outermost(found)
    }

    fn with_anchors(&self, name: &str) -> Vec<&Symbol> {
        let found = self.exactly(name);
        if !found.is_empty() {
            return found;
        }
        outermost(
            self.matching(|symbol| symbol.kind == SymbolKind::Heading && symbol.is_named(name)),
        )
    }

    fn loosely(&self, name: &str) -> Vec<&Symbol> {
        let mut found = self.with_anchors(name);
        if !self.roots.is_empty() {
            // A TOML table has its subtables under headers of their own.
            found.extend(self.keys_where(name, Agreement::EndsWithin));
            found.sort_by_key(|symbol| symbol.extent.start);
        }
        if found.is_empty() {
            found = self.matching(|symbol| match symbol.kind {
                SymbolKind::Heading | SymbolKind::Test => has_words(&symbol.name, name),
                SymbolKind::Key => symbol.is_named(name),
                _ => false,
            });
        }
        found
    }

    fn matching(&self, test: impl Fn(&Symbol) -> bool) -> Vec<&Symbol> {
        self.symbols.iter().filter(|symbol| test(symbol)).collect()
    }

    fn keys_where(&self, path: &str, wanted: Agreement) -> Vec<&Symbol> {
        let keys = self.symbols.iter().zip(self.agreements(path));
        let kept = keys.filter(|(_, agreement)| *agreement == wanted);
        kept.map(|(symbol, _)| symbol).collect()
    }

    /// How each symbol agrees with `path`.
    fn agreements<'p>(&self, path: &'p str) -> Vec<Agreement<'p>> {
        let mut agreements = Vec::with_capacity(self.symbols.len());
        for symbol in &self.symbols {
            let inherited = match symbol.parent {
                Some(parent) => agreements[parent],
                None => Agreement::Leaves(path),
            };
            agreements.push(match inherited {
                Agreement::Leaves(rest) if !rest.is_empty() => follow(symbol, rest),
                _ => Agreement::Differs,
            });
        }
        agreements
    }

    fn unknown(&self, name: &str, file: impl Display) -> Error {
        let what = if self.roots.is_empty() {
            "definition or heading"
        } else {
            "key"
        };
        let mut error = Code::NotFound.error(format!("{file}: no {what} is named `{name}`"));
        if let Some(doubt) = self.doubt() {
            error = error.hint(doubt);
        }
        let closest = closest(name, self.symbols.iter());
        if closest.is_empty() {
            return error;
        }
        error.hint(format!("closest: {}", closest.join(", ")))
    }
}

/// Follows `path` along the steps from a key's parent to the key.
fn follow<'p>(symbol: &Symbol, mut path: &'p str) -> Agreement<'p> {
    let Some(key) = &symbol.key else {
        return Agreement::Differs;
    };
    for step in &key.steps {
        if path.is_empty() {
            return Agreement::EndsWithin;
        }
        match key_path::strip_step(path, step) {
            Some(rest) => path = rest,
            None => return Agreement::Differs,
        }
    }
    Agreement::Leaves(path)
}

/// `symbols`, which are in order, without those that lie inside another.
fn outermost(mut symbols: Vec<&Symbol>) -> Vec<&Symbol> {
    symbols.dedup_by(|later, earlier| later.extent.end <= earlier.extent.end);
    symbols
}
