//! Which bytes of a source file are comments and strings, and so not code.

use std::ops::Range;

use tree_sitter::{Node, Tree};

use super::language::{COMMENTS, Language};
use super::tree::{self, KindTable, NodeVisitor, text_of};

/// A run of text that is not code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prose {
    /// With the quotes or comment marks.
    pub bytes: Range<usize>,
    pub kind: ProseKind,
}

/// What a run of prose is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProseKind {
    Comment,
    /// Also a here-document, a regular expression, or the text of a template.
    String,
    Docstring,
}

/// Tells the code of a file from its prose. What a string interpolates is code.
#[derive(Clone, Debug, Default)]
pub struct CodeMap {
    prose: Vec<Prose>,
}

impl CodeMap {
    /// The runs must not overlap.
    pub(super) fn new(mut prose: Vec<Prose>) -> Self {
        prose.retain(|run| !run.bytes.is_empty());
        prose.sort_by_key(|run| run.bytes.start);
        Self { prose }
    }

    /// The comments and strings in order. An interpolation parts a string into two runs.
    pub fn prose(&self) -> &[Prose] {
        &self.prose
    }

    /// Whether none of these bytes is prose. An empty range is judged by what is round it.
    pub fn is_code(&self, bytes: Range<usize>) -> bool {
        let next = self
            .prose
            .partition_point(|run| run.bytes.end <= bytes.start);
        self.prose
            .get(next)
            .is_none_or(|run| run.bytes.start >= bytes.end)
    }
}

/// What a kind of node means for the text inside it.
#[derive(Clone, Copy)]
enum TextRole {
    Comment,
    String,
    Interpolation,
}

/// A node on the way from the root to the current one.
struct OpenNode<'t> {
    node: Node<'t>,
    /// What its text is; `None` for code.
    kind: Option<ProseKind>,
}

/// Gathers the prose in one pass over a tree.
struct ProseFinder<'t> {
    language: &'t Language,
    source: &'t str,
    roles: KindTable<'t, TextRole>,
    open: Vec<OpenNode<'t>>,
    /// Where the current run of prose began.
    run_start: usize,
    found: Vec<Prose>,
}

/// The comments and strings that `tree` has.
pub(super) fn in_tree(language: &Language, tree: &Tree, source: &str) -> Vec<Prose> {
    let mut roles = KindTable::new(tree);
    roles.set(COMMENTS, TextRole::Comment);
    roles.set(language.strings, TextRole::String);
    roles.set(language.interpolations, TextRole::Interpolation);
    let mut finder = ProseFinder {
        language,
        source,
        roles,
        open: Vec::new(),
        run_start: 0,
        found: Vec::new(),
    };
    tree::walk(tree, &mut finder);
    finder.found
}

impl<'t> NodeVisitor<'t> for ProseFinder<'t> {
    fn enter(&mut self, node: Node<'t>) -> bool {
        let outer = self.current_kind();
        let kind = match (self.roles.get(node), outer) {
            (Some(TextRole::Comment), None) => Some(ProseKind::Comment),
            (Some(TextRole::String), None) if self.is_docstring() => Some(ProseKind::Docstring),
            (Some(TextRole::String), None) => Some(ProseKind::String),
            (Some(TextRole::Interpolation), _) => None,
            _ => outer,
        };
        self.switch(outer, kind, node.start_byte());
        self.open.push(OpenNode { node, kind });
        kind != Some(ProseKind::Comment)
    }

    fn leave(&mut self) {
        let Some(OpenNode { node, kind }) = self.open.pop() else {
            return;
        };
        let outer = self.current_kind();
        let mut end = node.end_byte();
        // Some grammars count the line break as part of a comment.
        if kind == Some(ProseKind::Comment) {
            end = node.start_byte() + text_of(node, self.source).trim_end().len();
        }
        self.switch(kind, outer, end);
    }
}

impl ProseFinder<'_> {
    fn current_kind(&self) -> Option<ProseKind> {
        self.open.last()?.kind
    }

    /// Whether a string that starts here is a statement by itself.
    fn is_docstring(&self) -> bool {
        let is_statement = |parent: &OpenNode| parent.node.kind() == "expression_statement";
        self.language.has_docstrings && self.open.last().is_some_and(is_statement)
    }

    /// Notes that at the byte `at`, the text goes from one kind to another.
    fn switch(&mut self, from: Option<ProseKind>, to: Option<ProseKind>, at: usize) {
        if from == to {
            return;
        }
        if let Some(kind) = from {
            self.end_run(kind, at);
        }
        self.run_start = at;
    }

    fn end_run(&mut self, kind: ProseKind, end: usize) {
        // The tree may end with a newline that was added for the grammar.
        let end = end.min(self.source.len());
        let run_start = self.run_start;
        let mut start = run_start;
        if kind == ProseKind::String
            && let Some(find_names) = self.language.inline_names
            && let Some(parent) = self.open.last()
            && let Some(text) = self.source.get(start..end)
        {
            for name in find_names(parent.node, text) {
                let bytes = start..run_start + name.start;
                self.found.push(Prose { bytes, kind });
                start = run_start + name.end;
            }
        }
        let bytes = start..end;
        self.found.push(Prose { bytes, kind });
    }
}
