//! Python.

use tree_sitter::Node;

use crate::content::syntax::language::Language;
use crate::content::syntax::rule::{DefinitionHead, NodeRule, by_target, custom, named};
use crate::content::syntax::symbol::SymbolKind::*;
use crate::content::syntax::tree::{field, innermost, parts};

pub static PYTHON: Language = Language {
    interpreters: &["python", "pypy"],
    misplaced: Some(misindented),
    rules: &[RULES],
    wrappers: &["decorated_definition"],
    decorators: &["decorator"],
    closures: &["for_statement"],
    strings: &["string"],
    interpolations: &["interpolation"],
    has_docstrings: true,
    bare_calls: &["decorator"],
    is_import: |node, _| matches!(node.kind(), "import_statement" | "import_from_statement"),
    ..Language::new("Python", &["py", "pyi", "pyw"], || {
        tree_sitter_python::LANGUAGE.into()
    })
};

const RULES: &[NodeRule] = &[
    named("function_definition", Function),
    named("class_definition", Class),
    custom("type_alias_statement", Type, alias),
    custom("assignment", Variable, by_target),
];

fn alias<'t>(node: Node<'t>, _source: &str) -> Option<DefinitionHead<'t>> {
    let name = innermost(field(node, &["left"])?, |node| node.named_child(0));
    Some(DefinitionHead::new(name))
}

/// A statement that is out of line with the others of its block, or a block with none.
fn misindented(node: Node) -> Option<Node> {
    let is_module = match node.kind() {
        "module" => true,
        "block" => false,
        _ => return None,
    };
    let statements = parts(node);
    let Some(first) = statements.first() else {
        return if is_module { None } else { Some(node) };
    };
    let column = first.start_position().column;
    if is_module && column > 0 {
        return Some(*first);
    }
    for [previous, statement] in statements.array_windows() {
        let start = statement.start_position();
        if start.row > previous.end_position().row && start.column != column {
            return Some(*statement);
        }
    }
    None
}
