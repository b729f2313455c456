//! What a file defines: functions and types, headings, keys and test cases.

use std::ops::{Range, RangeInclusive};

use serde::Serialize;

/// Deeper definitions are part of the one round them: qualified names would grow without bound.
pub(super) const MAX_DEPTH: usize = 32;

/// Stands between the titles of a heading or a test and of one inside it.
pub(super) const TITLE_SEPARATOR: &str = " > ";

/// What sort of thing a symbol is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SymbolKind {
    Function,
    Method,
    /// A function that is declared here and defined elsewhere.
    Prototype,
    Class,
    Struct,
    Union,
    Enum,
    Interface,
    Trait,
    /// Members for a type that is defined elsewhere: Rust's `impl`, Swift's `extension`.
    Impl,
    Type,
    Module,
    Macro,
    Constant,
    Property,
    Variable,
    Heading,
    /// A key or a list item in JSON, YAML or TOML.
    Key,
    /// A test case or a group of them, named by its title.
    Test,
}

/// A definition, a heading with its section, or a key with its value. Lines count from 1.
#[derive(Clone, Debug, Serialize)]
pub struct Symbol {
    pub name: String,
    pub kind: SymbolKind,
    /// Doc comment and decorators included.
    pub start_line: usize,
    pub end_line: usize,
    /// The line that holds the name.
    pub line: usize,
    /// The name behind those of its owners, such as `Cart.total`.
    pub qualified_name: String,
    pub signature: String,
    /// How many symbols enclose this one.
    pub depth: usize,
    /// The index of the enclosing symbol among all of the outline's.
    #[serde(skip)]
    pub parent: Option<usize>,
    /// Where the name stands in its line, in bytes.
    #[serde(skip)]
    pub name_columns: Range<usize>,
    /// Where the name stands in the text.
    #[serde(skip)]
    pub name_bytes: Range<usize>,
    #[serde(skip)]
    pub extent: Extent,
    /// Only for [`SymbolKind::Key`].
    #[serde(skip)]
    pub key: Option<Key>,
    /// It is the `b` of `int a, b;`, and has the extent of `a`.
    #[serde(skip)]
    pub is_further_name: bool,
}

/// The byte offsets of a definition. A start equals the next one where there is nothing between.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    /// Of the comment directly above.
    pub comment_start: usize,
    /// Of the decorators, attributes or annotations.
    pub decorators_start: usize,
    /// Of the definition itself, with any `export`, `pub` or `template<…>`.
    pub start: usize,
    /// After its last byte, a closing semicolon included.
    pub end: usize,
    /// They open with a macro that may as well stand alone: `NORETURN` and `Q_OBJECT` look alike.
    pub has_doubtful_decorators: bool,
}

/// What a key has beyond other symbols.
#[derive(Clone, Debug)]
pub struct Key {
    /// The way here from the parent: one step, or more for TOML's `a.b = 1` and `[a.b]`.
    pub steps: Vec<KeyStep>,
    pub value: KeyValue,
}

/// One step of a key's path.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum KeyStep {
    /// Without its quotes and escapes.
    Name(String),
    Index(usize),
}

/// The value of a key, or of a whole document.
#[derive(Clone, Debug)]
pub struct KeyValue {
    /// With its quotes, and without a YAML anchor or tag. Empty where nothing is written.
    pub bytes: Range<usize>,
    pub kind: ValueKind,
}

/// How a value is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    String,
    /// A number, a boolean, a date or null.
    Scalar,
    /// YAML's `*name`.
    Alias,
    /// Keys on lines of their own, in YAML.
    BlockMap,
    /// Keys in braces.
    FlowMap,
    /// Items after dashes, in YAML.
    BlockList,
    /// Items in brackets.
    FlowList,
    /// The keys under a TOML header, or before the first one.
    Table,
}

impl ValueKind {
    pub fn is_map(self) -> bool {
        matches!(self, Self::BlockMap | Self::FlowMap | Self::Table)
    }

    pub fn is_list(self) -> bool {
        matches!(self, Self::BlockList | Self::FlowList)
    }
}

impl Symbol {
    pub fn lines(&self) -> RangeInclusive<usize> {
        self.start_line..=self.end_line
    }

    /// Whether an outline lists it. Fields, one-line variables and the plain items of a list can be
    /// looked up, but would bury the rest.
    pub fn is_major(&self) -> bool {
        if let Some(Key { steps, value }) = &self.key {
            let is_item = matches!(steps.last(), Some(KeyStep::Index(_)));
            return !is_item || value.kind.is_map() || self.end_line > self.line;
        }
        if self.is_further_name {
            return false;
        }
        self.kind != SymbolKind::Variable || (self.depth == 0 && self.end_line > self.line)
    }
}
