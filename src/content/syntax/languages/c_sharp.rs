//! C#.

use super::java::CLASS_RULES;
use crate::content::syntax::language::Language;
use crate::content::syntax::rule::{NodeRule, by_keyword, custom, named};
use crate::content::syntax::symbol::SymbolKind::*;

pub static C_SHARP: Language = Language {
    rules: &[CLASS_RULES, RULES],
    wrappers: &[
        "field_declaration",
        "event_field_declaration",
        "variable_declaration",
    ],
    decorators: &["attribute_list"],
    closures: &["for_statement", "lambda_expression"],
    strings: &[
        "string_literal",
        "verbatim_string_literal",
        "raw_string_literal",
        "interpolated_string_expression",
        "character_literal",
    ],
    interpolations: &["interpolation"],
    accessors: &["?.", "!.", "."],
    bare_calls: &["object_creation_expression"],
    is_import: |node, _| node.kind() == "using_directive",
    ..Language::new("C#", &["cs", "csx"], || {
        tree_sitter_c_sharp::LANGUAGE.into()
    })
};

const RULES: &[NodeRule] = &[
    named("namespace_declaration", Module),
    named("struct_declaration", Struct),
    named("delegate_declaration", Type),
    named("destructor_declaration", Method),
    named("local_function_statement", Function),
    named("property_declaration", Property),
    named("event_declaration", Property),
    named("enum_member_declaration", Variable),
    custom("operator_declaration", Method, by_keyword),
    custom("conversion_operator_declaration", Method, by_keyword),
    custom("indexer_declaration", Property, by_keyword),
];
