//! The symbols of one file.

use super::symbol::{KeyStep, KeyValue, Symbol, SymbolKind};

/// The symbols of one file, each before those that it encloses.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub(super) symbols: Vec<Symbol>,
    pub(super) roots: Vec<KeyValue>,
    /// The parser met an error that may have cost it any number of symbols.
    pub(super) is_incomplete: bool,
}

impl Outline {
    pub(super) fn new(symbols: Vec<Symbol>) -> Self {
        Self {
            symbols,
            ..Self::default()
        }
    }

    /// A warning for a file that may have more symbols than these.
    pub fn doubt(&self) -> Option<&'static str> {
        if !self.is_incomplete {
            return None;
        }
        Some("it does not parse, so keys may be missed")
    }

    /// Every symbol, also those that an outline does not list.
    pub fn all(&self) -> &[Symbol] {
        &self.symbols
    }

    /// The symbols that an outline lists.
    pub fn symbols(&self) -> impl Iterator<Item = &Symbol> {
        self.symbols.iter().filter(|symbol| symbol.is_major())
    }

    /// The same, for a caller that keeps them. Their `parent` indices no longer hold.
    pub fn into_symbols(mut self) -> Vec<Symbol> {
        self.symbols.retain(Symbol::is_major);
        self.symbols
    }

    /// The symbols that define their name, and do not merely declare or extend it, or head a section.
    pub fn definitions(&self) -> impl Iterator<Item = &Symbol> {
        use SymbolKind::{Heading, Impl, Prototype};
        let defines = |symbol: &&Symbol| !matches!(symbol.kind, Prototype | Impl | Heading);
        self.symbols.iter().filter(defines)
    }

    /// The value of each document in a data file. Only YAML commonly has more than one.
    pub fn roots(&self) -> &[KeyValue] {
        &self.roots
    }

    pub fn parent_of(&self, symbol: &Symbol) -> Option<&Symbol> {
        self.symbols.get(symbol.parent?)
    }

    /// The steps from the document's root to a key.
    pub fn key_path<'a>(&'a self, symbol: &'a Symbol) -> Vec<&'a KeyStep> {
        let lineage = std::iter::successors(Some(symbol), |inner| self.parent_of(inner));
        let keys = lineage.filter_map(|symbol| symbol.key.as_ref());
        let mut path: Vec<_> = keys.flat_map(|key| key.steps.iter().rev()).collect();
        path.reverse();
        path
    }

    /// The innermost definition, section or key that holds `line`.
    pub fn enclosing(&self, line: usize) -> Option<&Symbol> {
        let begun = self
            .symbols
            .partition_point(|symbol| symbol.start_line <= line);
        let mut next = begun.checked_sub(1);
        let mut found = None;
        while let Some(index) = next {
            let symbol = &self.symbols[index];
            next = symbol.parent;
            if symbol.end_line < line {
                continue;
            }
            if symbol.key.is_some() && self.follows_sibling_on(line, index) {
                // Of several keys on a line, any may be meant, so the one round them all is given.
                found = None;
            } else if found.is_none() && (symbol.is_major() || symbol.key.is_some()) {
                found = Some(symbol);
            }
        }
        found
    }

    /// The innermost definition that an outline lists and that holds the byte at `offset`.
    pub fn enclosing_byte(&self, offset: usize) -> Option<&Symbol> {
        let begun = self
            .symbols
            .partition_point(|symbol| symbol.extent.comment_start <= offset);
        let last = self.symbols[..begun].last();
        let mut lineage = std::iter::successors(last, |inner| self.parent_of(inner));
        lineage.find(|symbol| offset < symbol.extent.end && symbol.is_major())
    }

    /// Whether the symbol at `index` comes after something else of the same parent that ends on `line`.
    fn follows_sibling_on(&self, line: usize, index: usize) -> bool {
        index.checked_sub(1).is_some_and(|previous| {
            self.symbols[index].parent != Some(previous) && self.symbols[previous].end_line >= line
        })
    }
}
