//! Java.

use crate::content::syntax::language::Language;
use crate::content::syntax::rule::{NodeRule, named};
use crate::content::syntax::symbol::SymbolKind::*;

pub static JAVA: Language = Language {
    rules: &[CLASS_RULES, RULES],
    wrappers: &["field_declaration", "constant_declaration"],
    decorators: &["annotation", "marker_annotation"],
    closures: &["for_statement", "lambda_expression"],
    strings: &["string_literal", "character_literal"],
    interpolations: &["string_interpolation"],
    accessors: &["::", "."],
    is_import: |node, _| node.kind() == "import_declaration",
    ..Language::new("Java", &["java"], || tree_sitter_java::LANGUAGE.into())
};

/// The grammars of C# and PHP have these too.
pub const CLASS_RULES: &[NodeRule] = &[
    named("class_declaration", Class),
    named("record_declaration", Class),
    named("interface_declaration", Interface),
    named("enum_declaration", Enum),
    named("method_declaration", Method),
    named("constructor_declaration", Method),
    named("variable_declarator", Variable),
];

const RULES: &[NodeRule] = &[
    named("annotation_type_declaration", Interface),
    named("annotation_type_element_declaration", Method),
    named("compact_constructor_declaration", Method),
    named("enum_constant", Variable),
];
