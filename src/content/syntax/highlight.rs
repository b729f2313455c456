//! Sorting the text of a file into a few classes, for colour.
//!
//! This goes by the shape of the syntax tree. A grammar's own highlighting query would take up to a
//! quarter of a second to compile, and not every grammar has one.

use std::ops::Range;
use std::path::Path;

use tree_sitter::Node;

use super::c::Bodies;
use super::collect;
use super::file_type::FileType;
use super::outline::Outline;
use super::parse::Program;
use super::prose::ProseKind;
use super::symbol::{SymbolKind, ValueKind};
use super::tree::{self, NodeVisitor};

/// A run of text that has a colour.
#[derive(Clone, Debug)]
pub struct Highlight {
    pub bytes: Range<usize>,
    pub class: TextClass,
}

/// What a run of text is, as far as its colour goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextClass {
    Comment,
    String,
    Keyword,
    /// A number, a boolean or null.
    Literal,
    Type,
    /// The name that a definition gives, a key, or a heading.
    Name,
}

/// The highlights of `source` in order, none overlapping. Empty if it cannot be parsed.
pub fn highlights(path: &Path, source: &str) -> Vec<Highlight> {
    let found = match FileType::of(path, source) {
        Some(code @ (FileType::Source(_) | FileType::Component(_))) => {
            Program::parse(code, source, Bodies::Kept).map(|program| of_code(&program))
        }
        _ => Outline::of(path, source)
            .ok()
            .map(|outline| of_outline(&outline, source)),
    };
    let mut found = found.unwrap_or_default();
    // Of two that start together, the one that was found first stays.
    found.retain(|highlight| !highlight.bytes.is_empty());
    found.sort_by_key(|highlight| highlight.bytes.start);
    found.dedup_by(|later, earlier| later.bytes.start < earlier.bytes.end);
    found
}

fn of_code(program: &Program) -> Vec<Highlight> {
    let mut found = Vec::new();
    for run in program.code().prose() {
        let class = match run.kind {
            ProseKind::Comment => TextClass::Comment,
            ProseKind::String | ProseKind::Docstring => TextClass::String,
        };
        let bytes = run.bytes.clone();
        found.push(Highlight { bytes, class });
    }
    for symbol in collect::definitions(program) {
        if symbol.is_major() && symbol.kind != SymbolKind::Impl {
            found.push(Highlight {
                bytes: symbol.name_bytes,
                class: TextClass::Name,
            });
        }
    }
    let mut tokens = TokenFinder { found };
    tree::walk(&program.tree, &mut tokens);
    tokens.found
}

/// The headings of Markdown, or the keys and values of data.
fn of_outline(outline: &Outline, source: &str) -> Vec<Highlight> {
    let mut found = Vec::new();
    let mut add = |bytes, class| found.push(Highlight { bytes, class });
    for symbol in outline.all() {
        let Some(key) = &symbol.key else {
            let start = symbol.extent.start;
            let line = source[start..].lines().next().unwrap_or_default();
            add(start..start + line.len(), TextClass::Name);
            continue;
        };
        add(
            symbol.extent.comment_start..symbol.extent.start,
            TextClass::Comment,
        );
        add(symbol.name_bytes.clone(), TextClass::Name);
        match key.value.kind {
            ValueKind::String => add(key.value.bytes.clone(), TextClass::String),
            ValueKind::Scalar => add(key.value.bytes.clone(), TextClass::Literal),
            _ => {}
        }
    }
    found
}

/// Gathers the keywords, literals and types of a tree.
struct TokenFinder {
    found: Vec<Highlight>,
}

impl NodeVisitor<'_> for TokenFinder {
    fn enter(&mut self, node: Node) -> bool {
        let Some(class) = token_class(node) else {
            return true;
        };
        let bytes = node.byte_range();
        self.found.push(Highlight { bytes, class });
        false
    }

    fn leave(&mut self) {}
}

fn token_class(node: Node) -> Option<TextClass> {
    let kind = node.kind();
    if !node.is_named() {
        // The kind of such a node is its own text.
        let is_word = kind.len() > 1 && kind.ends_with(|c: char| c.is_ascii_lowercase());
        return if is_word {
            Some(TextClass::Keyword)
        } else {
            None
        };
    }
    match kind {
        "integer"
        | "float"
        | "number"
        | "integer_literal"
        | "int_literal"
        | "float_literal"
        | "real_literal"
        | "number_literal"
        | "decimal_integer_literal"
        | "boolean_literal"
        | "true"
        | "false"
        | "none"
        | "nil"
        | "null"
        | "null_literal" => Some(TextClass::Literal),
        "type_identifier" | "primitive_type" | "predefined_type" => Some(TextClass::Type),
        "self" | "this" | "super" | "crate" | "mutable_specifier" => Some(TextClass::Keyword),
        _ => None,
    }
}
