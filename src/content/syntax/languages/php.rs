//! PHP.

use tree_sitter::Node;

use super::java::CLASS_RULES;
use crate::content::syntax::language::Language;
use crate::content::syntax::rule::{DefinitionHead, NodeRule, by_first_child, custom, named};
use crate::content::syntax::symbol::SymbolKind::*;
use crate::content::syntax::tree::field;

pub static PHP: Language = Language {
    interpreters: &["php"],
    rules: &[CLASS_RULES, RULES],
    separator: "::",
    wrappers: &["const_declaration", "property_declaration"],
    decorators: &["attribute_list"],
    closures: &["anonymous_function", "arrow_function"],
    strings: &[
        "string",
        "encapsed_string",
        "heredoc",
        "nowdoc",
        "shell_command_expression",
        "text",
    ],
    interpolations: &[
        "variable_name",
        "dynamic_variable_name",
        "subscript_expression",
        "function_call_expression",
        "member_access_expression",
        "member_call_expression",
        "nullsafe_member_access_expression",
        "nullsafe_member_call_expression",
        "scoped_call_expression",
        "scoped_property_access_expression",
    ],
    accessors: &["?->", "->", "::"],
    bare_calls: &["object_creation_expression"],
    is_import: |node, _| matches!(node.kind(), "namespace_use_declaration" | "use_declaration"),
    ..Language::new("PHP", &["php", "phtml"], || {
        tree_sitter_php::LANGUAGE_PHP.into()
    })
};

const RULES: &[NodeRule] = &[
    named("function_definition", Function),
    named("trait_declaration", Trait),
    named("namespace_definition", Module),
    named("enum_case", Variable),
    custom("const_element", Constant, by_first_child),
    custom("property_element", Variable, property),
];

/// A property goes by its name without the `$`, as `$this->name` has it.
fn property<'t>(node: Node<'t>, source: &str) -> Option<DefinitionHead<'t>> {
    by_first_child(field(node, &["name"])?, source)
}
