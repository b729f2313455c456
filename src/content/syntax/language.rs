//! What must be known of a programming language beyond its grammar. Nodes are given by their kinds.

use std::ops::Range;

use tree_sitter::{Node, Tree};

use super::rule::NodeRule;
use super::tree;

/// The comments of every grammar.
pub const COMMENTS: &[&str] = &[
    "comment",
    "line_comment",
    "block_comment",
    "multiline_comment",
    "documentation_comment",
    "html_comment",
    "hash_bang_line",
];

/// Given a string's parent and its text, finds the names in that text.
type InlineNameFinder = fn(Node, &str) -> Vec<Range<usize>>;

/// One programming language.
pub struct Language {
    pub name: &'static str,
    /// Extensions, and whole names of files that have none.
    pub files: &'static [&'static str],
    /// Programs that a `#!` line may name.
    pub interpreters: &'static [&'static str],
    pub grammar: fn() -> tree_sitter::Language,
    /// Whether C's preprocessor must be hidden from the grammar.
    pub has_preprocessor: bool,
    /// Overwrites what the grammar is known to stumble over. Every byte keeps its place, and
    /// only a final newline may be added.
    pub simplify: Option<fn(&str) -> String>,
    /// Gives text in which the grammar sees the definitions that it has passed over in a tree.
    pub reveal: Option<fn(&Tree, &str) -> Option<String>>,
    /// Finds a child that the grammar accepts and the language does not.
    pub misplaced: Option<for<'t> fn(Node<'t>) -> Option<Node<'t>>>,

    /// The nodes that define something.
    pub rules: &'static [&'static [NodeRule]],
    /// What stands between an owner's name and its member's in an outline.
    pub separator: &'static str,
    /// Nodes that belong to the one definition inside them, such as `export …`.
    pub wrappers: &'static [&'static str],
    /// Decorators, attributes or annotations.
    pub decorators: &'static [&'static str],
    /// Whether a node of this source is a call that does a decorator's job.
    pub is_decorating_call: fn(Node, &str) -> bool,
    /// How a comment starts that is about the file, and not about the definition below it.
    pub file_comments: &'static [&'static str],
    /// Nodes that make what is declared in them local, though they define nothing themselves.
    pub closures: &'static [&'static str],

    /// Literal text of any sort.
    pub strings: &'static [&'static str],
    /// The nodes that are code inside a string.
    pub interpolations: &'static [&'static str],
    /// Finds names inside a string that the grammar takes for text.
    pub inline_names: Option<InlineNameFinder>,
    /// Whether a string that is a statement by itself is documentation.
    pub has_docstrings: bool,

    /// What may stand between a receiver and its member, longest first.
    pub accessors: &'static [&'static str],
    /// Calls that need no parentheses.
    pub bare_calls: &'static [&'static str],
    /// Whether a node of this source brings names in from elsewhere.
    pub is_import: fn(Node, &str) -> bool,
}

impl Language {
    /// A language with nothing special about it.
    pub const fn new(
        name: &'static str,
        files: &'static [&'static str],
        grammar: fn() -> tree_sitter::Language,
    ) -> Self {
        Self {
            name,
            files,
            interpreters: &[],
            grammar,
            has_preprocessor: false,
            simplify: None,
            reveal: None,
            misplaced: None,
            rules: &[],
            separator: ".",
            wrappers: &[],
            decorators: &[],
            is_decorating_call: |_, _| false,
            file_comments: &[],
            closures: &[],
            strings: &[],
            interpolations: &[],
            inline_names: None,
            has_docstrings: false,
            accessors: &["."],
            bare_calls: &[],
            is_import: |_, _| false,
        }
    }

    /// `None` where the parser gives up.
    pub fn parse(&self, text: &str) -> Option<Tree> {
        tree::parse(&(self.grammar)(), text)
    }
}
