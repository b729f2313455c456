//! Go.

use tree_sitter::Node;

use crate::content::syntax::language::Language;
use crate::content::syntax::rule::{DefinitionHead, NodeRule, by_name, custom, named};
use crate::content::syntax::symbol::SymbolKind::*;
use crate::content::syntax::tree::{field, fields, innermost};

pub static GO: Language = Language {
    rules: &[RULES],
    wrappers: &["type_declaration", "const_declaration", "var_declaration"],
    closures: &["for_statement", "func_literal"],
    strings: &[
        "interpreted_string_literal",
        "raw_string_literal",
        "rune_literal",
    ],
    is_import: |node, _| node.kind() == "import_declaration",
    ..Language::new("Go", &["go"], || tree_sitter_go::LANGUAGE.into())
};

const RULES: &[NodeRule] = &[
    named("function_declaration", Function),
    named("method_elem", Method),
    named("type_alias", Type),
    custom("const_spec", Constant, name_list),
    custom("var_spec", Variable, name_list),
    custom("field_declaration", Variable, name_list),
    custom("method_declaration", Method, method),
    custom("type_spec", Type, type_spec),
];

/// `X, Y int`
fn name_list<'t>(node: Node<'t>, _source: &str) -> Option<DefinitionHead<'t>> {
    DefinitionHead::of_names(fields(node, "name"))
}

fn method<'t>(node: Node<'t>, source: &str) -> Option<DefinitionHead<'t>> {
    let receiver = field(node, &["receiver"])?.named_child(0)?;
    let owner = innermost(field(receiver, &["type"])?, |node| node.named_child(0));
    Some(DefinitionHead {
        owner: Some(owner.byte_range()),
        ..by_name(node, source)?
    })
}

fn type_spec<'t>(node: Node<'t>, source: &str) -> Option<DefinitionHead<'t>> {
    let kind = match field(node, &["type"])?.kind() {
        "struct_type" => Struct,
        "interface_type" => Interface,
        _ => Type,
    };
    Some(by_name(node, source)?.of_kind(kind))
}
