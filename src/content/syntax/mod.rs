//! The structure of source code and Markdown: what is defined where, and what does not parse.

mod c_tokens;
mod check;
mod collect;
mod languages;
mod lookup;
mod macros;
mod markdown;
mod renaming;
mod rules;
mod rust_macros;

use std::ops::{Range, RangeInclusive};
use std::path::Path;

use serde::Serialize;

pub use self::check::new_error_line;
use self::languages::Language;
pub use self::lookup::has_words;
pub use self::renaming::only_renames;
use crate::error::{Code, Error, Result};
use crate::output::Name;

/// The largest file that is parsed. Its tree takes some forty times as much memory.
pub const MAX_SOURCE_BYTES: usize = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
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
    Impl,
    Type,
    Module,
    Macro,
    Constant,
    Property,
    Variable,
    Heading,
}

/// A definition, or a heading with its section. Lines count from 1.
#[derive(Clone, Debug, Serialize)]
pub struct Symbol {
    pub name: String,
    pub kind: Kind,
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
    /// Where the name stands in its line, in bytes.
    #[serde(skip)]
    pub name_columns: Range<usize>,
}

impl Symbol {
    pub fn lines(&self) -> RangeInclusive<usize> {
        self.start_line..=self.end_line
    }

    /// Fields and one-line variables can be looked up, but would bury the rest of an outline.
    fn is_major(&self) -> bool {
        self.kind != Kind::Variable || (self.depth == 0 && self.end_line > self.line)
    }
}

/// The symbols of one file, each before those that it encloses.
#[derive(Debug)]
pub struct Outline {
    symbols: Vec<Symbol>,
}

impl Outline {
    /// Whether the file is in a language that has outlines. `start` need hold only its first line.
    pub fn supports(path: &Path, start: &str) -> bool {
        markdown::is_markdown(path) || Language::of(path, start).is_some()
    }

    /// Parses `source`, the decoded text of the file at `path`. Broken code gives what can be made out.
    pub fn of(path: &Path, source: &str) -> Result<Self> {
        let shown = Name::of(path);
        if source.len() > MAX_SOURCE_BYTES {
            let limit = MAX_SOURCE_BYTES >> 20;
            return Err(
                Code::TooLarge.error(format!("{shown}: files above {limit} MiB have no outline"))
            );
        }
        if markdown::is_markdown(path) {
            return Ok(Self::of_markdown(source));
        }
        let language = Language::of(path, source).ok_or_else(|| Self::unsupported(path))?;
        let too_deep = || {
            Code::TooLarge.error(format!(
                "{shown}: too deeply nested to parse as {}",
                language.name
            ))
        };
        let mut code = language.code(source, false);
        let mut tree = language.parse(&code).ok_or_else(too_deep)?;
        if let Some(opened) = language
            .reveal
            .and_then(|reveal| reveal(language, &tree, &code))
        {
            tree = language.parse(&opened).ok_or_else(too_deep)?;
            code = opened.into();
        }
        Ok(Self {
            symbols: collect::definitions(language, &tree, source, &code),
        })
    }

    pub fn of_markdown(source: &str) -> Self {
        Self {
            symbols: markdown::headings(source),
        }
    }

    /// The error for a file in no known language.
    pub fn unsupported(path: &Path) -> Error {
        Code::Unsupported
            .error(format!(
                "{}: definitions cannot be found in this kind of file",
                Name::of(path)
            ))
            .hint(format!(
                "they can in {} and Markdown",
                Language::names().join(", ")
            ))
    }

    /// The symbols that an outline lists.
    pub fn symbols(&self) -> impl Iterator<Item = &Symbol> {
        self.symbols.iter().filter(|symbol| symbol.is_major())
    }

    /// The innermost definition or section that holds `line`.
    pub fn enclosing(&self, line: usize) -> Option<&Symbol> {
        let begun = self
            .symbols
            .partition_point(|symbol| symbol.start_line <= line);
        (self.symbols[..begun].iter().rev())
            .take_while(|symbol| symbol.depth > 0 || symbol.end_line >= line)
            .find(|symbol| symbol.end_line >= line && symbol.is_major())
    }

    /// The symbols of code that define their name, and do not merely declare or extend it.
    pub fn definitions(&self) -> impl Iterator<Item = &Symbol> {
        self.symbols
            .iter()
            .filter(|symbol| !matches!(symbol.kind, Kind::Prototype | Kind::Impl | Kind::Heading))
    }
}
